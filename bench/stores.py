"""What differs between the stores: one writer's wait, the cost of reads, and takeovers."""

import itertools
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from statistics import median

import reads
import servers
import works
import writes
from engines import SHARED_STORES, engine
from plan import SERVER_CORE, Plan
from registry import STORES, Registry, Session, field_of, register
from report import Cell, median_of
from schemas import SMALL
from stock import expect_stored, fill
from trials import Trials

SINGLE_WRITES = 100
NAMES = (f"Store{number}_" for number in itertools.count())


def milliseconds_to_register(session: Session) -> float:
    name = next(NAMES)
    answer, milliseconds = session.timed(register(name, SMALL.body(name)))
    expect_stored(session, field_of(answer, "id"), name)
    return milliseconds


@contextmanager
def nodes(plan: Plan, location: str, size: int) -> Iterator[list[Registry]]:
    """On Kafka the first one leads, since it has written before the next starts."""
    with ExitStack() as stack:
        started = []
        for _ in range(size):
            server = servers.cadastre(plan, location)
            started.append(stack.enter_context(servers.started(plan, server)))
            with Session(started[-1]) as session:
                milliseconds_to_register(session)
        yield started


def takeover_seconds(plan: Plan, location: str, stop: signal.Signals) -> float:
    with nodes(plan, location, 3) as (first, second, _), Session(second) as session:
        time.sleep(1)  # For the group to take the last node in.
        assert first.pid is not None
        os.kill(first.pid, stop)
        time.sleep(0.01)  # Or the write could slip in before the signal acts.
        return 0.01 + milliseconds_to_register(session) / 1000


def read_figures(plan: Plan, location: str) -> list[Cell]:
    trials = Trials(plan)
    with servers.started(plan, servers.cadastre(plan, location), SERVER_CORE) as node:
        stock = fill(node, plan.prefix, plan.count(reads.SUBJECTS))
        for title in (reads.BY_ID, reads.LATEST):
            trials.add(title, node, reads.WORKS[title](stock), reads.CONNECTIONS)
        trials.run(plan.few_rounds, plan.seconds(0.5))
    return [trial.figures()[1] for trial in trials.all]


def write_figures(plan: Plan, location: str) -> list[Cell]:
    with nodes(plan, location, 2 if location else 1) as (first, *others):
        with Session(first) as session:
            waits = [milliseconds_to_register(session) for _ in range(plan.count(SINGLE_WRITES))]
        trials = Trials(plan, client_core=None)
        for second in others:
            work = works.new_registrations(plan.prefix, SMALL)
            trials.add("Through a second node", second, work, writes.WRITERS)
        trials.run(plan.few_rounds, plan.seconds())
    return [median(waits), median_of(trial.figures()[0] for trial in trials.all)]


def figures(plan: Plan, new_store: Callable[[], str], shared: bool) -> list[Cell]:
    return [*read_figures(plan, new_store()), *write_figures(plan, new_store())] + [
        takeover_seconds(plan, new_store(), stop) if shared else None
        for stop in (signal.SIGTERM, signal.SIGKILL)
    ]


def run(plan: Plan) -> None:
    rows = [["SQLite", *figures(plan, lambda: "", shared=False)]]
    for store in SHARED_STORES:
        with plan.report.attempt(f"Cadastre, {STORES[store]}"), engine(plan, store) as new_store:
            rows.append([STORES[store], *figures(plan, new_store, shared=True)])
    plan.report.table(
        "Stores",
        "Reads are per CPU-second of the server. Then the median wait of a single writer, and the "
        f"rate of {writes.WRITERS} through a second node, which on Kafka is a follower. A takeover "
        "is the time that one write through another node takes after the first of three gets "
        f"SIGTERM or SIGKILL, measured once. Rates have {plan.few_rounds} rounds, store by store.",
        ["Store", "Reads by id", "Reads of latest", "One writer, ms", "Second node, writes/s"]
        + ["Planned stop, s", "Crash, s"],
        rows,
    )
