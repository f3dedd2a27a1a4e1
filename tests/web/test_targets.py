"""Every action names its target, shows it, and is refused if that has changed."""

import pytest

from support.page import accepted, card, events, fill, form, press, send, state

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("choice", [{"Roll": "#2 fighter"}, {}], ids=["chosen", "as offered"])
def test_a_roll_that_settles_is_not_swapped_for_another(server, sit, expect, choice):
    table = server.table("rogue", "fighter", rules="d20")
    for seat in ("rogue", "fighter"):
        accepted(table, "gm", do="call", seat=seat)
    gm = sit(table, "gm")
    cancel = form(gm, "Cancel the roll", "GM")
    fill(cancel, **choice)
    cancel.get_by_label("Reason").focus()
    accepted(table, "fighter", do="throw", roll=2)
    expect(cancel).to_contain_text("Roll 2 is no longer open.")
    fill(cancel, Reason="not there")
    press(cancel, "Cancel the roll")
    expect(gm.get_by_role("alert")).to_contain_text("Nothing was changed.")
    assert events(table, "roll-cancelled") == []


def test_undo_names_what_it_takes_back_and_takes_nothing_else(server, sit, expect):
    table = server.table("rogue", rules="d20")
    gm = sit(table, "gm")
    undo = form(gm, "Undo", "GM")
    accepted(table, "gm", do="turn", of="Ogre")
    expect(undo).to_contain_text("Ogre")
    fill(undo, Reason="too soon")
    accepted(table, "rogue", do="roll")
    expect(undo).to_contain_text("no longer the last command")
    press(undo, "Undo the last command")
    expect(gm.get_by_role("alert")).to_contain_text("Nothing was changed.")
    assert events(table, "command-undone") == []
    press(undo, "Start again")
    expect(undo).to_contain_text("Takes back record 4: Roll 1: rogue")
    press(undo, "Undo the last command")
    expect(card(gm, 1)).to_have_count(0)
    assert table.get("gm", "records").json()["records"][-1]["command"]["record"] == 4


def test_the_form_for_amending_follows_new_rolls(server, sit, expect):
    table = server.table("rogue", rules="d20")
    accepted(table, "rogue", do="roll", dc=10)
    gm = sit(table, "gm")
    send(gm, "GM", "Amend the roll", Roll="#1 rogue", New_DC=11, Reason="steeper")
    amend = form(gm, "Amend the roll")
    expect(amend.get_by_label("Reason")).to_be_empty()
    accepted(table, "rogue", do="roll", dc=10)
    expect(amend.get_by_label("Roll", exact=True)).to_have_value("2")


def test_the_last_rollers_character_and_secrecy_do_not_pass_to_the_next(server, sit, expect):
    table = server.table("rogue")
    gm = sit(table, "gm")
    roll = form(gm, "A roll", "Roll")
    fill(roll, Who_rolls="gm (the foes)", As_character="Goblin", Modifier=4, Hidden_roll=True)
    press(roll, "Roll")
    expect(card(gm, 1)).to_contain_text("Only you can see this")
    roll.get_by_text("More", exact=True).click()
    expect(roll.locator("summary")).to_have_text("More As character: Goblin")
    fill(roll, Who_rolls="rogue")
    expect(gm.get_by_role("alert")).to_contain_text("This one is in the open.")
    press(roll, "Call for the roll")
    expect(card(gm, 2)).to_be_visible()
    (called,) = state(table)["open"]
    assert (called["as"], called["modifier"], called.get("hidden", False)) == ("rogue", 0, False)


def test_a_second_tap_does_not_land_on_the_button_that_comes_next(server, sit, expect):
    table = server.table("rogue")
    accepted(table, "gm", do="call", seat="rogue", favorable=True)
    rogue = sit(table, "rogue", viewport={"width": 360, "height": 740})
    add = rogue.get_by_role("button", name="Add a Weal die")
    rogue.get_by_role("button", name="Throw", exact=True).hover()
    # However slow this machine is, the second tap comes within the moment.
    element = rogue.locator("wealwoe-table")
    element.evaluate("table => table.style.setProperty('--deaf', '1000s')")
    rogue.get_by_role("button", name="Throw", exact=True).press("Enter")
    add.click(force=True)
    rogue.get_by_role("button", name="Pass", exact=True).press("Enter")
    expect(card(rogue, 1).locator(".verdict")).to_be_visible()
    assert events(table, "die-added") == []


def test_resting_holds_for_one_turn(server, sit, expect):
    table = server.table()
    gm = sit(table, "gm")
    send(gm, "GM", "Pass a turn", Resting=True)
    expect(gm.get_by_label("Resting", exact=True)).not_to_be_checked()
    assert [event["resting"] for event in events(table, "clock-advanced")] == [True]
