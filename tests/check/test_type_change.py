"""Follows "Changing a field's type" in docs/compatibility.md, taking the schemas from its table."""

import io
import json
import re

import fastavro
import pytest

from support.checking import check, command, proto, write
from support.process import PROJECT

PAGE = (PROJECT / "docs" / "compatibility.md").read_text()
ROWS = re.findall(r"^\| \d, \w+ \| `(.+?)` \| `(.+?)` \|", PAGE, re.MULTILINE)
STEPS = {
    ".avsc": [f'{{"type":"record","name":"Order","fields":[{fields}]}}' for fields, _ in ROWS],
    ".proto": [proto(f"message Order {{ {fields} }}") for _, fields in ROWS],
}


@pytest.mark.parametrize("level", ["BACKWARD", "FULL"])
@pytest.mark.parametrize("ending", STEPS)
def test_the_steps_pass_where_the_jump_does_not(tmp_path, server, rest, ending, level):
    def apply(text, status):
        files = {f"orders-value{ending}": text, "schemas.toml": f'level = "{level}"'}
        command(
            write(tmp_path / "schemas", files), "apply", ".", "--url", server.url, status=status
        )

    first, *later = STEPS[ending]
    apply(first, 0)
    apply(re.sub(r"\bint(32)?\b", "string", first), 1)
    for text in later:
        apply(text, 0)
    assert rest.get("/subjects/orders-value/versions") == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("ending", "level", "last"),
    [
        (".avsc", "BACKWARD_TRANSITIVE", 3),
        (".avsc", "FULL_TRANSITIVE", 2),
        (".proto", "FULL_TRANSITIVE", 4),
    ],
)
def test_how_far_a_transitive_level_lets_it_go(tmp_path, ending, level, last):
    names = [f"{number}{ending}" for number in (1, 2, 3, 4)]
    write(tmp_path, dict(zip(names, STEPS[ending], strict=True)))
    for version in (2, 3, 4):
        assert bool(check(tmp_path, "--level", level, *names[:version])) == (version > last)


def test_the_value_survives_each_step():
    schemas = [json.loads(text) for text in STEPS[".avsc"]]
    written = [{"qty": 3}, {"qty": 3, "amount": "3"}, {"amount": "3"}]
    expected = [{"qty": 3, "amount": ""}, {"amount": "3"}, {"qty": "3"}]
    for step, value in enumerate(written):
        data = io.BytesIO()
        fastavro.schemaless_writer(data, schemas[step], value)
        data.seek(0)
        assert fastavro.schemaless_reader(data, schemas[step], schemas[step + 1]) == expected[step]
