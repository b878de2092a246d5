"""New registrations from many writers on each store, beside single synced SQLite commits."""

import sqlite3
import time
from contextlib import ExitStack, closing

import servers
import works
import wrk
from engines import SHARED_STORES, engine
from plan import Plan
from registry import STORES, Registry
from report import Cell
from schemas import SMALL
from trials import FIGURES, Trial, Trials

WRITERS = 32
TITLE = "New registration"


def single_commits(plan: Plan, seconds: float) -> wrk.Run:
    """One row of 1 kB and one sync a commit."""
    row = (SMALL.body(plan.prefix),)
    with closing(sqlite3.connect(plan.folder / "bare.db", isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE IF NOT EXISTS log (value BLOB)"
        )
        commits, start = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            database.execute("INSERT INTO log VALUES (?)", row)
            commits += 1
    return wrk.Run(commits / elapsed)


def run(plan: Plan) -> None:
    trials = Trials(plan, client_core=None)
    bare = Trial(TITLE, Registry("Single synced commits", store="sqlite"))
    bare.measure = lambda _, seconds: single_commits(plan, seconds)
    trials.all.append(bare)
    main = plan.main_peers()
    peers = [peer for peer in plan.peers if not peer.tls or peer in main]
    ours = {store: Registry(servers.CADASTRE, store=store) for store in (*STORES, "")}
    with ExitStack() as stack:

        def enter(server: Registry) -> None:
            registry = stack.enter_context(servers.started(plan, server))
            trials.add(TITLE, registry, works.new_registrations(plan.prefix, SMALL), WRITERS)

        for store in ("sqlite", *SHARED_STORES, "memory", ""):
            with plan.report.attempt(ours[store].label):
                if store == "sqlite":
                    enter(servers.cadastre(plan))
                elif store in SHARED_STORES:
                    enter(servers.cadastre(plan, stack.enter_context(engine(plan, store))()))
            for peer in (peer for peer in peers if peer.store == store):
                with plan.report.attempt(peer.label):
                    enter(peer)
        trials.run(plan.rounds, plan.seconds(1.5), warm_up_share=0.7)

    def our_multiple(trial: Trial) -> float | None:
        return trials.get(TITLE, ours[trial.registry.store]).times(trial, "per_second")

    rows: list[list[Cell]] = [[t.registry.label, *t.figures(), our_multiple(t)] for t in trials.all]
    plan.report.table(
        "New registrations",
        f"{WRITERS} writers; each request is a new subject with a new Avro schema of 1 kB. The "
        "database or broker shares the cores, and its CPU time is not counted. "
        f"{plan.rounds} rounds of {plan.seconds(1.5):g} s. The last column is per second.",
        ["Server", *FIGURES, "Cadastre on that store, times this"],
        rows,
    )
    goal = plan.report.goal
    goal(
        "New registrations, times single synced commits", "at least", 2.5, {"": our_multiple(bare)}
    )
    # A store that no peer has is held against every durable peer.
    durable = [peer for peer in peers if peer.store not in ("memory", "")]
    for store in ("sqlite", *SHARED_STORES):
        rivals = [peer for peer in durable if peer.store == store] or durable
        own = trials.get(TITLE, ours[store])
        cases = {peer.label: own.times(trials.get(TITLE, peer), "per_second") for peer in rivals}
        goal(
            f"New registrations on {STORES[store]}, times the best durable peer",
            "at least",
            2,
            cases,
        )
