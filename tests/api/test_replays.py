"""The requests of clients that these tests cannot install, with the fields that each reads."""

import pytest

from support.rest import MEDIA_TYPE, Rest
from support.schemas import ADDRESS, addressed, field, numbered, protobuf, record, reference

JAVA_HEADERS = {
    "Accept": "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2",
    "Content-Type": MEDIA_TYPE,
    "Confluent-Accept-Unknown-Properties": "true",
    "User-Agent": "Java/17.0.15",
}


@pytest.fixture
def java(server):
    return Rest(server.url, JAVA_HEADERS)


def test_java_protobuf_producer_and_consumer(java):
    associations = "/associations/resources/-/parcels?resourceType=topic&associationType=value"
    assert java.get(associations) == []

    address = protobuf("package post; message Address { string street = 1; }", references=[])
    imported = "/subjects/post%2Faddress.proto"
    java.post(f"{imported}/versions?normalize=false", address)
    version = java.post(f"{imported}?normalize=false&deleted=false", address)["version"]
    parcel = protobuf(
        """package post; import "post/address.proto"; import "google/protobuf/timestamp.proto";
        message Parcel { .post.Address to = 1; .google.protobuf.Timestamp sent = 2; }""",
        references=[reference("post/address.proto", "post/address.proto", version)],
    )
    registered = java.post("/subjects/parcels-value/versions?normalize=false", parcel)

    by_id = java.get(f"/schemas/ids/{registered['id']}?fetchMaxId=false&subject=parcels-value")
    by_guid = java.get(f"/schemas/guids/{registered['guid']}")
    for read in (by_id, by_guid):
        assert (read["schemaType"], read["references"]) == ("PROTOBUF", parcel["references"])
    assert "message Address" in java.get(f"{imported}/versions/1?deleted=true")["schema"]


def test_java_consumer_of_deleted_schemas_under_another_subject(java):
    java.register("address", ADDRESS)
    java.register("post.Parcel", addressed())
    java.delete("/subjects/post.Parcel?permanent=false")
    java.delete("/subjects/address?permanent=false")
    read = java.get("/schemas/ids/2?fetchMaxId=false&subject=parcels-value")
    assert read["references"] == addressed()["references"]
    assert java.get("/subjects/address/versions/1?deleted=true")["schema"] == ADDRESS["schema"]


def test_gradle_plugin(java):
    def check(request):
        path = "/compatibility/subjects/s/versions/latest?normalize=false&verbose=true"
        return java.post(path, request)

    assert java.put("/config/s", {"compatibility": "FULL"}) == {"compatibility": "FULL"}
    assert check(numbered(1))["is_compatible"]
    assert java.post("/subjects/s/versions?normalize=true", numbered(1))["id"] == 1
    assert check(numbered(2))["is_compatible"]
    refusal = check(record(field("sender")))
    assert not refusal["is_compatible"]
    assert "sender" in refusal["messages"][0]
    assert java.get("/subjects?deleted=false") == ["s"]
    assert java.get("/subjects/s/versions/latest?deleted=false")["schema"] == numbered(1)["schema"]


def test_franz_go_create_schema(server):
    go = Rest(server.url + "/contexts/eu", {"Accept": MEDIA_TYPE})
    registered = go.register("s", numbered(1))
    assert go.get(f"/schemas/ids/{registered}/versions") == [{"subject": ":.eu:s", "version": 1}]
    assert go.get("/subjects/:.eu:s/versions/1")["id"] == registered


def test_user_interfaces_probe_config_and_mode(rest):
    level = {"compatibilityLevel": "BACKWARD"}
    assert rest.get("/config") == rest.get("/config/s?defaultToGlobal=true") == level
    assert rest.get("/mode") == {"mode": "READWRITE"}
