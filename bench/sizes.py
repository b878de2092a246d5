"""The cost of reading, parsing and comparing, by format and by size."""

from collections.abc import Callable
from contextlib import ExitStack

import servers
import works
from plan import SERVER_CORE, Plan
from report import Cell
from schemas import FORMATS, Shape
from stock import Stock, fill
from trials import Trials

SUBJECTS = 4
# By kilobytes.
CONNECTIONS = {1: 8, 50: 2}
SHAPES = {f"{each.title}, {size} kB": Shape(each, size) for each in FORMATS for size in CONNECTIONS}
CHECK, REGISTER = "Compatibility check", "New registration"
WORKS: dict[str, Callable[[Stock], works.Work]] = {
    "Read by id": works.by_id,
    "Lookup": works.lookups,
    "Lookup, unseen bytes": works.unseen_lookups,
    CHECK: works.checks,
    REGISTER: lambda stock: works.new_registrations(stock.prefix, stock.shape),
}


def run(plan: Plan) -> None:
    ours, peers = servers.cadastre(plan), plan.main_peers()
    # Registrations come last, since a registry may slow down as it fills.
    reading, writing = Trials(plan), Trials(plan)
    seconds = plan.seconds(0.3)
    with ExitStack() as stack:
        for server in (ours, *peers):
            with plan.report.attempt(server.label):
                registry = stack.enter_context(servers.started(plan, server, SERVER_CORE))
                for number, (case, shape) in enumerate(SHAPES.items()):
                    with plan.report.attempt(f"{server.label} ({case})"):
                        stock = fill(registry, f"{plan.prefix}x{number}", SUBJECTS, shape)
                        for title, work in WORKS.items():
                            trials = writing if title == REGISTER else reading
                            connections = CONNECTIONS[shape.kilobytes]
                            trials.add(f"{title}, {case}", registry, work(stock), connections)
        reading.run(plan.few_rounds, seconds)
        # By now every format has been parsed and compared.
        writing.run(plan.few_rounds, seconds, warm_up_share=0.25)
    reading.all += writing.all

    by_cpu = all(peer.pid or peer.command for peer in peers)
    rows: list[list[Cell]] = [
        [case, server.label if server.tls else server.name]
        + [reading.get(f"{title}, {case}", server).figures()[by_cpu] for title in WORKS]
        for case in SHAPES
        for server in (ours, *peers)
    ]
    plan.report.table(
        "Formats and sizes",
        f"Requests per {'CPU-second of the server' if by_cpu else 'second'}, over "
        f"{CONNECTIONS[1]} connections for 1 kB and {CONNECTIONS[50]} for 50 kB; {plan.few_rounds} "
        f"rounds of {seconds:g} s. Unseen bytes are a known schema with other white space.",
        ["Schema", "Server", *WORKS],
        rows,
    )
    checks = {case: f"{CHECK}, {case}" for case in SHAPES}
    cases = {
        f"{case}; {peer.label}": reading.get(title, ours).times(reading.get(title, peer))
        for case, title in checks.items()
        for peer in peers
    }
    plan.report.goal("Checks by format and size, times the best peer", "at least", 3, cases)
