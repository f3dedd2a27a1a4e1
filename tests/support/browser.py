"""Browsers, driven by Playwright. A test that uses this carries the marker `browser`."""

import os
import shutil
from contextlib import contextmanager

import pytest

BROWSER = os.environ.get("WEALWOE_BROWSER", "chromium")
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 740}
# To the chosen browser this name is 127.0.0.1, and yet no secure context, like a server on Wi-Fi.
WIFI_NAME = "table.test"


def chosen_browser():
    """The one that WEALWOE_BROWSER names."""
    if BROWSER == "firefox":
        return firefox()
    assert BROWSER == "chromium", f"Playwright cannot drive {BROWSER} here."
    return chromium("--no-proxy-server", f"--host-resolver-rules=MAP {WIFI_NAME} 127.0.0.1")


def chromium(*flags):
    """A headless browser, or a skip that says what is missing."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not on PATH")
    return _launched("chromium", executable_path=program, args=list(flags))


def firefox():
    """The system's own Firefox, over WebDriver BiDi. It cannot be told what media to emulate."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Firefox is not on PATH"
    settings = {"network.dns.localDomains": WIFI_NAME, "network.proxy.type": 0}
    return _launched(
        "firefox", channel="moz-firefox", executable_path=program, firefox_user_prefs=settings
    )


@contextmanager
def _launched(kind, **settings):
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with api.sync_playwright() as playwright:
        browser = getattr(playwright, kind).launch(**settings)
        try:
            yield browser
        finally:
            browser.close()


def watch_errors(page):
    """A list that gathers the page's uncaught errors and console errors from now on."""
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
    return errors


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > window.innerWidth")
