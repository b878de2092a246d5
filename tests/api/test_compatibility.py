"""The levels, the check routes and their messages."""

import pytest

from support.schemas import avro, field, json_schema, numbered, properties, protobuf, record

CHECK = "/compatibility/subjects/s/versions"


def is_compatible(rest, request, version=""):
    return rest.post(f"{CHECK}/{version}", request)["is_compatible"]


# History and candidate, as the types of one field. A reader may widen int to long to float.
CHANGES = {
    "widened": (["int"], "long"),
    "narrowed": (["long"], "int"),
    "unrelated": (["int"], "string"),
    "reads only the latest": (["float", "long"], "long"),
    "read only by the latest": (["int", "long"], "long"),
}
ACCEPTED = {
    "NONE": set(CHANGES),
    "BACKWARD": {"widened", "reads only the latest", "read only by the latest"},
    "BACKWARD_TRANSITIVE": {"widened", "read only by the latest"},
    "FORWARD": {"narrowed", "reads only the latest", "read only by the latest"},
    "FORWARD_TRANSITIVE": {"narrowed", "reads only the latest"},
    "FULL": {"reads only the latest", "read only by the latest"},
    "FULL_TRANSITIVE": set(),
}


@pytest.mark.parametrize("level", ACCEPTED)
def test_levels(rest, level):
    for change, (history, kind) in CHANGES.items():
        rest.put("/config/s", {"compatibility": "NONE"})
        for old in history:
            rest.register("s", record(field("n", old)))
        rest.put("/config/s", {"compatibility": level})
        candidate = record(field("n", kind, doc="new"))
        accepted = change in ACCEPTED[level]
        assert is_compatible(rest, candidate) == accepted, change
        status = rest.request("POST", "/subjects/s/versions", candidate).status
        assert status == (200 if accepted else 409), change
        rest.erase("/subjects/s")


def test_a_refusal_gives_its_reasons(rest):
    rest.register("s", record())
    candidate = record(field("sender"))
    assert rest.post(CHECK, candidate) == {"is_compatible": False}
    assert rest.post(f"{CHECK}?verbose=true", numbered(1))["messages"] == []
    reason, *rest_of_them = rest.post(f"{CHECK}?verbose=true", candidate)["messages"]
    assert reason.startswith("{errorType:'READER_FIELD_MISSING_DEFAULT_VALUE', description:'")
    assert "sender" in reason
    assert rest_of_them == [
        "{oldSchemaVersion: 1}",
        f"{{oldSchema: '{record()['schema']}'}}",
        "{validateFields: 'false', compatibility: 'BACKWARD'}",
    ]
    message = rest.refused(40901, "POST", "/subjects/s/versions", candidate)
    assert message.startswith(
        'Schema being registered is incompatible with an earlier schema for subject "s", '
        "details: [{errorType:'READER_FIELD_MISSING_DEFAULT_VALUE'"
    )
    assert message.endswith(", ".join(rest_of_them) + "]")


@pytest.mark.parametrize(
    ("old", "new", "start"),
    [
        (protobuf("message M { string a = 1; }"), protobuf("message M { double a = 1; }"),
         '{errorType:"FIELD_SCALAR_KIND_CHANGED", description:"'),
        (json_schema({"type": "string"}), json_schema({"type": "number"}),
         '{errorType:"TYPE_CHANGED", description:"'),
        (avro("string"), json_schema({"type": "string"}),
         "Incompatible because of different schema type"),
    ],
)  # fmt: skip
def test_messages_of_other_formats(rest, old, new, start):
    rest.register("s", old)
    assert rest.post(f"{CHECK}?verbose=true", new)["messages"][0].startswith(start)


def test_a_named_version_is_the_only_candidate(rest):
    rest.register("s", avro("int"))
    rest.register("s", avro("float"))
    rest.put("/config", {"compatibility": "BACKWARD_TRANSITIVE"})
    assert [is_compatible(rest, avro("long"), v) for v in (1, 2, "latest")] == [True, False, False]
    rest.delete("/subjects/s/versions/2")
    assert is_compatible(rest, avro("long"))
    rest.refused(40402, "POST", f"{CHECK}/2", avro("long"))


def test_checks_of_an_unknown_subject(rest):
    assert is_compatible(rest, avro("int"))
    assert is_compatible(rest, avro("int"), "latest")
    rest.refused(40402, "POST", f"{CHECK}/1", avro("int"))
    rest.refused(42202, "POST", f"{CHECK}/0", avro("int"))
    assert rest.get("/subjects") == []


def test_a_verbose_check_reports_an_invalid_schema_as_incompatible(rest):
    rest.register("s", avro("int"))
    rest.refused(42201, "POST", CHECK, avro("strng"))
    answer = rest.post(f"{CHECK}?verbose=true", avro("strng"))
    assert answer["is_compatible"] is False
    assert "strng" in answer["messages"][0]


def test_a_compatibility_group_narrows_the_candidates(rest):
    rest.put("/config/s", {"compatibilityGroup": "major"})
    rest.register("s", avro("long", metadata=properties(major="1")))
    rest.register("s", avro("string", metadata=properties(major="2")))
    assert is_compatible(rest, avro("double", metadata=properties(major="1")))
    rest.refused(40901, "POST", "/subjects/s/versions", avro("int", metadata=properties(major="1")))


def test_the_lenient_policy_lets_an_open_object_gain_a_property(rest):
    rest.register("s", json_schema({"type": "object"}))
    grown = json_schema({"type": "object", "properties": {"n": {"type": "integer"}}})
    assert not is_compatible(rest, grown)
    rest.put("/config/s", {"compatibilityPolicy": "LENIENT"})
    assert is_compatible(rest, grown)


def test_reserved_fields_hold_at_any_level(rest):
    def reserving(names):
        return {"properties": {"confluent:reserved": names}}

    rest.put("/config/s", {"compatibility": "NONE", "validateFields": True})
    rest.register("s", record(metadata=reserving("old,older")))
    path = "/subjects/s/versions"
    assert "older" in rest.refused(40901, "POST", path, record(field("older")))
    assert "older" in rest.refused(40901, "POST", path, numbered(1, metadata=reserving("old")))
    assert rest.register("s", record(field("new"))) == 2


def test_validate_fields_is_stricter_about_schemas(rest):
    dollars = json_schema({"type": "object", "properties": {"$$n": {}}})
    unlinkable = protobuf("enum E { ONE = 1; }")
    rest.put("/config/strict", {"validateFields": True})
    for subject, request in {"json": dollars, "protobuf": unlinkable}.items():
        rest.refused(42201, "POST", "/subjects/strict/versions", request)
        rest.register(subject, request)
