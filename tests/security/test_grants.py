"""No route leads around a grant."""

import os

import pytest

from support.access import basic
from support.schemas import field, numbered, record, reference

HIDDEN = record(field("salary"), name="Payroll")


@pytest.fixture
def clerk(guarded):
    """May write "open*" in the default context. "secret" has id 1 and "open" id 2."""
    guarded.admin.register("secret", HIDDEN)
    guarded.admin.register("open", numbered(1))
    return guarded.user("clerk", "write", registry="default", context=".", subject="open*")


def test_lists_show_only_what_may_be_read(guarded, clerk):
    guarded.admin.register("secret-copy", numbered(1))
    guarded.admin.register(":.eu:open", numbered(2))
    guarded.admin.post("/registries", {"name": "other"})
    assert clerk.get("/subjects") == ["open"]
    assert [v["subject"] for v in clerk.get("/schemas?subjectPrefix=:*:")] == ["open"]
    assert clerk.get("/schemas/ids/2/subjects") == ["open"]
    assert clerk.get("/schemas/ids/2/versions") == [{"subject": "open", "version": 1}]
    assert clerk.get("/contexts") == ["."]
    assert clerk.get("/registries") == ["default"]
    assert clerk.get("/registries/default")["subjects"] == 1
    clerk.refused(403, "GET", "/registries/other/subjects")
    clerk.refused(403, "GET", "/registries/absent/subjects")


def test_an_id_or_guid_is_served_only_through_a_readable_subject(guarded, clerk):
    guid = guarded.admin.get("/schemas/ids/1")["guid"]
    for path in ["ids/1", "ids/1?subject=open", "ids/1?subject=secret", "ids/1/schema"]:
        clerk.refused(40403, "GET", f"/schemas/{path}")
    clerk.refused(40403, "GET", f"/schemas/guids/{guid}")
    assert clerk.get(f"/schemas/guids/{guid}/ids") == []
    guarded.admin.register("closed", numbered(1))
    assert clerk.get("/schemas/ids/2")["subject"] == "open"


def test_an_alias_gives_no_right_to_its_target(guarded, clerk):
    guarded.admin.put("/config/open-alias", {"alias": "secret"})
    clerk.refused(403, "GET", "/subjects/open-alias/versions/1")
    clerk.refused(403, "POST", "/subjects/open-alias/versions", numbered(3))
    clerk.refused(40403, "GET", "/schemas/ids/1?subject=open-alias")
    assert "salary" not in clerk.ok("GET", "/schemas?aliases=true").text


def test_a_reference_gives_no_right_to_its_target(guarded, clerk):
    referrer = record(field("pay", "Payroll"), references=[reference("Payroll", "secret")])
    clerk.refused(403, "POST", "/subjects/open-new/versions", referrer)
    clerk.refused(403, "POST", "/compatibility/subjects/open/versions?verbose=true", referrer)
    guarded.admin.register("open-referrer", referrer)
    assert "salary" in guarded.admin.ok("GET", "/schemas/ids/3?format=resolved").text
    clerk.refused(403, "GET", "/schemas/ids/3?format=resolved")
    # A refusal's example would show the fields of the referenced record.
    inlined = record(field("pay", "int"))
    assert "salary" not in clerk.refused(403, "POST", "/subjects/open-referrer/versions", inlined)
    assert "salary" not in clerk.request("POST", "/subjects/open-referrer", inlined).text


def test_referrers_that_may_not_be_read_are_not_listed(guarded, clerk):
    referrer = record(field("p", "Parcel"), name="Box", references=[reference("Parcel", "open")])
    guarded.admin.register("secret-referrer", referrer)
    assert clerk.get("/subjects/open/versions/1/referencedby") == []


def test_the_fallback_between_contexts_stops_at_a_grant(guarded, clerk):
    guarded.admin.register(":.eu:open-eu", HIDDEN)
    assert guarded.admin.get("/subjects/open-eu/versions/1")["subject"] == ":.eu:open-eu"
    clerk.refused(40401, "GET", "/subjects/open-eu/versions/1")
    clerk.refused(40401, "POST", "/subjects/open-eu", HIDDEN)
    clerk.refused(40401, "POST", "/subjects/open-eu/versions/1/tags", {})
    clerk.refused(40403, "GET", "/schemas/ids/1?subject=open-eu")
    clerk.refused(403, "GET", "/contexts/eu/subjects/open-eu/versions/1")


