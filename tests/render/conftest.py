from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from support import tool

OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
).split()


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright's event loop would be in the way of tests that start their own."""
    program = tool("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Open a file. The test fails if the page asks for anything else, logs an error or opens a dialog."""
    contexts, addresses, faults = [], set(), []

    def visit(path, **options):
        address = Path(path).resolve().as_uri()
        addresses.add(address)
        contexts.append(browser.new_context(**{"viewport": {"width": 1400, "height": 850}} | options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url in addresses or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: faults.append(message.text))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        return page

    visit.faults = faults
    yield visit
    for context in contexts:
        context.close()
    assert not faults
