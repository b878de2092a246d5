"""Schemas of a given size in each format: one record with as many fields as it takes."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any


@dataclass(frozen=True)
class Format:
    title: str
    schema_type: str
    # NAME and FIELDS stand for what varies.
    frame: str
    separator: str
    # Declares a field, from its name, its number and one of `types`.
    field: Callable[[str, int, str], str]
    # The first may be added to a schema, and data of the second cannot be read as the first.
    types: tuple[str, ...]


AVRO = Format(
    "Avro",
    "AVRO",
    '{"type":"record","name":"NAME","namespace":"com.example.shop","fields":[FIELDS]}',
    ",",
    lambda name, _, kind: f'{{"name":"{name}","type":{kind}}}',
    (
        '["null","string"],"default":null',
        '"double"',
        '"string","doc":"As the customer typed it."',
        '{"type":"long","logicalType":"timestamp-millis"}',
        '{"type":"array","items":"string"},"default":[]',
    ),
)
PROTOBUF = Format(
    "Protobuf",
    "PROTOBUF",
    'syntax = "proto3";\npackage com.example.shop;\n\nmessage NAME {\nFIELDS\n}\n',
    "\n",
    lambda name, number, kind: f"  {kind} {name} = {number};",
    ("string", "double", "int64", "repeated string", "bool"),
)
JSON_SCHEMA = Format(
    "JSON Schema",
    "JSON",
    '{"$schema":"http://json-schema.org/draft-07/schema#","title":"NAME","type":"object",'
    '"additionalProperties":false,"properties":{FIELDS}}',
    ",",
    lambda name, _, kind: f'"{name}":{{"type":{kind}}}',
    (
        '"string"',
        '"number"',
        '"string","description":"As the customer typed it.","maxLength":200',
        '"integer","minimum":0',
        '"array","items":{"type":"string"}',
    ),
)
FORMATS = (AVRO, PROTOBUF, JSON_SCHEMA)


@cache
def fields_of_size(format: Format, size: int, broken: bool) -> tuple[str, ...]:
    fields: list[str] = []
    total = len(format.frame)
    while total < size:
        number = len(fields) + 1
        kind = format.types[0 if broken and number == 1 else number % len(format.types)]
        fields.append(format.field(f"order_attribute_{number}", number, kind))
        total += len(fields[-1]) + len(format.separator)
    return tuple(fields)


@dataclass(frozen=True)
class Shape:
    """Schemas that differ only in their names, and are about `kilobytes` long."""

    format: Format = AVRO
    kilobytes: int = 1

    def text(
        self, name: str, *, added_field: str = "", broken: bool = False, blanks: str = ""
    ) -> str:
        """`added_field` is a backward compatible change, `broken` is not, and `blanks` is none."""
        format = self.format
        fields = fields_of_size(format, self.kilobytes * 1000, broken)
        if added_field:
            fields += (format.field(added_field, len(fields) + 1, format.types[0]),)
        frame = format.frame.replace("NAME", name)
        return frame.replace("FIELDS", blanks + format.separator.join(fields))

    def body(self, name: str, **changes: Any) -> bytes:
        schema = self.text(name, **changes)
        return json.dumps({"schemaType": self.format.schema_type, "schema": schema}).encode()

    def matches(self, name: str, text: str) -> bool:
        """Whether `text` has this name and these fields, however a registry has laid it out."""
        fields = fields_of_size(self.format, self.kilobytes * 1000, False)
        return name in text and len(set(re.findall(r"order_attribute_\d+", text))) == len(fields)


SMALL = Shape()
