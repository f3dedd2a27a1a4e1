"""The exact odds of a roll or a contest before anything is thrown."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import lcm, prod

from attrs import frozen

from wealwoe.errors import Refused
from wealwoe.field_types import Crit, Double, Outcome, Pool, Side, SystemName, Tie
from wealwoe.frozen import copier, evolve
from wealwoe.log import json_form
from wealwoe.log.shapes import Malformed
from wealwoe.odds import keeps
from wealwoe.odds.bags import as_chances
from wealwoe.odds.discards import last_pairs
from wealwoe.odds.reader import Reader, Spread, Winning, grouped, mean
from wealwoe.play.rolls import sorted_helpers
from wealwoe.questions import AskOdds, Rival
from wealwoe.state import POOL_DICE, POOL_OF
from wealwoe.systems.contest import default_tie, winner
from wealwoe.systems.registry import SYSTEMS, check_terms, resolve_options
from wealwoe.systems.system import succeeds
from wealwoe.terms import Options, Terms

MOST_2D10_LEVELS = 8
MOST_HALFLING_LEVELS = 6
MOST_PAIRS_OUT = 3
MOST_ACTLITE_LEVELS = 12
MOST_TARGET_THROWS = 250_000

_CRITS: tuple[Crit, ...] = ("half", "matching", "full")
_terms_of = copier(Terms)


@frozen(kw_only=True)
class Odds:
    """How a roll can end. With no DC, `success` is None and there are no degrees or outcomes.

    `crits` is for Actlite: the chance that some pair succeeds with each crit. Its `total-failure`
    is the chance that the pair kept is one.
    """

    success: Fraction | None
    degrees: Mapping[int, Fraction]
    outcomes: Mapping[Outcome, Fraction]
    totals: Mapping[int, Fraction]
    doubles: Mapping[Double, Fraction]
    crits: Mapping[Crit, Fraction]

    @property
    def expected_degree(self) -> Fraction | None:
        return mean(self.degrees)

    @property
    def expected_total(self) -> Fraction:
        return mean(self.totals) or Fraction(0)


@frozen(kw_only=True)
class ContestOdds:
    """The chance of each `winner` (first, second or draw), and each roll's own odds."""

    winner: Mapping[Tie, Fraction]
    first: Odds
    second: Odds


def roll_odds(
    terms: Terms,
    options: Options | None = None,
    *,
    adds: Sequence[Pool] = (),
    side: Side = "party",
    shift: int = 0,
) -> Odds:
    """The odds of a roll by `side`, with every choice made best for whoever makes it.

    `adds` are the pool dice in the order thrown, and `shift` is the party's. The system defaults to
    Weal and Woe. Raises `Refused` for a roll that no table would take, or that is too large.
    """
    reader = roll_reader(terms, options, adds=adds, side=side, shift=shift)
    return _odds(reader, spread_of(reader, _order(adds, side)))


def roll_reader(
    terms: Terms, options: Options | None, *, adds: Sequence[Pool], side: Side, shift: int
) -> Reader:
    """The rules of a roll that a table would take, or `Refused`."""
    options = _checked_options(options, AskOdds(adds=tuple(adds), side=side, shift=shift))
    return Reader(_checked(terms, options, adds), options, _shift_for(side, shift))


