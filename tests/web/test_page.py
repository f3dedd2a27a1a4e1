"""The page as a page: its links, the keyboard, a small screen, and users' text."""

import re

import pytest

from support.browser import scrolls_sideways, second_click
from support.page import accepted, card, events, fill, form, press, state
from support.server import serving

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)><b>&amp;"


def tab_to(page, target):
    """How many presses of Tab reach it."""
    target.wait_for()
    for presses in range(60):
        if target.evaluate("target => target.matches(':focus')"):
            return presses
        page.keyboard.press("Tab")
    raise AssertionError("Tab does not reach it.")


def test_a_roll_is_played_by_keyboard(server, sit, expect):
    table = server.table("rogue")
    accepted(table, "gm", do="call", seat="rogue", favorable=True)
    rogue = sit(table, "rogue")
    tab_to(rogue, rogue.get_by_role("button", name="Your move"))
    rogue.keyboard.press("Enter")
    for move in ("Throw", "Add a Weal die", "Discard"):
        assert tab_to(rogue, card(rogue, 1).get_by_role("button", name=move).first) <= 1
        rogue.keyboard.press("Enter")
    expect(card(rogue, 1).locator(".verdict")).to_be_visible()
    assert state(table)["last"]["counted"] == [1, 2]
    tab_to(rogue, rogue.get_by_role("tab", name="Roll"))
    rogue.keyboard.press("ArrowLeft")
    expect(rogue.get_by_role("tabpanel")).to_have_accessible_name("Proof")


def test_a_double_click_makes_one_move(server, sit, expect):
    table = server.table("rogue")
    accepted(table, "gm", do="call", seat="rogue", favorable=True)
    rogue = sit(table, "rogue")
    press(rogue, "Throw")
    second_click(rogue.get_by_role("button", name="Add a Weal die"))
    press(rogue, "Pass")
    expect(card(rogue, 1).locator(".verdict")).to_be_visible()
    assert events(table, "die-added") == []


def test_a_double_click_sends_one_command_from_any_button(server, sit, expect):
    table = server.table()
    gm = sit(table, "gm")
    buttons = [("Roll", "d6"), ("Roll", "Foresee"), ("GM", "Pass a turn"), ("GM", "Short rest")]
    for seq, (tab, name) in enumerate(buttons, 2):
        form(gm, "", tab)
        press(gm, name)
        expect(gm.get_by_role("log").locator("small").last).to_have_text(str(seq))
        second_click(gm.get_by_role("button", name=name, exact=True))
    fill(gm, A_note_for_the_log="the end")
    press(gm, "Write")
    expect(gm.get_by_role("log")).to_contain_text("the end")
    sent = [record["command"]["do"] for record in table.get("gm", "records").json()["records"]]
    assert sent == ["start", "dice", "foresee", "tick", "rest", "note"]


def test_a_player_who_is_replaying_is_told_of_their_move(server, sit, expect):
    table = server.table("rogue")
    rogue = sit(table, "rogue")
    rogue.get_by_role("slider").fill("1")
    expect(rogue.get_by_text("Replaying")).to_be_visible()
    accepted(table, "gm", do="call", seat="rogue")
    press(rogue, "Your move")
    expect(rogue.get_by_role("button", name="Throw", exact=True)).to_be_focused()


def test_trouble_shows_however_far_a_phone_has_scrolled(server, sit, expect):
    table = server.table("rogue")
    accepted(table, "gm", do="call", seat="rogue")
    rogue = sit(table, "rogue", viewport={"width": 320, "height": 500})
    rogue.get_by_label("A note for the log").scroll_into_view_if_needed()
    rogue.locator("wealwoe-table").evaluate("table => table.client.close()")
    expect(rogue.get_by_role("alert")).not_to_be_in_viewport()
    expect(rogue.get_by_role("button", name="Offline")).to_be_in_viewport(ratio=1)
    assert not scrolls_sideways(rogue)
    press(rogue, "⚠ Offline")
    expect(rogue.get_by_role("alert")).to_be_in_viewport()


def test_a_die_moves_from_bowl_to_bowl(server, sit, expect):
    table = server.table()
    gm = sit(table, "gm", motion="no-preference")
    # Chromium may also send a transitionend as a move begins, with no time elapsed.
    gm.locator(".bowls").evaluate(
        """bowls => bowls.addEventListener("transitionend", end => {
            if (end.propertyName === "transform" && end.elapsedTime) end.target.dataset.moved = 1;
        })"""
    )
    accepted(table, "gm", do="adjust", weal=3, reason="two across")
    expect(gm.locator(".pool-die.woe[data-moved]")).to_have_count(2)
    box = gm.locator(".bowl.woe .rim").bounding_box()
    for die in gm.locator("[data-moved]").all():
        assert box["x"] < die.bounding_box()["x"] < box["x"] + box["width"]


