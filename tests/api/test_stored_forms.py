"""A store may hold another spelling of a schema's normal form. Its clients must still find it."""

import pytest

from support.schemas import compact, protobuf

OPTIONS = protobuf('message M { repeated int32 n = 1 [packed = false, json_name = "N"]; }')
SORTED_OPTIONS = """syntax = "proto3";

message M {
  repeated int32 n = 1 [
    json_name = "N",
    packed = false
  ];
}
"""
FORMS = {
    "options, by Confluent": (OPTIONS, SORTED_OPTIONS),
}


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
