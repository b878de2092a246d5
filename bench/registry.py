"""A registry under test: its REST API, and what its process uses."""

import http.client
import json
import re
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Any, Self
from urllib.parse import urlsplit

MEDIA_TYPE = "application/vnd.schemaregistry.v1+json"
STORES = {"memory": "in memory", "sqlite": "SQLite", "postgresql": "PostgreSQL", "kafka": "Kafka"}
TIMEOUT_SECONDS = 20


class BenchError(Exception):
    """Something that leaves a measurement without a figure."""


def expect(condition: bool, wrong_answer: str) -> None:
    if not condition:
        raise BenchError(f"WRONG ANSWER: {wrong_answer}")


@dataclass(frozen=True)
class Registry:
    name: str
    # Without a port as long as `command` has yet to start it.
    url: str = "http://127.0.0.1"
    # A key of STORES, if known.
    store: str = ""
    pid: int | None = None
    # Gives the words that start it on a port.
    command: Callable[[int], list[str]] | None = None
    authorization: str = ""
    warm_up_seconds: float = 0
    start_seconds: float | None = None

    @property
    def tls(self) -> bool:
        return self.url.startswith("https:")

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.name, STORES.get(self.store), "TLS" * self.tls]))

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": self.authorization} if self.authorization else {}

    def cpu_seconds(self) -> float | None:
        """User and system time of all its threads; a database's is not included."""
        if self.pid is None:
            return None
        try:
            # The clock that clock_getcpuclockid() gives. /proc counts only in steps of 10 ms.
            return time.clock_gettime((~self.pid << 3) | 2)
        except OSError as error:
            raise BenchError(f"process {self.pid} has ended") from error

    def cpu_seconds_since(self, start: float | None) -> float | None:
        now = self.cpu_seconds()
        return None if now is None or start is None else now - start

    def resident_megabytes(self) -> float | None:
        if self.pid is None:
            return None
        try:
            status = Path(f"/proc/{self.pid}/status").read_text()
            return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 / 1e6
        except (OSError, IndexError) as error:
            raise BenchError(f"process {self.pid} has ended") from error


@dataclass(frozen=True)
class Call:
    """A GET, or a POST if it has a body."""

    path: str
    body: bytes | None = None

    @property
    def method(self) -> str:
        return "GET" if self.body is None else "POST"

    @property
    def headers(self) -> dict[str, str]:
        return {} if self.body is None else {"Content-Type": MEDIA_TYPE}


def register(subject: str, body: bytes) -> Call:
    return Call(f"/subjects/{subject}/versions", body)


def lookup(subject: str, body: bytes) -> Call:
    return Call(f"/subjects/{subject}", body)


def check_compatibility(subject: str, body: bytes) -> Call:
    return Call(f"/compatibility/subjects/{subject}/versions/latest", body)


def read_by_id(schema_id: int) -> Call:
    return Call(f"/schemas/ids/{schema_id}")


def read_latest(subject: str) -> Call:
    return Call(f"/subjects/{subject}/versions/latest")


class Session:
    """One connection. Any answer but 200 is a BenchError."""

    def __init__(self, registry: Registry) -> None:
        url = urlsplit(registry.url)
        self.registry = registry
        self.base_path = url.path
        self.connection = http.client.HTTPConnection(url.netloc, timeout=TIMEOUT_SECONDS)
        if registry.tls:
            # Like wrk, it takes any certificate.
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            self.connection = http.client.HTTPSConnection(
                url.netloc, timeout=TIMEOUT_SECONDS, context=context
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.connection.close()

    def send(self, call: Call) -> bytes:
        what = f"{call.method} {call.path}"
        try:
            headers = self.registry.headers | call.headers
            self.connection.request(call.method, self.base_path + call.path, call.body, headers)
            response = self.connection.getresponse()
            answer = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.connection.close()
            raise BenchError(f"{what}: {error}") from error
        if response.status != 200:
            raise BenchError(f"{what} gave {response.status}: {answer[:150]!r}")
        return answer

    def field(self, call: Call, name: str) -> Any:
        return field_of(self.send(call), name)

    def timed(self, call: Call) -> tuple[bytes, float]:
        """The answer, and the milliseconds that it took."""
        start = time.perf_counter()
        return self.send(call), (time.perf_counter() - start) * 1000


def field_of(answer: bytes, name: str) -> Any:
    try:
        return json.loads(answer)[name]
    except (ValueError, KeyError, TypeError):
        expect(False, f"no {name} in {answer[:150]!r}")
