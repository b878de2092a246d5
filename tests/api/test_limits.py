"""Input at a limit is taken; input past it gets a 4xx that names the setting."""

import json

import pytest

from support.schemas import avro, field, json_schema, numbered, protobuf, record, reference

REGISTER = "/subjects/s/versions"


def padded_body(size):
    return json.dumps(numbered(1)).encode().ljust(size)


@pytest.mark.parametrize(("flags", "limit"), [([], 16 << 20), (["--max-body-bytes", 500], 500)])
def test_body_size(start_server, flags, limit):
    rest = start_server(*flags).rest
    assert "max-body-bytes" in rest.refused(413, "POST", REGISTER, padded_body(limit + 1))
    assert rest.post(REGISTER, padded_body(limit))["id"] == 1


@pytest.mark.parametrize(("flags", "limit"), [([], 64 << 10), (["--max-header-bytes", 999], 999)])
def test_header_size(start_server, flags, limit):
    rest = start_server(*flags).rest
    assert "max-header-bytes" in rest.refused(431, "GET", "/", headers={"Padding": "x" * limit})
    assert rest.request("GET", "/", headers={"Padding": "x" * (limit - 200)}).status == 200


@pytest.mark.parametrize(("flags", "limit"), [([], 1024), (["--max-subject-bytes", 8], 8)])
def test_subject_length(start_server, flags, limit):
    rest = start_server(*flags).rest
    too_long = "s" * (limit + 1)
    message = rest.refused(42208, "POST", f"/subjects/{too_long}/versions", numbered(1))
    assert "max-subject-bytes" in message
    rest.refused(42208, "PUT", f"/config/{too_long}", {"compatibility": "NONE"})
    assert rest.register("s" * limit, numbered(1)) == 1


def nested_avro(depth):
    return {"schema": '{"type":"array","items":' * depth + '"int"' + "}" * depth}


def nested_json(depth):
    return {"schemaType": "JSON", "schema": '{"items":' * depth + "true" + "}" * depth}


def nested_protobuf(depth):
    return protobuf("message M {" * depth + "}" * depth)


@pytest.mark.parametrize("nested", [nested_avro, nested_json, nested_protobuf])
@pytest.mark.parametrize(("flags", "limit"), [([], 256), (["--max-schema-depth", 10], 10)])
def test_schema_depth(start_server, nested, flags, limit):
    rest = start_server(*flags).rest
    for depth in [limit + 1, 100_000]:
        assert "max-schema-depth" in rest.refused(42201, "POST", REGISTER, nested(depth))
    assert rest.register("s", nested(limit - 1)) == 1


def test_nesting_in_the_request_itself(rest):
    rest.refused(400, "POST", REGISTER, b'{"metadata":' + b"[" * 100_000)


def test_references_count_through_the_whole_chain(start_server):
    def link(n):
        below = [reference(f"R{n - 1}", f"s{n - 1}")]
        return record(field("below", f"R{n - 1}"), name=f"R{n}", references=below)

    rest = start_server("--max-references", 3).rest
    rest.register("s0", record(name="R0"))
    for n in (1, 2, 3):
        rest.register(f"s{n}", link(n))
    assert "max-references" in rest.refused(42201, "POST", REGISTER, link(4))


def test_shared_references_count_once(rest):
    """Each layer names the two below it, which gives 2^40 paths to the bottom."""
    for layer in range(40):
        below = [f"{side}{layer - 1}" for side in "LR"] if layer else []
        fields = [field(name.lower(), name) for name in below]
        references = [reference(name, name) for name in below]
        for name in (f"L{layer}", f"R{layer}"):
            rest.register(name, record(*fields, name=name, references=references))
    assert len(rest.get("/subjects")) == 80


def wide_avro(names):
    return record(*[field(name, default="") for name in names])


def wide_json(names):
    declared = {name: {"type": "string"} for name in names}
    return json_schema({"type": "object", "properties": declared, "additionalProperties": False})


def wide_protobuf(names):
    fields = " ".join(f"string {name} = {n};" for n, name in enumerate(names, 1))
    return protobuf(f"message M {{ {fields} }}")


NAMES = [f"field_number_{n}" for n in range(10_000)]


@pytest.mark.parametrize("wide", [wide_avro, wide_json, wide_protobuf])
def test_ten_thousand_fields_are_within_the_limits(rest, wide):
    assert [rest.register("s", wide(names)) for names in (NAMES[:-1], NAMES)] == [1, 2]


def test_comparison_time(start_server):
    def union(names):
        return avro([{"type": "record", "name": name, "fields": [field("n")]} for name in names])

    rest = start_server("--max-comparison-seconds", "0.000001").rest
    rest.register("s", union(NAMES[:-1]))
    answer = rest.request("POST", REGISTER, union(NAMES))
    assert answer.status == 422
    assert "max-comparison-seconds" in answer.json["message"]
    assert rest.get(REGISTER) == [1]
