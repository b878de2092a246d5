"""Config and mode, at every scope."""

import pytest

from support.schemas import avro, json_schema, numbered, properties

GLOBAL = ":.__GLOBAL:"


@pytest.mark.parametrize(
    ("route", "written", "read", "default", "values"),
    [
        ("config", "compatibility", "compatibilityLevel", "BACKWARD",
         ["NONE", "FULL", "FORWARD", "FULL_TRANSITIVE"]),
        ("mode", "mode", "mode", "READWRITE", ["IMPORT", "READONLY", "READWRITE", "READONLY"]),
    ],
)  # fmt: skip
def test_the_narrowest_scope_wins(rest, route, written, read, default, values):
    def effective():
        subjects = ["s", ":.eu:s", ":.eu:other"]
        return [rest.get(f"/{route}/{s}?defaultToGlobal=true")[read] for s in subjects]

    everywhere, top, context, subject = values
    assert rest.get(f"/{route}") == rest.get(f"/{route}/{GLOBAL}") == {read: default}
    assert effective() == [default] * 3
    for scope, value, expected in [
        (GLOBAL, everywhere, [everywhere, everywhere, everywhere]),
        ("", top, [top, everywhere, everywhere]),
        (":.eu:", context, [top, context, context]),
        (":.eu:s", subject, [top, subject, context]),
    ]:
        assert rest.put(f"/{route}/{scope}", {written: value}) == {written: value}
        assert effective() == expected, scope
    assert rest.get(f"/{route}/:.:") == {read: top}


def test_absent_settings(rest):
    assert rest.refused(40408, "GET", "/config/s") == (
        "Subject 's' does not have subject-level compatibility configured"
    )
    assert rest.refused(40409, "GET", "/mode/s") == (
        "Subject 's' does not have subject-level mode configured"
    )
    rest.refused(40408, "GET", "/config/:.eu:")
    rest.refused(40401, "DELETE", "/config/s")
    rest.refused(40401, "DELETE", "/mode/s")
    assert rest.delete("/config") == {"compatibilityLevel": "BACKWARD"}
    assert rest.delete("/mode") == {"mode": "READWRITE"}


def test_put_config_changes_clears_and_keeps(rest):
    rest.put("/config/s", {"compatibility": "full", "normalize": False, "alias": "t"})
    change = {"alias": None, "compatibilityGroup": "g", "compatibilityLevel": "NONE"}
    kept = {"normalize": False, "compatibilityGroup": "g"}
    assert rest.put("/config/s", change) == kept | {"compatibility": "FULL"}
    assert rest.get("/config/s") == kept | {"compatibilityLevel": "FULL"}
    assert rest.delete("/config/s") == kept | {"compatibilityLevel": "FULL"}
    rest.refused(40408, "GET", "/config/s")


def test_every_config_field_is_kept(server):
    config = {
        "compatibilityPolicy": "LENIENT",
        "compatibilityGroup": "major",
        "alias": "t",
        "aliasForDeks": "u",
        "normalize": True,
        "validateFields": True,
        "validateNewSchemas": False,
        "validateRules": False,
        "defaultMetadata": properties(a="1"),
        "overrideMetadata": properties(b="2"),
        "defaultRuleSet": {"enableAt": "CLIENT"},
        "overrideRuleSet": {"enableAt": "NONE"},
    }
    assert server.rest.put("/config/s", config) == config
    assert server.restart().rest.get("/config/s") == config | {"compatibilityLevel": "BACKWARD"}


def test_config_records_are_not_merged(rest):
    rest.put("/config", {"normalize": True})
    assert rest.put("/config/s", {"compatibilityPolicy": "SLOPPY"}) == {}
    assert rest.get("/config/s?defaultToGlobal=true") == {"compatibilityLevel": "BACKWARD"}


def test_invalid_settings(rest):
    assert "full_transitive" in rest.refused(42203, "PUT", "/config", {"compatibility": "SOME"})
    assert "READONLY" in rest.refused(42204, "PUT", "/mode", {"mode": "SOME"})
    for spelling in ["FORWARD", "forward"]:
        message = rest.refused(42204, "PUT", "/mode/s", {"mode": spelling})
        assert message == "Forward mode only supported on global level"


def test_a_mode_is_echoed_as_sent_and_removed_by_null(rest):
    assert rest.put("/mode/s", {"mode": "readonly"}) == {"mode": "readonly"}
    assert rest.get("/mode/s") == {"mode": "READONLY"}
    rest.put("/mode/s", {"mode": None})
    rest.refused(40409, "GET", "/mode/s")


