import uuid

import pytest
from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.serialization import MessageField, SerializationContext

REGISTRY_PATHS = {
    "root": "",
    "named": "/registries/depot",
    "google": "/v1/projects/p/locations/l/schemaRegistries/depot",
}


class Topic:
    """A new topic of one partition on the real broker."""

    def __init__(self, kafka):
        self.name = f"orders-{uuid.uuid4().hex}"
        self.config = {"bootstrap.servers": kafka.bootstrap}
        self.producer = Producer(self.config)
        self.length = 0

    def context(self, headers=None):
        return SerializationContext(self.name, MessageField.VALUE, headers)

    def produce(self, serializer, value):
        context = self.context(headers=[])
        self.producer.produce(self.name, serializer(value, context), headers=context.headers)
        assert self.producer.flush(60) == 0
        self.length += 1

    def consume(self, deserializer):
        """Everything produced so far."""
        consumer = Consumer(self.config | {"group.id": self.name, "fetch.wait.max.ms": 10})
        consumer.assign([TopicPartition(self.name, 0, 0)])
        messages = consumer.consume(self.length, timeout=60)
        consumer.close()
        return [deserializer(m.value(), self.context(m.headers())) for m in messages]


@pytest.fixture
def topic(kafka):
    return Topic(kafka)


@pytest.fixture
def new_client(server):
    """Makes Confluent's Python client. A new one has an empty cache, and so must ask the server."""
    return lambda url=server.url: SchemaRegistryClient({"url": url})


@pytest.fixture(params=REGISTRY_PATHS)
def any_registry(rest, request):
    """An empty registry, under each kind of URL in turn."""
    rest.post("/registries", {"name": "depot"})
    return rest.under(REGISTRY_PATHS[request.param])
