"""The exact odds of a roll or a contest before anything is thrown."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from attrs import frozen

from wealwoe.errors import Refused
from wealwoe.field_types import Crit, Double, Pool, Side, Tie
from wealwoe.frozen import copier, evolve
from wealwoe.log import json_form
from wealwoe.log.shapes import Malformed
from wealwoe.notation.chances import require_within, too_large
from wealwoe.odds import keeps
from wealwoe.odds.bags import as_chances
from wealwoe.odds.discards import last_pairs
from wealwoe.odds.reader import Reader, Spread, Winning, grouped, mean
from wealwoe.play.formulas import spelled_out
from wealwoe.play.rolls import sorted_helpers
from wealwoe.questions import AskOdds, Rival
from wealwoe.state import POOL_DICE, POOL_OF
from wealwoe.systems.checks import check_terms, two_dcs
from wealwoe.systems.common import succeeds
from wealwoe.systems.contest import shared_system
from wealwoe.systems.plain import PLAIN
from wealwoe.systems.registry import DEFAULT, Given, Systems, resolve_options, systems_from
from wealwoe.systems.table_system import TableSystem
from wealwoe.terms import Options, Reading, Terms

MOST_BONUS_TOTALS = 60  #: A bonus's possible totals
MOST_BONUS_TOTALS_IF_LARGE = 8  #: The same, on a roll past half of another limit

_terms_of = copier(Terms)


@frozen(kw_only=True)
class Odds:
    """How a roll can end. With no DC, `success` is None and there are no degrees or outcomes.

    `crits` is for Actlite: the chance that some pair succeeds with each crit. Its `total-failure`
    is the chance that the pair kept is one. In a contest all are for the highest pair.

    With a `cutoff`, these are the odds if no die explodes more often than that.
    """

    success: Fraction | None
    degrees: Mapping[int, Fraction]
    outcomes: Mapping[str, Fraction]
    totals: Mapping[int, Fraction]
    doubles: Mapping[Double, Fraction]
    crits: Mapping[Crit, Fraction]
    cutoff: int | None = None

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
    systems: Given | None = None,
) -> Odds:
    """The odds of a roll by `side`, with every choice made best for whoever makes it.

    `adds` are the pool dice in the order thrown, and `shift` is the party's. The system defaults to
    Weal and Woe. Raises `Refused` for a roll that no table would take, or that is too large.
    """
    options = _checked_options(options, AskOdds(adds=tuple(adds), side=side, shift=shift))
    system, terms = _checked(systems_from(systems), terms, options, adds)
    reader = Reader(system, terms, options, _shift_for(side, shift))
    return _odds(reader, spread_of(reader, _order(adds, side)))


def contest_odds(
    first: Terms,
    second: Terms,
    options: Options | None = None,
    *,
    adds: tuple[Sequence[Pool], Sequence[Pool]] = ((), ()),
    sides: tuple[Side, Side] = ("party", "foes"),
    shift: int = 0,
    tie: Tie | None = None,
    systems: Given | None = None,
) -> ContestOdds:
    """The odds of a contest in which neither roller sees the other's dice."""
    rival = Rival(adds=tuple(adds[1]), side=sides[1])
    asked = AskOdds(adds=tuple(adds[0]), side=sides[0], shift=shift, against=rival, tie=tie)
    options = _checked_options(options, asked)
    system = shared_system(first.system or (PLAIN.id if first.formula else None), second.system)
    known = systems_from(systems)
    checked = [
        _checked(known, evolve(roll, system=system), options, added, contest=True)
        for roll, added in zip((first, second), adds, strict=True)
    ]
    if (added := len(adds[0]) + len(adds[1])) > POOL_DICE:
        raise too_large(POOL_DICE, "added dice on a contest's two rolls", added)
    readers = [Reader(*checked[n], options, _shift_for(sides[n], shift)) for n in (0, 1)]
    tie = tie or readers[0].system.default_tie(*sides)
    for reader in readers:
        require_within(reader.system.odds_limits(reader.terms, options))
    spreads = [spread_of(readers[n], _order(adds[n], sides[n])) for n in (0, 1)]
    # Only a reroll is a gamble, so only a halfling's play depends on what there is to beat.
    for n in (0, 1):
        if readers[n].terms.halfling:
            others = grouped(spreads[1 - n], readers[1 - n].score)
            readers[n].winning = Winning(others, tie, first=n == 0)
            spreads[n] = spread_of(readers[n])
    scores = [grouped(spreads[n], readers[n].score) for n in (0, 1)]
    for n in (0, 1):
        readers[n].winning = Winning(scores[1 - n], tie, first=n == 0)
        spreads[n] = readers[n].contested(spreads[n])
    return ContestOdds(
        winner=Winning(scores[1], tie, first=True).winners(scores[0]),
        first=_odds(readers[0], spreads[0]),
        second=_odds(readers[1], spreads[1]),
    )


