"""Each set of rules, and each part of the table, through the page."""

import pytest

from support.page import (
    accepted,
    card,
    download,
    events,
    fill,
    form,
    pools,
    press,
    send,
    state,
    throw,
)

pytestmark = pytest.mark.browser


def own_roll(page, **fields):
    roll = form(page, "A roll", "Roll")
    fill(roll, **fields)
    press(roll, "Roll")


def verdict(page, roll):
    return card(page, roll).locator(".verdict")


def test_the_other_rule_sets(server, sit, expect):
    table = server.table("rogue", rules="2d10", typed_dice=True)
    rogue = sit(table, "rogue")
    expect(pools(rogue)).to_have_count(0)

    own_roll(rogue, DC=15, Advantage=1, Luck_points=1, Your_own_dice="2 7 9")
    expect(rogue.get_by_role("button", name="Keep 7 and 9")).to_be_visible()
    fill(card(rogue, 1), Your_own_dice=7)
    rogue.keyboard.press("Enter")  # which spends the luck point, and must not keep a pair
    rogue.get_by_role("button", name="Pick the 7").nth(1).click()
    expect(rogue.get_by_role("button", name="Pick the 7", pressed=True)).to_have_count(1)
    rogue.get_by_role("button", name="Pick the 7", pressed=False).click()
    expect(verdict(rogue, 1)).to_have_text("14 ✓ Success")
    expect(card(rogue, 1)).to_contain_text("High double")

    own_roll(rogue, Rules="d20", Kind="Attack", DC=25, Your_own_dice="3 20")
    expect(verdict(rogue, 2)).to_have_text("20 ✓ Critical")

    own_roll(
        rogue, Rules="Target dice", DC="", Or_target_die="d8", Modifier=-1, Your_own_dice="3 4"
    )
    expect(verdict(rogue, 3)).to_have_text("3 ✗ Miss")
    expect(card(rogue, 3).locator(".die")).to_have_text(["3rogued5", "4rogued8"])

    full = {"Effect: Full": "Disarm"}
    own_roll(
        rogue, Rules="Actlite", Score=7, Modifier=0, Advantage=2, **full, Your_own_dice="6 1 6 2"
    )
    press(rogue, "Keep the best")
    expect(card(rogue, 4)).to_contain_text("Full critHalf critMatching critDisarmCrit damage +1")

    dice = form(rogue, "Plain dice")
    fill(dice, Formula="4d6kh3 + 2", Your_own_dice="1 4 5 6")
    press(dice, "Throw the dice")
    expect(verdict(rogue, 5)).to_have_text("17 Total")
    expect(card(rogue, 5).get_by_role("img", name=", out")).to_have_text("1rogued6")

    fill(form(rogue, "Foresee"), Your_own_dice="9 4")
    press(rogue, "Foresee")
    accepted(table, "gm", do="call", seat="gm", dc=14)
    press(rogue, "Use the portent 4 and 9")
    expect(verdict(rogue, 6)).to_have_text("13 ✗ Failure")
    expect(card(rogue, 6).locator(".die")).to_have_count(2)


def test_odds_and_advice_come_on_request(server, sit, expect):
    table = server.table("rogue", typed_dice=True)
    rogue = sit(table, "rogue")
    roll = form(rogue, "A roll")
    fill(roll, Rules="d20", DC=15, Modifier=2)
    press(roll, "Odds")
    expect(rogue.get_by_text("to succeed")).to_have_text("40% to succeed (2/5)")
    fill(roll, DC=16)
    expect(rogue.get_by_text("to succeed")).to_have_count(0)

    accepted(table, "gm", do="call", seat="rogue", dc=20, favorable=True)
    press(card(rogue, 1), "Odds")
    expect(card(rogue, 1)).to_contain_text("3% to succeed (3/100)")  # two 8s, 9s or 10s
    throw(rogue, 1, "Throw", "10 1")
    expect(card(rogue, 1)).to_contain_text("to add a die or pass")
    expect(card(rogue, 1)).not_to_contain_text("to succeed")
    press(card(rogue, 1), "Odds")
    expect(rogue.get_by_role("row", name="Add a Weal die")).to_contain_text("10%")
    passing = rogue.get_by_role("row", name="Pass").get_by_role("cell")
    expect(passing).to_have_text(["0%", "−1.0", "5 : 5"])


