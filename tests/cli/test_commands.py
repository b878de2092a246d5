"""The commands that manage a registry, each as a user types it."""

import codecs
import json

import pytest

from support.schemas import (
    ADDRESS,
    addressed,
    field,
    json_schema,
    numbered,
    properties,
    protobuf,
    record,
    reference,
    rule,
)

PARCEL = record(field("id", "int"))
WITH_NOTE = record(field("id", "int"), field("note"))


def column(rows):
    return [value for row in rows for value in row.values()]


def test_registries(cadastre, rest):
    cadastre("registry create depot")
    assert "depot" in cadastre.refused("registry create depot")
    assert column(cadastre.json("registry list")) == ["default", "depot"]
    cadastre.write("parcel.avsc", PARCEL)
    cadastre("schema create --registry depot --subject s --schema parcel.avsc")
    assert rest.get("/registries/depot/subjects") == ["s"]
    assert rest.get("/subjects") == []
    assert cadastre.json("registry describe depot")["versions"] == 1
    assert "--force" in cadastre.refused("registry delete depot")
    status, screen = cadastre.on_terminal("registry delete depot", "depot\n")
    assert status == 0
    assert "1 version" in screen
    assert rest.get("/registries") == ["default"]
    assert "depot" in cadastre.refused("subject list", env={"CADASTRE_REGISTRY": "depot"})


def test_contexts(cadastre, rest):
    rest.register("home", numbered(1))
    cadastre.write("parcel.avsc", PARCEL)
    cadastre("schema create --context eu --subject s --schema parcel.avsc")
    assert column(cadastre.json("context list")) == [".", ".eu"]
    assert column(cadastre.json("subject list --context .eu")) == [":.eu:s"]
    assert column(cadastre.json("subject list --context .")) == ["home"]
    assert cadastre.json("schema describe 1 --context eu")["schema"] == PARCEL["schema"]
    cadastre("config update --context eu --compatibility none")
    assert rest.get("/config/:.eu:") == {"compatibilityLevel": "NONE"}
    assert rest.get("/config") == {"compatibilityLevel": "BACKWARD"}
    assert "not empty" in cadastre.refused("context delete eu")
    rest.erase("/subjects/:.eu:s")
    cadastre("context delete eu")
    assert rest.get("/contexts") == ["."]


def test_a_schema_is_created_listed_and_described(cadastre, rest):
    cadastre.write("parcel.avsc", PARCEL)
    create = "schema create --subject 'post/a b+c' --schema parcel.avsc"
    assert cadastre(create).stdout == 'Registered schema 1 as version 1 of subject "post/a b+c".\n'
    assert cadastre.json(create) == {"id": 1, "version": 1}
    rest.register("other", numbered(1))
    assert cadastre("schema list").stdout.splitlines() == [
        "ID  SUBJECT     VERSION  TYPE",
        "2   other       1        AVRO",
        "1   post/a b+c  1        AVRO",
    ]
    assert cadastre.json("schema list --subject-prefix post") == [
        {"id": 1, "subject": "post/a b+c", "version": 1, "type": "AVRO"}
    ]
    assert column(cadastre.json("subject list --prefix ot")) == ["other"]
    guid = rest.get("/schemas/ids/1")["guid"]
    for name in ["1", guid, "--subject 'post/a b+c'", "--subject 'post/a b+c' --version LATEST"]:
        assert cadastre.json(f"schema describe {name}")["schema"] == PARCEL["schema"]
    facts, text = cadastre("schema describe 1").stdout.split("\n\n")
    assert guid in facts
    assert text == json.dumps(json.loads(PARCEL["schema"]), indent=2) + "\n"
    assert "not found" in cadastre.refused("schema describe 9")


def test_references_metadata_and_rules(cadastre, rest):
    rest.register(":.eu:address", ADDRESS)
    cadastre.write("parcel.avsc", addressed())
    cadastre.write("references.json", [reference("Address", "address")])
    cadastre.write("metadata.json", properties(owner="post"))
    cadastre.write("rules.json", {"domainRules": [rule("check")]})
    create = "schema create --subject :.eu:s --schema parcel.avsc"
    assert "Address" in cadastre.refused(create)
    assert "metadata.json must be a list" in cadastre.refused(
        f"{create} --references metadata.json"
    )
    cadastre(f"{create} --references references.json --metadata metadata.json --ruleset rules.json")
    described = cadastre.json("schema describe --subject :.eu:s --show-references")
    assert described["references"] == [reference("Address", "address")]
    assert described["metadata"] == properties(owner="post")
    assert described["ruleSet"]["domainRules"][0]["name"] == "check"
    assert [other["schema"] for other in described["referencedSchemas"]] == [ADDRESS["schema"]]


