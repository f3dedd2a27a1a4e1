"""The exact spread of plain dice. The engine reads the formula, and icepool does the sums."""

from fractions import Fraction

import icepool  # type: ignore[import-untyped]

from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.odds.bags import as_chances, faces_of
from wealwoe.odds.chances import ContestOdds, Odds, roll_reader, too_large, winners
from wealwoe.questions import AskOdds, Rival
from wealwoe.systems.plain import PLAIN, Formula, Group, parse

MOST_DICE = 100
MOST_TOTALS = 2000
MOST_FACES_SORTED = 600


def formula_totals(formula: str) -> dict[int, Fraction]:
    """The chance of each total, in rising order. Raises `Refused` if it is too large."""
    parsed = _within_limits(parse(formula))
    total = icepool.Die([parsed.constant])
    for group in parsed.groups:
        for part in _parts(group):
            total = total + part if group.sign > 0 else total - part
    return as_chances(dict(total.items()))


def formula_odds(question: AskOdds) -> Odds | ContestOdds:
    """The `odds` question for plain dice, alone or `against` other plain dice."""
    rival = question.against
    if rival is None:
        if question.tie:
            raise Refused("bad-command", "`tie` is for a contest. Name the other in `against`.")
        return _odds(_formula_of(question))
    if rival.system not in (None, PLAIN.id):
        raise Refused("bad-command", "Both rolls of a contest use one system. Name it once.")
    first, second = map(_odds, [_formula_of(question), _formula_of(rival)])
    tie = question.tie or PLAIN.default_tie(question.side, rival.side)
    return ContestOdds(winner=winners(first.totals, second.totals, tie), first=first, second=second)


def _formula_of(roll: AskOdds | Rival) -> str:
    plain = evolve(roll, system=PLAIN.id)
    formula = roll_reader(plain, None, adds=roll.adds, side=roll.side, shift=0).terms.formula or ""
    _within_limits(parse(formula))
    return formula


def _odds(formula: str) -> Odds:
    totals = formula_totals(formula)
    return Odds(success=None, degrees={}, outcomes={}, totals=totals, doubles={}, crits={})


def _parts(group: Group) -> list[icepool.Die[int]]:
    die = icepool.Die(list(faces_of(group.sides)))
    if not _is_sorted(group):
        return [die] * (group.high - group.low)
    # icepool's shared evaluator would remember every question for as long as a server runs.
    return [icepool.evaluator.SumEvaluator()(die.pool(group.dice)[group.low : group.high])]


def _is_sorted(group: Group) -> bool:
    return 0 < group.high - group.low < group.dice


def _within_limits(formula: Formula) -> Formula:
    groups = formula.groups
    totals = 1 + sum((g.high - g.low) * max(0, g.sides - 1) for g in groups)
    faces = sum(g.dice * g.sides for g in groups if _is_sorted(g))
    for limit, what, asked in (
        (MOST_DICE, "plain dice", sum(g.dice for g in groups)),
        (MOST_TOTALS, "possible totals", totals),
        (MOST_FACES_SORTED, "faces (dice times sides) under keep or drop", faces),
    ):
        if asked > limit:
            raise too_large(limit, what, asked)
    return formula
