"""What a player brings to their own roll, and waits and questions that they are spared."""

import pytest

from support.games import Game, event_types
from wealwoe import audit


def test_a_called_player_gives_an_open_modifier_and_it_is_no_amendment():
    game = Game()
    game.do("gm", "call", seat="rogue", kind="save", dc=14)
    assert game.state["open"][0]["modifier_open"]
    game.do("rogue", "throw", modifier=5, faces=[4, 5])
    assert (game.state["last"]["total"], game.state["last"]["outcome"]) == (14, "success")
    found = audit(game.table.records)
    assert (found.ok, list(found.notices)) == (True, [])


@pytest.mark.parametrize("called", [0, 2])
@pytest.mark.parametrize("amended", [False, True])
def test_a_modifier_that_the_gm_set_stands(called, amended):
    game = Game()
    game.do("gm", "call", seat="rogue", **({} if amended else {"modifier": called}))
    if amended:
        game.do("gm", "amend", modifier=called, reason="cursed")
    assert game.refused("rogue", "throw", modifier=5) == "not-allowed"
    assert "numbers-given" not in event_types(game.do("rogue", "throw", modifier=called))


def test_a_throw_takes_its_modifier_from_a_saved_roll():
    game = Game("dice-chain")
    game.do("rogue", "character", name="Wren", rolls={"climb": {"modifier": 2}})
    game.do("gm", "call", seat="rogue", td=6)
    thrown = game.do("rogue", "throw", use="climb")["events"][1]
    assert sorted(thrown["sides"]) == [6, 8]


@pytest.mark.parametrize("allowed", [False, True])
def test_players_mark_their_own_circumstances_only_by_option(allowed):
    game = Game(player_circumstances=allowed)
    game.do("gm", "call", seat="fighter")
    assert game.send("fighter", "throw", unfavorable=True)["ok"] == allowed
    assert game.send("rogue", "roll", favorable=True)["ok"] == allowed
    assert game.refused("rogue", "roll", favorable=True, hidden=True) == "not-allowed"
    if allowed:
        assert [roll["waiting_on"] for roll in game.state["open"]] == [["gm"], ["rogue"]]


@pytest.mark.parametrize("rules", ["weal-woe", "2d10"])
@pytest.mark.parametrize(
    ("skip", "against", "waits"),
    [
        (False, {"dc": 5}, True),
        (True, {"dc": 5}, False),
        (True, {"dc": 15}, True),
        (True, {"hidden_dc": 5}, True),
        (True, {}, True),
    ],
)
def test_a_winning_roller_is_not_waited_on_for_inspiration(rules, skip, against, waits):
    game = Game(rules, skip_when_winning=skip)
    game.do("gm", "award", to="rogue")
    game.do("gm", "call", seat="rogue", **against)
    game.do("rogue", "throw", faces=[4, 5])
    assert bool(game.state["open"]) == waits


def test_a_winning_roller_is_asked_again_once_the_gm_adds():
    game = Game(skip_when_winning=True)
    game.do("gm", "award", to="rogue")
    game.do("gm", "call", seat="rogue", dc=9, unfavorable=True)
    game.do("rogue", "throw", faces=[4, 5])
    assert game.state["open"][0]["waiting_on"] == ["gm"]
    game.do("gm", "add", faces=[1])
    assert game.state["open"][0]["waiting_on"] == ["rogue"]


def test_a_seats_move_finds_its_one_roll_and_the_gms_corrections_never_guess():
    game = Game()
    game.do("gm", "call", seat="rogue", favorable=True)
    game.do("gm", "call", seat="gm")
    game.do("gm", "call", seat="fighter")
    game.do("gm", "call", seat="fighter")
    assert game.refused("fighter", "throw") == "ambiguous-roll"
    game.do("rogue", "throw", faces=[1, 2], at=game.table.state.seq)
    assert game.refused("gm", "close") == "ambiguous-roll"
    assert game.refused("gm", "cancel", reason="no") == "ambiguous-roll"
    assert game.refused("gm", "amend", dc=1, reason="no") == "ambiguous-roll"
    game.do("rogue", "add", faces=[9])
    game.do("rogue", "discard", face=1)
    assert (game.state["last"]["roll"], game.state["last"]["total"]) == (1, 11)


def test_aid_is_taken_back_only_before_the_throw():
    game = Game()
    game.do("gm", "call", seat="rogue")
    assert game.refused("fighter", "withdraw") == "not-allowed"
    game.do("fighter", "aid")
    game.do("ranger", "aid")
    game.do("fighter", "withdraw")
    game.do("rogue", "throw", faces=[1, 2])
    assert game.state["open"][0]["waiting_on"] == ["ranger"]
    assert game.refused("ranger", "withdraw") == "wrong-phase"


def test_one_2d10_roll_is_pass_or_fail():
    game = Game("2d10", inspiration=False)
    for fields, outcome in (({}, "failure"), ({"degrees": False}, "success")):
        game.do("rogue", "roll", dc=10, faces=[5, 5], **fields)
        assert game.state["last"]["outcome"] == outcome
    assert "Pass or fail" in game.state["last"]["tags"]
    odds = game.ask("odds", dc=20, modifier=18, degrees=False)["odds"]
    assert odds["success"] == "1/1"


def test_a_hex_check_says_what_it_found():
    game = Game()
    reply = game.do("gm", "encounter-check", hex=True, faces=[15, 3])
    assert reply["events"][-1]["people"] == 1000
