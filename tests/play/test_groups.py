import pytest

from support.fights import attend, sound, story
from support.games import Game
from wealwoe import audit

PARTY = ["rogue", "fighter", "ranger"]


def card(game):
    return game.state["groups"][-1]


def sneak(game, *faces, **terms):
    game.do("gm", "call", seats=PARTY, label="sneak", **(terms or {"dc": 10}))
    for seat, face in zip(PARTY, faces, strict=False):
        game.do(seat, "throw", faces=[face])


def test_a_group_is_one_record_and_one_undo():
    game = Game("d20")
    seq = game.table.state.seq
    sneak(game)
    assert game.table.state.seq == seq + 1
    assert [member["seat"] for member in card(game)["members"]] == PARTY
    game.do("gm", "undo", reason="oops")
    assert game.state["open"] == game.state["groups"] == []


def test_each_seat_uses_its_own_character():
    game = Game("d20")
    game.do("rogue", "character", name="Wren", rolls={"dex save": {"kind": "save", "modifier": 5}})
    game.do("gm", "call", seats=["rogue", "ranger"], use="dex save", dc=15)
    assert [roll["kind"] for roll in game.state["open"]] == ["save", "save"]
    rolls = [(r["as"], r["modifier"], r["label"], r["modifier_open"]) for r in game.state["open"]]
    assert rolls == [("Wren", 5, "dex save", False), ("ranger", 0, "dex save", True)]


@pytest.mark.parametrize(("faces", "success"), [((10, 12, 3), True), ((10, 2, 3), False)])
def test_a_group_check_says_whether_half_succeeded(faces, success):
    game = Game("d20")
    sneak(game, *faces[:2])
    assert card(game)["success"] is None
    game.do("ranger", "throw", faces=faces[2:])
    assert card(game)["success"] is success
    assert f"so the group {'succeeds' if success else 'fails'}" in story(game, 1)
    sound(game)


def test_the_count_follows_cancels_amendments_and_undos():
    game = Game("d20")
    sneak(game, 10, 9)
    game.do("gm", "cancel", reason="stayed behind")
    assert card(game)["text"] == "1 of 2 succeeded, so the group succeeds."
    game.do("gm", "amend", roll=1, modifier=-1, reason="armor")
    assert card(game)["text"] == "0 of 2 succeeded, so the group fails."
    game.do("gm", "undo", reason="no armor")
    assert card(game)["success"] is True
    sound(game)


def test_a_hidden_dc_is_counted_when_it_is_revealed_for_all():
    game = Game("d20")
    sneak(game, 15, 14, 3, hidden_dc=14)
    assert card(game)["successes"] is None
    game.do("gm", "reveal", roll=2)
    assert (card(game)["successes"], game.state["unrevealed"]) == (2, [])
    assert sound(game).notices == ()


def test_four_goblins_are_named_apart_and_take_typed_faces_in_order():
    game = Game("d20")
    game.do("gm", "character", name="Goblin", hidden=True, rolls={"stab": {"modifier": 4}})
    game.do("gm", "roll", as_="goblin", use="stab", count=4, dc=12, faces=[8, 7, 20, 1])
    members = [(m["name"], m["total"], m["good"]) for m in card(game)["members"]]
    assert members == [
        ("Goblin 1", 12, True),
        ("Goblin 2", 11, False),
        ("Goblin 3", 24, True),
        ("Goblin 4", 5, False),
    ]
    sound(game)


@pytest.mark.parametrize("rules", ["weal-woe", "2d10", "d20", "actlite"])
@pytest.mark.parametrize("hidden", [{}, {"hidden": True}, {"hidden_dc": 9}])
@pytest.mark.parametrize("witness", [None, "rogue"])
def test_every_way_to_throw_for_several(rules, hidden, witness):
    game = Game(rules)
    terms = hidden if "hidden_dc" in hidden else {"dc": 9, **hidden}
    game.do("gm", "roll", count=6, witness=witness, bonus="1d4", **terms)
    notes = attend(game, "rogue").notes
    if hidden:
        assert card(game)["successes"] is None
        game.do("gm", "reveal")
    assert card(game)["successes"] == sum(result["good"] for result in game.state["results"])
    assert len({tuple(result["dice"]) for result in game.state["results"]}) > 1
    assert sound(game).throws["witnessed" if witness else "seeded"] == 6
    assert len(audit(game.table.read(), notes=notes).confirmed) == (6 if witness else 0)


def test_hidden_typed_faces_stay_out_of_the_log_and_can_be_retried():
    game = Game("d20")
    roll = {"count": 2, "hidden": True, "faces": [17, 4], "id": "k"}
    assert game.do("gm", "roll", **roll)["seq"] == game.do("gm", "roll", **roll)["seq"]
    assert game.table.records[-1].command.faces is None
    assert [member["text"] for member in card(game)["members"]] == ["Hidden", "Hidden"]
    game.do("gm", "reveal")
    assert [member["total"] for member in card(game)["members"]] == [17, 4]
    sound(game)


def test_a_witnessed_group_is_undone_whole_and_abandoned_whole():
    game = Game("d20")
    game.do("gm", "roll", count=3, witness="rogue")
    attend(game, "rogue")
    game.do("gm", "undo", reason="oops")
    assert game.state["results"] == []
    game.do("gm", "roll", count=3, witness="rogue")
    game.do("rogue", "nonce", nonce="ab" * 32)
    game.do("gm", "abandon", reason="gone", faces=[5, 6])
    assert [member["total"] for member in card(game)["members"]][1:] == [5, 6]
    sound(game)


def test_a_group_larger_than_the_latest_results_keeps_them_all():
    game = Game("d20")
    game.do("gm", "roll", count=30, kind="save", dc=11, faces=[10, 11] * 15)
    assert card(game)["text"] == "15 of 30 saved."
    game.do("rogue", "damage", roll=1, formula="1d6", faces=[5])
    assert [m["share"] for m in card(game)["members"]] == ["takes 5", "takes 2 (half)"] * 15
    sound(game)


@pytest.mark.parametrize(
    ("by", "do", "fields", "code"),
    [
        ("gm", "call", {}, "bad-command"),
        ("gm", "call", {"seat": "rogue", "seats": ["ranger"]}, "bad-command"),
        ("gm", "call", {"seats": ["rogue", "rogue"]}, "bad-command"),
        ("gm", "call", {"seats": ["rogue", "nobody"]}, "bad-command"),
        ("rogue", "roll", {"count": 2}, "not-allowed"),
        ("gm", "roll", {"count": 0}, "bad-command"),
        ("gm", "roll", {"count": 101}, "bad-command"),
        ("gm", "roll", {"count": 2, "faces": [3]}, "bad-command"),
        ("gm", "roll", {"count": 2, "bonus": "1d4!"}, "bad-command"),
        ("gm", "roll", {"count": 50, "system": "plain", "formula": "30d6"}, "bad-command"),
    ],
)
def test_refusals(by, do, fields, code):
    assert Game("d20").refused(by, do, **fields) == code
