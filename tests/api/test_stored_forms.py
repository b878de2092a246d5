"""A store may hold another spelling of a schema's normal form. Its clients must still find it."""

import pytest

from support.schemas import avro, compact, protobuf

OPTIONS = protobuf('message M { repeated int32 n = 1 [packed = false, json_name = "N"]; }')
SORTED_OPTIONS = """syntax = "proto3";

message M {
  repeated int32 n = 1 [
    json_name = "N",
    packed = false
  ];
}
"""
ENTRY = "message {} {{ option map_entry = true; string key = 1; int32 value = 2; }}".format
MAP_FROM_JAVA = protobuf(f"message M {{ repeated nEntry n = 1; {ENTRY('nEntry')} }}")
FOLDED = 'syntax = "proto3";\n\nmessage M {\n  map<string, int32> n = 1;\n}\n'
DECIMAL = {"type": "bytes", "logicalType": "decimal", "precision": 4}
WHOLE_DECIMAL = avro({"scale": 0, "unit": "kg"} | DECIMAL | {"a": 1})
WITH_SCALE = compact(DECIMAL | {"a": 1, "scale": 0, "unit": "kg"})
FORMS = {
    "options sorted": (OPTIONS, SORTED_OPTIONS),
    "map folded": (MAP_FROM_JAVA, FOLDED),
    "zero scale kept": (WHOLE_DECIMAL, WITH_SCALE),
}


def normal_form(rest, request):
    return rest.post("/subjects/s/versions?normalize=true", request)["schema"]


@pytest.mark.parametrize(("sent", "text"), [(MAP_FROM_JAVA, FOLDED), (WHOLE_DECIMAL, WITH_SCALE)])
def test_a_new_schema_gets_the_text_that_confluent_gives(rest, sent, text):
    assert normal_form(rest, sent) == text


@pytest.mark.parametrize("obstacle", ["repeated Pair m = 2;", "message NEntry {}"])
def test_a_map_entry_stays_where_folding_would_break_a_name(rest, obstacle):
    request = protobuf(f"message M {{ repeated Pair n = 1; {ENTRY('Pair')} {obstacle} }}")
    assert "repeated .M.Pair n = 1;" in normal_form(rest, request)


@pytest.mark.parametrize("form", FORMS)
def test_a_normalized_request_finds_it(server, form):
    request, text = FORMS[form]
    place = {"subject": "s", "version": 1}
    key = place | {"keytype": "SCHEMA", "magic": 1}
    value = place | request | {"id": 7, "schema": text}
    server.rest.post("/cadastre/import", compact({"key": key, "value": value}).encode())
    rest = server.restart().rest
    for path in ("/subjects/s", "/subjects/s/versions"):
        assert rest.post(f"{path}?normalize=true", request)["id"] == 7
        assert rest.post(path, request | {"schema": text})["id"] == 7
    assert rest.ok("GET", "/schemas/ids/7/schema").text == text
