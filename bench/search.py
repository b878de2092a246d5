"""The time of a search among many subjects, beside that of listing all schemas."""

import json
import time
from statistics import median
from urllib.parse import quote

import servers
from plan import Plan
from registry import Call, Session, expect, field_of, register
from report import Cell
from schemas import SMALL
from stock import numbered, write_store

SUBJECTS = 100_000
SEARCHES_PER_ROUND = 3


def search(words: str) -> Call:
    return Call(f"/cadastre/search?q={quote(words)}")


def wait_ms(session: Session, words: str, count: int) -> float:
    answer, milliseconds = session.timed(search(words))
    expect(field_of(answer, "total") == count, f"the count for {words!r}")
    return milliseconds


def build_index(session: Session) -> float:
    """Gives the seconds that it took."""
    start = time.perf_counter()
    while session.field(search("order"), "pending"):
        pass
    return time.perf_counter() - start


def run(plan: Plan) -> None:
    names = numbered(plan.prefix, plan.count(SUBJECTS))
    cases = {
        "One subject's name": (names[0], 1),
        "A field and a doc that all have": ("order_attribute_3 customer", len(names)),
        "A word that none has": ("nowhere", 0),
        "No words: the first screen": ("", len(names)),
    }
    server = servers.cadastre(plan, write_store(plan, names, versions=1))
    with servers.started(plan, server) as cadastre, Session(cadastre) as session:
        expect(len(json.loads(session.send(Call("/schemas")))) == len(names), "schemas are missing")
        waits = {
            "Listing all schemas": [session.timed(Call("/schemas"))[1] for _ in range(plan.rounds)]
        }
        index_seconds = build_index(session)
        requests = plan.rounds * SEARCHES_PER_ROUND
        for title, (words, count) in cases.items():
            waits[title] = [wait_ms(session, words, count) for _ in range(requests)]
        after_write = waits["A new subject, just after its write"] = []
        for name in numbered("Late", requests):
            session.send(register(name, SMALL.body(name)))
            after_write.append(wait_ms(session, name, 1))

    listing = median(waits["Listing all schemas"])
    rows: list[list[Cell]] = [
        [title, median(times), median(times) / listing] for title, times in waits.items()
    ]
    plan.report.table(
        "Search",
        f"{len(names):,} subjects with an Avro schema of 1 kB each; median waits. The first "
        f"searches built the index in {index_seconds:.1f} s.",
        ["Request", "Wait, ms", "Share of listing"],
        rows,
    )
