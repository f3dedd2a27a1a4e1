import json
import subprocess
import sys

import pytest

from support.browser import BROWSER, DESKTOP, chosen_browser, watch_errors
from support.page import download
from support.server import PATIENCE, serving
from wealwoe_adapters.server import Limits

WEALWOE = [sys.executable, "-c", "from wealwoe_adapters.cli.main import main; main()"]

collect_ignore = [] if BROWSER == "webkit" else ["test_webkit.py"]


@pytest.fixture(scope="module")
def browser():
    with chosen_browser() as launched:
        yield launched


@pytest.fixture(scope="module")
def server(browser):
    # On a busy machine a page may be slow to answer, and no test here wants its throw abandoned.
    with serving(limits=Limits(witness_seconds=10 * PATIENCE)) as running:
        yield running


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 1000)
    return expect


@pytest.fixture
def visit(browser):
    """Opens an address in a browser context of its own. No page may end with an error."""
    pages = []

    def open_page(url, viewport=DESKTOP, prepare=None, motion="reduce", **setup):
        page = browser.new_context(viewport=viewport, reduced_motion=motion, **setup).new_page()
        page.context.set_default_timeout(PATIENCE * 1000)
        page.errors = watch_errors(page)
        pages.append(page)
        if prepare:
            prepare(page)
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    # A browser also reports each request that a test made to fail.
    expected = ("Failed to load resource", "WebSocket connection", "Access to fetch")
    expected += ("Firefox can’t establish", "The connection to ws", "The Same Origin Policy")
    assert [
        error for page in pages for error in page.errors if not error.startswith(expected)
    ] == []


@pytest.fixture
def sit(visit):
    """Opens a seat's link, and waits until the table is drawn."""

    def take_seat(table, seat, **how):
        page = visit(table.link(seat), **how)
        page.get_by_role("tablist").wait_for()
        return page

    return take_seat


@pytest.fixture
def audit():
    """What `wealwoe audit` says of the log and the notes that a page gives for download."""

    def run(page):
        page.get_by_role("tab", name="Proof").click()
        notes, log = (
            download(page, "Download notes and receipts"),
            download(page, "Download the log"),
        )
        done = subprocess.run(
            [*WEALWOE, "audit", log, "--notes", notes, "--json"], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout), list(map(json.loads, notes.read_text().splitlines()))

    return run
