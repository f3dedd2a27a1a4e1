"""An outcome that is published while its roll keeps a secret, and secrets whose roll is gone."""

import json
from pathlib import Path

import pytest

from support.games import Game, event_types, fixed_table
from support.hosts import Hosted, audit, changed, faults, notices, rehashed
from support.systems import TwoD6Stat
from wealwoe import Dispatcher, MemoryStore, entries_from_bytes
from wealwoe import events as e

FORMATS = Path(__file__).parents[1] / "formats"


def codes(game, **how):
    found = audit(game.table.read(), **how)
    assert found.findings == ()
    return [notice.code for notice in found.notices]


def test_a_verdict_tells_the_outcome_and_no_more():
    game = Game("2d10", extra_dice=False)
    game.do("gm", "call", seat="rogue", hidden_dc=4)
    assert game.refused("gm", "verdict", roll=1) == "wrong-phase"
    game.do("rogue", "throw", faces=[9, 8])
    assert game.refused("rogue", "verdict", roll=1) == "not-allowed"
    said = Dispatcher(game.table).answer_for("gm", {"say": "verdict"})
    assert said["lines"] == ["The verdict on roll 1, rogue: a success."]
    last = game.state["last"]
    assert (last["outcome"], last["good"], last["verdict"]) == ("success", True, "Success")
    assert (last["dc"], last["degree"], last["reading_tags"]) == (None, None, [])
    assert game.refused("gm", "verdict", roll=1) == "wrong-phase"
    assert codes(game) == ["unrevealed", "unchecked-verdict"]
    game.do("gm", "reveal")
    assert game.state["last"]["degree"] == 3 and codes(game) == []
    assert game.refused("gm", "verdict", roll=1) == "no-such-roll"


def test_hidden_dice_stay_hidden_behind_a_critical_hit():
    game = Game("d20")
    game.do("gm", "roll", kind="attack", dc=30, hidden=True, faces=[20])
    game.do("gm", "verdict", roll=1)
    last = game.state["last"]
    assert (last["outcome"], last["total"], last["dice"]) == ("critical", None, [])
    game.do("gm", "undo", reason="too soon")
    assert game.state["last"]["outcome"] is None


def test_actlites_crit_damage_goes_with_its_verdict():
    game = Game("actlite", auto_verdicts=True)
    game.do("gm", "roll", kind="attack", hidden_dc=9, faces=[6, 6])
    assert (game.state["last"]["outcome"], game.state["last"]["crit_damage"]) == ("hit", 1)


def test_a_roll_with_no_dc_or_a_lost_one_has_no_verdict():
    game = Game(auto_verdicts=True)
    assert "verdict-given" not in event_types(game.do("gm", "roll", hidden=True))
    assert game.refused("gm", "verdict") == "not-allowed"
    game.do("gm", "call", seat="rogue", hidden_dc=12)
    moved = Game.at(fixed_table(MemoryStore(game.table.records)))
    assert "verdict-given" not in event_types(moved.do("rogue", "throw", faces=[2, 9]))
    assert moved.refused("gm", "verdict") == "not-allowed"
    assert codes(moved) == ["unrevealed"] * 2


@pytest.mark.parametrize("secret", [{"hidden_dc": 12}, {"hidden": True, "dc": 12}])
@pytest.mark.parametrize("auto", [False, True])
def test_an_honest_verdict_outlives_an_amendment_and_new_options(secret, auto):
    game = Game("2d10", auto_verdicts=auto, fumbles=False)
    game.do("gm", "roll", kind="attack", faces=[2, 2], **secret)
    if not auto:
        game.do("gm", "verdict")
    assert game.state["last"]["outcome"] == "miss"
    game.do("gm", "set-options", options={"fumbles": True})
    game.do("gm", "roll", kind="attack", faces=[5, 6], **secret)
    if not auto:
        game.do("gm", "verdict")
    game.do("gm", "amend", roll=2, modifier=1, reason="blessed")
    assert game.state["last"]["outcome"] == ("hit" if auto else None)
    game.do("gm", "reveal")
    assert codes(game) == ["amend"]
    (amended,) = audit(game.table.read()).notices
    assert amended.message.endswith("from miss to hit." if auto else "back the verdict, miss.")


def test_a_verdict_passes_over_hidden_damage():
    game = Game("d20")
    game.do("gm", "roll", kind="attack", dc=12, damage="1d6", hidden=True, faces=[15])
    game.do("gm", "damage", hidden=True)
    game.do("gm", "verdict")
    assert [result["outcome"] for result in game.state["results"]] == ["hit", None]


