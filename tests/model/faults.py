"""What happens to a run's servers between its calls. Each fault is over when it returns."""

import resource
from functools import partial
from pathlib import Path


def restart(run):
    run.chance.choice(run.nodes).restart()


def crash(run):
    node = run.chance.choice(run.nodes)
    node.kill()
    node.start()


def crash_in_a_write(run):
    node = run.chance.choice(run.nodes)
    run.write_during(node.kill, node)
    node.start()


def full_disk(run):
    """The limit falls anywhere in the next few writes, so that one of them is torn."""
    (node,) = run.nodes
    node.limit_file_size(Path(f"{node.store}-wal").stat().st_size + run.chance.randrange(30_000))
    run.play(100, may_fail=True)
    if run.chance.random() < 0.5:
        node.limit_file_size(resource.RLIM_INFINITY)
    else:
        crash(run)


def of_postgres(postgres):
    def lost_connections(run):
        sessions = "pg_stat_activity WHERE datname LIKE 'test%'"
        run.play_during(partial(postgres.sql, f"SELECT pg_terminate_backend(pid) FROM {sessions}"))

    def database_crash(run):
        run.play_during(postgres.kill)
        postgres.start()

    return [lost_connections, database_crash]