def contest_odds(
    first: Terms,
    second: Terms,
    options: Options | None = None,
    *,
    adds: tuple[Sequence[Pool], Sequence[Pool]] = ((), ()),
    sides: tuple[Side, Side] = ("party", "foes"),
    shift: int = 0,
    tie: Tie | None = None,
) -> ContestOdds:
    """The odds of a contest in which neither roller sees the other's dice."""
    rival = Rival(adds=tuple(adds[1]), side=sides[1])
    asked = AskOdds(adds=tuple(adds[0]), side=sides[0], shift=shift, against=rival, tie=tie)
    options = _checked_options(options, asked)
    if first.system and second.system and first.system != second.system:
        raise Refused("bad-command", "Both rolls of a contest use one system. Name it once.")
    system = first.system or second.system
    terms = [
        _checked(evolve(roll, system=system), options, added, contest=True)
        for roll, added in zip((first, second), adds, strict=True)
    ]
    if (added := len(adds[0]) + len(adds[1])) > POOL_DICE:
        raise too_large(POOL_DICE, "added dice on a contest's two rolls", added)
    tie = tie or default_tie(system, *sides)
    readers = [Reader(terms[n], options, _shift_for(sides[n], shift)) for n in (0, 1)]
    for reader in readers:
        require_within_limits(reader)
    spreads = [spread_of(readers[n], _order(adds[n], sides[n])) for n in (0, 1)]
    # Only a reroll is a gamble, so only a halfling's play depends on what there is to beat.
    for n in (0, 1):
        if terms[n].halfling:
            others = grouped(spreads[1 - n], readers[1 - n].score)
            readers[n].winning = winning_against(others, tie, first=n == 0)
            spreads[n] = spread_of(readers[n])
    scores = [grouped(spreads[n], readers[n].score) for n in (0, 1)]
    return ContestOdds(
        winner=winners(scores[0], scores[1], tie),
        first=_odds(readers[0], spreads[0]),
        second=_odds(readers[1], spreads[1]),
    )


def winners(
    first: Mapping[int, Fraction], second: Mapping[int, Fraction], tie: Tie
) -> dict[Tie, Fraction]:
    """The chance of each winner, given the chance of each side's scores."""
    # Whole numbers, as two large dice make a million comparisons.
    (ours, our_scale), (theirs, their_scale) = _whole(first), _whole(second)
    won: dict[Tie, int] = {"first": 0, "second": 0, "draw": 0}
    for score, ways in ours.items():
        for other, more in theirs.items():
            won[winner(score, other, tie)] += ways * more
    return {who: Fraction(ways, our_scale * their_scale) for who, ways in won.items()}


def _whole(chances: Mapping[int, Fraction]) -> tuple[dict[int, int], int]:
    scale = lcm(*(chance.denominator for chance in chances.values()))
    return {score: int(chance * scale) for score, chance in chances.items()}, scale


def winning_against(others: Mapping[int, Fraction], tie: Tie, *, first: bool) -> Winning:
    """The chance that a score wins, given the chance of each score on the other side."""
    ways, scale = _whole(others)

    def wins(score: int, other: int) -> bool:
        if first:
            return winner(score, other, tie) == "first"
        return winner(other, score, tie) == "second"

    return cache(lambda score: Fraction(sum(n for o, n in ways.items() if wins(score, o)), scale))


def spread_of(reader: Reader, order: Sequence[bool] = ()) -> Spread:
    """How a roll that is yet to be thrown can end."""
    require_within_limits(reader)
    if reader.system.pools:
        return reader.spread(last_pairs(reader, order))
    if reader.system.doubles:
        return reader.spread(keeps.two_d10_kept(reader))
    if reader.terms.system == "dice-chain":
        return _target_dice_spread(reader)
    return reader.spread(keeps.best_kept(reader))


def _target_dice_spread(reader: Reader) -> Spread:
    """The target die's face is dropped, or two large dice would have a reading for every throw."""
    system, terms, options = reader.system, reader.terms, reader.options
    throws = keeps.first_throws(reader)
    return as_chances(
        Counter(evolve(system.read(terms, options, dice), target=None) for dice, _ in throws)
    )


def require_within_limits(reader: Reader) -> None:
    terms, system = reader.terms, reader.system
    edge = system.edge(terms)
    if terms.system == "plain":
        raise Refused(
            "not-allowed",
            "The engine has no odds or advice for plain dice. For their odds, ask `wealwoe odds`, "
            "or answer with `wealwoe_adapters.answering.answer`.",
        )
    most = MOST_HALFLING_LEVELS if terms.halfling else MOST_2D10_LEVELS
    if terms.system == "2d10" and abs(edge) + terms.luck > most:
        whose = "a halfling's " if terms.halfling else ""
        what = f"levels of {whose}advantage or disadvantage, helpers and luck points together"
        raise too_large(most, what, abs(edge) + terms.luck)
    if terms.system == "2d10" and not reader.options.extra_dice and -edge > MOST_PAIRS_OUT:
        raise too_large(MOST_PAIRS_OUT, "levels of disadvantage with `extra_dice` off", -edge)
    if terms.system == "actlite" and abs(edge) > MOST_ACTLITE_LEVELS:
        raise too_large(MOST_ACTLITE_LEVELS, "levels of net advantage or disadvantage", abs(edge))
    if terms.system == "dice-chain":
        throws = prod(system.sides(terms, reader.options))
        if throws > MOST_TARGET_THROWS:
            raise too_large(MOST_TARGET_THROWS, "throws of the two dice", throws)


