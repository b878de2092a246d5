"""What is installed serves a producer from outside the checkout."""

import subprocess

import pytest
from confluent_kafka import Producer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

from support import server
from support.server import BINARY


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def produce_through(url, kafka):
    serializer = AvroSerializer(SchemaRegistryClient({"url": url}), '"string"')
    value = serializer("hi", SerializationContext("installed", MessageField.VALUE))
    assert value == b"\0\0\0\0\1\4hi"
    failures = []
    producer = Producer({"bootstrap.servers": kafka.bootstrap})
    producer.produce("installed", value, on_delivery=lambda error, _: failures.append(error))
    producer.flush(60)
    assert failures == [None]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """The root under which the package is unpacked."""
    folder = tmp_path_factory.mktemp("deb")
    run("cpack", "--config", BINARY.parent / "CPackConfig.cmake", "-B", folder)
    (deb,) = folder.glob("cadastre_*.deb")
    assert "librdkafka1" in run("dpkg-deb", "--field", deb, "Depends").stdout
    run("dpkg-deb", "--extract", deb, folder / "root")
    return folder / "root"


def test_the_package(package, start_server, kafka, monkeypatch):
    monkeypatch.setattr(server, "BINARY", package / "usr/bin/cadastre")
    monkeypatch.chdir(package)
    produce_through(start_server("--config", "etc/cadastre/cadastre.toml").url, kafka)
    assert (
        "/usr/bin/cadastre serve" in (package / "lib/systemd/system/cadastre.service").read_text()
    )


def test_the_man_page(package):
    page = run("man", "--warnings", "--local-file", package / "usr/share/man/man1/cadastre.1.gz")
    assert page.stderr == ""
    assert "cadastre schema create" in page.stdout and "--max-body-bytes" in page.stdout


def test_cmake_install(tmp_path, start_server, kafka, monkeypatch):
    run("cmake", "--install", BINARY.parent, "--prefix", tmp_path / "prefix")
    monkeypatch.setattr(server, "BINARY", tmp_path / "prefix/bin/cadastre")
    monkeypatch.chdir(tmp_path)
    produce_through(start_server().url, kafka)
