"""WCAG 2.2 AA, as far as axe-core can tell, on each screen in both themes."""

import os

import pytest

from support.browser import BROWSER, DESKTOP, scrolls_sideways, violations
from support.page import accepted, card, fill, form, press

pytestmark = [
    pytest.mark.browser,
    pytest.mark.node,
    pytest.mark.skipif(BROWSER != "chromium", reason="Only Chromium can be given a theme"),
]

SMALL_PHONE = {"width": 360, "height": 740}
LINES = "tab => (r => (r.selectNodeContents(tab), r.getClientRects().length))(new Range())"


@pytest.fixture
def examine():
    """Looks at a page in both themes. WEALWOE_SHOTS names a folder for pictures of each."""
    faults = []

    def look(page, screen):
        for theme, viewport in [("light", DESKTOP), ("dark", SMALL_PHONE)]:
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size(viewport)
            page.evaluate("scrollTo(0, 0)")  # or whatever is passing under the bar is too small
            assert page.evaluate("getComputedStyle(document.body).colorScheme") == theme
            faults.extend(f"{screen}, {theme}: {fault}" for fault in violations(page))
            assert not scrolls_sideways(page), screen
            if folder := os.environ.get("WEALWOE_SHOTS"):
                page.screenshot(path=f"{folder}/{screen}-{theme}.png", full_page=True)

    yield look
    assert not faults, "\n".join(faults)


@pytest.fixture
def game(server):
    """A table with one of everything on it."""
    table = server.table("Ann", "Bo", typed_dice=True)
    for command in (
        {"do": "timer", "name": "Torch", "turns": 6},
        {"do": "tick", "faces": [1]},
        {"do": "roll", "as": "Goblin", "system": "d20", "dc": 12, "faces": [3]},
        {"do": "dice", "formula": "2d6", "hidden": True},
        {"do": "call", "seat": "Ann", "label": "Climb", "dc": 14, "favorable": True},
    ):
        accepted(table, "gm", **command)
    accepted(table, "Ann", do="throw", faces=[4, 7])
    return table


def test_the_lobby(game, sit, examine):
    page = sit(game, "Ann")
    page.goto(f"{game.server.url}/#table={game.id}&seat=Bo")
    page.get_by_text("Options", exact=True).click()
    page.get_by_role("button", name="Forget").click()
    examine(page, "lobby")


def test_a_players_screens(game, sit, examine):
    ann = sit(game, "Ann")
    press(card(ann, 3), "Odds")
    card(ann, 3).locator(".odds").wait_for()
    examine(ann, "adding")
    accepted(game, "Ann", do="add", faces=[9])
    ann.get_by_role("button", name="Discard").first.wait_for()
    form(ann, "", "Proof")
    examine(ann, "discarding")
    press(card(ann, 3), "Dispute this roll")
    ann.get_by_role("dialog").get_by_role("listitem").first.wait_for()
    examine(ann, "dispute")
    press(ann, "Close")
    press(ann, "Previous record")
    ann.get_by_role("button", name="Back to live").wait_for()
    ann.locator("wealwoe-table").evaluate("table => table.client.close()")
    ann.get_by_role("button", name="Offline").wait_for()
    examine(ann, "replay")


def test_the_gms_screens(game, sit, examine):
    gm = sit(game, "gm")
    for tab in ("Roll", "GM"):
        form(gm, "", tab)
        examine(gm, f"gm-{tab}")
    for name in ("Cy", "ann"):
        fill(form(gm, "Invite", "Seats"), **{"Player's name": name})
        press(gm, "Make a link")
        gm.get_by_label("Link for Cy").wait_for()
    gm.get_by_role("button", name="QR code").first.click()
    gm.get_by_role("button", name="Revoke link").last.click()
    gm.get_by_role("img", name="QR code").wait_for()
    examine(gm, "gm-Seats")


def test_a_spectator_of_a_vote_whose_storage_is_full(server, sit, examine):
    table = server.table("Ann", "Bo", None)
    accepted(table, "gm", do="adjust", weal=10, reason="a good day")
    accepted(table, "Ann", do="spend", option="lucky-break", text="a rope")
    refuse = "Storage.prototype.setItem = () => { throw new DOMException('Full'); }"
    watcher = sit(table, None, prepare=lambda page: page.add_init_script(refuse))
    watcher.get_by_text("storage is full").wait_for()
    examine(watcher, "vote")


def test_a_fight_and_the_party(server, sit, examine):
    table = server.table("Ann", "Bo", typed_dice=True, player_circumstances=True)
    rolls = {"dex save": {"kind": "save", "modifier": 5}, "axe": {"damage": "1d8+4"}}
    accepted(table, "Ann", do="character", name="Wren", rolls=rolls, evasion=True)
    volley = {"as": "Rat", "kind": "attack", "damage": "1d4", "count": 2, "hidden_dc": 12}
    for command in (
        {"do": "character", "name": "Ogre", "rolls": rolls, "hidden": True},
        {"do": "initiative", "foes": [{"name": "Ogre"}], "faces": [9, 8, 1, 2, 3, 4]},
        {"do": "next"},
        {"do": "roll", "faces": [8, 9, 1, 2], **volley},
        {"do": "damage"},
        {"do": "call", "seats": ["Ann", "Bo"], "use": "dex save", "dc": 12, "damage": "2d6"},
    ):
        accepted(table, "gm", **command)
    accepted(table, "Ann", do="throw", faces=[4, 7])
    for seat in ("gm", "Bo"):
        page = sit(table, seat)
        form(page, "", "Party")
        examine(page, f"fight-{seat}")
        assert page.get_by_role("tab").evaluate_all(f"tabs => tabs.map({LINES})")[-3:] == [1] * 3
