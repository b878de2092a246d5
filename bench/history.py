"""Registering a late version of a subject, beside the first versions of other subjects."""

import servers
from plan import Plan
from registry import Session, expect, field_of, read_latest, register
from report import Cell, median_of, median_ratio
from schemas import SMALL
from stock import numbered

VERSIONS = 10_000
WINDOW = 300


def add_version(session: Session, subject: str, version: int) -> tuple[float, float | None]:
    """Milliseconds of waiting, and of the server's CPU. Each swaps one optional field."""
    call = register(subject, SMALL.body(subject, added_field=f"added_{version:06}"))
    cpu_before = session.registry.cpu_seconds()
    answer, wait = session.timed(call)
    cpu_seconds = session.registry.cpu_seconds_since(cpu_before)
    latest = session.send(read_latest(subject))
    stored = (field_of(latest, "version"), field_of(latest, "id"))
    expect(stored == (version, field_of(answer, "id")), f"{subject} lacks version {version}")
    return wait, cpu_seconds and cpu_seconds * 1000


def run(plan: Plan) -> None:
    late = plan.count(VERSIONS)
    old, *young = numbered(plan.prefix, 1 + plan.count(WINDOW))
    with servers.started(plan, servers.cadastre(plan)) as registry, Session(registry) as session:
        for version in range(1, late):
            add_version(session, old, version)
        turns = [
            [add_version(session, *each) for each in ((name, 1), (name, 2), (old, late + number))]
            for number, name in enumerate(young)
        ]

    # Of each version: its waits, and its CPU times.
    first, second, last = (list(zip(*each, strict=True)) for each in zip(*turns, strict=True))
    rows: list[list[Cell]] = [
        [title, *map(median_of, times), *map(median_ratio, times, first)]
        for title, times in (("1", first), ("2", second), (f"{late:,} and on", last))
    ]
    plan.report.table(
        "A long history",
        f"One writer takes {len(young)} turns at versions 1 and 2 of a new subject and the next "
        "version of an old one; Avro of 1 kB under BACKWARD. Version 1 needs no comparison.",
        ["Version", "Wait, ms", "Server CPU, ms", "Wait, times version 1", "CPU, times version 1"],
        rows,
    )
    cases = dict(zip(("wait", "CPU time"), map(median_ratio, last, first), strict=True))
    plan.report.goal(f"Registering version {late:,}, times version 1", "at most", 1.5, cases)
