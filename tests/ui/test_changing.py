"""Registering, setting and deleting, and who is offered what."""

import json

from playwright.sync_api import expect

from support.issuer import Issuer
from support.page import button, link, listed, paste_schema, region, textbox
from support.rest import segment
from support.schemas import field, record
from support.shop import ODD_SUBJECT


def counter(**added):
    fields = [field("count", "long"), field("unit", **added)]
    return json.dumps(json.loads(record(*fields, name="Counter")["schema"]), indent=2)


def sign_in(page, key):
    page.get_by_label("Key id").fill(key["id"])
    page.get_by_label("Secret").fill(key["secret"])
    page.keyboard.press("Enter")


def test_the_verdict_follows_the_text(page, rest, visit):
    visit("/subjects/counters-value/edit")
    verdict, editor = region(page, "Verdict"), textbox(page, "Schema")
    paste_schema(page, '{\n"type": "record",\n oops')
    expect(verdict).to_contain_text("line 3")
    expect(editor.locator(".faulty")).to_contain_text("oops")

    paste_schema(page, counter())
    for text in ("Incompatible", "1 finding against v1", '{"count":', "default"):
        expect(verdict).to_contain_text(text)
    expect(editor.locator(".remark")).to_contain_text("unit")
    expect(button(page, "Register")).to_be_disabled()
    button(verdict, "Line 9").click()
    page.keyboard.insert_text('"default": "kg",')
    expect(verdict).to_contain_text("It meets the level BACKWARD")
    expect(editor.locator(".remark")).to_have_count(0)
    button(page, "Register").click()
    expect(region(page, "Version 2")).to_be_visible()
    stored = rest.get("/subjects/counters-value/versions/2/schema")
    assert stored == json.loads(counter(default="kg"))


def test_a_new_subject_with_a_reference(page, rest, visit):
    visit()
    link(page, "New subject").click()
    textbox(page, "Subject").fill("방문/<b>")
    page.get_by_label("Format").select_option("PROTOBUF")
    paste_schema(page, 'syntax = "proto3"; import "c.proto"; message Visit { Click first = 1; }')
    expect(region(page, "Verdict")).to_contain_text("Not valid")
    button(page, "Add a reference").click()
    textbox(page, "Name").fill("c.proto")
    textbox(page, "Referenced subject").fill("clicks-value")
    button(page, "Register").click()
    expect(page.get_by_role("list", name="References")).to_contain_text("clicks-value")
    assert rest.get(f"/subjects/{segment('방문/<b>')}/versions") == [1]


def test_errors_keep_what_was_typed(page, server, visit):
    server.rest.put("/mode/counters-value", {"mode": "READONLY"})
    visit("/subjects/counters-value/edit")
    paste_schema(page, counter(default="furlong"))
    button(page, "Register").click()
    expect(page.get_by_role("alert")).to_contain_text("read-only mode")
    page.reload()
    expect(textbox(page, "Schema")).to_contain_text("furlong")
    server.kill()
    paste_schema(page, counter(default="fathom"))
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    server.start()
    button(page, "Try again").click()
    expect(region(page, "Verdict")).to_contain_text("It meets the level")
    expect(textbox(page, "Schema")).to_contain_text("fathom")


def test_changing_level_and_mode(page, rest, visit):
    def choose(title, value, outcome):
        region(page, title).locator(f"[value={value}]").check()
        button(region(page, title), "Save").click()
        expect(region(page, title)).to_contain_text(outcome)

    visit("/settings?context=.eu")
    choose("Compatibility level", "NONE", "NONE set on this context")
    visit("/subjects/:.eu:invoices-value/settings")
    expect(region(page, "Compatibility level")).to_contain_text("NONE inherited from .eu")
    choose("Compatibility level", "FULL", "FULL set on this subject")
    assert rest.get("/config/:.eu:invoices-value") == {"compatibilityLevel": "FULL"}
    choose("Compatibility level", "Inherit", "NONE inherited from .eu")
    choose("Mode", "IMPORT", "found existing subjects")
    choose("Mode", "READONLY", "READONLY set on this subject")
    assert rest.get("/mode/:.eu:invoices-value") == {"mode": "READONLY"}


def test_deleting_asks_first(page, rest, visit):
    dialog = page.get_by_role("dialog")
    visit("/subjects/address")
    button(page, "Delete version…").click()
    button(dialog, "Delete").click()
    expect(dialog.get_by_role("alert")).to_contain_text("reference")
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)

    visit("/subjects/orders-value/versions/1")
    button(page, "Delete version…").click()
    assert rest.get("/subjects/orders-value/versions") == [1, 2]
    button(dialog, "Delete").click()
    expect(region(page, "History")).to_contain_text("deleted")
    assert rest.get("/subjects/orders-value/versions") == [2]

    visit(f"/subjects/{segment(ODD_SUBJECT)}/settings")
    button(page, "Delete subject…").click()
    button(dialog, "Delete").click()
    button(page, "Erase subject…").click()
    expect(button(dialog, "Erase")).to_be_disabled()
    dialog.get_by_role("textbox").fill(ODD_SUBJECT)
    button(dialog, "Erase").click()
    expect(listed(page)).to_have_count(7)
    assert ODD_SUBJECT not in rest.get("/subjects?deleted=true")


def test_signing_in_offers_only_what_is_granted(page, guarded):
    key = guarded.key("billing")
    guarded.grant("user:billing", "read", subject="c*-value")
    guarded.grant("user:billing", "write", subject="counters-*")
    page.goto(guarded.server.url)
    sign_in(page, key | {"secret": "틀린"})
    expect(page.get_by_role("alert")).to_contain_text("Could not sign in")
    expect(page.get_by_label("Key id")).to_have_value(key["id"])
    sign_in(page, key)
    expect(listed(page)).to_have_text(["clicks-value", "counters-value"])

    link(page, "clicks-value").click()
    expect(region(page, "Version 1")).to_be_visible()
    expect(button(page, "Delete version…")).to_have_count(0)
    link(page, "Try a change").click()
    expect(region(page, "Verdict")).to_contain_text("It meets the level")
    expect(button(page, "Register")).to_have_count(0)

    page.goto(f"{guarded.server.url}/ui/#/default/subjects/counters-value/settings")
    expect(region(page, "Mode")).to_contain_text("READWRITE")
    expect(button(page, "Delete subject…")).to_be_visible()
    expect(button(page, "Save")).to_have_count(0)

    link(page, "Edit").click()
    expect(region(page, "Verdict")).to_contain_text("It meets the level")
    guarded.admin.delete(f"/cadastre/keys/{key['id']}")
    paste_schema(page, counter(default="kept"))
    sign_in(page, guarded.key("billing"))
    button(page, "Register").click()
    expect(textbox(page, "Schema text")).to_contain_text("kept")
    button(page, "Sign out").click()
    expect(page.get_by_role("dialog", name="Sign in")).to_be_visible()


def test_signing_in_with_a_token(page, start_server):
    with Issuer() as issuer:
        page.goto(start_server(*issuer.flags, "--admin", "oidc:billing").url)
        page.get_by_text("Token", exact=True).click()
        page.get_by_label("Bearer token").fill(issuer.token())
        button(page, "Sign in").click()
        expect(page.get_by_role("banner")).to_contain_text("oidc:billing")
        expect(link(page, "Write a schema")).to_be_visible()
