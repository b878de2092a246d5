"""Legal schemas that invite quadratic or exponential work, under the server's caps."""

import base64
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import costly
from support.access import ADMIN_SECRET, Guarded
from support.schemas import field, numbered, record

VERSIONS = "/subjects/s/versions"

INCOMPATIBLE = {
    costly.avro_chain: 200,
    costly.avro_diamonds: 50,
    costly.avro_doubling_types: 60,
    costly.avro_doubling_defaults: 60,
    costly.avro_wide_union: 20_000,
    costly.avro_nested_unions: 60,
    costly.avro_every_field_changed: 30_000,
    costly.avro_long_trail: 10_000,
    costly.avro_huge_enum: 100_000,
    costly.avro_one_enum_against_many: 4_000,
    costly.avro_many_doubling_defaults: 5_000,
    costly.avro_huge_numbers: 1_000_000,
    costly.avro_many_tags: 20_000,
    costly.avro_many_rules: 20_000,
    costly.protobuf_chain: 200,
    costly.protobuf_diamonds: 50,
    costly.protobuf_doubling_types: 60,
    costly.protobuf_every_field_changed: 20_000,
    costly.protobuf_wide_oneof: 20_000,
    costly.protobuf_many_oneofs: 20_000,
    costly.protobuf_ring_of_messages: 40_000,
    costly.protobuf_huge_enum: 20_000,
    costly.protobuf_many_reservations: 20_000,
    costly.protobuf_many_options: 20_000,
    costly.protobuf_deep_and_wide: 10_000,
    costly.json_chain: 200,
    costly.json_diamonds: 50,
    costly.json_doubling_properties: 60,
    costly.json_doubling_all_of: 60,
    costly.json_doubling_one_of: 60,
    costly.json_doubling_conditions: 60,
    costly.json_product_of_unions: 60,
    costly.json_wide_union: 5_000,
    costly.json_widened_union: 500,
    costly.json_cycles: 300,
    costly.json_chain_of_bare_refs: 10_000,
    costly.json_every_property_changed: 20_000,
    costly.json_backtracking_patterns: 10,
    costly.json_pattern_on_a_long_name: 500_000,
    costly.json_huge_enum: 100_000,
    costly.json_one_enum_against_many: 2_000,
    costly.json_huge_numbers: 1_000_000,
    costly.json_long_format: 20_000,
    costly.json_deep_and_wide: 10_000,
    costly.json_tiny_subschemas: 50_000,
}


def named(cases):
    return [pytest.param(shape, *rest, id=shape.__name__) for shape, *rest in cases]


def answered(rest, method, path, body=None):
    """As text, since Python refuses to read the longest numbers."""
    return rest.ok(method, path, body).text


@pytest.mark.parametrize(("shape", "size"), named(INCOMPATIBLE.items()))
def test_every_route_copes(start_server, shape, size):
    rest = start_server("--max-comparison-seconds", 120, memory_mib=512).rest
    change = shape(size)
    for subject, schema in change.referenced:
        rest.register(subject, schema)
    rest.put("/config", {"compatibility": "FULL"})
    schema_id = rest.register("s", change.old)

    assert "nearest is version 1" in rest.refused(40403, "POST", "/subjects/s", change.new)
    checked = rest.post(f"/compatibility{VERSIONS}?verbose=true", change.new)
    assert not checked["is_compatible"]
    plan = {"schemas": [change.new | {"subject": "s"}]}
    assert '"action":"refused"' in answered(rest, "POST", "/cadastre/plan", plan)

    rest.post("/subjects/t/versions?normalize=true", change.new)
    against = "/cadastre/subjects/t/versions/1/against/1?oldSubject=s"
    assert '"compatible":false' in answered(rest, "GET", against)
    assert "whyNoOutline" not in answered(rest, "GET", f"/cadastre{VERSIONS}/1")
    form = "serialized" if change.old.get("schemaType") == "PROTOBUF" else "resolved"
    assert rest.get(f"{VERSIONS}/1?findTags=*&format={form}")["id"] == schema_id
    assert rest.get("/cadastre/search?q=s")["total"] > 0
    message = base64.b64encode(b"\0" + schema_id.to_bytes(4, "big") + b"{}").decode()
    assert rest.request("POST", "/cadastre/decode", {"base64": message}).status < 500
    assert rest.get(VERSIONS) == [1]


TOO_LARGE = "limit of 32 MiB"


@pytest.mark.parametrize(
    ("shape", "size", "limit"),
    named(
        [
            (costly.avro_long_namespace, 30_000, TOO_LARGE),
            (costly.avro_long_record_name, 30_000, TOO_LARGE),
            (costly.avro_aliases_in_many_unions, 30_000, "limit of 500000"),
            (costly.avro_default_against_wide_union, 30_000, "limit of 10000000 steps"),
            (costly.protobuf_long_package, 100_000, TOO_LARGE),
            (costly.protobuf_long_oneof_name, 30_000, TOO_LARGE),
            (costly.protobuf_ranges_that_share_options, 30_000, TOO_LARGE),
            (costly.protobuf_package_of_many_parts, 30_000, "limit of 128"),
            (costly.json_long_property_name, 30_000, TOO_LARGE),
            (costly.json_long_id, 30_000, TOO_LARGE),
            (costly.json_patterns_that_compile_large, 30_000, TOO_LARGE),
        ]
    ),
)
def test_a_text_that_stands_for_gigabytes_is_refused(rest, shape, size, limit):
    assert limit in rest.refused(42201, "POST", VERSIONS, shape(size).old)
    assert rest.register("s", numbered(1)) == 1


