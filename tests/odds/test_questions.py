"""The `odds` question: its reply, what it takes from the table, and what it refuses."""

import json
from fractions import Fraction

import pytest

from support.games import Game
from wealwoe import Refused, Terms
from wealwoe.odds import chances, reader, roll_odds
from wealwoe_adapters.answering import answer


def ask(game=None, **fields):
    return answer((game or Game()).table, {"ask": "odds", **fields})


def test_chances_are_fractions_in_lowest_terms():
    odds = ask(dc=15, adds=["woe", "weal"])["odds"]
    assert odds["success"] == "2339/10000"
    assert sum(map(Fraction, odds["degrees"].values())) == 1
    assert ask(dc=-20)["odds"]["success"] == "1/1"
    assert ask(dc=99)["odds"]["success"] == "0/1"


def test_the_table_gives_the_system_and_the_options_that_a_question_leaves_out():
    game = Game("2d10-simple")
    assert ask(game, dc=15)["odds"]["success"] == "21/100"
    assert ask(game, dc=15, options={"degrees": True})["odds"]["success"] == "23/100"
    assert ask(game, dc=15, system="d20")["odds"]["success"] == "3/10"


def test_actlite_has_crits():
    odds = ask(system="actlite", dc=7, advantage=1)["odds"]
    assert odds["crits"] == {"half": "91/216", "matching": "2/9", "full": "2/27"}
    assert odds["total_failure"] == "1/216"


def test_a_roll_with_no_dc_has_totals_alone():
    odds = ask(system="d20", modifier=2)["odds"]
    assert (odds["success"], odds["degrees"], odds["expected_total"]) == (None, {}, "25/2")


def test_a_contest():
    odds = ask(system="d20", modifier=2, against={"modifier": 3}, tie="draw")["odds"]
    assert odds["winner"] == {"first": "171/400", "second": "21/40", "draw": "19/400"}
    assert odds["success"] == "171/400"


def test_a_formula_is_answered_by_the_engine_and_under_the_adapters_path():
    game = Game()
    text = json.dumps({"ask": "odds", "formula": "4d6kh3 [strength]"})
    assert answer(game.table, text)["odds"]["expected_total"] == "15869/1296"
    assert game.ask("odds", formula="d6")["odds"]["expected_total"] == "7/2"
    assert ask(formula="d6", against={"formula": "d6"})["odds"]["success"] == "7/12"


def test_the_adapter_passes_everything_else_on():
    table = Game().table
    assert answer(table, '{"do": "join", "by": "bard"}')["ok"]
    for message in ("[1]", "{", b"\xff", {"ask": ["odds"]}, None):
        assert answer(table, message)["error"]["code"] == "bad-command"


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"dc": "12"}, "bad-command", "dc"),
        ({"dc": 12, "colour": "red"}, "bad-command", "colour"),
        ({"adds": ["woe", "woe"]}, "bad-command", "one die at most"),
        ({"adds": ["wail"]}, "bad-command", "adds"),
        ({"advantage": 1}, "not-allowed", "circumstances"),
        ({"system": "d20", "adds": ["weal"]}, "not-allowed", "no pool dice"),
        ({"system": "dice-chain"}, "bad-command", "`td` or a `dc`"),
        ({"tie": "draw"}, "bad-command", "against"),
        ({"dc": 12, "against": {}}, "not-allowed", "Leave out the DC"),
        ({"system": "d20", "against": {"system": "2d10"}}, "bad-command", "one system"),
        ({"options": {"chain": [4, 8]}}, "bad-command", "includes 6"),
        ({"formula": "2d6 +"}, "bad-command", "at its end"),
        ({"formula": "2d6", "dc": 7}, "not-allowed", "`dc`"),
        ({"formula": "2d6", "adds": ["weal"]}, "not-allowed", "no pool dice"),
        ({"formula": "2d6", "against": {}}, "bad-command", "formula"),
        ({"formula": "2d6", "against": {"system": "d20"}}, "bad-command", "one system"),
        ({"formula": "2d6", "tie": "draw"}, "bad-command", "against"),
        ({"system": "plain"}, "bad-command", "formula"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(fields, code, words):
    error = ask(**fields)["error"]
    assert error["code"] == code
    assert words in error["message"]


@pytest.mark.parametrize(
    ("fields", "limit"),
    [
        ({"adds": ["weal"] * 11}, "10 added dice"),
        ({"adds": ["weal"] * 6, "against": {"adds": ["weal"] * 5}}, "10 added dice"),
        ({"system": "2d10", "advantage": 5, "luck": 4}, "8 levels"),
        ({"system": "2d10", "luck": 7, "halfling": True}, "6 levels"),
        ({"system": "2d10", "against": {"advantage": 20}}, "8 levels"),
        ({"system": "2d10", "disadvantage": 4, "options": {"extra_dice": False}}, "3 levels"),
        ({"system": "actlite", "advantage": 13}, "12 levels"),
        (
            {"system": "dice-chain", "modifier": 1, "td": 1000, "options": {"chain": [6, 1000]}},
            "250,000 throws",
        ),
        ({"formula": "101d2"}, "100 plain dice"),
        ({"formula": "3d1000"}, "2,000 possible totals"),
        ({"formula": "2d1000kh1"}, "600 faces"),
        ({"formula": "d6", "against": {"formula": "1000d1000"}}, "100 plain dice"),
    ],
)
def test_too_large_a_question_is_refused_with_its_limit_before_any_work(fields, limit, monkeypatch):
    for module, worker in ((chances, "keeps"), (chances, "last_pairs"), (reader, "chances")):
        monkeypatch.setattr(module, worker, None)
    assert limit in ask(**fields)["error"]["message"]


def test_python_gets_the_same_checks():
    for bad in ({"adds": ["wail"]}, {"side": "gods"}, {"shift": 2}):
        with pytest.raises(Refused):
            roll_odds(Terms(dc=12), **bad)
    with pytest.raises(Refused, match="dc"):
        roll_odds(Terms(dc="12"))
