"""Data contracts: metadata, rule sets and tags."""

import pytest

from support.schemas import field, json_schema, numbered, properties, protobuf, record, rule

REGISTER = "/subjects/s/versions"
TAGS = "/subjects/s/versions/latest/tags"


def tagged(path, *tags):
    return [{"schemaEntity": {"entityPath": path, "entityType": "sr_field"}, "tags": list(tags)}]


def rule_names(answer):
    return [each["name"] for each in answer["ruleSet"]["domainRules"]]


def test_metadata_comes_back_sorted_and_is_part_of_the_content(rest):
    metadata = {"tags": {"f1": ["B", "A"]}, "properties": {"z": "1", "a": "2"}, "sensitive": ["z"]}
    assert rest.register("s", numbered(1)) == 1
    assert rest.register("s", numbered(1, metadata=metadata)) == 2
    stored = rest.get("/schemas/ids/2")["metadata"]
    assert stored == metadata | {"tags": {"f1": ["A", "B"]}}
    assert list(stored["properties"]) == ["a", "z"]


def test_absent_metadata_and_rules_are_inherited(rest):
    contract = {"metadata": properties(team="post"), "ruleSet": {"domainRules": [rule("r")]}}
    rest.register("s", numbered(1, **contract))
    second = rest.post(REGISTER, numbered(2))
    assert (second["metadata"], rule_names(second)) == (contract["metadata"], ["r"])
    assert rest.post("/subjects/s", numbered(2))["version"] == 2
    assert rest.register("s", numbered(2)) == 2
    third = rest.post(REGISTER, numbered(3, metadata={}, ruleSet={}))
    assert (third["metadata"], third["ruleSet"]) == ({}, {})


def test_defaults_yield_to_the_request_and_the_request_to_overrides(rest):
    config = {
        "defaultMetadata": properties(a="default", b="default"),
        "overrideMetadata": properties(c="override"),
        "defaultRuleSet": {"domainRules": [rule("both", expr="default"), rule("default")]},
        "overrideRuleSet": {"domainRules": [rule("override")]},
    }
    rest.put("/config", config)
    request = numbered(
        1,
        metadata=properties(b="request", c="request"),
        ruleSet={"domainRules": [rule("both", expr="request")]},
    )
    stored = rest.post(REGISTER, request)
    assert stored["metadata"] == properties(a="default", b="request", c="override")
    assert rule_names(stored) == ["default", "both", "override"]
    assert stored["ruleSet"]["domainRules"][1]["expr"] == "request"
    assert rest.register("s", request) == rest.post("/subjects/s", request)["id"] == 1


@pytest.mark.parametrize(
    "rule_set",
    [
        {"domainRules": [rule("r")], "encodingRules": [rule("r")]},
        {"domainRules": [{"type": "CEL"}]},
        {"domainRules": [{"name": "r"}]},
        {"domainRules": [rule("r" * 257)]},
        {"domainRules": [rule("1st")]},
        {"domainRules": [rule("a b")]},
        {"domainRules": [rule("r", mode="UPGRADE")]},
        {"migrationRules": [rule("r")]},
        {"domainRules": [rule("r", mode="WRITE", onFailure="ERROR,NONE")]},
    ],
)
def test_invalid_rule_sets_change_nothing(rest, rule_set):
    rest.refused(42210, "POST", REGISTER, numbered(1, ruleSet=rule_set))
    rest.refused(42210, "PUT", "/config/s", {"defaultRuleSet": rule_set})
    assert rest.get("/subjects") == []
    rest.refused(40408, "GET", "/config/s")


