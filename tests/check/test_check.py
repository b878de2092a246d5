"""`cadastre check` on files, folders and git history."""

import json
import os
import shutil
import subprocess

import pytest

from support.checking import check, command, proto, record, write

V1 = record("Order", ("id", "long"))
V2 = record("Order", ("id", "long"), ("qty", "int", 1))
V3 = record("Order", ("id", "long"), ("qty", "int"))
MISSING_DEFAULT = "READER_FIELD_MISSING_DEFAULT_VALUE"


def rules(findings):
    return [finding["rule"] for finding in findings]


def shop(cents, json_type):
    """In each format, an order that needs money from another file."""
    return {
        "avro/order.avsc": record("shop.Order", ("total", "Money"), ("in", "Currency")),
        "avro/money.avsc": record(
            "shop.Money",
            ("cents", "long" if cents == "int64" else cents),
            ("currency", {"type": "enum", "name": "Currency", "symbols": ["EUR"]}),
        ),
        "proto/shop/order.proto": proto(
            "message Order { Money total = 1; google.protobuf.Timestamp at = 2; }",
            "common/money.proto",
            "google/protobuf/timestamp.proto",
        ),
        "proto/common/money.proto": proto(f"message Money {{ {cents} cents = 1; }}"),
        "json/order.json": {"properties": {"total": {"$ref": "types/money.json#/$defs/cents"}}},
        "json/types/money.json": {"$defs": {"cents": {"type": json_type}}},
    }


ORDERS = ["avro/order.avsc", "json/order.json", "proto/shop/order.proto"]


def test_people_see_place_source_example_and_fix(tmp_path):
    write(tmp_path, {"old.proto": proto("message A {\n  int32 n = 1;\n}")})
    write(tmp_path, {"new.proto": proto("message A {\n  string n = 1;\n}")})
    lines = command(tmp_path, "check", "old.proto", "new.proto", status=1).splitlines()
    assert lines[0].startswith("new.proto:3: error: ")
    assert lines[0].endswith("[FIELD_SCALAR_KIND_CHANGED]")
    assert lines[1].strip() == "3 | string n = 1;"
    labels = [line.split(":")[0].strip() for line in lines[2:6]]
    assert labels == ["old schema", "old data", "new reader", "fix"]
    assert lines[-1] == "Incompatible: 1 schema compared, 1 finding."
    assert command(tmp_path, "check", "old.proto", "old.proto", status=0).startswith("Compatible")


def test_names_stay_text_in_annotations_and_on_terminals(tmp_path):
    name = "a,b:100%.json"
    odd = "x\n::warning::\x1b[2J"
    write(tmp_path, {"old.json": {"properties": {odd: {"type": "string"}}}})
    write(tmp_path, {name: {"properties": {odd: {"type": "integer"}}}})
    output = command(tmp_path, "check", "old.json", name, "--output", "github", status=1)
    annotation, _ = output.splitlines()
    assert annotation.startswith("::error file=a%2Cb%3A100%25.json,line=4,title=TYPE_CHANGED::")
    assert "%0Afix: " in annotation
    assert "\x1b" not in output + command(tmp_path, "check", "old.json", name, status=1)


@pytest.mark.parametrize(
    "level",
    [
        "NONE",
        *(f"{way}{t}" for way in ("BACKWARD", "FORWARD", "FULL") for t in ("", "_TRANSITIVE")),
    ],
)
def test_the_report_is_the_servers(tmp_path, rest, level):
    rest.put("/config", {"compatibility": "NONE"})
    for history in ([V1, V2, V3], [V3, V2, V1], [V1, V3], [V3, V1]):
        names = [f"{index}.avsc" for index in range(len(history))]
        write(tmp_path, dict(zip(names, history, strict=True)))
        *earlier, text = [(tmp_path / name).read_text() for name in names]
        for schema in earlier:
            rest.register("s", schema)
        rest.put("/config/s", {"compatibility": level})
        report = rest.post("/cadastre/compatibility/subjects/s/versions", {"schema": text})
        findings = check(tmp_path, "--level", level, *names)
        for finding in findings:
            assert finding.pop("file") == names[-1]
            assert finding.pop("against") == names[report["version"] - 1]
        assert findings == report["findings"]
        rest.delete("/config/s")
        rest.erase("/subjects/s")


