"""The topics themselves: other registries' records, compaction, aborted writes and refusals."""

import socket
import struct

import pytest
from confluent_kafka import Consumer, KafkaError, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, ConfigResource, NewTopic

from support.cluster import await_writes, catalog, new_topic
from support.process import wait_until
from support.schemas import compact, numbered
from support.server import run_cadastre

COMPACTED = {"cleanup.policy": "compact"}
COMPACTED_AT_ONCE = COMPACTED | {
    "segment.ms": "50",
    "min.cleanable.dirty.ratio": "0",
    "delete.retention.ms": "0",
}


class Topic:
    def __init__(self, kafka, name=None):
        self.kafka = kafka
        self.name = name or new_topic()
        self.store = f"kafka://{kafka.bootstrap}/{self.name}"
        self.settings = {"bootstrap.servers": kafka.bootstrap}
        self.admin = AdminClient(self.settings)

    @property
    def system(self):
        return Topic(self.kafka, f"{self.name}-cadastre-system")

    def exists(self):
        return self.name in self.admin.list_topics(timeout=30).topics

    def create(self, config=COMPACTED, partitions=1):
        wanted = NewTopic(self.name, partitions, 1, config=config)
        self.admin.create_topics([wanted])[self.name].result()
        wait_until(self.exists, "the topic")
        return self

    def delete(self):
        self.admin.delete_topics([self.name])[self.name].result()
        wait_until(lambda: not self.exists(), "the topic to go")

    def append(self, *records, producer=None, headers=None):
        """Each record is a key and a value; a dictionary goes as JSON."""
        producer = Producer(self.settings) if producer is None else producer
        failures = []
        for pair in records:
            key, value = (compact(part) if isinstance(part, dict) else part for part in pair)
            producer.produce(
                self.name, value, key, headers=headers, on_delivery=lambda e, _: failures.append(e)
            )
        producer.flush(30)
        assert failures == [None] * len(records)
        return self

    def read(self, isolation="read_committed"):
        settings = {"group.id": "test", "isolation.level": isolation, "enable.partition.eof": True}
        consumer = Consumer(self.settings | settings | {"fetch.wait.max.ms": 20})
        consumer.assign([TopicPartition(self.name, 0, -2)])
        records = []
        while not (message := consumer.poll(30)).error():
            records.append((message.key().decode(), message.value() and message.value().decode()))
        assert message.error().code() == KafkaError._PARTITION_EOF
        consumer.close()
        return records

    def latest(self, isolation="read_committed"):
        return {key: value for key, value in dict(self.read(isolation)).items() if value}


@pytest.fixture
def topic(kafka):
    return Topic(kafka)


def schema_key(subject, version, **more):
    return {"keytype": "SCHEMA", "subject": subject, "version": version, "magic": 1} | more


def schema_value(subject, version, number, **more):
    place = {"subject": subject, "version": version, "id": number}
    return place | numbered(number) | {"deleted": False} | more


def version(subject, version, number, **key):
    return schema_key(subject, version, **key), schema_value(subject, version, number)


def ids_by_version(rest, query=""):
    return {(v["subject"], v["version"]): v["id"] for v in rest.get(f"/schemas{query}")}


def refusal(store):
    result = run_cadastre("serve", "--listen", "127.0.0.1:0", "--store", store)
    assert result.returncode == 2, result.stderr
    return result.stderr


def test_writes_confluents_records_to_a_topic_that_it_made_rightly(start_server, topic):
    rest = start_server(store=topic.store).rest
    rest.register("parcels", numbered(1))
    rest.register("gone", numbered(2))
    rest.erase("/subjects/gone")
    rest.put("/config", {"compatibility": "FULL"})
    rest.post("/registries", {"name": "team"})
    rest.under("/registries/team").register("elsewhere", numbered(3))

    assert {key for key, _ in topic.read()} == {
        '{"keytype":"NOOP","magic":0}',
        '{"keytype":"SCHEMA","subject":"parcels","version":1,"magic":1}',
        '{"keytype":"SCHEMA","subject":"gone","version":1,"magic":1}',
        '{"keytype":"CONFIG","magic":0}',
    }
    for name in (topic.name, topic.system.name, f"{topic.name}-cadastre-registry-team"):
        (described,) = topic.admin.describe_configs([ConfigResource("topic", name)]).values()
        assert described.result()["cleanup.policy"].value == "compact"
        assert len(topic.admin.list_topics(name, timeout=30).topics[name].partitions) == 1


