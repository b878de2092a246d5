"""Google's client for its managed schema registry, over REST."""

import json

import pytest
from google.api_core import exceptions
from google.auth.credentials import AnonymousCredentials
from google.cloud import managedkafka_schemaregistry_v1 as api

from support.schemas import field, numbered, protobuf, record

PARENT = "projects/p/locations/l"
DEPOT = f"{PARENT}/schemaRegistries/depot"
CONTEXT = f"{DEPOT}/contexts/eu"
SUBJECT = f"{CONTEXT}/subjects/s"


@pytest.fixture
def google(server):
    client = api.ManagedSchemaRegistryClient(
        transport="rest",
        credentials=AnonymousCredentials(),
        client_options={"api_endpoint": server.url},
    )
    request = {"parent": PARENT, "schema_registry_id": "depot", "schema_registry": {}}
    assert client.create_schema_registry(request).name == DEPOT
    return client


def plain(http_body):
    return json.loads(http_body.data)


def test_a_registrys_whole_life(google):
    assert DEPOT in [r.name for r in google.list_schema_registries(parent=PARENT).schema_registries]
    for number in (1, 2):
        request = {"parent": SUBJECT, "schema_type": "AVRO", **numbered(number)}
        assert google.create_version(request).id == number

    check = {"name": f"{CONTEXT}/compatibility/subjects/s/versions/latest", "verbose": True}
    assert google.check_compatibility(check | numbered(3)).is_compatible
    refusal = google.check_compatibility(check | record(field("sender")))
    assert not refusal.is_compatible
    assert "sender" in refusal.messages[0]

    assert google.get_version(name=f"{SUBJECT}/versions/latest").version_id == 2
    assert google.lookup_version({"parent": SUBJECT, **numbered(1)}).schema_id == 1
    first = f"{CONTEXT}/schemas/ids/1"
    assert google.get_schema(name=first).schema_payload == numbered(1)["schema"]
    assert google.get_raw_schema(name=first).data.decode() == numbered(1)["schema"]
    assert plain(google.list_contexts(parent=DEPOT)) == [".", ".eu"]
    assert plain(google.list_subjects(parent=CONTEXT)) == [":.eu:s"]
    assert plain(google.list_versions(parent=SUBJECT)) == [1, 2]
    assert len(google.get_context(name=CONTEXT).subjects) == 1
    assert len(google.get_schema_registry(name=DEPOT).contexts) == 2

    assert plain(google.delete_version(name=f"{SUBJECT}/versions/1")) == 1
    assert plain(google.delete_subject(name=SUBJECT)) == [2]
    assert plain(google.delete_subject({"name": SUBJECT, "permanent": True})) == [1, 2]
    google.delete_schema_registry(name=DEPOT)
    with pytest.raises(exceptions.NotFound, match="depot"):
        google.get_schema_registry(name=DEPOT)


def test_enums_travel_as_numbers(google, rest):
    schema = protobuf("message M {}")["schema"]
    google.create_version({"parent": SUBJECT, "schema_type": "PROTOBUF", "schema": schema})
    assert google.get_version(name=f"{SUBJECT}/versions/1").schema_type.name == "PROTOBUF"

    config, mode = f"{DEPOT}/config/s", f"{DEPOT}/mode/s"
    google.update_schema_config({"name": config, "compatibility": "FULL", "normalize": True})
    google.update_schema_config({"name": config, "compatibility": "NONE"})
    assert google.get_schema_config(name=config) == api.SchemaConfig(compatibility="NONE")
    google.update_schema_mode({"name": mode, "mode": "READONLY"})
    assert google.get_schema_mode(name=mode).mode.name == "READONLY"
    assert rest.get("/registries/depot/mode/s") == {"mode": "READONLY"}
