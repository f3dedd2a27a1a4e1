"""Characters, and the GM's hidden ones."""

import json

import pytest

from support.games import Game, event_types, fixed_table
from wealwoe import Call, Character, Dispatcher, MemoryStore, Roll, SavedRoll, audit
from wealwoe.log.json_form import command_from_json

ROLLS = {
    "dex save": {"kind": "save", "modifier": 5},
    "rapier": {"kind": "attack", "modifier": 7, "damage": "1d8+4"},
}
OGRE = {"greatclub": {"kind": "attack", "modifier": 613, "damage": "2d8+971"}}


def party(rules="weal-woe", store=None, **traits):
    game = Game(rules, ("ann", "ben"), store)
    game.do("ann", "character", name="Wren", rolls=ROLLS, **traits)
    return game


def terms(reply):
    return reply["events"][0]["terms"]


def sheet(game, name="Wren", by=None):
    return next(c for c in game.ask("state", by=by)["state"]["characters"] if c["name"] == name)


def test_use_fills_a_roll_in_from_the_seats_only_character():
    game = party()
    assert terms(game.do("ann", "roll", use="RAPIER", dc=15, faces=[4, 5])) == {
        **ROLLS["rapier"],
        "system": "weal-woe",
        "as": "Wren",
        "dc": 15,
        "label": "rapier",
        "use": "rapier",
    }
    assert (game.state["last"]["total"], game.state["last"]["outcome"]) == (16, "hit")
    assert terms(game.do("gm", "call", seat="ann", use="dex save"))["modifier"] == 5
    assert terms(game.do("ann", "dice", formula="1d6"))["as"] == "Wren"


@pytest.mark.parametrize(
    "given",
    [{"modifier": 0}, {"kind": "check"}, {"label": ""}, {"luck": 0}, {"halfling": False}],
)
def test_a_given_default_wins(given):
    game = party("2d10", luck=2, halfling=True)
    usual = terms(game.do("gm", "call", seat="ann", use="rapier"))
    assert given.keys() <= usual.keys()
    assert terms(game.do("gm", "call", seat="ann", use="rapier", **given)) == {
        key: value for key, value in usual.items() if key not in given
    }
    assert audit(game.table.records).ok


def test_python_names_a_given_default_and_released_commands_stay_equal():
    table = party().table
    table.send(Character(by="ann", name="Wren", rolls={"bow": SavedRoll(modifier=4)}))
    assert table.send(Roll(by="ann", use="bow")).events[0].terms.modifier == 4
    assert table.send(Roll(by="ann", use="bow", given=("modifier",))).events[0].terms.modifier == 0
    sent = command_from_json({"do": "call", "by": "gm", "seat": "ann", "modifier": 0})
    assert sent == Call(by="gm", seat="ann")


def test_a_trait_goes_only_where_it_is_used():
    game = party(luck=2, halfling=True, evasion=True, features=["Bless"])
    traits = {"luck", "halfling", "evasion", "features"}
    for system, use, taken in (
        ("weal-woe", "dex save", {"evasion", "features"}),
        ("2d10", "dex save", {"evasion", "luck", "halfling"}),
        ("2d10", "rapier", {"luck", "halfling"}),
        ("d20", "dex save", set()),
    ):
        assert terms(game.do("ann", "roll", system=system, use=use)).keys() & traits == taken
    assert game.do("ann", "add", roll=1)["events"][0]["feature"] == "Bless"


def test_luck_points_run_out_until_a_long_rest():
    game = party("2d10", luck=1)
    game.do("ann", "roll", dc=20, faces=[1, 2])
    game.do("ann", "luck", faces=[4])
    game.do("ann", "keep")
    assert "luck" not in terms(game.do("ann", "roll", faces=[1, 2]))
    game.do("gm", "rest")
    assert sheet(game)["traits"] == ["0 of 1 luck point"]
    game.do("gm", "rest", long=True)
    assert terms(game.do("ann", "roll", faces=[1, 2]))["luck"] == 1


