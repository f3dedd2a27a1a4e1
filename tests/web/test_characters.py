"""Characters, at the browser's table."""

import pytest

from support.page import accepted, card, download, events, fill, form, press, send, state

pytestmark = pytest.mark.browser

PARTY = (
    "Name\tPlayer\tClass\tDex save\tRapier\tFireball\n"
    "Wren\trogue\tThief\t+5\t+7 1d8+4\t8d6\n"
    "Moss\tfighter\tKnight\t\t+2 1d8\t\n"
)


def bring(table):
    reply = accepted(table, "gm", ask="party", text=PARTY)
    for command in reply["commands"]:
        accepted(table, command.pop("by"), **command)
    return table


def called(table):
    return [event["terms"] for event in events(table, "roll-called")]


def test_a_pasted_party_is_saved_for_the_next_table(server, sit, expect):
    table, later = server.table("rogue", "fighter"), server.table()
    gm = sit(table, "gm")
    send(gm, "Party", "Bring the party", **{"Cells, with their headings": PARTY})
    expect(gm.get_by_text("Left out: Class.")).to_be_visible()
    path = download(gm, "Save the party")
    gm = sit(later, "gm")
    pasted = form(gm, "Bring the party", "Party")
    pasted.get_by_label("Or a CSV file").set_input_files(path)
    expect(pasted.get_by_role("textbox")).not_to_have_value("")
    press(pasted, "Bring the party")
    expect(gm.locator("summary", has_text="Moss")).to_be_visible()
    old, new = (state(each)["characters"] for each in (table, later))
    assert [(c["name"], c["seat"], c["rolls"]) for c in old] == [
        (c["name"], c["seat"], c["rolls"]) for c in new
    ]


def test_a_favorable_attack_is_two_taps_and_no_stale_field_overrules_it(server, sit, expect):
    table = bring(server.table("rogue", "fighter"))
    accepted(table, "gm", do="set-options", options={"player_circumstances": True})
    rogue = sit(table, "rogue")
    roll = form(rogue, "A roll")
    fill(roll, Modifier=3, DC=12)
    press(roll, "Roll")
    card(rogue, 1).wait_for()
    fill(roll, Favorable=True)
    press(roll, "Rapier")
    card(rogue, 2).wait_for()
    fill(roll, Modifier=0)
    press(roll, "Dex save")
    card(rogue, 3).wait_for()
    press(roll, "Fireball")
    card(rogue, 4).wait_for()
    _, attack, save, fireball = called(table)
    wanted = {"as": "Wren", "kind": "attack", "modifier": 7, "damage": "1d8+4", "favorable": True}
    assert attack.items() >= wanted.items()
    assert (save["kind"], save.get("modifier", 0), fireball["formula"]) == ("save", 0, "8d6")


def test_a_called_player_without_that_roll_gives_their_own_modifier(server, sit, expect):
    table = bring(server.table("rogue", "fighter"))
    accepted(table, "gm", do="set-options", options={"typed_dice": True})
    gm, fighter = sit(table, "gm"), sit(table, "fighter")
    roll = form(gm, "A roll", "Roll")
    fill(roll, Who_rolls="Every player", DC=15)
    press(roll, "Dex save")
    card(gm, 2).wait_for()
    fill(card(fighter, 1), Your_modifier=4, Your_own_dice="5 6")
    expect(card(fighter, 2).get_by_label("Your modifier")).to_have_count(0)
    press(card(fighter, 1), "Throw")
    group = gm.get_by_role("article", name="Rolls 1 to 2")
    expect(group.get_by_role("listitem").filter(has_text="Moss").first).to_contain_text("Success")
    assert (state(table)["last"]["kind"], state(table)["open"][0]["modifier"]) == ("save", 5)


def test_the_gm_makes_a_monster_that_no_player_sees(server, sit, expect):
    table = server.table("rogue")
    gm, rogue = sit(table, "gm"), sit(table, "rogue")
    send(gm, "Party", "Make the character", Name="Ogre", Keep_from_the_players=True)
    gm.locator("summary", has_text="Ogre").wait_for()
    saved = form(gm, "A roll of Ogre's")
    fill(saved, Roll="greatclub", Kind="Attack", Modifier=6, Damage="2d8+4")
    press(saved, "Save the roll")
    press(gm, "Change greatclub")
    expect(saved.get_by_label("Damage")).to_have_value("2d8+4")
    fill(saved, Modifier=8)
    press(saved, "Save the roll")
    gm.get_by_text("+8 to hit, 2d8+4 damage").wait_for()
    traits = form(gm, "Ogre's traits")
    fill(traits, Name="Troll", Evasion=True)
    press(traits, "Save the traits")
    gm.locator("summary", has_text="Troll").wait_for()
    expect(rogue.get_by_role("log").get_by_text("gm changes a hidden character.")).to_have_count(3)
    expect(rogue.get_by_text("Troll")).to_have_count(0)
    expect(rogue.get_by_text("greatclub")).to_have_count(0)
    roll = form(gm, "A roll", "Roll")
    fill(roll, Who_rolls="gm (the foes)")
    press(roll, "greatclub")
    expect(card(rogue, 1)).to_contain_text("Troll")
    assert called(table)[0]["modifier"] == 8
