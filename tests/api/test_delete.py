"""Soft and permanent deletes, and the references that stand in their way."""

import pytest

from support.schemas import ADDRESS, addressed, field, numbered, record, reference


@pytest.fixture
def three_versions(rest):
    for number in (1, 2, 3):
        rest.register("s", numbered(number))
    return rest


@pytest.fixture
def referenced(rest):
    rest.register("address", ADDRESS)
    rest.register("parcel", addressed())
    return rest


def test_a_version_is_deleted_in_two_steps(three_versions):
    rest, path = three_versions, "/subjects/s/versions/2"
    assert rest.refused(40407, "DELETE", f"{path}?permanent=true") == (
        "Subject 's' Version 2 was not deleted first before being permanently deleted"
    )
    assert rest.delete(path) == 2
    assert rest.refused(40406, "DELETE", path) == (
        "Subject 's' Version 2 was soft deleted.Set permanent=true to delete permanently"
    )
    assert rest.delete(f"{path}?permanent=true") == 2
    rest.refused(40402, "DELETE", path)
    rest.refused(40403, "GET", "/schemas/ids/2")
    assert rest.get("/subjects/s/versions?deleted=true") == [1, 3]


def test_a_subject_is_deleted_in_two_steps(three_versions):
    rest = three_versions
    rest.delete("/subjects/s/versions/1")
    assert rest.refused(40405, "DELETE", "/subjects/s?permanent=true") == (
        "Subject 's' was not deleted first before being permanently deleted"
    )
    assert rest.delete("/subjects/s?permanent=false") == [2, 3]
    assert rest.refused(40404, "DELETE", "/subjects/s") == (
        "Subject 's' was soft deleted.Set permanent=true to delete permanently"
    )
    assert rest.delete("/subjects/s?permanent=true") == [1, 2, 3]
    rest.refused(40401, "DELETE", "/subjects/s")
    rest.refused(40401, "DELETE", "/subjects/s/versions/1")


def test_latest_is_deleted_only_softly(three_versions):
    rest, path = three_versions, "/subjects/s/versions/latest"
    rest.refused(40407, "DELETE", f"{path}?permanent=true")
    assert [rest.delete(path) for _ in range(3)] == [3, 2, 1]
    rest.refused(40402, "DELETE", f"{path}?permanent=true")


def test_deleted_content_returns_under_its_id_as_a_new_version(three_versions):
    three_versions.delete("/subjects/s/versions/1")
    assert three_versions.register("s", numbered(1)) == 1
    assert three_versions.get("/subjects/s/versions?deleted=true") == [2, 3, 4]


def test_numbering_outlasts_a_soft_delete_but_not_a_permanent_one(three_versions):
    rest = three_versions
    rest.delete("/subjects/s")
    assert rest.post("/subjects/s/versions", {"schema": '"int"'})["version"] == 4
    rest.erase("/subjects/s")
    again = rest.post("/subjects/s/versions", numbered(1))
    assert (again["id"], again["version"]) == (5, 1)


def test_an_id_lives_while_any_subject_holds_it(three_versions):
    three_versions.register("other", numbered(1))
    three_versions.erase("/subjects/s")
    assert three_versions.get("/schemas/ids/1")["subject"] == "other"


@pytest.mark.parametrize("path", ["/subjects/s", "/subjects/s/versions/1"])
def test_settings_go_with_the_last_permanent_delete(rest, path):
    rest.register("s", numbered(1))
    rest.put("/config/s", {"compatibility": "FULL"})
    rest.put("/mode/s", {"mode": "READWRITE"})
    rest.delete(path)
    assert rest.get("/config/s") == {"compatibilityLevel": "FULL"}
    rest.delete(f"{path}?permanent=true")
    rest.refused(40408, "GET", "/config/s")
    rest.refused(40409, "GET", "/mode/s")


def test_references_resolve_recursively(referenced):
    shipment = record(field("p", "Parcel"), field("from", "Address"), name="Shipment")
    references = [reference("Parcel", "parcel")]
    assert referenced.register("shipment", shipment, references=references) == 3
    assert referenced.get("/schemas/ids/3")["references"] == references
    assert referenced.get("/subjects/address/versions/1/referencedby") == [2]


def test_version_minus_one_is_pinned_when_stored(referenced):
    stored = referenced.post("/subjects/s/versions", addressed(version=-1))
    assert (stored["id"], stored["references"]) == (2, [reference("Address", "address", 1)])


def test_a_reference_to_latest_follows_its_target(referenced):
    assert [referenced.register("s", addressed(version=-1)) for _ in range(2)] == [2, 2]
    referenced.register("address", record(name="Address"))
    stored = referenced.post("/subjects/s/versions", addressed(version=-1))
    assert stored["references"] == [reference("Address", "address", 2)]


@pytest.mark.parametrize(
    "broken",
    [reference("Address", "nowhere"), reference("Address", "address", 7), {"name": "Address"}],
)
def test_an_unresolved_reference_is_refused(referenced, broken):
    request = addressed() | {"references": [broken]}
    referenced.refused(42201, "POST", "/subjects/s/versions", request)


def test_a_new_schema_needs_live_references(referenced):
    referenced.delete("/subjects/parcel")
    referenced.delete("/subjects/address")
    referenced.refused(42201, "POST", "/subjects/s/versions", addressed(name="Letter"))
    assert referenced.post("/subjects/parcel?deleted=true", addressed())["id"] == 2


@pytest.mark.parametrize("path", ["/subjects/address", "/subjects/address/versions/1"])
def test_referrers_block_a_delete(referenced, path):
    rest, referrers = referenced, "/subjects/address/versions/1/referencedby"
    assert rest.refused(42206, "DELETE", path) == (
        "One or more references exist to the schema "
        "{magic=1,keytype=SCHEMA,subject=address,version=1}."
    )
    rest.delete("/subjects/parcel")
    rest.delete(path)
    assert (rest.get(referrers), rest.get(f"{referrers}?deleted=true")) == ([], [2])
    rest.refused(42206, "DELETE", f"{path}?permanent=true")
    rest.delete("/subjects/parcel?permanent=true")
    rest.delete(f"{path}?permanent=true")


def test_a_refused_subject_delete_changes_nothing(rest):
    rest.register("address", record(field("street"), field("city"), name="Address"))
    rest.register("address", ADDRESS)
    rest.register("parcel", addressed(version=2))
    rest.refused(42206, "DELETE", "/subjects/address")
    assert rest.get("/subjects/address/versions") == [1, 2]


def test_a_subject_delete_ignores_its_own_referrers(rest):
    rest.put("/config", {"compatibility": "NONE"})
    rest.register("s", ADDRESS)
    rest.register("s", addressed("s"))
    rest.refused(42206, "DELETE", "/subjects/s/versions/1")
    assert rest.erase("/subjects/s") == [1, 2]
