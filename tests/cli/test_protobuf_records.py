"""Protobuf records pass through `encode` and `decode` unchanged, or are refused."""

import json

import pytest

from support.schemas import protobuf

HEADER = bytes.fromhex("000000000100")
SCHEMA = protobuf(
    "".join(
        f'import "google/protobuf/{name}.proto";'
        for name in ["any", "field_mask", "struct", "wrappers"]
    )
    + """message M {
      int64 a = 1; uint64 u = 2; float f = 3; double d = 4; repeated int32 r = 5;
      map<string, int64> m = 6; int32 snake_case = 7; google.protobuf.Value v = 8;
      google.protobuf.FieldMask fm = 9; google.protobuf.Int64Value w = 10;
      google.protobuf.Any any = 11; repeated M more = 12; repeated google.protobuf.Value rv = 13;
    }"""
)
PACKED = '"@type":"type.googleapis.com/M"'


@pytest.fixture(autouse=True)
def registered(rest):
    rest.register("s", SCHEMA)


def test_integers_stay_exact(cadastre):
    for given, expected in [
        ('{"a":9007199254740993.0}', {"a": "9007199254740993"}),
        ('{"a":1.700000000123456789e18}', {"a": "1700000000123456789"}),
        ('{"a":-9223372036854775808}', {"a": "-9223372036854775808"}),
        ('{"u":184467440737095516150E-1}', {"u": "18446744073709551615"}),
        ('{"r":[0.015e+5,-0.0,0e99]}', {"r": [1500, 0, 0]}),
        ('{"w":9007199254740993.0}', {"w": "9007199254740993"}),
        ('{"m":{"k":9007199254740993.0}}', {"m": {"k": "9007199254740993"}}),
        ('{"r":null,"m":null,"a":null,"rv":[null,1]}', {"rv": [None, 1]}),
    ]:
        message = cadastre("encode --id 1", input=given.encode()).stdout
        assert json.loads(cadastre("decode", input=message).stdout) == expected


def test_malformed_records_are_refused(cadastre):
    for given, complaint in [
        ('{"a":-9223372036854775809}', "-9223372036854775809"),
        ('{"u":18446744073709551616}', "18446744073709551616"),
        ('{"a":9007199254740993.5}', "a is 9007199254740993.5"),
        ('{"a":1e30}', "a is 1e30"),
        ('{"r":[1,null,2]}', "r[1] is null"),
        ('{"r":[[1],[2]]}', "r[0] is an array"),
        ('{"r":1}', "must be an array"),
        ('{"a":[1]}', "a is an array"),
        ('{"more":[[{}]]}', "more[0] is an array"),
        ('{"more":[{"m":{"a":null}}]}', 'more[0].m["a"] is null'),
        ('{"any":{' + PACKED + ',"r":[null]}}', "any.r[0] is null"),
        ('{"snake_case":1,"snakeCase":2}', 'both "snake_case" and "snakeCase"'),
    ]:
        assert complaint in cadastre.refused("encode --id 1", input=given.encode())


def test_decoded_records_encode_to_the_same_bytes(cadastre):
    for data in ["1d00000080", "210000000000000080", "4209110000000000000080", "4a050a03615f62"]:
        message = HEADER + bytes.fromhex(data)
        text = cadastre("decode", input=message).stdout
        assert cadastre("encode --id 1", input=text).stdout == message, text


def test_what_json_would_change_is_reported(cadastre):
    for data, complaint in [
        ("420911000000000000f87f", "v is a Value that holds NaN"),
        ("420911000000000000f07f", "v is a Value that holds NaN or infinity"),
        ("4200", "v is a Value of no kind"),
        ("4a050a03615f31", "fm is a FieldMask"),
        ("4a050a03612c62", "fm is a FieldMask"),
    ]:
        assert complaint in cadastre.refused("decode", input=HEADER + bytes.fromhex(data))
