"""Request sequences that reproduce faults reported against other registries."""

import json

import pytest

from support.process import CORPUS

FILE = CORPUS / "field-cases.json"
CASES = json.loads(FILE.read_text()) if FILE.exists() else []


def check(step, answer, saved):
    assert answer.status == step["status"]
    expected = step.get("expect", {})
    if isinstance(expected, list):
        assert answer.json == expected
    else:
        for key, value in expected.items():
            is_saved = isinstance(value, str) and value.startswith("$")
            assert answer.json[key] == (saved[value[1:]] if is_saved else value)
    for part in step.get("contains", []):
        assert part in answer.json.get("schema", answer.text)


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_field_case(rest, case):
    saved = {}
    for step in case["steps"]:
        answer = rest.request(step["method"], step["path"].format_map(saved), step.get("body"))
        print(step["method"], step["path"], answer.status, answer.text)
        check(step, answer, saved)
        saved |= {name: answer.json[key] for name, key in step.get("save", {}).items()}
