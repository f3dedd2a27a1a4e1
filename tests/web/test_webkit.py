"""One game in WebKitGTK. Playwright drives only its own build of WebKit, so this uses Selenium.

It needs a display: `WEALWOE_BROWSER=webkit xvfb-run -a pytest tests/web/test_webkit.py`.
"""

import shutil
from pathlib import Path

import pytest
from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

from support.page import accepted, events
from support.server import serving, wait_for

pytestmark = pytest.mark.browser

FIND = """const [selector, words] = arguments;
    const root = document.querySelector("wealwoe-table")?.shadowRoot ?? document;
    const says = found => (found.getAttribute("aria-label") + found.textContent).includes(words);
    // A new button ignores the pointer for a moment, and Selenium does not wait for that by itself.
    const ready = found => found.offsetWidth && getComputedStyle(found).pointerEvents !== "none";
    return [...root.querySelectorAll(selector)].find(found => ready(found) && says(found));"""


@pytest.fixture
def webkit():
    options = WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    with WebKitGTK(options, WebKitGTKService(shutil.which("WebKitWebDriver"))) as driver:
        yield driver


def test_a_witnessed_roll_is_played_replayed_and_remembered(webkit):
    def shown(selector, words=""):
        return wait_for(lambda: webkit.execute_script(FIND, selector, words))

    with serving() as server:
        table = server.table("rogue")
        accepted(table, "gm", do="call", seat="rogue", favorable=True)
        webkit.get(table.link("rogue"))
        for move in ("Throw", "Add a Weal die", "Discard"):
            shown(".card button", move).click()
        shown(".card.settled", "✓ witnessed, checked here")
        assert [event["grade"] for event in events(table, "dice-thrown")] == ["witnessed"] * 2

        assert table.tokens["rogue"] not in webkit.current_url
        webkit.refresh()
        assert shown(".card.settled", "✓ witnessed, checked here").size["width"] > 250
        shown("button", "Previous record").click()
        shown(".replay", "Record ")
        shown("button", "Back to live").click()
        shown("button", "Dispute this roll").click()
        shown("dialog li", "rogue")
