"""Settings by flag, variable and file."""

import json
import re

import pytest

from support.process import PROJECT
from support.schemas import numbered
from support.server import run_cadastre


def subject_limit(server):
    message = server.rest.refused(42208, "POST", f"/subjects/{'s' * 2000}/versions", numbered(1))
    return int(re.search(r"the limit is (\d+)", message)[1])


def test_a_flag_beats_a_variable_which_beats_the_file(start_server, tmp_path):
    file = tmp_path / "cadastre.TOML"
    file.write_bytes("\ufeff# r\u00e9glages\r\nmax_subject_bytes = 10\r\n".encode())
    variable = {"CADASTRE_MAX_SUBJECT_BYTES": "20"}
    assert subject_limit(start_server("--config", file)) == 10
    assert subject_limit(start_server("--config", file, env=variable)) == 20
    assert subject_limit(start_server("--max-subject-bytes", 30, env=variable)) == 30


@pytest.mark.parametrize(
    ("toml", "env", "named"),
    [
        ('\nlisen = "x"', {}, "line 2: lisen is not a setting; did you mean listen?"),
        ('threads = "many"', {}, "line 1: threads"),
        ("threads = [1, 2]", {}, "threads takes one value"),
        ("threads = -1", {}, "threads is -1"),
        ("threads = ", {}, "line 1"),
        ('oidc-issuer = "http://issuer.example"\noidc-audience = "a"', {}, "https://"),
        ("", {"CADASTRE_STOR": "x"}, "CADASTRE_STOR is not a setting; did you mean CADASTRE_STORE"),
        ("", {"CADASTRE_LOG_FORMAT": "xml"}, "CADASTRE_LOG_FORMAT"),
    ],
)
def test_a_mistake_stops_the_start_and_is_named(tmp_path, toml, env, named):
    (tmp_path / "settings.toml").write_text(toml)
    flags = ["--listen", "127.0.0.1:0", "--config", "settings.toml"]
    result = run_cadastre("serve", *flags, env=env, cwd=tmp_path)
    assert result.returncode == 2
    assert named in result.stderr
    assert not (tmp_path / "cadastre.db").exists()


def test_the_manual_has_every_setting():
    flags = set(re.findall(r"^ +(--[a-z-]+)", run_cadastre("serve", "--help").stdout, re.M))
    manual = (PROJECT / "docs" / "configuration.md").read_text()
    assert "--listen" in flags
    assert flags - {"--help"} == set(re.findall(r"^\| `(--[a-z-]+)", manual, re.M))


def test_logs_as_json_and_audit_to_a_file(start_server, tmp_path):
    server = start_server("--log-format", "json", "--audit-log", tmp_path / "audit.jsonl")
    server.rest.put("/config", {"compatibility": "FULL"})
    server.stop()
    log = [json.loads(line) for line in server.stderr.read_text().splitlines()]
    assert [line["level"] for line in log] == ["info", "info"]
    assert server.url in log[0]["message"]
    audit = json.loads((tmp_path / "audit.jsonl").read_text())
    assert audit["changes"] == [
        {"keytype": "CONFIG", "compatibilityLevel": "FULL", "action": "set"}
    ]
