"""New registrations from many writers, beside what the disk gives one SQLite writer."""

import sqlite3
import time
from contextlib import closing

import servers
import wrk
from plan import Plan
from registry import Registry, Session, register
from report import Cell, median_of, print_table, ratio
from schemas import request_body

WRITERS = 32


def sqlite_commits_per_second(plan: Plan, seconds: int) -> float:
    """One row of 1 kB and one sync a commit."""
    row = (request_body(plan.prefix),)
    with closing(sqlite3.connect(plan.folder / "bare.db", isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE IF NOT EXISTS log (value BLOB)"
        )
        commits, start = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            database.execute("INSERT INTO log VALUES (?)", row)
            commits += 1
    return commits / elapsed


def register_new(plan: Plan, registry: Registry, prefix: str, seconds: int) -> wrk.Run:
    name = prefix + wrk.NUMBER
    call = register(name, request_body(name))
    run = wrk.load(plan, registry, call, connections=WRITERS, seconds=seconds)
    with Session(registry) as session:
        session.expect_stored(run.last_id, prefix)
    return run


def run(plan: Plan) -> None:
    # Shorter than the reads, since all that is written is kept.
    seconds = max(1, plan.seconds // 2)
    bare: list[float] = []
    with servers.cadastre(plan) as cadastre:
        runs: dict[Registry, list[wrk.Run]] = {each: [] for each in (cadastre, *plan.peers)}
        for turn in range(plan.rounds):
            bare.append(sqlite_commits_per_second(plan, seconds))
            for registry, done in runs.items():
                done.append(register_new(plan, registry, f"{plan.prefix}_{turn}_", seconds))

    rows: list[list[Cell]] = [["SQLite, single synced commits", median_of(bare), None, None, 1]]
    for registry, done in runs.items():
        shares = (ratio(run.per_second, rate) for run, rate in zip(done, bare, strict=True))
        rows.append([registry.name, *wrk.medians(done), median_of(shares)])
    print_table(
        "New registrations",
        f"{WRITERS} writers (wrk); each request is a new subject with a new Avro schema of 1 kB, "
        f"and must get a new id. Nothing is pinned. Medians of {plan.rounds} interleaved runs of "
        f"{seconds} s.",
        ["Server", "Per second", "Per CPU-second", "p99, ms", "Share of SQLite"],
        rows,
    )
