"""What clients of several nodes can count on, on either store."""

import os
import signal
import subprocess

from support.cluster import Cluster, await_writes, catalog
from support.process import wait_until
from support.schemas import field, numbered, record


def test_a_write_through_one_node_is_on_every_node_at_once(cluster):
    for number in range(1, 31):
        node = cluster.nodes[number % 3]
        schema = numbered(number)
        schema_id = node.rest.register("parcels", schema)
        first, second = cluster.others(node)
        assert first.rest.get(f"/schemas/ids/{schema_id}")["schema"] == schema["schema"]
        assert second.rest.get("/subjects/parcels/versions/latest")["id"] == schema_id
        assert node.rest.get("/subjects/parcels/versions")[-1] == number
    for number, node in enumerate(cluster.nodes, 1):
        node.rest.erase(f"/subjects/parcels/versions/{number}")
        for other in cluster.others(node):
            other.rest.refused(40402, "GET", f"/subjects/parcels/versions/{number}")


def test_every_node_gives_the_same_answers_to_writes(cluster):
    for number, node in enumerate(cluster.nodes):
        subject = f"a/é .. %2F?{number}"
        node.rest.register(subject, record(field("a")))
        assert subject in node.rest.get("/subjects")
        node.rest.register("parcels", record(field("a")))
        node.rest.refused(40901, "POST", "/subjects/parcels/versions", record(field("a", "int")))
        node.rest.refused(40401, "DELETE", "/subjects/absent")
        answer = node.rest.ok("PUT", f"/config/{number}", {"compatibility": "FULL"})
        assert answer.json == {"compatibility": "FULL"}
        assert answer.headers.get_all("Content-Type") == ["application/vnd.schemaregistry.v1+json"]
        assert len(answer.headers.get_all("X-Request-ID")) == 1


def test_a_further_registry_is_on_every_node(cluster, start_server):
    cluster.nodes[1].rest.post("/registries", {"name": "team"})
    assert cluster.nodes[2].rest.under("/registries/team").register("parcels", numbered(1)) == 1
    for node in [*cluster.nodes, start_server(store=cluster.store)]:
        assert node.rest.get("/registries/team/subjects") == ["parcels"]
        assert node.rest.get("/subjects") == []


def test_a_write_is_held_while_the_writer_stops_or_crashes(cluster):
    first = cluster.writer()
    first.stop()
    assert cluster.others(first)[0].rest.register("parcels", numbered(1)) == 1
    second = cluster.writer() if cluster.has_leader else cluster.nodes[1]
    second.kill()
    (last,) = (node for node in cluster.nodes if node.running)
    assert last.rest.register("parcels", numbered(2)) == 2


def expect_outage(node, schema_id):
    node.rest.refused(503, "POST", "/subjects/other/versions", numbered(99))
    node.rest.refused(503, "GET", "/schemas/ids/99")
    assert node.rest.get(f"/schemas/ids/{schema_id}")["schema"] == numbered(1)["schema"]
    assert node.rest.get("/subjects/parcels/versions/latest")["id"] == schema_id


def processes_of(engine):
    if hasattr(engine, "bootstrap"):
        return [engine.process.pid]
    postmaster = (engine.folder / "data" / "postmaster.pid").read_text().split()[0]
    children = subprocess.check_output(["ps", "-o", "pid=", "--ppid", postmaster], text=True)
    return [int(pid) for pid in [postmaster, *children.split()]]


def test_reads_go_on_while_the_store_hangs_or_is_down(start_server, engine):
    cluster = Cluster(start_server, engine, size=2)
    schema_id = cluster.nodes[0].rest.register("parcels", numbered(1))
    before = catalog(cluster.nodes[1].rest)

    hung = processes_of(engine)
    try:
        for pid in hung:
            os.kill(pid, signal.SIGSTOP)
        for node in cluster.nodes:
            expect_outage(node, schema_id)
    finally:
        for pid in hung:
            os.kill(pid, signal.SIGCONT)
    for node in cluster.nodes:
        await_writes(node)

    engine.kill()
    for node in cluster.nodes:
        expect_outage(node, schema_id)
    cluster.nodes[0].stop()
    engine.start()
    survivor = cluster.nodes[1]
    await_writes(survivor)
    assert catalog(survivor.rest) == before
    wait_until(lambda: "answers again" in survivor.stderr.read_text(), "the recovery in the log")