def test_confluents_verdicts_let_a_change_of_scale_pass(tmp_path):
    for scale in (2, 3):
        price = {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": scale}
        write(tmp_path, {f"{scale}.avsc": price})
    assert rules(check(tmp_path, "2.avsc", "3.avsc")) == ["DECIMAL_SCALE_CHANGED"]
    assert not check(tmp_path, "2.avsc", "3.avsc", "--verdicts", "confluent")


@pytest.mark.parametrize("order", ORDERS)
def test_each_side_has_its_own_imports(tmp_path, order):
    write(tmp_path / "old", shop("int64", "integer"))
    write(tmp_path / "same", shop("int64", "integer"))
    write(tmp_path / "new", shop("string", "string"))
    assert not check(tmp_path, f"old/{order}", f"same/{order}")
    assert check(tmp_path, f"old/{order}", f"new/{order}")


@pytest.mark.parametrize("order", ORDERS)
def test_include_paths(tmp_path, order):
    write(tmp_path / "lib", shop("int64", "integer"))
    name = shutil.move(tmp_path / "lib" / order, tmp_path)
    said = command(tmp_path, "check", name, name, status=2)
    assert "line " in said and "is in no file directly in ." in said and "money" in said.lower()
    assert "with -I" in said
    assert not check(tmp_path, "-I", "lib/" + order.split("/")[0], name, name)


@pytest.mark.parametrize("definition", ["message M {}", "enum M { Z = 0; }"])
@pytest.mark.parametrize(
    ("unresolved", "resolved", "same"),
    [("c.M", "c.M", True), (".c.M", "c.M", True), ("c.M", ".c.M", True), ("c.N", "c.M", False)],
)
def test_an_unresolved_map_value_goes_by_its_name(tmp_path, definition, unresolved, resolved, same):
    files = {
        "m.proto": proto(f"package c; {definition}"),
        "old.proto": proto(f"message P {{ map<string, {unresolved}> m = 1; }}"),
        "new.proto": proto(f"message P {{ map<string, {resolved}> m = 1; }}", "m.proto"),
    }
    write(tmp_path, files)
    assert (not check(tmp_path, "--level", "FULL", "old.proto", "new.proto")) == same


@pytest.mark.parametrize("identity", [{}, {"$id": "https://example.com/s/top.json"}])
@pytest.mark.parametrize("address", ["%C3%A9.json", "../a%20b.json#/definitions/c"])
def test_a_percent_encoded_ref_finds_its_file(tmp_path, identity, address):
    for side, kind in [("old", "string"), ("new", "integer")]:
        files = {
            "s/top.json": identity | {"properties": {"p": {"$ref": address}}},
            "s/é.json": {"type": kind},
            "a b.json": {"definitions": {"c": {"type": kind}}},
        }
        write(tmp_path / side, files)
    assert rules(check(tmp_path, "old/s/top.json", "new/s/top.json")) == ["TYPE_CHANGED"]


def test_json_schemas_are_found_by_id_or_beside_the_referrer(tmp_path):
    site = "https://example.com/schemas/"
    refs = {"a": {"$ref": "urn:shop:a"}, "b": {"$ref": "parts/b.json"}}
    for side, kind in (("old", "number"), ("new", "integer")):
        files = {
            "top.json": {"$id": site + "top.json", "properties": refs},
            "other-name.json": {"$id": "urn:shop:a", "type": kind},
            "parts/b.json": {"type": kind},
        }
        write(tmp_path / side, files)
    findings = check(tmp_path, "old/top.json", "new/top.json")
    assert [finding["path"] for finding in findings] == ["#/properties/a", "#/properties/b"]


def test_type_overrides_the_ending(tmp_path):
    write(tmp_path, {"old.json": V1, "new.txt": V3})
    assert "--type" in command(tmp_path, "check", "new.txt", "new.txt", status=2)
    assert rules(check(tmp_path, "old.json", "new.txt", "--type", "avro")) == [MISSING_DEFAULT]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["a.avsc"], "OLD... NEW"),
        (["a.avsc", "absent.avsc"], "absent.avsc: No such file"),
        (["a.avsc", "empty.avsc"], "empty.avsc is empty"),
        (["a.avsc", "broken.avsc"], "broken.avsc: line 2"),
        (["a.avsc", "default.avsc"], "default.avsc: line 8"),
        (["a.avsc", "utf16.avsc"], "utf16.avsc is not UTF-8"),
        (["a.avsc", "docs"], "a.avsc is not a folder"),
        (["docs", "docs"], "docs holds no .avsc"),
        (["a.avsc", "a.avsc", "--level", "sideways"], "full_transitive"),
    ],
)
def test_what_cannot_be_checked_gives_status_2(tmp_path, arguments, complaint):
    files = {
        "a.avsc": V1,
        "empty.avsc": " \n",
        "broken.avsc": "{\n]",
        "default.avsc": record("Order", ("id", "long", "none")),
        "utf16.avsc": json.dumps(V1).encode("utf-16"),
        "docs/README.md": "Nothing here.",
    }
    assert complaint in command(write(tmp_path, files), "check", *arguments, status=2)


