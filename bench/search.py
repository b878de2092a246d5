"""The time of a search among many subjects, beside that of listing all schemas."""

import json
import time
from dataclasses import replace
from statistics import median
from urllib.parse import quote

import servers
from memory import fill
from plan import Plan
from registry import Call, Session, register
from report import Cell, print_table
from schemas import request_body

# Of the memory part's subjects: 100,000 by default.
SCALE = 5
REQUESTS_PER_ROUND = 3


def search(words: str) -> Call:
    return Call(f"/cadastre/search?q={quote(words)}")


def wait_ms(session: Session, call: Call) -> float:
    start = time.perf_counter()
    session.send(call)
    return (time.perf_counter() - start) * 1000


def build_index(session: Session) -> float:
    """Gives the seconds that it took."""
    start = time.perf_counter()
    while session.field(search("order"), "pending"):
        pass
    return time.perf_counter() - start


def run(plan: Plan) -> None:
    plan = replace(plan, subjects=plan.subjects * SCALE)
    requests = range(plan.rounds * REQUESTS_PER_ROUND)
    cases = {
        "One subject's name": (f"{plan.prefix}_0_", 1),
        "A field and a doc that all have": ("order_attribute_3 customer", plan.subjects),
        "A word that none has": ("nowhere", 0),
        "No words: the first screen": ("", plan.subjects),
    }
    with servers.cadastre(plan) as cadastre:
        fill(plan, cadastre)
        with Session(cadastre) as session:
            listed = len(json.loads(session.send(Call("/schemas"))))
            cadastre.expect(listed >= plan.subjects, "it listed too few schemas")
            waits = {"Listing all schemas": [wait_ms(session, Call("/schemas")) for _ in requests]}
            index_seconds = build_index(session)
            for title, (words, count) in cases.items():
                # A scratch store may hold the subjects of other parts too.
                extra = session.field(search(words), "total") - count
                cadastre.expect(0 <= extra <= listed - plan.subjects, f"wrong count for {words!r}")
                waits[title] = [wait_ms(session, search(words)) for _ in requests]
            after_write = waits["A new subject, just after its write"] = []
            for name in (f"{plan.prefix}_late_{number}_" for number in requests):
                session.send(register(name, request_body(name)))
                after_write.append(wait_ms(session, search(name)))

    listing = median(waits["Listing all schemas"])
    rows: list[list[Cell]] = [
        [title, median(times), median(times) / listing] for title, times in waits.items()
    ]
    print_table(
        "Search",
        f"{plan.subjects:,} subjects with an Avro schema of 1 kB each; median waits. The first "
        f"searches built the index in {index_seconds:.1f} s.",
        ["Request", "Wait, ms", "Share of listing"],
        rows,
    )
