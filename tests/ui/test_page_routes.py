"""The routes behind the page, and `cadastre search`, without a browser."""

import base64
import json
import random
from urllib.parse import quote

from support.schemas import field, record
from support.server import run_cadastre
from support.shop import ODD_SUBJECT, stock


def search(rest, words, more=""):
    while (answer := rest.get(f"/cadastre/search?q={quote(words)}{more}"))["pending"]:
        pass
    return answer


def found(rest, words, more=""):
    return [result["subject"] for result in search(rest, words, more)["results"]]


def test_only_a_browser_is_sent_to_the_page(rest):
    answer = rest.request("GET", "/", headers={"Accept": "text/html,*/*;q=0.8"})
    assert (answer.status, answer.headers["Location"]) == (302, "ui/")
    java = "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2"
    for accept in (None, "*/*", "application/json", java):
        assert rest.request("GET", "/", headers={"Accept": accept}).text == "{}"
    assert rest.request("GET", "/ui").headers["Location"] == "ui/"


def test_the_page_has_a_strict_policy_and_is_revalidated(rest):
    headers = rest.ok("GET", "/ui/").headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert rest.request("GET", "/ui/", headers={"If-None-Match": headers["ETag"]}).status == 304
    rest.refused(404, "GET", "/ui/absent.js")


def test_what_a_search_finds(rest):
    stock(rest)
    for words, subjects in {
        "ADDRESS": ["address", "orders-value"],
        "ship_to": ["orders-value"],
        "int64": ["clicks-value"],
        "was open": ["clicks-value"],
        "shelf": ["products-value"],
        "catalog": ["products-value"],
        "pii": ["address", "orders-value"],
        "pii city": ["address"],
        "굵게": [ODD_SUBJECT],
        "vat": [":.eu:invoices-value"],
        "namespace": [],
    }.items():
        assert found(rest, words) == subjects, words
    assert found(rest, "-value", "&context=.eu") == [":.eu:invoices-value"]
    assert found(rest.under("/contexts/eu"), "") == [":.eu:invoices-value"]
    assert ":.eu:invoices-value" not in found(rest.under("/contexts/."), "")
    assert found(rest, "pii", "&offset=1&limit=1") == ["orders-value"]
    assert search(rest, "receipt")["results"][0]["matches"][0]["path"] == "shop.Order.email"
    holders = [holder["subject"] for holder in search(rest, "1")["byId"]]
    assert holders == ["address", ":.eu:invoices-value"]
    assert search(rest, rest.get("/schemas/ids/5")["guid"])["byId"][0]["id"] == 5
    assert "at most 8 words" in rest.refused(400, "GET", "/cadastre/search?q=" + "a+" * 9)
    assert "at most 1000" in rest.refused(400, "GET", "/cadastre/search?limit=1001")


def test_the_index_follows_every_change(rest):
    rest.put("/config", {"compatibility": "NONE"})
    chance = random.Random(1)
    words = ["apple", "birch", "cedar"]
    history = {}
    for step in range(150):
        subject = f"s{chance.randrange(8)}"
        versions = history.setdefault(subject, [])
        if versions and chance.random() < 0.45:
            rest.erase(f"/subjects/{subject}/versions/{versions.pop()[0]}")
        else:
            word = chance.choice(words)
            request = record(field(f"{word}{step}"))
            versions.append((rest.post(f"/subjects/{subject}/versions", request)["version"], word))
        word = chance.choice(words)
        expected = sorted(name for name, kept in history.items() if kept and kept[-1][1] == word)
        assert found(rest, word) == expected, step


def test_deleted_subjects_are_found_on_request(rest):
    stock(rest)
    assert found(rest, "shelf") == ["products-value"]
    rest.delete("/subjects/products-value")
    assert found(rest, "shelf") == []
    assert found(rest, "shelf", "&deleted=true") == ["products-value"]


def test_nothing_shows_what_the_caller_may_not_read(guarded):
    assert found(guarded.admin, "pii") == ["address", "orders-value"]
    reader = guarded.user("reader", "read", subject="address")
    assert found(reader, "pii") == found(reader, "") == ["address"]
    assert search(reader, "receipt")["total"] == 0
    assert search(reader, "2")["byId"] == []
    address = "/cadastre/subjects/address/versions/1"
    assert reader.get(address)["referencedBy"] == []
    reader.refused(403, "GET", f"{address}/against/1?oldSubject=counters-value")
    message = {"base64": base64.b64encode(b"\0\0\0\0\x08\x02").decode()}
    assert guarded.admin.post("/cadastre/decode", message)["record"] == '{"count":1}'
    reader.refused(40403, "POST", "/cadastre/decode", message)


def test_the_search_command(server):
    stock(server.rest)

    def run(*arguments):
        result = run_cadastre("search", *arguments, "--url", server.url, "--output", "json")
        assert result.returncode == 0, result.stderr
        return [
            (row["subject"], row["matches"]) for row in json.loads(result.stdout)
        ], result.stderr

    assert run("PII", "receipt") == ([("orders-value", "shop.Order.email")], "")
    assert run("1", "--context", "eu") == ([(":.eu:invoices-value", "")], "")
    assert "Showing 1 of 2 subjects" in run("pii", "--limit", "1")[1]
