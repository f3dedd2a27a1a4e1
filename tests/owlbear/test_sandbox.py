"""Frames that are denied things. Every other test of the popover is already denied forms."""

import json

import pytest

from owlbear.popover import ask, requests, seated, use_link
from owlbear.stand_in import SANDBOX
from support.browser import downloaded
from support.page import card, fill, form, press
from support.server import wait_for

pytestmark = [pytest.mark.browser, pytest.mark.slow]

NO_STORAGE = """
for (const name of ["localStorage", "indexedDB"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Denied"); } });
}
"""


def evidence_button(popover):
    popover.get_by_role("tab", name="Proof").click()
    return popover.get_by_role("button", name="Save my evidence file")


def test_enter_sends_a_form_once_and_an_unfit_one_is_held_back(enter, gm, table, room, expect):
    player = enter("First")
    name = player.get_by_label("Your name at the table")
    name.fill("")
    name.press("Enter")
    name.fill("rogue")
    expect(player.get_by_role("alert")).to_have_count(0)
    name.press("Enter")
    press(gm, "Grant")
    assert seated(player) == [table.id, "rogue"]
    assert len({said["hash"] for said in room.said("ask")}) == 1
    player.get_by_label("Type a line").fill("roll 2d6")
    player.get_by_label("Type a line").press("Enter")
    expect(card(gm, 1)).to_be_visible()


def test_a_blocked_download_is_saved_from_a_new_tab(enter, table):
    gm = enter("Host", "GM", sandbox=f"{SANDBOX} allow-popups allow-popups-to-escape-sandbox")
    use_link(gm, table.link("gm"))
    arrived = []
    gm.page.on("download", arrived.append)
    gm.page.context.on("page", lambda tab: tab.on("download", arrived.append))
    evidence_button(gm).click()
    press(gm, "No: save it from a new tab")
    (file,) = wait_for(lambda: gm.page.wait_for_timeout(20) or arrived)
    assert file.page != gm.page
    assert json.loads(file.path().read_text("utf-8"))["seat"] == "gm"
    gm.page.errors[:] = [error for error in gm.page.errors if "allow-downloads" not in error]


def test_with_no_tab_either_the_popover_says_so(gm, expect):
    evidence_button(gm).click()
    press(gm, "No: save it from a new tab")
    expect(gm.get_by_role("alert")).to_contain_text("This frame may not open a tab.")
    gm.page.errors[:] = [error for error in gm.page.errors if "sandboxed" not in error]


def test_a_lenient_sandbox_sends_forms_once_and_downloads_at_once(enter, room, expect):
    gm = enter("Host", "GM", sandbox=f"{SANDBOX} allow-forms allow-downloads")
    press(gm, "Open a new table")
    seated(gm)
    press(form(gm, "A roll", "Roll"), "Roll")
    expect(card(gm, 1)).to_be_visible()
    assert json.loads(downloaded(evidence_button(gm)).read_text("utf-8"))["seat"] == "GM"
    expect(card(gm, 2)).to_have_count(0)
    press(gm, "Yes")
    expect(gm).not_to_contain_text("may block downloads")


def test_a_frame_with_no_origin_says_where_to_play(enter, server, expect):
    popover = enter("First", sandbox="allow-scripts")
    expect(popover).to_contain_text(f"You can play on the server's page, at {server.url}")
    popover.page.wait_for_load_state("networkidle")
    popover.page.errors[:] = [e for e in popover.page.errors if "postMessage" not in e]


def test_a_game_in_browsers_that_keep_nothing(enter, room, expect):
    gm, player = enter("Host", "GM", script=NO_STORAGE), enter("First", script=NO_STORAGE)
    fill(gm, Rules="d20")
    press(gm, "Open a new table")
    ask(player, "rogue")
    wait_for(lambda: room.badges.get(gm.user) == "1" and room.notifications[gm.user])
    press(gm, "Grant")
    assert seated(player) == [seated(gm)[0], "rogue"]
    wait_for(lambda: room.badges[gm.user] is None)
    press(form(player, "A roll", "Roll"), "Roll")
    expect(card(gm, 1).locator(".verdict")).to_be_visible()
    for popover in (gm, player):
        expect(popover).to_contain_text("a reload loses your seat")


def test_a_storage_that_is_wiped_in_play_loses_no_seat(rogue, table, expect):
    rogue.evaluate("() => localStorage.clear()")
    press(form(rogue, "A roll", "Roll"), "Roll")
    expect(card(rogue, 1)).to_be_visible()
    rogue.page.reload()
    assert seated(rogue) == [table.id, "rogue"]


def test_after_a_visit_that_was_forgotten_both_find_the_way_back(gm, rogue, table, expect):
    for popover in (gm, rogue):
        address = popover.page.url
        popover.page.frame("background").goto("about:blank")
        popover.evaluate("() => addEventListener('pagehide', () => localStorage.clear())")
        popover.page.frame("popover").goto("about:blank")
        popover.page.goto(address)
    expect(gm).to_contain_text(f"wealwoe serve --gm-link {table.id}")
    use_link(gm, table.link("gm"))
    ask(rogue, "rogue")
    expect(requests(gm)).to_contain_text(["That seat is taken."])
    gm.get_by_text("I know who this is").click()
    press(gm, "Grant it anyway")
    assert seated(rogue) == [table.id, "rogue"]
