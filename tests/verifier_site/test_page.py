"""The verifier on a phone, under a path of a plain web host. Pyodide is slow to start, so the
tests share one page."""

import base64

import pytest
from attrs import evolve

from support.browser import (
    BROWSER,
    chosen_browser,
    scrolls_sideways,
    violations,
    watch_errors,
)
from support.commandline import wealwoe
from support.hosts import changed, rehashed, replaced
from support.node import npm_package
from support.verifier import Campaign, log_of, web_host
from wealwoe import Amend
from wealwoe.events import DiceThrown

pytestmark = [pytest.mark.browser, pytest.mark.node]

PATIENCE_MS = 180_000
MARKUP = "<img src=x onerror=alert(1)>"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
REQUEST = """(url) => new Promise((onloadend) => {
    const request = Object.assign(new XMLHttpRequest(), { onloadend: () => onloadend() });
    request.open("GET", url);
    request.send();
})"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    root = tmp_path_factory.mktemp("www")
    done = wealwoe("verifier", root / "my dice" / "check", "--pyodide", npm_package("pyodide"))
    assert done.exit_code == 0
    with web_host(root) as host:
        host.site = root / "my dice" / "check"
        yield host


@pytest.fixture(scope="module")
def page(host):
    with chosen_browser() as browser:
        page = browser.new_context(viewport={"width": 360, "height": 740}).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.errors = watch_errors(page)
        page.goto(f"{host.url}my%20dice/check/")
        page.get_by_text("it opens offline too").wait_for()
        yield page


@pytest.fixture(scope="module")
def game():
    game = Campaign().play(10)
    game.early = game.evidence("ben")
    game.roll("ann", MARKUP, dc=25)
    game.disputed = game.table.state.last.roll
    game.send(Amend(by="gm", roll=game.disputed, dc=2, reason=MARKUP))
    return game.play(300)


def choose(page, **files):
    while page.get_by_role("button", name="Remove").count():
        (button := page.get_by_role("button", name="Remove").first.element_handle()).click()
        page.evaluate("new Promise(requestAnimationFrame)")
        button.dispose()
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )


def verdict(page):
    return page.get_by_role("region", name="Verdict").inner_text()


def is_accessible(page):
    for scheme in ("light", "dark") if BROWSER == "chromium" else (None,):
        scheme and page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        assert violations(page) == []
    return not scrolls_sideways(page)


def test_a_player_checks_a_game_finds_a_roll_and_replays_it_and_nothing_is_sent(page, host, game):
    assert is_accessible(page)
    assert all(verb == "GET" and path.startswith("/my%20dice/check/") for verb, path in host.asked)
    sent = []
    page.context.on("request", lambda request: sent.append(request.url))
    host.asked.clear()

    choose(page, ann=game.evidence("ann"), ben=game.early)
    assert "The game followed the rules, but" in verdict(page)
    records = game.table.state.seq
    assert f"nothing up to record {records} of {records} has been rewritten" in verdict(page)
    assert f"{records - 5} actions signed by the seat's own device" in verdict(page)

    page.get_by_label("Label").fill("<IMG")
    page.get_by_text("1 roll", exact=True).wait_for()
    page.get_by_label("Who").select_option("ben")
    page.get_by_text("0 rolls", exact=True).wait_for()
    page.get_by_label("Who").select_option("ann")
    page.get_by_label("Outcome").select_option("amended")
    page.locator(".found").get_by_role("button", name=MARKUP).click()
    story = page.get_by_role("dialog", name=f"Roll {game.disputed}")
    story.get_by_text("DC from 25 to 2").first.wait_for()
    assert story.get_by_text("✓ Proven").count() == 2
    assert is_accessible(page)

    story.get_by_role("button", name="Replay it").click()
    page.locator(".replay").get_by_text(MARKUP).wait_for()
    page.get_by_role("slider").fill("251")
    page.get_by_text(f"Record 251 of {records}.").wait_for()
    page.locator(".story li").get_by_text("251", exact=True).wait_for()
    assert is_accessible(page)

    assert page.locator("img").count() == 0 and page.errors == []
    # The light theme's sheet aside, which a browser may leave until it is needed.
    assert [url for url in sent if not url.endswith("light.css")] == []
    assert [path for _, path in host.asked if not path.endswith(("light.css", "offline.js"))] == []

    # Nor could the worker reach another origin: here, this same host by another name.
    (worker,) = page.workers
    worker.evaluate(REQUEST, f"{host.url.replace('127.0.0.1', 'localhost')}elsewhere")
    worker.evaluate(REQUEST, f"{host.url}here")
    assert [path for _, path in host.asked if path in ("/here", "/elsewhere")] == ["/here"]


def test_forgeries_are_found_and_other_files_are_named(page, game):
    records = list(game.table.read())
    thrown = next(r for r in records if any(type(event) is DiceThrown for event in r.events))
    choose(page, log=log_of(rehashed(changed(records, thrown.seq, DiceThrown, faces=(11, 11)))))
    assert "fails the check" in verdict(page) and f"Record {thrown.seq}." in verdict(page)
    assert is_accessible(page)

    last = records[-1]
    signature = evolve(last.command.signature, value=records[-2].command.signature.value)
    forged = replaced(records, last.seq, command=evolve(last.command, signature=signature))
    choose(page, log=log_of(rehashed(forged)))
    assert f"Record {last.seq}. Its signature was not made for this command" in verdict(page)

    choose(page, log=log_of(rehashed(records[:20])))
    assert "followed the rules" in verdict(page)
    page.get_by_text("Paste receipts").click()
    page.get_by_label("Receipts").fill(f"gm: tonight's is {game.receipt()}")
    page.get_by_role("button", name="Add them").click()
    page.get_by_text("Pasted text").wait_for()
    folded_too = page.get_by_role("region", name="Verdict").text_content()
    assert f"is for record {len(records)}, and this log ends at record 20" in folded_too

    page.evaluate(DROP, [f"{MARKUP}.zip", base64.b64encode(b"PK\3\4").decode()])
    refusal = page.get_by_role("alert").inner_text()
    assert refusal.startswith(f"{MARKUP}.zip: This is not a wealwoe log: it is a zip archive")
    assert page.get_by_role("region", name="Verdict").count() == 0


def test_it_opens_again_with_its_host_gone_and_explains_itself_from_a_file(page, host, game):
    host.stop()
    page.reload()
    choose(page, ann=game.evidence("ann"))  # before the engine has started
    assert "The game followed the rules" in verdict(page)

    page.goto((host.site / "index.html").as_uri())
    assert "python -m http.server" in page.get_by_role("alert").inner_text()
