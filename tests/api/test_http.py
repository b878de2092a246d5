"""What every route has in common: media types, paths, parameters and error bodies."""

import json
import uuid

import pytest

from support.rest import MEDIA_TYPE, segment
from support.schemas import numbered, record

JDK_ACCEPT = "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2"


def test_the_root_answers_an_empty_object(rest):
    assert rest.get("/") == {}
    assert rest.post("/", {}) == {}


def test_the_server_describes_itself(rest):
    assert sorted(rest.get("/schemas/types")) == ["AVRO", "JSON", "PROTOBUF"]
    clusters = rest.get("/v1/metadata/id")["scope"]["clusters"]
    assert clusters.keys() == {"kafka-cluster", "schema-registry-cluster"}
    assert rest.get("/v1/metadata/version").keys() == {"version", "commitId"}
    assert rest.get("/v1/metadata/deployment") == {"attributes": []}


@pytest.mark.parametrize(
    ("accept", "answered"),
    [
        (None, MEDIA_TYPE),
        ("*/*", MEDIA_TYPE),
        ("application/*", MEDIA_TYPE),
        (JDK_ACCEPT, MEDIA_TYPE),
        (f"application/json, {MEDIA_TYPE}", MEDIA_TYPE),
        ("application/json", "application/json"),
        ("application/vnd.schemaregistry+json", "application/vnd.schemaregistry+json"),
    ],
)
def test_accept_picks_the_media_type(rest, accept, answered):
    rest.register("s", numbered(1))
    for path in ["/subjects", "/schemas/ids/1"]:
        answer = rest.request("GET", path, headers={"Accept": accept})
        assert (answer.status, answer.headers.get_content_type()) == (200, answered)


def test_an_accept_without_json_is_refused(rest):
    rest.refused(406, "GET", "/subjects", headers={"Accept": "text/csv"})


@pytest.mark.parametrize(
    "content_type",
    [
        None,
        MEDIA_TYPE,
        f"{MEDIA_TYPE}; charset=utf-8",
        "application/vnd.schemaregistry+json",
        "Application/JSON;charset=UTF-8",
        "application/octet-stream",
    ],
)
def test_bodies_are_read_as_json(rest, content_type):
    headers = {"Content-Type": content_type}
    assert rest.request("POST", "/subjects/s/versions", numbered(1), headers).json["id"] == 1
    assert rest.request("GET", "/subjects", headers=headers).json == ["s"]


def test_other_content_types_are_refused(rest):
    rest.refused(415, "POST", "/subjects/s/versions", numbered(1), {"Content-Type": "text/plain"})


@pytest.mark.parametrize(
    ("code", "method", "path", "body"),
    [
        (400, "POST", "/subjects/s/versions", b'{"schema": '),
        (400, "POST", "/subjects/s/versions", b"[]"),
        (400, "POST", "/subjects/s/versions", b'{"schema": "\xff"}'),
        (400, "POST", "/subjects/s/versions", {"schema": {"type": "int"}}),
        (400, "POST", "/subjects/s/versions", numbered(1, references="none")),
        (400, "POST", "/subjects/s/versions", numbered(1, version=2**40)),
        (404, "GET", "/schemas/ids/one", None),
        (404, "GET", "/subjects?limit=few", None),
        (405, "PATCH", "/subjects", None),
        (405, "DELETE", "/schemas/ids/1", None),
        (422, "POST", "/subjects/s/versions", None),
        (422, "PUT", "/config", None),
    ],
)
def test_malformed_requests_get_a_json_error(rest, code, method, path, body):
    rest.refused(code, method, path, body)
    assert rest.get("/subjects") == []


def test_an_unknown_route_has_the_body_that_clients_fall_back_on(rest):
    answer = rest.request("GET", "/no/such/route")
    assert answer.status == 404
    assert answer.json == {"error_code": 404, "message": "HTTP 404 Not Found"}


def test_unknown_fields_and_parameters_are_ignored(rest):
    assert rest.post("/subjects/s/versions?colour=red", numbered(1, colour="red"))["id"] == 1
    assert rest.get("/subjects?deleted_only=True&subject=&offset=0&limit=-1") == ["s"]


def test_only_true_in_any_case_is_true(rest):
    rest.register("s", numbered(1))
    rest.delete("/subjects/s")
    for value, listed in [("true", ["s"]), ("True", ["s"]), ("False", []), ("1", []), ("", [])]:
        assert rest.get(f"/subjects?deleted={value}") == listed, value


def test_empty_path_segments_are_dropped(rest):
    rest.register("s", numbered(1))
    assert rest.get("//subjects//s/versions/") == [1]
    assert rest.post("/compatibility/subjects/s/versions/", numbered(2))["is_compatible"]


@pytest.mark.parametrize(
    "name", ["google/protobuf/timestamp.proto", "a b", "50%25", "a;b?c#d", "주문", '<"\\>', ".."]
)
def test_a_segment_is_decoded_once(rest, name):
    rest.register(name, numbered(1))
    assert rest.get("/subjects") == [name]
    assert rest.get(f"/subjects/{segment(name)}/versions/1")["subject"] == name


def test_a_plus_in_a_path_is_a_plus(rest):
    rest.post("/subjects/a+b/versions", numbered(1))
    assert rest.get("/subjects") == ["a+b"]


def test_the_request_id_is_echoed_or_made_up(rest):
    def answered(sent):
        return rest.request("GET", "/", headers={"X-Request-ID": sent}).headers["X-Request-ID"]

    assert answered("trace-7") == "trace-7"
    assert uuid.UUID(answered(None)) != uuid.UUID(answered(" "))


def test_a_chunked_body_is_read(rest):
    body = json.dumps(record()).encode()
    connection = rest.connect()
    connection.request("POST", "/subjects/s/versions", iter([body[:9], body[9:]]))
    assert json.load(connection.getresponse())["id"] == 1


def test_expect_continue_is_answered_before_the_body(rest):
    body = json.dumps(record()).encode()
    connection = rest.begin("POST", "/subjects/s/versions", len(body))
    connection.send(body)
    assert json.load(connection.getresponse())["id"] == 1


def test_one_connection_serves_errors_and_answers_in_turn(rest):
    connection = rest.connect()
    for path, status in [("/subjects", 200), ("/schemas/ids/1", 404), ("/config", 200)]:
        connection.request("GET", path)
        response = connection.getresponse()
        response.read()
        assert (response.status, response.will_close) == (status, False)
