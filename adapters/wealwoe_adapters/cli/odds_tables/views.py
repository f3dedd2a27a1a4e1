"""The ready-made tables of `wealwoe odds`. Every figure is worked out when it is asked for."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from attrs import evolve

from wealwoe import Options, Terms
from wealwoe.field_types import Dialect, Terrain
from wealwoe.notation.chances import chances as formula_chances
from wealwoe.notation.chances import cutoff_note
from wealwoe.notation.grammar import parse
from wealwoe.odds import encounters, how_to_throw, roll_odds
from wealwoe.odds.encounters import Wait
from wealwoe.odds.pools import long_run_pools
from wealwoe.odds.reader import mean
from wealwoe.odds.stand_ins import ORDINARY
from wealwoe.state import POOL_DICE
from wealwoe.systems import clock
from wealwoe.systems.dice_chain import check_die, target_die
from wealwoe_adapters.cli.odds_tables.one_roll import at_least
from wealwoe_adapters.cli.odds_tables.screen import decimal, percent
from wealwoe_adapters.cli.odds_tables.sheets import Cell, Chart, Column, Sheet, bar_sheet

_TWO_D10 = Terms(system="2d10")
_PAIRS = Options(degrees=False, extra_dice=False)
_TURNS_SHOWN = 20
_PANELS = [
    Chart(style="lines", series=series, subtitle=subtitle)
    for subtitle, series in {
        "on a straight roll": ["d20", "2d10", "3d6"],
        "with advantage": ["d20 adv", "2d10 adv", "4d6kh3", "3d10kh2"],
        "with disadvantage": ["d20 dis", "2d10 dis", "4d6kl3", "3d10kl2"],
    }.items()
]


def systems() -> dict[str, Mapping[int, Fraction]]:
    """The totals of d20, 2d10 and 3d6, each with its advantage and disadvantage."""
    return {
        "d20": formula_totals("d20"),
        "d20 adv": formula_totals("2d20kh1"),
        "d20 dis": formula_totals("2d20kl1"),
        "2d10": formula_totals("2d10"),
        "3d10kh2": formula_totals("3d10kh2"),
        "3d10kl2": formula_totals("3d10kl2"),
        "2d10 adv": roll_odds(evolve(_TWO_D10, advantage=1), _PAIRS).totals,
        "2d10 dis": roll_odds(evolve(_TWO_D10, disadvantage=1), _PAIRS).totals,
        "3d6": formula_totals("3d6"),
        "4d6kh3": formula_totals("4d6kh3"),
        "4d6kl3": formula_totals("4d6kl3"),
    }


def formula_totals(text: str) -> dict[int, Fraction]:
    return formula_chances(parse(text)).totals


def compare(formulas: Sequence[str], modifier: int, dialect: Dialect | None = None) -> list[Sheet]:
    found = {text: formula_chances(parse(text, dialect)) for text in formulas}
    totals = {text: each.totals for text, each in found.items()} or systems()
    # Totals that no formula gives are left out, as `d6` and `d6 + 1000` lie far apart.
    targets = sorted({total for spread in totals.values() for total in spread})
    tails = [at_least(spread, targets) for spread in totals.values()]
    plus = f" with {modifier:+}" if modifier else ""
    chances = Sheet(
        name="at_least",
        title=f"The chance to meet or beat a DC{plus}",
        columns=[Column("dc", "label"), *map(Column, totals)],
        rows=[[n + modifier, *row] for n, *row in zip(targets, *tails, strict=True)],
        notes=[f"{text}: {cutoff_note(c.cutoff)}" for text, c in found.items() if c.cutoff]
        if formulas
        else [
            "adv and dis throw the whole roll twice. kh and kl throw one more die, and keep the "
            "highest or the lowest. Doubles are not counted: `wealwoe odds roll` does that."
        ],
        charts=[Chart(style="lines", series=list(totals))] if formulas else _PANELS,
    )
    means = Sheet(
        name="means",
        title=f"The average total{plus}",
        columns=[Column("dice", "label"), Column("mean", "mean")],
        rows=[[name, (mean(spread) or Fraction(0)) + modifier] for name, spread in totals.items()],
    )
    return [chances, means]


def target_dice(dcs: Sequence[int], modifiers: Sequence[int], options: Options) -> list[Sheet]:
    names = [f"d{check_die(modifier, options.chain)} ({modifier:+})" for modifier in modifiers]
    chain, d20 = list[list[Cell]](), list[list[Cell]]()
    for dc in dcs:
        rolls = [Terms(system="dice-chain", dc=dc, modifier=modifier) for modifier in modifiers]
        die = f"d{target_die(rolls[0])}"
        chain.append([dc, die, *(roll_odds(roll, options).success for roll in rolls)])
        d20.append([dc, *(roll_odds(evolve(roll, system="d20")).success for roll in rolls)])
    flat = [f"{modifier:+}" for modifier in modifiers]
    return [
        Sheet(
            name="target_dice",
            title="Target dice: the chance of each check die against each DC's target die",
            columns=[Column("dc", "label"), Column("target die", "label"), *map(Column, names)],
            rows=chain,
            notes=["`wealwoe odds throw` says how to throw the odd dice with ordinary ones."],
            charts=[Chart(style="lines", series=names)],
        ),
        Sheet(
            name="d20",
            title="A d20 with the same modifiers",
            columns=[Column("dc", "label"), *map(Column, flat)],
            rows=d20,
            charts=[Chart(style="lines", series=flat)],
        ),
    ]


def crits(dc: int, modifier: int, options: Options) -> list[Sheet]:
    names = ["success", "half", "matching", "full", "total failure"]
    rows: list[list[Cell]] = []
    for edge in range(-3, 4):
        roll = Terms(system="actlite", dc=dc, modifier=modifier)
        odds = roll_odds(evolve(roll, advantage=max(0, edge), disadvantage=max(0, -edge)), options)
        rows.append([edge, odds.success, *odds.crits.values()])
    return [
        Sheet(
            name="crits",
            title=f"Actlite {modifier:+} against a passing score of {dc}, by net advantage",
            columns=[Column("advantage", "label"), *map(Column, names)],
            rows=rows,
            notes=["A crit counts if some pair that may be kept succeeds with it."],
            charts=[Chart(style="lines", series=names)],
        )
    ]


def waits(modifiers: Sequence[int], options: Options) -> list[Sheet]:
    plotted = {"rising alarm": encounters.alarm_wait(options)}
    plotted["1 on a d6"] = Wait((encounters.d6_chance(),))
    plotted |= {f"d20 {n:+}": Wait((encounters.d20_chance(n),)) for n in modifiers}
    checks = dict(plotted)
    for bands, populations in clock.BANDS.items():
        for name, n in populations.items():
            checks[f"{name} ({bands} bands, {n:+})"] = Wait((encounters.d20_chance(n),))
    checks["hex of rolled population"] = Wait((encounters.unknown_hex_chance(),))
    return [
        Sheet(
            name="checks",
            title="Turns until an encounter, on average, with one check a turn",
            columns=[Column("check", "label"), Column("first turn"), Column("turns", "mean")],
            rows=[[name, wait.within(1), wait.mean] for name, wait in checks.items()],
            notes=["The hex's population is rolled anew for each check."]
            + ["A check with no turns never brings an encounter."]
            * any(wait.mean is None for wait in checks.values()),
            bars="turns",
        ),
        Sheet(
            name="within",
            title="The chance of an encounter within so many turns",
            columns=[Column("turns", "label"), *map(Column, plotted)],
            rows=[
                [turns, *(wait.within(turns) for wait in plotted.values())]
                for turns in range(1, _TURNS_SHOWN + 1)
            ],
            charts=[Chart(style="lines", series=list(plotted))],
        ),
    ]


def route(hexes: Sequence[tuple[Terrain, bool]], options: Options) -> list[Sheet]:
    rows: list[list[Cell]] = []
    hours, so_far, expected = 0, Fraction(0), Fraction(0)
    for number, (terrain, road) in enumerate(hexes, 1):
        chance = encounters.travel_chance(terrain, options, road=road)
        hours += clock.hours(terrain, road=road)
        so_far, expected = encounters.at_least_one((so_far, chance)), expected + chance
        rows.append([number, f"{terrain} by road" if road else terrain, hours, chance, so_far])
    labels = [Column(name, "label") for name in ("hex", "terrain", "hours")]
    return [
        Sheet(
            name="route",
            title=f"The chance of at least one encounter on this route: {percent(so_far)}",
            columns=[*labels, Column("this hex"), Column("so far")],
            rows=rows,
            notes=[f"It takes {hours} hours, with {decimal(expected)} encounters on average."],
            bars="so far",
            charts=[Chart(style="bars", series=["this hex", "so far"])],
        )
    ]


def pools(share: Fraction) -> list[Sheet]:
    spread = long_run_pools(share)
    average = decimal(mean(spread) or Fraction(0))
    title = f"Dice in the Weal pool in the long run, if players make {share} of the rolls"
    note = (
        f"Weal holds {average} of the {POOL_DICE} dice on average. "
        "This is with no spending and no rests: `wealwoe simulate` plays with both."
    )
    return [bar_sheet("pools", title, "weal", spread.items(), [note])]


def throws(sizes: Sequence[int], options: Options) -> dict[str, str]:
    """How to throw each of these dice, or else each odd die of the chain."""
    odd = [size for size in options.chain if size not in ORDINARY]
    return {f"d{size}": how_to_throw(size) for size in sizes or odd}
