"""The encounter table, timers and the clock's dice, behind the GM's screen."""

import json
import random

import pytest

from support.commandline import state_of, wealwoe
from support.devices import Device
from support.games import Game, event_types, fixed_table
from support.hosts import audit
from wealwoe import Dispatcher, MemoryStore, Table, Timer
from wealwoe_adapters.fairness.sources import examine
from wealwoe_adapters.receipts import verify


def say(game, line, seat="gm"):
    reply = Dispatcher(game.table).answer_for(seat, {"say": line})
    return reply["lines"] if reply["ok"] else reply["error"]["message"]


def gms(game):
    return game.ask("state", by="gm")["state"]["clock"]


def codes(game):
    found = audit(game.table.read())
    assert found.findings == ()
    return [notice.code for notice in found.notices]


def public(game):
    return json.dumps([game.state, game.ask("records"), say(game, "log 50", None)])


def test_a_hidden_check_keeps_the_alarm_and_the_encounter_to_the_gm():
    game = Game()
    say(game, "encounter-table hidden: rats, wolves, a troll")
    assert say(game, "tick hidden 3") == [
        "Turn 1 passes.",
        "gm checks for an encounter in secret.",
        "GM only: All quiet. The check: 3, where 20 or more brings one. The alarm is at 1.",
    ]
    assert "GM only: An encounter!" in say(game, "tick 19")[-1]  # it stays hidden unasked
    assert say(game, "encounter 2")[-1].endswith(
        "On 2 + alarm 1, the encounter table gives “a troll”."
    )
    clock = game.state["clock"]
    assert (clock["turn"], clock["last"], clock["met"], clock["table"]) == (2, None, None, None)
    assert clock["dials"][1] == {"label": "Alarm", "value": "hidden"}
    assert "troll" not in public(game) and "faces" not in public(game)
    assert (gms(game)["met_text"], gms(game)["table"]["die"]) == ("GM only: Met: a troll", 3)
    assert codes(game) == ["unchecked-clock"] and audit(game.table.read()).throws["sealed"] == 3
    assert game.refused("gm", "reveal") == "wrong-phase"
    assert len(say(game, "reveal clock")) == 4
    assert (game.state["clock"]["met"]["entry"], game.state["clock"]["hidden"]) == ("a troll", [])
    assert codes(game) == [] and audit(game.table.read()).throws["typed"] == 3
    assert "alarm-changed" in event_types(game.do("gm", "tick", faces=[1]))


def test_a_hidden_timer_runs_out_for_the_gm_alone():
    game = Game()
    say(game, "timer torch 2")
    say(game, "timer the patrol 5 hidden")
    say(game, "timer The Patrol 2")  # it stays hidden unasked
    say(game, "tick 1")
    assert gms(game)["timers"] == {"the patrol": 1, "torch": 1}
    assert "GM only: The timer “the patrol” has 1 turn left." in say(game, "secrets")
    assert say(game, "tick 1")[-1] == "GM only: The timer “the patrol” runs out."
    assert gms(game)["dials"][-1] == {"label": "the patrol (hidden)", "value": "runs out"}
    assert not any("patrol" in line for line in say(game, "tick 1"))
    assert "atrol" not in public(game) + str(say(game, "state", "rogue"))
    asked = game.ask("completions", line="timer ", by="rogue")
    assert "atrol" not in json.dumps(asked) + say(game, "timer patrol off", "rogue")


@pytest.mark.parametrize(
    "line",
    [
        "timer hidden patrol 3",
        "timer patrol hidden 3",
        "encounter-table hidden rats, wolves",
        "encounter-table d6 hidden: rats, wolves",
        "encounter-table rats, wolves hidden",
    ],
)
def test_a_line_that_may_mean_hidden_publishes_nothing(line):
    game = Game()
    assert say(game, line).startswith("To hide it, say") and game.table.state.seq == 4


def test_a_script_may_still_name_things_hidden(tmp_path):
    script = "timer hidden door 3\nencounter-table hidden pit, wolves\n"
    assert wealwoe("play", tmp_path / "game.wwlog", input=script).exit_code == 0
    clock = state_of(tmp_path / "game.wwlog")["clock"]
    assert clock["timers"] == {"hidden door": 3}
    assert clock["table"]["entries"] == ["hidden pit", "wolves"]