def saved_on_windows(content):
    text = (
        content if isinstance(content, str) else json.dumps(content, indent=2, ensure_ascii=False)
    )
    return text.replace("\n", "\r\n").encode("utf-8-sig")


ACCENTED = {
    ".avsc": [record("Order", ("id", kind), doc="Bestellübersicht") for kind in ("long", "int")],
    ".proto": [proto(f"// Größe\nmessage A {{\n  {t} n = 1;\n}}") for t in ("int32", "string")],
    ".json": [{"properties": {"größe": {"type": kind}}} for kind in ("number", "integer")],
}


@pytest.mark.parametrize("ending", ACCENTED)
def test_files_saved_on_windows_give_the_same_result(tmp_path, server, ending):
    old, new = ACCENTED[ending]
    loud = ending.upper()
    clean = write(tmp_path / "clean", {f"café/é-value{ending}": old, f"new{ending}": new})
    windows = write(
        tmp_path / "windows",
        {f"café/é-value{loud}": saved_on_windows(old), f"new{loud}": saved_on_windows(new)},
    )
    for output in ("human", "json", "github"):
        expected, seen = (
            command(at, "check", f"café/é-value{e}", f"new{e}", "-o", output, status=1, text=False)
            for at, e in ((clean, ending), (windows, loud))
        )
        assert seen.replace(loud.encode(), ending.encode()) == expected
    command(clean, "apply", "café", "--url", server.url, status=0)
    assert "1 unchanged" in command(windows, "plan", "café", "--url", server.url, status=0)


def test_carriage_returns_alone_end_lines_and_comments(tmp_path):
    old, new = ACCENTED[".proto"]
    [finding] = check(
        write(tmp_path, {"a.proto": old, "b.proto": new.replace("\n", "\r")}), "a.proto", "b.proto"
    )
    assert (finding["rule"], finding["line"]) == ("FIELD_SCALAR_KIND_CHANGED", 4)


@pytest.fixture
def commit(tmp_path):
    def git(*arguments):
        quiet = {"GIT_CONFIG_GLOBAL": os.devnull, "PATH": os.environ["PATH"]}
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, env=quiet, check=True)

    def commit_files(files):
        write(tmp_path / "schemas", files)
        git("add", "--all")
        git("commit", "--quiet", "--allow-empty", "--message", "Change schemas")

    git("init", "--quiet")
    return commit_files