def test_users_text_stays_text_and_fits_a_small_phone(server, sit, expect):
    long = "W" * 100
    table = server.table(MARKUP, long, typed_dice=True)
    for command in (
        {"do": "timer", "name": MARKUP, "turns": 2},
        {"do": "timer", "name": long, "turns": 2},
        {"do": "grant", "seat": long, "feature": MARKUP},
        {"do": "note", "text": MARKUP},
        {"do": "dice", "formula": "200d1000", "label": long},
        {"do": "call", "seat": MARKUP, "label": MARKUP, "helpers": [long]},
    ):
        accepted(table, "gm", **command)
    accepted(table, MARKUP, do="throw", faces=[1, 2])
    gm = sit(table, "gm", viewport={"width": 320, "height": 600})
    expect(card(gm, 2).get_by_role("heading")).to_have_text(f"{MARKUP} · {MARKUP}")
    expect(gm.get_by_role("log")).to_contain_text(MARKUP)
    for tab in ("Roll", "GM", "Seats", "Proof"):
        form(gm, "", tab)
        assert not scrolls_sideways(gm), tab
    press(card(gm, 2), "Dispute this roll")
    expect(gm.get_by_role("dialog")).to_contain_text(MARKUP)
    fill(gm, Your_objection=MARKUP)
    press(gm, "Write it in the log")
    expect(gm.get_by_role("alert")).to_contain_text("Your objection is in the log.")
    assert events(table, "objection-raised")[-1]["text"] == MARKUP
    expect(gm.locator("img, b")).to_have_count(0)


def test_a_seat_is_remembered_until_its_link_is_revoked(server, sit, visit, expect):
    table = server.table("rogue")
    gm, rogue = sit(table, "gm"), sit(table, "rogue")
    stranger = visit(rogue.url)
    expect(stranger.get_by_role("alert")).to_contain_text("This address holds no seat.")
    fill(stranger, The_link_that_your_GM_sent_you=table.id)
    press(stranger, "Join")
    expect(stranger.get_by_role("alert")).to_contain_text("That is not a seat's link")

    rogue.get_by_role("link", name="All your tables").click()
    rogue.get_by_role("link", name="Weal and Woe, as rogue").click()
    form(rogue, "", "Seats")
    expect(rogue.get_by_label("Your link")).to_have_value(table.link("rogue"))
    fill(rogue, Wait_for_me_to_add_a_die="Never")
    press(rogue, "Step away")
    expect(gm.get_by_role("list", name="Seats")).to_contain_text("rogueaway")
    press(rogue, "Come back")
    expect(gm.get_by_role("list", name="Seats")).not_to_contain_text("away")
    assert state(table)["seats"][1]["wait"] == "never"

    form(gm, "Invite", "Seats")
    gm.get_by_role("button", name=re.compile("Revoke link .* of rogue")).click()
    press(gm, "Yes, revoke it")
    expect(rogue.get_by_role("alert")).to_contain_text("it was revoked")
    expect(rogue.get_by_role("tab")).to_have_text(["Proof"])
    expect(gm.get_by_role("list", name="Seats")).to_contain_text("rogueoffline")


def test_a_server_with_a_key_asks_for_it(visit, expect):
    with serving(key="sesame") as server:
        gm = visit(server.url)
        fill(gm, Rules="Simple 2d10", **{"The server's key": "barley"})
        press(gm, "Open the table")
        expect(gm.get_by_role("alert")).to_contain_text("key")
        fill(gm, **{"The server's key": "sesame"})
        press(gm, "Open the table")
        expect(gm.get_by_role("heading", name="Simple 2d10")).to_be_visible()
        options = gm.locator("wealwoe-table").evaluate("table => table.client.state.options")
        on = {name for name, value in options.items() if value is True}
        assert on == {"degree_cap", "ones_match", "player_rolls", "skip_when_winning"}


def test_a_page_outlives_a_restart_and_notices_a_log_cut_short(sit, expect, tmp_path):
    store, backup = tmp_path / "tables.db", tmp_path / "backup.db"
    with serving(f"sqlite:///{store}") as server:
        table, port = server.table("rogue"), int(server.url.rpartition(":")[2])
        rogue = sit(table, "rogue")
    backup.write_bytes(store.read_bytes())
    expect(rogue.get_by_role("alert")).to_contain_text("Trying again")
    press(rogue, "Roll")
    with serving(f"sqlite:///{store}", port=port):
        expect(card(rogue, 1)).to_contain_text("✓ witnessed, checked here")
        expect(rogue.get_by_role("alert")).to_have_count(0)
    with serving(f"sqlite:///{backup}", port=port):
        expect(rogue.locator(".alarm")).to_contain_text("Record 4: You saw this record")
