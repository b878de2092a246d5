"""A PostgreSQL cluster and a Kafka broker on loopback, started as the tests start them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from subprocess import SubprocessError

from plan import Plan
from registry import BenchError

SHARED_STORES = ("postgresql", "kafka")

# The tests' modules have no types, so they are loaded by name.
sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))


@contextmanager
def engine(plan: Plan, store: str) -> Iterator[Callable[[], str]]:
    """Gives a function that makes an empty store and returns its location."""
    with ExitStack() as stack:
        try:
            if store == "kafka":
                server = import_module("support.kafka").Kafka(plan.folder)
                stack.callback(server.kill)
            else:
                server = import_module("support.postgres").Postgres()
                stack.callback(server.remove)
            server.start()
        except (AssertionError, OSError, SubprocessError, ValueError) as error:
            raise BenchError(f"{store} did not start: {str(error)[-300:]}") from error
        yield lambda: import_module("support.cluster").new_store(server)