def test_a_folder_against_its_history(tmp_path, commit):
    commit(shop("int64", "integer") | {"gone.avsc": V1, "größe.avsc": V1})
    assert not check(tmp_path, "schemas", "--against", "HEAD")
    (tmp_path / "schemas/gone.avsc").unlink()
    write(tmp_path / "schemas", shop("string", "string") | {"new.avsc": V3, "größe.avsc": V3})
    findings = check(tmp_path, "schemas", "--against", "HEAD")
    broken = [*ORDERS, "avro/money.avsc", "proto/common/money.proto", "größe.avsc"]
    assert {(finding["file"], finding["against"]) for finding in findings} == {
        (f"schemas/{name}", f"HEAD:schemas/{name}") for name in broken
    }
    in_a_hook = {"GIT_DIR": str(tmp_path / ".git")}
    assert len(check(tmp_path / "schemas", "--against", "HEAD", env=in_a_hook)) == len(findings)


def test_history_follows_subjects_and_the_manifests_level(tmp_path, commit):
    commit({"order.avsc": V1})
    commit({"order.avsc": V2})
    (tmp_path / "schemas/order.avsc").unlink()
    manifest = '[files."moved/o.avsc"]\nsubject = "order"\nlevel = "BACKWARD_TRANSITIVE"\n'
    write(tmp_path / "schemas", {"moved/o.avsc": V3, "schemas.toml": manifest})
    both = ["schemas", "--against", "HEAD~1", "--against", "HEAD"]
    assert [f["against"] for f in check(tmp_path, *both)] == ["HEAD~1:schemas/order.avsc"]
    assert not check(tmp_path, *both, "--level", "backward")


def test_history_has_files_of_any_ending(tmp_path, commit):
    manifest = '[files."order.schema"]\ntype = "avro"\n'
    common = {"schemas.toml": manifest, "id.json": '{"$ref": "id.txt"}'}
    commit(common | {"order.schema": V1, "id.txt": '{"type": "number"}'})
    write(tmp_path / "schemas", {"order.schema": V3, "id.txt": '{"type": "integer"}'})
    findings = check(tmp_path, "schemas", "--against", "HEAD")
    assert rules(findings) == ["TYPE_NARROWED", MISSING_DEFAULT]


def test_history_follows_links(tmp_path, commit):
    write(tmp_path, {"elsewhere.avsc": V1, "schemas/other.avsc": '"int"'})
    (tmp_path / "schemas/order.avsc").symlink_to("../elsewhere.avsc")
    commit({})
    write(tmp_path, {"elsewhere.avsc": V3})
    assert rules(check(tmp_path, "schemas", "--against", "HEAD")) == [MISSING_DEFAULT]


def test_mending_a_broken_file_passes_but_adding_one_does_not(tmp_path, commit):
    commit({"order.avsc": "{"})
    write(tmp_path / "schemas", {"order.avsc": V1})
    assert not check(tmp_path, "--against", "HEAD")
    write(tmp_path / "schemas", {"a.proto": proto("message A { int32 a = 1; int32 b = 1; }")})
    assert "schemas/a.proto: line 2" in command(tmp_path, "check", "--against", "HEAD", status=2)


@pytest.mark.parametrize("revision", ["no-such-branch", "--help", "HEAD; touch x", "$(touch x)"])
def test_a_revision_is_only_ever_a_revision(tmp_path, commit, revision):
    commit({"order.avsc": V1})
    said = command(tmp_path, "check", f"--against={revision}", status=2)
    assert "git says" in said and revision in said
    assert not list(tmp_path.rglob("x"))


def test_git_runs_twice_however_many_files_there_are(tmp_path, commit):
    commit({f"{index}.avsc": V1 for index in range(50)})
    trace = tmp_path / "trace"
    assert not check(tmp_path, "--against", "HEAD", env={"GIT_TRACE": str(trace)})
    assert trace.read_text().count("built-in: git") == 2
