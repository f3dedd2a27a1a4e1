"""Leaving, display names and a new GM."""

import pytest

from support.games import Game
from wealwoe import Dispatcher, Table, audit, replay


def seats(game):
    return [seat["label"] for seat in game.state["seats"]]


def notices(game):
    found = audit(game.table.read())
    assert found.findings == () and replay(game.table.read()) == game.table.state
    return [notice.code for notice in found.notices]


def say(game, seat, line):
    return Dispatcher(game.table).answer_for(seat, {"say": line})


def test_a_name_that_returns_is_the_same_seat():
    game = Game()
    game.do("rogue", "character", name="Wren", rolls={"stealth": {"modifier": 7}})
    game.do("gm", "grant", seat="rogue", feature="lucky")
    game.do("rogue", "away")
    game.do("rogue", "leave")
    assert seats(game) == ["fighter", "gm", "ranger"]
    assert game.refused("rogue", "roll", dc=10) == "not-allowed"
    assert game.refused("gm", "call", seat="rogue") == "bad-command"
    game.do("gm", "revoke", seat="rogue", feature="lucky")
    game.do("rogue", "join")
    game.do("rogue", "roll", use="stealth", faces=[2, 3])
    assert game.state["last"]["total"] == 12
    assert notices(game) == []


def test_who_may_remove_whom():
    game = Game()
    assert game.refused("rogue", "leave", seat="fighter") == "not-allowed"
    assert game.refused("gm", "leave") == "not-allowed"
    assert game.refused("gm", "leave", seat="nobody") == "bad-command"
    assert say(game, "gm", "remove rogue and ranger")["ok"]
    assert say(game, "fighter", "leave")["lines"] == ["fighter leaves the table."]
    assert seats(game) == ["gm"]


def test_a_seat_stays_while_a_roll_needs_it():
    game = Game()
    for seat in ("fighter", "ranger"):
        game.do("gm", "grant", seat=seat, feature="bless", on="side")
    game.do("gm", "call", seat="rogue", dc=13)
    assert game.refused("rogue", "leave") == "wrong-phase"
    game.do("rogue", "throw", witness="ranger")
    assert game.refused("ranger", "leave") == "wrong-phase"
    game.do("gm", "abandon", reason="silent", faces=[2, 3])
    game.do("fighter", "add", faces=[9])
    assert game.refused("gm", "leave", seat="fighter") == "wrong-phase"
    assert game.state["open"][0]["waiting_on"] == ["ranger"]
    game.do("gm", "leave", seat="ranger")
    game.do("fighter", "discard", face=2)
    assert game.state["last"]["total"] == 12
    assert notices(game) == ["abandoned", "removed"]


def test_an_undo_does_not_reopen_a_roll_of_someone_who_left():
    game = Game()
    game.do("gm", "call", seat="rogue", dc=13)
    game.do("rogue", "throw", faces=[2, 3])
    game.do("rogue", "leave")
    assert game.refused("gm", "undo", reason="slip") == "wrong-phase"
    game.do("rogue", "join")
    game.do("gm", "undo", reason="slip")
    assert game.state["open"][0]["waiting_on"] == ["rogue"]


def test_a_vote_goes_on_without_a_seat_that_left():
    game = Game(players=("rogue", "fighter"))
    game.do("gm", "adjust", weal=10, reason="carried over")
    game.do("rogue", "spend", option="lucky-break", text="a rope")
    assert game.refused("gm", "hand-over", to="rogue") == "wrong-phase"
    game.do("fighter", "leave")
    assert game.pools == (5, 5) and len(game.state["lucky_breaks"]) == 1


def test_a_display_name_is_shown_beside_the_seats_own():
    game = Game(players=("ann",))
    assert say(game, "ann", "rename Ann Lee")["lines"] == ["ann now goes by “Ann Lee”."]
    assert seats(game) == ["Ann Lee (ann)", "gm"]
    assert "Seats: Ann Lee (ann), gm (GM)" in say(game, None, "state")["lines"]
    assert say(game, "gm", "call Ann Lee dc 10")["events"][0]["seat"] == "ann"
    assert game.refused("ANN LEE", "join") == "not-allowed"
    assert game.refused("ann", "rename", seat="gm", name="Boss") == "not-allowed"
    assert say(game, "gm", "rename ann to none")["ok"]
    assert seats(game) == ["ann", "gm"]
    assert notices(game) == []


@pytest.mark.parametrize("name", ["gm", "GM ", "ｇｍ", "g\u200bm", "sly", "Sly (rogue)", " \u200b"])
def test_a_display_name_cannot_pass_for_another_seat(name):
    game = Game()
    game.do("rogue", "rename", name="Sly")
    assert game.refused("fighter", "rename", name=name) in ("not-allowed", "bad-command")


def test_the_secrets_go_with_the_table():
    game = Game()
    game.do("gm", "character", name="Ogre", hidden=True, rolls={"club": {"modifier": 6}})
    game.do("gm", "roll", hidden=True, dc=9, faces=[4, 7])
    assert say(game, "gm", "hand-over to rogue")["ok"]
    old, new = (game.ask("state", by=seat)["state"] for seat in ("gm", "rogue"))
    assert "secrets" not in old and old["characters"] == []
    assert (new["secrets"][0]["total"], new["characters"][0]["name"]) == (11, "Ogre")
    assert not say(game, "gm", "secrets")["ok"]
    assert game.refused("gm", "reveal") == "not-allowed"
    assert game.refused("rogue", "undo", reason="slip") == "wrong-phase"
    game.do("rogue", "reveal")
    game.do("rogue", "roll", use="club", faces=[1, 2])
    assert (game.state["last"]["total"], game.state["last"]["side"]) == (9, "foes")
    game.do("gm", "leave")
    assert notices(game) == ["hand-over"]


def test_a_table_is_handed_to_a_present_player_between_rolls():
    game = Game()
    game.do("ranger", "away")
    for to, code in (("ranger", "not-allowed"), ("gm", "not-allowed"), ("x", "bad-command")):
        assert game.refused("gm", "hand-over", to=to) == code
    assert game.refused("rogue", "hand-over", to="rogue") == "not-allowed"
    game.do("gm", "call", seat="fighter")
    assert game.refused("gm", "hand-over", to="rogue") == "wrong-phase"


def test_past_rolls_keep_their_sides():
    game = Game(players=("rogue",))
    game.do("gm", "call", seat="rogue", dc=13, favorable=True, unfavorable=True)
    game.do("rogue", "throw", faces=[2, 3])
    game.do("gm", "add", faces=[1])
    game.do("rogue", "add", faces=[9])
    game.do("gm", "discard", face=3)
    game.do("rogue", "discard", face=1)
    result, story = game.state["last"], game.ask("roll", roll=1)
    assert [origin["pool"] for origin in result["origins"]] == [None, None, "woe", "weal"]
    game.do("gm", "hand-over", to="rogue")
    assert (game.state["last"], game.ask("roll", roll=1)) == (result, story)
    assert Table(game.table._store, snapshot=game.table.snapshot()).state == game.table.state
