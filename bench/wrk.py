"""Load from wrk, with the server's CPU time over the same run."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from plan import Plan
from registry import Call, Registry
from report import median_of, ratio
from servers import on_core

# In a call's path and body, this becomes a number of the same length that differs each time.
NUMBER = "NNNNNNNNN"
SCRIPT = Path(__file__).with_suffix(".lua")


@dataclass(frozen=True)
class Run:
    per_second: float
    per_cpu_second: float | None
    p99_ms: float
    bytes_per_answer: float
    # Of the last numbered call to be answered.
    last_id: int


def medians(runs: list[Run]) -> list[float | None]:
    """Requests per second, requests per CPU-second and p99."""
    return [
        median_of(run.per_second for run in runs),
        median_of(run.per_cpu_second for run in runs),
        median_of(run.p99_ms for run in runs),
    ]


def request_bytes(registry: Registry, call: Call) -> bytes:
    url = urlsplit(registry.url)
    headers = {"Host": url.netloc} | registry.headers | call.headers
    if call.body is not None:
        headers["Content-Length"] = str(len(call.body))
    lines = [f"{call.method} {url.path}{call.path} HTTP/1.1"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "", ""]).encode() + (call.body or b"")


def load(
    plan: Plan,
    registry: Registry,
    call: Call,
    *,
    connections: int,
    seconds: int,
    core: int | None = None,
) -> Run:
    """Fails if any request does."""
    request = plan.folder / "request"
    request.write_bytes(request_bytes(registry, call))
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=60s", f"-s{SCRIPT}"]
    command += [registry.url, "--", str(request), NUMBER]

    cpu_before = registry.cpu_seconds()
    finished = subprocess.run(on_core(core, command), capture_output=True, text=True, check=False)
    cpu_seconds = registry.cpu_seconds_since(cpu_before)

    registry.expect(finished.returncode == 0, f"wrk failed: {finished.stdout}{finished.stderr}")
    totals = json.loads(finished.stdout.splitlines()[-1])
    requests = totals["requests"]
    registry.expect(
        requests > 0 and totals["failed"] == 0,
        f"{totals['failed']} failures in {requests} answers to {call.method} {call.path}",
    )
    return Run(
        per_second=requests / totals["seconds"],
        per_cpu_second=ratio(requests, cpu_seconds),
        p99_ms=totals["p99_ms"],
        bytes_per_answer=totals["bytes"] / requests,
        last_id=totals["last_id"],
    )
