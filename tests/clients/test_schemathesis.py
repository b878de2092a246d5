"""Requests generated from the served OpenAPI document, valid and not, never get a 5xx."""

import subprocess
import sys
from pathlib import Path

from support.schemas import ADDRESS, addressed, json_schema, protobuf

# Half of the requests name things that exist, to get past the 404s.
CONFIG = """
[dictionaries.subjects]
values = ["address", "parcel", "proto", ":.eu:json"]
[dictionaries.numbers]
values = [1, 2]
[dictionaries.versions]
values = ["1", "latest"]
[dictionaries.schemas]
values = ['"int"', '{"type":"string"}', 'message M { optional int32 n = 1; }']
[parameters]
"body.schema" = { dictionary = "schemas", probability = 0.5 }
"path.version" = { dictionary = "versions", probability = 0.5 }
"path.subject" = { dictionary = "subjects", probability = 0.5 }
"path.id" = { dictionary = "numbers", probability = 0.5 }
"""


def test_no_request_is_a_server_error(server, rest, tmp_path):
    rest.register("address", ADDRESS)
    rest.register("parcel", addressed())
    rest.register("proto", protobuf("message M { int32 n = 1; }"))
    rest.register(":.eu:json", json_schema({"type": "object"}))
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    result = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{server.url}/cadastre/openapi.json",
            f"--url={server.url}",
            "--checks=not_a_server_error",
            "--phases=examples,coverage,fuzzing",
            "--max-examples=10",
            "--seed=1",
            "--generation-database=none",
            "--suppress-health-check=all",
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert server.running
