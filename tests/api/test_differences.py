"""One test for each entry of docs/differences.md."""

import base64
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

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

REGISTER = "/subjects/s/versions"


def is_compatible(rest, old, new):
    rest.register("s", old)
    return rest.post("/compatibility/subjects/s/versions/latest", new)["is_compatible"]


@pytest.mark.parametrize("subject", ["s", ":.eu:s"])
def test_ids_are_never_reused(server, subject):
    rest = server.rest
    assert rest.register(subject, numbered(1)) == 1
    rest.erase(f"/subjects/{subject}")
    assert rest.request("DELETE", "/contexts/.eu").status == 204
    server.restart()
    assert rest.register(subject, numbered(2)) == 2


def test_lists_are_complete(rest):
    count = 1005
    rest.register("address", ADDRESS)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: rest.register(f"s{n}", addressed(name=f"R{n}")), range(count)))
    assert len(rest.get("/schemas")) == count + 1
    assert len(rest.get("/schemas?limit=1002")) == 1002
    assert len(rest.get("/subjects/address/versions/1/referencedby")) == count


def test_import_does_not_overwrite(rest):
    rest.put("/mode", {"mode": "IMPORT"})
    rest.register("s", numbered(1, id=5, version=1))
    before = rest.get("/schemas")
    rest.refused(42205, "POST", REGISTER, numbered(2, id=6, version=1))
    assert rest.register("s", numbered(1, id=5, version=1)) == 5
    assert rest.get("/schemas") == before


@pytest.mark.parametrize("subject", [":*:", ":*:s", ":.::*:s"])
def test_the_wildcard_context_holds_no_schemas(rest, subject):
    rest.refused(42208, "POST", f"/subjects/{subject}/versions", numbered(1))


def test_content_imported_under_two_ids_goes_on_under_the_higher(rest):
    rest.put("/mode", {"mode": "IMPORT"})
    assert [rest.register(f"s{n}", numbered(1, id=n)) for n in (40, 30)] == [40, 30]
    rest.delete("/mode")
    assert rest.register("s", numbered(1)) == 40


def test_each_id_of_one_content_has_its_own_holders(rest):
    rest.put("/mode", {"mode": "IMPORT"})
    for number in (1, 2):
        guid = rest.post(f"/subjects/s{number}/versions", numbered(1, id=number))["guid"]
    assert rest.get("/schemas/ids/1/subjects") == ["s1"]
    assert [each["id"] for each in rest.get(f"/schemas/guids/{guid}/ids")] == [1, 2]


def test_an_equivalent_registration_answers_with_what_is_stored(rest):
    first = rest.post(REGISTER, avro({"type": "int", "x": 1, "y": 2}, metadata=properties(a="b")))
    again = rest.post(REGISTER, avro({"type": "int", "y": 2, "x": 1}))
    assert (again["guid"], again["schema"]) == (first["guid"], first["schema"])


def test_a_deleted_target_is_refused_even_for_text_seen_before(rest):
    rest.register("address", ADDRESS)
    rest.post("/compatibility/subjects/s/versions", addressed())
    rest.delete("/subjects/address")
    rest.refused(42201, "POST", REGISTER, addressed())


def test_entering_import_keeps_deleted_versions(rest):
    rest.register("s", numbered(1))
    rest.delete("/subjects/s")
    rest.put("/mode", {"mode": "IMPORT"})
    assert rest.get(f"{REGISTER}?deleted=true") == [1]


@pytest.mark.parametrize("setting", [{"normalize": True}, {"alias": "t"}])
def test_a_partial_config_keeps_the_inherited_level(rest, setting):
    rest.put("/config", {"compatibility": "FULL"})
    rest.put("/config/s", setting)
    assert rest.get("/config/s") == setting | {"compatibilityLevel": "FULL"}


def test_a_repeated_register_makes_one_version(rest):
    rest.register("s", numbered(1, version=1, metadata=properties(team="post")))
    assert [rest.register("s", numbered(2)) for _ in range(3)] == [2, 2, 2]
    assert rest.get(REGISTER) == [1, 2]


def test_content_includes_the_type_and_field_boundaries(rest):
    both = {"type": "string", "title": "T"}
    pairs = [
        (avro(both), json_schema(both)),
        (numbered(1, metadata=properties(ab="c")), numbered(1, metadata=properties(a="bc"))),
    ]
    for number, (one, other) in enumerate(pairs):
        first = rest.post(f"/subjects/a{number}/versions", one)
        second = rest.post(f"/subjects/b{number}/versions", other)
        assert first["id"] != second["id"]
        assert first["guid"] == second["guid"]


