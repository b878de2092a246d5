"""Many registries in one server, under /registries and under Google's paths."""

import base64
import json
from pathlib import Path

import pytest

from support.schemas import numbered

GOOGLE = "/v1/projects/p/locations/l/schemaRegistries"
ALT = "%24alt=json%3Benum-encoding%3Dint"


@pytest.fixture
def depot(rest):
    rest.post("/registries", {"name": "depot"})
    return rest.under("/registries/depot")


def test_a_registry_is_created_described_and_deleted(rest):
    empty = {"name": "depot", "contexts": ["."], "subjects": 0, "versions": 0}
    assert rest.get("/registries") == ["default"]
    assert rest.post("/registries", {"name": "depot"}) == empty
    assert rest.get("/registries") == ["default", "depot"]
    assert rest.get("/registries/depot") == empty
    assert "depot" in rest.refused(40990, "POST", "/registries", {"name": "depot"})
    assert rest.delete("/registries/depot") == {}
    assert rest.get("/registries") == ["default"]


def test_registries_share_nothing(server, rest, depot):
    rest.register("s", numbered(1))
    assert [depot.register(s, numbered(n)) for s, n in [("s", 2), ("s", 3)]] == [1, 2]
    depot.under("/contexts/eu").register("t", numbered(4))
    depot.put("/config", {"compatibility": "FULL"})
    server.restart()
    assert depot.get("/schemas/ids/1")["schema"] == numbered(2)["schema"]
    assert depot.get("/config") == {"compatibilityLevel": "FULL"}
    assert rest.get("/config") == {"compatibilityLevel": "BACKWARD"}
    assert rest.get("/subjects") == rest.get("/registries/default/subjects") == ["s"]
    described = {"name": "depot", "contexts": [".", ".eu"], "subjects": 2, "versions": 3}
    assert rest.get("/registries/depot") == described


def test_deleting_a_registry_with_schemas_needs_force(server, rest, depot):
    depot.register("s", numbered(1))
    assert "force" in rest.refused(40991, "DELETE", "/registries/depot")
    assert depot.get("/subjects") == ["s"]
    rest.delete("/registries/depot?force=true")
    depot.refused(40490, "GET", "/subjects")

    server.restart()
    rest.post("/registries", {"name": "depot"})
    assert depot.get("/subjects?deleted=true") == []
    assert depot.register("s", numbered(2)) == 2


def test_the_default_registry_stays(rest):
    rest.refused(42205, "DELETE", "/registries/default?force=true")
    rest.refused(40990, "POST", "/registries", {"name": "default"})


def test_unknown_registries_and_bad_names(rest):
    for method, path in [("GET", ""), ("DELETE", ""), ("GET", "/subjects")]:
        assert "nowhere" in rest.refused(40490, method, f"/registries/nowhere{path}")
    rest.refused(40490, "POST", "/registries/nowhere/subjects/s/versions", numbered(1))
    for name in ["", "a/b", "a b", "..", "x" * 300]:
        rest.refused(42290, "POST", "/registries", {"name": name})
    assert rest.get("/registries") == ["default"]


def test_idle_registries_cost_no_thread_or_descriptor(server, rest, depot):
    def held(kind):
        return len(list(Path(f"/proc/{server.process.pid}/{kind}").iterdir()))

    threads, descriptors = held("task"), held("fd")
    for number in range(1000):
        rest.post("/registries", {"name": f"r{number}"})
    assert held("task") <= threads + 2
    assert held("fd") <= descriptors + 10


def test_google_paths_reach_the_same_registries(rest):
    created = rest.post(GOOGLE, {"schemaRegistryId": "depot", "schemaRegistry": {}})
    assert created["name"] == "projects/p/locations/l/schemaRegistries/depot"
    assert created in rest.get(GOOGLE)["schemaRegistries"]
    rest.under(f"{GOOGLE}/depot").register("s", numbered(1))
    assert rest.get("/registries/depot/subjects") == ["s"]
    assert rest.get("/v1/projects/other/locations/else/schemaRegistries/depot/subjects") == ["s"]
    rest.refused(40490, "GET", f"{GOOGLE}/nowhere/subjects")


def test_google_paths_name_the_level_both_ways(rest, depot):
    both = {"compatibility": "BACKWARD", "compatibilityLevel": "BACKWARD"}
    assert rest.get(f"{GOOGLE}/depot/config") == both


def test_google_paths_take_options_in_the_body(rest, depot):
    google = rest.under(f"{GOOGLE}/depot")
    google.register("s", numbered(1))
    check = "/compatibility/subjects/s/versions/1"
    assert google.post(check, numbered(2, verbose=True))["messages"] == []
    google.delete("/subjects/s")
    assert google.post("/subjects/s", numbered(1, deleted=True))["id"] == 1


def test_googles_own_client_gets_its_envelopes(rest, depot):
    depot.register("s", numbered(1))
    wrapped = rest.get(f"{GOOGLE}/depot/subjects?{ALT}")
    assert wrapped["contentType"] == "application/json"
    assert json.loads(base64.b64decode(wrapped["data"])) == ["s"]
    error = rest.request("GET", f"{GOOGLE}/depot/subjects/x/versions?{ALT}").json
    assert error["error_code"] == 40401
    assert error["error"] == {"code": 404, "message": error["message"], "status": "NOT_FOUND"}
