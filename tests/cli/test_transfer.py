"""`export`, `import` and `migrate`, between two real servers."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from support.process import free_port
from support.rest import Rest
from support.schemas import (
    ADDRESS,
    addressed,
    json_schema,
    numbered,
    properties,
    protobuf,
    rule,
)


@pytest.fixture
def source(start_server):
    """Another server's registry, with one of everything."""
    rest = start_server().rest
    for context in ["", ":.eu:"]:
        rest.register(f"{context}zone/address", ADDRESS)
        rest.register(f"{context}a-parcel", addressed("zone/address"))
        rest.register(f"{context}erased", numbered(99))
        rest.erase(f"/subjects/{context}erased")
    for number in range(3):
        rest.register("Zoë + co", numbered(number))
    rest.delete("/subjects/Zo%C3%AB%20%2B%20co/versions/2")
    rest.register(":.eu:gone", protobuf("message A { int32 a = 1; }"))
    rest.delete("/subjects/:.eu:gone")
    rules = {"domainRules": [rule("check")]}
    rest.register("ruled", json_schema({"minimum": 0.1}, metadata=properties(a="b"), ruleSet=rules))
    rest.register("erased", numbered(98))
    rest.erase("/subjects/erased")
    owner = {"resourceName": "t", "resourceNamespace": "c", "resourceId": "1"}
    association = {"subject": "ruled", "associationType": "value", "lifecycle": "WEAK"}
    rest.post("/associations", owner | {"resourceType": "topic", "associations": [association]})
    rest.put("/config/:.__GLOBAL:", {"compatibility": "FORWARD"})
    rest.put("/config", {"compatibility": "FULL"})
    rest.put("/config/:.eu:", {"compatibility": "NONE", "normalize": True})
    rest.put("/config/ruled", {"compatibility": "FULL_TRANSITIVE"})
    rest.put("/config/nickname", {"alias": "ruled"})
    rest.put("/mode/ruled", {"mode": "READONLY"})
    rest.put("/mode/:.eu:", {"mode": "READONLY"})
    return rest


def state(rest):
    """The export's lines, in any order and without their times."""
    lines = [json.loads(line) for line in rest.ok("GET", "/cadastre/export").text.splitlines()]
    return sorted(json.dumps(line | {"ts": 0}, sort_keys=True) for line in lines)


def test_a_backup_restores_everything(cadastre, server, source):
    assert "Verified" in cadastre(f"export backup.jsonl --url {source.url}").stderr
    empty = state(server.rest)
    planned = cadastre.json("import backup.jsonl --dry-run")
    assert state(server.rest) == empty
    server.rest.put("/mode/:.__GLOBAL:", {"mode": "READONLY"})
    done = cadastre.json("import backup.jsonl --chunk-bytes 500")
    server.rest.delete("/mode/:.__GLOBAL:")
    assert done["verified"]
    assert done["added"] == planned["added"] == len(state(source)) - 2
    rest = server.restart().rest
    assert state(rest) == state(source)
    assert rest.get("/schemas?deleted=true") == source.get("/schemas?deleted=true")
    again = cadastre.json("import backup.jsonl")
    assert (again["added"], again["unchanged"]) == (0, done["added"])
    assert rest.register("new", numbered(50)) == source.register("new", numbered(50))


def test_a_pipe_copies_between_registries(cadastre, rest, source):
    cadastre("registry create copy")
    lines = cadastre(f"export --url {source.url}").stdout
    cadastre("import --registry copy", input="\ufeff" + lines.replace("\n", "\r\n") + "\r\n")
    assert state(rest.under("/registries/copy")) == state(source)
    assert rest.get("/subjects") == []


def test_a_failed_export_leaves_the_last_backup(cadastre):
    cadastre.write("backup.jsonl", "precious")
    cadastre.refused(f"export backup.jsonl --url http://127.0.0.1:{free_port()} --retries 0")
    assert (cadastre.folder / "backup.jsonl").read_text() == "precious"
    assert "absent/backup.jsonl" in cadastre.refused("export absent/backup.jsonl")


