import json
import shlex
import subprocess
from urllib.parse import urlencode

import pytest

from owlbear.popover import ask, seated, use_link
from owlbear.stand_in import SANDBOX, StandIn
from support.browser import chromium, watch_errors
from support.node import JS, npm_package
from support.page import press
from support.server import PATIENCE, serving, wait_for
from wealwoe_adapters.server import create_app


@pytest.fixture(scope="session")
def bundling():
    """The line that the server itself advises."""
    with pytest.raises(ValueError, match="npx esbuild") as refusal:
        create_app("memory:", owlbear_sdk="no-such-sdk.js")
    return str(refusal.value).splitlines()[-1].strip()


@pytest.fixture(scope="session")
def sdk(tmp_path_factory, bundling):
    npm_package("@owlbear-rodeo/sdk")
    folder = tmp_path_factory.mktemp("sdk")
    (folder / "node_modules").symlink_to(JS / "node_modules")
    esbuild = npm_package("esbuild") / "bin" / "esbuild"
    subprocess.run([esbuild, *shlex.split(bundling)[2:]], cwd=folder, check=True)
    return folder / "owlbear-sdk.js"


@pytest.fixture(scope="module")
def browser():
    # This replaces Playwright's list, which takes away the storage that people's browsers give
    # to a third-party frame.
    with chromium("--disable-features=PaintHolding") as launched:
        yield launched


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 500)
    return expect


@pytest.fixture(scope="module")
def owlbear():
    stand_in = StandIn()
    with serving(app=stand_in.app) as running:
        # Another site than the server's 127.0.0.1, so the popover is a third-party frame.
        stand_in.url = running.url.replace("127.0.0.1", "localhost")
        yield stand_in


@pytest.fixture(scope="module")
def server(owlbear):
    with serving(origins=[owlbear.url]) as running:
        yield running


@pytest.fixture
def room(owlbear):
    return owlbear.new_room()


@pytest.fixture
def enter(browser, owlbear, server, room):
    """Someone enters the room in a browser of their own, and this gives their popover.

    After every test, no token that any browser used may have passed through Owlbear.
    """
    pages, tokens = [], set()

    def note_bearer(request):
        tokens.update(request.headers.get("authorization", "").split()[1:])

    def come_in(name, role="PLAYER", server=server, script=None, **frames):
        page = browser.new_context(viewport={"width": 460, "height": 760}).new_page()
        page.errors = watch_errors(page)
        page.on("request", note_bearer)
        if script:
            page.add_init_script(script)
        pages.append(page)
        user = room.add_user(name, role)
        query = {"room": room.id, "user": user, "server": server.url, "sandbox": SANDBOX, **frames}
        page.goto(f"{owlbear.url}/?{urlencode(query)}")
        popover = page.frame_locator("[name=popover]").locator("main")
        popover.user = user
        return popover

    come_in.tokens = tokens
    yield come_in
    for page in pages:
        page.context.close()
    passed = json.dumps(room.traffic)
    assert [token for token in tokens if token in passed] == []
    errors = [error for page in pages for error in page.errors]
    assert [error for error in errors if not error.startswith("Failed to load resource")] == []


@pytest.fixture
def table(server):
    return server.table("fighter")


@pytest.fixture
def gm(enter, table, room):
    popover = enter("Host", "GM")
    use_link(popover, table.link("gm"))
    assert seated(popover) == [table.id, "gm"]
    wait_for(lambda: room.metadata)
    return popover


@pytest.fixture
def rogue(enter, gm, table):
    popover = enter("First")
    ask(popover, "rogue")
    press(gm, "Grant")
    assert seated(popover) == [table.id, "rogue"]
    return popover
