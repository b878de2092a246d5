"""The cost of parsing and comparing, by format and by size."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

import servers
from plan import Plan
from registry import BenchError, Call, Registry, Session, check_compatibility, lookup, register
from report import Cell, print_table, ratio
from schemas import FORMATS, Format, request_body

KILOBYTES = (1, 50, 500)
FEWEST_REQUESTS = 3
# Bounds what a fast registry is made to store.
MOST_REQUESTS = 2000
MOST_KILOBYTES = 50_000


@dataclass
class Case:
    """One format at one size, on one registry."""

    session: Session
    name: str
    format: Format
    kilobytes: int
    seconds: float

    def body(self, name: str | None = None, **changes: Any) -> bytes:
        return request_body(name or self.name, self.format, self.kilobytes * 1000, **changes)

    def register_first_version(self) -> Any:
        return self.session.field(register(self.name, self.body()), "id")

    def time(self, call_for: Callable[[int], Call], field: str) -> tuple[list[Cell], list[Any]]:
        """Gives the figures, and `field` of each answer. Call 0 is a warm-up."""
        registry = self.session.registry
        values = [self.session.field(call_for(0), field)]
        waits: list[float] = []
        cpu_before = registry.cpu_seconds()
        deadline = time.perf_counter() + self.seconds
        for number in range(1, min(MOST_REQUESTS, MOST_KILOBYTES // self.kilobytes) + 1):
            call = call_for(number)
            start = time.perf_counter()
            answer = self.session.send(call)
            waits.append(time.perf_counter() - start)
            values.append(self.session.field_of(answer, field))
            if number >= FEWEST_REQUESTS and time.perf_counter() > deadline:
                break
        cpu_ms = ratio(registry.cpu_seconds_since(cpu_before), len(waits) / 1000)
        return [median(waits) * 1000, cpu_ms, ratio(cpu_ms, self.kilobytes / 1000)], values


def register_unseen(case: Case) -> list[Cell]:
    def name(number: int) -> str:
        return f"{case.name}_{number}_"

    figures, ids = case.time(lambda n: register(name(n), case.body(name(n))), "id")
    case.session.registry.expect(len(set(ids)) == len(ids), "it gave two schemas one id")
    case.session.expect_stored(ids[-1], name(len(ids) - 1))
    return figures


def time_lookups(case: Case, call_for: Callable[[int], Call]) -> list[Cell]:
    schema_id = case.register_first_version()
    figures, ids = case.time(call_for, "id")
    case.session.registry.expect(set(ids) == {schema_id}, "a lookup gave the wrong id")
    return figures


def lookup_repeated(case: Case) -> list[Cell]:
    call = lookup(case.name, case.body())
    return time_lookups(case, lambda _: call)


def lookup_unseen(case: Case) -> list[Cell]:
    return time_lookups(case, lambda n: lookup(case.name, case.body(spelling=n + 1)))


def check_unseen(case: Case) -> list[Cell]:
    case.register_first_version()
    broken = check_compatibility(case.name, case.body(broken=True))
    refused = case.session.field(broken, "is_compatible") is False
    figures, verdicts = case.time(
        lambda n: check_compatibility(case.name, case.body(added_field=f"added_{n}")),
        "is_compatible",
    )
    case.session.registry.expect(refused and set(verdicts) == {True}, "it gave a wrong verdict")
    return figures


WORKS = {
    "Register, unseen text": register_unseen,
    "Lookup, repeated bytes": lookup_repeated,
    "Lookup, unseen bytes": lookup_unseen,
    "Compatibility check, unseen text": check_unseen,
}


def measure(
    plan: Plan, registry: Registry, work: Callable[[Case], list[Cell]], format: Format, size: int
) -> list[Cell]:
    name = f"{plan.prefix}_{format.schema_type}_{size}"
    try:
        with Session(registry) as session:
            return work(Case(session, name, format, size, plan.seconds / 4))
    except BenchError as error:
        # What one peer cannot do should not cost the rest of the table.
        if registry not in plan.peers:
            raise
        print(f"bench: {error}", file=sys.stderr)
        return ["failed"] * 3


def run(plan: Plan) -> None:
    with servers.cadastre(plan) as cadastre:
        for title, work in WORKS.items():
            print_table(
                title,
                "One request at a time. The wait is a median, and includes this Python client; "
                "CPU time is the server's mean.",
                ["Format", "Size", "Server", "Wait, ms", "CPU, ms", "CPU per kB, µs"],
                [
                    [format.title, f"{size} kB", registry.name]
                    + measure(plan, registry, work, format, size)
                    for format in FORMATS
                    for size in KILOBYTES
                    for registry in (cadastre, *plan.peers)
                ],
            )
