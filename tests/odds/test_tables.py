"""Every row of the tables in tables/ is reproduced exactly."""

import csv
import re
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from wealwoe import Options, Terms
from wealwoe.odds import contest_odds, encounters, roll_odds
from wealwoe.odds.chances import crits_on_offer
from wealwoe.odds.pools import long_run_pools
from wealwoe.odds.reader import Reader, mean
from wealwoe.systems import clock
from wealwoe.systems.actlite import Actlite
from wealwoe.systems.dice_chain import check_die
from wealwoe_adapters.cli.odds_tables import views
from wealwoe_adapters.cli.odds_tables.one_roll import at_least

odds_of = cache(roll_odds)
systems = cache(views.systems)


def each_row(name, count):
    with Path(__file__).with_name("tables").joinpath(f"{name}.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == count
    return pytest.mark.parametrize("row", rows, ids=lambda row: "-".join(list(row.values())[:5]))


SIDE_BY_SIDE = {
    "d20": ("d20", Terms(system="d20")),
    "d20_advantage": ("d20 adv", Terms(system="d20", advantage=1)),
    "d20_disadvantage": ("d20 dis", Terms(system="d20", disadvantage=1)),
    "2d10": ("2d10", Terms(system="2d10")),
    "2d10_advantage_roll_twice": ("2d10 adv", None),
    "2d10_disadvantage_roll_twice": ("2d10 dis", None),
    "3d10_keep_highest_two": ("3d10kh2", Terms(system="2d10", advantage=1)),
    "3d10_keep_lowest_two": ("3d10kl2", Terms(system="2d10", disadvantage=1)),
    "3d6": ("3d6", None),
}


@each_row("at_least", 189)
def test_systems_side_by_side(row):
    column, terms = SIDE_BY_SIDE[row["dice"]]
    target, chance = [int(row["target"])], [Fraction(row["probability"])]
    assert at_least(systems()[column], target) == chance
    if terms:
        assert at_least(odds_of(terms, Options(degrees=False)).totals, target) == chance


@each_row("degrees_2d10", 336)
def test_degrees_of_2d10(row):
    terms = Terms(
        system="2d10",
        kind=row["kind"],
        dc=int(row["dc"]),
        modifier=int(row["modifier"]),
        advantage=int(row["mode"].startswith("advantage")),
        disadvantage=int(row["mode"].startswith("disadvantage")),
    )
    degrees = odds_of(terms, Options(fumbles=True, critical_saves=True)).degrees
    assert degrees.get(int(row["degree"]), 0) == Fraction(row["probability"])


@each_row("weal_woe", 27)
def test_weal_and_woe(row):
    adds = re.findall("weal|woe", row["discard_order"].lower())
    odds = roll_odds(Terms(dc=int(row["dc"]), modifier=int(row["modifier"])), adds=adds)
    assert odds.success == Fraction(row["success"])


@each_row("dice_chain", 99)
def test_target_dice(row):
    target, options = int(row["target"]), Options(chain=(*Options().chain, 120))
    modifier = int(row["modifier"] or len(options.chain))
    if row["system"] == "d20_dc":
        terms = Terms(system="d20", dc=target, modifier=modifier)
    else:
        terms = Terms(system="dice-chain", td=target, modifier=modifier)
        assert check_die(modifier, options.chain) == int(row["check_die"])
    assert roll_odds(terms, options).success == Fraction(row["probability"])


@each_row("actlite", 14)
def test_actlite(row):
    edge, dc = int(row["advantage"]), int(row["passing_score"])

    def terms(dc):
        return Terms(system="actlite", dc=dc, advantage=max(0, edge), disadvantage=max(0, -edge))

    odds, sure = roll_odds(terms(dc)), roll_odds(terms(2))
    reader = Reader(Actlite(), terms(dc), Options())
    found = {
        "total_rolls": 6 ** len(reader.system.sides(reader.terms, reader.options)),
        "pass": odds.success,
        "half": sure.crits["half"],
        "matching": sure.crits["matching"],
        "matching_without_ones": roll_odds(terms(2), Options(ones_match=False)).crits["matching"],
        "full": sure.crits["full"],
        "passing_half": odds.crits["half"],
        "passing_matching": odds.crits["matching"],
        "total_failure_available": crits_on_offer(reader)["total-failure"],
        "total_failure_forced": odds.crits["total-failure"],
    }
    figures = row.keys() - {"passing_score", "advantage", "published"}
    assert found == {name: Fraction(row[name]) for name in figures}


@each_row("opposed", 8)
def test_contests(row):
    first = Terms(system=row["dice"], modifier=int(row["actor_modifier"]))
    second = Terms(modifier=int(row["opponent_modifier"]))
    tie = {"wins": "first", "loses": "second"}[row["actor_on_tie"]]
    odds = contest_odds(first, second, Options(degrees=False), tie=tie)
    assert odds.winner["first"] == Fraction(row["probability"])


def on_route(*hexes):
    (sheet,) = views.route(hexes, Options())
    return sheet.column("so far")[-1]


def turns(check, **options):
    sheet = views.waits(range(6), Options(**options))[0]
    return dict(zip(sheet.column("check"), sheet.column("turns"), strict=True))[check]


ENCOUNTERS = {
    "1-in-6": lambda: turns("1 on a d6"),
    **{f"d20+{n}": lambda n=n: turns(f"d20 +{n}") for n in range(6)},
    "d20+T first T=0": lambda: turns("rising alarm"),
    "d20<=T first T=1": lambda: turns("rising alarm", roll_low=True),
    "mountain with road (4h)": lambda: on_route(("mountains", True)),
    "plains with road (2h)": lambda: on_route(("plains", True)),
    "two plains with road (4h)": lambda: on_route(("plains", True), ("plains", True)),
    "plains (3h)": lambda: on_route(("plains", False)),
    "forest (4h)": lambda: on_route(("forest", False)),
    "forest with road (3h)": lambda: on_route(("forest", True)),
    "mountain (5h)": lambda: on_route(("mountains", False)),
    "March 2013 typical (+5)": lambda: encounters.d20_chance(clock.BANDS[5]["typical"]),
    "population table": encounters.unknown_hex_chance,
}


@each_row("encounter", 19)
def test_encounters(row):
    if row["measure"] == "mean_modifier":
        found = Fraction(sum(map(clock.hex_modifier, range(1, 21))), 20)
    else:
        found = ENCOUNTERS[row["algorithm"]]()
    assert found == Fraction(row["exact"])


@each_row("pool_drift", 33)
def test_the_pools_in_the_long_run(row):
    spread = long_run_pools(Fraction(row["player_share_of_rolls"]))
    assert spread[int(row["weal_dice"])] == Fraction(row["probability"])
    assert mean(spread) == Fraction(row["mean_weal"])


@pytest.mark.parametrize(("share", "weal"), [(0, 0), (1, 10)])
def test_a_side_that_makes_every_roll_ends_with_every_die(share, weal):
    assert long_run_pools(Fraction(share))[weal] == 1
