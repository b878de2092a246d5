"""Contexts by qualified name and by URL prefix, the fallback between them, and aliases."""

import pytest

from support.schemas import ADDRESS, addressed, numbered, reference


def test_each_context_counts_its_own_ids(rest):
    rest.register("s", numbered(1))
    here = rest.post("/subjects/s/versions", numbered(2))
    there = rest.post("/subjects/:.eu:s/versions", numbered(2))
    assert (here["id"], there["id"], there["guid"]) == (2, 1, here["guid"])
    assert rest.get(f"/schemas/guids/{here['guid']}/ids") == [
        {"context": ".", "id": 2},
        {"context": ".eu", "id": 1},
    ]


@pytest.mark.parametrize(
    ("written", "reported", "contexts"),
    [(":.:s", "s", ["."]), (":.eu:a:b", ":.eu:a:b", [".", ".eu"]), (":eu:s", ":eu:s", ["."])],
)
def test_qualified_names(rest, written, reported, contexts):
    rest.register(written, numbered(1))
    assert (rest.get("/subjects"), rest.get("/contexts")) == ([reported], contexts)


def test_a_context_lasts_from_its_first_schema_until_it_is_deleted(rest):
    rest.put("/config/:.eu:", {"compatibility": "FULL"})
    assert rest.get("/contexts") == ["."]
    rest.register(":.us:s", numbered(1))
    rest.register(":.eu:s", numbered(1))
    assert rest.get("/contexts") == [".", ".eu", ".us"]
    assert rest.get("/contexts?contextPrefix=.e") == [".eu"]

    rest.delete("/subjects/:.eu:s")
    message = rest.refused(42211, "DELETE", "/contexts/.eu")
    assert message == "The specified context ':.eu:' is not empty."
    rest.delete("/subjects/:.eu:s?permanent=true")
    assert ".eu" in rest.get("/contexts")
    for context in [".eu", ".unknown"]:
        answer = rest.request("DELETE", f"/contexts/{context}")
        assert (answer.status, answer.text) == (204, "")
    assert rest.get("/contexts") == [".", ".us"]
    assert rest.get("/config/:.eu:") == {"compatibilityLevel": "FULL"}


@pytest.mark.parametrize("spelling", ["eu", ".eu", ":.eu:"])
def test_the_url_prefix_addresses_a_context(rest, spelling):
    rest.register("other", numbered(1))
    eu = rest.under(f"/contexts/{spelling}")
    assert eu.register("s", numbered(2)) == 1
    assert eu.get("/subjects") == [":.eu:s"]
    assert eu.get("/subjects?subjectPrefix=:*:") == [":.eu:s", "other"]
    assert eu.get("/schemas/ids/1")["subject"] == ":.eu:s"
    assert [version["subject"] for version in eu.get("/schemas")] == [":.eu:s"]
    assert eu.post("/compatibility/subjects/s/versions/1", numbered(3))["is_compatible"]
    eu.put("/config", {"compatibility": "NONE"})
    eu.put("/mode/s", {"mode": "READONLY"})
    assert rest.get("/config/:.eu:") == {"compatibilityLevel": "NONE"}
    assert rest.get("/config") == {"compatibilityLevel": "BACKWARD"}
    assert rest.get("/mode/:.eu:s") == {"mode": "READONLY"}


def test_a_colon_inside_the_url_prefix_is_refused(rest):
    rest.refused(400, "GET", "/contexts/e:u/subjects")


def test_some_reads_fall_back_to_other_contexts(rest):
    rest.register(":.us:s", numbered(1))
    rest.register(":.eu:s", numbered(2))
    assert rest.get("/subjects/s/versions/1")["subject"] == ":.eu:s"
    assert rest.post("/subjects/s", numbered(1))["subject"] == ":.us:s"
    rest.refused(40401, "GET", "/subjects/:.asia:s/versions/1")
    rest.refused(40401, "GET", "/subjects/s/versions")
    rest.refused(40401, "DELETE", "/subjects/s")


def test_where_an_id_is_sought(rest):
    rest.register("home", numbered(1))
    rest.register(":.eu:s", numbered(2))
    for subject, holder in {"": "home", ":.eu:": ":.eu:s", "s": ":.eu:s", "x": "home"}.items():
        assert rest.get(f"/schemas/ids/1?subject={subject}")["subject"] == holder, subject
    rest.refused(40403, "GET", "/schemas/ids/1?subject=:.eu:x")


def test_an_unqualified_reference_lies_in_the_referrers_context(rest):
    rest.register("address", ADDRESS)
    rest.refused(42201, "POST", "/subjects/:.eu:s/versions", addressed())
    rest.register(":.eu:address", ADDRESS)
    rest.register(":.eu:s", addressed())
    stored = rest.get("/subjects/:.eu:s/versions/1")
    qualified = rest.get("/subjects/:.eu:s/versions/1?referenceFormat=qualified")
    assert stored["references"] == [reference("Address", "address")]
    assert qualified == stored | {"references": [reference("Address", ":.eu:address")]}
    rest.delete("/subjects/address")
    rest.refused(42206, "DELETE", "/subjects/:.eu:address")


def test_a_reference_may_name_another_context(rest):
    rest.register(":.eu:address", ADDRESS)
    rest.register("s", addressed(":.eu:address"))
    rest.refused(42206, "DELETE", "/subjects/:.eu:address")


def test_an_alias_redirects_subject_routes_once(rest):
    rest.put("/config/nick", {"alias": "s"})
    rest.put("/config/chained", {"alias": "nick"})
    rest.register("first", numbered(1))
    rest.register("nick", numbered(1))
    assert rest.get("/subjects") == ["first", "s"]
    assert rest.get("/subjects/nick/versions/1")["subject"] == "s"
    assert rest.get("/schemas/ids/1?subject=nick")["subject"] == "s"
    assert rest.get("/config/nick")["alias"] == "s"
    rest.refused(40401, "GET", "/subjects/chained/versions")
    listed = rest.get("/schemas?aliases=true&subjectPrefix=ni")
    assert [(version["subject"], version["aliases"]) for version in listed] == [("s", ["nick"])]


def test_an_alias_target_lies_in_the_aliases_context(rest):
    rest.put("/config/:.eu:a+b", {"alias": "s"})
    rest.register(":.eu:a+b", numbered(1))
    assert rest.get("/subjects") == [":.eu:s"]


def test_the_default_contexts_prefix_lists_only_that_context(rest):
    rest.register("here", numbered(1))
    rest.register(":.eu:there", numbered(1))
    assert rest.get("/contexts/:.:/subjects") == ["here"]
