"""The p99 of reads while the same server, or another one, takes writes and slow comparisons."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

import reads
import servers
import works
import wrk
from plan import Plan
from registry import Registry, read_latest
from report import Cell, median_of, median_ratio
from schemas import JSON_SCHEMA, SMALL, Shape
from stock import fill

READERS, WRITERS, COMPARERS = 4, 8, 4
SLOW = Shape(JSON_SCHEMA, 1000)
# The load starts before the reads, and ends after them.
MARGIN_SECONDS = 0.3


@dataclass
class Load:
    """Writes and slow comparisons for one server."""

    title: str
    registry: Registry
    comparisons: works.Work
    # Of each round: the reads, the writes and the comparisons.
    rounds: list[list[wrk.Run]] = field(default_factory=list)

    def run_beside(self, plan: Plan, reader: Registry, reading: works.Work, seconds: float) -> None:
        writing = works.new_registrations(plan.prefix, SMALL)
        longer = seconds + 2 * MARGIN_SECONDS
        with ThreadPoolExecutor() as pool:
            loads = [
                pool.submit(wrk.load, plan, self.registry, work, connections, longer)
                for work, connections in ((writing, WRITERS), (self.comparisons, COMPARERS))
            ]
            time.sleep(MARGIN_SECONDS)
            read = wrk.load(plan, reader, reading, READERS, seconds)
            self.rounds.append([read, *(load.result() for load in loads)])

    def p99s(self) -> list[float | None]:
        return [runs[0].p99_ms for runs in self.rounds]

    def rates(self) -> list[float | None]:
        return [
            median_of(run.per_second for run in runs) for runs in zip(*self.rounds, strict=True)
        ]


def run(plan: Plan) -> None:
    seconds = plan.seconds(2)
    with ExitStack() as stack:
        loads = []
        for title in ("The same server", "A second Cadastre"):
            registry = stack.enter_context(servers.started(plan, servers.cadastre(plan)))
            slow = fill(registry, plan.prefix + "slow", 4, SLOW)
            loads.append(Load(title, registry, works.checks(slow)))
        reader = loads[0].registry
        stock = fill(reader, plan.prefix, plan.count(reads.SUBJECTS))
        # Either answer holds the schema's name.
        by_id = works.by_id(stock)
        calls = [
            call for read, name in by_id.calls for call in ((read, name), (read_latest(name), name))
        ]
        for turn in range(plan.rounds):
            for load in loads[:: -1 if turn % 2 else 1]:
                load.run_beside(plan, reader, replace(by_id, calls=calls), seconds)

    rows: list[list[Cell]] = [[load.title, median_of(load.p99s()), *load.rates()] for load in loads]
    plan.report.table(
        "Reads under load",
        f"{READERS} connections read by id and latest, while {WRITERS} register new schemas and "
        f"{COMPARERS} check unseen JSON Schemas of 1 MB. Everything shares all cores; "
        f"{plan.rounds} rounds of {seconds:g} s.",
        ["The load goes to", "Read p99, ms", "Reads/s", "Writes/s", "Checks/s"],
        rows,
    )
    cases = {"": median_ratio(loads[0].p99s(), loads[1].p99s())}
    plan.report.goal("Read p99 under load, times that beside it", "at most", 2, cases)
