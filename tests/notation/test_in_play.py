"""Formulas and bonuses at a table."""

from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from support.games import Game, event_types
from support.hosts import Hosted
from wealwoe import MemoryStore, Table, audit, entries_from_bytes
from wealwoe.narration import narrate_record
from wealwoe.play import legal
from wealwoe_adapters.bridges.exports import as_csv
from wealwoe_adapters.fairness import examine


def test_every_face_is_in_the_log_with_its_reason():
    game = Game(dialect="avrae")
    before = game.table.state
    reply = game.do("rogue", "dice", formula="2d6ro<3 + 1d4e4", faces=[2, 5, 1, 4, 3])
    thrown, worked = reply["events"][1:3]
    assert (thrown["sides"], thrown["faces"]) == ([6, 6, 6, 4, 4], [2, 5, 1, 4, 3])
    assert [die["why"] for die in worked["dice"]] == ["rerolled", *["kept"] * 4]
    last = game.state["last"]
    assert (last["total"], last["counted"]) == (13, [1, 2, 3, 4])
    assert [o["label"] for o in last["origins"]] == ["d6 rerolled", "d6", "d6", "d4 exploded", "d4"]
    told = narrate_record(game.table.records[-1], before)
    assert "The formula reads 2 (rerolled), 5, 1, 4 (exploded) and 3." in told
    assert [die.get("note") for die in game.ask("roll", roll=1)["dice"]][:2] == ["rerolled", None]


def test_a_simple_sum_has_the_events_that_it_always_had():
    reply = Game().do("rogue", "dice", formula="4d6kh3 - 1", faces=[3, 3, 3, 3])
    assert event_types(reply) == ["roll-called", "dice-thrown", "roll-settled"]
    assert reply["events"][2]["counted"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("faces", "cause"), [([6], "another d6"), ([5, 1], "give 1, not 2"), ([6, 7], "cannot show 7")]
)
def test_typed_faces_must_be_just_what_the_formula_throws(faces, cause):
    assert cause in Game().send("rogue", "dice", formula="1d6!", faces=faces)["error"]["message"]


def test_a_result_keeps_the_dialect_that_it_was_rolled_in():
    game = Hosted(dialect="roll20")
    game.do("gm", "dice", formula="2d6>4", faces=[4, 4], hidden=True)
    game.do("gm", "set-options", options={"dialect": "avrae"})
    game.do("gm", "reveal")
    assert game.state["last"]["total"] == 2
    assert game.ask("odds", formula="2d6>4")["odds"]["totals"] == {"0": "1/6", "1": "5/6"}
    game.do("gm", "set-options", options={"dialect": "none"})
    assert game.refused("gm", "dice", formula="2d6>4") == "bad-command"
    assert game.audit().ok


def test_d00_is_a_d100_and_stays_0_in_a_log_of_the_first_rules():
    kept = Path(__file__).parents[1] / "formats" / "d00-1.wwlog"
    store = MemoryStore(entries_from_bytes(kept.read_bytes()))
    game = Game.at(Table(store))
    game.do("ann", "throw")  # it was called for under those rules
    game.do("gm", "dice", formula="d00+4 [d00]", faces=[100])
    assert [result.total for result in game.table.state.results] == [1, 4, 2, 3, 104]
    assert game.state["last"]["formula"] == "d100+4 [d00]"
    assert audit(store.read()).ok


@pytest.mark.parametrize("formula", ["8d2!", "3d4rr1 + 2d2!!kh1", "(1d4)d6", "8d6/2", "4dF"])
@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("witnessed", [False, True])
def test_host_witnessed_and_hidden_throws_audit_clean(formula, hidden, witnessed):
    game = Hosted()
    (game.witnessed if witnessed else game.do)("gm", "dice", formula=formula, hidden=hidden)
    if hidden:
        game.do("gm", "reveal")
        game.witness.see(game.records[-1])
    found = game.audit(notes=game.witness.notes)
    assert found.ok and [notice.code for notice in found.notices] == ["key-changed"]
    last = game.table.state.last
    assert last.dice == tuple(die.face for die in last.worked.dice)
    assert [die["face"] for die in game.ask("roll", roll=1)["dice"]] == list(last.dice)
    assert Table(game.store).state == game.table.state


def test_a_seal_does_not_tell_how_often_hidden_dice_exploded():
    reply = Game().do("gm", "dice", formula="1d6! + 1d8", faces=[6, 6, 1, 8], hidden=True)
    assert reply["events"][1]["sides"] == [6]
    assert "formula-worked" not in event_types(reply)