def test_the_party_votes_on_its_ten_dice(server, sit, expect):
    table = server.table("rogue", "fighter")
    accepted(table, "gm", do="adjust", weal=10, reason="a good night")
    accepted(table, "gm", do="call", seat="rogue", dc=15)
    rogue, fighter = sit(table, "rogue"), sit(table, "fighter")
    fill(rogue, The_lucky_break="The rope holds")
    press(rogue, "Spend on a lucky break")
    expect(fighter.get_by_role("region", name="Vote")).to_contain_text("“The rope holds”")
    press(fighter, "Refuse")
    press(fighter, "Spend ten dice on a double 10")
    expect(card(fighter, 1)).to_contain_text("Waiting on the vote.")
    press(rogue, "Agree")
    expect(verdict(fighter, 1)).to_have_text("20 ✓ Success")
    expect(card(fighter, 1).locator(".die text")).to_have_text(["10", "10"])
    expect(pools(fighter)).to_have_accessible_name("Weal 5, Woe 5")


def test_the_party_spends_its_ten_dice_on_a_shift(server, sit, expect):
    table = server.table("rogue", "fighter")
    accepted(table, "gm", do="adjust", weal=10, reason="a good night")
    accepted(table, "gm", do="turn", of="rogue")
    rogue, fighter = sit(table, "rogue"), sit(table, "fighter")
    press(rogue, "Spend on a shift")
    press(fighter, "Agree")
    expect(rogue.get_by_label("In effect")).to_contain_text("Shift for the party, until rogue's")
    expect(pools(rogue)).to_have_accessible_name("Weal 5, Woe 5")


def test_a_player_spends_inspiration_and_a_halfling_rerolls(server, sit, expect):
    table = server.table("rogue", rules="2d10", typed_dice=True)
    accepted(table, "gm", do="award", to="rogue")
    rogue = sit(table, "rogue")
    expect(rogue.get_by_label("Seats").first).to_contain_text("★ inspired")
    own_roll(rogue, DC=12, Your_own_dice="2 5")
    throw(rogue, 1, "Spend inspiration", "9")
    press(card(rogue, 1), "Keep 5 and 9")
    expect(verdict(rogue, 1)).to_have_text("14 ✓ Success")
    expect(rogue.get_by_label("Seats").first).not_to_contain_text("★ inspired")

    own_roll(rogue, Halfling=True, Your_own_dice="2 2")
    throw(rogue, 2, "Reroll", "6 7")
    expect(verdict(rogue, 2)).to_have_text("13 ✓ Success")


def test_a_replay_keeps_what_was_typed(server, sit, expect):
    table = server.table("rogue", typed_dice=True)
    accepted(table, "gm", do="call", seat="gm", dc=12)
    gm = sit(table, "gm")
    fill(form(gm, "A roll"), For_what="leap", DC=14, Hidden_DC=True)
    fill(card(gm, 1), Your_own_dice="6 7")
    fill(form(gm, "Set the timer", "GM"), Timer="Torch")
    gm.get_by_role("slider").fill("1")
    expect(card(gm, 1)).to_have_count(0)
    press(gm, "Back to live")
    expect(card(gm, 1).get_by_label("Your own dice")).to_have_value("6 7")
    expect(gm.get_by_label("Timer", exact=True)).to_have_value("Torch")

    gm.get_by_role("slider").fill("1")
    expect(card(gm, 1)).to_have_count(0)
    press(form(gm, "A roll", "Roll"), "Call for the roll")  # which ends the replay
    expect(card(gm, 2)).to_contain_text("rogue · leap#2Hidden DC 14")


def test_the_gm_runs_the_clock_and_the_scene(server, sit, expect):
    table = server.table("rogue", typed_dice=True)
    gm = sit(table, "gm")
    clock, effects = gm.get_by_role("region", name="Clock"), gm.get_by_label("In effect")
    send(gm, "GM", "Set the timer", Timer="Torch", Turns=3)
    send(gm, "GM", "Pass a turn", Your_own_dice=4)
    expect(clock.locator(".dial")).to_have_text(["Turn1", "Alarm1", "Torch2 turns"])
    send(gm, "GM", "Cross a hex", Terrain="Forest", By_road=True, Your_own_dice=2)
    expect(clock).to_contain_text("Travelled3 h")
    send(gm, "GM", "Check for an encounter", Population="Dense", Your_own_dice=11)
    expect(clock).to_contain_text("An encounter! The check: 11, where 11 or more brings one.")
    gm.get_by_label("Encounters, one a line").fill("Bats\n\nA ghoul\n")
    press(gm, "Set the encounter table")
    send(gm, "GM", "Roll on the encounter table", Your_own_dice=2)
    expect(clock).to_contain_text("Met: A ghoul")
    press(gm, "End Torch")
    expect(clock).not_to_contain_text("Torch")

    send(gm, "GM", "Start the turn", Whose_turn="Ghoul")
    send(gm, "GM", "Award inspiration", Inspire="Mule")
    send(gm, "GM", "Grant", Seat="rogue", Feature="Nimble")
    listed = ["Ghoul's turn", "★ Mule is inspired", "rogue: Nimble (own rolls)"]
    expect(effects.get_by_role("listitem")).to_have_text(listed)
    press(gm, "Revoke rogue's Nimble")
    press(gm, "End the encounter")
    expect(effects.get_by_role("listitem")).to_have_text(["★ Mule is inspired"])