def test_loads_confluents_topic_and_reports_bad_records_by_offset(start_server, topic):
    topic.create().append(
        ({"keytype": "NOOP", "magic": 0}, None),
        version("parcels", 1, 1, magic=0),
        version("parcels", 2, 7),
        version("retired", 1, 3),
        (
            {"keytype": "DELETE_SUBJECT", "subject": "retired", "magic": 0},
            {"subject": "retired", "version": 1},
        ),
        ({"keytype": "CONFIG", "subject": None, "magic": 0}, {"compatibilityLevel": "FULL"}),
        ("not JSON", "{}"),
        ({"keytype": "FUTURE", "magic": 0}, "{}"),
        (schema_key("broken", 1), '{"id":'),
        (schema_key("clash", 1), schema_value("clash", 1, 7) | numbered(8)),
        (schema_key("never-there", 4), None),
    )
    server = start_server(store=topic.store)
    assert ids_by_version(server.rest) == {("parcels", 1): 1, ("parcels", 2): 7}
    assert ("retired", 1) in ids_by_version(server.rest, "?deleted=true")
    assert server.rest.get("/config")["compatibilityLevel"] == "FULL"
    assert server.rest.register("parcels", numbered(9)) == 8
    log = server.stderr.read_text()
    assert [n for n in range(11) if f"at offset {n} " in log] == [6, 7, 8, 9]


def test_loads_karapaces_topic(start_server, topic):
    def legacy_key(subject):
        return {"subject": subject, "version": 1, "magic": 1, "keytype": "SCHEMA"}

    topic.create().append(
        (legacy_key("parcels"), schema_value("parcels", 1, 1)),
        (legacy_key("gone"), schema_value("gone", 1, 2, deleted=True)),
        (legacy_key("gone"), b""),
        headers={"X-Registry-Version": "5.0.0"},
    )
    rest = start_server(store=topic.store).rest
    assert ids_by_version(rest, "?deleted=true") == {("parcels", 1): 1}
    rest.erase("/subjects/parcels")
    assert topic.latest() == {}


@pytest.mark.parametrize("copied", [False, True])
def test_loads_redpandas_topic(start_server, topic, copied):
    topic.create().append(
        version("parcels", 1, 1, seq=0, node=0),
        version("loser", 1, 2, seq=0, node=1),
        version("retired", 1, 3, seq=2, node=1),
        (
            {"keytype": "DELETE_SUBJECT", "subject": "retired", "magic": 0, "seq": 3, "node": 0},
            {"subject": "retired"},
        ),
    )
    rest = start_server(*["--kafka-ignore-seq"] * copied, store=topic.store).rest
    assert rest.get("/subjects") == ["loser"] * copied + ["parcels"]


def test_compaction_changes_nothing_and_frees_no_id(start_server, topic):
    topic.create(COMPACTED_AT_ONCE).append(version("old", 1, 1, magic=0))
    topic.system.create(COMPACTED_AT_ONCE)
    server = start_server(store=topic.store)
    rest = server.rest
    highest = [rest.register(f"s{number % 3}", numbered(number)) for number in range(2, 12)][-1]
    rest.delete("/subjects/s1")
    rest.erase("/subjects/s2")
    rest.erase("/subjects/old")
    before = catalog(rest)

    def compacted():
        await_writes(server)  # The cleaner leaves the newest segment alone.
        return not any('"s2"' in key or '"old"' in key for key, _ in topic.read())

    wait_until(compacted, "compaction")
    assert catalog(server.restart().rest) == before
    assert rest.register("new", numbered(99)) == highest + 1


def test_a_takeover_undoes_what_a_crashed_leader_left_open(start_server, topic):
    server = start_server(store=topic.store)
    server.rest.register("kept", numbered(1))
    before = catalog(server.rest)
    server.stop()
    crashed = Producer(topic.settings | {"transactional.id": f"cadastre-{topic.name}"})
    crashed.init_transactions(30)
    crashed.begin_transaction()
    half_a_write = [(schema_key("kept", 1), None), version("half", 1, 2)]
    topic.append(*half_a_write, producer=crashed, headers={"cadastre": "fenced"})
    assert topic.latest("read_uncommitted") != topic.latest()

    await_writes(server.start())
    assert catalog(server.rest) == before
    assert topic.latest("read_uncommitted") == topic.latest()


def test_an_unfenced_leader_goes_on_after_half_a_write(start_server, topic):
    server = start_server("--kafka-unfenced", store=topic.store)
    server.rest.register("kept", numbered(1))
    server.stop()
    topic.append(version("half", 1, 2), headers={"cadastre": "unfenced"})
    await_writes(server.start())
    assert server.rest.register("new", numbered(3)) == 3


