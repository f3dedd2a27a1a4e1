import pytest

from support.games import Game
from wealwoe import limits


def test_undo_reaches_back_fifty_commands():
    game = Game()
    for turn in range(limits.UNDOS + 3):
        game.do("gm", "turn", of=str(turn))
    for _ in range(limits.UNDOS):
        game.do("gm", "undo", reason="back")
    assert game.state["turn"] == "2"
    assert game.refused("gm", "undo", reason="back") == "wrong-phase"


def test_undo_names_its_record_and_leaves_seats_as_they_are():
    game = Game()
    assert game.refused("gm", "undo", reason="nothing yet") == "wrong-phase"
    seq = game.do("gm", "award", to="rogue")["seq"]
    game.do("rogue", "prefer", wait="never")
    game.do("ranger", "away")
    game.do("fighter", "note", text="Snack break.")
    seats = game.state["seats"]
    assert game.do("gm", "undo", reason="wrong player")["events"][0]["record"] == seq
    assert (game.state["inspiration"], game.state["seats"]) == ([], seats)


def test_an_undone_roll_waits_on_who_is_here_now():
    game = Game()
    game.do("gm", "call", seat="rogue", helpers=["fighter", "ranger"])
    game.do("rogue", "throw", faces=[1, 2])
    game.do("fighter", "pass")
    game.do("ranger", "away")
    assert game.state["open"] == []
    game.do("gm", "undo", reason="the fighter spoke too soon")
    assert game.state["open"][0]["waiting_on"] == ["fighter"]


def test_undo_takes_back_what_happened_during_a_witnessed_throw_with_it():
    game = Game()
    first = game.do("rogue", "roll", witness="rogue")["seq"]
    game.do("gm", "turn", of="ogre")
    assert game.refused("gm", "undo", reason="too soon") == "wrong-phase"
    game.do("rogue", "nonce", nonce="07" * 32)
    assert game.do("gm", "undo", reason="not yet")["events"][0]["record"] == first
    assert (game.state["turn"], game.state["last"], game.state["open"]) == (None, None, [])


def test_only_the_last_twenty_results_can_be_amended():
    game = Game("d20")
    for _ in range(limits.RESULTS + 1):
        game.do("gm", "roll", faces=[10])
    assert game.refused("gm", "amend", roll=1, dc=5, reason="late") == "no-such-roll"
    assert game.refused("gm", "amend", dc=5, reason="which?") == "no-such-roll"
    assert game.refused("gm", "amend", roll=2, reason="nothing") == "bad-command"
    game.do("gm", "amend", roll=2, dc=5, reason="it had a DC")
    assert (game.state["results"][0]["outcome"], game.state["last"]["roll"]) == ("success", 21)


def test_an_open_roll_is_amended_in_place():
    game = Game()
    game.do("gm", "call", seat="rogue", dc=20, favorable=True)
    game.do("rogue", "throw", faces=[4, 6])
    assert game.refused("gm", "amend", helpers=["ranger"], reason="late") == "wrong-phase"
    game.do("gm", "amend", dc=10, modifier=0, reason="misread")
    game.do("rogue", "pass")
    assert game.state["last"]["outcome"] == "success"


def test_target_dice_are_amended_only_before_their_throw():
    game = Game("dice-chain")
    game.do("gm", "call", seat="rogue", td=20)
    game.do("gm", "amend", dc=5, modifier=1, reason="easier")
    assert game.do("rogue", "throw")["events"][0]["sides"] == [3, 7]
    assert game.refused("gm", "amend", roll=1, modifier=2, reason="late") == "not-allowed"


def test_cancelling_sends_only_dice_still_in_flight_home():
    game = Game()
    game.do("gm", "call", seat="rogue", favorable=True, unfavorable=True)
    game.do("rogue", "throw", faces=[1, 2])
    game.do("gm", "add", faces=[3])
    game.do("rogue", "add", faces=[4])
    assert game.refused("gm", "adjust", weal=5, reason="now") == "wrong-phase"
    game.do("gm", "discard", face=4)
    assert game.do("gm", "cancel", reason="moot")["events"][0]["returned"] == ["weal"]
    assert game.pools == (6, 4)


