"""Confluent's Python serializers, producing and consuming through a real broker."""

import json
import subprocess

import pytest
from confluent_kafka.schema_registry import (
    Schema,
    SchemaReference,
    header_schema_id_serializer,
    record_subject_name_strategy,
    topic_record_subject_name_strategy,
    topic_subject_name_strategy,
)
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.common.schema_registry_client import (
    AssociationCreateOrUpdateInfo,
    AssociationCreateOrUpdateRequest,
)
from confluent_kafka.schema_registry.error import SchemaRegistryError
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from support.schemas import field

ORDER = {"orderId": 7, "customerName": "Zoë", "productName": "Kiln", "quantity": 2, "price": 9.5}
DATED_ORDER = ORDER | {"orderDate": "2024-05-01"}

STRATEGIES = pytest.mark.parametrize(
    ("strategy", "subject"),
    [
        (topic_subject_name_strategy, "{topic}-value"),
        (record_subject_name_strategy, "shop.Order"),
        (topic_record_subject_name_strategy, "{topic}-shop.Order"),
    ],
)


def avro_order(*extra_fields):
    kinds = {int: "int", str: "string", float: "double"}
    fields = [field(name, kinds[type(value)]) for name, value in ORDER.items()]
    order = {"type": "record", "namespace": "shop", "name": "Order"}
    return json.dumps(order | {"fields": [*fields, *extra_fields]})


AVRO_V1 = avro_order()
AVRO_V2 = avro_order(field("orderDate", default="unknown"))


def refusal(action, *arguments):
    with pytest.raises(SchemaRegistryError) as caught:
        action(*arguments)
    return caught.value.error_code


@STRATEGIES
def test_avro_evolves(new_client, topic, strategy, subject):
    conf = {"subject.name.strategy": strategy}
    topic.produce(AvroSerializer(new_client(), AVRO_V1, conf=conf), ORDER)
    topic.produce(AvroSerializer(new_client(), AVRO_V2, conf=conf), DATED_ORDER)
    assert new_client().get_versions(subject.format(topic=topic.name)) == [1, 2]

    assert topic.consume(AvroDeserializer(new_client(), AVRO_V1, conf=conf)) == [ORDER, ORDER]
    assert topic.consume(AvroDeserializer(new_client(), AVRO_V2, conf=conf)) == [
        ORDER | {"orderDate": "unknown"},
        DATED_ORDER,
    ]


def test_a_field_without_a_default_is_forward_but_not_backward(new_client, topic):
    topic.produce(AvroSerializer(new_client(), AVRO_V1), ORDER)
    serializer = AvroSerializer(new_client(), avro_order(field("orderDate")))
    assert refusal(topic.produce, serializer, DATED_ORDER) == 40901
    new_client().set_compatibility(f"{topic.name}-value", "FORWARD")
    topic.produce(serializer, DATED_ORDER)
    assert topic.consume(AvroDeserializer(new_client(), AVRO_V1)) == [ORDER, ORDER]


def test_a_producer_that_may_not_register_looks_its_schema_up(new_client, topic):
    serializer = AvroSerializer(new_client(), AVRO_V1, conf={"auto.register.schemas": False})
    assert refusal(topic.produce, serializer, ORDER) == 40401
    new_client().register_schema(f"{topic.name}-value", Schema(AVRO_V1, "AVRO"))
    topic.produce(serializer, ORDER)
    assert topic.consume(AvroDeserializer(new_client())) == [ORDER]


def test_the_guid_travels_in_a_header(new_client, topic):
    conf = {"schema.id.serializer": header_schema_id_serializer}
    topic.produce(AvroSerializer(new_client(), AVRO_V1, conf=conf), ORDER)
    assert topic.consume(AvroDeserializer(new_client())) == [ORDER]


ADDRESS_PROTO = 'syntax = "proto3"; package shop; message Address { string city = 1; }'
ORDER_PROTO = """
syntax = "proto3";
package shop;
import "google/protobuf/timestamp.proto";
import "shop/address.proto";
message Receipt { int32 orderId = 1; }
message Order {
  message Gift { string note = 1; }
  int32 orderId = 1;
  string customerName = 2;
  string productName = 3;
  int32 quantity = 4;
  double price = 5;
  Address shipTo = 6;
  Gift gift = 7;
  google.protobuf.Timestamp paid = 8;
  map<string, string> labels = 9;
  optional bool urgent = 10;
  %s
}
"""
DETAILS = {
    "shipTo": {"city": "Oslo"},
    "gift": {"note": "Enjoy"},
    "paid": {"seconds": 1},
    "labels": {"lane": "2"},
    "urgent": False,
}


