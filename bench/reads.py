"""What producers and consumers ask as they start, beside nginx giving a fixed answer."""

from contextlib import ExitStack
from dataclasses import replace

import chart
import servers
import works
from plan import SERVER_CORE, Plan
from registry import Registry, Session
from report import Cell
from stock import fill
from trials import FIGURES, TLS_LENGTH, Trials

SUBJECTS = 1000
CONNECTIONS = 64
# Fewer, so that the handshakes are a small share of a run.
TLS_CONNECTIONS = 16
BY_ID, LATEST, LOOKUP, KNOWN = "Read by id", "Read latest", "Lookup", "Known registration"
CHECK = "Compatibility check"
WORKS = {
    BY_ID: works.by_id,
    LATEST: works.latest,
    LOOKUP: works.lookups,
    KNOWN: works.known_registrations,
    CHECK: works.checks,
    "List subjects": works.listing,
}
# For a server that is also there without TLS.
TLS_WORKS = (BY_ID, LOOKUP)


def connections_to(server: Registry) -> int:
    return TLS_CONNECTIONS if server.tls else CONNECTIONS


def add_nginx(stack: ExitStack, trials: Trials, ours: Registry, work: works.Work) -> None:
    """It gets the same requests, and gives Cadastre's answer to the first."""
    first, expected = work.calls[0]
    with Session(ours) as session:
        server = servers.nginx(trials.plan, session.send(first), ours.tls)
    nginx = stack.enter_context(servers.started(trials.plan, server, SERVER_CORE))
    fixed = replace(work, calls=[(call, expected) for call, _ in work.calls])
    trials.add(BY_ID, nginx, fixed, connections_to(nginx))


def set_goals(trials: Trials, ours: list[Registry]) -> None:
    def against(titles: list[str], others: list[Registry]) -> dict[str, float | None]:
        return {
            f"{title}; {other.label}": trials.get(title, ours[other.tls]).times(
                trials.get(BY_ID if other.name == "nginx" else title, other)
            )
            for other in others
            for title in titles
            if not other.tls or title in TLS_WORKS
        }

    peers, goal = trials.plan.peers, trials.plan.report.goal
    nginx = [Registry("nginx", each.url) for each in ours]
    confluent = [peer for peer in peers if "confluent" in peer.name.lower()]
    goal("Reads, times nginx", "at least", 1, against([BY_ID, LATEST], nginx))
    goal("Reads, times the best peer", "at least", 3, against([BY_ID, LATEST], peers))
    goal("Reads, times Confluent", "at least", 9, against([BY_ID, LATEST], confluent))
    read = trials.get(BY_ID, ours[0])
    own = {title: trials.get(title, ours[0]).times(read) for title in (LOOKUP, KNOWN)}
    goal("Lookup and known registration, times our read", "at least", 0.7, own)
    cases = against([LOOKUP, KNOWN], peers)
    goal("Lookup and known registration, times the best peer", "at least", 4, cases)
    goal("Compatibility check, times the best peer", "at least", 3, against([CHECK], peers))


def run(plan: Plan) -> None:
    ours = [servers.cadastre(plan), servers.cadastre(plan, tls=True)]
    everyone = ours + plan.peers
    plain = {server.name for server in everyone if not server.tls}
    trials, seconds = Trials(plan), plan.seconds(0.6)
    with ExitStack() as stack:
        for server in sorted(everyone, key=lambda server: server.tls):
            with plan.report.attempt(server.label):
                registry = stack.enter_context(servers.started(plan, server, SERVER_CORE))
                stock = fill(registry, plan.prefix, plan.count(SUBJECTS))
                if server in ours:
                    add_nginx(stack, trials, registry, works.by_id(stock))
                for title in TLS_WORKS if server.tls and server.name in plain else WORKS:
                    trials.add(title, registry, WORKS[title](stock), connections_to(server))
        trials.run(plan.rounds, seconds)

    rows: list[list[Cell]] = [
        [title, trial.registry.label, *trial.figures()]
        + [trials.get(title, ours[trial.registry.tls]).times(trial)]
        for title in WORKS
        for trial in trials.all
        if trial.title == title
    ]
    plan.report.table(
        "Reads",
        f"{plan.count(SUBJECTS):,} subjects in turn, each with an Avro schema of 1 kB; nginx gives "
        "one of Cadastre's answers. Each check is of unseen text, and one in four is incompatible. "
        f"wrk with {CONNECTIONS} connections ({TLS_CONNECTIONS} with TLS) on one core, the server "
        f"on another; {plan.rounds} rounds of {seconds:g} s ({seconds * TLS_LENGTH:g} s with TLS). "
        "The last column is per CPU-second.",
        ["Work", "Server", *FIGURES, "Cadastre, times this"],
        rows,
    )
    set_goals(trials, ours)
    if plan.chart:
        panels: dict[str, dict[str, float]] = {title: {} for title in WORKS}
        for trial in trials.all:
            if not trial.registry.tls and (per_cpu_second := trial.figures()[1]):
                panels[trial.title][trial.registry.label] = per_cpu_second
        title = "Requests per CPU-second of the server; each panel has its own scale"
        plan.chart.write_text(chart.svg(title, panels))
