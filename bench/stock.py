"""Subjects to measure with: registered through the API, or written straight to a SQLite store."""

import json
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import servers
from plan import Plan
from registry import BenchError, Registry, Session, expect, read_by_id, register
from schemas import SMALL, Shape

CONNECTIONS = 8
PATIENCE_SECONDS = 120
Item = TypeVar("Item")
Answer = TypeVar("Answer")


class TooSlow(BenchError):
    pass


def for_each(
    registry: Registry, items: Sequence[Item], ask: Callable[[Session, Item], Answer]
) -> dict[Item, Answer]:
    """Asks over several connections, and gives up on a registry that is too slow."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    done: dict[Item, Answer] = {}

    def ask_share(first: int) -> None:
        with Session(registry) as session:
            for item in items[first::CONNECTIONS]:
                if time.monotonic() > deadline:
                    count = f"{len(done):,} of {len(items):,}"
                    raise TooSlow(f"it answered only {count} requests in {PATIENCE_SECONDS} s")
                done[item] = ask(session, item)

    with ThreadPoolExecutor(CONNECTIONS) as pool:
        try:
            list(pool.map(ask_share, range(CONNECTIONS)))
        finally:
            deadline = 0  # After a failure, the other connections stop too.
    return {item: done[item] for item in items}


def expect_stored(session: Session, schema_id: int, name: str, shape: Shape = SMALL) -> str:
    """Gives the text."""
    text = str(session.field(read_by_id(schema_id), "schema"))
    expect(shape.matches(name, text), f"id {schema_id} is not the schema {name}")
    return text


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}_{number:06}_" for number in range(count)]


@dataclass(frozen=True)
class Stock:
    """Subjects that each have one schema, of the subject's name."""

    prefix: str
    shape: Shape
    ids: dict[str, int]

    def read_back(self, registry: Registry) -> None:
        for_each(
            registry,
            list(self.ids),
            lambda session, name: expect_stored(session, self.ids[name], name, self.shape),
        )


def fill(registry: Registry, prefix: str, count: int, shape: Shape = SMALL) -> Stock:
    ids = for_each(
        registry,
        numbered(prefix, count),
        lambda session, name: session.field(register(name, shape.body(name)), "id"),
    )
    stock = Stock(prefix, shape, ids)
    stock.read_back(registry)
    return stock


def write_store(plan: Plan, subjects: Sequence[str], versions: int) -> Path:
    """A file in the format of docs/storage-formats.md, far sooner than the API would fill it.

    Each version has a schema of its own, and ids count from 1 in the order of `subjects`.
    """
    path = plan.new_file(".db")
    with servers.started(plan, servers.cadastre(plan, path)):
        pass  # It has made the table.
    now_ms = int(time.time() * 1000)
    start_crc = zlib.crc32(b"default", now_ms & 0xFFFFFFFF)
    texts = [json.dumps(SMALL.text("NAME", added_field=f"v{n}")) for n in range(versions)]

    def rows() -> Iterator[tuple[bytes, int, int, bytes]]:
        for index, subject in enumerate(subjects):
            for version, text in enumerate(texts, 1):
                place = f'"subject":"{subject}","version":{version}'
                key = f'{{"keytype":"SCHEMA",{place},"magic":1}}'.encode()
                value = (
                    f'{{{place},"id":{index * versions + version},"deleted":false,'
                    f'"schemaType":"AVRO","schema":{text.replace("NAME", subject)}}}'
                ).encode()
                yield key, now_ms, zlib.crc32(key + value, start_crc), value

    with closing(sqlite3.connect(path)) as database:
        # Without a write-ahead log each page is written once.
        database.execute("PRAGMA journal_mode = OFF")
        with database:
            database.executemany(
                "INSERT INTO records (log, key, timestamp_ms, checksum, value) "
                "VALUES ('default', ?, ?, ?, ?)",
                rows(),
            )
        database.execute("PRAGMA journal_mode = WAL")
    return path
