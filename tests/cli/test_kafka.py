"""`produce` and `consume` on a real broker, against Confluent's Python client and fastavro."""

import io
import json
import random
import signal
import struct
import subprocess
import uuid

import fastavro
import pytest
from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka import schema_registry as confluent
from confluent_kafka.admin import AdminClient, NewTopic
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from support.process import free_port
from support.schemas import avro, field, record

COUNT = record(field("n", "int"))
ALL = "--from-beginning --exit-at-end"


class Topic:
    def __init__(self, kafka, partitions):
        self.name = f"parcels-{uuid.uuid4().hex}"
        self.partitions = partitions
        self.config = {"bootstrap.servers": kafka.bootstrap}
        admin = AdminClient(self.config)
        admin.create_topics([NewTopic(self.name, partitions)])[self.name].result()

    def __str__(self):
        return f"{self.name} --bootstrap {self.config['bootstrap.servers']}"

    def send(self, *messages):
        """Each is a dict of Producer.produce's arguments."""
        producer = Producer(self.config)
        for message in messages:
            producer.produce(self.name, **message)
        assert producer.flush(60) == 0

    def read(self, count):
        consumer = Consumer(self.config | {"group.id": self.name, "fetch.wait.max.ms": 10})
        consumer.assign([TopicPartition(self.name, p, 0) for p in range(self.partitions)])
        messages = consumer.consume(count, timeout=60)
        consumer.close()
        assert len(messages) == count
        return messages


@pytest.fixture
def topic(kafka):
    return Topic(kafka, 1)


def as_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def from_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


PARCEL = {"sender": "Zoë", "grams": 250}
SCHEMAS = {
    "avsc": record(field("sender"), field("grams", "int"), name="post.Parcel"),
    "json": {"title": "post.Parcel", "type": "object", "required": ["sender"]},
    "proto": 'syntax = "proto3"; package post; message Stamp {}\n'
    "message Parcel { string sender = 1; int32 grams = 2; }",
}
STRATEGIES = {
    "topic": (confluent.topic_subject_name_strategy, ["{}-key", "{}-value"]),
    "record": (confluent.record_subject_name_strategy, ["post.Parcel"]),
    "topic-record": (confluent.topic_record_subject_name_strategy, ["{}-post.Parcel"]),
}
FRAMINGS = {
    "": confluent.prefix_schema_id_serializer,
    "--guid-header": confluent.header_schema_id_serializer,
}


def python_client(url, file, strategy, framing):
    """Confluent's serializer and deserializer for the schema, and PARCEL as they take it."""
    client = confluent.SchemaRegistryClient({"url": url})
    reading = {"subject.name.strategy": STRATEGIES[strategy][0]}
    writing = reading | {"schema.id.serializer": FRAMINGS[framing]}
    text = file.read_text()
    if file.suffix == ".avsc":
        return (
            AvroSerializer(client, text, conf=writing),
            AvroDeserializer(client, text, conf=reading),
            PARCEL,
        )
    if file.suffix == ".json":
        return (
            JSONSerializer(text, client, conf=writing),
            JSONDeserializer(text, None, client, reading),
            PARCEL,
        )
    subprocess.run(["protoc", "--descriptor_set_out=files", file.name], cwd=file.parent, check=True)
    files = descriptor_pb2.FileDescriptorSet.FromString((file.parent / "files").read_bytes())
    kind = message_factory.GetMessages(files.file, descriptor_pool.DescriptorPool())["post.Parcel"]
    return (
        ProtobufSerializer(kind, client, writing),
        ProtobufDeserializer(kind, reading, client),
        kind(**PARCEL),
    )


@pytest.mark.parametrize(
    ("strategy", "framing"), [*((name, "") for name in STRATEGIES), ("topic", "--guid-header")]
)
@pytest.mark.parametrize("ending", SCHEMAS)
def test_each_reads_what_the_other_wrote(cadastre, server, topic, ending, strategy, framing):
    name = f"parcel.{ending}"
    cadastre.write(name, SCHEMAS[ending])
    write, read, parcel = python_client(server.url, cadastre.folder / name, strategy, framing)
    options = "--{0}schema {1} --{0}strategy {2}"
    options += " --{0}record-name post.Parcel" if ending == "proto" else ""
    both = " ".join(options.format(prefix, name, strategy) for prefix in ["", "key-"])
    line = {"key": PARCEL, "value": PARCEL}
    cadastre(f"produce {topic} {both} {framing}", input=as_lines([line]))
    subjects = [subject.format(topic.name) for subject in STRATEGIES[strategy][1]]
    assert server.rest.get("/subjects") == subjects

    [message] = topic.read(1)
    assert bool(message.headers()) == bool(framing)
    for part, data in [("key", message.key()), ("value", message.value())]:
        assert read(data, SerializationContext(topic.name, part, message.headers())) == parcel

    headers = []
    parts = {part: write(parcel, SerializationContext(topic.name, part, headers)) for part in line}
    topic.send(parts | {"headers": headers})
    assert from_lines(cadastre(f"consume {topic} {ALL} --keys schema").stdout) == [line, line]


