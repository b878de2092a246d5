"""Ten thousand connections, in each state that a client can leave one in."""

import contextlib
import json
import resource
import socket
import struct

import pytest

from support.certificates import Authority
from support.process import wait_until
from support.rest import Rest
from support.schemas import field, numbered, record

MANY = 10_000
KIB = 1 << 10


def get(path):
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


def post_head(length):
    return b"POST /subjects/s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % length


def status_of(client):
    """Looks at the start of the answer, and takes none of it."""
    return int(client.recv(12, socket.MSG_PEEK)[9:])


def answer_to(client):
    with client.makefile("rb") as stream:
        status = int(stream.readline().split()[1])
        headers = dict(line.split(b": ", 1) for line in iter(stream.readline, b"\r\n"))
        return status, json.loads(stream.read(int(headers[b"Content-Length"])))


@pytest.fixture
def connect():
    """Call as `connect(server, count, bytes_to_send)`."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    assert hard > MANY + 1000, "raise the hard limit on open files (ulimit -Hn)"
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    clients = []

    def open_clients(server, count, sending=b"", tls=None):
        for _ in range(count):
            client = socket.socket()
            client.settimeout(60)
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 * KIB)
            # Closing then leaves no port in TIME_WAIT.
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            client.connect(("127.0.0.1", server.port))
            clients.append(tls.wrap_socket(client, server_hostname="127.0.0.1") if tls else client)
            clients[-1].sendall(sending)
        return clients[-count:]

    yield open_clients
    for client in clients:
        client.close()
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


@contextlib.contextmanager
def each_costs_under(kib, server, count, rest=None):
    """Of `count` connections that the block opens, while reads and writes are still served."""
    rest = rest or server.rest
    rest.register("s", numbered(1))
    before = server.memory()
    yield
    wait_until(lambda: server.open_files() > count, "the server to accept them all")
    assert rest.register("s", numbered(2)) == 2
    assert rest.get("/schemas/ids/1")["schema"] == numbered(1)["schema"]
    cost = (server.memory("VmHWM") - before) / count / KIB
    print(f"each connection costs {cost:.1f} KiB")
    assert cost < kib


def test_idle_connections_past_the_usual_limit_on_open_files(start_server, connect):
    server = start_server(caps={"nofile": "1024:"})
    with each_costs_under(4, server, MANY):
        connect(server, MANY)


def test_each_connection_reads_and_looks_up(server, connect):
    lookup = json.dumps(numbered(1)).encode()
    with each_costs_under(12, server, MANY):
        clients = connect(server, MANY)
        # Once it is known, a lookup takes no place in the workers' queue.
        assert answer_to(connect(server, 1, post_head(len(lookup)) + lookup)[0])[0] == 200
        for request in get("/schemas/ids/1"), post_head(len(lookup)) + lookup:
            for client in clients:
                client.sendall(request)
            for client in clients:
                status, answer = answer_to(client)
                assert (status, answer["schema"]) == (200, numbered(1)["schema"])


@pytest.mark.parametrize(
    ("kib", "sent"),
    [
        pytest.param(12, get("/subjects")[:-9], id="half a head"),
        pytest.param(12, post_head(16 << 20) + b"{", id="a large body that is only declared"),
        pytest.param(32, get("/")[:-2] + b"a:\r\n" * 3000, id="thousands of tiny headers"),
        pytest.param(32, get("/")[:-2] + b"a: %s\r\n" % (b"b" * 55) * 250, id="a long head"),
    ],
)
def test_unfinished_requests(start_server, connect, kib, sent):
    server = start_server(memory_mib=400)
    with each_costs_under(kib, server, MANY):
        connect(server, MANY, sent)


def test_connections_with_tls(start_server, connect, tmp_path):
    """Most send only the start of a handshake, which spares the test's own time."""
    authority = Authority(tmp_path / "authority")
    server = start_server(*authority.server_flags(), memory_mib=600)
    tls = authority.client()
    with each_costs_under(56, server, MANY, Rest(server.url, tls=tls)):
        connect(server, MANY - 500, b"\x16\x03\x01")
        clients = connect(server, 500, get("/subjects"), tls)
        assert all(answer_to(client) == (200, ["s"]) for client in clients)


def test_past_the_limit_on_open_files_the_stalest_give_way(start_server, connect):
    server = start_server(caps={"nofile": 1024})
    clients = connect(server, 3000)
    assert server.rest.register("s", numbered(1)) == 1
    assert clients[0].recv(1) == b""
    clients[-1].sendall(get("/subjects"))
    assert answer_to(clients[-1]) == (200, ["s"])


def test_connection_limit(start_server, connect):
    server = start_server("--max-connections", 100)
    clients = connect(server, 100)
    for client in clients:
        client.sendall(get("/subjects"))
        assert answer_to(client) == (200, [])
    files = server.open_files()
    assert answer_to(connect(server, 1, get("/subjects"))[0]) == (200, [])
    wait_until(lambda: server.open_files() == files, "one connection to be closed")


@pytest.mark.parametrize("flag", ["--request-timeout-seconds", "--idle-timeout-seconds"])
def test_time_limits_clear_away_stalled_clients(start_server, connect, flag):
    server = start_server(flag, 1)
    idle = "idle" in flag
    clients = connect(server, 1000, b"" if idle else post_head(100))
    for client in clients:
        if not idle:
            status, error = answer_to(client)
            assert status == 408
            assert flag in error["message"]
        assert client.recv(1) == b""
    assert server.rest.get("/subjects") == []


def test_large_bodies_under_way(start_server, connect):
    server = start_server("--max-buffered-bytes", 32 << 20, memory_mib=160)
    body = json.dumps(numbered(1)).encode().ljust(2 << 20)
    clients = connect(server, 100, post_head(len(body)) + body[:-1])
    assert server.rest.register("s", numbered(1)) == 1
    for client in clients:
        client.sendall(body[-1:])
    answers = [answer_to(client) for client in clients]
    assert {status for status, _ in answers} == {200, 503}
    assert all(
        "max-buffered-bytes" in error["message"] for status, error in answers if status > 200
    )
    assert server.rest.post("/subjects/s", body)["id"] == 1


LARGE = record(field("f", doc="x" * (8 << 20)))


def test_clients_that_do_not_read_share_a_stored_schema(start_server, connect):
    server = start_server()
    server.rest.register("s", LARGE)
    assert {status_of(client) for client in connect(server, 100, get("/schemas/ids/1"))} == {200}
    assert server.rest.get("/schemas/ids/1")["schema"] == LARGE["schema"]


def test_clients_that_do_not_read_their_lists(start_server, connect):
    server = start_server("--max-buffered-bytes", 32 << 20, memory_mib=400)
    rest = server.rest
    rest.register("s", LARGE)
    clients = []
    for _ in range(60):
        clients += connect(server, 1, get("/schemas"))
        status_of(clients[-1])
    assert [status_of(client) for client in clients] == [200] * 3 + [503] * 57
    assert "max-buffered-bytes" in rest.refused(503, "GET", "/schemas")
    assert rest.get("/schemas/ids/1")["schema"] == LARGE["schema"]
    assert rest.register("t", record(field("g", doc="y" * (8 << 20)))) == 2
    for client in clients:
        client.close()
    wait_until(lambda: rest.request("GET", "/schemas").status == 200, "room for the answer")
