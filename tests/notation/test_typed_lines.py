"""Formulas, labels and bonuses as a person types them."""

import pytest

from support.games import Game
from wealwoe import answer


def read(line, **options):
    reply = Game(players=("ann",), **options).ask("line", line=line, by=line.split()[0])
    assert reply["ok"], reply
    (command,) = reply["commands"]
    return {key: value for key, value in command.items() if key != "by"}


@pytest.mark.parametrize(
    ("line", "formula", "more"),
    [
        ("ann 1d20+6 dex save", "1d20+6", {"label": "dex save"}),
        ("ann roll 1d20 + 6 dex save = 14", "1d20 + 6", {"label": "dex save", "faces": [14]}),
        ("ann 1d6 for 2 rounds", "1d6", {"label": "for 2 rounds"}),
        ("ann 1d8 fire + 1d6 cold", "1d8 + 1d6", {"label": "fire cold"}),
        ('ann 2d6 [a = b] "the axe" 3 4', "2d6 [a = b]", {"label": "the axe", "faces": [3, 4]}),
        ("ann 2d6=3 4", "2d6", {"faces": [3, 4]}),
        ("ann 4d6 kh 3 1 2 3 4", "4d6 kh 3", {"faces": [1, 2, 3, 4]}),
        ("ann 2d6ro<=2 = 1 5 6", "2d6ro<=2", {"faces": [1, 5, 6]}),
        ("ann 3d10>=8 0 3 8", "3d10>=8", {"faces": [10, 3, 8]}),
        ("ann 1d10! 0 0 4", "1d10!", {"faces": [10, 10, 4]}),
        ("ann (1d8+4)*2 crit", "(1d8+4)*2", {"label": "crit"}),
        ("ann {1d4, 1d6}kh1", "{1d4, 1d6}kh1", {}),
        ("ann floor(8d6/2) # half", "floor(8d6/2)", {"label": "half"}),
        ("ann 1d20 // to hit", "1d20", {"label": "to hit"}),
        ("ann 1d20 = 4 # an aside", "1d20", {"faces": [4]}),
        ("gm dice hidden 1d20 # the assassin", "1d20", {"hidden": True}),
        ("gm 1d20 hidden # the assassin", "1d20", {"hidden": True}),
        ("ann 1d20+5 adv stealth", "2d20kh1+5", {"label": "stealth"}),
        ("ann d20 + 5 dis = 3 9", "2d20kl1 + 5", {"faces": [3, 9]}),
        ("ann 1d20+6 dex save adv", "2d20kh1+6", {"label": "dex save"}),
        ("ann 1d20 no advantage", "1d20", {"label": "no advantage"}),
        ("ann 2d20kh1 adv", "2d20kh1", {"label": "adv"}),
        ('ann 1d20 "adv"', "1d20", {"label": "adv"}),
        ("ann 4dF+1 = - 0 + +", "4dF+1", {"faces": [1, 2, 3, 3]}),
        ("ann 4dF fight = -1 0 1 +1", "4dF", {"label": "fight", "faces": [1, 2, 3, 3]}),
        ("ann 4dF = 1 1 1 1", "4dF", {"faces": [3, 3, 3, 3]}),
        ("ann 2dF+1d10 = -+ 0", "2dF+1d10", {"faces": [1, 3, 10]}),
        ("ann 4dF+1 fight", "4dF+1", {"label": "fight"}),
        ("gm dice hidden 2d6! trap", "2d6!", {"hidden": True, "label": "trap"}),
    ],
)
def test_formulas(line, formula, more):
    assert read(line) == {"do": "dice", "formula": formula, **more}


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("+3 +1d4 dc 13", {"modifier": 3, "bonus": "1d4", "dc": 13}),
        ("+3+1d4 = 5 6 2", {"modifier": 3, "bonus": "1d4", "faces": [5, 6, 2]}),
        ("- 1d4 climb", {"bonus": "-1d4", "label": "climb"}),
        ("+1d4 -1d6", {"bonus": "1d4 -1d6"}),
        ("bonus d8ro<=1 +2", {"bonus": "d8ro<=1", "modifier": 2}),
        ("bonus action +2", {"label": "bonus action", "modifier": 2}),
    ],
)
def test_bonuses(line, fields):
    assert read(f"ann roll {line}") == {"do": "roll", **fields}


def test_a_table_is_given_a_dialect_and_its_odds_follow_it():
    game = Game()

    def say(line):
        reply = answer(game.table, {"say": line, "by": "gm"})
        return "\n".join(reply["lines"]) if reply["ok"] else reply["error"]["message"]

    assert "`2d6ro<=2`" in say("2d6ro<3")
    assert "avrae" in say("set dialect avrae")
    assert "8.33" in say("odds 2d6ro<3")
    assert "explode 7 times at most" in say("odds 1d6! fire")
    assert "Success: 52.5%" in say("odds d20 +3 +1d4 dc 16")
    assert "Put + or -" in say("1d20 2d6")


def test_fate_dice_are_told_as_they_are_marked():
    game = Game()

    def say(line):
        reply = answer(game.table, {"say": line, "by": "gm"})
        return "\n".join(reply["lines"]) if reply["ok"] else reply["error"]["message"]

    assert say("4dF+1d6 = - 0 + + 3").splitlines()[1:] == [
        "gm throws −, 0, +, + and 3 (typed in).",
        "Roll 1, gm: 4dF+1d6 comes to 4.",
    ]
    assert "reads − (dropped) and +." in say("2dFkh1 = - +")
    assert "reads 1 (as -1) and 1." in say("1dF+1d3 = 1 1")
    say("2dF hidden = + 0")
    assert "roll 4: + and 0" in say("reveal")
    assert "shows -, 0 or +, not 3" in say("2dF = 1 3")
    assert "type 2 faces, not 1" in say("2dF = +")
    assert "starts with 1d20" in say("2d6 adv")
