"""Avro verdicts and examples, held against fastavro."""

import base64
import io
import json
import random
from contextlib import suppress

import fastavro
import pytest

from support.checking import check_pairs, record
from support.process import CORPUS

PAIRS = CORPUS / "avro" / "pairs.jsonl"
RECORDS_A_PAIR = 25
SCALARS = {
    "null": [None],
    "boolean": [False, True],
    "int": [0, -1, 2**31 - 1],
    "long": [0, 7, -(2**40)],
    "float": [0.0, 1.5],
    "double": [0.25, -1e100],
    "string": ["", "é"],
    "bytes": [b"", b"ab", b"\xff"],
}


def bare(schema):
    """Without logical types, which fastavro turns into Python values of a smaller range."""
    if isinstance(schema, list):
        return [bare(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    inner = {
        key: bare(schema[key]) for key in ("type", "fields", "items", "values") if key in schema
    }
    kept = {key: value for key, value in schema.items() if key != "logicalType"} | inner
    return kept["type"] if list(kept) == ["type"] else kept


def encoded(schema, value):
    out = io.BytesIO()
    fastavro.schemaless_writer(out, schema, value)
    return out.getvalue()


class NoData(Exception):
    """An enum without symbols has none, nor has a record that always contains itself."""


def random_bytes(schema, named, rng, depth=0):
    """Built from the parts, since fastavro's writer would choose the branches of unions itself."""
    if isinstance(schema, list):
        index = (
            schema.index("null") if depth > 4 and "null" in schema else rng.randrange(len(schema))
        )
        return encoded("int", index) + random_bytes(schema[index], named, rng, depth + 1)
    if isinstance(schema, str):
        schema = named.get(schema, {"type": schema})
    kind = schema["type"]
    if depth > 30 or schema.get("symbols") == []:
        raise NoData
    if kind == "record":
        return b"".join(random_bytes(f["type"], named, rng, depth + 1) for f in schema["fields"])
    if kind == "enum":
        return encoded("int", rng.randrange(len(schema["symbols"])))
    if kind == "fixed":
        return rng.randbytes(schema["size"])
    if kind in SCALARS:
        return encoded(kind, rng.choice(SCALARS[kind]))
    if depth > 4 or rng.random() < 0.2:
        return b"\0"
    key = encoded("string", "k") if kind == "map" else b""
    item = random_bytes(schema.get("items") or schema["values"], named, rng, depth + 1)
    return encoded("int", 1) + key + item + b"\0"


class Pair:
    def __init__(self, writer, reader):
        self.named = {}
        self.writer = fastavro.parse_schema(bare(json.loads(writer)), self.named)
        self.reader = fastavro.parse_schema(bare(json.loads(reader)))

    def failure(self, data):
        """What fastavro raises with the reader's schema. With the writer's it must read."""
        stream = io.BytesIO(data)
        fastavro.schemaless_reader(stream, self.writer)
        assert stream.read() == b""
        try:
            fastavro.schemaless_reader(io.BytesIO(data), self.writer, self.reader)
        except (fastavro.read.SchemaResolutionError, UnicodeDecodeError) as error:
            return error
        return None

    def writes_an_empty_enum(self):
        """No value of it exists to misread, but fastavro refuses even an empty map of them."""
        return any(schema.get("symbols") == [] for schema in self.named.values())

    def random_data_fails(self, rng):
        """Bytes that are no UTF-8 and are read as a string are a documented exception."""
        for _ in range(RECORDS_A_PAIR):
            with suppress(NoData):
                error = self.failure(random_bytes(self.writer, self.named, rng))
                if isinstance(error, fastavro.read.SchemaResolutionError):
                    return True
        return False


def hold_to_fastavro(folder, pairs, level):
    rng = random.Random(6)
    proved, readable, faults = 0, 0, []
    for texts, findings in zip(
        pairs, check_pairs(folder, pairs, ".avsc", "--level", level), strict=True
    ):
        pair = Pair(*(texts if level == "BACKWARD" else reversed(texts)))
        if not pair.random_data_fails(rng):
            readable += not findings
            continue
        examples = [base64.b64decode(f["example"]["base64"]) for f in findings if "example" in f]
        if any(pair.failure(data) for data in examples):
            proved += 1
        elif not (findings and pair.writes_an_empty_enum()):
            faults.append((texts, findings or "called compatible"))
    assert not faults, f"{len(faults)} faults, the shortest: {min(map(str, faults), key=len)}"
    assert min(proved, readable) > len(pairs) / 20


@pytest.mark.skipif(not PAIRS.exists(), reason="needs the corpus")
@pytest.mark.parametrize("level", ["BACKWARD", "FORWARD"])
def test_the_corpus(tmp_path, level):
    rows = map(json.loads, PAIRS.read_text().splitlines())
    hold_to_fastavro(tmp_path, [(row["old"], row["new"]) for row in rows], level)


def test_every_pair_of_some_types(tmp_path):
    types = [
        *SCALARS,
        *(["null", kind] for kind in ("int", "long", "string")),
        *({"type": "array", "items": kind} for kind in ("int", "double")),
        *({"type": "map", "values": kind} for kind in ("int", "long")),
        *({"type": "fixed", "name": "F", "size": size} for size in (1, 2)),
        *({"type": "enum", "name": "E", "symbols": list(symbols)} for symbols in ("A", "AB")),
        record("R"),
        record("R", ("a", "int")),
        record("R", ("a", "int", 0)),
    ]
    texts = [json.dumps(record("Top", ("value", kind))) for kind in types]
    hold_to_fastavro(tmp_path, [(old, new) for old in texts for new in texts], "BACKWARD")
