"""Fixtures for every suite. Each starts a real server and stops it afterwards."""

import pytest

from support.kafka import Kafka
from support.postgres import Postgres
from support.server import Server


@pytest.fixture
def start_server(tmp_path):
    """Call as `start_server(*flags, store=None, env=None)`; the default store is a new file."""
    servers = []

    def start(*flags, **options):
        servers.append(Server(tmp_path / f"server{len(servers)}", *flags, **options))
        return servers[-1].start()

    yield start
    for server in servers:
        server.kill()
        print(server.stderr.read_text()[-4000:])  # pytest shows it when the test has failed


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def rest(server):
    """A client of an empty registry."""
    return server.rest


@pytest.fixture(scope="session")
def kafka_of_the_session(tmp_path_factory):
    broker = Kafka(tmp_path_factory.mktemp("kafka"))
    yield broker
    broker.kill()


@pytest.fixture
def kafka(kafka_of_the_session):
    """Shared by all tests, so pick topic names of your own. A test may leave it stopped."""
    return kafka_of_the_session if kafka_of_the_session.running else kafka_of_the_session.start()


@pytest.fixture(scope="session")
def postgres_of_the_session():
    cluster = Postgres()
    yield cluster
    cluster.remove()


@pytest.fixture
def postgres(postgres_of_the_session):
    """Shared by all tests, so take a `new_database()`. A test may leave it stopped."""
    cluster = postgres_of_the_session
    return cluster if cluster.running else cluster.start()
