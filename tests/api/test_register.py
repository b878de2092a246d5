"""Registering and looking up: ids, versions, stored text and GUIDs."""

import hashlib
import re
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.rest import segment
from support.schemas import (
    ADDRESS,
    addressed,
    avro,
    field,
    json_schema,
    numbered,
    properties,
    protobuf,
    record,
    rule,
)

STRING_GUID = "095d71cf-1255-6b9d-5e33-0ad575b3df5d"


def test_register_answers_with_what_it_stored(rest):
    assert rest.post("/subjects/s/versions", {"schema": '{ "type": "string" }'}) == {
        "id": 1,
        "version": 1,
        "guid": STRING_GUID,
        "schemaType": "AVRO",
        "schema": '"string"',
    }


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        ({"schema": '{"fields":[], "name":"Parcel", "type":"record"}'}, record()["schema"]),
        ({"schemaType": "JSON", "schema": '{ "type": "number",\n "maximum": 0.1 }'},
         '{"type":"number","maximum":0.1}'),
        (protobuf("enum E{A=0;} // gone\nmessage M{int32 n=1;}"),
         'syntax = "proto3";\n\nmessage M {\n  int32 n = 1;\n}\nenum E {\n  A = 0;\n}\n'),
    ],
)  # fmt: skip
def test_the_canonical_text_is_stored(rest, sent, stored):
    rest.register("s", sent)
    assert rest.ok("GET", "/schemas/ids/1/schema").text == stored
    assert rest.ok("GET", "/subjects/s/versions/1/schema").text == stored


def test_the_guid_covers_references_metadata_and_rules(rest):
    rest.register("address", ADDRESS)
    request = addressed() | {
        "metadata": {"tags": {"to": ["B", "A"]}, "properties": {"k": "v"}, "sensitive": ["k"]},
        "ruleSet": {"domainRules": [rule("r", expr="true", disabled=True)]},
    }
    hashed = request["schema"] + "Addressaddress\0\0\0\1" + "\1toABkvk"
    hashed += "\1rTRANSFORMWRITEREADCELtrue\1"
    expected = uuid.UUID(bytes=hashlib.md5(hashed.encode()).digest())
    assert rest.post("/subjects/s/versions", request)["guid"] == str(expected)


def test_content_keeps_its_id_across_subjects(rest):
    assert [rest.register("a", numbered(n)) for n in (1, 2, 1)] == [1, 2, 1]
    assert rest.register("b", numbered(2)) == 2
    assert rest.get("/subjects/a/versions") == [1, 2]
    assert rest.get("/subjects/b/versions") == [1]


def test_concurrent_registrations_of_one_schema_make_one_version(rest):
    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(lambda n: rest.register("s", numbered(n % 4)), range(64)))
    assert ids == ids[:4] * 16
    assert sorted(ids[:4]) == rest.get("/subjects/s/versions") == [1, 2, 3, 4]


def test_concurrent_registrations_are_checked_against_each_other(rest):
    def attempt(subject, kind):
        return rest.request("POST", f"/subjects/{subject}/versions", avro(kind)).status

    with ThreadPoolExecutor(3) as pool:
        for subject in range(20):
            statuses = pool.map(attempt, [subject] * 3, ["int", "string", "boolean"])
            assert sorted(statuses) == [200, 409, 409]


def test_a_version_is_compare_and_set(rest):
    rest.register("s", numbered(1))
    answer = rest.post("/subjects/s/versions", numbered(1, version=2))
    assert (answer["id"], answer["version"]) == (2, 2)
    assert answer["metadata"] == {"properties": {"confluent:version": "2"}}
    for version in (2, 4):
        message = rest.refused(42201, "POST", "/subjects/s/versions", numbered(1, version=version))
        assert "Version is not one more than previous version" in message


def test_version_minus_one_matches_only_the_latest(rest):
    rest.register("s", numbered(1))
    rest.register("s", numbered(2))
    assert rest.register("s", numbered(2, version=-1)) == 2
    assert rest.register("s", numbered(1, version=-1)) == 3
    assert rest.get("/subjects/s/versions") == [1, 2, 3]


def test_a_blank_schema_continues_the_previous_version(rest):
    assert "Empty schema" in rest.refused(42201, "POST", "/subjects/s/versions", {"schema": " "})
    first = rest.post("/subjects/s/versions", protobuf("message M {}"))
    second = rest.post("/subjects/s/versions", {"metadata": properties(owner="post")})
    assert (second["version"], second["schemaType"]) == (2, "PROTOBUF")
    assert second["schema"] == first["schema"]


@pytest.mark.parametrize(
    ("request_body", "cause"),
    [
        ({"schema": '{"type":"record","name":"R","fields":[\n\n{"name":"a","type":"strng"}]}'},
         "strng"),
        ({"schema": '{\n\n"type": }'}, ""),
        (protobuf("message M {\nStrng a = 1; }"), "Strng"),
        (protobuf("message M {\nint32 a 1; }"), "="),
        ({"schemaType": "JSON", "schema": '{\n\n"type": "strng"}'}, "strng"),
    ],
)  # fmt: skip
def test_an_invalid_schema_is_refused_with_its_place(rest, request_body, cause):
    message = rest.refused(42201, "POST", "/subjects/s/versions", request_body)
    assert re.search(r"line 3, column \d+", message), message
    assert cause in message
    assert rest.get("/subjects") == []