def test_a_damaged_file_changes_nothing(cadastre, rest, source):
    whole = cadastre(f"export --url {source.url}").stdout
    header, *records, end = whole.splitlines()
    last = json.loads(next(line for line in records if '"Zoë + co","version":3' in line))
    last["key"]["version"] = 4
    last["value"]["id"] = 1
    damaged = [
        ("cut off", [header, *records]),
        ("cut off", [header, *records[:-1], records[-1][:30]]),
        ("not whole", [header, *records[1:], end]),
        ("header line", [*records, end]),
        ("header line", []),
        ("version 2", [header.replace('"version":1', '"version":2'), *records, end]),
        (f"line {len(records) + 1}", [header, *records[:-1], "{oops", end]),
        ("comes twice", [header, *records[:-1], records[0], end]),
        ("another schema has too", [header, *records[:-1], json.dumps(last), end]),
    ]
    before = state(rest)
    for complaint, lines in damaged:
        assert complaint in cadastre.refused("import --chunk-bytes 1", input="\n".join(lines))
    assert "compressed" in cadastre.refused("import", input=gzip.compress(whole.encode()))
    assert state(rest) == before


@pytest.mark.parametrize("command", ["import backup.jsonl", "migrate --from {}"])
def test_a_conflict_changes_nothing(cadastre, rest, source, command):
    cadastre(f"export backup.jsonl --url {source.url}")
    rest.register(":.eu:mine", numbered(77))
    rest.put("/mode/ruled", {"mode": "IMPORT"})
    before = state(rest)
    line = command.format(source.url) + " --chunk-bytes 1"
    assert len(cadastre.json(f"{line} --dry-run", 1)["conflicts"]) == 2
    said = cadastre(line, 1).stdout
    assert ":.eu:mine" in said
    assert "Nothing was changed" in said
    assert state(rest) == before


def test_a_body_limit_is_met_with_smaller_chunks(cadastre, start_server, source):
    target = start_server("--max-body-bytes", 1500)
    line = f"migrate --from {source.url} --url {target.url}"
    assert "--chunk-bytes" in cadastre.refused(line)
    cadastre(f"{line} --chunk-bytes 1500")
    assert state(target.rest) == state(source)


class Proxy(ThreadingHTTPServer):
    """Stands before a registry, and cuts every list at 1,000 without a word, as Confluent does.

    `answer(path, query, forward)` gives a status and a text, and so can change anything.
    """

    request_queue_size = 64

    def __init__(self, rest, answer):
        super().__init__(("127.0.0.1", 0), ProxyHandler)
        self.rest = rest
        self.answer = answer
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"


