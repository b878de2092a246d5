"""Random calls against a model, with restarts and store faults between them.

CADASTRE_MODEL_SEEDS names other seeds: `17`, or a range such as `100-140`.
"""

import os

import pytest

from model.faults import crash, crash_in_a_write, full_disk, of_postgres, restart
from model.run import Run
from support.cluster import Cluster


def seeds(default):
    first, _, last = os.environ.get("CADASTRE_MODEL_SEEDS", default).partition("-")
    return range(int(first), int(last or first) + 1)


def play(seed, nodes, faults, calls_between):
    run = Run(seed, nodes)
    try:
        for fault in run.chance.sample(faults, len(faults)):
            run.play(calls_between)
            run.erase_highest_id()
            run.log.append(fault.__name__)
            fault(run)
            run.settle()
    except BaseException:
        print(*run.log, f"To repeat: CADASTRE_MODEL_SEEDS={seed}", sep="\n")
        raise


@pytest.mark.parametrize("seed", seeds("1-3"))
def test_on_sqlite(server, seed):
    play(seed, [server], [restart, crash, crash_in_a_write, full_disk] * 4, calls_between=100)


@pytest.mark.parametrize("seed", seeds("4"))
def test_two_nodes_on_postgres(start_server, postgres, seed):
    nodes = Cluster(start_server, postgres, size=2).nodes
    play(seed, nodes, [restart, crash_in_a_write, *of_postgres(postgres)], calls_between=150)


@pytest.mark.parametrize("seed", seeds("5"))
def test_two_nodes_on_kafka(start_server, kafka, seed):
    quick_takeover = ["--kafka-property", "session.timeout.ms=1500"]
    nodes = Cluster(start_server, kafka, *quick_takeover, size=2).nodes
    play(seed, nodes, [restart, crash_in_a_write], calls_between=100)
