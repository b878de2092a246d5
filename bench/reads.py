"""What producers and consumers ask as they start, beside nginx giving a fixed answer."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field

import servers
import wrk
from plan import Plan
from registry import Call, Registry, Session, lookup, read_by_id, read_latest, register
from report import Cell, median_of, print_table, ratio
from schemas import request_body

CONNECTIONS = 64


@dataclass
class Work:
    title: str
    registry: Registry
    call: Call
    answer: bytes
    runs: list[wrk.Run] = field(default_factory=list)

    def measure(self, plan: Plan, seconds: int, core: int) -> wrk.Run:
        """Reading every body would slow wrk, so it checks their status and their total size."""
        run = wrk.load(
            plan, self.registry, self.call, connections=CONNECTIONS, seconds=seconds, core=core
        )
        with Session(self.registry) as session:
            same = session.send(self.call) == self.answer
        self.registry.expect(
            same and run.bytes_per_answer > len(self.answer), f"wrong answers to {self.call.path}"
        )
        return run

    def share_of(self, other: "Work") -> float | None:
        """Round by round, since a machine's speed drifts."""
        rounds = zip(self.runs, other.runs, strict=True)
        return median_of(ratio(a.per_cpu_second, b.per_cpu_second) for a, b in rounds)


def prepare(registry: Registry, name: str) -> list[Work]:
    body = request_body(name)
    with Session(registry) as session:
        schema_id = session.field(register(name, body), "id")
        session.expect_stored(schema_id, name)
        by_id = read_by_id(schema_id)
        works = [Work("Read by id", registry, by_id, session.send(by_id))]
        for title, call in (
            ("Read latest", read_latest(name)),
            ("Lookup", lookup(name, body)),
            ("Known registration", register(name, body)),
        ):
            answer = session.send(call)
            registry.expect(session.field_of(answer, "id") == schema_id, f"{title}: wrong id")
            works.append(Work(title, registry, call, answer))
    return works


def measure_interleaved(plan: Plan, works: list[Work], client_core: int) -> None:
    # A peer may have a compiler to warm up.
    for work in works:
        work.measure(plan, max(1, plan.seconds // 4), client_core)
    for _ in range(plan.rounds):
        for work in works:
            work.runs.append(work.measure(plan, plan.seconds, client_core))


def run(plan: Plan) -> None:
    cores = sorted(os.sched_getaffinity(0))
    server_core, client_core = cores[0], cores[-1]
    with ExitStack() as stack:
        works = prepare(stack.enter_context(servers.cadastre(plan, server_core)), plan.prefix)
        our_read = works[0]
        nginx = stack.enter_context(servers.nginx(plan, server_core, our_read.answer))
        fixed_answer = Work("Fixed answer", nginx, our_read.call, our_read.answer)
        works.insert(0, fixed_answer)
        for peer in plan.peers:
            stack.enter_context(servers.pinned(peer, server_core))
            works += prepare(peer, plan.prefix)

        measure_interleaved(plan, works, client_core)

    rows: list[list[Cell]] = [
        [work.title, work.registry.name, *wrk.medians(work.runs)]
        + [work.share_of(fixed_answer), work.share_of(our_read)]
        for work in works
    ]
    print_table(
        "Reads",
        f"One Avro schema of 1 kB; nginx returns the {len(our_read.answer):,} bytes of Cadastre's "
        f"read by id. wrk with {CONNECTIONS} connections on core {client_core}, servers on core "
        f"{server_core}. Medians of {plan.rounds} interleaved runs of {plan.seconds} s; shares "
        "compare requests per CPU-second of the server.",
        ["Work", "Server", "Per second", "Per CPU-second", "p99, ms"]
        + ["Share of nginx", "Share of Cadastre's read by id"],
        rows,
    )
