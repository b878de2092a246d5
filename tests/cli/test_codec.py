"""`encode` and `decode`."""

import json

import pytest

from support.schemas import avro, field, json_schema, protobuf, record

COUNT = record(field("n", "int"))
MESSAGES = protobuf(
    "message A { int32 n = 1; } message B { message C { sint64 n = 1; bytes b = 2; } }"
)


@pytest.mark.parametrize(
    ("schema", "options", "value", "data"),
    [
        (COUNT, "", {"n": 300}, "d804"),
        (avro("long"), "", -(2**63), "ffffffffffffffffff01"),
        (avro("bytes"), "", "\xca\xfe", "cafe"),
        (avro(["null", "string"]), "", None, "00"),
        (avro(["null", "string"]), "", {"string": "é\n"}, "0206c3a90a"),
        (MESSAGES, "", {"n": 300}, "0008ac02"),
        (MESSAGES, "--record-name B.C", {"n": "-1", "b": "/w=="}, "04020008011201ff"),
        (json_schema({"type": "object"}), "", {"n": 1}, b'{"n":1}'.hex()),
    ],
)
def test_the_bytes_are_confluents(cadastre, rest, schema, options, value, data):
    rest.register("s", schema)
    text = json.dumps(value, separators=(",", ":")).encode()
    message = bytes.fromhex("0000000001" + data)
    for name in ["--id 1", "--subject s", "--subject s --version 1"]:
        assert cadastre(f"encode {name} {options}", input=text + b"\n").stdout == message
    assert json.loads(cadastre("decode", input=message).stdout) == value


@pytest.mark.parametrize(
    ("encoding", "text"), [("hex", "0000000001d804"), ("base64", "AAAAAAHYBA==")]
)
def test_messages_as_text(cadastre, rest, encoding, text):
    rest.register("s", COUNT)
    encoded = cadastre(f"encode --id 1 --encoding {encoding}", input='\ufeff{\r\n"n": 300}\r\n')
    assert encoded.stdout == text + "\n"
    assert cadastre(f"decode --encoding {encoding}", input=text + "\r\n").stdout == '{"n":300}\n'
    assert f"not {encoding}" in cadastre.refused(f"decode --encoding {encoding}", input="?")


def test_json_keeps_its_digits_and_prints_on_one_line(cadastre, rest):
    rest.register("s", json_schema({"type": "array"}))
    message = b"\0\0\0\0\1[0.10,\r\n\t12345678901234567890123]"
    assert cadastre("decode", input=message).stdout == b"[0.10,12345678901234567890123]\n"


def test_ids_belong_to_their_context(cadastre, rest):
    rest.register("s", avro("string"))
    rest.register(":.eu:s", COUNT)
    for scope in ["--context eu", "--subject :.eu:s"]:
        message = cadastre(f"encode --id 1 {scope}", input=b'{"n": 1}').stdout
        assert cadastre(f"decode {scope}", input=message).stdout == b'{"n":1}\n'


@pytest.mark.parametrize(
    ("line", "given", "complaint"),
    [
        ("encode", b"{}", "--id or --subject"),
        ("encode --id 9", b"{}", "not found"),
        ("encode --id 1", b'{"count": "many"}', "count"),
        ("encode --id 1", b'{"count": 1} {"count": 2}', "column 14"),
        ("decode", b"", "truncated"),
        ("decode", b"{}", "magic byte"),
        ("decode", b"\0\0\0", "truncated"),
        ("decode", b"\0\0\0\0\1\x80", "count"),
        ("decode", b"\0\0\0\0\x09\2", "9"),
    ],
)
def test_bad_input_is_named(cadastre, rest, line, given, complaint):
    rest.register("s", record(field("count", "int")))
    assert complaint in cadastre.refused(line, input=given)


def test_bytes_are_not_sent_to_a_terminal(cadastre):
    status, screen = cadastre.on_terminal("encode --id 1")
    assert status == 2
    assert "--encoding hex" in screen
