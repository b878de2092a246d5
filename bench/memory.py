"""Resident memory: idle, with many subjects, and with one schema that many subjects share."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import servers
from plan import Plan
from registry import Call, Registry, Session, expect, read_latest, register
from report import Cell, ratio
from schemas import AVRO, SMALL, Shape
from stock import expect_stored, fill, for_each, numbered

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
                fill(peer, plan.prefix, plan.count(SUBJECTS))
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


def shared_schema(plan: Plan, shape: Shape) -> list[float | None]:
    """Megabytes once every subject has the schema, and after a restart."""
    server, body = servers.cadastre(plan), shape.body(plan.prefix)
    names = numbered("Sharing", plan.count(SHARING_SUBJECTS))
    megabytes = []
    for call_for in (lambda name: register(name, body), read_latest):
        with servers.started(plan, server) as registry, Session(registry) as session:
            ids = ids_of(registry, [call_for(name) for name in names])
            expect(len(ids) == 1, "one schema has several ids")
            expect_stored(session, ids.pop(), plan.prefix, shape)
            megabytes.append(registry.resident_megabytes())
    return megabytes


def ids_of(registry: Registry, calls: list[Call]) -> set[int]:
    return set(for_each(registry, calls, lambda session, call: session.field(call, "id")).values())


def run(plan: Plan) -> None:
    subjects, sharing = plan.count(SUBJECTS), plan.count(SHARING_SUBJECTS)
    ours = own_schemas(plan, servers.cadastre(plan))
    rows: list[list[Cell]] = [[servers.CADASTRE, *ours]]
    rows += peer_rows(plan)
    small, large = shared_schema(plan, SMALL), shared_schema(plan, LARGE)
    for shape, megabytes in ((SMALL, small), (LARGE, large)):
        rows.append([f"Cadastre, one schema of {shape.kilobytes} kB", None, None, *megabytes])
    plan.report.table(
        "Memory",
        f"Resident size before and after {subjects:,} subjects each get an Avro schema of 1 kB of "
        f"their own, and all are read back. In the last two rows, {sharing:,} subjects share one "
        f"schema; copies of the larger would take {sharing * LARGE.kilobytes / 1000:g} MB.",
        ["Server", "Start when empty, s", "Idle, MB", "Filled, MB", "Restarted, MB"],
        rows,
    )
    goal, states = plan.report.goal, ("filled", "restarted")
    goal("Memory when idle, MB", "at most", 25, {"": ours[1]})
    goal(
        f"Memory at {subjects:,} subjects, MB",
        "at most",
        70,
        dict(zip(states, ours[2:], strict=True)),
    )
    cases = dict(zip(states, map(ratio, large, small), strict=True))
    goal("Memory with one large shared schema, times a small one", "at most", 1.5, cases)
