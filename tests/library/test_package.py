"""What `cmake --install` gives a user: the program, the examples' needs, and a true manual."""

import re
import subprocess

import pytest
from confluent_kafka import Producer
from confluent_kafka.schema_registry import SchemaRegistryClient, header_schema_id_serializer
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

from support.process import PROJECT

OLDER_PARCEL = """{"type": "record", "name": "post.Parcel", "fields": [
    {"name": "grams", "type": "int"}, {"name": "code", "type": "string"}]}"""


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=200, **options)
    assert result.returncode == 0, result.stderr
    return result


def test_the_program_is_installed_and_the_library_has_no_server_in_it(prefix):
    assert "0.1" in output_of(prefix / "bin" / "cadastre", "--version").stdout
    library = next(prefix.glob("lib*/**/libcadastre.so"))
    symbols = output_of("nm", "--dynamic", "--demangle", library).stdout
    assert "cadastre::Client::create" in symbols
    assert not re.search(r"cadastre::http::|sqlite3_|rd_kafka_|PQconnect", symbols)


def test_the_examples_talk_through_a_broker(build, server, kafka):
    programs = build("examples")
    topic = "library-examples"
    place = server.url, kafka.bootstrap, topic

    serialize = AvroSerializer(
        SchemaRegistryClient({"url": server.url}),
        OLDER_PARCEL,
        conf={"schema.id.serializer": header_schema_id_serializer},
    )
    context = SerializationContext(topic, MessageField.VALUE, headers=[])
    older = serialize({"code": "P-0", "grams": 5}, context)
    producer = Producer({"bootstrap.servers": kafka.bootstrap})
    producer.produce(topic, older, headers=context.headers)
    producer.produce(topic, None, key="P-0")
    producer.produce(topic, b"plain text")
    assert producer.flush(60) == 0

    output_of(programs / "producer", *place)
    assert server.rest.get(f"/subjects/{topic}-value/versions") == [1, 2]
    consumed = output_of(programs / "consumer", *place, "5")
    assert consumed.stdout.splitlines() == [
        "P-0: 5 g, no note",
        "tombstone",
        "P-1: 1200 g, fragile",
        "P-2: 80 g, no note",
    ]
    assert "offset 2: The message has the wrong magic byte" in consumed.stderr


@pytest.mark.parametrize("page", ["library.md", "avro.md"])
def test_the_snippets_of_the_manual_compile(prefix, page):
    snippets = re.findall(r"```cpp\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.DOTALL)
    assert snippets
    flags = ["-std=c++20", "-fsyntax-only", "-Wall", "-Werror", f"-I{prefix / 'include'}"]
    for snippet in snippets:
        output_of("c++", *flags, "-x", "c++", "-", input=snippet)