def test_an_edit_changes_no_open_roll_and_is_noticed():
    game = party()
    game.do("gm", "call", seat="ann", use="dex save", dc=12)
    game.do("ben", "character", name="Moss")
    game.do("ann", "character", name="wren", rolls={"Dex Save": {"modifier": 9}, "rapier": None})
    assert [roll["name"] for roll in sheet(game)["rolls"]] == ["Dex Save"]
    assert game.refused("ann", "character", name="Wren", rename="Lark") == "wrong-phase"
    game.do("ann", "throw", faces=[1, 2])
    assert game.state["last"]["total"] == 8
    assert [(n.code, n.rolls) for n in audit(game.table.records).notices] == [
        ("character-changed", (1,))
    ]


def test_inspiration_follows_the_character():
    game = Game(players=("ann",))
    game.do("gm", "award", to="ann")
    game.do("ann", "roll", dc=30, faces=[1, 2])
    number = game.do("ann", "character", name="Wren")["seq"]
    assert game.state["inspiration"] == ["Wren"]
    game.do("ann", "inspire", faces=[4])
    game.do("ann", "discard", face=1)
    game.do("gm", "award", to="ann")
    game.do("ann", "character", name="Wren", rename="Lark")
    assert (game.state["inspiration"], sheet(game, "Lark")["number"]) == (["Lark"], number)


def test_no_default_is_guessed_for_the_gm_or_among_several():
    game = party()
    game.do("gm", "character", name="Ogre", rolls=OGRE)
    assert terms(game.do("gm", "roll", faces=[1, 2]))["as"] == "gm"
    assert terms(game.do("gm", "roll", use="greatclub", faces=[1, 2]))["as"] == "Ogre"
    game.do("ann", "character", name="Owl", rolls={"dex save": {"modifier": 1}})
    assert terms(game.do("ann", "roll", use="rapier", faces=[1, 2]))["as"] == "Wren"
    assert "Wren or Owl" in game.send("ann", "roll", use="dex save")["error"]["message"]
    assert terms(game.do("ann", "roll", use="dex save", as_="owl"))["modifier"] == 1


def test_a_character_is_its_seats_and_the_gms():
    game = party()
    game.do("gm", "character", name="Ogre")
    for name in ("Wren", "Ogre"):
        assert game.refused("ben", "character", name=name, luck=1) == "not-allowed"
        assert game.refused("ben", "roll", as_=name) == "not-allowed"
        assert game.refused("ben", "dice", formula="1d4", as_=name) == "not-allowed"
    assert game.refused("ben", "character", name="ann") == "not-allowed"
    assert game.refused("ann", "character", name="Wren", seat="ben") == "not-allowed"
    game.do("gm", "character", name="Wren", seat="ben")
    assert terms(game.do("ben", "roll", faces=[1, 2]))["as"] == "Wren"
    game.do("ben", "character", name="Wren", remove=True)
    game.do("gm", "undo", reason="a slip")
    assert sheet(game)["seat"] == "ben"


def test_mistakes_are_named():
    game = party()
    assert "Did you mean `rapier`" in game.send("ann", "roll", use="rapir")["error"]["message"]
    error = game.send("ann", "character", name="Wren", rolls={"axe": {"damage": "1d"}})["error"]
    assert "'axe'" in error["message"]
    assert game.refused("ann", "roll", damage="much") == "bad-command"
    assert game.refused("ann", "character", name="Nobody", remove=True) == "bad-command"


def test_a_name_is_one_name_however_it_is_encoded():
    game = party()
    game.do("gm", "character", name="F\u00e9e", hidden=True, rolls={"\u00e9p\u00e9e": {}})
    called = terms(game.do("gm", "roll", as_="Fe\u0301e", use="e\u0301pe\u0301e"))
    assert (called["as"], called["label"]) == ("F\u00e9e", "\u00e9p\u00e9e")