@pytest.mark.parametrize("schema_type", ["avro", "THRIFT"])
def test_an_unknown_schema_type_is_refused(rest, schema_type):
    request = numbered(1, schemaType=schema_type)
    assert schema_type in rest.refused(42201, "POST", "/subjects/s/versions", request)


def test_avro_defaults_are_checked_unless_the_config_says_not_to(rest):
    wrong_default = record(field("n", "int", default="none"))
    rest.refused(42201, "POST", "/subjects/s/versions", wrong_default)
    rest.put("/config/s", {"validateNewSchemas": False})
    assert rest.register("s", wrong_default) == 1


@pytest.mark.parametrize("name", ["a\x01b", "a\x85b", "__GLOBAL", "__EMPTY", ":.eu:__GLOBAL"])
def test_invalid_subject_names_are_refused(rest, name):
    rest.refused(42208, "POST", f"/subjects/{segment(name)}/versions", numbered(1))
    rest.refused(42208, "PUT", f"/config/{segment(name)}", {"compatibility": "NONE"})
    rest.refused(42208, "PUT", f"/mode/{segment(name)}", {"mode": "READONLY"})


def test_the_global_context_holds_no_schemas(rest):
    rest.refused(42208, "POST", "/subjects/:.__GLOBAL:s/versions", numbered(1))


def test_lookup_finds_any_spelling_of_a_version(rest):
    rest.register("s", '"string"')
    assert rest.post("/subjects/s", {"schema": '{"type": "string"}'}) == {
        "subject": "s",
        "version": 1,
        "id": 1,
        "guid": STRING_GUID,
        "schemaType": "AVRO",
        "schema": '"string"',
    }


def test_lookup_tells_its_misses_apart(rest):
    rest.refused(42201, "POST", "/subjects/s", {"schema": "{"})
    assert rest.refused(40401, "POST", "/subjects/s", numbered(1)) == "Subject 's' not found."
    rest.register("s", numbered(1))
    assert rest.refused(40403, "POST", "/subjects/s", numbered(2)).startswith("Schema not found")
    rest.refused(40403, "POST", "/subjects/s", {"schema": ""})


def test_repeated_requests_follow_changes(rest):
    def looked_up(query=""):
        return [rest.post(f"/subjects/s{query}", numbered(1))["version"] for _ in range(2)]

    rest.register("s", numbered(1))
    rest.register("s", numbered(2))
    assert looked_up() == [1, 1]
    assert rest.register("s", numbered(1)) == 1
    rest.delete("/subjects/s/versions/1")
    rest.refused(40403, "POST", "/subjects/s", numbered(1))
    assert looked_up("?deleted=true") == [1, 1]
    assert rest.post("/subjects/s/versions", numbered(1))["version"] == 3
    assert looked_up() == [3, 3]


def test_the_order_of_avro_properties_does_not_count(rest):
    rest.register("s", record(field("n", a=1, b=2)))
    reordered = record(field("n", b=2, a=1))
    assert rest.post("/subjects/s", reordered)["version"] == 1
    assert rest.register("s", reordered) == 1
    assert rest.register("s", record(field("n", doc="new", a=1, b=2))) == 2


def test_lookup_matches_a_schema_with_its_references_inlined(rest):
    rest.register("address", ADDRESS)
    rest.register("s", addressed())
    inlined = {"type": "record", "name": "Address", "fields": [field("street")]}
    assert rest.post("/subjects/s", record(field("to", inlined)))["id"] == 2


@pytest.mark.parametrize(
    ("one", "another"),
    [
        (json_schema({"type": "string", "title": "T"}),
         json_schema({"title": "T", "type": "string"})),
        (protobuf("message M { int32 b = 2; int32 a = 1; }"),
         protobuf("message M { int32 a = 1; int32 b = 2; }")),
    ],
)  # fmt: skip
def test_normalizing_rewrites_the_request_and_not_what_is_stored(rest, one, another):
    rest.register("plain", one)
    rest.refused(40403, "POST", "/subjects/plain?normalize=true", one)

    normalized = rest.post("/subjects/normal/versions?normalize=true", one)["id"]
    assert rest.post("/subjects/normal", another)["id"] == normalized
    rest.refused(40403, "POST", "/subjects/normal", one)
    rest.put("/config/normal", {"normalize": True})
    assert rest.post("/subjects/normal?normalize=false", one)["id"] == normalized


def test_a_protobuf_comment_ends_at_any_line_ending(rest):
    lines = ['syntax = "proto3";', "// note", "message A {}"]
    texts = [end.join(lines) for end in ("\n", "\r\n", "\r")]
    assert [rest.register("a", text, schemaType="PROTOBUF") for text in texts] == [1, 1, 1]
