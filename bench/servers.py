"""Starts and stops the servers that the benchmark owns, and pins processes to cores."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from plan import Plan
from registry import MEDIA_TYPE, BenchError, Call, Registry, Session

START_SECONDS = 120


def on_core(core: int | None, command: list[str]) -> list[str]:
    return command if core is None else ["taskset", "--cpu-list", str(core), *command]


@contextmanager
def pinned(registry: Registry, core: int) -> Iterator[None]:
    """Holds a running process to one core for a while."""
    if registry.pid is None:
        yield
        return

    def allow(cores: set[int]) -> None:
        for thread in Path(f"/proc/{registry.pid}/task").iterdir():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), cores)

    before = os.sched_getaffinity(registry.pid)
    allow({core})
    try:
        yield
    finally:
        allow(before)


def plain_environment() -> dict[str, str]:
    return {key: v for key, v in os.environ.items() if not key.startswith("CADASTRE_")}


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def answers(registry: Registry) -> bool:
    with suppress(BenchError), Session(registry) as session:
        session.send(Call("/cadastre/health/ready"))
        return True
    return False


@contextmanager
def running(name: str, command: list[str], address: str, folder: Path) -> Iterator[Registry]:
    log = folder / f"{name}.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=plain_environment())
    try:
        registry = Registry(name, f"http://{address}", process.pid)
        deadline = time.monotonic() + START_SECONDS
        while not answers(registry):
            if process.poll() is not None or time.monotonic() > deadline:
                raise BenchError(f"{name} did not start:\n{log.read_text()}")
            time.sleep(0.005)
        yield registry
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        process.kill()
        process.wait()


@contextmanager
def cadastre(plan: Plan, core: int | None = None, flags: Sequence[str] = ()) -> Iterator[Registry]:
    address = free_address()
    command = [str(plan.binary), "serve", "--listen", address, "--store", plan.store, *flags]
    with running("Cadastre", on_core(core, command), address, plan.folder) as registry:
        yield registry


@contextmanager
def nginx(plan: Plan, core: int, answer: bytes) -> Iterator[Registry]:
    """One process that gives `answer` to every request, and logs nothing."""
    address = free_address()
    literal = answer.decode().replace("\\", "\\\\").replace("'", "\\'")
    modules = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    configuration = plan.folder / "nginx.conf"
    configuration.write_text(f"""
        daemon off;
        master_process off;
        pid nginx.pid;
        events {{}}
        http {{
            access_log off;
            keepalive_requests 1000000000;
            default_type {MEDIA_TYPE};
            {" ".join(f"{module}_temp_path {module};" for module in modules)}
            server {{ listen {address}; return 200 '{literal}'; }}
        }}""")
    command = ["nginx", "-p", str(plan.folder), "-c", str(configuration), "-e", "stderr"]
    with running("nginx", on_core(core, command), address, plan.folder) as registry:
        yield registry
