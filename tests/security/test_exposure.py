"""A server without authentication stays out of reach of the network and of web pages."""

import pytest

from support.schemas import numbered
from support.server import run_cadastre


def test_it_refuses_to_listen_beyond_loopback(tmp_path):
    result = run_cadastre("serve", "--listen", "0.0.0.0:0", "--store", tmp_path / "store.db")
    assert result.returncode == 2
    assert "--allow-anonymous" in result.stderr and "key create" in result.stderr


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "site.example:8081"},
        {"Host": "127.0.0.1.site.example", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_another_site_gets_403(rest, headers):
    rest.refused(403, "POST", "/subjects/a/versions", numbered(1), headers)
    rest.refused(403, "GET", "/subjects", headers=headers)
    assert rest.get("/subjects") == []


def test_its_own_page_and_allowed_names_pass(start_server):
    server = start_server("--allowed-host", "registry.example")
    for headers in [
        {"Origin": server.url},
        {"Sec-Fetch-Site": "same-origin"},
        {"Host": "localhost:8081"},
        {"Host": "[::1]:8081"},
        {"Host": "REGISTRY.example:443"},
    ]:
        assert server.rest.request("GET", "/subjects", headers=headers).status == 200, headers
