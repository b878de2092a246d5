"""Random data of random schemas, read through evolved schemas, gives what fastavro gives."""

import io
import itertools
import json
import random
import struct

import fastavro
import pytest
from fastavro.read import SchemaResolutionError

SCHEMAS_PER_SEED = 60
RECORDS_PER_SCHEMA = 4
PRIMITIVES = ["null", "boolean", "int", "long", "float", "double", "string", "bytes"]
PROMOTIONS = {
    "int": ["long", "float", "double"],
    "long": ["float", "double"],
    "float": ["double"],
    "string": ["bytes"],
}
# fastavro gives defaults as the schema spells them, so none here is of bytes.
DEFAULTS = [
    ("long", -7),
    ("string", "é"),
    (["null", "int"], None),
    ({"type": "array", "items": "double"}, [0.5]),
    ({"type": "map", "values": "boolean"}, {"k": True}),
]


def kind_of(schema):
    if isinstance(schema, list):
        return "union"
    return schema if isinstance(schema, str) else schema["type"]


def branch_name(schema):
    return schema.get("name", schema["type"]) if isinstance(schema, dict) else schema


def as_float(number):
    return struct.unpack("f", struct.pack("f", number))[0]


class Generator(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.numbers = itertools.count()

    def name(self):
        return f"n{next(self.numbers)}"

    def schema(self, depth, kinds=("array", "map", "record", "record", "union")):
        kind = self.choice([*PRIMITIVES, "enum", "fixed", *(kinds * 2 if depth else ())])
        return kind if kind in PRIMITIVES else self.complex_schema(kind, depth)

    def complex_schema(self, kind, depth):
        if kind == "array":
            return {"type": kind, "items": self.schema(depth - 1)}
        if kind == "map":
            return {"type": kind, "values": self.schema(depth - 1)}
        if kind == "union":
            # One branch that can be promoted, as libraries differ on which of two they choose.
            others = self.sample(["enum", "array", "record"], self.randrange(3))
            branches = ["null", self.choice(PRIMITIVES[1:])]
            branches += [self.complex_schema(other, max(depth - 1, 1)) for other in others]
            return self.shuffled(branches)
        named = {"type": kind, "name": self.name()}
        if kind == "enum":
            return named | {"symbols": [self.name() for _ in range(self.randint(2, 4))]}
        if kind == "fixed":
            return named | {"size": self.randint(1, 5)}
        types = [self.schema(depth - 1) for _ in range(self.randint(1, 5))]
        return named | {"fields": [{"name": self.name(), "type": each} for each in types]}

    def shuffled(self, items):
        return self.sample(items, len(items))

    def text(self):
        return "".join(self.choices('ab "\\\n\0é☃😀', k=self.randrange(6)))

    def integer(self, bits):
        limit = 1 << self.randint(0, bits - 1)
        return self.choice([-limit, limit - 1, self.randrange(-limit, limit)])

    def value(self, schema):
        some = range(self.randrange(4))
        return {
            "null": lambda: None,
            "boolean": lambda: self.random() < 0.5,
            "int": lambda: self.integer(32),
            "long": lambda: self.integer(64),
            "float": lambda: as_float(self.gauss(0, 1e6)),
            "double": lambda: self.gauss(0, 1) * 10 ** self.randint(-30, 30),
            "string": self.text,
            "bytes": lambda: self.randbytes(len(some)),
            "fixed": lambda: self.randbytes(schema["size"]),
            "enum": lambda: self.choice(schema["symbols"]),
            "array": lambda: [self.value(schema["items"]) for _ in some],
            "map": lambda: {self.text(): self.value(schema["values"]) for _ in some},
            "record": lambda: {f["name"]: self.value(f["type"]) for f in schema["fields"]},
            "union": lambda: (branch_name(b := self.choice(schema)), self.value(b)),
        }[kind_of(schema)]()

    def evolve(self, schema, in_union=False):
        kind = kind_of(schema)
        if kind == "union":
            branches = self.shuffled([self.evolve(branch, in_union=True) for branch in schema])
            return branches[1:] if self.random() < 0.1 else branches
        evolved = self.evolve_within(schema, kind)
        if not in_union and kind != "null" and self.random() < 0.15:
            return ["null", evolved]
        return evolved

    def evolve_within(self, schema, kind):
        if kind in PROMOTIONS:
            return self.choice([kind, *PROMOTIONS[kind]])
        if kind == "array":
            return schema | {"items": self.evolve(schema["items"])}
        if kind == "map":
            return schema | {"values": self.evolve(schema["values"])}
        if kind == "enum":
            symbols = self.shuffled([*schema["symbols"], self.name()])[1:]
            default = {"default": symbols[0]} if self.random() < 0.8 else {}
            return schema | {"symbols": symbols} | default
        if kind != "record":
            return schema
        kept = [self.evolve_field(field) for field in schema["fields"] if self.random() < 0.85]
        added = self.sample(DEFAULTS, self.randrange(3))
        fields = kept + [{"name": self.name(), "type": t, "default": d} for t, d in added]
        return self.maybe_renamed(schema | {"fields": self.shuffled(fields)})

    def evolve_field(self, field):
        return self.maybe_renamed(field | {"type": self.evolve(field["type"])})

    def maybe_renamed(self, named):
        renaming = {"name": self.name(), "aliases": [named["name"]]}
        return named | renaming if self.random() < 0.2 else named


def from_avro_json(schema, value):
    """Turns Avro's JSON encoding into what fastavro gives."""
    kind = kind_of(schema)
    if kind == "union" and value is not None:
        [(name, inner)] = value.items()
        return from_avro_json({branch_name(branch): branch for branch in schema}[name], inner)
    if kind in ("bytes", "fixed"):
        return value.encode("latin-1")
    if kind == "float":
        # fastavro does not round an integer that becomes a float.
        return pytest.approx(value, rel=2e-7)
    if kind == "double":
        return float(value)
    if kind == "array":
        return [from_avro_json(schema["items"], item) for item in value]
    if kind == "map":
        return {key: from_avro_json(schema["values"], item) for key, item in value.items()}
    if kind == "record":
        assert list(value) == [field["name"] for field in schema["fields"]]
        return {f["name"]: from_avro_json(f["type"], value[f["name"]]) for f in schema["fields"]}
    return value


@pytest.mark.parametrize("seed", range(3))
def test_resolution_agrees_with_fastavro(driver, server, seed):
    generator = Generator(seed)
    cases, fields = [], []
    for number in range(SCHEMAS_PER_SEED):
        writer = generator.complex_schema("record", 3)
        prefix = struct.pack(">bi", 0, server.rest.register(f"s{number}", json.dumps(writer)))
        for _ in range(RECORDS_PER_SCHEMA):
            reader = generator.evolve(writer, in_union=True)
            data = io.BytesIO()
            fastavro.schemaless_writer(data, writer, generator.value(writer))
            cases.append((writer, reader, data.getvalue()))
            fields += [json.dumps(reader).encode(), prefix + data.getvalue()]

    refused = 0
    answers = driver("resolve", server.url, fields).fields
    for (writer, reader, data), answer in zip(cases, answers, strict=True):
        case = f"writer {json.dumps(writer)}\nreader {json.dumps(reader)}\n{data!r}\n{answer!r}"
        try:
            expected = fastavro.schemaless_reader(io.BytesIO(data), writer, reader)
        except SchemaResolutionError:
            assert answer.startswith(b"!"), case
            refused += 1
        else:
            assert not answer.startswith(b"!"), case
            assert from_avro_json(reader, json.loads(answer)) == expected, case
    assert 0 < refused < len(cases) / 4


def test_a_web_of_references_is_followed_once(driver, server):
    """Each level names the two below it, so the paths to the lowest are beyond counting."""
    levels = 200
    for level in range(levels):
        below = [f"L{n}" for n in range(max(level - 2, 0), level)]
        fields = [{"name": name, "type": ["null", name]} for name in below]
        schema = json.dumps({"type": "record", "name": f"L{level}", "fields": fields})
        references = [{"name": name, "subject": name, "version": 1} for name in below]
        top = server.rest.register(f"L{level}", schema, references=references)
    added = {"name": "added", "type": "int", "default": 1}
    reader = json.dumps({"type": "record", "name": f"L{levels - 1}", "fields": [added]})
    message = struct.pack(">bi", 0, top) + b"\2\0\0\0"
    assert driver("resolve", server.url, [reader.encode(), message]).fields == [b'{"added":1}']
