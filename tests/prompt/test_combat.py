import pytest

from support.fights import sound
from support.games import Game
from wealwoe import answer
from wealwoe.lines.line import Unclear
from wealwoe.lines.parser import parse


def say(game, seat, line):
    reply = answer(game.table, {"say": line, "by": seat})
    assert reply["ok"], reply
    return "\n".join(reply["lines"])


@pytest.fixture
def game():
    game = Game(players=("ann", "ben", "cy"), player_circumstances=True)
    say(game, "ann", "character Wren: dex save +5, rapier +7 1d8+4, initiative +3, evasion")
    say(game, "ben", "character Bram: dex save +1")
    return game


def test_a_fireball_is_one_line_a_throw_each_and_one_line(game):
    seq = game.table.state.seq
    say(game, "gm", "call all dex save dc 15 damage 3d6")
    say(game, "ann", "throw 5 6")
    say(game, "ben", "throw 2 3")
    assert "2 of 3 saved" in say(game, "cy", "throw +2 6 7")
    told = say(game, "gm", "damage = 6 5 4")
    assert "Of 15 damage, Wren takes none, Bram takes 15 and cy takes 7 (half)." in told
    assert game.table.state.seq == seq + 5
    assert sound(game).notices == ()


def test_a_favorable_attack_and_its_damage_are_three_lines(game):
    say(game, "ann", "roll rapier favorable ac 15 = 5 6")
    say(game, "ann", "pass")
    assert "ann damage #1" in say(game, "ann", "moves")
    assert "Wren deals 10 damage." in say(game, "ann", "damage = 6")


@pytest.mark.parametrize(
    ("line", "sent"),
    [
        ("call Wren and ben +1", {"do": "call", "seats": ["ann", "ben"], "modifier": 1}),
        ("roll as Rat x4 +2", {"do": "roll", "as": "Rat", "modifier": 2, "count": 4}),
        ("roll count 2 = 1 2 3 0", {"do": "roll", "count": 2, "faces": [1, 2, 3, 10]}),
        ("damage 2d6 fire", {"do": "dice", "formula": "2d6", "label": "fire"}),
        ("damage 2d6 #3", {"do": "damage", "formula": "2d6", "roll": 3}),
        ("damage 1d6 #3 = 4", {"do": "damage", "formula": "1d6", "roll": 3, "faces": [4]}),
        ("damage for ann crit", {"do": "damage", "for": "ann", "critical": True}),
        ("init remove Rat, ann", {"do": "initiative", "remove": ["Rat", "ann"]}),
        (
            "initiative 4 Cave rat +2, Ogre, Lair at 20, cy -1 witness ann",
            {
                "do": "initiative",
                "foes": [
                    {"name": "Cave rat", "count": 4, "modifier": 2},
                    {"name": "Ogre"},
                    {"name": "Lair", "formula": "20"},
                ],
                "players": [{"name": "cy", "modifier": -1}],
                "witness": "ann",
            },
        ),
    ],
)
def test_lines(game, line, sent):
    assert parse(line, game.table.state) == [{"by": "gm", **sent}]


@pytest.mark.parametrize("line", ["roll x0", "initiative +2", "init remove", "init Rat at"])
def test_unclear_lines(game, line):
    with pytest.raises(Unclear):
        parse(line, game.table.state)


def test_a_formula_is_the_last_attacks_damage_unless_it_cannot_be(game):
    say(game, "cy", "roll attack ac 10 = 8 8")
    assert parse("damage", game.table.state) == [{"do": "damage", "by": "cy"}]
    assert parse("cy damage 2d6 = 3 4", game.table.state)[0]["do"] == "dice"
    assert "rolls 2d6+1" in say(game, "cy", "damage 1d6+1")
    assert parse("cy damage 1d6", game.table.state)[0]["do"] == "dice"


def test_the_order_is_shown_and_turns_go_round(game):
    say(game, "gm", "initiative Rat x2 = 9 9 1 2 3 4 5 6 1 1")
    say(game, "gm", "initiative remove rat 2")
    assert "Round 1 begins.\nIt is Wren's turn." in say(game, "gm", "next")
    assert "Round 1: Wren (21), Rat 1 (11), cy (7), Bram (3)" in say(game, "ann", "state")