class ProxyHandler(BaseHTTPRequestHandler):
    def relay(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
        self.server.requests.append((self.command, self.headers["Authorization"], body))

        def forward():
            answer = self.server.rest.request(self.command, f"{url.path}?{urlencode(query)}", body)
            cut = json.dumps(answer.json[:1000]) if answer.text.startswith("[") else answer.text
            return answer.status, cut

        status, text = self.server.answer(url.path, query, forward)
        self.send_response(status)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = relay

    def log_message(self, *arguments):
        pass


@pytest.fixture
def proxy():
    proxies = []

    def start(rest, answer=lambda path, query, forward: forward()):
        proxies.append(Proxy(rest, answer))
        threading.Thread(target=proxies[-1].serve_forever, args=[0.01]).start()
        return proxies[-1]

    yield start
    for started in proxies:
        started.shutdown()
        started.server_close()


def refusal(status):
    return status, json.dumps({"error_code": status, "message": "Refused by the proxy"})


def test_migrate_pages_past_the_cap(cadastre, rest, source, proxy):
    for number in range(1100):
        source.register("long" if number % 50 else f"wide{number}", numbered(number))
    confluent = proxy(source)
    assert len(Rest(confluent.url).get("/schemas?limit=5000")) == 1000
    line = f"migrate --from {confluent.url} --from-token theirs --token ours"
    confluent.requests.clear()
    done = cadastre.json(line)
    assert (done["verified"], done["warnings"]) == (True, [])
    assert state(rest) == state(source)
    assert set(confluent.requests) == {("GET", "Bearer theirs", None)}

    def stuck(path, query, forward):
        query.pop("offset", None)
        return forward()

    assert "repeats a full page" in cadastre.refused(f"migrate --from {proxy(source, stuck).url}")

    source.register("later", numbered(2000))
    assert cadastre.json(line)["added"] == 1
    assert state(rest) == state(source)


def test_migrate_reads_a_source_with_fewer_routes(cadastre, rest, source, proxy):
    def older(path, query, forward):
        if path in ["/schemas", "/contexts"]:
            return refusal(404)
        for unknown in ["offset", "limit", "fetchMaxId"]:
            query.pop(unknown, None)
        status, text = forward()
        answer = json.loads(text)
        if isinstance(answer, dict):
            answer = {key: answer[key] for key in answer.keys() - {"deleted", "guid", "ts"}}
        return status, json.dumps(answer)

    def versions(registry):
        return [v | {"ts": 0} for v in registry.get("/schemas?deleted=true&subjectPrefix=:*:")]

    done = cadastre.json(f"migrate --from {proxy(source, older).url}")
    assert versions(rest) == versions(source)
    assert ["highest id" in warning for warning in done["warnings"]] == [True, True]


def test_migrate_keeps_the_sources_default_level_and_guids(cadastre, rest, start_server, proxy):
    source = start_server().rest
    source.register(":.eu:s", numbered(1))
    guid, theirs = (
        source.get("/subjects/:.eu:s/versions/1")["guid"],
        "0" * 8 + "-0000" * 3 + "-" + "1" * 12,
    )

    def configured(path, query, forward):
        status, text = forward()
        return status, text.replace("BACKWARD", "FULL").replace(guid, theirs)

    cadastre(f"migrate --from {proxy(source, configured).url}")
    assert rest.get("/config/:.eu:s?defaultToGlobal=true") == {"compatibilityLevel": "FULL"}
    assert rest.get(f"/schemas/guids/{theirs}")["schema"] == numbered(1)["schema"]


def test_migrate_speaks_of_encryption(cadastre, source, proxy):
    source.register("a", numbered(1, ruleSet={"domainRules": [rule("hide", type="ENCRYPT")]}))
    source.register("b", numbered(1, metadata=properties(__enc__="true", pin="c2VjcmV0")))
    source.register("c", numbered(1, metadata=properties(pin="1234") | {"sensitive": ["pin"]}))

    def with_keys(path, query, forward):
        return (200, '["vault"]') if path == "/dek-registry/v1/keks" else forward()

    said = cadastre(f"migrate --from {proxy(source, with_keys).url} --dry-run").stderr
    for words in ["1 key-encryption key", "encryption rules", "as ciphertext", "in clear"]:
        assert words in said


@pytest.mark.parametrize(
    ("broken", "status"), [("/schemas", 500), ("/config/ruled", 403), ("/subjects", 404)]
)
def test_a_failing_source_changes_nothing(cadastre, rest, source, proxy, broken, status):
    failing = proxy(
        source, lambda path, _, forward: refusal(status) if path == broken else forward()
    )
    before = state(rest)
    assert broken in cadastre.refused(f"migrate --from {failing.url} --retries 0")
    assert state(rest) == before


def test_an_interrupted_import_leaves_no_loose_reference_and_resumes(cadastre, rest, source, proxy):
    def one_write(path, query, forward):
        writes.append(path == "/cadastre/import" and not query)
        return refusal(503) if sum(writes) > 1 else forward()

    writes = []
    cadastre(f"export backup.jsonl --url {source.url}")
    header, *records, end = (cadastre.folder / "backup.jsonl").read_text().splitlines()
    records.sort(key=lambda line: '"references"' not in line)
    cadastre.write("backup.jsonl", "\n".join([header, *records, end]))
    line = f"import backup.jsonl --chunk-bytes 1 --url {proxy(rest, one_write).url} --retries 0"
    assert "again" in cadastre.refused(line)
    assert [name.split(":")[-1] for name in rest.get("/subjects")] == ["zone/address"]
    assert cadastre.json("import backup.jsonl")["unchanged"] == 1
    assert state(rest) == state(source)


def test_verification_notices_what_a_server_did_not_keep(cadastre, rest, source, proxy):
    def forgetful(path, query, forward):
        query["dryRun"] = "true"
        return forward()

    done = cadastre.json(f"migrate --from {source.url} --url {proxy(rest, forgetful).url}", 1)
    assert not done["verified"]
    assert any("a-parcel" in sentence and "missing" in sentence for sentence in done["conflicts"])
