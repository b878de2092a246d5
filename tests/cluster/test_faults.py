"""Three nodes take writes while nodes and the store fail; then the history is checked."""

import http.client
import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from support.cluster import Cluster, await_writes, catalog
from support.history import (
    ACKNOWLEDGED,
    REFUSED,
    UNKNOWN,
    Deletion,
    Read,
    Registration,
    violations,
)
from support.process import wait_until
from support.schemas import field, record

LONGEST_RUN_SECONDS = 240


def schema(key_type, number):
    return record(field("key", key_type), field(f"f{number}", "int", default=0))["schema"]


def attempt(node, method, path, body=None):
    """Returns the outcome, and the answer if there was one."""
    try:
        answer = node.rest.request(method, path, body)
    except (OSError, http.client.HTTPException):
        answer = None
    if answer and answer.status in (200, 404, 409):
        return (ACKNOWLEDGED if answer.status == 200 else REFUSED), answer
    assert answer is None or answer.status == 503, answer.text
    time.sleep(0.05)
    return UNKNOWN, answer


class Workload:
    def __init__(self, cluster):
        self.cluster = cluster
        self.history = []
        self.numbers = itertools.count()
        self.stopping = threading.Event()

    @contextmanager
    def running(self):
        """Two clients on each node."""
        with ThreadPoolExecutor(6) as pool:
            clients = [pool.submit(self.run, *each) for each in enumerate(self.cluster.nodes * 2)]
            try:
                yield
            finally:
                self.stopping.set()
                if self.cluster.paused:
                    self.cluster.resume()
        for client in clients:
            client.result()

    def run(self, seed, node):
        chance = random.Random(seed)
        end = time.monotonic() + LONGEST_RUN_SECONDS
        while not self.stopping.is_set() and time.monotonic() < end:
            # All clients race for the first version of a subject, with types that do not mix.
            contended = f"contended-{int(time.monotonic() * 4)}"
            self.register(node, contended, chance.choice(["int", "string"]), chance)
            own = f"own-{next(self.numbers)}"
            self.register(node, own, "int", chance)
            for permanent in [False, True][: chance.randrange(3)]:
                path = f"/subjects/{own}?permanent={str(permanent).lower()}"
                self.history.append(Deletion(own, permanent, attempt(node, "DELETE", path)[0]))

    def register(self, node, subject, key_type, chance):
        text = schema(key_type, next(self.numbers))
        outcome, answer = attempt(node, "POST", f"/subjects/{subject}/versions", {"schema": text})
        number = answer.json["id"] if outcome == ACKNOWLEDGED else None
        registration = Registration(subject, text, outcome, number)
        self.history.append(registration)
        if outcome == ACKNOWLEDGED:
            self.read_back(registration, chance)

    def read_back(self, registration, chance):
        node = chance.choice(self.cluster.others(self.cluster.paused))
        by_id, listing = (
            f"/schemas/ids/{registration.id}",
            f"/schemas?subjectPrefix={registration.subject}",
        )
        path = chance.choice([by_id, listing])
        outcome, answer = attempt(node, "GET", path)
        if outcome != UNKNOWN:
            versions = answer.json if isinstance(answer.json, list) else [answer.json]
            found = any(version.get("schema") == registration.schema for version in versions)
            self.history.append(Read(registration, path, found))

    def await_progress(self):
        goal = len(self.history) + 150
        for node in self.cluster.nodes:
            await_writes(node)
        wait_until(lambda: len(self.history) >= goal, "more writes")


def crash_the_writer(cluster):
    node = cluster.writer()
    node.kill()
    await_writes(cluster.others(node)[0])
    node.start()


def paused_in_its_turn(cluster, node):
    cluster.pause(node)
    stalled = """SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'
                 AND backend_xid IS NOT NULL AND state_change < now() - interval '0.1 s'"""
    time.sleep(0.1)
    if cluster.has_leader or cluster.engine.sql(stalled) != "0":
        return True
    cluster.resume()
    return False


def pause_the_writer(cluster):
    node = cluster.writer()
    wait_until(lambda: paused_in_its_turn(cluster, node), "a pause with the lock held", 120)
    for other in cluster.others(node):
        await_writes(other)
    cluster.resume()


def restart_the_writer(cluster):
    cluster.writer().restart()


def crash_another_node(cluster):
    node = cluster.others(cluster.writer())[0]
    node.kill()
    node.start()


def crash_the_store(cluster):
    cluster.engine.kill()
    cluster.engine.start()


FAULTS = [
    crash_the_writer,
    pause_the_writer,
    restart_the_writer,
    crash_the_store,
    pause_the_writer,
    crash_another_node,
    crash_the_writer,
    pause_the_writer,
]


def test_no_fault_loses_or_confuses_a_write(start_server, engine):
    flags = ["--kafka-property", "session.timeout.ms=2000"]
    cluster = Cluster(start_server, engine, *flags)
    workload = Workload(cluster)
    with workload.running():
        workload.await_progress()
        for fault in FAULTS:
            fault(cluster)
            workload.await_progress()

    for node in cluster.nodes:
        await_writes(node)
    newcomer = start_server(*flags, store=cluster.store)
    catalogs = [catalog(node.rest) for node in [*cluster.nodes, newcomer]]
    assert violations(workload.history, catalogs) == []

    seen = Counter((type(e).__name__, getattr(e, "outcome", None)) for e in workload.history)
    print(seen)
    assert {("Registration", outcome) for outcome in (ACKNOWLEDGED, REFUSED, UNKNOWN)} <= set(seen)
    assert seen["Deletion", ACKNOWLEDGED] and seen["Read", None]


A, B, CLASHING = schema("int", 1), schema("int", 2), schema("string", 3)
FIRST = Registration("s", A, ACKNOWLEDGED, 1)


def ending(*versions):
    listed = [{"subject": "s", "version": v, "id": i, "schema": text} for v, i, text in versions]
    return {"live": listed, "all": listed}


@pytest.mark.parametrize(
    ("history", "catalogs", "complaint"),
    [
        ([], [ending()], "lost"),
        ([], [ending((1, 1, A)), ending()], "another catalog"),
        ([Read(FIRST, "/", False)], [ending((1, 1, A))], "stale read"),
        ([Deletion("s", True, ACKNOWLEDGED)], [ending((1, 1, A))], "undone"),
        ([Registration("t", B, ACKNOWLEDGED, 1)], [ending((1, 1, A))], "two schemas"),
        ([Registration("s", B, REFUSED)], [ending((1, 1, A), (2, 2, B))], "refused"),
        ([Registration("s", B, UNKNOWN)], [ending((1, 1, A), (3, 2, B))], "gap"),
        ([], [ending((1, 1, A), (2, 1, A))], "two versions"),
        ([Registration("s", CLASHING, UNKNOWN)], [ending((1, 1, A), (2, 2, CLASHING))], "level"),
    ],
)
def test_the_checker_finds(history, catalogs, complaint):
    assert any(complaint in found for found in violations([FIRST, *history], catalogs))
