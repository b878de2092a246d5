"""Load from wrk, with the server's CPU time over the same run."""

import itertools
import json
import math
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from plan import Plan
from registry import TIMEOUT_SECONDS, BenchError, Registry, Session, expect, field_of, read_latest
from report import ratio
from servers import on_core
from stock import expect_stored
from works import BLANKS, NUMBER, Work

SCRIPT = Path(__file__).with_suffix(".lua")
SERIALS = itertools.count()


@dataclass(frozen=True)
class Run:
    per_second: float
    per_cpu_second: float | None = None
    p99_ms: float | None = None
    bytes_per_answer: float = 0


def lua(value: object) -> str:
    """JSON's spelling of ASCII text, numbers and booleans is Lua's too."""
    if isinstance(value, dict):
        return "{" + ",".join(f"[{lua(key)}]={lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "{" + ",".join(map(lua, value)) + "}"
    if isinstance(value, bytes):
        return lua(value.decode())
    return "nil" if value is None else json.dumps(value)


def expect_registered(registry: Registry, work: Work, schema_id: int, serial: int) -> None:
    """The id is that of a schema from this run, and of the subject with that schema's name."""
    assert work.shape
    with Session(registry) as session:
        start = work.calls[0][1].replace(NUMBER, f"{serial:05}")
        name = re.search(start + r"\d+", expect_stored(session, schema_id, start, work.shape))
        answer = session.send(read_latest(name[0] if name else start))
        expect(field_of(answer, "id") == schema_id, f"id {schema_id} is not under its subject")


def load(
    plan: Plan,
    registry: Registry,
    work: Work,
    connections: int,
    seconds: float,
    *,
    core: int | None = None,
    inspect: bool = True,
) -> Run:
    """Fails if any request does. Without `inspect`, only the status of the answers is checked."""
    base_path, serial = urlsplit(registry.url).path, next(SERIALS)
    calls = [
        {"method": call.method, "path": base_path + call.path, "body": call.body}
        | {"headers": registry.headers | call.headers, "expected": expected}
        for call, expected in work.calls
    ]
    settings = {"calls": calls, "pattern": work.pattern, "check": work.check, "inspect": inspect}
    settings |= {"connections": connections, "seconds": seconds, "serial": serial}
    settings |= {"repeats": work.repeats, "number": NUMBER, "blanks": BLANKS}
    file = plan.new_file(".lua")
    file.write_text("return " + lua(settings))
    limit = math.ceil(seconds) + TIMEOUT_SECONDS
    command = ["wrk", "-t1", f"-c{connections}", f"-d{limit}", f"--timeout={limit}", f"-s{SCRIPT}"]
    command += [registry.url, "--", str(file)]

    cpu_before = registry.cpu_seconds()
    done = subprocess.run(on_core(core, command), capture_output=True, text=True, check=False)
    cpu_seconds = registry.cpu_seconds_since(cpu_before)
    file.unlink()

    if done.returncode != 0 or done.stderr:
        raise BenchError(f"wrk failed: {done.stderr[-300:]}")
    totals = json.loads(done.stdout.splitlines()[-1])
    requests = totals["requests"]
    expect(not totals["wrong"], totals["wrong"])
    if totals["failed"] or totals["fault"]:
        raise BenchError(f"{totals['failed']} failures in {requests} requests. {totals['fault']}")
    if not totals["finished"]:
        raise BenchError(f"a request had no answer after {TIMEOUT_SECONDS} s")
    if work.check == "new":
        expect_registered(registry, work, int(totals["last_id"]), serial)
    return Run(
        per_second=requests / totals["seconds"],
        per_cpu_second=ratio(requests, cpu_seconds),
        p99_ms=totals["p99_ms"],
        bytes_per_answer=totals["bytes"] / requests,
    )
