"""Traffic that leaves nothing more stored leaves nothing more in memory.

SOAK_SECONDS=240 makes it a long run at a modest rate; add -s to see the figures.
"""

import itertools
import json
import os
import socket
import time

from support.access import ADMIN_SECRET, basic
from support.rest import Rest
from support.schemas import field, json_schema, protobuf, record

MIB = 1 << 20
# Enough to fill the cache of parsed schemas twice over.
WARM_UP_ROUNDS = 250
MEASURED_ROUNDS = 500
SECONDS = float(os.environ.get("SOAK_SECONDS", 0))


def in_each_format(name, kind, padding=0):
    avro_type, protobuf_type, json_type = kind
    doc = "d" * padding
    return {
        "avro": record(field(name, avro_type, doc=doc), field("id", avro_type)),
        "protobuf": protobuf(
            f'option java_package = "{doc}"; message M {{ {protobuf_type} {name} = 1; }}'
        ),
        "json": json_schema(
            {"title": doc, "type": "object", "properties": {name: {"type": json_type}}}
        ),
    }


NUMBER = "int", "int32", "integer"
TEXT = "string", "string", "string"


class Traffic:
    def __init__(self, server):
        self.server = server
        self.credentials = basic("admin", ADMIN_SECRET)
        self.admin = Rest(server.url, self.credentials)
        self.connection = self.admin.connect()
        self.requests = 0
        for subject, schema in in_each_format("f", NUMBER).items():
            self.admin.register(subject, schema)

    def expect(self, status, method, path, body=None, headers=None):
        text = None if body is None else json.dumps(body).encode()
        self.connection.request(
            method, path, text, self.credentials if headers is None else headers
        )
        answer = self.connection.getresponse()
        said = answer.read()
        assert answer.status == status, (method, path, said)
        self.requests += 1

    def round(self, n):
        subject = ("avro", "protobuf", "json")[n % 3]
        versions = f"/subjects/{subject}/versions"
        novel = in_each_format(f"f{n}", TEXT)[subject]
        self.expect(200, "GET", f"/schemas/ids/{n % 3 + 1}?nonce={n}")
        self.expect(200, "GET", f"{versions}/latest?format=serialized")
        self.expect(200, "GET", "/subjects")
        self.expect(200, "GET", "/metrics")
        self.expect(200, "GET", f"/cadastre/search?q=f{n}")
        self.expect(200, "POST", versions, in_each_format("f", NUMBER)[subject])
        self.expect(404, "POST", f"/subjects/{subject}?normalize=true", novel)
        self.expect(200, "POST", f"/compatibility{versions}?verbose=true", novel)
        self.expect(200, "POST", "/cadastre/plan", {"schemas": [novel | {"subject": subject}]})
        self.expect(409, "POST", versions, novel)
        self.expect(422, "POST", versions, novel | {"schema": f"{{ bad {n}"})
        self.expect(400, "POST", versions, [n])
        self.expect(404, "GET", f"/subjects/unknown-{n}/versions")
        self.expect(404, "GET", f"/contexts/.c{n}/schemas/ids/{n}")
        self.expect(404, "GET", f"/no/such/path/{n}")
        self.expect(401, "GET", f"/subjects/{n}/versions", headers={})

        passing = f"/subjects/passing-{n}"
        self.expect(
            200, "POST", f"{passing}/versions", in_each_format(f"f{n}", TEXT, 40_000)[subject]
        )
        self.expect(200, "GET", f"/cadastre{passing}/versions/1")
        self.expect(200, "DELETE", passing)
        self.expect(200, "DELETE", f"{passing}?permanent=true")

        self.connection.close()
        for abandoned in b"GET /subjects HTTP/1.1\r\nHo", b"\x00 not HTTP %d\r\n\r\n" % n:
            with socket.create_connection(("127.0.0.1", self.server.port)) as client:
                client.sendall(abandoned)


def test_memory_stays_flat(start_server, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text(ADMIN_SECRET)
    server = start_server("--admin-secret-file", secret, cpu_seconds=60 + int(SECONDS))
    traffic = Traffic(server)
    rounds = itertools.count()
    for n in itertools.islice(rounds, WARM_UP_ROUNDS):
        traffic.round(n)
    warm_requests, files = traffic.requests, server.open_files()

    samples = []
    end = time.monotonic() + SECONDS
    while len(samples) < MEASURED_ROUNDS or time.monotonic() < end:
        traffic.round(next(rounds))
        samples.append(server.memory() / MIB)
        time.sleep(0.01 if SECONDS else 0)

    fifth = len(samples) // 5
    levels = [min(samples[k * fifth : (k + 1) * fifth]) for k in range(5)]
    print(
        f"{traffic.requests - warm_requests} requests; MiB in each fifth:",
        *map("{:.1f}".format, levels),
    )
    assert levels[-1] - levels[0] < 3
    assert server.open_files() < files + 10
    assert traffic.admin.get("/subjects?deleted=true") == ["avro", "json", "protobuf"]
