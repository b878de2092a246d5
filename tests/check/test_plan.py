"""`cadastre plan` and `cadastre apply`."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.json_schema import JSONDeserializer
from confluent_kafka.serialization import MessageField, SerializationContext, SerializationError

from support.checking import command, proto, record, write
from support.server import run_cadastre

MONEY = record("shop.Money", ("cents", "long"))
MONEY_WITH_NOTE = record("shop.Money", ("cents", "long"), ("note", "string", ""))
ORDER = record("shop.Order", ("total", "Money"))
# Each file sorts before the one that it needs.
SHOP = {
    "a/orders-value.avsc": ORDER,
    "types/money.avsc": MONEY,
    "a/parcels-value.proto": proto("message Parcel { Address to = 1; }", "types/address.proto"),
    "types/address.proto": proto("message Address { string city = 1; }"),
    "a/user.json": {"properties": {"name": {"$ref": "../types/name.json"}}},
    "types/name.json": {"type": "string"},
}
SUBJECTS = [
    "a/user",
    "orders-value",
    "parcels-value",
    "types/address.proto",
    "types/money",
    "types/name",
]


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "schemas", SHOP)


@pytest.fixture
def run(folder, server):
    def run_command(verb, *flags, status=0):
        return command(folder, verb, ".", "--url", server.url, *flags, status=status)

    return run_command


def steps(output):
    return {step["subject"]: step for step in json.loads(output)["subjects"]}


def actions(output):
    changes = steps(output).items()
    return {name: step["action"] for name, step in changes if step["action"] != "unchanged"}


def export(rest):
    return rest.ok("GET", "/cadastre/export").text


def test_apply_registers_in_order_and_a_second_one_changes_nothing(run, rest, server):
    assert actions(run("plan", "-o", "json")) == dict.fromkeys(SUBJECTS, "new")
    assert rest.get("/subjects") == []
    applied = steps(run("apply", "-o", "json"))
    server.restart()
    for subject, name, target in [
        ("orders-value", "shop.Money", "types/money"),
        ("parcels-value", "types/address.proto", "types/address.proto"),
        ("a%2Fuser", "../types/name.json", "types/name"),
    ]:
        version = rest.get(f"/subjects/{subject}/versions/latest")
        assert version["references"] == [{"name": name, "subject": target, "version": 1}]
        assert version["id"] == applied[version["subject"]]["id"]
    before = export(rest)
    assert run("apply").endswith("0 new, 0 changed, 6 unchanged, 0 refused.\nNothing to do.\n")
    assert export(rest) == before


def test_a_change_reaches_referrers_and_lists_dependants(run, rest, folder):
    run("apply")
    reference = {"name": "shop.Money", "subject": "types/money", "version": 1}
    rest.register(
        "invoices", json.dumps(record("I", ("due", "shop.Money"))), references=[reference]
    )
    write(folder, {"types/money.avsc": MONEY_WITH_NOTE})
    plan = run("plan", "-o", "json")
    assert actions(plan) == {"types/money": "changed", "orders-value": "changed"}
    assert steps(plan)["types/money"]["dependants"] == [
        {"subject": "invoices", "version": 1},
        {"subject": "orders-value", "version": 1},
    ]
    assert "used by invoices v1, orders-value v1" in run("apply")
    assert rest.get("/subjects/orders-value/versions/2")["references"][0]["version"] == 2


def test_a_file_that_goes_back_refers_to_the_earlier_version(run, folder):
    run("apply")
    write(folder, {"types/money.avsc": MONEY_WITH_NOTE})
    run("apply")
    write(folder, {"types/money.avsc": MONEY})
    output = run("apply")
    assert output.count("the latest stays v2") == 2 and "Nothing to do" in output


def test_one_refusal_stops_everything(run, rest, folder):
    run("apply")
    before = export(rest)
    files = {
        "types/money.avsc": record("shop.Money", ("cents", "int")),
        "fine.avsc": '"string"',
        "invalid.proto": proto("message A {\n int32 a = 1;\n int32 b = 1;\n}"),
        "schemas.toml": '[files."fine.avsc"]\nlevel = "FULL"',
    }
    write(folder, files)
    plan = steps(run("plan", "-o", "json", status=1))
    assert plan["types/money"]["report"]["findings"][0]["example"]["json"]["cents"] is not None
    assert "types/money" in plan["orders-value"]["error"]["message"]
    assert plan["fine"]["action"] == "new"
    output = run("apply", status=1)
    assert "types/money.avsc:7: error:" in output and "invalid.proto:4: error:" in output
    assert output.endswith("Nothing was applied.\n")
    assert "::error file=types/money.avsc,line=7," in run("plan", "-o", "github", status=1)
    assert export(rest) == before


@pytest.mark.parametrize("change", ["version", "level", "file"])
def test_a_stale_plan_is_not_applied(run, rest, folder, change):
    fingerprint = run("plan").split()[-1]
    if change == "version":
        rest.register("types/money", json.dumps(MONEY_WITH_NOTE))
    elif change == "level":
        rest.put("/config/orders-value", {"compatibility": "NONE"})
    else:
        write(folder, {"types/money.avsc": MONEY_WITH_NOTE})
    before = export(rest)
    assert "changed since the plan" in run("apply", "--plan", fingerprint, status=2)
    assert export(rest) == before


def test_a_plan_outlives_changes_to_other_subjects_and_can_be_repeated(run, rest):
    fingerprint = run("plan").split()[-1]
    rest.register("unrelated", '"int"')
    assert "Applied" in run("apply", "--plan", fingerprint)
    assert "Nothing to do" in run("apply", "--plan", fingerprint)


def test_of_rival_plans_exactly_one_is_applied(tmp_path, server, rest):
    lines = []
    for rival in range(4):
        files = {f"s{n}.avsc": record(f"R{n}", (f"by{rival}", "int", 0)) for n in range(100)}
        line = [write(tmp_path / str(rival), files), "--url", server.url]
        lines.append(["apply", *line, "--plan", run_cadastre("plan", *line).stdout.split()[-1]])
    with ThreadPoolExecutor(4) as pool:
        statuses = [done.returncode for done in pool.map(lambda line: run_cadastre(*line), lines)]
    assert sorted(statuses) == [0, 2, 2, 2]
    texts = [version["schema"] for version in rest.get("/schemas")]
    assert len(texts) == 100 and all(f"by{statuses.index(0)}" in text for text in texts)


def test_the_manifest_sets_subjects_levels_types_and_roots(tmp_path, server, rest):
    manifest = """
        level = "FULL"
        ignore = ["samples", "*.config.json"]
        import_roots = ["vendor/"]
        [files."./money.json"]
        subject = "money"
        type = "avro"
        level = "none"
    """
    files = {
        "schemas.toml": manifest.replace("\n", "\r\n").encode("utf-8-sig"),
        "money.json": MONEY,
        "order.avsc": ORDER,
        "a.proto": proto("message A { B b = 1; }", "lib/b.proto"),
        "vendor/lib/b.proto": proto("message B {}"),
        **dict.fromkeys(["samples/x.json", "a/b.config.json", ".vscode/x.json"], "[]"),
    }
    folder = write(tmp_path / "schemas", files)
    line = ["apply", ".", "--url", server.url]
    assert "level BACKWARD -> NONE" in command(folder, *line, status=0)
    levels = {"a.proto": "FULL", "money": "NONE", "order": "FULL", "vendor/lib/b.proto": "FULL"}
    assert rest.get("/subjects") == list(levels)
    for subject, level in levels.items():
        assert rest.get("/config/" + subject.replace("/", "%2F"))["compatibilityLevel"] == level
    assert "Nothing to do" in command(folder, *line, status=0)


@pytest.mark.parametrize(
    ("top", "first", "second", "leaf", "listed"),
    [
        ("w-value.json", "a/x.json", "common.json", "a/common.json", ["a/common.json"]),
        ("w-value.json", "a/x.json", "../ab.json", "ab.json", ["ab.json"]),
        ("w-value.json", "a/x.json", "%C3%A9%20b.json", "a/é b.json", ["a/%C3%A9%20b.json"]),
        ("t/w-value.json", "../a/x.json", "./b/c.json", "a/b/c.json", ["a/b/c.json"]),
        ("a/w-value.json", "x.json", "common.json", "a/common.json", []),
    ],
)
def test_confluents_client_follows_indirect_refs(
    tmp_path, server, rest, top, first, second, leaf, listed
):
    files = {
        top: {"properties": {"p": {"$ref": first}}},
        "a/x.json": {"properties": {"q": {"$ref": second}}},
        leaf: {"type": "integer"},
    }
    line = [write(tmp_path / "json", files), "apply", ".", "--url", server.url]
    command(*line, status=0)
    assert "Nothing to do" in command(*line, status=0)
    version = rest.get("/subjects/w-value/versions/1")
    assert [reference["name"] for reference in version["references"]] == [first, *listed]
    read = JSONDeserializer(None, schema_registry_client=SchemaRegistryClient({"url": server.url}))
    header = b"\0" + version["id"].to_bytes(4, "big")
    context = SerializationContext("w", MessageField.VALUE)
    assert read(header + b'{"p": {"q": 1}}', context) == {"p": {"q": 1}}
    with pytest.raises(SerializationError, match="integer"):
        read(header + b'{"p": {"q": "one"}}', context)


def test_contexts_and_aliases(run, rest):
    rest.put("/config/:.eu:types%2Fmoney", {"alias": "cash"})
    run("apply", "--context", "eu")
    assert all(subject.startswith(":.eu:") for subject in rest.get("/subjects"))
    assert rest.get("/subjects/:.eu:orders-value/versions/1")["references"][0]["subject"] == "cash"
    assert "Nothing to do" in run("apply", "--context", "eu")


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"x.proto": proto("", "absent.proto")}, ["x.proto: line 2", "absent.proto"]),
        ({"x.avsc": record("X", ("y", "Absent"))}, ["x.avsc: line 7", "Absent"]),
        (
            {"x.avsc": record("X", ("y", "Y")), "y.avsc": record("Y", ("x", "X"))},
            ["cycle: x.avsc -> y.avsc -> x.avsc"],
        ),
        (
            {
                "x.avsc": record("c.X", ("in", {"type": "enum", "name": "Cur", "symbols": ["A"]})),
                "y.avsc": record("c.Y", ("x", "X"), ("in", "Cur")),
            },
            ["y.avsc: line", "nested in x.avsc", "move c.Cur to a file of its own"],
        ),
        ({"x.proto": proto("", "x.proto")}, ["cycle: x.proto -> x.proto"]),
        ({"b/orders-value.json": {}}, ["a/orders-value.avsc and b/orders-value.json"]),
        ({"copy.avsc": MONEY}, ["a/orders-value.avsc", "both copy.avsc and types/money.avsc"]),
        ({"x.json": {"$ref": "../out.json"}, "../out.json": {}}, ["x.json needs", "out.json"]),
        ({"schemas.toml": 'ignore = ["*/name.json"]'}, ["a/user.json needs types/name.json"]),
        ({"data.json": "[1]"}, ["data.json", "schemas.toml"]),
        ({"schemas.toml": '\nlevl = "FULL"'}, ["schemas.toml: line 2", '"levl"']),
        ({"schemas.toml": 'level = "sideways"'}, ["schemas.toml: line 1", "BACKWARD"]),
        ({"schemas.toml": "level = FULL"}, ["schemas.toml: line 1"]),
        ({"schemas.toml": '[files."absent.avsc"]'}, ["schemas.toml", "absent.avsc"]),
        (
            {
                "x.json": {"allOf": [{"$ref": "y/y.json"}, {"$ref": "id.json"}]},
                "y/y.json": {"$ref": "id.json"},
                "id.json": {"type": "string"},
                "y/id.json": {"type": "integer"},
            },
            ["x.json reaches both id.json and y/id.json"],
        ),
    ],
)
def test_a_faulty_folder_is_an_error_that_names_the_files(run, rest, folder, files, named):
    write(folder, files)
    said = run("apply", status=2)
    assert all(part in said for part in named), said
    assert rest.get("/subjects") == []


def test_a_folder_past_the_body_limit_says_what_to_do(start_server, folder):
    write(folder, {"big.json": {"description": "x" * 3_000_000}})
    server = start_server("--max-body-bytes", "1000000")
    said = command(folder, "plan", ".", "--url", server.url, status=2)
    assert "--max-body-bytes, or split the folder" in said


def test_five_thousand_files_are_one_write(tmp_path, server, rest):
    files = {"0.proto": proto("message M0 {}")}
    for n in range(1, 5000):
        files[f"{n}.proto"] = proto(f"message M{n} {{ M{n // 20} m = 1; }}", f"{n // 20}.proto")
    folder = write(tmp_path / "many", files)
    assert "5000 new" in command(folder, "apply", ".", "--url", server.url, status=0)
    assert len(rest.get("/subjects")) == 5000


@pytest.mark.parametrize("route", ["/cadastre/plan", "/cadastre/apply"])
def test_malformed_requests(rest, route):
    one = {"subject": "s", "schema": '"int"'}
    rest.refused(400, "POST", route, {})
    rest.refused(400, "POST", route, {"schemas": [7]})
    rest.refused(400, "POST", route, {"schemas": [one, one | {"subject": ":.:s"}]})
    rest.refused(42201, "POST", route, {"schemas": [{"subject": "s"}]})
    rest.refused(42203, "POST", route, {"schemas": [one | {"level": "sideways"}]})
    assert rest.get("/subjects") == []
