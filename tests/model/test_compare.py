"""The tool that compares two registries."""

import pytest

from model.compare import main
from support.schemas import numbered

SHORT = ["--rounds", "2", "--calls", "200"]


def test_two_servers_of_one_kind_agree(start_server, capsys):
    one, other = start_server(), start_server()
    assert main([one.url, other.url, *SHORT]) == 0, capsys.readouterr().out
    assert one.rest.get("/subjects?deleted=true") == []


def test_a_difference_is_reported(start_server, capsys):
    strict = start_server("--max-subject-bytes", 6)
    assert main([start_server().url, strict.url, *SHORT]) == 1
    assert "register: 200 against 42208" in capsys.readouterr().out


def test_a_registry_in_use_is_left_alone(server):
    server.rest.register("order", numbered(1))
    with pytest.raises(SystemExit):
        main([server.url, server.url])
    assert server.rest.get("/subjects") == ["order"]
