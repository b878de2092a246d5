"""Finds things on the web page as a person would: by role and name."""


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def textbox(within, name):
    return within.get_by_role("textbox", name=name, exact=True)


def listed(page):
    return page.locator("table").get_by_role("link")


def paste_schema(page, text):
    textbox(page, "Schema").press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
