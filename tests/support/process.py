"""What every server that the tests start has in common."""

import socket
import sys
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
CORPUS = PROJECT.parent / "shared" / "corpus"
# `make tools` puts the virtual environment and the other tools side by side.
TOOLS = Path(sys.prefix).parent


def free_ports(count):
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [probe.getsockname()[1] for probe in probes]
    for probe in probes:
        probe.close()
    return ports


def free_port():
    return free_ports(1)[0]


def accepts_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, what, seconds=60):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.01)
    return value


def wait_for_output(process, log, condition, seconds=60):
    """Waits for a started server; if it exits instead, the failure quotes its log."""

    def ready():
        assert process.poll() is None, f"exited with {process.returncode}:\n{log.read_text()}"
        return condition()

    return wait_until(ready, f"the server that logs to {log}", seconds)
