"""Groups, damage and initiative, at the browser's table."""

import pytest

from support.page import accepted, card, events, fill, form, press, send, state

pytestmark = pytest.mark.browser

PLAYERS = ("ann", "ben", "cy")
ROLLS = {
    "dex save": {"kind": "save", "modifier": 5},
    "rapier": {"kind": "attack", "modifier": 7, "damage": "1d8+4"},
    "initiative": {"modifier": 30},
}


def seated(server):
    table = server.table(*PLAYERS)
    options = {"player_circumstances": True, "inspiration": False, "typed_dice": True}
    accepted(table, "gm", do="set-options", options=options)
    accepted(table, "ann", do="character", name="Wren", rolls=ROLLS, evasion=True)
    return table


def group(page, first, last):
    return page.get_by_role("article", name=f"Rolls {first} to {last}")


def test_a_fireball_is_one_call_a_throw_each_and_one_tap(server, sit, expect, audit):
    table = seated(server)
    gm, *players = (sit(table, seat) for seat in ("gm", *PLAYERS))
    call = form(gm, "A roll", "Roll")
    fill(call, Who_rolls="Every player", DC=2, Damage="8d6")
    press(call, "dex save")
    for player in players:
        press(group(player, 1, 3), "Throw")
    expect(group(gm, 1, 3)).to_contain_text("saved.")
    press(group(gm, 1, 3), "Throw damage (8d6)")
    shown = group(players[0], 1, 3).get_by_role("listitem")
    expect(shown).to_have_count(3)
    expect(shown.first).to_contain_text("takes")
    (damage,) = state(table)["damage"]
    assert [share["name"] for share in damage["shares"]] == ["Wren", "ben", "cy"]
    expect(shown.nth(1)).to_contain_text(f"takes {damage['shares'][1]['amount']}")
    assert len(events(table, "group-opened")) == 1
    found, _ = audit(players[0])
    assert found["throws"]["witnessed"] == 4
    assert "amend" not in [notice["code"] for notice in found["notices"]]


def test_a_favorable_attack_and_its_damage_are_three_taps(server, sit, expect):
    ann = sit(seated(server), "ann")
    roll = form(ann, "A roll")
    fill(roll, Favorable=True)
    press(roll, "rapier")
    press(card(ann, 1), "Pass")  # the choice of dice
    card(ann, 1).get_by_role("button", name="Throw damage").click()
    expect(card(ann, 1)).to_contain_text("Wren deals")
    expect(card(ann, 2)).to_contain_text("Damage of roll 1")
    expect(card(ann, 1).get_by_role("button", name="Throw damage")).to_have_count(0)


def test_hidden_goblins_are_witnessed_one_by_one_and_take_a_players_damage(server, sit, expect):
    table = seated(server)
    gm, ann = sit(table, "gm"), sit(table, "ann")
    expect(gm.get_by_role("listitem").filter(has_text="ann").first).not_to_contain_text("offline")
    roll = form(gm, "A roll", "Roll")
    fill(roll, Who_rolls="gm (the foes)")
    fill(roll, How_many=4, As_character="Goblin", Kind="Save", DC=12, Hidden_roll=True)
    press(roll, "Roll")
    expect(group(ann, 1, 4).get_by_role("listitem").filter(has_text="Hidden")).to_have_count(4)
    expect(group(gm, 1, 4).get_by_role("listitem").last).to_contain_text("against DC 12")
    press(group(gm, 1, 4), "Reveal the group")
    expect(group(ann, 1, 4)).to_contain_text("of 4 saved.")
    group(ann, 1, 4).get_by_text("Damage", exact=True).click()
    fill(group(ann, 1, 4), Damage_dice="2d6", Your_own_dice="6 5")
    press(group(ann, 1, 4), "Throw damage")
    expect(group(gm, 1, 4)).to_contain_text("Of 11 damage, Goblin 1 takes")
    assert [event["grade"] for event in events(table, "dice-revealed")] == ["witnessed"] * 4
    expect(ann.get_by_text("Something needs a look")).to_have_count(0)


