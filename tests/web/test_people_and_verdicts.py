"""In the browser: names, leaving, a new GM, verdicts and the hidden clock."""

import pytest

from support.page import accepted, card, events, form, press, send

pytestmark = pytest.mark.browser


def test_a_player_takes_a_name_and_leaves(server, sit, expect):
    table = server.table("rogue")
    gm, rogue = sit(table, "gm"), sit(table, "rogue")
    send(rogue, "Seats", "Change my name", Display_name="<b>Sly</b>")
    expect(gm.get_by_role("list", name="Seats")).to_contain_text("<b>Sly</b> (rogue)")
    accepted(table, "rogue", do="dice", formula="1d6")
    expect(card(gm, 1).get_by_role("heading")).to_have_text("<b>Sly</b> (rogue)")
    press(rogue, "Leave the table")
    press(rogue, "Yes, do it")
    expect(rogue.get_by_text("You have left this table").first).to_be_visible()
    expect(gm.get_by_role("list", name="Seats")).not_to_contain_text("rogue")


def test_a_removed_players_link_is_no_longer_offered(server, sit, expect):
    gm = sit(server.table(), "gm")
    form(gm, "Invite", "Seats").get_by_label("Player's name").fill("rogue")
    press(gm, "Make a link")
    expect(gm.get_by_text("Link for rogue").first).to_be_visible()
    expect(gm.get_by_role("list", name="Seats")).to_contain_text("rogue")
    form(gm, "", "Seats")
    press(gm, "Remove rogue")
    press(gm, "Yes, do it")
    expect(gm.get_by_text("Link for rogue")).to_have_count(0)


def test_the_gms_panel_and_the_secrets_change_hands(server, sit, expect):
    table = server.table("rogue")
    accepted(table, "gm", do="roll", hidden=True, hidden_dc=787)
    gm, rogue = sit(table, "gm"), sit(table, "rogue")
    expect(card(gm, 1)).to_contain_text("787")
    form(gm, "", "Seats")
    press(gm, "Make rogue the GM")
    press(gm, "Yes, do it")
    expect(card(rogue, 1)).to_contain_text("787")
    expect(rogue.get_by_role("tab", name="GM")).to_be_visible()
    expect(gm.get_by_role("tab", name="GM")).to_have_count(0)
    expect(card(gm, 1)).not_to_contain_text("787")


def test_a_verdict_and_an_undone_secret(server, sit, expect):
    table = server.table("rogue", rules="d20")
    accepted(table, "gm", do="roll", hidden=True, hidden_dc=787)
    gm, rogue = sit(table, "gm"), sit(table, "rogue")
    press(card(gm, 1), "Tell the outcome")
    expect(card(rogue, 1)).to_contain_text("Failure")
    expect(card(rogue, 1)).not_to_contain_text("787")
    expect(card(gm, 1)).to_contain_text("The players know the outcome")
    for _ in range(2):
        accepted(table, "gm", do="undo", reason="slip")
    expect(card(gm, 1)).to_have_count(0)
    form(gm, "", "GM")
    press(gm, "Reveal all")
    press(gm, "Reveal them")
    expect(rogue.get_by_text("before a cancel or an undo: DC 787").first).to_be_visible()


def test_the_clock_is_hidden_until_it_is_revealed(server, sit, expect):
    table = server.table("rogue")
    gm, rogue = sit(table, "gm"), sit(table, "rogue")
    mine, theirs = (page.get_by_role("region", name="Clock") for page in (gm, rogue))
    send(gm, "GM", "Set the timer", Timer="patrol", Turns=3, Hidden=True)
    expect(mine).to_contain_text("patrol (hidden)")
    entries = {"Encounters, one a line": "rats\ntrolls"}
    send(gm, "GM", "Set the encounter table", **entries, Hidden=True)
    expect(form(gm, "Roll on the encounter table")).to_be_visible()
    send(gm, "GM", "Pass a turn", Hidden=True)
    expect(mine).to_contain_text("GM only:")
    expect(theirs).to_contain_text("hidden")
    gm.reload()  # the form comes back with the secret in it, and must not publish it
    press(form(gm, "Set the encounter table", "GM"), "Set the encounter table")
    expect(rogue.get_by_role("log").get_by_text("sets a hidden encounter table")).to_have_count(2)
    assert events(table, "encounter-table-set") == events(table, "throw-requested") == []
    expect(theirs).not_to_contain_text("patrol")
    press(gm, "Reveal the clock")
    press(gm, "Yes, do it")
    expect(theirs).to_contain_text("patrol")
