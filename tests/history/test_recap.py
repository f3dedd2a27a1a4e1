"""Luck, turning points, and the page and the post that tell them."""

import itertools
from datetime import UTC
from fractions import Fraction
from math import comb

import pytest
from lxml import html

from support.games import Game, fixed_table
from support.systems import TwoD6Stat
from wealwoe.history.evenings import evenings
from wealwoe.history.luck import Chance, Luck
from wealwoe.history.recap import Recap
from wealwoe.history.stretch import WHOLE
from wealwoe_adapters.bridges.post import as_post
from wealwoe_adapters.reports.recap import RecapPage


def recap(game):
    return Recap(game.table.read())


@pytest.mark.parametrize(
    ("rules", "fields", "sides"),
    [
        ("weal-woe", {"dc": 13, "modifier": 2}, (10, 10)),
        ("2d10", {"dc": 12, "kind": "attack"}, (10, 10)),
        ("d20", {"dc": 15, "advantage": 1}, (20, 20)),
        ("actlite", {"dc": 7}, None),
        ("dice-chain", {"td": 6}, None),
    ],
)
def test_one_of_every_throw_is_no_luck_at_all(rules, fields, sides):
    game = Game(rules, players=[])
    sides = sides or game.ask("sides", command={"do": "roll", "by": "gm", **fields})["sides"]
    for faces in itertools.product(*(range(1, size + 1) for size in sides)):
        if game.do("gm", "roll", faces=list(faces), **fields)["state"]["open"]:
            game.do("gm", "keep")
    (luck,) = recap(game).luck
    odds = game.ask("odds", **fields)["odds"]["success"]
    assert dict(luck.odds) == {Fraction(odds): luck.throws}
    assert luck.successes == pytest.approx(luck.expected)
    assert luck.heights / luck.throws == pytest.approx(0.5)


def test_an_added_die_is_a_rescue_and_no_luck():
    game = Game(players=["ann"])
    game.do("gm", "call", seat="ann", dc=13, favorable=True)
    game.do("ann", "throw", faces=[1, 6])
    game.do("ann", "add", faces=[9])
    game.do("ann", "discard", die=0)
    told = recap(game)
    (luck,) = told.luck
    assert (luck.successes, luck.expected, luck.rescued) == (0, 0.37, 1)  # 13 or more, or 6 and 6
    assert luck.verdict(1) == "too few rolls to tell"
    assert [point.heading for point in told.points] == ["Pulled from the fire"]
    game.do("gm", "undo", reason="no")
    assert (recap(game).luck, recap(game).points) == ([], [])


def test_luck_is_as_thrown_and_only_of_what_is_public():
    game = Game("d20", players=["ann"])
    game.do("ann", "roll", dc=16, faces=[12])
    game.do("gm", "amend", roll=1, dc=5, reason="mercy")
    game.do("ann", "roll", dc=10, faces=[20])
    game.do("gm", "undo", reason="no")
    game.do("gm", "roll", dc=10, hidden=True, faces=[20])
    game.do("gm", "call", seat="ann", hidden_dc=11)
    game.do("ann", "throw", faces=[11])
    told = recap(game)
    (ann,) = told.luck
    assert (ann.throws, dict(ann.odds), ann.successes, ann.rescued) == (2, {0.25: 1}, 0, 0)
    assert told.caveats()[:2] == [
        "Left out of the luck: 1 roll undone and 1 roll still hidden.",
        "The DC is still hidden on 1 roll.",
    ]
    game.do("gm", "reveal")
    ann, gm = recap(game).luck
    assert (ann.successes, ann.expected, gm.successes, gm.expected) == (1, 0.75, 1, 0.55)


def test_a_system_that_is_not_here_is_left_out():
    game = Game.at(fixed_table(systems=[TwoD6Stat]))
    game.do("gm", "start", rules="2d6-stat")
    game.do("gm", "roll")
    assert Recap(game.table.read(), systems=[TwoD6Stat]).luck[0].throws == 1
    without = Recap(game.table.read(), systems=[])
    assert without.luck == [] and "cannot be worked out" in without.caveats()[0]


@pytest.mark.parametrize(("rolls", "won"), [(10, 9), (10, 1), (40, 20), (1200, 640)])
def test_the_tail_is_the_binomial_one(rolls, won):
    luck = Luck("ann", is_gm=False)
    for place in range(rolls):
        luck.take(Chance(0.5, Fraction(1, 2), place < won), ended_well=None)
    exact = sum(comb(rolls, n) for n in range(max(won, rolls - won), rolls + 1)) / 2**rolls
    assert luck.tail == pytest.approx(exact, rel=1e-2 if rolls > 1000 else 1e-9)
    if (rolls, won) == (10, 9):
        assert (luck.verdict(1), luck.verdict(5)) == ("unusually lucky", "lucky, within chance")


def test_users_text_stays_text_and_the_post_fits():
    nasty = "@everyone <@1> <script>🎲*_" * 3
    game = Game(players=[f"{nasty}{n}" for n in range(30)])
    game.do("gm", "session", name=nasty)
    for n in range(30):
        game.do(f"{nasty}{n}", "roll", label=nasty * 20, dc=19 - n % 2 * 15, faces=[10, 9])
    records = list(game.table.read())
    page = RecapPage(records, WHOLE, evenings(records)[1:], UTC)
    post = as_post(page.recap, page.title, page.played, page.chart.weal)
    assert len(post.encode("utf-16-le")) <= 4000 and "more seats" in post
    assert "@everyone" not in post and "<@1" not in post and "Against the odds" in post
    tree = html.fromstring(page.html("game.wwlog"))
    assert tree.findtext(".//h1") == nasty and not tree.xpath("//script | //*[@src or @href]")