@pytest.mark.parametrize("mode", ["READONLY", "READONLY_OVERRIDE"])
def test_read_only_refuses_every_change(rest, mode):
    rest.register("s", numbered(1))
    rest.put("/config/s", {"compatibility": "FULL"})
    rest.put("/mode", {"mode": mode})
    assert "read-only mode" in rest.refused(42205, "POST", "/subjects/s/versions", numbered(2))
    rest.refused(42205, "PUT", "/config", {"compatibility": "NONE"})
    for path in ["/subjects/s", "/subjects/s/versions/1", "/config/s"]:
        rest.refused(42205, "DELETE", path)
    assert rest.register("s", numbered(1)) == 1

    rest.put("/mode/s", {"mode": "READWRITE"})
    assert rest.register("s", numbered(2)) == 2


def test_a_recursive_delete_removes_the_modes_within_a_context(rest):
    rest.register(":.eu:s", numbered(1))
    for scope in [":.eu:s", "s"]:
        rest.put(f"/mode/{scope}", {"mode": "READONLY"})
    assert rest.delete("/mode/:.eu:?recursive=true") == {}
    rest.refused(40409, "GET", "/mode/:.eu:s")
    assert rest.delete("/mode/s") == {"mode": "READONLY"}


@pytest.mark.parametrize(("scope", "mode"), [("", "IMPORT"), (GLOBAL, "FORWARD")])
def test_import_takes_ids_and_versions_as_given(rest, scope, mode):
    path = "/subjects/s/versions"
    assert "not in import mode" in rest.refused(42205, "POST", path, avro("int", id=40))
    rest.put(f"/mode/{scope}", {"mode": mode})
    assert "not in read-write mode" in rest.refused(42205, "POST", path, avro("int"))
    assert rest.register("s", avro("int", id=40, version=7)) == 40
    assert rest.register("s", avro("string", id=20)) == 20
    assert rest.register("t", avro("int", id=30)) == 30
    assert rest.get(path) == [7, 8]
    assert "metadata" not in rest.get(f"{path}/7")
    assert rest.get("/schemas/ids/30")["schema"] == rest.get("/schemas/ids/40")["schema"]
    message = rest.refused(42205, "POST", path, avro("long", id=40))
    assert message.startswith("Overwrite new schema with id 40")

    rest.delete(f"/mode/{scope}")
    assert rest.register("v", avro("long")) == 41


def test_import_needs_an_empty_scope_or_force(rest):
    rest.register(":.eu:s", numbered(1))
    for scope in ["", ":.eu:", ":.eu:s"]:
        message = rest.refused(42205, "PUT", f"/mode/{scope}", {"mode": "IMPORT"})
        assert message.startswith("Cannot import since found existing subjects")
    rest.put("/mode/:.eu:empty", {"mode": "IMPORT"})
    rest.put("/mode/:.eu:?force=true", {"mode": "IMPORT"})
    rest.put("/mode/:.eu:s", {"mode": "IMPORT"})
    assert rest.delete("/subjects/:.eu:s") == [1]


def test_importing_a_soft_deleted_version_again_brings_it_back(server):
    rest = server.rest
    rest.put("/mode", {"mode": "IMPORT"})
    rest.register("s", numbered(1, id=5, version=1))
    rest.delete("/subjects/s")
    assert rest.register("s", numbered(1, id=5, version=1)) == 5
    assert server.restart().rest.get("/subjects/s/versions") == [1]


def test_an_import_is_normalized_only_on_request(rest):
    rest.put("/config", {"normalize": True})
    rest.put("/mode", {"mode": "IMPORT"})
    sent = json_schema({"type": "string", "title": "T"})
    assert rest.post("/subjects/a/versions", sent | {"id": 1})["schema"] == sent["schema"]
    normalized = rest.post("/subjects/b/versions?normalize=true", sent | {"id": 2})
    assert normalized["schema"] == '{"title":"T","type":"string"}'


def test_an_import_is_repeated_harmlessly_where_a_subject_has_its_content_twice(rest):
    rest.put("/mode", {"mode": "IMPORT"})
    for schema_id in (5, 6, 5):
        assert rest.register("s", numbered(1, id=schema_id)) == schema_id
    assert rest.get("/subjects/s/versions") == [1, 2]
