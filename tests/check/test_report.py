"""What a server says about a refusal or a miss, over HTTP and through the command line."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.checking import command, write

ROUTE = "/cadastre/compatibility/subjects/orders/versions"


def order(*fields):
    """Field N is on line N + 2."""
    lines = ",\n".join(json.dumps(field) for field in fields)
    return '{"type": "record", "name": "Order", "fields": [\n' + lines + "\n]}"


ID = {"name": "id", "type": "long"}
QUANTITY = {"name": "qty", "type": "int"}


def test_the_report_names_rule_line_fix_example_and_version(rest):
    rest.register("orders", order(ID))
    for path in (ROUTE, ROUTE + "/1", ROUTE + "/latest", "/registries/default" + ROUTE):
        report = rest.post(path, {"schema": order(ID, QUANTITY)})
        [finding] = report.pop("findings")
        assert report == {"compatible": False, "level": "BACKWARD", "version": 1}
        assert finding["rule"] == "READER_FIELD_MISSING_DEFAULT_VALUE"
        assert (finding["path"], finding["line"]) == ("/fields/1", 3)
        assert finding["direction"] == "backward"
        assert "qty" in finding["message"] and "default" in finding["fix"]
        assert list(finding["example"]["json"]) == ["id"]
        assert base64.b64decode(finding["example"]["base64"])
        assert finding["example"]["outcome"].startswith("fails")


def test_a_transitive_report_names_the_version_that_failed(rest):
    rest.register("orders", order(ID))
    rest.register("orders", order(ID, QUANTITY | {"default": 1}))
    body = {"schema": order(ID, QUANTITY)}
    assert rest.post(ROUTE, body) == {"compatible": True, "findings": [], "level": "BACKWARD"}
    rest.put("/config/orders", {"compatibility": "BACKWARD_TRANSITIVE"})
    assert rest.post(ROUTE, body)["version"] == 1


def test_a_finding_without_an_example_says_why(rest):
    rest.register("orders", order(ID))
    [finding] = rest.post(ROUTE, {"schemaType": "JSON", "schema": "{}"})["findings"]
    assert finding["rule"] == "SCHEMA_TYPE_CHANGED"
    assert finding["whyNoExample"] and "example" not in finding


def test_an_invalid_schema_is_an_error_and_not_a_finding(rest):
    rest.register("orders", order(ID))
    assert "line 2" in rest.refused(42201, "POST", ROUTE, {"schema": "{\n]"})
    rest.refused(40402, "POST", ROUTE + "/7", {"schema": order(ID)})


def test_a_lookup_that_misses_names_the_nearest_version_and_the_difference(rest):
    note = {"name": "note", "type": "string", "default": ""}
    rest.register("orders", order(ID, QUANTITY))
    rest.register("orders", order(ID, QUANTITY, note))
    rest.register("orders", order(note))
    sought = order(ID, QUANTITY | {"type": "string"})
    message = rest.refused(40403, "POST", "/subjects/orders", {"schema": sought})
    assert message.startswith("Schema not found")
    assert "nearest is version 1" in message and "/fields/1/type" in message


@pytest.mark.parametrize("output", ["human", "github"])
def test_validate_shows_the_same_report_as_check(tmp_path, server, rest, output):
    rest.register("orders", order(ID))
    write(tmp_path, {"old.avsc": order(ID), "new.avsc": order(ID, QUANTITY)})
    offline = command(tmp_path, "check", "old.avsc", "new.avsc", "-o", output, status=1)
    line = ["compatibility", "validate", "new.avsc", "--subject", "orders", "--url", server.url]
    online = command(tmp_path, *line, "-o", output, status=1)
    assert online.startswith(
        offline.split("Incompat")[0].replace("old.avsc", "version 1 of orders")
    )


@pytest.fixture
def other_make(rest):
    """The URL of a registry that has Confluent's routes and none of ours."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            answer = rest.request("POST", self.path.replace("/cadastre/", "/unknown/"), body)
            self.send_response(answer.status)
            self.end_headers()
            self.wfile.write(answer.text.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        yield f"http://127.0.0.1:{proxy.server_port}"
        proxy.shutdown()


def test_another_make_of_registry_gives_its_messages(tmp_path, rest, other_make):
    rest.register("orders", order(ID))
    write(tmp_path, {"old.avsc": order(ID), "new.avsc": order(ID, QUANTITY)})
    assert "needs a Cadastre server" in command(
        tmp_path, "plan", ".", "--url", other_make, status=2
    )
    line = ["compatibility", "validate", "--subject", "orders", "--url", other_make]
    assert command(tmp_path, *line, "old.avsc", status=0) == "Compatible\n"
    assert "{errorType:'READER_FIELD_MISSING" in command(tmp_path, *line, "new.avsc", status=1)
    write(tmp_path, {"broken.avsc": "{"})
    assert "broken.avsc" in command(tmp_path, *line, "broken.avsc", status=2)
