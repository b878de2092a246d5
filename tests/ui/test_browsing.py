"""Finding and reading schemas."""

import base64
import re
import subprocess

from playwright.sync_api import expect

from support.page import link, listed, region, textbox
from support.schemas import field, numbered, record
from support.shop import ODD_DOC, ODD_SUBJECT


def test_an_empty_registry_shows_a_command_that_works(page, server):
    page.goto(server.url)
    expect(page.get_by_role("heading", name="Register your first schema")).to_be_visible()
    assert page.url == f"{server.url}/ui/"
    subprocess.run(page.locator("pre").inner_text(), shell=True, check=True, capture_output=True)
    page.reload()
    expect(listed(page)).to_have_text(["greetings-value"])


def test_the_first_screen_takes_few_requests_and_one_page_of_subjects(page, server):
    for number in range(120):
        server.rest.register(f"s{number:03}", '"int"')
    requests = []
    page.on("request", lambda request: requests.append(request))
    page.goto(f"{server.url}/ui/", wait_until="networkidle")
    expect(listed(page)).to_have_count(50)
    assert all(request.url.startswith(server.url) for request in requests)
    assert sum(request.resource_type == "fetch" for request in requests) == 4
    link(page, "Next").click()
    expect(listed(page).first).to_have_text("s050")


def test_the_page_works_under_a_prefix(page, server):
    def proxy(route):
        assert "/behind/proxy/" in route.request.url
        route.fulfill(response=route.fetch(url=route.request.url.replace("/behind/proxy", "")))

    server.rest.register("near", numbered(1))
    page.route("**/*", proxy)
    page.goto(f"{server.url}/behind/proxy/ui/")
    link(page, "near").click()
    expect(region(page, "Fields")).to_contain_text("f1")


def test_browsing_by_registry_and_context(page, rest, visit):
    rest.post("/registries", {"name": "staging"})
    rest.under("/registries/staging").register("trial", numbered(1))
    visit()
    page.get_by_label("Context").select_option(".eu")
    expect(listed(page)).to_have_text([":.eu:invoices-value"])
    page.get_by_label("Registry", exact=True).select_option("staging")
    link(page, "trial").click()
    expect(region(page, "Fields")).to_contain_text("f1")
    page.go_back()
    page.go_back()
    expect(listed(page)).to_have_text([":.eu:invoices-value"])


def test_searching_by_keyboard(page, visit):
    visit()
    expect(listed(page)).to_have_count(8)
    page.keyboard.type("/pii receipt")
    expect(listed(page)).to_have_text(["orders-value"])
    expect(page.locator("mark")).to_have_text(["receipt"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(region(page, "Version 2")).to_be_visible()
    page.keyboard.type("/2\n")
    expect(region(page, "Version 1")).to_be_visible()
    expect(page).to_have_url(re.compile("/subjects/orders-value/versions/1$"))


def test_a_version(page, rest, visit):
    rest.put("/config/:.__GLOBAL:", {"compatibility": "FULL"})
    rest.put("/mode/orders-value", {"mode": "READONLY"})
    visit("/subjects/orders-value")
    expect(region(page, "Fields").get_by_role("row", name="email")).to_have_text(
        "emailstringPIIWhere the receipt goes."
    )
    details = region(page, "Version 2")
    for text in ("Id3", "FULLinherited from the registry", "READONLYset on this subject"):
        expect(details).to_contain_text(text)
    expect(details.locator("time")).to_be_visible()
    text = textbox(page, "Schema text")
    key, value = (text.get_by_text(word, exact=True).first for word in ('"type"', '"record"'))
    expect(value).not_to_have_css("color", key.evaluate("key => getComputedStyle(key).color"))

    expect(page.get_by_role("list", name="Referenced by")).to_contain_text("refunds-value")
    region(page, "History").get_by_role("link", name="v1").click()
    expect(region(page, "Fields")).not_to_contain_text("coupon")
    page.get_by_role("list", name="References").get_by_role("link", name="address").click()
    expect(page.get_by_role("list", name="Referenced by").get_by_role("link")).to_have_count(2)


def test_names_and_docs_stay_text(page, rest, visit):
    rest.register(":.:..", numbered(1))
    visit()
    page.get_by_role("searchbox").fill("굵게")
    expect(page.locator("table")).to_contain_text(ODD_DOC)
    link(page, ODD_SUBJECT).click()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text(ODD_SUBJECT)
    expect(region(page, "Fields")).to_contain_text(ODD_DOC)
    expect(textbox(page, "Schema text")).to_contain_text(ODD_DOC)
    expect(page.locator("main :is(img, script, b)")).to_have_count(0)
    visit("/subjects/..")
    expect(region(page, "Fields")).to_contain_text("f1")


def test_comparing(page, rest, visit):
    rest.register("counters-value", record(field("count", "double"), name="Counter"))
    visit("/subjects/counters-value")
    link(page, "Compare").click()
    expect(region(page, "Backward")).to_contain_text("A consumer on v2 can read")
    expect(region(page, "Forward")).to_contain_text("A consumer on v1 cannot read")
    expect(region(page, "Forward")).to_contain_text("TYPE_MISMATCH")
    expect(textbox(page, "Old schema").locator(".cm-changedLine")).to_contain_text("long")
    expect(textbox(page, "New schema").locator(".cm-changedLine")).to_contain_text("double")
    page.get_by_label("Old subject").fill("address")
    page.get_by_label("Old subject").press("Enter")
    page.reload()
    expect(region(page, "Backward")).to_contain_text("cannot read all data written with address v1")


def test_decoding(page, visit):
    visit("/decode")
    message, decoded = textbox(page, "Message bytes"), region(page, "Record")
    for pasted, expected in [
        ("00 00 00 00 08 fe ff ff ff ff ff ff ff ff 01", '"count": 9223372036854775807'),
        (base64.b64encode(b"\0\0\0\0\5\0\x0a\x06" + "안녕".encode()).decode(), '"url": "안녕"'),
        ("0x0000000006" + b'{"sku":"<i>"}'.hex(), '"sku": "<i>"'),
        ("0000000063", "schema id 99"),
        ("000", "odd number of digits"),
        ("what?", "neither hex nor base64"),
    ]:
        message.fill(pasted)
        expect(decoded).to_contain_text(expected)
    message.fill("00000000010258")
    page.get_by_label("Context").select_option(".eu")
    expect(decoded).to_contain_text('"vat": "X"')


def test_every_view_fits_a_narrow_dark_window(page, visit):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    for address, sign in {
        "?q=e": "refunds-value",
        "/subjects/orders-value": "the server’s default",
        "/subjects/orders-value/compare": "Forward compatible",
        "/subjects/orders-value/edit": "It meets the level",
        "/subjects/orders-value/settings": "FULL_TRANSITIVE",
        "/decode": "Paste a key",
    }.items():
        visit(address)
        expect(page.get_by_role("main")).to_contain_text(sign)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 20)")
