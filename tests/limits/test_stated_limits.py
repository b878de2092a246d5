"""Input at a limit is taken; input past it gets a 4xx that names the limit."""

import base64
import json
import socket

import pytest

from support import costly
from support.schemas import avro, field, json_schema, numbered, protobuf, record, reference

REGISTER = "/subjects/s/versions"


def exchange(server, request):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall(request)
        return client.makefile("rb").read()


def at_and_past(rest, build, limit, words):
    """`build(limit)` registers and `build(limit + 1)` does not, and nothing is lost by that."""
    rest.register("earlier", numbered(1))
    assert words in rest.refused(42201, "POST", REGISTER, build(limit + 1))
    assert rest.register("s", build(limit)) == 2
    assert rest.get("/subjects") == ["earlier", "s"]


def padded_body(size):
    return json.dumps(numbered(1)).encode().ljust(size)


@pytest.mark.parametrize(("flags", "limit"), [([], 16 << 20), (["--max-body-bytes", 500], 500)])
def test_body_size(start_server, flags, limit):
    rest = start_server(*flags).rest
    assert "max-body-bytes" in rest.refused(413, "POST", REGISTER, padded_body(limit + 1))
    assert rest.post(REGISTER, padded_body(limit))["id"] == 1


@pytest.mark.parametrize(("flags", "limit"), [([], 64 << 10), (["--max-header-bytes", 999], 999)])
def test_header_size(start_server, flags, limit):
    def head(size):
        return (
            b"GET / HTTP/1.1\r\nConnection: close\r\nPadding: ".ljust(size - 4, b"x") + b"\r\n\r\n"
        )

    server = start_server(*flags)
    refusal = exchange(server, head(limit + 1))
    assert refusal.startswith(b"HTTP/1.1 431")
    assert b"max-header-bytes" in refusal
    assert exchange(server, head(limit)).startswith(b"HTTP/1.1 200")


def test_header_count(server):
    def head(count):
        return b"GET / HTTP/1.1\r\nConnection: close\r\n" + b"a: b\r\n" * (count - 1) + b"\r\n"

    assert b"more headers than the limit of 256" in exchange(server, head(257))
    assert exchange(server, head(256)).startswith(b"HTTP/1.1 200")


@pytest.mark.parametrize(("flags", "limit"), [([], 1024), (["--max-subject-bytes", 8], 8)])
def test_subject_length(start_server, flags, limit):
    rest = start_server(*flags).rest
    too_long = "s" * (limit + 1)
    message = rest.refused(42208, "POST", f"/subjects/{too_long}/versions", numbered(1))
    assert "max-subject-bytes" in message
    rest.refused(42208, "PUT", f"/config/{too_long}", {"compatibility": "NONE"})
    assert rest.register("s" * limit, numbered(1)) == 1


def nested_avro(depth):
    return {"schema": '{"type":"array","items":' * (depth - 1) + '"int"' + "}" * (depth - 1)}


def nested_json(depth):
    return {"schemaType": "JSON", "schema": '{"items":' * depth + "true" + "}" * depth}


def nested_protobuf(depth):
    return protobuf("message M {" * depth + "}" * depth)


@pytest.mark.parametrize("nested", [nested_avro, nested_json, nested_protobuf])
@pytest.mark.parametrize(("flags", "limit"), [([], 256), (["--max-schema-depth", 10], 10)])
def test_schema_depth(start_server, nested, flags, limit):
    rest = start_server(*flags).rest
    assert "max-schema-depth" in rest.refused(42201, "POST", REGISTER, nested(100_000))
    at_and_past(rest, nested, limit, "max-schema-depth")


def test_nesting_in_the_request_itself(rest):
    rest.refused(400, "POST", REGISTER, b'{"metadata":' + b"[" * 100_000)


def test_reference_count(rest):
    leaves = [f"R{n}" for n in range(2001)]
    rest.post("/cadastre/apply", {"schemas": [record(name=n, subject=n) for n in leaves]})

    def using(names):
        references = [reference(name, name) for name in names]
        return record(*[field(name, name) for name in names], references=references)

    assert "max-references" in rest.refused(42201, "POST", REGISTER, using(leaves))
    assert rest.register("s", using(leaves[:-1])) == 2002


def test_references_count_through_the_whole_chain(start_server):
    def link(n):
        below = [reference(f"R{n - 1}", f"s{n - 1}")]
        return record(field("below", f"R{n - 1}"), name=f"R{n}", references=below)

    rest = start_server("--max-references", 3).rest
    rest.register("s0", record(name="R0"))
    for n in (1, 2, 3):
        rest.register(f"s{n}", link(n))
    assert "max-references" in rest.refused(42201, "POST", REGISTER, link(4))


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


def avro_tokens(count):
    return avro({"type": "int", "p": [0] * (count - 5)})


def json_tokens(count):
    return json_schema({"default": [0] * (count - 3)})


def protobuf_tokens(count):
    return protobuf("message M {}" + ";" * (count - 8))


@pytest.mark.parametrize("build", [avro_tokens, json_tokens, protobuf_tokens])
def test_token_count(start_server, build):
    at_and_past(start_server(memory_mib=768).rest, build, 3_000_000, "limit of 3000000")


def test_a_largest_body_of_tiny_values(start_server):
    def body(tokens):
        return b'{"schema":"\\"int\\"","other":[' + b"0," * (tokens - 6) + b"0]}"

    rest = start_server(memory_mib=768).rest
    for tokens in 8_000_000, 3_000_001:
        assert "limit of 3000000" in rest.refused(400, "POST", REGISTER, body(tokens))
    assert rest.post(REGISTER, body(3_000_000))["id"] == 1