def test_the_verdict_of_a_system_that_the_audit_lacks_is_unchecked():
    game = Game.at(fixed_table(systems=[TwoD6Stat]))
    game.do("gm", "start", rules="2d6-stat")
    game.do("gm", "roll", hidden=True, faces=[3, 4])
    game.do("gm", "verdict")
    assert game.state["last"]["outcome"] == game.table.secrets()[0].outcome is not None
    game.do("gm", "reveal")
    assert codes(game, systems=[TwoD6Stat]) == []
    assert codes(game, systems=[]) == ["unchecked", "unchecked-verdict"]


def test_a_cancelled_rolls_dc_can_be_revealed():
    game = Game()
    game.do("gm", "call", seat="rogue", hidden_dc=0)
    game.do("gm", "cancel", reason="moot")
    assert game.state["strays"] == [1] and codes(game) == ["unrevealed", "cancel"]
    game.do("gm", "undo", reason="not moot")
    assert game.state["strays"] == []
    game.do("gm", "undo", reason="moot after all")
    (event,) = game.do("gm", "reveal", roll=1)["events"]
    assert (event["type"], event["dc"]) == ("stray-revealed", 0)
    assert game.state["strays"] == [] and "unrevealed" not in codes(game)


def test_undone_dice_are_revealed_beside_those_that_took_their_place():
    game = Hosted("2d10")
    game.do("gm", "call", seat="gm", hidden=True, hidden_dc=9)
    game.witnessed("gm", "throw")
    first = list(game.table.secrets()[0].dice)
    game.do("gm", "undo", reason="again")
    game.do("gm", "throw", faces=[10, 9])
    (*_, stray) = game.do("gm", "reveal", roll=1)["events"]
    assert (stray["faces"], stray["grade"], game.state["last"]["total"]) == (first, "witnessed", 19)
    found = game.audit()
    assert notices(found) == [(9, "undo")] and found.throws["sealed"] == 0
    assert game.ask("roll", roll=1)["lines"][-1].startswith("gm reveals what roll 1 hid before")
    forged = changed(game.records, game.seq, e.StrayRevealed, faces=(first[0] % 10 + 1, first[1]))
    assert faults(audit(rehashed(forged))) == [(game.seq, "against-rules")]


def test_a_stray_that_is_lost_can_be_revealed_once_it_turns_up():
    game = Game()
    game.do("gm", "roll", hidden=True)
    game.do("gm", "undo", reason="slip")
    seal, store = game.table.state.strays[0].seal, game.table._store
    kept = store.get_secret(seal)
    store.put_secret(seal, b"")
    assert event_types(game.do("gm", "reveal")) == ["seal-lost"]
    assert codes(game) == ["undo", "secret-lost"]
    store.put_secret(seal, kept)
    game.do("gm", "undo", reason="found")
    game.do("gm", "reveal")
    assert codes(game) == ["undo", "undo"]


def test_the_strays_of_a_game_that_release_1_began():
    store = MemoryStore(entries_from_bytes((FORMATS / "strays-1.wwlog").read_bytes()))
    for seal, secret in json.loads((FORMATS / "strays-1.json").read_text()).items():
        store.put_secret(bytes.fromhex(seal), bytes.fromhex(secret))
    game = Game.at(fixed_table(store))
    assert codes(game).count("unrevealed") == 2
    dc, dice, _ = game.do("gm", "reveal")["events"]
    assert (dc["dc"], dice["faces"]) == (17, [3, 8])
    assert codes(game) == ["cancel", "undo"]


def test_verdicts_settle_a_groups_damage_against_a_hidden_dc():
    game = Game("d20")
    game.do("gm", "call", seats=["rogue", "fighter", "ranger"], kind="save", hidden_dc=12)
    game.do("gm", "cancel", roll=3, reason="out of reach")
    game.do("rogue", "throw", faces=[15])
    game.do("fighter", "throw", faces=[4])
    game.do("gm", "damage", roll=1, formula="2d6", faces=[4, 6])
    *_, dealt = game.do("gm", "verdict")["events"]
    assert [share["amount"] for share in dealt["shares"]] == [5, 10]
    for _ in range(6):
        game.do("gm", "undo", reason="another evening")
    game.do("gm", "reveal")
    assert set(codes(game)) == {"cancel", "undo"}


def test_a_verdict_of_a_miss_allows_no_damage():
    game = Game("d20", auto_verdicts=True)
    game.do("gm", "roll", kind="attack", hidden_dc=12, damage="1d6", faces=[4])
    assert game.refused("gm", "damage") == "not-allowed"
    game.do("gm", "roll", kind="attack", hidden=True, dc=12, damage="1d6", faces=[20])
    game.do("gm", "damage", faces=[2, 5])
    assert game.state["last"]["total"] == 7
