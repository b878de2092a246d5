"""Write rate, write latency, takeover time and read cost on each store, all on loopback.

It starts a broker and a database as the tests do, so it needs their tools:
    make all tools && PYTHONPATH=tests .tools/venv/bin/python bench/stores.py
"""

import argparse
import os
import secrets
import signal
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import count
from pathlib import Path
from statistics import median

import reads
import run
import servers
import writes
import wrk
from plan import Plan
from registry import Registry, Session, register
from report import Cell, median_of, print_table
from schemas import request_body

LATENCY_SAMPLES = 200
NAMES = (f"Store{number}" for number in count())


@dataclass(frozen=True)
class Engine:
    name: str
    # Gives the location of an empty store.
    new_store: Callable[[], str]
    shared: bool = True


@contextmanager
def sqlite(folder: Path) -> Iterator[Engine]:
    yield Engine("SQLite", lambda: str(folder / f"{secrets.token_hex(4)}.db"), shared=False)


# The tests' modules have no types, so they are loaded by name.
@contextmanager
def postgres(_: Path) -> Iterator[Engine]:
    database = import_module("support.postgres").Postgres()
    try:
        yield Engine("PostgreSQL", database.start().new_database)
    finally:
        database.remove()


@contextmanager
def kafka(folder: Path) -> Iterator[Engine]:
    broker = import_module("support.kafka").Kafka(folder)
    try:
        broker.start()
        yield Engine("Kafka", lambda: import_module("support.cluster").new_store(broker))
    finally:
        broker.kill()


def milliseconds_to_register(session: Session) -> float:
    name = next(NAMES)
    call = register(name, request_body(name))
    start = time.perf_counter()
    schema_id = session.field(call, "id")
    elapsed = time.perf_counter() - start
    session.expect_stored(schema_id, name)
    return elapsed * 1000


@contextmanager
def nodes(plan: Plan, size: int) -> Iterator[list[Registry]]:
    """On Kafka the first one leads, since it has written before the next starts."""
    with ExitStack() as stack:
        started = []
        for _ in range(size):
            started.append(stack.enter_context(servers.cadastre(plan)))
            with Session(started[-1]) as session:
                milliseconds_to_register(session)
        yield started


def write_figures(plan: Plan, node: Registry) -> list[Cell]:
    with Session(node) as session:
        alone = median(milliseconds_to_register(session) for _ in range(LATENCY_SAMPLES))
    runs = [
        writes.register_new(plan, node, f"{next(NAMES)}_", plan.seconds) for _ in range(plan.rounds)
    ]
    per_second, _, p99 = wrk.medians(runs)
    return [per_second, p99, alone]


def takeover_seconds(plan: Plan, stop: signal.Signals) -> float:
    with nodes(plan, 3) as (first, second, _), Session(second) as session:
        time.sleep(1)  # For the group to take the last node in.
        assert first.pid is not None
        os.kill(first.pid, stop)
        time.sleep(0.01)  # Or the write could slip in before the signal acts.
        return 0.01 + milliseconds_to_register(session) / 1000


def read_figures(plan: Plan) -> list[Cell]:
    cores = sorted(os.sched_getaffinity(0))
    with servers.cadastre(plan, cores[0]) as node:
        by_id, latest, *_ = reads.prepare(node, plan.prefix)
        return [
            median_of(
                work.measure(plan, plan.seconds, cores[-1]).per_cpu_second
                for _ in range(plan.rounds)
            )
            for work in (by_id, latest)
        ]


def measure(base: Plan, engine: Engine) -> list[list[Cell]]:
    def fresh() -> Plan:
        return replace(base, store=engine.new_store())

    takeovers = [
        median_of(takeover_seconds(fresh(), stop) for _ in range(base.rounds) if engine.shared)
        for stop in (signal.SIGTERM, signal.SIGKILL)
    ]
    reading = read_figures(fresh())
    with nodes(fresh(), 2 if engine.shared else 1) as (first, *others):
        rows: list[list[Cell]] = [[engine.name, *write_figures(base, first), *takeovers, *reading]]
        if engine.name == "Kafka":
            rows.append(["Kafka, through a follower", *write_figures(base, others[0]), *[None] * 4])
    return rows


def main() -> None:
    engines = {"sqlite": sqlite, "postgres": postgres, "kafka": kafka}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=engines, help="may be repeated")
    parser.add_argument("--seconds", type=run.positive, default=4, help="of one run (default 4)")
    parser.add_argument("--rounds", type=run.positive, default=3, help="in a median (default 3)")
    parser.add_argument("--binary", type=Path, default=run.BINARY)
    arguments = parser.parse_args()

    binary = arguments.binary.resolve()
    rows: list[list[Cell]] = []
    for name in arguments.only or engines:
        with tempfile.TemporaryDirectory(dir=binary.parent) as temporary:
            plan = Plan(binary, "", Path(temporary), [], arguments.seconds, arguments.rounds, 0)
            with engines[name](plan.folder) as engine:
                rows += measure(plan, engine)
    print_table(
        "Stores",
        f"One broker or one database on this machine, and two nodes on it. {writes.WRITERS} "
        "writers register new schemas of 1 kB; then the median for a single writer. A takeover "
        "is the time that one write through another node takes, from the signal to the first of "
        "three nodes. Reads are requests per CPU-second of the server. Medians of "
        f"{arguments.rounds} runs of {arguments.seconds} s.",
        ["Store", "Writes per second", "p99, ms", "One writer, ms", "Planned stop, s", "Crash, s"]
        + ["Reads by id", "Reads of latest"],
        rows,
    )


if __name__ == "__main__":
    run.exit_cleanly(main)
