"""Resident memory, idle and with many subjects."""

import time
from concurrent.futures import ThreadPoolExecutor

import servers
from plan import Plan
from registry import Registry, Session, register
from report import Cell, print_table
from schemas import request_body

WRITERS = 16


def fill(plan: Plan, registry: Registry) -> dict[int, str]:
    """Gives the name of the schema under each new id."""

    def write(first: int) -> dict[int, str]:
        names = (f"{plan.prefix}_{n}_" for n in range(first, plan.subjects, WRITERS))
        with Session(registry) as session:
            return {session.field(register(name, request_body(name)), "id"): name for name in names}

    with ThreadPoolExecutor(WRITERS) as pool:
        stored = {key: v for part in pool.map(write, range(WRITERS)) for key, v in part.items()}
    registry.expect(len(stored) == plan.subjects, "it gave two schemas one id")
    return stored


def read_back(registry: Registry, stored: dict[int, str]) -> None:
    with Session(registry) as session:
        for schema_id, name in stored.items():
            session.expect_stored(schema_id, name)


def measure(plan: Plan, registry: Registry) -> tuple[list[Cell], dict[int, str]]:
    idle = registry.resident_megabytes()
    stored = fill(plan, registry)
    read_back(registry, stored)
    return [registry.name, idle, registry.resident_megabytes()], stored


def run(plan: Plan) -> None:
    with servers.cadastre(plan) as cadastre:
        ours, stored = measure(plan, cadastre)
    start = time.perf_counter()
    with servers.cadastre(plan) as cadastre:
        start_seconds = time.perf_counter() - start
        read_back(cadastre, stored)
        rows = [[*ours, cadastre.resident_megabytes(), start_seconds]]
    rows += [[*measure(plan, peer)[0], None, None] for peer in plan.peers]
    print_table(
        "Memory",
        f"Resident size before and after {plan.subjects:,} subjects each get an Avro schema of "
        "1 kB of their own, and every schema is read back.",
        ["Server", "Idle, MB", "Filled, MB", "Filled and restarted, MB", "Restart, s"],
        rows,
    )
