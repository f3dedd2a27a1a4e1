"""What matters is in view, and is said to a screen reader."""

import pytest

from support.page import accepted, card, fill, form, press, send, state

pytestmark = pytest.mark.browser

SMALL_PHONE = {"width": 360, "height": 640}


def test_a_result_from_every_seat_is_shown_and_spoken(server, sit, expect):
    players = ("rogue", "fighter", "ranger", "bard")
    table = server.table(*players, rules="d20", typed_dice=True)
    accepted(table, "gm", do="note", text="before the page opened")
    gm = sit(table, "gm")
    for face, seat in enumerate(players, 11):
        accepted(table, seat, do="roll", kind="save", dc=13, faces=[face])
    expect(gm.locator(".verdict:visible strong")).to_have_text(["14", "13", "12", "11"])
    spoken = gm.locator(".spoken[aria-live=polite] p")
    expect(spoken).to_contain_text(list(players))
    expect(spoken).to_have_count(4)
    expect(spoken.last).to_contain_text("success")


def test_the_clocks_news_is_in_view_until_the_encounter_ends(server, sit, expect):
    table = server.table(typed_dice=True, roll_low=True)
    accepted(table, "gm", do="timer", name="Torch", turns=1)
    gm = sit(table, "gm", viewport=SMALL_PHONE)
    send(gm, "GM", "Pass a turn", Your_own_dice=1)
    news, clock = (gm.get_by_role("region", name=name) for name in ("News", "Clock"))
    expect(news).to_contain_text("Torch")
    expect(news).to_contain_text("An encounter")
    expect(news).to_be_in_viewport(ratio=1)
    expect(gm.locator(".spoken")).to_contain_text("runs out")
    expect(clock).to_contain_text("An encounter! The check: 1, where 1 or less brings one.")
    press(gm, "End the encounter")
    expect(clock).not_to_contain_text("An encounter!")


def test_an_encounter_table_keeps_its_own_die(server, sit, expect):
    table = server.table()
    accepted(table, "gm", do="encounter-table", entries=["Bats", "A ghoul"], die=8)
    encounters = form(sit(table, "gm"), "Set the encounter table", "GM")
    expect(encounters.get_by_label("Die", exact=True)).to_have_value("8")


def test_the_gm_changes_the_rules_and_simple_2d10_has_no_degree(server, sit, expect):
    table = server.table(rules="2d10", typed_dice=True)
    accepted(table, "gm", do="roll", dc=10, faces=[7, 9])
    gm = sit(table, "gm")
    send(gm, "GM", "Change the rules", Fumbles=True, **{"The table's rules": "Simple 2d10"})
    expect(gm.get_by_role("heading", name="Simple 2d10")).to_be_visible()
    expect(gm.get_by_label("Degrees of success")).not_to_be_checked()
    assert state(table)["options"]["fumbles"]
    accepted(table, "gm", do="roll", dc=10, faces=[7, 9])
    expect(card(gm, 2)).to_contain_text("Success")
    expect(card(gm, 2)).not_to_contain_text("Degree")
    expect(card(gm, 1)).to_contain_text("Degree 2")


def test_each_die_of_a_formula_says_why_it_counts_and_a_bonus_is_shown(server, sit, expect):
    table = server.table("rogue", rules="d20", typed_dice=True)
    gm, rogue = sit(table, "gm"), sit(table, "rogue")
    dice = form(rogue, "Plain dice")
    fill(dice, Formula="2d6! + 1d8r1", Your_own_dice="6 2 3 1 5")
    press(dice, "Throw the dice")
    expect(rogue.get_by_role("alert")).to_contain_text("To reroll once, write “1d8ro1”")
    send(gm, "GM", "Change the rules", Whose_dice_notation="Foundry's")
    expect(rogue.get_by_role("region", name="News")).to_be_visible()
    press(dice, "Throw the dice")
    expect(card(rogue, 1).locator(".verdict")).to_have_text("16 Total")
    expect(card(rogue, 1).get_by_role("img").first).to_contain_text("d6 exploded")
    expect(card(rogue, 1).get_by_role("img", name=", out")).to_have_text("1rogued8 rerolled")

    roll = form(rogue, "A roll")
    fill(roll, Bonus_dice="1d4", DC=10)
    press(roll, "Roll")
    expect(card(rogue, 2)).to_contain_text("✓ witnessed, checked here")
    face = state(table)["last"]["bonus_total"]
    expect(card(rogue, 2).get_by_role("img", name=f"{face}, a bonus d4")).to_be_visible()


def test_advice_has_one_row_for_equal_dice(server, sit, expect):
    table = server.table("rogue", typed_dice=True)
    accepted(table, "gm", do="call", seat="rogue", dc=10, favorable=True)
    accepted(table, "rogue", do="throw", faces=[4, 4])
    accepted(table, "rogue", do="add", faces=[9])
    rogue = sit(table, "rogue")
    press(card(rogue, 1), "Odds")
    expect(rogue.get_by_role("rowheader")).to_have_text(["Discard the 4 best", "Discard the 9"])
    expect(rogue.get_by_role("columnheader").nth(2)).to_have_text("Mean degree")
    expect(rogue.get_by_role("row", name="Discard the 4").get_by_role("cell").nth(1)).to_have_text(
        "1.0"
    )


def test_ones_own_roll_is_made_and_played_by_keyboard(server, sit, expect):
    table = server.table("rogue", rules="2d10", typed_dice=True)
    rogue = sit(table, "rogue")
    fill(form(rogue, "A roll"), Advantage=1, Your_own_dice="2 7 9")
    rogue.keyboard.press("Enter")
    expect(card(rogue, 1)).to_be_focused()
    for key in ("Tab", "Space", "Tab", "Space"):
        rogue.keyboard.press(key)
    expect(card(rogue, 1).locator(".verdict")).to_be_visible()
    assert state(table)["last"]["kept"] == [2, 7]


def test_a_typed_line_is_completed_witnessed_and_answered(server, sit, expect):
    table = server.table("rogue", rules="d20")
    rogue = sit(table, "rogue")
    line = rogue.get_by_role("combobox", name="Type a line")
    line.press_sequentially("rol")
    expect(rogue.get_by_role("listbox").get_by_role("option").first).to_contain_text("roll")
    line.press("Tab")
    expect(line).to_have_value("roll ")
    line.press_sequentially("+3 dc 13")
    line.press("Enter")
    expect(card(rogue, 1)).to_contain_text("✓ witnessed, checked here")
    assert (state(table)["last"]["modifier"], state(table)["last"]["dc"]) == (3, 13)
    expect(line).to_be_focused()
    line.press("ArrowUp")
    expect(line).to_have_value("roll +3 dc 13")

    line.fill("odds +3 dc 13")
    line.press("Enter")
    expect(rogue.get_by_role("region", name="Typing")).to_contain_text("55")
    line.fill("rest")
    line.press("Enter")
    expect(rogue.get_by_role("alert")).to_contain_text("Only the GM")
    expect(line).to_have_value("rest")
