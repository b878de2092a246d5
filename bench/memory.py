"""Resident memory: idle, with many subjects, and with one schema that many subjects share."""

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
    """Start-up seconds, then megabytes: idle, filled and, for Cadastre, restarted."""
    figures: list[float | None] = [None] * 4
    with plan.report.attempt(server.label):
        with servers.started(plan, server) as registry:
            figures[:2] = registry.start_seconds, registry.resident_megabytes()
            if registry.pid is None:
                return figures
            stock = fill(registry, plan.prefix, plan.count(SUBJECTS))
            figures[2] = registry.resident_megabytes()
        if server not in plan.peers:
            with servers.started(plan, server) as registry:
                stock.read_back(registry)
                figures[3] = registry.resident_megabytes()
    return figures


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
    rows += [[peer.label, *own_schemas(plan, peer)] for peer in plan.main_peers()]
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
