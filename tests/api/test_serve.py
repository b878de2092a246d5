"""Starting and stopping the server, and the store files that it refuses."""

import json
import sqlite3
from contextlib import closing

import pytest

from support.process import accepts_connections, wait_until
from support.schemas import numbered
from support.server import run_cadastre


def test_it_says_where_its_data_is(server):
    assert str(server.store) in server.stdout.read_text()


def test_sigterm_finishes_the_requests_under_way(server):
    body = json.dumps(numbered(1)).encode()
    idle = server.rest.connect()
    idle.connect()
    under_way = server.rest.begin("POST", "/subjects/s/versions", len(body))
    server.process.terminate()
    wait_until(lambda: not accepts_connections(server.port), "the listener to close")
    under_way.send(body)
    assert json.load(under_way.getresponse())["id"] == 1
    under_way.close()
    assert server.process.wait(30) == 0
    assert server.start().rest.get("/subjects") == ["s"]


def test_a_port_in_use_is_named(server, tmp_path):
    address = f"127.0.0.1:{server.port}"
    result = run_cadastre("serve", "--listen", address, "--store", tmp_path / "other.db")
    assert result.returncode == 2
    assert address in result.stderr


def refusal_of(store):
    before = store.read_bytes()
    result = run_cadastre("serve", "--listen", "127.0.0.1:0", "--store", store)
    assert result.returncode == 2
    assert str(store) in result.stderr
    assert store.read_bytes() == before
    return result.stderr.replace(str(store), "")


def execute(file, statement):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(statement)


def make_newer(file):
    execute(file, "PRAGMA user_version = 9999")


def make_foreign(file):
    file.unlink()
    execute(file, "CREATE TABLE invoices (total)")


def make_text(file):
    file.write_text("These are somebody's notes.\n" * 200)


def damage(file):
    content = file.read_bytes()
    file.write_bytes(content[:4096].ljust(len(content), b"\xff"))


def cut_short(file):
    content = file.read_bytes()
    file.write_bytes(content[: len(content) // 2])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (make_newer, "newer"),
        (make_foreign, "another program"),
        (make_text, "not a Cadastre"),
        (damage, "damaged"),
        (cut_short, "damaged"),
    ],
)
def test_an_unusable_store_is_refused_and_left_alone(server, spoil, cause):
    for number in range(50):
        server.rest.register("s", numbered(number))
    server.stop()
    spoil(server.store)
    assert cause in refusal_of(server.store)


def test_a_store_serves_one_server_at_a_time(server):
    server.rest.register("s", numbered(1))
    assert "another" in refusal_of(server.store)
    assert server.rest.register("s", numbered(2)) == 2