def spread_of(reader: Reader, order: Sequence[bool] = ()) -> Spread:
    """How a roll that is yet to be thrown can end."""
    system, terms, options = reader.system, reader.terms, reader.options
    require_within(system.odds_limits(terms, options))
    if terms.bonus:
        _require_small_bonus(reader, order)
        return reader.over_bonus(lambda known: spread_of(known, order))
    if reader.chances:
        return {Reading(total=total): chance for total, chance in reader.chances.totals.items()}
    if system.pools:
        return reader.spread(last_pairs(reader, order))
    if system.doubles:
        return reader.spread(keeps.two_d10_kept(reader))
    if system.target_dice:
        # The target die's face is dropped, or two large dice would have a reading for every throw.
        readings = (system.read(terms, options, dice) for dice, _ in keeps.first_throws(reader))
        return as_chances(Counter(evolve(read, target=None) for read in readings))
    return reader.spread(keeps.best_kept(reader))


def _require_small_bonus(reader: Reader, order: Sequence[bool]) -> None:
    """The roll is played out once for each total of its bonus, which its choices may turn on."""
    sizes = reader.system.odds_limits(reader.terms, reader.options)
    large = len(order) > 5 or any(asked > min(most // 2, 1000) for most, _, asked in sizes)
    most = MOST_BONUS_TOTALS_IF_LARGE if large else MOST_BONUS_TOTALS
    if reader.chances and len(reader.chances.totals) > most:
        what = f"totals of a bonus{' on so large a roll' if large else ''}"
        raise too_large(most, what, len(reader.chances.totals))


def _odds(reader: Reader, spread: Spread) -> Odds:
    degrees = grouped(spread, lambda read: read.degree)
    success = sum((chance for degree, chance in degrees.items() if succeeds(degree)), Fraction(0))
    return Odds(
        success=success if degrees else None,
        degrees=degrees,
        outcomes=grouped(spread, lambda read: read.outcome),
        totals=grouped(spread, lambda read: read.total),
        doubles=grouped(spread, lambda read: read.double),
        crits=_crits(reader, spread),
        cutoff=reader.chances.cutoff if reader.chances else None,
    )


def _crits(reader: Reader, spread: Spread) -> dict[Crit, Fraction]:
    kept = crits_in(spread, reader.system.crits)
    if reader.winning:
        return kept
    if not kept or reader.terms.dc is None:
        return {}
    return {**crits_on_offer(reader), "total-failure": kept["total-failure"]}


def crits_in(spread: Spread, crits: Iterable[Crit]) -> dict[Crit, Fraction]:
    return {
        crit: sum((chance for read, chance in spread.items() if crit in read.crits), Fraction(0))
        for crit in crits
    }


def crits_on_offer(reader: Reader) -> dict[Crit, Fraction]:
    """For each of a system's crits, the chance that some pair which may be kept gives it."""
    if reader.terms.bonus:
        return reader.over_bonus(crits_on_offer)
    edge, throws = reader.system.edge(reader.terms), 0
    offered: dict[Crit, int] = dict.fromkeys(reader.system.crits, 0)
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
        return resolve_options(DEFAULT.id, options and json_form.tidied(options))
    except Malformed as error:
        raise Refused("bad-command", str(error)) from None


def _checked(
    systems: Systems, given: Terms, options: Options, adds: Sequence[Pool], *, contest: bool = False
) -> tuple[TableSystem, Terms]:
    try:
        terms = json_form.tidied(_terms_of(given))
    except Malformed as error:
        raise Refused("bad-command", str(error)) from None
    if terms.dc_seal:
        raise Refused("bad-command", "A sealed DC has no odds. Ask with `dc`, or with no DC.")
    if terms.hidden_dc is not None:
        if terms.dc is not None:
            raise two_dcs()
        terms = evolve(terms, dc=terms.hidden_dc, hidden_dc=None)
    name = terms.system or (PLAIN if terms.formula else DEFAULT).id
    terms = evolve(terms, system=name, helpers=sorted_helpers(terms.helpers))
    system = systems.of(terms)
    terms = spelled_out(system.completed(terms), options)
    check_terms(system, terms, options, contest=contest)
    if adds and not system.pools:
        raise Refused("not-allowed", f"A {name} roll takes no pool dice. Leave out `adds`.")
    if len(adds) > POOL_DICE:
        raise too_large(POOL_DICE, "added dice", len(adds))
    if adds.count("woe") > 1:
        raise Refused("bad-command", "The GM adds one die at most. Name `woe` once in `adds`.")
    return system, terms


def _order(adds: Sequence[Pool], side: Side) -> list[bool]:
    return [pool == POOL_OF[side] for pool in adds]


def _shift_for(side: Side, shift: int) -> int:
    return shift if side == "party" else -shift