def test_at_looks_at_the_roll_or_vote_that_is_addressed():
    game = Game()
    seen = game.do("gm", "call", seat="rogue", favorable=True)["seq"]
    game.do("gm", "turn", of="ogre")
    assert game.refused("gm", "turn", of="rogue", at=seen) == "conflict"
    assert game.refused("rogue", "throw", at=99) == "conflict"
    thrown = game.do("rogue", "throw", at=seen, faces=[1, 2])["seq"]
    assert game.refused("rogue", "add", at=seen) == "conflict"
    game.do("rogue", "add", at=thrown, faces=[3])
    game.do("gm", "undo", reason="cocked die")
    assert game.refused("rogue", "add", at=thrown) == "conflict"
    game.do("gm", "adjust", weal=10, reason="carried over")
    proposed = game.do("rogue", "spend", option="shift")["seq"]
    game.do("gm", "award", to="ranger")
    game.do("fighter", "vote", agree=False, at=proposed)
    game.do("rogue", "spend", option="lucky-break", text="something else")
    assert game.refused("ranger", "vote", agree=True, at=proposed) == "conflict"


def test_two_votes_sent_at_once_both_count():
    game = Game()
    game.do("gm", "adjust", weal=10, reason="carried over")
    proposed = game.do("rogue", "spend", option="lucky-break", text="the rope holds")["seq"]
    game.do("fighter", "vote", agree=True, at=proposed)
    game.do("ranger", "vote", agree=True, at=proposed)
    assert game.state["lucky_breaks"] == [{"side": "party", "text": "the rope holds"}]


def test_an_undo_that_names_its_record_takes_back_no_other():
    game = Game()
    meant = game.do("gm", "turn", of="ogre")["seq"]
    later = game.do("rogue", "roll", faces=[1, 2])["seq"]
    assert game.refused("gm", "undo", record=meant, reason="wrong turn") == "conflict"
    game.do("gm", "undo", record=later, reason="too soon")
    game.do("rogue", "note", text="a note is passed over")
    game.do("gm", "undo", record=meant, reason="wrong turn")
    assert game.state["turn"] is None


def test_an_amendment_needs_no_number_while_one_roll_is_open_and_says_when_none_is():
    game = Game()
    game.do("gm", "roll", faces=[1, 2])
    assert "name its `roll`" in game.send("gm", "amend", dc=5, reason="which?")["error"]["message"]
    game.do("gm", "call", seat="rogue")
    assert game.do("gm", "amend", dc=5, reason="it has a DC")["events"][0]["roll"] == 2


def test_only_new_helpers_are_checked_by_an_amendment():
    game = Game()
    game.do("gm", "call", seat="rogue", helpers=["fighter"])
    game.do("gm", "call", seat="fighter")
    for helper, code in (("rogue", "not-allowed"), ("gm", "not-allowed"), ("bard", "bad-command")):
        assert game.refused("gm", "amend", roll=1, helpers=[helper], reason="asked") == code
    game.do("gm", "amend", roll=1, helpers=["ranger", "fighter"], reason="asked")
    assert game.state["open"][0]["helpers"] == ["fighter", "ranger"]


def test_a_called_target_die_takes_another_modifier():
    game = Game("dice-chain")
    game.do("gm", "call", seat="rogue", td=20)
    game.do("gm", "amend", modifier=2, reason="forgot the bonus")
    assert game.do("rogue", "throw")["events"][0]["sides"] == [8, 20]


@pytest.mark.parametrize("roller", ["rogue", "gm"])
def test_an_amendment_lets_nobody_aid_their_own_save_or_the_gms(roller):
    game = Game()
    game.do("gm", "call", seat=roller, kind="save")
    assert game.refused("gm", "amend", helpers=["rogue"], reason="asked") == "not-allowed"