SAMPLES = {
    "avsc": ("AVRO", '{"type": "record", "name": "A",\n"doc": "Zoë",\n"fields": []}\n'),
    "json": ("JSON", '{"type": "object",\n"title": "Zoë"}\n'),
    "proto": ("PROTOBUF", 'syntax = "proto3"; // é\noption java_package = "zoë";\nmessage A {}\n'),
}


@pytest.mark.parametrize("ending", SAMPLES)
def test_a_file_means_the_same_however_it_is_saved(cadastre, rest, ending):
    kind, text = SAMPLES[ending]
    expected = rest.register("clean", text, schemaType=kind)
    files = {
        f"plain.{ending}": text.encode(),
        f"marked.{ending}": codecs.BOM_UTF8 + text.encode(),
        f"windows.{ending}": text.replace("\n", "\r\n").encode(),
        f"mac.{ending}": text.replace("\n", "\r").encode(),
        f"Zoë's file.{ending.upper()}": text.encode(),
    }
    for name, content in files.items():
        cadastre.write(name, content)
        assert cadastre.json(f'schema create --subject s --schema "{name}"')["id"] == expected
    from_input = f"schema create --subject s --schema - --type {kind.title()}"
    assert f"schema {expected} " in cadastre(from_input, input=text).stdout
    for encoding in ["utf-16", "latin-1"]:
        cadastre.write(f"a.{ending}", text.encode(encoding))
        assert "not UTF-8" in cadastre.refused(f"schema create --subject s --schema a.{ending}")


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.txt", '"int"', "--type"),
        ("a.avsc", " \n", "a.avsc is empty"),
        ("a.avsc", '{"type":\n "record",,}', "line 2"),
        ("a.proto", 'syntax = "proto3";\nmessage A { int32 a = ; }', "line 2"),
        ("a.avsc", None, "No such file"),
    ],
)
@pytest.mark.parametrize("command", ["schema create", "compatibility validate", "schema diff"])
def test_a_bad_file_is_named_with_the_cause(cadastre, rest, command, name, content, complaint):
    rest.register("s", PARCEL)
    if content:
        cadastre.write(name, content)
    said = cadastre.refused(f"{command} --subject s --schema {name}")
    assert name in said
    assert complaint in said
    assert rest.get("/subjects/s/versions") == [1]


def test_avro_in_a_json_file_needs_its_type(cadastre, rest):
    cadastre.write("parcel.json", PARCEL)
    assert "--type avro" in cadastre.refused("schema create --subject s --schema parcel.json")
    cadastre("schema create --subject s --schema parcel.json --type avro")
    assert rest.get("/schemas/ids/1")["schemaType"] == "AVRO"


def test_an_incompatible_schema_gives_status_1(cadastre, rest):
    rest.register("s", PARCEL)
    cadastre.write("new.avsc", WITH_NOTE)
    assert "note" in cadastre("schema create --subject s --schema new.avsc", 1).stderr
    assert "note" in cadastre("compatibility validate --schema new.avsc --subject s", 1).stdout
    verdict = cadastre.json("schema compatibility validate new.avsc --subject s --version 1", 1)
    assert verdict["is_compatible"] is False
    assert "not found" in cadastre.refused(
        "compatibility validate new.avsc --subject s --version 2"
    )
    cadastre("subject update s --compatibility=forward")
    assert cadastre.json("compatibility validate new.avsc --subject s")["is_compatible"] is True
    assert rest.get("/subjects/s/versions") == [1]


def test_validate_takes_confluents_flags(cadastre, rest):
    rest.register("s", protobuf("message A { int32 a = 1; }"))
    line = "compatibility validate --schema new.txt --subject s --version latest --type PROTOBUF"
    for fields, status in [("int32 a = 1; string b = 2;", 0), ("string a = 1;", 1)]:
        cadastre.write("new.txt", protobuf(f"message A {{ {fields} }}"))
        cadastre(line, status)


def test_config(cadastre, rest):
    cadastre("subject update s --compatibility=full")
    cadastre("config update --compatibility Forward-Transitive")
    cadastre.write("defaults.json", properties(owner="post"))
    cadastre(
        "subject update s --normalize --compatibility-group major --metadata-defaults defaults.json"
    )
    own = {"compatibilityLevel": "FULL", "defaultMetadata": properties(owner="post")}
    assert rest.get("/config/s") == own | {"normalize": True, "compatibilityGroup": "major"}
    cadastre("config update --subject s --normalize=false --compatibility-group ''")
    assert cadastre.json("configuration describe --subject s") == own | {"normalize": False}
    cadastre("config delete --subject s --force")
    assert "FORWARD_TRANSITIVE" in cadastre("config describe --subject s").stdout


