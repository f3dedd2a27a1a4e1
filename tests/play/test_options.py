import pytest
from attrs import fields_dict

from support.games import Game
from wealwoe import OptionChanges, Options, SetOptions, audit, replay
from wealwoe.log.replay import states
from wealwoe.narration import narrate_record


def test_every_option_can_be_changed():
    assert [*fields_dict(OptionChanges)] == [*fields_dict(Options)]


def test_only_the_named_options_change():
    game = Game("2d10", critical_saves=True, degree_cap=False)
    before = game.state["options"]
    game.do("gm", "set-options", options={"fumbles": True})
    assert game.state["options"] == before | {"fumbles": True}
    assert game.state["rules"] == "2d10"
    *_, (state, record, _) = states(game.table.read())
    assert narrate_record(record, state) == ["gm sets fumbles on."]


def test_rules_change_the_default_system():
    game = Game()
    game.table.send(SetOptions(by="gm", rules="d20"))
    assert game.do("rogue", "roll", dc=10, faces=[17])["state"]["last"]["system"] == "d20"


def test_the_options_of_simple_2d10_come_and_go_with_it():
    game = Game("2d10", fumbles=True)
    usual = game.state["options"]
    game.do("gm", "set-options", rules="2d10-simple", options={"inspiration": True})
    assert game.state["options"] == usual | {"degrees": False, "extra_dice": False}
    game.do("gm", "set-options", rules="2d10")
    assert game.state["options"] == usual


@pytest.mark.parametrize(
    ("by", "given", "code"),
    [
        ("rogue", {"options": {"fumbles": True}}, "not-allowed"),
        ("gm", {}, "bad-command"),
        ("gm", {"options": {}}, "bad-command"),
        ("gm", {"options": {"fumble": True}}, "bad-command"),
        ("gm", {"options": {"chain": [4, 8]}}, "bad-command"),
    ],
)
def test_refusals(by, given, code):
    assert Game().refused(by, "set-options", **given) == code


def test_it_waits_for_open_rolls_and_pending_throws():
    game = Game()
    game.do("gm", "call", seat="rogue")
    assert game.refused("gm", "set-options", rules="d20") == "wrong-phase"
    game.do("gm", "cancel", reason="no need")
    game.do("gm", "tick", witness="rogue")
    assert game.refused("gm", "set-options", options={"roll_low": True}) == "wrong-phase"


def test_an_amended_result_keeps_its_options():
    game = Game("2d10")
    game.do("gm", "roll", kind="attack", dc=15, faces=[2, 2])
    game.do("gm", "set-options", options={"fumbles": True})
    assert (
        game.do("gm", "amend", roll=1, dc=16, reason="cover")["state"]["last"]["outcome"] == "miss"
    )
    fresh = game.do("gm", "roll", kind="attack", dc=16, faces=[2, 2])
    assert fresh["state"]["last"]["outcome"] == "fumble"
    assert audit(game.table.read()).ok
    assert replay(game.table.read()) == game.table.state


def test_a_hidden_roll_is_revealed_under_its_own_options():
    game = Game("2d10")
    game.do("gm", "roll", dc=10, advantage=1, hidden=True, faces=[9, 1, 8])
    game.do("gm", "set-options", rules="2d10-simple")
    last = game.do("gm", "reveal")["state"]["last"]
    assert (last["kept"], last["degree"]) == ([8, 9], 2)
    assert audit(game.table.read()).ok


def test_an_undo_never_reopens_a_roll_under_other_options():
    game = Game("2d10")
    game.do("rogue", "roll", advantage=1, faces=[9, 1, 8])
    game.do("rogue", "keep")
    game.do("gm", "set-options", rules="2d10-simple")
    game.do("gm", "undo", reason="not yet")
    state = game.do("gm", "undo", reason="choose again")["state"]
    assert (state["rules"], state["options"]["extra_dice"]) == ("2d10", True)
    assert state["open"][0]["phase"] == "choosing"


def test_rolling_low_keeps_the_chance_of_an_encounter():
    game = Game()
    game.do("gm", "tick", faces=[5])
    assert game.do("gm", "set-options", options={"roll_low": True})["state"]["clock"]["alarm"] == 2
    assert game.do("gm", "set-options", options={"roll_low": False})["state"]["clock"]["alarm"] == 1


@pytest.mark.parametrize("rules", ["weal-woe", "2d10"])
def test_inspiration_that_is_turned_off_holds_no_roll_open(rules):
    game = Game(rules)
    game.do("gm", "award", to="rogue")
    game.do("gm", "set-options", options={"inspiration": False})
    assert game.do("rogue", "roll", dc=15, faces=[2, 3])["state"]["open"] == []
