"""The time to the first answer, by the size of the store, beside a bare scan of that store."""

import json
import sqlite3
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import servers
from plan import Plan
from registry import Call, Session, expect, read_latest
from report import Cell, median_of, median_ratio, ratio
from stock import numbered, write_store

SUBJECTS = (1000, 10_000, 100_000)
VERSIONS = 10
SAMPLES = 100


def scan_seconds(store: Path) -> float:
    """max() makes SQLite load every key and value, and no row passes through Python."""
    start = time.perf_counter()
    with closing(sqlite3.connect(store)) as database:
        database.execute("SELECT max(log), max(key), max(value) FROM records").fetchall()
    return time.perf_counter() - start


def start_once(plan: Plan, store: Path, names: list[str]) -> tuple[float | None, float | None]:
    """Seconds and megabytes."""
    with servers.started(plan, servers.cadastre(plan, store)) as registry:
        megabytes = registry.resident_megabytes()
        with Session(registry) as session:
            for index in range(len(names) - 1, -1, -max(1, len(names) // SAMPLES)):
                name = names[index]
                versions = json.loads(session.send(Call(f"/subjects/{name}/versions")))
                latest = json.loads(session.send(read_latest(name)))
                whole = len(versions) == VERSIONS and latest["id"] == (index + 1) * VERSIONS
                expect(whole and name in latest["schema"], f"{name} did not load")
            expect(json.loads(session.send(Call("/subjects"))) == names, "subjects are missing")
        return registry.start_seconds, megabytes


def run(plan: Plan) -> None:
    subjects = [numbered(plan.prefix, plan.count(count)) for count in SUBJECTS]
    stores = [write_store(plan, names, VERSIONS) for names in subjects]
    # By store, then by round: the seconds of the scan and of the start, and the megabytes.
    samples: list[list[tuple[float | None, ...]]] = [[] for _ in stores]
    for _ in range(plan.few_rounds):
        for store, names, taken in zip(stores, subjects, samples, strict=True):
            taken.append((scan_seconds(store), *start_once(plan, store, names)))

    rows: list[list[Cell]] = []
    multiples, each = {}, {}
    for names, taken in zip(subjects, samples, strict=True):
        scans, starts, megabytes = zip(*taken, strict=True)
        versions = len(names) * VERSIONS
        case = f"{versions:,} versions"
        multiples[case] = median_ratio(starts, scans)
        each[case] = [ratio(seconds, versions / 1e6) for seconds in starts]
        figures = [median_of(column) for column in (starts, each[case], scans)]
        rows.append([f"{versions:,}", *figures, multiples[case], median_of(megabytes)])
    plan.report.table(
        "Start-up",
        "From the start of the process to its first answer, on a cached SQLite file with "
        f"{VERSIONS} versions of 1 kB to a subject, all different. The scan is SQLite reading "
        f"every key and value. {plan.few_rounds} rounds.",
        ["Versions", "Start, s", "For a version, µs", "Scan, s", "Times the scan", "Memory, MB"],
        rows,
    )
    plan.report.goal("Start-up, times a bare scan", "at most", 8, multiples)
    growth = {
        larger: median_ratio(each[larger], each[smaller]) for smaller, larger in pairwise(each)
    }
    plan.report.goal(
        "Start-up for a version, times that at a tenth the size", "at most", 1.25, growth
    )
