"""Metrics, liveness and readiness."""

import time

from prometheus_client.parser import text_string_to_metric_families

from support.schemas import field, numbered, record


def metric(rest, name, **labels):
    families = text_string_to_metric_families(rest.ok("GET", "/metrics").text)
    samples = [sample for family in families for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def test_requests_refusals_and_sizes_are_counted(rest):
    rest.register("orders", numbered(1))
    rest.refused(40901, "POST", "/subjects/orders/versions", record(field("new")))
    for _ in range(3):
        rest.get("/schemas/ids/1")
    rest.refused(404, "GET", "/label%22%7D%0A")
    by_id = "/schemas/ids/{id}"
    assert metric(rest, "cadastre_requests_total", route=by_id, status="200") == 3
    assert metric(rest, "cadastre_request_seconds_bucket", route=by_id, le="+Inf") == 3
    assert metric(rest, "cadastre_requests_total", status="409") == 1
    assert metric(rest, "cadastre_requests_total", route="none", status="404") == 1
    assert metric(rest, "cadastre_versions", registry="default") == 1
    assert metric(rest, "cadastre_store_leader") == 1


def await_readiness(rest, status):
    deadline = time.monotonic() + 60
    while rest.request("GET", "/cadastre/health/ready").status != status:
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_readiness_follows_the_store_and_liveness_does_not(start_server, postgres):
    rest = start_server(store=postgres.new_database()).rest
    assert rest.get("/cadastre/health/ready")["ready"]
    rest.put("/config", {"compatibility": "FULL"})
    rest.register("orders", numbered(1))
    postgres.stop()
    await_readiness(rest, 503)
    assert rest.get("/cadastre/health/live") == {"live": True}
    assert metric(rest, "cadastre_store_reachable") == 0
    # Another node may have changed the level since, so even this write is refused.
    rest.refused(503, "PUT", "/config", {"compatibility": "FULL"})
    rest.refused(503, "GET", "/cadastre/export")
    assert rest.register("orders", numbered(1)) == 1
    postgres.start()
    await_readiness(rest, 200)
