"""JSON Schema verdicts and examples, held against Python's jsonschema."""

import base64
import copy
import json
import random

import pytest
from jsonschema import Draft7Validator, Draft202012Validator, validators

from support.checking import check_pairs
from support.process import PROJECT

NAMES = ["a", "b", "x-1"]
SCALARS = [None, True, -1, 0, 1, 2, 3, 6, 0.5, "", "a", "b", "ab", "abcd"]


def random_document(rng, depth=0):
    kind = rng.random() if depth < 2 else 1
    if kind < 0.3:
        names = rng.sample([*NAMES, "other"], rng.randrange(4))
        return {name: random_document(rng, depth + 1) for name in names}
    if kind < 0.5:
        return [random_document(rng, depth + 1) for _ in range(rng.randrange(4))]
    return rng.choice(SCALARS)


def keywords_of(kind, rng, depth):
    """Makers of a value for each keyword that goes with `kind`."""

    def one_of(*values):
        return lambda: rng.choice(values)

    def schema():
        return random_schema(rng, depth + 1)

    small = one_of(0, 1, 2, 3)
    numeric = dict.fromkeys(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], small)
    return {
        "integer": numeric | {"multipleOf": one_of(2, 3, 6)},
        "number": numeric,
        "string": {
            "minLength": small,
            "maxLength": small,
            "pattern": one_of("^a", "b$"),
            "enum": lambda: rng.sample(["a", "b", "ab"], rng.randint(1, 3)),
        },
        "array": {
            "items": schema,
            "contains": schema,
            "minItems": small,
            "maxItems": small,
            "uniqueItems": one_of(True, False),
        },
        "object": {
            "properties": lambda: {name: schema() for name in rng.sample(NAMES, 2)},
            "required": lambda: rng.sample(NAMES, rng.randint(1, 2)),
            "additionalProperties": lambda: rng.random() < 0.5 and schema(),
            "patternProperties": lambda: {"^x-": schema()},
            "propertyNames": lambda: {"maxLength": rng.randint(1, 3)},
            "minProperties": small,
            "maxProperties": small,
        },
    }[kind]


def random_schema(rng, depth=0):
    if depth < 2 and rng.random() < 0.2:
        keyword = rng.choice(["anyOf", "oneOf", "allOf"])
        return {keyword: [random_schema(rng, depth + 1) for _ in range(rng.randint(1, 3))]}
    containers = ["array", "object", "object"] if depth < 2 else []
    kind = rng.choice(["integer", "number", "string", *containers])
    makers = keywords_of(kind, rng, depth)
    return {"type": kind} | {key: make() for key, make in makers.items() if rng.random() < 0.3}


def changed(schema, rng, depth=0):
    """Makes one change, in place."""
    branches = [branch for key in ("anyOf", "oneOf", "allOf") for branch in schema.get(key, [])]
    inner = [schema.get(key) for key in ("items", "contains", "additionalProperties")]
    for key in ("properties", "patternProperties"):
        inner += schema.get(key, {}).values()
    inner = branches + [part for part in inner if part]
    if inner and rng.random() < 0.5:
        changed(rng.choice(inner), rng, depth + 1)
    elif branches:
        [keyword] = schema
        schema[keyword] = rng.choice([branches + [random_schema(rng, 2)], branches[1:] or branches])
    else:
        keyword, make = rng.choice(list(keywords_of(schema["type"], rng, depth).items()))
        if schema.pop(keyword, None) is None or rng.random() < 0.5:
            schema[keyword] = make()
    return schema


def validator_of(schema):
    return validators.validator_for(schema, default=Draft7Validator)(schema)


def count_confirmed(pairs, verdicts):
    confirmed = 0
    for (old, new), findings in zip(pairs, verdicts, strict=True):
        for finding in findings:
            if "example" not in finding:
                assert finding["whyNoExample"]
                continue
            writer, reader = (old, new) if finding["direction"] == "backward" else (new, old)
            document = finding["example"]["json"]
            assert json.loads(base64.b64decode(finding["example"]["base64"])) == document
            assert validator_of(writer).is_valid(document), (old, new, finding)
            assert not validator_of(reader).is_valid(document), (old, new, finding)
            confirmed += 1
    return confirmed


def test_the_examples_for_each_rule(tmp_path):
    lines = (PROJECT / "tests/unit/json/rule-cases.jsonl").read_text().splitlines()
    pairs = [(case["old"], case["new"]) for case in map(json.loads, lines)]
    verdicts = check_pairs(tmp_path, pairs, ".json", "--level", "FULL")
    assert count_confirmed(pairs, verdicts) > len(pairs) / 2


@pytest.mark.parametrize("draft", [Draft7Validator, Draft202012Validator])
def test_random_changes(tmp_path, draft):
    rng = random.Random(draft.__name__)
    header = {"$schema": draft.META_SCHEMA["$id"]}
    pairs = []
    for _ in range(400):
        old = random_schema(rng)
        new = changed(copy.deepcopy(old), rng)
        pairs += [(header | old, header | new), (header | new, header | old)]
    verdicts = check_pairs(tmp_path, pairs, ".json")
    assert count_confirmed(pairs, verdicts) > 100

    documents = SCALARS + [random_document(rng) for _ in range(250)]
    documents = list({json.dumps(document): document for document in documents}.values())
    compatible = [pair for pair, findings in zip(pairs, verdicts, strict=True) if not findings]
    faults, read = [], 0
    for old, new in compatible:
        written = list(filter(validator_of(old).is_valid, documents))
        reader = validator_of(new)
        faults += [(old, new, document) for document in written if not reader.is_valid(document)][
            :1
        ]
        read += len(written)
    assert not faults, "\n".join(sorted(map(json.dumps, faults), key=len))
    assert read > 1000
