"""Resident memory: idle, with many subjects, and with one schema that many subjects share."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import servers
from plan import Plan
from registry import Registry, Session, expect, read_latest, register
from report import Cell
from schemas import AVRO, Shape
from stock import TooSlow, expect_stored, fill, for_each, numbered

SUBJECTS = 20_000
SHARING_SUBJECTS = 8000
LARGE = Shape(AVRO, 50)


def own_schemas(plan: Plan, server: Registry) -> list[float | None]:
    """Start-up seconds, then megabytes: idle, filled and restarted."""
    with servers.started(plan, server) as first:
        idle = first.resident_megabytes()
        stock = fill(first, plan.prefix, plan.count(SUBJECTS))
        filled = first.resident_megabytes()
    with servers.started(plan, server) as second:
        stock.read_back(second)
        return [first.start_seconds, idle, filled, second.resident_megabytes()]


def peer_rows(plan: Plan) -> list[list[Cell]]:
    """They start one after another, and are filled at the same time, since that takes long."""

    def filled_megabytes(peer: Registry) -> float | None:
        if peer.pid:
            with plan.report.attempt(peer.label):
                try:
                    fill(peer, plan.prefix, plan.count(SUBJECTS))
                except TooSlow as error:
                    raise TooSlow(
                        f"{error}, by then in {peer.resident_megabytes():,.0f} MB"
                    ) from None
                return peer.resident_megabytes()
        return None

    idle: dict[Registry, float | None] = {}
    with ThreadPoolExecutor() as pool, ExitStack() as stack:
        for server in plan.main_peers():
            with plan.report.attempt(server.label):
                peer = stack.enter_context(servers.started(plan, server))
                idle[peer] = peer.resident_megabytes()
        return [
            [peer.label, peer.start_seconds, idle[peer], filled, None]
            for peer, filled in zip(idle, pool.map(filled_megabytes, idle), strict=True)
        ]


def shared_schema(plan: Plan, subjects: int) -> list[float]:
    """Megabytes once every subject has the schema, and after a restart."""
    server, body = servers.cadastre(plan), LARGE.body(plan.prefix)
    names = numbered("Sharing", subjects)
    megabytes = []
    for calls in ([register(name, body) for name in names], [read_latest(name) for name in names]):
        with servers.started(plan, server) as registry, Session(registry) as session:
            answers = for_each(registry, calls, lambda each, call: each.field(call, "id"))
            schema_id, *others = set(answers.values())
            expect(not others, "one schema has several ids")
            expect_stored(session, schema_id, plan.prefix, LARGE)
            resident = registry.resident_megabytes()
            assert resident
            megabytes.append(resident)
    return megabytes


def run(plan: Plan) -> None:
    subjects = plan.count(SUBJECTS)
    ours = own_schemas(plan, servers.cadastre(plan))
    rows: list[list[Cell]] = [[servers.CADASTRE, *ours], *peer_rows(plan)]
    few = plan.count(SHARING_SUBJECTS // 8)
    shared = {count: shared_schema(plan, count) for count in (few, 8 * few)}
    for count, megabytes in shared.items():
        rows.append([f"Cadastre, one schema under {count:,} subjects", None, None, *megabytes])
    plan.report.table(
        "Memory",
        f"Resident size before and after {subjects:,} subjects each get an Avro schema of 1 kB of "
        f"their own, and all are read back. The shared schema has {LARGE.kilobytes} kB.",
        ["Server", "Start when empty, s", "Idle, MB", "Filled, MB", "Restarted, MB"],
        rows,
    )
    goal, states = plan.report.goal, ("filled", "restarted")
    goal("Memory when idle, MB", "at most", 25, {"": ours[1]})
    filled = dict(zip(states, ours[2:], strict=True))
    goal(f"Memory at {subjects:,} subjects, MB", "at most", 70, filled)
    # The growth leaves out buffers, which do not depend on the number of subjects.
    copies = {
        state: (after - before) * 1000 / (7 * few * LARGE.kilobytes)
        for state, before, after in zip(states, *shared.values(), strict=True)
    }
    goal("Memory for each further subject, in copies of the shared schema", "at most", 0.1, copies)