def test_seeded_explosions_are_the_same_each_time_and_each_is_a_new_die():
    games = Game(), Game()
    for game in games:
        game.do("rogue", "dice", formula="60d2!")
    first, second = (game.table.state.last.dice for game in games)
    assert first == second and set(first[60:]) == {1, 2}


def test_a_formula_that_may_have_no_total_is_thrown_only_at_once_and_in_the_open():
    game, risky = Game(), "6/(1d2-1)"
    game.do("gm", "dice", formula=risky, faces=[2])
    assert game.refused("gm", "dice", formula=risky, faces=[1]) == "bad-command"
    assert game.refused("gm", "dice", formula=risky, witness="rogue") == "bad-command"
    assert game.refused("gm", "dice", formula=risky, hidden=True) == "bad-command"
    assert game.refused("gm", "call", seat="rogue", system="plain", formula=risky) == "bad-command"


def test_a_called_formula_that_rerolls_ones_is_a_legal_move_with_advice():
    game = Game()
    game.do("gm", "call", seat="rogue", system="plain", formula="2d6rr1")
    assert len(legal.legal(game.table.state, "rogue")) == 1
    assert game.ask("advice", by="rogue")["choices"][0]["expected_total"] == "8/1"


def test_the_odds_state_their_cutoff():
    odds = Game().ask("odds", formula="1d6!")["odds"]
    assert (odds["cutoff"], odds["totals"]["7"], odds["totals"]["48"]) == (7, "1/36", "1/1679616")
    assert "7 times" in odds["note"]
    assert "cutoff" not in Game().ask("odds", formula="2d6rr1")["odds"]


@pytest.mark.parametrize(
    ("rules", "faces", "kept"),
    [("weal-woe", [4, 5], 9), ("2d10", [4, 5], 9), ("d20", [9], 9), ("actlite", [4, 5], 9)],
)
@pytest.mark.parametrize(("bonus", "total"), [("1d4", 14), ("-1d4", 8)])
def test_a_bonus_adds_to_the_total(rules, faces, kept, bonus, total):
    game = Hosted(rules)
    game.do("rogue", "roll", dc=13, modifier=2, bonus=bonus, faces=[*faces, 3])
    last = game.state["last"]
    assert (last["total"], sum(last["kept"]), last["dice"]) == (total, kept, faces)
    assert (last["good"], last["bonus_total"]) == (total > 13, total - 11)
    assert f"+2 with {total - 11:+} from {bonus} makes {total}" in last["sum"]
    game.do("gm", "amend", roll=1, modifier=5, reason="expertise")
    assert game.state["last"]["total"] == total + 3
    assert game.audit().ok


def test_a_bonus_is_never_part_of_a_double_a_discard_or_a_pool():
    game = Game()
    game.do("gm", "call", seat="rogue", dc=13, bonus="1d10", favorable=True)
    game.do("rogue", "throw", faces=[9, 2, 9])
    game.do("rogue", "add", faces=[3])
    assert game.state["open"][0]["dice"] == [9, 2, 3]
    assert game.refused("rogue", "discard", die=3) == "bad-command"
    game.do("rogue", "discard", die=1)
    last = game.state["last"]
    assert (last["total"], last["double"], game.pools) == (21, None, (4, 6))
    story = game.ask("roll", roll=1)["dice"]
    assert [(d["face"], d["counted"]) for d in story] == [(9, 1), (2, 0), (3, 1), (9, 1)]


def test_a_reroll_keeps_the_bonus_and_a_portent_waits_for_it():
    game = Hosted("2d10", inspiration=False)
    game.do("rogue", "roll", dc=13, halfling=True, bonus="1d4", faces=[1, 1, 4])
    game.do("rogue", "reroll", faces=[3, 6])
    assert game.state["last"]["total"] == 13
    game.do("fighter", "foresee", faces=[2, 7])
    game.do("gm", "call", seat="rogue", dc=12, bonus="1d4", advantage=1)
    game.do("fighter", "portent")
    assert (game.state["open"][0]["phase"], game.state["open"][0]["sides"]) == ("called", [4])
    assert game.ask("advice", by="rogue")["choices"][0]["success"] == "1/2"
    game.witnessed("rogue", "throw")
    last = game.state["last"]
    assert (last["dice"], last["total"]) == ([2, 7], 9 + last["bonus_total"])
    assert game.audit(notes=game.witness.notes).ok


