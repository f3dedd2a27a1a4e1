"""Actlite's crits in contests, which came with version 2 of the rules."""

import shutil
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from support.games import Game
from wealwoe import Terms, Throw, answer, audit
from wealwoe.odds import advise, contest_odds
from wealwoe_adapters.stores import open_table

ALL_THREE = ("full", "half", "matching")


def contest(ours=None, theirs=None, **more):
    game = Game("actlite", players=["ana"])
    first, second = {"seat": "ana", **(ours or {})}, {"seat": "gm", **(theirs or {})}
    game.do("gm", "contest", first=first, second=second, **more)
    return game


def crits(game):
    return [game.table.state.result(roll).crits for roll in (1, 2)]


def test_the_winner_crits_and_the_loser_fails_totally():
    table = Game(players=["ana"]).table
    for by, line in (
        ("gm", 'contest ana actlite attack effect full "knock down" vs gm'),
        ("ana", "throw 6 6"),
        ("gm", "throw 1 1"),
    ):
        reply = answer(table, {"by": by, "say": line})
    ana, gm = table.state.results
    assert (ana.crits, ana.effects, ana.crit_damage) == (ALL_THREE, ("knock down",), 1)
    assert gm.crits == ("total-failure",)
    assert "1 + 1 = 2, with a total failure." in "".join(reply["lines"])
    assert audit(table.records).ok


@pytest.mark.parametrize(
    ("faces", "tie", "expected"),
    [
        ([6, 6], "first", [ALL_THREE, ()]),
        ([6, 6], "second", [(), ALL_THREE]),
        ([1, 1], "first", [("matching",), ("total-failure",)]),
        ([1, 1], "draw", [(), ()]),
    ],
)
def test_ties(faces, tie, expected):
    game = contest(tie=tie)
    game.do("ana", "throw", roll=1, faces=faces)
    game.do("gm", "throw", faces=faces)
    assert crits(game) == expected


def test_an_amendment_moves_the_crits():
    game = contest()
    game.do("ana", "throw", roll=1, faces=[6, 3])
    game.do("gm", "throw", faces=[4, 4])
    assert crits(game) == [("half",), ()]
    game.do("gm", "amend", roll=2, modifier=2, reason="forgot")
    assert crits(game) == [(), ("matching",)]
    assert audit(game.table.records).ok


def test_no_crit_gives_a_hidden_side_away():
    game = contest(theirs={"hidden": True})
    game.do("ana", "throw", roll=1, faces=[6, 6])
    game.do("gm", "throw", faces=[1, 1])
    assert crits(game) == [(), ()]
    assert game.table.secrets()[0].crits == ("total-failure",)
    game.do("gm", "reveal")
    assert crits(game) == [ALL_THREE, ("total-failure",)]


@pytest.mark.parametrize(
    ("theirs", "tie", "kept"),
    [([4, 4], "first", (4, 4)), ([4, 4], "draw", (4, 6)), (None, "first", (4, 6))],
)
def test_the_best_pair_has_most_effects_of_those_known_to_win(theirs, tie, kept):
    game = contest({"advantage": 1, "effects": {"matching": "disarm"}}, tie=tie)
    if theirs:
        game.do("gm", "throw", roll=2, faces=theirs)
    game.do("ana", "throw", roll=1, faces=[4, 6, 4])
    if kept == (4, 4):
        assert [dict(c.crits) for c in advise(game.table.state, "ana")] == [
            {"half": 1},
            {"matching": 1},
        ]
    game.do("ana", "keep", roll=1)
    assert game.table.state.result(1).kept == kept


@pytest.mark.parametrize("tie", ["second", "draw"])
def test_the_odds_are_those_of_every_game(tie):
    seen = Counter()
    pairs = Counter(tuple(sorted(pair)) for pair in product(range(1, 7), repeat=2))
    for (ours, ways), (theirs, more) in product(pairs.items(), repeat=2):
        table = contest({"modifier": 1}, tie=tie).table
        table.send(Throw(by="ana", roll=1, faces=ours))
        table.send(Throw(by="gm", faces=theirs))
        for result in table.state.results:
            for crit in result.crits:
                seen[result.roll, crit] += Fraction(ways * more, 36**2)
    odds = contest_odds(Terms(system="actlite", modifier=1), Terms(), tie=tie)
    sides = enumerate((odds.first, odds.second), 1)
    assert {(n, crit): p for n, side in sides for crit, p in side.crits.items() if p} == seen


def test_contests_of_version_1_stay_as_they_were_played(tmp_path):
    """Written by release 1.0.0: the contest above, one with a `keep`, and one half thrown."""
    kept = Path(__file__).parents[1] / "formats" / "actlite-contest-1.wwlog"
    with open_table(shutil.copy(kept, tmp_path)) as table:
        assert audit(table.records).ok
        table.send(Throw(by="gm", faces=(1, 1)))
        assert [result.crits for result in table.state.results] == [
            *[()] * 4,
            ("half",),
            ("total-failure",),
        ]
        assert audit(table.records).ok
