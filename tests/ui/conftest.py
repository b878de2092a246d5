"""Debian's Chromium on the page of a real server."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.access import ADMIN_SECRET, Guarded
from support.shop import stock

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """Fails the test on a script error, a breach of the page's policy or a browser's dialog."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def visit(page, server):
    """Opens an address in a stocked registry."""
    stock(server.rest)
    return lambda address="": page.goto(f"{server.url}/ui/#/default{address}")


@pytest.fixture
def guarded(start_server, tmp_path):
    (tmp_path / "secret").write_text(ADMIN_SECRET)
    guarded = Guarded(start_server("--admin-secret-file", tmp_path / "secret"))
    stock(guarded.admin)
    return guarded
