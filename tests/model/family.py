"""A family of schemas so small that their stored text and their verdicts need no parser."""

import hashlib
import uuid
from dataclasses import dataclass, replace

from support.schemas import compact, field, reference

FORMATS = ("AVRO", "PROTOBUF", "JSON")
FIELD_NUMBERS = {"a": 1, "b": 2, "c": 3}
KINDS = ("int", "int with a default", "string")
PART_NAMES = {"AVRO": "Part", "PROTOBUF": "part.proto", "JSON": "part.json"}


@dataclass(frozen=True)
class Schema:
    format: str
    name: str  # "Part" can be referred to
    fields: dict  # name: kind
    shuffled: bool = False  # two attributes are out of order, which normalizing mends
    part: tuple | None = None  # the subject and version of a Part that it refers to
    properties: dict | None = None  # of its metadata

    @property
    def text(self):
        """As a registry stores it."""
        return {"AVRO": avro_text, "PROTOBUF": protobuf_text, "JSON": json_text}[self.format](self)

    @property
    def guid(self):
        digest = hashlib.md5(self.text.encode())
        if self.part:
            digest.update((PART_NAMES[self.format] + self.part[0]).encode())
            digest.update(self.part[1].to_bytes(4, "big"))
        if self.properties:
            digest.update(b"\1" + "".join(map("".join, sorted(self.properties.items()))).encode())
        return str(uuid.UUID(bytes=digest.digest()))

    @property
    def json(self):
        shape = {"schemaType": self.format, "schema": self.text}
        if self.part:
            shape["references"] = [reference(PART_NAMES[self.format], *self.part)]
        if self.properties:
            shape["metadata"] = {"properties": self.properties}
        return shape

    def normalized(self):
        return replace(self, shuffled=False)

    def in_order(self, pairs):
        return dict(sorted(pairs.items(), reverse=self.shuffled))

    def is_equivalent(self, other):
        if self.format == "AVRO":
            return self.normalized() == other.normalized()
        return self == other


def base(kind):
    return kind.split()[0]


def avro_text(schema):
    fields = [
        field(name, base(kind), **({"default": 0} if "default" in kind else {}))
        for name, kind in schema.fields.items()
    ]
    if schema.part:
        fields.append(field("part", "Part"))
    head = {"type": "record", "name": schema.name, "fields": fields}
    return compact(head | schema.in_order({"x": 1, "y": 2}))


def protobuf_text(schema):
    types = dict(zip(KINDS, ("int32", "optional int32", "string"), strict=True))
    fields = [
        f"  {types[k]} {name} = {FIELD_NUMBERS[name]};\n" for name, k in schema.fields.items()
    ]
    options = schema.in_order({"go_package": "x", "java_package": "y"})
    sections = ['syntax = "proto3";\n']
    if schema.part:
        sections.append('import "part.proto";\n')
        fields.append("  .Part part = 9;\n")
    sections.append("".join(f'option {name} = "{value}";\n' for name, value in options.items()))
    sections.append(f"message {schema.name} {{\n{''.join(fields)}}}\n")
    return "\n".join(sections)


def json_text(schema):
    types = {"int": "integer", "string": "string"}
    properties = {
        name: ({"default": 0} if "default" in kind else {}) | {"type": types[base(kind)]}
        for name, kind in schema.fields.items()
    }
    if schema.part:
        properties["part"] = {"$ref": "part.json"}
    closed = {"additionalProperties": False, "title": schema.name, "type": "object"}
    return compact(schema.in_order(closed | {"properties": properties}))


def reads(reader, writer):
    """Each side is a schema followed by the Part that it refers to, if any."""
    format = reader[0].format
    if format != writer[0].format:
        return False
    if format == "AVRO" and len(reader) > len(writer):
        return False
    if format == "JSON" and len(reader) < len(writer):
        return False
    pairs = zip(reader, writer, strict=False)
    return all(fields_fit(format, one.fields, other.fields) for one, other in pairs)


def fields_fit(format, reader, writer):
    if any(base(reader[name]) != base(writer[name]) for name in reader.keys() & writer.keys()):
        return False
    if format == "AVRO":
        return all("default" in reader[name] for name in reader.keys() - writer.keys())
    return format == "PROTOBUF" or writer.keys() <= reader.keys()