def test_the_schema_may_come_from_the_registry(cadastre, rest, topic):
    cadastre.write("count.avsc", COUNT)
    for options in ["", "--schema count.avsc --no-register"]:
        assert "not found" in cadastre.refused(f"produce {topic} {options}", input='{"n":0}')
    rest.register(f"{topic.name}-value", COUNT)
    rest.register(f"{topic.name}-value", record(field("n", "long")))
    rest.register("other", record(field("n", "int"), name="Other"))
    for options in ["", "--id 1", "--schema count.avsc --no-register", "--subject other"]:
        cadastre(f"produce {topic} {options}", input='{"n":0}')
    lines = from_lines(cadastre(f"consume {topic} {ALL} --details").stdout)
    assert [(line["offset"], line["schemaId"]) for line in lines] == list(enumerate([2, 1, 1, 3]))


@pytest.mark.parametrize(
    ("form", "key", "raw"), [("string", "é", b"\xc3\xa9"), ("base64", "/w==", b"\xff")]
)
def test_plain_keys_and_tombstones(cadastre, rest, topic, form, key, raw):
    rest.register(f"{topic.name}-value", COUNT)
    lines = [
        {"key": key, "value": None},
        {"key": None, "value": {"n": 1}},
        {"key": "", "value": None},
    ]
    cadastre(f"produce {topic} --keys {form}", input=as_lines(lines))
    sent = [(message.key(), message.value()) for message in topic.read(3)]
    assert sent == [(raw, None), (None, b"\0\0\0\0\1\2"), (b"", None)]
    assert from_lines(cadastre(f"consume {topic} {ALL} --keys {form}").stdout) == lines
    assert cadastre(f"consume {topic} --from-beginning -n 2").stdout == 'null\n{"n":1}\n'


def test_a_bad_line_is_reported_and_the_rest_are_sent(cadastre, rest, topic):
    rest.register(f"{topic.name}-value", avro("string"))
    lines = [b'\xef\xbb\xbf"a"', b"", b"7", b"{oops", b'"\xe9"', b'"%s"' % (b"x" * 5000), b'"z"']
    said = cadastre.refused(f"produce {topic} -X message.max.bytes=2000", b"\r\n".join(lines))
    *reports, summary = said.splitlines()
    assert [report.split()[2].strip(":,") for report in reports] == ["3", "4", "5", "6"]
    assert "Sent 2 messages" in summary
    assert "4 lines failed" in summary
    assert from_lines(cadastre(f"consume {topic} {ALL}").stdout) == ["a", "z"]


def test_a_line_that_the_broker_refuses_is_reported(cadastre, rest, topic):
    rest.register(f"{topic.name}-value", avro("string"))
    said = cadastre.refused(
        f"produce {topic} -X message.max.bytes=9000000", as_lines(["x" * 2**21])
    )
    assert "line 1: cannot deliver it" in said


def test_a_bad_message_is_reported_and_the_rest_are_printed(cadastre, rest, topic):
    rest.register("s", COUNT)
    values = [b"\0\0\0\0\1\2", b"{}", b"", b"\0\0\0\0\x09\2", b"\0\0\0\0\1", b"\0\0\0\0\1\4"]
    topic.send(*({"value": value} for value in values))
    result = cadastre(f"consume {topic} {ALL}", 2)
    assert from_lines(result.stdout) == [{"n": 1}, {"n": 2}]
    assert [n for n in range(6) if f"partition 0, offset {n}:" in result.stderr] == [1, 2, 3, 4]


def test_a_group_resumes_and_skips_nothing_while_the_registry_is_down(cadastre, server, kafka):
    topic = Topic(kafka, 3)
    server.rest.register(f"{topic.name}-value", avro("int"))
    lines = as_lines({"key": str(n), "value": n} for n in range(30))
    cadastre(f"produce {topic} --keys string", input=lines)
    consume = f"consume {topic} {ALL} --group {topic.name}"
    first = from_lines(cadastre(f"{consume} --max-messages 10").stdout)
    server.stop()
    cadastre.refused(f"{consume} --retries 0")
    server.start()
    assert sorted(first + from_lines(cadastre(consume).stdout)) == list(range(30))
    assert cadastre(consume).stdout == ""