def test_mode(cadastre, rest):
    rest.register("s", PARCEL)
    cadastre("subject update s --mode READONLY")
    assert cadastre.json("mode describe --subject s") == {"mode": "READONLY"}
    assert "read-only" in cadastre.refused("subject delete s")
    cadastre("mode delete --subject s")
    cadastre.refused("mode update import")
    cadastre("mode update import --force")
    assert cadastre.json("mode describe --subject s") == {"mode": "IMPORT"}


def test_deletes_are_soft_unless_confirmed(cadastre, rest):
    for number in range(3):
        rest.register("s", numbered(number))
    assert cadastre.json("schema delete --subject s --version latest")["versions"] == [3]
    assert column(cadastre.json("subject describe s")) == [1, 2]
    assert [row["deleted"] for row in cadastre.json("schema list --all")] == [False, False, True]

    erase = "schema delete --subject s --version 3 --permanent"
    assert "--force" in cadastre.refused(erase, input="s\n")
    assert cadastre.on_terminal(erase, "y\n")[0] == 2
    assert column(cadastre.json("subject describe s --all")) == [1, 2, 3]
    assert cadastre.on_terminal(erase, "s\n")[0] == 0

    assert "without --permanent" in cadastre.refused("subject delete s --permanent --force")
    cadastre("schema delete --subject s --version all")
    assert column(cadastre.json("subject list --all")) == ["s"]
    assert cadastre.json("subject delete s --permanent --force")["versions"] == [1, 2]
    assert cadastre.json("subject list --all") == []


def test_another_format_breaks_both_directions(cadastre, rest):
    rest.register("s", PARCEL)
    cadastre.write("parcel.json", {"type": "object"})
    changes = cadastre.json("schema diff --subject s --schema parcel.json", 1)["changes"]
    assert [change["breaks"] for change in changes] == ["backward", "forward"]


def test_diff_shows_the_text_and_what_it_breaks(cadastre, rest):
    rest.put("/config", {"compatibility": "NONE"})
    for schema in [PARCEL, numbered(1), WITH_NOTE]:
        rest.register("s", schema)
    rest.delete("/subjects/s/versions/2")
    assert cadastre("schema diff --subject s", 1).stdout.splitlines()[:14] == [
        "--- s version 1",
        "+++ s version 3",
        "@@ -5,6 +5,10 @@",
        "     {",
        '       "name": "id",',
        '       "type": "int"',
        "+    },",
        "+    {",
        '+      "name": "note",',
        '+      "type": "string"',
        "     }",
        "   ]",
        " }",
        "",
    ]
    for sides, broken in [("--from 1 --to 3", "backward"), ("--from 3 --to 1", "forward")]:
        changes = cadastre.json(f"schema diff --subject s {sides}", 1)["changes"]
        assert [change["breaks"] for change in changes if change["breaks"]] == [broken]
    for sides in ["--from 2 --to 3", "--from 3 --to 2"]:
        lines = cadastre.json(f"schema diff --subject s {sides}", 1)["diff"].splitlines()
        marks = "".join(line[0] for line in lines)
        assert "-+" in marks
        assert "+-" not in marks
    assert "no version before" in cadastre.refused("schema diff --subject s --to 1")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.avsc", addressed(), record(field("to", "Address"), field("extra", default=""))),
        ("a.proto", protobuf("message A {}"), protobuf("message A { int32 extra = 1; }")),
        (
            "a.json",
            json_schema({"type": "object", "additionalProperties": False}),
            json_schema(
                {"type": "object", "additionalProperties": False, "properties": {"extra": {}}}
            ),
        ),
    ],
)
def test_diff_against_a_file_lists_harmless_changes(cadastre, rest, name, old, new):
    rest.register("address", ADDRESS)
    rest.register("s", old, metadata=properties(owner="post"))
    cadastre.write("references.json", old.get("references", []))
    line = f"schema diff --subject s --schema {name} --references references.json"
    cadastre.write(name, "\n\n  " + old["schema"])
    assert "the same" in cadastre(line).stdout
    cadastre.write(name, new)
    result = cadastre.json(line, 1)
    assert "extra" in result["diff"]
    assert None in [change["breaks"] for change in result["changes"]]


def test_users_text_cannot_drive_the_terminal(cadastre, rest):
    hostile = "\x1b]0;title\x07\x9b2J\u202e"
    subject = "a\u202eb"
    rest.register(subject, numbered(1))
    schema = record(field("f", doc=hostile, default=""), metadata=properties(owner=hostile))
    rest.register(subject, schema)
    shown = [
        cadastre("subject list").stdout,
        cadastre("schema describe 2").stdout,
        cadastre("schema describe 2 -o json").stdout,
        cadastre(f"schema diff --subject {subject}", 1).stdout,
        cadastre.refused(f"subject describe '{hostile}'"),
    ]
    for text in shown:
        assert "\\u202e" in text
        assert not set(text) & set("\x1b\x07\x9b\u202e")
    assert json.loads(shown[2])["metadata"] == properties(owner=hostile)