def test_reference_protection_does_not_lapse(rest):
    rest.register("address", ADDRESS)
    assert rest.register("a", addressed()) == rest.register("b", addressed())
    rest.erase("/subjects/a")
    rest.refused(42206, "DELETE", "/subjects/address")


def test_bad_requests_are_not_server_errors(rest):
    guid = rest.post(REGISTER, numbered(1))["guid"]
    rest.erase("/subjects/s")
    rest.refused(40403, "GET", "/schemas/ids/1/schema")
    rest.refused(40403, "GET", f"/schemas/guids/{guid}")
    assert rest.get(f"/schemas/guids/{guid}/ids") == []
    rest.refused(42204, "PUT", "/mode", {})
    assert rest.request("GET", "/subjects?offset=-1").status < 500


def test_rule_sets_are_stored(server):
    encrypt = rule("hide", type="ENCRYPT", tags=["PII"], params={"kek": "k"}, onFailure="ERROR")
    server.rest.register("s", numbered(1, ruleSet={"domainRules": [encrypt]}))
    defaults = {"kind": "TRANSFORM", "mode": "WRITEREAD", "disabled": False}
    stored = server.restart().rest.get("/schemas/ids/1")
    assert stored["ruleSet"] == {"domainRules": [encrypt | defaults]}


def test_remote_references_are_not_fetched(rest):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/address.json"
        assert url in rest.refused(42201, "POST", REGISTER, json_schema({"$ref": url}))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("request_body", "kept"),
    [
        (protobuf("message M { optional double d = 1 [default = 0.00012]; }", "proto2"), "0.00012"),
        (record(field("d", "double", default=0.25)), "0.25"),
        (record(field("e", {"type": "enum", "name": "E", "symbols": ["A"], "default": "A"})),
         '"default":"A"'),
    ],
)  # fmt: skip
def test_normalizing_loses_nothing(rest, request_body, kept):
    assert kept in rest.post(f"{REGISTER}?normalize=true", request_body)["schema"]


def test_serialized_descriptors_load_with_their_options(rest):
    declarations = """
        import "google/protobuf/descriptor.proto";
        extend google.protobuf.FieldOptions { string unit = 50001; }
        message M { map<string, int32> tags = 1; double mass = 2 [(unit) = "kg"]; }"""
    rest.register("s", protobuf(declarations))
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(descriptor_pb2.DESCRIPTOR.serialized_pb)
    encoded = rest.get("/schemas/ids/1?format=serialized")["schema"]
    message = pool.AddSerializedFile(base64.b64decode(encoded)).message_types_by_name["M"]
    assert dict(message_factory.GetMessageClass(message)(tags={"a": 1}).tags) == {"a": 1}
    assert b"kg" in message.fields_by_name["mass"].GetOptions().SerializeToString()


@pytest.mark.parametrize(
    "body",
    [
        "int32 a = 1; int32 b = 1;",
        "int32 a = 1; int32 a = 2;",
        "reserved 1; int32 a = 1;",
        'reserved "a"; int32 a = 1;',
    ],
)
def test_clashing_protobuf_fields_are_refused_unless_imported(rest, body):
    request = protobuf(f"message M {{ {body} }}")
    rest.refused(42201, "POST", REGISTER, request)
    rest.put("/mode", {"mode": "IMPORT"})
    rest.register("s", request, id=1)
    rest.put("/mode", {"mode": "READWRITE"})
    assert rest.post("/subjects/s", request)["id"] == 1


def behind_two_references(kind):
    definitions = {"a": {"$ref": "#/definitions/b"}, "b": {"type": kind}}
    return {"properties": {"n": {"$ref": "#/definitions/a"}}, "definitions": definitions}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (behind_two_references("string"), behind_two_references("number")),
        ({"type": "number", "exclusiveMaximum": 9}, {"type": "number", "exclusiveMaximum": 5}),
    ],
)
def test_json_schema_changes_are_not_missed(rest, old, new):
    assert not is_compatible(rest, json_schema(old), json_schema(new))


def logical(kind, name, **attributes):
    return record(field("n", {"type": kind, "logicalType": name, **attributes}))


def decimal(precision, scale):
    return logical("bytes", "decimal", precision=precision, scale=scale)