def test_the_gm_calls_contests_and_mends_mistakes(server, sit, expect):
    table = server.table("rogue", "fighter", rules="d20", typed_dice=True)
    gm = sit(table, "gm")
    contest = form(gm, "A contest")
    fill(contest.get_by_role("group", name="First"), Seat="rogue", Modifier=2)
    press(contest, "Odds")
    expect(gm.get_by_text("First 61.8%")).to_be_visible()  # 247 of 400 pairs, with the ties
    press(contest, "Call the contest")
    throw(gm, 2, "Throw", "11")
    accepted(table, "rogue", do="throw", faces=[8])
    expect(card(gm, 1)).to_contain_text("Contest with gm: lost, 10 to 11.")
    send(gm, "GM", "Amend the roll", Roll="#1 rogue", New_modifier=4, Reason="misheard")
    expect(card(gm, 1)).to_contain_text("won, 12 to 11.")
    fill(form(gm, "Undo"), Reason="heard right")
    press(gm, "Undo the last command")
    expect(card(gm, 1)).to_contain_text("lost, 10 to 11.")

    fill(form(gm, "A roll", "Roll"), Who_rolls="Every player", DC=10)
    press(gm, "Call for the roll")
    expect(card(gm, 4)).to_contain_text("Waiting on rogue to throw.")
    accepted(table, "gm", do="amend", roll=4, dc=11, reason="steeper")
    send(gm, "GM", "Cancel the roll", Roll="#3 fighter", Reason="not there")
    expect(card(gm, 3)).to_have_count(0)
    accepted(table, "fighter", do="aid")
    helpers = form(gm, "Amend the helpers of #4")
    helpers.get_by_label("fighter").uncheck()
    send(gm, "GM", "Amend the helpers of #4", Reason="untrained")
    expect(card(gm, 4)).not_to_contain_text("Aided")
    press(gm, "#4: throw for rogue")
    expect(gm.get_by_role("article", name="Rolls 3 to 4")).to_contain_text("of 1 succeeded")
    assert state(table)["open"] == []


def test_a_refusal_says_why_and_keeps_what_was_typed(server, sit, expect):
    table = server.table("rogue", typed_dice=True)
    rogue = sit(table, "rogue")
    own_roll(rogue, For_what="leap", Your_own_dice="6 11")
    expect(rogue.get_by_role("alert")).to_contain_text("A d10 cannot show 11.")
    own_roll(rogue, Your_own_dice="six")
    expect(rogue.get_by_role("alert")).to_contain_text("“six” is not a list of whole numbers")
    accepted(table, "gm", do="note", text="meanwhile")
    expect(rogue.get_by_role("log")).to_contain_text("meanwhile")
    expect(form(rogue, "A roll").get_by_label("For what")).to_have_value("leap")
    assert events(table, "roll-called") == []


def test_a_spectator_replays_the_game_and_disputes_a_roll(server, sit, expect):
    table = server.table("rogue", typed_dice=True)
    accepted(table, "gm", do="call", seat="rogue", dc=12, favorable=True)
    accepted(table, "rogue", do="throw", faces=[3, 8])
    accepted(table, "rogue", do="add", faces=[9])
    accepted(table, "rogue", do="discard", face=3)
    table.invite(None)
    page = sit(table, None)
    expect(page.get_by_role("tab")).to_have_text(["Proof"])

    page.get_by_role("slider").press("ArrowLeft")
    expect(pools(page)).to_have_accessible_name("Weal 4, Woe 5, 1 in flight")
    accepted(table, "gm", do="rest")
    expect(page.get_by_role("region", name="Replay")).to_contain_text("Record 5 of 7.")
    page.get_by_role("slider").fill("2")
    expect(card(page, 1)).to_have_count(0)
    press(page, "Play")
    expect(card(page, 1)).to_be_visible()
    press(page, "Back to live")
    expect(verdict(page, 1)).to_have_text("17 ✓ Success")

    press(page, "Dispute this roll")
    expect(page.get_by_role("dialog")).to_contain_text("rogue throws 3 and 8")
    report = download(page, "Download the report")
    assert report.name == "roll-1.html"
    assert "rogue throws 3 and 8" in report.read_text(encoding="utf-8")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
