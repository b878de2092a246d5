"""Starts and stops servers, and pins them to cores."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from plan import CORES, Plan
from registry import MEDIA_TYPE, BenchError, Call, Registry, Session

CADASTRE = "Cadastre"
START_SECONDS = 120
STOP_SECONDS = 15


def on_core(core: int | None, command: list[str]) -> list[str]:
    return command if core is None else ["taskset", "--cpu-list", str(core), *command]


@contextmanager
def on_cores(registry: Registry, cores: Iterable[int]) -> Iterator[None]:
    """Holds a running process to these cores for a while."""
    if registry.pid is None:
        yield
        return

    def allow(allowed: set[int]) -> None:
        for thread in Path(f"/proc/{registry.pid}/task").glob("*"):
            with suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), allowed)

    try:
        before = os.sched_getaffinity(registry.pid)
        allow(set(cores))
    except OSError as error:
        raise BenchError(f"cannot pin process {registry.pid}: {error}") from error
    try:
        yield
    finally:
        allow(before)


def plain_environment() -> dict[str, str]:
    return {key: v for key, v in os.environ.items() if not key.startswith("CADASTRE_")}


def answers(registry: Registry) -> bool:
    with suppress(BenchError), Session(registry) as session:
        session.send(Call("/config"))
        return True
    return False


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(STOP_SECONDS)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@contextmanager
def started(plan: Plan, server: Registry, core: int | None = None) -> Iterator[Registry]:
    """Runs its command, if it has one. Either way it is held to `core`."""
    if server.command is None:
        with on_cores(server, CORES if core is None else [core]):
            yield server
        return

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = urlsplit(server.url)
    command = on_core(core, server.command(port))
    server = replace(server, url=url._replace(netloc=f"{url.netloc}:{port}").geturl())
    log = plan.new_file(".log")
    start = time.perf_counter()
    try:
        with log.open("w") as output:
            process = subprocess.Popen(
                command, stdout=output, stderr=output, env=plain_environment(), process_group=0
            )
    except OSError as error:
        raise BenchError(f"it did not start: {error}") from error
    try:
        while not answers(server):
            waited = time.perf_counter() - start
            if process.poll() is not None or waited > START_SECONDS:
                raise BenchError(f"it did not start: {log.read_text(errors='replace')[-300:]}")
            time.sleep(max(0.001, waited / 100))
        yield replace(server, pid=process.pid, start_seconds=time.perf_counter() - start)
    finally:
        stop(process)


def openssl(*arguments: str | Path, data: bytes = b"") -> bytes:
    command = ["openssl", *map(str, arguments)]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def new_certificate(plan: Plan) -> tuple[Path, Path]:
    """The files of a certificate and of its key."""
    certificate, key = plan.new_file(".pem"), plan.new_file(".key")
    kind = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-subj", "/CN=127.0.0.1"]
    openssl("req", "-x509", "-nodes", *kind, "-out", certificate, "-keyout", key)
    return certificate, key


def loopback(tls: bool) -> str:
    return "https://127.0.0.1" if tls else "http://127.0.0.1"


def cadastre(
    plan: Plan, location: str | Path = "", *, tls: bool = False, flags: Sequence[str] = ()
) -> Registry:
    """On the store at `location`, or else on a new file."""
    words = [str(plan.binary), "serve", "--store", str(location or plan.new_file(".db")), *flags]
    if tls:
        certificate, key = new_certificate(plan)
        words += [f"--tls-certificate={certificate}", f"--tls-key={key}"]
    return Registry(
        CADASTRE,
        loopback(tls),
        store=urlsplit(str(location)).scheme or "sqlite",
        command=lambda port: [*words, f"--listen=127.0.0.1:{port}"],
    )


def nginx(plan: Plan, answer: bytes, tls: bool) -> Registry:
    """One process that gives `answer` to every request, and logs nothing."""
    literal = answer.decode().replace("\\", "\\\\").replace("'", "\\'")
    modules = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    certificate, key = new_certificate(plan)

    def command(port: int) -> list[str]:
        configuration = plan.new_file(".conf")
        configuration.write_text(f"""
            daemon off;
            master_process off;
            pid {port}.pid;
            events {{}}
            http {{
                access_log off;
                keepalive_requests 1000000000;
                default_type {MEDIA_TYPE};
                ssl_protocols TLSv1.3;
                ssl_certificate {certificate};
                ssl_certificate_key {key};
                {" ".join(f"{module}_temp_path {module};" for module in modules)}
                server {{ listen 127.0.0.1:{port} {"ssl" * tls}; return 200 '{literal}'; }}
            }}""")
        return ["nginx", "-p", str(plan.folder), "-c", str(configuration), "-e", "stderr"]

    return Registry("nginx", loopback(tls), command=command)