def test_a_remembered_answer_is_not_given_to_another_caller(guarded, clerk):
    for _ in range(2):
        guarded.admin.post("/subjects/secret", HIDDEN)
    clerk.refused(403, "POST", "/subjects/secret", HIDDEN)


def test_erasing_for_good_needs_admin(clerk):
    clerk.delete("/subjects/open")
    assert "admin" in clerk.refused(403, "DELETE", "/subjects/open?permanent=true")
    clerk.refused(403, "DELETE", "/subjects/open/versions/1?permanent=true")


def test_grants_to_groups_come_and_go_at_once(guarded):
    key = guarded.key("ada", groups=["staff"])
    ada = guarded.caller(basic(key["id"], key["secret"]))
    ada.refused(403, "GET", "/subjects")
    guarded.grant("group:staff", "read", subject="*-value")
    assert ada.get("/subjects") == []
    guarded.admin.delete("/cadastre/grants?grantee=group:staff&right=read&subject=*-value")
    ada.refused(403, "GET", "/subjects")


def test_changes_and_refusals_are_audited(guarded, clerk):
    before = len(guarded.audit())
    clerk.register('open"\u00e9', numbered(5))
    clerk.register('open"\u00e9', numbered(5))
    clerk.refused(403, "DELETE", "/subjects/secret")
    guarded.nobody.refused(401, "GET", "/subjects")
    clerk.refused(40403, "GET", "/schemas/ids/99")
    clerk.refused(40403, "GET", "/schemas/ids/1")
    change, forbidden, unknown, concealed = guarded.audit(before + 4)[before:]
    assert (concealed["target"], concealed["status"]) == ("/schemas/ids/1", 404)
    assert (change["principal"], change["from"]) == ("user:clerk", "127.0.0.1")
    assert change["changes"] == [
        {"keytype": "SCHEMA", "subject": 'open"\u00e9', "version": 1, "id": 3, "action": "set"}
    ]
    assert (forbidden["audit"], forbidden["target"]) == ("refusal", "/subjects/secret")
    assert (unknown["principal"], unknown["status"]) == (None, 401)


def test_a_context_prefix_does_not_open_its_settings(clerk):
    for path in ["hr/config", "hr/mode", "hr/cadastre/settings", "__GLOBAL/config"]:
        clerk.refused(403, "GET", f"/contexts/{path}?defaultToGlobal=true")


def test_a_subjects_admin_chooses_no_ids_and_claims_no_other_topic(guarded):
    owner = guarded.user("owner", "admin", subject="mine*")
    owner.register("mine", numbered(1))
    owner.refused(403, "PUT", "/mode/mine-new", {"mode": "IMPORT"})
    guarded.admin.put("/mode/mine-new", {"mode": "IMPORT"})
    owner.refused(403, "POST", "/subjects/mine-new/versions", numbered(2, id=2**31 - 1))
    claim = {"resourceNamespace": "c", "resourceId": "1", "associations": [{"subject": "mine"}]}
    owner.refused(403, "POST", "/associations", claim | {"resourceName": "payroll"})
    owner.post("/associations", claim | {"resourceName": "mine"})


def test_an_unreadable_reference_of_an_old_version_blocks_nothing_else(guarded, clerk):
    referrer = record(field("pay", "Payroll"), references=[reference("Payroll", "secret")])
    guarded.admin.register("open-referrer", referrer)
    guarded.admin.put("/config/open-referrer", {"compatibility": "NONE"})
    assert clerk.register("open-referrer", '"int"') == 4


def test_a_stuck_audit_log_does_not_stop_the_server(start_guarded, tmp_path):
    os.mkfifo(tmp_path / "audit")
    unread = os.open(tmp_path / "audit", os.O_RDONLY | os.O_NONBLOCK)
    guarded = start_guarded("--audit-log", tmp_path / "audit")
    for _ in range(100):
        guarded.nobody.refused(401, "GET", "/subjects?" + "x" * 2000)
    assert guarded.admin.get("/subjects") == []
    os.close(unread)