@pytest.fixture
def protobuf_order(tmp_path):
    """Compiles the Order class, in a pool of its own so that versions can coexist."""

    def compile_with(extra_field=""):
        (tmp_path / "shop").mkdir(exist_ok=True)
        (tmp_path / "shop/address.proto").write_text(ADDRESS_PROTO)
        (tmp_path / "order.proto").write_text(ORDER_PROTO % extra_field)
        protoc = ["protoc", "--include_imports", "--descriptor_set_out=files", "order.proto"]
        subprocess.run(protoc, cwd=tmp_path, check=True)
        files = descriptor_pb2.FileDescriptorSet.FromString((tmp_path / "files").read_bytes())
        return message_factory.GetMessages(files.file, descriptor_pool.DescriptorPool())[
            "shop.Order"
        ]

    return compile_with


@STRATEGIES
def test_protobuf_evolves(new_client, topic, protobuf_order, strategy, subject):
    conf = {"subject.name.strategy": strategy}
    old, new = protobuf_order(), protobuf_order("string orderDate = 11;")
    topic.produce(ProtobufSerializer(old, new_client(), conf), old(**ORDER, **DETAILS))
    topic.produce(ProtobufSerializer(new, new_client(), conf), new(**DATED_ORDER, **DETAILS))
    subject = subject.format(topic=topic.name)
    assert new_client().get_versions(subject) == [1, 2]
    assert set(new_client().get_subjects()) == {subject, "shop/address.proto"}

    read_by_old = topic.consume(ProtobufDeserializer(old, conf, new_client()))
    for order in read_by_old:
        order.DiscardUnknownFields()
    assert read_by_old == [old(**ORDER, **DETAILS)] * 2
    read_by_new = topic.consume(ProtobufDeserializer(new, conf, new_client()))
    assert read_by_new == [new(**ORDER, **DETAILS), new(**DATED_ORDER, **DETAILS)]


def test_a_nested_protobuf_message_is_found_by_its_indexes(new_client, topic, protobuf_order):
    gift = protobuf_order()(**DETAILS).gift
    topic.produce(ProtobufSerializer(type(gift), new_client()), gift)
    lookup_only = {"auto.register.schemas": False}
    topic.produce(ProtobufSerializer(type(gift), new_client(), lookup_only), gift)
    assert topic.consume(ProtobufDeserializer(type(gift), {}, new_client())) == [gift, gift]


def test_a_protobuf_string_cannot_become_a_double(new_client, topic, protobuf_order):
    old, new = protobuf_order("string total = 11;"), protobuf_order("double total = 11;")
    topic.produce(ProtobufSerializer(old, new_client()), old(total="19"))
    assert refusal(topic.produce, ProtobufSerializer(new, new_client()), new(total=19)) == 40901


def test_json_schema_with_a_reference(new_client, any_registry, topic):
    url = any_registry.url
    address = {"type": "object", "properties": {"city": {"type": "string"}}}
    order = {"title": "Order", "type": "object", "properties": {"to": {"$ref": "address.json"}}}
    new_client(url).register_schema("address", Schema(json.dumps(address), "JSON"))
    schema = Schema(json.dumps(order), "JSON", [SchemaReference("address.json", "address", 1)])
    topic.produce(JSONSerializer(schema, new_client(url)), {"to": {"city": "Oslo"}})
    deserializer = JSONDeserializer(None, schema_registry_client=new_client(url))
    assert topic.consume(deserializer) == [{"to": {"city": "Oslo"}}]
    assert any_registry.get("/subjects/address/versions/1/referencedby") == [2]


def associate(client, topic, **association):
    info = AssociationCreateOrUpdateInfo(association_type="value", **association)
    request = AssociationCreateOrUpdateRequest(topic.name, "cluster", "id-1", "topic", [info])
    return client.create_association(request)


def test_the_default_strategy_finds_an_associated_subject(server, new_client, topic):
    def associated(*filters):
        found = new_client().get_associations_by_resource_name(topic.name, *filters)
        return [association.subject for association in found]

    client = new_client()
    client.register_schema("orders", Schema(AVRO_V1, "AVRO"))
    created = associate(client, topic, subject="orders", lifecycle="WEAK")
    assert (created.resource_id, created.associations[0].subject) == ("id-1", "orders")
    server.restart()
    assert associated("-") == associated("cluster", "topic", ["value"]) == ["orders"]
    assert associated("elsewhere") == associated("-", "topic", ["key"]) == []

    topic.produce(AvroSerializer(new_client(), AVRO_V2), DATED_ORDER)
    assert topic.consume(AvroDeserializer(new_client())) == [DATED_ORDER]
    assert (client.get_subjects(), client.get_versions("orders")) == (["orders"], [1, 2])

    assert refusal(client.delete_subject, "orders") == 40904
    client.delete_associations("id-1", "topic", ["value"])
    assert associated("-") == []
    assert client.delete_subject("orders") == [1, 2]


def test_a_strong_association_brings_and_takes_its_subject(new_client, topic):
    client = new_client()
    associate(client, topic, subject="orders", lifecycle="STRONG", schema=Schema(AVRO_V1, "AVRO"))
    assert client.get_subjects() == ["orders"]
    client.delete_associations("id-1", cascade_lifecycle=True)
    assert client.get_subjects() == []