@pytest.mark.parametrize(
    ("shape", "size"),
    named([(costly.avro_union_of_namesakes, 20_000), (costly.json_cycles, 10_000)]),
)
def test_a_comparison_of_every_type_with_every_other_is_given_up(start_server, shape, size):
    rest = start_server("--max-comparison-seconds", 120, memory_mib=640).rest
    change = shape(size)
    rest.register("s", change.old)
    assert "limit of 256 MiB" in rest.refused(42291, "POST", VERSIONS, change.new)
    assert rest.get(VERSIONS) == [1]


def test_examples_give_way_where_one_record_meets_many(rest):
    change = costly.avro_one_record_against_many(10_000)
    rest.register("s", change.old)
    findings = rest.post(f"/cadastre/compatibility{VERSIONS}", change.new)["findings"]
    assert {finding["rule"] for finding in findings} == {"TYPE_MISMATCH"}
    assert all(finding["whyNoExample"] for finding in findings)


@pytest.mark.parametrize(
    "shape", [costly.avro_every_field_changed, costly.protobuf_every_field_changed]
)
def test_many_tags_for_one_field(rest, shape):
    schema = shape(1).old
    path = "M.f0" if schema.get("schemaType") == "PROTOBUF" else "Parcel.n0"
    entity = {"entityPath": path, "entityType": "sr_field"}
    tags = costly.names(50_000)
    rest.register(
        "s", schema, schemaTagsToAdd=[{"schemaEntity": entity, "tags": [t]} for t in tags]
    )
    assert rest.get(f"{VERSIONS}/1?findTags=*")["schemaTags"][0]["tags"] == tags


def test_slow_patterns_end_with_the_time_limit(start_server):
    rest = start_server("--max-comparison-seconds", 0.2).rest
    change = costly.json_backtracking_patterns(3000)
    rest.register("s", change.old)
    assert "max-comparison-seconds" in rest.refused(42291, "POST", VERSIONS, change.new)


def test_a_long_transitive_history(rest):
    rest.register("s", record(field("first", default="")))
    for n in range(1, 1000):
        rest.register("s", numbered(n))
    rest.put("/config", {"compatibility": "FULL_TRANSITIVE"})
    assert rest.register("s", numbered(1000)) == 1001
    at_odds_with_the_first = record(field("first", "int", default=0))
    assert "oldSchemaVersion: 1}" in rest.refused(40901, "POST", VERSIONS, at_odds_with_the_first)


def test_many_costly_checks_at_once(start_server):
    rest = start_server(memory_mib=768).rest
    change = costly.avro_wide_union(2000)
    rest.register("s", change.old)

    def check(_):
        return rest.post(f"/compatibility{VERSIONS}?verbose=true", change.new)["is_compatible"]

    with ThreadPoolExecutor(32) as pool:
        verdicts = pool.map(check, range(32))
        assert rest.get("/schemas/ids/1")["schema"] == change.old["schema"]
        assert list(verdicts) == [False] * 32


def test_the_cache_of_parsed_schemas_counts_what_they_take(start_server):
    rest = start_server(memory_mib=448).rest
    for n in range(80):
        rest.register(f"s{n}", costly.json_tiny_subschemas(15_000 + n).old)
        assert "outline" in rest.get(f"/cadastre/subjects/s{n}/versions/1")


def test_many_large_bodies_at_once(start_server):
    """Each takes about 150 MiB while it is parsed."""
    rest = start_server(memory_mib=1024).rest
    body = b'{"schema":"\\"int\\"","other":[' + b"0," * 1_500_000 + b"0]}"
    with ThreadPoolExecutor(16) as pool:
        ids = pool.map(lambda n: rest.post(f"/subjects/s{n}/versions", body)["id"], range(16))
        assert list(ids) == [1] * 16


def test_an_id_that_many_subjects_hold_is_found_for_a_narrow_grant(start_server, tmp_path):
    """The search starts on an event loop, and is long enough to move to a worker."""
    secret = tmp_path / "secret"
    secret.write_text(ADMIN_SECRET)
    guarded = Guarded(start_server("--admin-secret-file", secret))
    holders = [numbered(1, subject=f"s{n:04}") for n in range(5000)]
    assert guarded.admin.post("/cadastre/apply", {"schemas": holders})["applied"]
    guid = guarded.admin.get("/schemas/ids/1")["guid"]

    last = guarded.user("last", "read", subject="s4999")
    assert last.get("/schemas/ids/1")["subject"] == "s4999"
    assert last.get(f"/schemas/guids/{guid}/ids") == [{"context": ".", "id": 1}]
    guarded.user("other", "read", subject="t").refused(40403, "GET", "/schemas/ids/1")
