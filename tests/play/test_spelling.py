from pathlib import Path

import pytest

from support.games import Game
from wealwoe import MemoryStore, Table, answer, audit, limits
from wealwoe_adapters.stores import read_log

ONE, TWO = "Jos\u00e9", "Jose\u0301"
BOTH_WAYS = pytest.mark.parametrize(("first", "other"), [(ONE, TWO), (TWO, ONE)])


@BOTH_WAYS
def test_either_form_is_the_seat_that_joined(first, other):
    game = Game(players=(first, "ann"))
    assert game.refused(other, "join") == "not-allowed"
    game.do("gm", "call", seat="ann", helpers=[other], features={other: "Bless"})
    game.do("gm", "contest", first={"seat": other}, second={"seat": "gm"})
    assert game.state["open"][0]["helpers"] == [first]
    assert game.state["open"][0]["features"] == {first: "Bless"}
    assert game.state["open"][1]["seat"] == first
    game.do("gm", "cancel", roll=1, reason="a helper has no move of their own")
    assert game.ask("legal", by=other)["commands"] == game.ask("legal", by=first)["commands"] != []
    assert audit(game.table.read()).ok


@BOTH_WAYS
def test_a_retry_in_the_other_form_counts_once(first, other):
    game = Game(players=(first,))
    once = game.do(first, "dice", formula="d6", id="a")["seq"]
    assert game.do(other, "dice", formula="d6", id="a")["seq"] == once


def test_characters_and_timers_have_one_spelling_and_text_is_left_alone():
    game = Game()
    game.do("gm", "award", to=ONE)
    game.do("gm", "timer", name=ONE, turns=3)
    assert game.do("gm", "award", to=TWO)["state"]["inspiration"] == [ONE]
    assert game.do("gm", "timer", name=TWO, turns=0)["state"]["clock"]["timers"] == {}
    assert game.do("gm", "note", text=TWO)["events"][0]["text"] == TWO


def test_an_old_log_keeps_both_of_its_seats():
    log = read_log(Path(__file__).parents[1] / "formats" / "two-spellings-1.wwlog")
    game = Game.at(Table(MemoryStore(log)))
    for name in (ONE, TWO):
        assert game.do(name, "dice", formula="d6")["state"]["last"]["seat"] == name
    assert audit(game.table.read()).ok


@BOTH_WAYS
def test_a_foe_in_the_order_is_known_long_after_its_last_roll(first, other):
    game = Game(players=())
    game.do("gm", "initiative", foes=[{"name": first}])
    for _ in range(limits.RESULTS):
        game.do("gm", "dice", formula="d6")
    assert answer(game.table, {"say": f"turn {first.upper()}", "by": "gm"})["ok"]
    assert game.table.state.initiative.at == first
    game.do("gm", "undo", reason="so that only the order names them")
    game.do("gm", "initiative", remove=[other])
    assert game.state["initiative"]["order"] == []
