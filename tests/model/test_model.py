"""Random calls against a model, with restarts and store faults between them.

CADASTRE_MODEL_SEEDS names other seeds: `17`, or a range such as `100-140`.
"""

import os
import resource
import threading
from pathlib import Path

import pytest

from model.run import Run
from support.cluster import Cluster


def seeds(default):
    first, _, last = os.environ.get("CADASTRE_MODEL_SEEDS", default).partition("-")
    return range(int(first), int(last or first) + 1)


def restart(run):
    run.chance.choice(run.nodes).restart()


def crash(run):
    node = run.chance.choice(run.nodes)
    node.kill()
    node.start()


def crash_in_a_write(run):
    node = run.chance.choice(run.nodes)
    run.write_during(node, node.kill)
    node.start()


def full_disk(run):
    """The limit falls anywhere in the next writes, so that one of them is torn."""
    (node,) = run.nodes
    room = Path(f"{node.store}-wal").stat().st_size + run.chance.randrange(40_000)
    node.limit_file_size(room)
    run.play(100, may_fail=True)
    if run.chance.random() < 0.5:
        node.limit_file_size(resource.RLIM_INFINITY)
    else:
        crash(run)


def play(seed, nodes, faults, rounds):
    run = Run(seed, nodes)
    try:
        for fault in run.chance.choices(faults, k=rounds):
            run.play(run.chance.randrange(20, 200))
            run.log.append(fault.__name__)
            fault(run)
            run.settle()
    except BaseException:
        print(*run.log, f"To repeat: CADASTRE_MODEL_SEEDS={seed}", sep="\n")
        raise


@pytest.mark.parametrize("seed", seeds("1-4"))
def test_on_sqlite(server, seed):
    play(seed, [server], [restart, crash, crash_in_a_write, full_disk], rounds=16)


@pytest.mark.parametrize("seed", seeds("5"))
def test_two_nodes_on_postgres(start_server, postgres, seed):
    def lost_connections(run):
        others = "FROM pg_stat_activity WHERE datname LIKE 'test%'"
        postgres.sql(f"SELECT pg_terminate_backend(pid) {others}")
        run.play(20, may_fail=True)

    def database_crash(run):
        timer = threading.Timer(0.02, postgres.kill)
        timer.start()
        run.play(60, may_fail=True)
        timer.join()
        postgres.start()

    nodes = Cluster(start_server, postgres, size=2).nodes
    play(seed, nodes, [restart, crash_in_a_write, lost_connections, database_crash], rounds=8)


@pytest.mark.parametrize("seed", seeds("6"))
def test_two_nodes_on_kafka(start_server, kafka, seed):
    quick_takeover = ["--kafka-property", "session.timeout.ms=1500"]
    nodes = Cluster(start_server, kafka, *quick_takeover, size=2).nodes
    play(seed, nodes, [restart, crash_in_a_write], rounds=4)