@pytest.mark.parametrize(
    ("request_body", "path", "marker"),
    [
        (record(field("sender")), "Parcel.sender", "confluent:tags"),
        (protobuf("message Parcel { string sender = 1; }"), "Parcel.sender", "field_meta"),
        (json_schema({"type": "object", "properties": {"sender": {"type": "string"}}}),
         "object.sender", "confluent:tags"),
    ],
)  # fmt: skip
def test_tags_are_added_found_and_removed(rest, request_body, path, marker):
    rest.register("s", request_body)
    added = rest.post(TAGS, {"newVersion": 2, "tagsToAdd": tagged(path, "PII", "SECRET")})
    assert added["version"] == 2
    assert added["metadata"] == {"properties": {"confluent:version": "2"}}
    assert marker in added["schema"]
    for route in [f"{REGISTER}/2?findTags=PII", "/schemas/ids/2?findTags=*"]:
        assert rest.get(route)["schemaTags"] == tagged(path, "PII", "SECRET")
    assert "schemaTags" not in rest.get(f"{REGISTER}/2?findTags=OTHER")

    rest.post(TAGS, {"newVersion": 3, "tagsToRemove": tagged(path, "PII")})
    assert rest.get(f"{REGISTER}/3?findTags=*")["schemaTags"] == tagged(path, "SECRET")
    rest.refused(42201, "POST", TAGS, {"newVersion": 4, "tagsToAdd": tagged("No.where", "PII")})
    rest.refused(42201, "POST", TAGS, {"newVersion": 3, "tagsToAdd": tagged(path, "PII")})


def test_register_adds_and_propagates_tags(rest):
    pii = tagged("Parcel.sender", "PII")
    rest.register("s", record(field("sender"), schemaTagsToAdd=pii))
    rest.register("s", record(field("sender"), field("x", default=""), propagateSchemaTags=True))
    assert rest.get(f"{REGISTER}/2?findTags=PII")["schemaTags"] == pii


def test_the_tags_route_edits_rules(rest):
    rest.register("s", numbered(1, ruleSet={"domainRules": [rule("a"), rule("b")]}))
    edit = {"newVersion": 2, "rulesToMerge": {"domainRules": [rule("c")]}, "rulesToRemove": ["a"]}
    rest.refused(42210, "POST", TAGS, edit | {"ruleSet": {"domainRules": [rule("d")]}})
    assert rule_names(rest.post(TAGS, edit)) == ["b", "c"]


def test_an_empty_kind_of_rule_is_the_default_one(rest):
    request = numbered(1, ruleSet={"domainRules": [rule("check", kind="", mode="")]})
    assert [rest.register("a", request) for _ in range(2)] == [1, 1]


def test_tags_propagate_past_a_dropped_field(rest):
    tagged = [field(name, **{"confluent:tags": ["PII"]}) for name in "abc"]
    rest.register("a", record(*tagged))
    rest.register("a", record(field("a"), field("c"), propagateSchemaTags=True))
    stored = rest.get("/subjects/a/versions/2")["schema"]
    assert stored == record(tagged[0], tagged[2])["schema"]


def test_a_lookup_inherits_metadata_that_is_empty(rest):
    rest.register("s", numbered(1, metadata={}))
    assert rest.post("/subjects/s", numbered(1))["metadata"] == {}


def test_an_association_with_only_a_schema_gets_a_frozen_subject_of_its_own(rest):
    resource = {"resourceName": "parcels", "resourceNamespace": "eu", "resourceId": "t1"}
    rest.post("/associations", resource | {"associations": [{"schema": numbered(1)}]})
    (made,) = rest.get("/associations/resources/t1")
    assert (made["subject"], made["lifecycle"]) == (":.eu:parcels-value", "STRONG")
    rest.refused(40908, "POST", "/subjects/:.eu:parcels-value/versions", numbered(2))


def test_tags_in_the_definitions_of_an_object(rest):
    line = {"type": "object", "properties": {"sku": {"type": "string"}}}
    rest.register("s", json_schema({"type": "object", "definitions": {"Line": line}}))
    rest.post(TAGS, {"tagsToAdd": tagged("object.definitions.Line.object.sku", "PII")})
    found = rest.get("/schemas/ids/2?findTags=PII")["schemaTags"]
    assert found == tagged("object.definitions.Line.object.sku", "PII")