def too_large(limit: int, what: str, asked: int) -> Refused:
    return Refused(
        "bad-command",
        f"Odds are worked out for {limit:,} {what} at most, and this has {asked:,}. Ask for less.",
    )


def _odds(reader: Reader, spread: Spread) -> Odds:
    degrees = grouped(spread, lambda read: read.degree)
    success = sum((chance for degree, chance in degrees.items() if succeeds(degree)), Fraction(0))
    return Odds(
        success=success if degrees else None,
        degrees=degrees,
        outcomes=grouped(spread, lambda read: read.outcome),
        totals=grouped(spread, lambda read: read.total),
        doubles=grouped(spread, lambda read: read.double),
        crits=_crits(reader, spread) if degrees and reader.terms.system == "actlite" else {},
    )


def _crits(reader: Reader, spread: Spread) -> dict[Crit, Fraction]:
    offered = crits_on_offer(reader)
    failed = (chance for read, chance in spread.items() if "total-failure" in read.crits)
    return {**{crit: offered[crit] for crit in _CRITS}, "total-failure": sum(failed, Fraction(0))}


def crits_on_offer(reader: Reader) -> dict[Crit, Fraction]:
    """For each of Actlite's crits, the chance that some pair which may be kept gives it."""
    edge, throws = reader.system.edge(reader.terms), 0
    offered: dict[Crit, int] = dict.fromkeys((*_CRITS, "total-failure"), 0)
    for dice, ways in keeps.first_throws(reader):
        throws += ways
        pairs = set(keeps.keepable_faces(reader, dice, edge))
        for crit in {crit for pair in pairs for crit in reader.read(pair).crits}:
            offered[crit] += ways
    return {crit: Fraction(ways, throws) for crit, ways in offered.items()}


def _checked_options(options: Options | None, rest: AskOdds) -> Options:
    """Python's callers get the checks that a JSON question gets."""
    try:
        json_form.tidied(rest)
        return resolve_options("weal-woe", options and json_form.tidied(options))
    except Malformed as error:
        raise Refused("bad-command", str(error)) from None


def _checked(
    given: Terms, options: Options, adds: Sequence[Pool], *, contest: bool = False
) -> Terms:
    try:
        terms = json_form.tidied(_terms_of(given))
    except Malformed as error:
        raise Refused("bad-command", str(error)) from None
    if terms.dc_seal:
        raise Refused("bad-command", "A sealed DC has no odds. Ask with `dc`, or with no DC.")
    if terms.hidden_dc is not None:
        if terms.dc is not None:
            raise Refused("bad-command", "Give a roll either `dc` or `hidden_dc`, not both.")
        terms = evolve(terms, dc=terms.hidden_dc, hidden_dc=None)
    system: SystemName = terms.system or ("plain" if terms.formula else "weal-woe")
    terms = evolve(terms, system=system, helpers=sorted_helpers(terms.helpers))
    check_terms(terms, options, contest=contest)
    if adds and not SYSTEMS[system].pools:
        raise Refused("not-allowed", f"A {system} roll takes no pool dice. Leave out `adds`.")
    if len(adds) > POOL_DICE:
        raise too_large(POOL_DICE, "added dice", len(adds))
    if adds.count("woe") > 1:
        raise Refused("bad-command", "The GM adds one die at most. Name `woe` once in `adds`.")
    return terms


def _order(adds: Sequence[Pool], side: Side) -> list[bool]:
    return [pool == POOL_OF[side] for pool in adds]


def _shift_for(side: Side, shift: int) -> int:
    return shift if side == "party" else -shift
