"""How a simulated side spends its dice, and plays a roll out."""

from fractions import Fraction
from typing import Literal

from wealwoe import commands as c
from wealwoe.odds.advice import Adviser, Choice
from wealwoe.odds.discards import Discards
from wealwoe.odds.reader import Reader
from wealwoe.play.legal import legal
from wealwoe.play.window import discards_due
from wealwoe.state import OpenRoll, State
from wealwoe.systems.common import pick
from wealwoe.systems.weal_woe import shift_for

Habit = Literal["never", "always", "when-it-matters"]

WORTH_SPENDING = Fraction(3, 10)
"""How far a die must move the chance of success for `when-it-matters` to spend it."""

_SPENDS = (c.Spend, c.Add, c.Inspire, c.Luck)


def next_move(state: State, roll: OpenRoll, seat: str, habit: Habit) -> c.Command:
    """The move of a seat that a thrown roll waits on."""
    if roll.phase == "discarding":
        return c.Discard(by=seat, face=_best_discard(state, roll, seat))
    stand: c.Command = c.Pass(by=seat) if roll.phase == "adding" else c.Keep(by=seat)
    if habit == "never" and not roll.terms.halfling:
        return stand
    moves = legal(state, seat)
    for move in moves:
        if isinstance(move, c.Reroll):
            return move
    spends = [move for kind in _SPENDS for move in moves if isinstance(move, kind)]
    if habit == "never" or not spends:
        return stand
    if habit == "always":
        return spends[0]
    adviser = Adviser(state, roll)
    standing = adviser.weigh(stand)
    if standing.success is None or adviser.merit(standing)[0] == (state.side_of(seat) == roll.side):
        return stand  # it has no DC, or already goes this side's way
    return next((move for move in spends if _matters(standing, adviser.weigh(move))), stand)


def _matters(standing: Choice, spending: Choice) -> bool:
    swing = abs(Fraction(spending.success or 0) - Fraction(standing.success or 0))
    return swing >= WORTH_SPENDING and spending.tenth_die <= standing.tenth_die


def _best_discard(state: State, roll: OpenRoll, seat: str) -> int:
    reader = Reader(state.system(roll), roll.terms, state.options, shift_for(state, roll.side))
    discards = Discards(reader, [state.side_of(due.by) == roll.side for due in discards_due(roll)])
    rising = tuple(sorted(pick(roll.dice, roll.in_play)))
    choose = max if state.side_of(seat) == roll.side else min
    place = choose(
        range(len(rising)),
        key=lambda at: reader.worth(discards.last_pair(rising[:at] + rising[at + 1 :])),
    )
    return rising[place]
