"""Reading by version, id and GUID, and the lists."""

import base64
import json
import time

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from support.schemas import ADDRESS, addressed, numbered, properties, protobuf, rule


@pytest.fixture
def history(rest):
    """`a` has ids 1 to 3, of which 2 is deleted; `b` shares id 1; `gone` is deleted whole."""
    for subject, number in [("a", 1), ("a", 2), ("a", 3), ("b", 1), ("gone", 4), (":.eu:a", 5)]:
        rest.register(subject, numbered(number))
    rest.delete("/subjects/a/versions/2")
    rest.delete("/subjects/gone")
    return rest


def test_a_version_has_exactly_confluents_fields(rest):
    started = int(time.time() * 1000)
    registered = rest.post("/subjects/s/versions", numbered(1))
    version = rest.get("/subjects/s/versions/1")
    assert version == registered | {"subject": "s", "ts": version["ts"], "deleted": False}
    assert started <= version["ts"] <= time.time() * 1000

    del version["id"]
    assert rest.get("/schemas/ids/1") == version
    del version["subject"], version["version"]
    assert rest.get(f"/schemas/guids/{version['guid']}") == version
    assert rest.get(f"/schemas/guids/{version['guid'].replace('-', '')}") == version


def test_latest_is_the_highest_live_version(history):
    for spelling in ["latest", "LATEST", "-1", "%203%20"]:
        assert history.get(f"/subjects/a/versions/{spelling}")["version"] == 3
    history.delete("/subjects/a/versions/3")
    assert history.get("/subjects/a/versions/latest?deleted=true")["version"] == 1


def test_a_bad_version_is_named(history):
    for version in ["0", "-2", "first", "2147483648"]:
        assert history.refused(42202, "GET", f"/subjects/a/versions/{version}") == (
            f"The specified version '{version}' is not a valid version id. "
            'Allowed values are between [1, 2^31-1] and the string "latest"'
        )


def test_misses(history):
    unknown_guid = "00000000-0000-0000-0000-000000000000"
    for path, code, message in [
        ("/subjects/x/versions", 40401, "Subject 'x' not found."),
        ("/subjects/x/versions/1", 40401, "Subject 'x' not found."),
        ("/subjects/gone/versions", 40401, "Subject 'gone' not found."),
        ("/subjects/gone/versions/latest", 40401, "Subject 'gone' not found."),
        ("/subjects/a/versions/2", 40402, "Version 2 not found."),
        ("/subjects/a/versions/9/schema", 40402, "Version 9 not found."),
        ("/schemas/ids/99", 40403, "Schema 99 not found"),
        ("/schemas/ids/99/subjects", 40403, "Schema not found"),
        ("/schemas/ids/99/versions", 40403, "Schema not found"),
        (f"/schemas/guids/{unknown_guid}", 40403, f"Schema {unknown_guid} not found"),
    ]:
        assert history.refused(code, "GET", path) == message
    assert history.get(f"/schemas/guids/{unknown_guid}/ids") == []


def test_lists(history):
    for path, expected in {
        "/subjects": [":.eu:a", "a", "b"],
        "/subjects?deleted=true": [":.eu:a", "a", "b", "gone"],
        "/subjects?deleted=true&deletedOnly=true": ["gone"],
        "/subjects?subjectPrefix=": ["a", "b"],
        "/subjects?subjectPrefix=a": ["a"],
        "/subjects?subjectPrefix=:.eu:": [":.eu:a"],
        "/subjects?subjectPrefix=:*:a": [":.eu:a", "a"],
        "/subjects?offset=1&limit=1": ["a"],
        "/subjects?offset=2&limit=0": ["b"],
        "/subjects?offset=9": [],
        "/subjects/a/versions": [1, 3],
        "/subjects/a/versions?offset=1": [3],
        "/subjects/a/versions?deleted=true": [1, 2, 3],
        "/subjects/a/versions?deleted=true&deletedOnly=true": [2],
        "/subjects/a/versions?deletedOnly=true&deletedAsNegative=true": [1, -2, 3],
        "/subjects/gone/versions?deleted=true": [1],
        "/subjects/gone/versions?deletedOnly=true&deletedAsNegative=true": [-1],
        "/schemas/ids/2/subjects": [],
        "/schemas/ids/2/subjects?deleted=true": ["a"],
        "/schemas/ids/2/versions": [],
        "/schemas/ids/2/versions?deleted=true": [{"subject": "a", "version": 2}],
    }.items():
        assert history.get(path) == expected, path
    assert sorted(history.get("/schemas/ids/1/subjects")) == ["a", "b"]