def test_a_player_can_be_left_out_of_a_call(server, sit, expect):
    table = seated(server)
    gm = sit(table, "gm")
    call = form(gm, "A roll", "Roll")
    fill(call, Who_rolls="Every player")
    call.get_by_role("group", name="In the group").get_by_label("ben").uncheck()
    press(call, "Call for the roll")
    group(gm, 1, 2).wait_for()
    assert [roll["seat"] for roll in state(table)["open"]] == ["ann", "cy"]
    expect(call.get_by_role("group", name="In the group").get_by_label("ben")).to_be_checked()


def test_initiative_and_its_turns(server, sit, expect):
    table = seated(server)
    gm, ann = sit(table, "gm"), sit(table, "ann")
    rolled = form(gm, "Initiative", "GM")
    fill(rolled, Foe_1="Rat", Modifier_of_foe_1=-60, Number_of_foe_1=2, **{"cy's modifier": -30})
    press(rolled, "Roll initiative")
    order = ann.get_by_role("region", name="Order of turns")
    expect(order.get_by_role("listitem")).to_contain_text(["Wren", "ben", "cy", "Rat", "Rat"])
    expect(rolled.get_by_label("Foe 1", exact=True)).to_have_value("")
    press(gm, "Start the first turn")
    press(order, "End my turn")
    expect(order.locator("[aria-current=true]")).to_contain_text("ben")
    expect(order.get_by_role("button")).to_have_count(0)
    press(gm, "Remove Rat 2")
    expect(order.get_by_role("listitem")).to_have_count(4)
    send(gm, "GM", "Start the turn", Whose_turn="Rat 1")
    expect(order.locator("[aria-current=true]")).to_contain_text("Rat 1")
    press(gm, "Next turn")
    expect(order).to_contain_text("Round 2")
    press(gm, "End the encounter")
    expect(order).to_have_count(0)


def test_a_turn_calls_its_player_and_is_not_ended_twice(server, sit, expect):
    table = seated(server)
    accepted(table, "gm", do="initiative", foes=[{"name": "Rat", "modifier": -60}])
    gm, ann = sit(table, "gm"), sit(table, "ann")
    expect(group(ann, 1, 4).get_by_role("listitem")).to_have_count(0)  # the order has them
    press(gm, "Start the first turn")
    expect(ann).to_have_title("● Your move · ann · wealwoe")
    gm.get_by_text("Round 1", exact=True).wait_for()
    gm.locator("wealwoe-table").evaluate("""({ client }) => {
        const send = client.send.bind(client);
        client.send = (command) => new Promise((go) => (window.go = go)).then(() => send(command));
    }""")
    press(gm, "Next turn")
    press(ann, "End my turn")
    expect(ann).to_have_title("ann · wealwoe")
    second = state(table)["turn"]
    gm.evaluate("go()")
    expect(gm.get_by_role("alert")).to_contain_text("has changed")
    assert state(table)["turn"] == second


def test_a_volley_at_a_hidden_ac_offers_only_its_hits_and_tells_them_all(server, sit, expect):
    table = seated(server)
    volley = {"as": "Rat", "kind": "attack", "damage": "1d4", "count": 2, "hidden_dc": 12}
    accepted(table, "gm", do="roll", faces=[1, 2, 8, 9], **volley)
    gm, ann = sit(table, "gm"), sit(table, "ann")
    expect(group(gm, 1, 2)).to_contain_text("Damage by Rat 2")
    expect(group(gm, 1, 2).get_by_role("button", name="Throw damage")).to_have_count(0)
    press(group(gm, 1, 2), "Tell the outcomes")
    expect(group(ann, 1, 2)).to_contain_text("1 of 2 hit.")
    expect(group(ann, 1, 2)).not_to_contain_text("DC 12")
    press(group(gm, 1, 2), "Rat 2: Throw damage (1d4)")
    expect(card(ann, 3)).to_contain_text("Damage of roll 2")
    accepted(table, "gm", do="call", seats=["ben", "ann"])
    expect(group(ann, 4, 5).get_by_role("article").first).to_contain_text("Wren")