def test_a_double_ten_waits_for_the_bonus_and_moves_no_die():
    game = Hosted()
    game.do("gm", "adjust", weal=0, reason="a test")
    game.do("gm", "call", seat="gm", dc=13, bonus="1d4")
    game.do("gm", "spend", option="double-ten")
    game.do("gm", "throw", faces=[3])
    assert (game.state["last"]["total"], game.pools) == (23, (5, 5))
    game.do("gm", "amend", roll=1, modifier=1, reason="a sword")
    assert game.state["last"]["total"] == 24
    assert game.audit().ok


def test_a_bonus_in_a_contest_and_on_a_hidden_roll():
    game = Hosted("d20")
    sides = {"first": {"seat": "rogue", "bonus": "1d4!"}, "second": {"seat": "gm"}}
    game.do("gm", "contest", **sides)
    game.do("rogue", "throw", roll=1, faces=[10, 4, 1])
    game.do("gm", "throw", faces=[14])
    assert game.state["contests"][0]["winner"] == "first"
    game.do("gm", "roll", hidden=True, dc=12, bonus="1d4!", faces=[7, 4, 1])
    assert "bonus_total" not in game.state["last"]
    assert game.ask("state", by="gm")["state"]["secrets"][0]["total"] == 12
    game.do("gm", "reveal")
    assert (game.state["last"]["dice"], game.state["last"]["outcome"]) == ([7], "success")
    assert game.audit().ok


@pytest.mark.parametrize(
    "fields",
    [{"bonus": "3"}, {"bonus": "1d"}, {"bonus": "21d4"}, {"bonus": "1/(1d2-1)"}],
)
def test_a_bad_bonus_is_refused(fields):
    assert Game().refused("rogue", "roll", **fields) == "bad-command"
    assert Game("dice-chain").refused("rogue", "roll", td=6, **fields) == "not-allowed"


@pytest.mark.parametrize(
    ("rules", "fields"),
    [
        ("weal-woe", {"adds": ["woe", "weal"]}),
        ("2d10", {"advantage": 1, "halfling": True}),
        ("d20", {"kind": "attack"}),
        ("actlite", {"advantage": 1}),
    ],
)
def test_the_odds_with_a_bonus_are_the_mean_over_its_faces(rules, fields):
    game = Game(rules)
    with_it = game.ask("odds", dc=9, bonus="-1d4", **fields)["odds"]
    each = [game.ask("odds", dc=9, modifier=-face, **fields)["odds"] for face in range(1, 5)]
    for key in ("success", "expected_total", "expected_degree"):
        assert Fraction(with_it[key]) == sum(Fraction(odds[key]) for odds in each) / 4
    for crit, chance in with_it.get("crits", {}).items():
        assert Fraction(chance) == sum(Fraction(odds["crits"][crit]) for odds in each) / 4


def test_advice_counts_a_bonus_before_and_after_it_is_thrown():
    game = Game("d20")
    game.do("gm", "call", seat="rogue", dc=15, bonus="1d4")
    wins = sum(a + b >= 15 for a, b in product(range(1, 21), range(1, 5)))
    assert Fraction(game.ask("advice", by="rogue")["choices"][0]["success"]) == Fraction(wins, 80)
    game = Game("actlite")
    game.do("rogue", "roll", dc=9, advantage=1, bonus="1d4", faces=[1, 2, 3, 4])
    assert [c["success"] for c in game.ask("advice", by="rogue")["choices"]] == [
        "0/1",
        "0/1",
        "1/1",
    ]


def test_exports_and_fairness_have_every_face():
    game = Hosted("d20")
    game.do("rogue", "roll", bonus="-1d4", faces=[12, 3])
    game.do("rogue", "dice", formula="2d6ro1mi3/2", faces=[1, 2, 6])
    game.witnessed("rogue", "dice", formula="40d2!")
    rows = list(as_csv(game.records))
    assert "1d20 (12) - 1d4 (3),0,9" in rows[1]
    assert "3d6 (~~1~~, 2 -> 3, 6)" in rows[2]
    thrown = len(game.table.state.last.dice)
    assert thrown > 40 and f"{thrown}d2" in rows[3]
    assert {g.sides: g.count for g in examine(game.records).groups} == {
        20: 1,
        4: 1,
        6: 3,
        2: thrown,
    }
