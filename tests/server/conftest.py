import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from service_stand_ins import PATIENCE, Thesaurus, serving

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture
def model():
    return Thesaurus()


@pytest.fixture
def client(model):
    with serving({"thesaurus": model}) as client:
        yield client
        model.may_answer.set()


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None and not os.environ.get("CI"):
        pytest.skip("the page's tests need chromium on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a server's page. Afterwards, no script may have failed or reached anywhere else."""
    contexts, faults = [], []

    def visit(client, **options):
        home = str(client.base_url)
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        context.on("request", lambda call: call.url.startswith(home) or faults.append(call.url))
        context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page = context.new_page()
        page.goto(home)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
