"""Protobuf verdicts and examples, held against protoc and Google's runtime for Python."""

import base64
import json
import random
import subprocess

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from google.protobuf.message import DecodeError

from support.checking import check_pairs

SIGNED, UNSIGNED = [0, 1, -1, 2**31 - 1], [0, 1, 2**32 - 1]
VALUES = {
    **dict.fromkeys(["int32", "sint32", "sfixed32"], SIGNED),
    **dict.fromkeys(["int64", "sint64", "sfixed64"], [*SIGNED, 2**63 - 1]),
    **dict.fromkeys(["uint32", "fixed32"], UNSIGNED),
    **dict.fromkeys(["uint64", "fixed64"], [*UNSIGNED, 2**64 - 1]),
    **dict.fromkeys(["float", "double"], [0, 1.5]),
    "bool": [False, True],
    "string": ["", "é"],
    "bytes": [b"", b"ab"],
    "enum": [0, 1],
}
HELPERS = "enum E { ZERO = 0; ONE = 1; }\nmessage Part { optional int32 n = 1; }"
TYPES = [*(name for name in VALUES if name != "enum"), "E", "Part"]
SHAPES = [
    "",
    "optional int32 a = 1;",
    "optional int32 a = 2;",
    "optional int32 renamed = 1;",
    "optional int32 a = 1; optional string b = 2;",
    "repeated int32 a = 1;",
    "repeated int32 a = 1; repeated string b = 2;",
    "repeated Part a = 1;",
    "optional Part a = 1;",
    "oneof o { int32 a = 1; }",
    "oneof o { int32 a = 1; string b = 2; }",
    "oneof o { int32 a = 1; } optional string b = 2;",
    "oneof o { int32 a = 1; } oneof p { string b = 2; }",
]
REQUIRED = ["required int32 a = 1;", "optional int32 a = 1; required string b = 2;"]


def message_classes(folder, texts):
    """Compiles each text, and gives the class of its message M."""
    classes = {}
    for text in texts:
        (folder / "m.proto").write_text(text)
        subprocess.run(["protoc", "m.proto", "-o", "m.bin"], cwd=folder, check=True)
        [file] = descriptor_pb2.FileDescriptorSet.FromString((folder / "m.bin").read_bytes()).file
        pool = descriptor_pool.DescriptorPool()
        pool.Add(file)
        classes[text] = message_factory.GetMessageClass(pool.FindMessageTypeByName("M"))
    return classes


def fill(message, rng):
    for field in message.DESCRIPTOR.fields:
        kind = (
            descriptor_pb2.FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
        )
        place = getattr(message, field.name)
        for _ in range(1 if field.is_required else rng.randrange(3)):
            if kind == "message":
                fill(place.add() if field.is_repeated else place, rng)
            elif field.is_repeated:
                place.append(rng.choice(VALUES[kind]))
            else:
                setattr(message, field.name, rng.choice(VALUES[kind]))
    return message


def values_of(message, field):
    """Always a list, with text as bytes and a message as a tuple of its encoding."""
    value = getattr(message, field.name)
    absent = field.has_presence and not message.HasField(field.name)
    values = list(value) if field.is_repeated else [] if absent else [value]
    if field.message_type:
        return [(value.SerializePartialToString(),) for value in values]
    return [value.encode() if isinstance(value, str) else value for value in values]


def misreads(written, reader):
    """Whether the reader fails, or sees another value in a field that it knows."""
    try:
        read = reader.FromString(written.SerializeToString())
    except DecodeError:
        return True
    fields = reader.DESCRIPTOR
    for field, _ in written.ListFields():
        own = fields.fields_by_name.get(field.name) or fields.fields_by_number.get(field.number)
        if own and values_of(read, own) != values_of(written, field):
            return True
    return not read.IsInitialized()


def loses_a_choice(written, reader):
    """Whether the writer set a member of a oneof that the reader does not know."""
    chosen = (field for field, _ in written.ListFields() if field.containing_oneof)
    known = reader.DESCRIPTOR.fields_by_number
    return any(field.containing_oneof.name == "o" and field.number not in known for field in chosen)


def is_documented_risk(written, reader):
    """docs/protobuf.md lists these: a negative number read unsigned, or one that an enum lacks."""
    for field, value in written.ListFields():
        own = reader.DESCRIPTOR.fields_by_number.get(field.number)
        if not own or not isinstance(value, int):
            continue
        if own.cpp_type in (own.CPPTYPE_UINT32, own.CPPTYPE_UINT64) and value < 0:
            return True
        if own.enum_type and value not in own.enum_type.values_by_number:
            return True
    return False


@pytest.mark.parametrize("syntax", ["proto2", "proto3"])
@pytest.mark.parametrize("group", ["types", "shapes"])
def test_every_pair(tmp_path, syntax, group):
    shapes = SHAPES + (REQUIRED if syntax == "proto2" else [])
    bodies = shapes if group == "shapes" else [f"optional {kind} a = 1;" for kind in TYPES]
    texts = [f'syntax = "{syntax}";\nmessage M {{ {body} }}\n{HELPERS}\n' for body in bodies]
    classes = message_classes(tmp_path, texts)
    pairs = [(old, new) for old in texts for new in texts]
    rng = random.Random(6)
    confirmed, read, faults = 0, 0, set()
    for (old, new), findings in zip(pairs, check_pairs(tmp_path, pairs, ".proto"), strict=True):
        writer, reader = classes[old], classes[new]
        change = f"{old.splitlines()[1]} -> {new.splitlines()[1]}"
        for finding in findings:
            if "example" not in finding:
                assert finding["whyNoExample"]
                continue
            written = writer.FromString(base64.b64decode(finding["example"]["base64"]))
            assert written == json_format.Parse(json.dumps(finding["example"]["json"]), writer())
            if not (misreads(written, reader) or loses_a_choice(written, reader)):
                faults.add(f"{change}: {finding['example']} reads")
            confirmed += 1
        for written in (fill(writer(), rng) for _ in range(0 if findings else 30)):
            if misreads(written, reader) and not is_documented_risk(written, reader):
                faults.add(f"{change}: called compatible")
            read += 1
    assert not faults, "\n".join(sorted(faults))
    assert confirmed > 50 and read > 500
