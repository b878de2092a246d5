"""The typed serializers read what Confluent's Python client wrote, and it reads what they wrote."""

import base64
import importlib
import json
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal
from uuid import UUID

import pytest
from confluent_kafka import schema_registry
from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from support.process import PROJECT

PROTOS = PROJECT / "tests" / "library" / "programs"
HEADER = "__value_schema_id"
FRAMINGS = {
    "prefix": schema_registry.prefix_schema_id_serializer,
    "header": schema_registry.header_schema_id_serializer,
}


@pytest.fixture
def new_client(server):
    """A reader needs a client of its own, or it finds the writer's schema in the cache."""
    return lambda: SchemaRegistryClient({"url": server.url})


def message_named(rest, framed):
    """Python's deserializer does not mind indexes that lead to another message, so follow them."""
    if framed[0] == 0:
        path, indexes = f"ids/{int.from_bytes(framed[1:5])}", framed[5:]
    else:
        path, indexes = f"guids/{UUID(bytes=framed[1:17])}", framed[17:]
    serialized = rest.get(f"/schemas/{path}?format=serialized")["schema"]
    file = FileDescriptorProto.FromString(base64.b64decode(serialized))
    count, outer, inner = (zigzag // 2 for zigzag in indexes[:3])
    assert count == 2
    return file.message_type[outer].nested_type[inner].name


@pytest.fixture
def relay(driver, server):
    """Sends a record from Python through the library, and returns what Python then reads."""

    def send(record, serialize, deserialize, **options):
        sent = SerializationContext("in", MessageField.VALUE, headers=[])
        payload = serialize(record, sent), dict(sent.headers).get(HEADER, b"")
        result = driver("relay", server.url, payload, **{"topic": "out"} | options)
        if result.error:
            raise RuntimeError(result.error)
        data, header = result.fields
        assert bool(header) == (options.get("framing") == "header")
        if options["kind"] != "avro":
            assert message_named(server.rest, header or data) == record.DESCRIPTOR.name
        headers = [(HEADER, header)] if header else []
        return deserialize(data, SerializationContext("out", MessageField.VALUE, headers))

    return send


def avro_parcel(*fields):
    money = {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}
    shared = [
        {"name": "fees", "type": {"type": "map", "values": "double"}},
        {"name": "posted", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "value", "type": money},
    ]
    return json.dumps({"type": "record", "name": "post.Parcel", "fields": [*fields, *shared]})


@pytest.mark.parametrize("framing", FRAMINGS)
def test_avro_structs(relay, new_client, rest, framing):
    rest.register("van", '{"type":"enum","name":"post.Van","symbols":["RED"]}')
    older = avro_parcel(
        {"name": "van", "type": "post.Van"},
        {"name": "label", "type": "string"},
        {"name": "grams", "type": "int"},
    )
    newer = avro_parcel(
        {"name": "grams", "type": "long"},
        {"name": "code", "type": "string", "aliases": ["label"]},
        {"name": "note", "type": ["string", "null"], "default": "none"},
    )
    serialize = AvroSerializer(
        new_client(),
        Schema(older, "AVRO", [SchemaReference("post.Van", "van", 1)]),
        conf={"schema.id.serializer": FRAMINGS[framing]},
    )
    kept = {
        "fees": {"tøll": 2.5},
        "posted": datetime(2024, 2, 29, 12, 0, 0, 125_000, UTC),
        "value": Decimal("-1234.56"),
    }
    parcel = kept | {"van": "RED", "label": "P-1", "grams": 300}
    options = {"kind": "avro", "schema": newer, "framing": framing}
    read = relay(parcel, serialize, AvroDeserializer(new_client()), **options)
    assert read == kept | {"grams": 301, "code": "P-1", "note": "none"}


@pytest.fixture(scope="module")
def parcel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    files = PROTOS.glob("post/*.proto")
    subprocess.run(["protoc", f"-I{PROTOS}", f"--python_out={folder}", *files], check=True)
    sys.path.insert(0, str(folder))
    yield importlib.import_module("post.parcel_pb2").Load.Parcel(
        grams=300,
        to={"street": "Åsgatan", "place": {"city": "Lund"}},
        posted={"seconds": 1_700_000_000},
        labels={"speed": "slow"},
        note="",
    )
    sys.path.remove(str(folder))


@pytest.fixture
def relay_parcel(relay, new_client, parcel):
    """Expects the parcel to come back one gram heavier."""

    def send(framing="prefix", kind="generated", normalize=False, **options):
        settings = {"schema.id.serializer": FRAMINGS[framing]}
        serialize = ProtobufSerializer(type(parcel), new_client(), settings)
        deserialize = ProtobufDeserializer(type(parcel), {}, new_client())
        options |= {"framing": framing, "kind": kind, "normalize": normalize}
        read = relay(parcel, serialize, deserialize, **options)
        read.grams -= 1
        assert read == parcel

    return send


@pytest.mark.parametrize("kind", ["generated", "dynamic"])
@pytest.mark.parametrize("framing", FRAMINGS)
def test_protobuf_messages(relay_parcel, rest, kind, framing):
    relay_parcel(framing, kind=kind)
    assert rest.get("/subjects/out-value/versions/1")["references"] == [
        {"name": path, "subject": path, "version": 1}
        for path in ["post/address.proto", "post/place.proto"]
    ]


def test_protobuf_under_normalization(relay_parcel):
    relay_parcel(normalize=True)


@pytest.mark.parametrize("choice", ["lookup", "latest"])
def test_protobuf_finds_the_schema_that_python_registered(relay_parcel, rest, choice):
    relay_parcel(topic="in", choice=choice)
    with pytest.raises(RuntimeError, match="Subject 'out-value' not found"):
        relay_parcel(topic="out", choice=choice)
    assert rest.get("/subjects") == ["in-value", "post/address.proto", "post/place.proto"]