def avro_parts(count):
    return avro(
        {"type": "fixed", "name": "F", "size": 1, "aliases": [f"a{n}" for n in range(count - 1)]}
    )


def json_parts(count):
    return json_schema({"allOf": [{}] * (count - 1)})


def protobuf_parts(count):
    return protobuf("".join(f"message M{n}{{}}" for n in range(count)))


@pytest.mark.parametrize("build", [avro_parts, json_parts, protobuf_parts])
def test_part_count(start_server, build):
    at_and_past(start_server(memory_mib=768).rest, build, 500_000, "limit of 500000")


def test_size_of_names_in_full(rest):
    """The record's name counts once for itself, and once for each of its 1,023 fields."""

    def build(length):
        return record(*[field(name) for name in NAMES[:1023]], name="R" * length)

    at_and_past(rest, build, (32 << 20) // 1024, "limit of 32 MiB")


def test_a_stored_schema_past_the_limits_stays_usable(rest):
    rest.put("/mode", {"mode": "IMPORT"})
    rest.register("s", protobuf(f"package {'.'.join('p' * 200)}; message M {{}}"), id=7, version=1)
    assert rest.get("/cadastre/subjects/s/versions/1")["outline"][0]["path"] == "M"


def test_length_of_a_protobuf_name(rest):
    def build(length):
        return protobuf(f"package p; message {'M' * (length - 2)} {{}}")

    at_and_past(rest, build, 8192, "limit of 8192")


def test_parts_of_a_protobuf_package(rest):
    at_and_past(rest, lambda n: protobuf(f"package {'.'.join('p' * n)};"), 128, "limit of 128")


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def test_size_of_a_protobuf_descriptor(rest):
    def build(size):
        name = b"\x0a" + varint(size - 4) + b"n" * (size - 4)
        return {"schemaType": "PROTOBUF", "schema": base64.b64encode(name).decode()}

    at_and_past(rest, build, 2 << 20, "limit of 2 MiB")


@pytest.mark.parametrize("wide", [wide_avro, wide_json, wide_protobuf])
def test_findings_are_listed_up_to_a_thousand(rest, wide):
    def findings(count):
        schema = wide(NAMES[:1001])
        changed = schema["schema"].replace(',"default":""', "")
        changed = changed.replace("string", "integer" if wide is wide_json else "float", count)
        report = rest.post(f"/cadastre/compatibility{REGISTER}", schema | {"schema": changed})
        return [finding["message"] for finding in report["findings"]]

    rest.register("s", wide(NAMES[:1001]))
    all_of_them, cut_short = findings(1000), findings(1001)
    assert len(all_of_them) == 1000
    assert cut_short == [
        *all_of_them[:-1],
        all_of_them[-1] + " Further differences are not listed.",
    ]


def decode(rest, data, schema_id=1):
    message = base64.b64encode(schema_id.to_bytes(5, "big") + data).decode()
    return rest.request("POST", "/cadastre/decode", {"base64": message})


def test_depth_of_an_avro_message(rest):
    rest.register("s", record(field("next", ["null", "Parcel"])))
    assert "1000" in decode(rest, b"\2" * 1000 + b"\0").json["message"]
    assert decode(rest, b"\2" * 999 + b"\0").status == 200


def test_values_in_an_avro_message(rest):
    rest.register("s", avro({"type": "array", "items": "null"}))
    most = (1 << 20) + 16 * 5
    for count in 1 << 60, most + 1:
        assert "values" in decode(rest, varint(2 * count) + b"\0").json["message"]
    assert decode(rest, varint(2 * most) + b"\0").json["record"].count("null") == most


@pytest.mark.parametrize(
    "item",
    [
        {"type": "record", "name": "R", "fields": [field("f" * 10_000, "boolean")]},
        {"type": "enum", "name": "E", "symbols": ["s" * 10_000]},
    ],
)
def test_json_of_an_avro_message(start_server, item):
    rest = start_server().rest
    rest.register("s", avro({"type": "array", "items": item}))
    assert "64 MiB" in decode(rest, varint(2 * 400_000) + b"\0" * 400_001).json["message"]


def test_fields_in_a_protobuf_record(rest):
    fields = " ".join(f"int64 {name} = {n};" for n, name in enumerate(NAMES, 1))
    rest.register("s", protobuf(f"message A {{ repeated B b = 1; }} message B {{ {fields} }}"))
    assert "limit of 32000000" in decode(rest, b"\0" + b"\x0a\0" * 500_000).json["message"]
    assert decode(rest, b"\0" + b"\x0a\0" * 100).json["record"].count("{}") == 100


def test_chain_of_protobuf_messages(rest):
    rest.put("/config", {"validateFields": True})
    at_and_past(rest, lambda n: costly.protobuf_ring_of_messages(n).old, 5000, "limit of 5000")
    assert decode(rest, b"\0\x10\7", schema_id=2).json["record"] == '{"f":7}'


def test_ranges_in_a_protobuf_message(rest):
    rest.put("/config", {"validateFields": True})
    schema = costly.protobuf_many_reservations(20_000).old
    assert "too many reserved" in rest.refused(42201, "POST", REGISTER, schema)
    assert rest.register("s", costly.protobuf_many_reservations(2000).old) == 1


def test_search_limits(rest):
    assert rest.get("/cadastre/search?limit=1000&q=" + "+".join("abcdefgh"))["total"] == 0
    assert "8 words" in rest.refused(400, "GET", "/cadastre/search?q=" + "+".join("abcdefghi"))
    assert "1000 results" in rest.refused(400, "GET", "/cadastre/search?limit=1001")