def message(body, syntax="proto3"):
    return protobuf(f"message M {{ {body} }}", syntax)


def of_type(kind, **keywords):
    return json_schema({"type": kind, **keywords})


SIZE = {"type": "enum", "name": "Size", "symbols": ["S"]}
HASH = {"type": "fixed", "name": "Hash", "size": 4}
BREAKING_CHANGES = {
    "decimal scale": (decimal(9, 2), decimal(9, 3)),
    "decimal precision": (decimal(9, 2), decimal(5, 2)),
    "time unit": (logical("long", "timestamp-millis"), logical("long", "timestamp-micros")),
    "default symbol": (record(), record(field("size", SIZE, default="XL"))),
    "default size": (record(), record(field("hash", HASH, default="ab"))),
    "field number": (message("int32 a = 1;"), message("int32 a = 2;")),
    "enum number": (message("enum E { A = 0; B = 1; }"), message("enum E { A = 0; B = 2; }")),
    "narrower integer": (message("int64 a = 1;"), message("int32 a = 1;")),
    "repeated to singular": (message("repeated string a = 1;"), message("string a = 1;")),
    "optional to required": (
        message("optional string a = 1;", "proto2"),
        message("required string a = 1;", "proto2"),
    ),
    "oneof member to required": (
        message("oneof o { string a = 1; }", "proto2"),
        message("required string a = 1;", "proto2"),
    ),
    "required": (of_type("object"), of_type("object", required=["n"])),
    "patternProperties": (
        of_type("object", patternProperties={"^n": {"type": "string"}}),
        of_type("object", patternProperties={"^n": {"type": "number"}}),
    ),
    "propertyNames": (of_type("object"), of_type("object", propertyNames={"maxLength": 1})),
    "contains": (of_type("array"), of_type("array", contains={"type": "string"})),
    "if": (
        of_type("string", **{"if": {"minLength": 2}, "then": {"maxLength": 9}, "else": {}}),
        of_type("string", **{"if": {"minLength": 2}, "then": {"maxLength": 3}, "else": {}}),
    ),
    "oneOf": (
        json_schema({"oneOf": [{"type": "string"}]}),
        json_schema({"oneOf": [{"type": "string"}, {"type": "string", "maxLength": 1}]}),
    ),
}


@pytest.mark.parametrize("change", BREAKING_CHANGES)
def test_changes_that_break_data_are_refused(start_server, change):
    old, new = BREAKING_CHANGES[change]
    assert is_compatible(start_server("--verdicts", "confluent").rest, old, new)
    assert not is_compatible(start_server().rest, old, new)


def late(**keywords):
    return json_schema({"$schema": "https://json-schema.org/draft/2020-12/schema", **keywords})


A, B = "int32 a = 1;", "int32 b = 2;"
OTHER_VERDICTS = {
    "type into oneof": (message(A), message("oneof o { string a = 1; }"), False),
    "merged oneofs": (
        message(f"oneof o {{ {A} }} oneof p {{ {B} }}"),
        message(f"oneof o {{ {A} {B} }}"),
        False,
    ),
    "out of oneof": (message(f"oneof o {{ {A} {B} }}"), message(f"{A} oneof o {{ {B} }}"), True),
    "own alias": (record(field("a")), record(field("a", aliases=["a"])), True),
    "unevaluated": (late(type="array"), late(type="array", unevaluatedItems=False), False),
    "fraction": (of_type("number", multipleOf=2), of_type("number", multipleOf=0.5), True),
    "idle keyword": (of_type(["object", "null"]), of_type(["object", "null"], maxLength=5), True),
    "format": (late(format="email"), late(type="string", format="email"), True),
}


@pytest.mark.parametrize("change", OTHER_VERDICTS)
def test_other_verdicts(start_server, change):
    old, new, compatible = OTHER_VERDICTS[change]
    assert is_compatible(start_server("--verdicts", "confluent").rest, old, new) == compatible


def test_stored_history_is_not_judged_again(start_server):
    old, new = BREAKING_CHANGES["narrower integer"]
    lax = start_server("--verdicts", "confluent")
    ids = [lax.rest.register("s", request) for request in (old, new)]
    lax.stop()
    rest = start_server(store=lax.store).rest
    assert [rest.register("s", request) for request in (old, new)] == ids
    assert rest.register("s", message("int32 a = 1; string b = 2;")) == 3
