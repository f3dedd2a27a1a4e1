"""Browsers, driven by Playwright. A test that uses this carries the marker `browser`."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import pytest

from support.node import npm_package
from support.server import wait_for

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
    # The shell is the same engine with no window to build, and opens a page in a third of the time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    program = next(filter(None, map(shutil.which, names)), None)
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
    with api.sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = getattr(playwright, kind).launch(downloads_path=folder, **settings)
        browser.downloads = Path(folder)
        try:
            yield browser
        finally:
            browser.close()


def downloaded(button):
    """The file that a press gives, under its own name. It lasts as long as the browser."""
    page = button.page
    folder = page.context.browser.downloads
    kept = Path(mkdtemp(dir=folder))
    if page.context.browser.browser_type.name == "firefox":
        # Playwright hears nothing of a download that is no navigation, so the folder is watched.
        def arrived():
            files = [path for path in folder.iterdir() if path.is_file()]
            whole = len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size
            return whole and files[0].rename(kept / files[0].name)

        button.click()
        return wait_for(lambda: page.wait_for_timeout(20) or arrived())
    with page.expect_download() as download:
        button.click()
    download.value.save_as(path := kept / download.value.suggested_filename)
    return path


def second_click(button):
    """The second half of a double click, however long ago the first was."""
    if BROWSER == "firefox":  # which counts clicks by its own clock
        return button.dispatch_event("click", {"detail": 2})
    button.hover()
    button.page.mouse.down(click_count=2)
    return button.page.mouse.up(click_count=2)


def watch_errors(page):
    """A list that gathers the page's uncaught errors and console errors from now on."""
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
    return errors


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > window.innerWidth")


def violations(frame):
    """What axe-core finds in a page or a frame, by WCAG 2.2 AA and its own best practices."""
    if not frame.evaluate("'axe' in window"):
        frame.evaluate((npm_package("axe-core") / "axe.min.js").read_text("utf-8"))
    return frame.evaluate(
        """async () => {
            const rules = { "target-size": { enabled: true } };
            const found = await axe.run({ rules, resultTypes: ["violations"], preload: false });
            return found.violations.flatMap(({ id, nodes }) => nodes.map(n => `${id}: ${n.html}`));
        }"""
    )
