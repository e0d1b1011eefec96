"""What a writer does on the page, in a line each."""

from playwright.sync_api import expect


def paste(page, text, into="#source"):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.focus(into)
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+v")


def settled(page):
    """The rewrite, once every sentence has its answer."""
    expect(page.locator("#summary")).to_contain_text("rewritten")
    return page.locator("#result").text_content()


def rewrite(page, text):
    paste(page, text)
    return settled(page)


def word(page, text):
    return page.locator("#result").get_by_role("button", name=text, exact=True).first


def on_word(page, text, action):
    word(page, text).click()
    page.get_by_role("menuitem", name=action, exact=True).click()
    return settled(page)


def add(page, name, phrases):
    page.fill(f"#{name} .entries input", phrases)
    page.keyboard.press("Enter")


def listed(page, name):
    return page.locator(f"#{name} li").all_text_contents()


def copied(page):
    page.click("#copy")
    expect(page.locator("#toast")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")