def test_a_hidden_character_shows_nowhere_for_a_player():
    game = party()
    desk = Dispatcher(game.table)
    game.do("gm", "character", name="Grobnak", hidden=True, rolls=OGRE, id="made")
    game.do("gm", "character", name="Grobnak", evasion=True)
    asked = [
        *({"ask": what} for what in ("state", "records")),
        *({"say": line} for line in ("state", "log", "roll greatclub", "Grobnak roll greatclub")),
        *({"ask": "completions", "line": line} for line in ("", "roll ", "roll as ")),
        {"ask": "odds", "use": "greatclu"},
        {"do": "roll", "use": "greatclu"},
        {"do": "character", "number": 5, "luck": 1},
    ]
    seen = [desk.updates(["ann", None]), *(desk.answer_for("ann", each) for each in asked[:4])]
    stored = game.table.snapshot() + b"".join(record.body for record in game.table.records)
    seen += [desk.answer_for(seat, each) for seat in ("ann", None) for each in asked[6:]]
    for secret in ("Grobnak", "greatclub", "2d8+971"):
        assert secret not in json.dumps(seen)
        assert secret.encode() not in stored
    assert sheet(game, "Grobnak", "gm")["rolls"][0]["text"] == "+613 to hit, 2d8+971 damage"
    assert sheet(game, "Grobnak", "gm")["evasion"]
    game.do("ben", "character", name="Grobnak")  # a refusal would give the name away


def test_a_hidden_characters_roll_discloses_that_roll_alone():
    store = MemoryStore()
    game = party(store=store)
    game.do("gm", "character", name="Ogre", hidden=True, rolls=OGRE | {"bite": {"modifier": 3}})
    game = Game.at(fixed_table(store))
    first = game.do("gm", "roll", use="greatclub", hidden_dc=15, id="swing")
    assert terms(first).items() >= {"as": "Ogre", **OGRE["greatclub"]}.items()
    assert b"bite" not in b"".join(record.body for record in game.table.records)
    game.do("gm", "character", name="Ogre", rolls={"greatclub": {"modifier": 1}})
    assert game.do("gm", "roll", use="greatclub", hidden_dc=15, id="swing")["seq"] == first["seq"]
    assert game.refused("gm", "roll", use="bite", hidden_dc=15, id="swing") == "conflict"
    game.do("gm", "contest", first={"seat": "gm", "use": "bite"}, second={"seat": "ann"})
    assert game.state["open"][0]["modifier"] == 3
    assert audit(game.table.records).ok


def test_a_character_is_hidden_shown_and_removed():
    game = party()
    game.do("gm", "character", name="Ogre", rolls=OGRE)
    game.do("gm", "character", name="Ogre", hidden=True)
    assert [c["name"] for c in game.state["characters"]] == ["Wren"]
    game.do("gm", "character", name="Ogre", hidden=False)
    assert sheet(game, "Ogre")["rolls"][0]["roll"] == OGRE["greatclub"]
    game.do("gm", "undo", reason="too soon")
    removed = game.do("gm", "character", name="Ogre", remove=True)
    assert event_types(removed) == ["character-removed"]
    assert game.table.records[-1].command.name is None
    assert game.refused("gm", "character", name="Wren", hidden=True) == "not-allowed"
    assert game.refused("ann", "character", name="Cat", hidden=True) == "not-allowed"
    assert game.refused("gm", "character", seal="00" * 32) == "bad-command"
    assert audit(game.table.records).ok


def test_a_hidden_character_whose_secret_is_lost_can_be_removed():
    game = party()
    number = game.do("gm", "character", name="Ogre", hidden=True)["seq"]
    game = Game.at(fixed_table(MemoryStore(game.table.records)))
    assert sheet(game, "", "gm")["number"] == number
    game.do("gm", "character", number=number, remove=True)
    assert len(game.table.state.cast) == 1