@pytest.mark.parametrize("seed", range(10))
def test_a_hidden_clock_runs_as_an_open_one_does(seed):
    rng, shown, hidden = random.Random(seed), Game(), Game()
    for _ in range(40):
        d20, resting = rng.choice((1, 2, 10, 18, 19, 20)), rng.random() < 0.3
        do, fields = rng.choice(
            [
                *[("tick", {"resting": resting, "faces": [rng.randint(1, 6)] * resting + [d20]})]
                * 5,
                ("travel", {"terrain": "plains", "faces": [d20]}),
                ("encounter-check", {"hex": True, "faces": [d20, d20]}),
                ("encounter-table", {"entries": list("abcdef")[: rng.randint(2, 6)]}),
                *[("encounter", {"faces": [rng.randint(1, 2)]})] * 2,
                ("timer", {"name": f"timer {shown.table.state.seq}", "turns": rng.randint(1, 5)}),
            ]
        )
        ok = shown.send("gm", do, **fields)["ok"]
        assert hidden.send("gm", do, hidden=rng.random() < 0.5, **fields)["ok"] == ok
        do, fields = rng.choice(
            [
                ("rest", {}),
                ("undo", {"reason": "slip"}),
                ("set-options", {"options": {"roll_low": rng.random() < 0.5}}),
                *[("prefer", {"wait": "always"})] * 9,
            ]
        )
        assert shown.send("gm", do, **fields)["ok"] == hidden.send("gm", do, **fields)["ok"]
        for key in ("turn", "alarm", "hours", "timers", "last", "table", "met"):
            assert gms(hidden)[key] == gms(shown)[key], key
    store = hidden.table._store
    assert Table(store, snapshot=hidden.table.snapshot()).state == hidden.table.state
    hidden.do("gm", "reveal", clock=True)
    assert hidden.state["clock"] == shown.state["clock"]
    assert set(codes(hidden)) <= {"undo"}
    assert examine(hidden.table.read()) == examine(shown.table.read())


def test_a_retry_is_known_and_a_seal_cannot_be_sent():
    game = Game()
    timer = {"id": "k", "name": "flood", "turns": 3, "hidden": True}
    assert game.do("gm", "timer", **timer)["hash"] == game.do("gm", "timer", **timer)["hash"]
    assert game.refused("gm", "timer", **timer | {"turns": 4}) == "conflict"
    assert game.refused("gm", "tick", hidden=True, seal="00" * 32) == "bad-command"
    assert game.refused("rogue", "tick", hidden=True) == "not-allowed"


def test_a_hidden_throw_takes_no_witness_and_its_dice_can_be_asked_for():
    game = Game()
    game.do("gm", "encounter-table", entries=["rats"], die=7, hidden=True)
    command = {"do": "encounter", "by": "gm", "hidden": True}
    assert game.ask("sides", by="gm", command=command)["sides"] == [7]
    assert not game.ask("sides", by="rogue", command=command)["ok"]
    assert event_types(game.do("gm", "encounter", witness="rogue")) == ["clock-sealed"]


def test_a_lost_secret_stops_the_hidden_clock_until_it_is_given_up():
    game = Game()
    game.do("gm", "tick", hidden=True, faces=[1])
    moved = Game.at(fixed_table(MemoryStore(game.table.records)))
    assert "GM only: A secret of the clock is not beside this log." in say(moved, "secrets")
    assert moved.refused("gm", "tick") == "wrong-phase"
    assert event_types(moved.do("gm", "reveal", clock=True)) == ["seal-lost"]
    moved.do("gm", "tick", faces=[1])
    assert codes(moved) == ["unchecked-clock"]


def test_the_hidden_clock_goes_with_the_table():
    game = Game()
    game.do("gm", "timer", name="flood", turns=3, hidden=True)
    game.do("gm", "hand-over", to="rogue")
    assert gms(game)["timers"] == {}
    assert game.ask("state", by="rogue")["state"]["clock"]["timers"] == {"flood": 3}
    game.do("rogue", "tick", hidden=True)
    game.do("rogue", "reveal", clock=True)
    assert codes(game) == ["hand-over"]


def test_a_signed_hidden_move_withholds_its_text():
    game = Game.at(fixed_table(verify=verify))
    game.do("gm", "start")
    Device("gm", 1).send(game.table, Timer(by="gm", name="flood", turns=3, hidden=True))
    assert "flood" not in public(game)
    game.do("gm", "reveal", clock=True)
    found = audit(game.table.read(), verify=verify)
    assert (found.ok, found.sender(2)) == (True, "sealed")