def test_warns_of_field_encryption(start_server, topic):
    rules = {"domainRules": [{"name": "hide", "type": "ENCRYPT"}]}
    topic.create().append((schema_key("pii", 1), schema_value("pii", 1, 1, ruleSet=rules)))
    assert "no registry of encryption keys" in start_server(store=topic.store).stderr.read_text()


def test_a_mistyped_url_is_not_echoed():
    assert "hunter2" not in refusal("postgresql:/user:hunter2@localhost/db")


def test_follows_another_writer_and_stops_writing_until_a_restart(start_server, topic):
    server = start_server(store=topic.store)
    server.rest.register("ours", numbered(1))
    topic.append(version("theirs", 1, 2))
    assert server.rest.get("/subjects") == ["ours", "theirs"]
    message = server.rest.refused(50001, "POST", "/subjects/next/versions", numbered(3))
    assert "Another program" in message
    assert server.restart().rest.register("next", numbered(3)) == 3


@pytest.mark.parametrize(
    ("config", "partitions", "cause"),
    [
        ({"cleanup.policy": "delete"}, 1, "cleanup.policy=delete"),
        ({"cleanup.policy": "compact,delete"}, 1, "cleanup.policy=compact,delete"),
        (COMPACTED | {"unclean.leader.election.enable": "true"}, 1, "unclean"),
        (COMPACTED, 2, "2 partitions"),
    ],
)
def test_refuses_a_topic_that_could_lose_schemas(topic, config, partitions, cause):
    assert cause in refusal(topic.create(config, partitions).store)
    assert not topic.system.exists()


def test_refuses_a_topic_that_has_lost_schemas_until_told_to_go_on(start_server, topic):
    server = start_server(store=topic.store)
    server.rest.register("parcels", numbered(1))
    server.stop()
    topic.delete()
    assert "tombstone with the key cadastre/end/default" in refusal(topic.store)
    assert not topic.exists()
    topic.system.append(("cadastre/end/default", None))
    server.start().rest.register("again", numbered(2))
    assert server.rest.get("/subjects") == ["again"]


def test_the_schemas_outlive_the_system_topic(start_server, topic):
    server = start_server(store=topic.store)
    team = server.rest.under("/registries/team")
    server.rest.post("/registries", {"name": "team"})
    for rest in (server.rest, team):
        rest.register("parcels", numbered(1))
    server.stop()
    topic.system.delete()
    assert server.start().rest.register("parcels", numbered(2)) == 2
    server.rest.post("/registries", {"name": "team"})
    assert team.get("/subjects") == ["parcels"]


class SrMember:
    """Holds a group with the protocol type of Confluent's registry, which no Python client has."""

    def __init__(self, kafka, group):
        self.broker = socket.create_connection(("127.0.0.1", kafka.port), timeout=30)
        self.group = self.string(group.encode())
        wait_until(self.join, "the group's coordinator")

    @staticmethod
    def string(text):
        return struct.pack(">h", len(text)) + text

    def ask(self, api, api_version, body):
        request = struct.pack(">hhi", api, api_version, 0) + self.string(b"") + body
        self.broker.sendall(struct.pack(">i", len(request)) + request)
        (size,) = struct.unpack(">i", self.broker.recv(4))
        return self.broker.recv(size)[4:]

    def join(self):
        self.ask(10, 0, self.group)  # FindCoordinator, which makes the broker set one up
        timeouts = struct.pack(">ii", 120_000, 120_000)
        protocols = struct.pack(">i", 1) + self.string(b"v0") + struct.pack(">i", 0)
        body = self.group + timeouts + self.string(b"") + self.string(b"sr") + protocols
        answer = self.ask(11, 2, body)  # JoinGroup
        if answer[4:6] != b"\0\0":
            return False
        leader = answer[10 + len(self.string(b"v0")) :]
        self.member = leader[: 2 + int.from_bytes(leader[:2])]
        return True

    def leave(self):
        assert self.ask(13, 1, self.group + self.member)[4:6] == b"\0\0"  # LeaveGroup
        self.broker.close()


def test_only_reads_while_confluent_holds_the_group(start_server, topic):
    topic.create().append(version("theirs", 1, 1))
    confluent = SrMember(topic.kafka, topic.name)
    flags = ["--kafka-property", f"group.id={topic.name}", "--forward-timeout-seconds", "0.5"]
    server = start_server(*flags, store=topic.store)
    wait_until(lambda: "serves reads only" in server.stderr.read_text(), "the warning")

    topic.append(version("theirs", 2, 2))
    assert server.rest.register("theirs", numbered(2)) == 2
    assert "no node leads" in server.rest.refused(503, "PUT", "/config", {"compatibility": "FULL"})
    confluent.leave()
    await_writes(server)
    assert server.rest.register("theirs", numbered(3)) == 3