def test_the_list_of_schemas(history):
    history.register("b", numbered(6, ruleSet={"domainRules": [rule("r")]}))
    for query, expected in {
        "": ["a/1", "a/3", "b/1", "b/2"],
        "deleted=true": ["a/1", "a/2", "a/3", "b/1", "b/2", "gone/1"],
        "latestOnly=true": ["a/3", "b/2"],
        "subjectPrefix=:*:a": [":.eu:a/1", "a/1", "a/3"],
        "ruleType=CEL": ["b/2"],
        "offset=1&limit=2": ["a/3", "b/1"],
    }.items():
        listed = history.get(f"/schemas?{query}")
        assert [f"{v['subject']}/{v['version']}" for v in listed] == expected, query
    assert history.get("/schemas")[0] == history.get("/subjects/a/versions/1")


def test_a_soft_deleted_schema_is_still_read_by_id(history):
    assert history.get("/schemas/ids/2")["schema"] == numbered(2)["schema"]
    assert history.get("/subjects/a/versions/2?deleted=true")["deleted"] is True


def test_the_subject_of_a_read_by_id_is_a_hint(history):
    assert history.get("/schemas/ids/1?subject=b")["subject"] == "b"
    assert history.get("/schemas/ids/3?subject=b")["subject"] == "a"
    assert history.get("/schemas/ids/3?subject=")["subject"] == "a"


def test_fetch_max_id_counts_within_the_context(history):
    assert history.get("/schemas/ids/1?fetchMaxId=true")["maxId"] == 4
    assert history.get("/schemas/ids/1?fetchMaxId=true&subject=:.eu:")["maxId"] == 1


def test_search_by_metadata(rest):
    rest.refused(40401, "GET", "/subjects/s/metadata?key=major&value=1")
    for number, (major, team) in enumerate([("1", "x"), ("1", "y"), ("2", "y")]):
        rest.register("s", numbered(number, metadata=properties(major=major, team=team)))

    def found(query):
        return rest.get(f"/subjects/s/metadata?{query}")["version"]

    assert found("") == 3
    assert found("key=major&value=1") == 2
    assert found("key=major&key=team&value=1&value=x") == 1
    rest.delete("/subjects/s/versions/3")
    rest.refused(40403, "GET", "/subjects/s/metadata?key=major&value=2")
    assert found("key=major&value=2&deleted=true") == 3


def test_format_resolved_inlines_avro_references(rest):
    rest.register("address", ADDRESS)
    stored = rest.post("/subjects/s/versions", addressed())
    resolved = rest.get("/schemas/ids/2?format=resolved")
    assert json.loads(resolved["schema"])["fields"][0]["type"] == json.loads(ADDRESS["schema"])
    assert (resolved["guid"], resolved["references"]) == (stored["guid"], stored["references"])
    assert rest.get("/schemas/ids/2?format=serialized")["schema"] == stored["schema"]


def test_format_serialized_goes_out_and_comes_back(rest):
    request = protobuf("message M { int32 n = 1; }")
    encoded = rest.post("/subjects/s/versions?format=serialized", request)["schema"]
    descriptor = FileDescriptorProto.FromString(base64.b64decode(encoded))
    assert descriptor.message_type[0].field[0].name == "n"
    for path in ["/schemas/ids/1", "/subjects/s/versions/1"]:
        assert rest.get(f"{path}?format=serialized")["schema"] == encoded
        assert rest.ok("GET", f"{path}/schema?format=serialized").text == encoded
    found = rest.post("/subjects/s?format=serialized", request | {"schema": encoded})
    assert (found["id"], found["schema"]) == (1, encoded)


def test_format_ignore_extensions(rest):
    declarations = "message M { extensions 5 to 9; } extend M { optional int32 n = 5; }"
    rest.register("s", protobuf(declarations, "proto2"))
    plain = rest.get("/schemas/ids/1?format=ignore_extensions")["schema"]
    assert plain == 'syntax = "proto2";\n\nmessage M {}\n'