def test_following_prints_each_line_at_once_and_ends_on_a_signal(cadastre, rest, topic):
    rest.register("s", avro("int"))
    with cadastre.start(f"consume {topic} --from-beginning", stdout=subprocess.PIPE) as process:
        try:
            topic.send({"value": b"\0\0\0\0\1\2"})
            assert process.stdout.readline() == b"1\n"
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_reading_to_the_end_gives_up_on_a_silent_broker(cadastre, rest, kafka, topic):
    rest.register("s", avro("string"))
    # A batch for each message, and too many for the pipe: most are still unread at the first line.
    value = b"\0\0\0\0\1" + fastavro_bytes("string", "x" * 600_000)
    topic.send(*[{"value": value}] * 10)
    line = f"consume {topic} {ALL} --timeout 2 -X queued.min.messages=1"
    with cadastre.start(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        kafka.process.send_signal(signal.SIGSTOP)
        try:
            _, said = process.communicate(timeout=60)
        finally:
            kafka.process.send_signal(signal.SIGCONT)
            process.kill()
    assert process.returncode == 2
    assert b"nothing has come for 2 s" in said


def test_kafka_mistakes_are_named(cadastre, kafka, topic):
    assert "--bootstrap" in cadastre.refused("consume parcels")
    assert "no.such.setting" in cadastre.refused(f"produce {topic} -X no.such.setting=1")
    down = f"127.0.0.1:{free_port()}"
    assert down in cadastre.refused(f"produce parcels -b {down} --timeout 0.5")
    cadastre.write("kafka.properties", f"\ufeff# test\r\nbootstrap.servers = {kafka.bootstrap}\r\n")
    assert "Unknown topic" in cadastre.refused("consume absent -e --properties kafka.properties")


class RandomAvro:
    """Makes a type together with a function that gives values of it."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"lab.T{number}" for number in range(10**6))

    def integer(self, bits):
        half = 2 ** self.random.choice([3, bits // 2, bits - 1])
        return self.random.choice([-half, half - 1, self.random.randrange(-half, half)])

    def real(self, code):
        value = struct.unpack(code, self.random.randbytes(struct.calcsize(code)))[0]
        return value if abs(value) < float("inf") else -0.0

    def text(self):
        return "".join(self.random.choices('az "\\/\0\n\x7fé\u2028€😀', k=self.random.randrange(6)))

    def some(self):
        return range(self.random.randrange(4))

    def primitives(self):
        return {
            "null": lambda: None,
            "boolean": lambda: self.random.random() < 0.5,
            "int": lambda: self.integer(32),
            "long": lambda: self.integer(64),
            "float": lambda: self.real("f"),
            "double": lambda: self.real("d"),
            "string": self.text,
            "bytes": lambda: self.random.randbytes(self.random.randrange(6)),
        }

    def make(self, kind, depth):
        if kind in self.primitives():
            return kind, self.primitives()[kind]
        named = {"type": kind, "name": next(self.names)}
        if kind == "enum":
            return named | {"symbols": list("ABC")}, lambda: self.random.choice("ABC")
        if kind == "fixed":
            return named | {"size": 3}, lambda: self.random.randbytes(3)
        if kind == "union":
            kinds = self.random.sample(["null", "long", "string", "array", "record"], 3)
            branches = [self.make(branch, depth) for branch in kinds]
            return [b[0] for b in branches], lambda: self.random.choice(branches)[1]()
        if kind == "record":
            parts = {f"f{n}": self.any(depth - 1) for n in range(self.random.randint(2, 7))}
            schema = named | {"fields": [field(name, part[0]) for name, part in parts.items()]}
            return schema, lambda: {name: part[1]() for name, part in parts.items()}
        item, value = self.any(depth - 1)
        if kind == "array":
            return {"type": kind, "items": item}, lambda: [value() for _ in self.some()]
        return {"type": kind, "values": item}, lambda: {self.text(): value() for _ in self.some()}

    def any(self, depth):
        nested = ["union", "record", "array", "map"] * 2 if depth > 0 else []
        return self.make(self.random.choice([*self.primitives(), "enum", "fixed", *nested]), depth)


def fastavro_bytes(schema, value):
    data = io.BytesIO()
    fastavro.schemaless_writer(data, schema, value)
    return data.getvalue()


def standard_json(schema, value):
    """Avro's JSON encoding, for the types that RandomAvro makes."""
    if isinstance(schema, list):
        branch = next(
            branch for branch in schema if fastavro.validate(value, branch, raise_errors=False)
        )
        name = branch if isinstance(branch, str) else branch.get("name", branch["type"])
        return None if value is None else {name: standard_json(branch, value)}
    if isinstance(value, bytes):
        return value.decode("latin-1")
    if isinstance(value, list):
        return [standard_json(schema["items"], item) for item in value]
    if isinstance(value, dict):
        kinds = {part["name"]: part["type"] for part in schema.get("fields", [])}
        return {k: standard_json(kinds.get(k) or schema["values"], v) for k, v in value.items()}
    return value


@pytest.mark.parametrize("seed", range(12))
def test_random_avro_data_agrees_with_fastavro(cadastre, rest, topic, seed):
    schema, make_value = RandomAvro(seed).make("record", 4)
    rest.register(f"{topic.name}-value", avro(schema))
    values = [make_value() for _ in range(40)]
    expected = [b"\0\0\0\0\1" + fastavro_bytes(schema, value) for value in values]
    topic.send(*({"value": data} for data in expected))
    decoded = cadastre(f"consume {topic} {ALL}").stdout
    cadastre(f"produce {topic}", input=decoded)
    cadastre(f"produce {topic}", input=as_lines(standard_json(schema, value) for value in values))
    assert [message.value() for message in topic.read(3 * len(values))] == expected * 3
