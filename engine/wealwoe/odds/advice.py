"""Advice on a live roll: each legal move is tried on the real rules, and played out exactly.

Only the public state is read. After the move nobody adds or spends anything more, and every free
choice (a discard, what to keep, a halfling's reroll) is made best for whoever makes it.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from attrs import frozen

from wealwoe import commands as c
from wealwoe.events import DiceThrown, FormulaWorked
from wealwoe.field_types import Crit, Pool
from wealwoe.frozen import evolve
from wealwoe.odds import keeps
from wealwoe.odds.bags import sequences
from wealwoe.odds.chances import crits_in, spread_of
from wealwoe.odds.discards import Discards
from wealwoe.odds.reader import Reader, Spread, Winning, grouped, mean
from wealwoe.play.choices import edge_of
from wealwoe.play.decide import attempt, decide
from wealwoe.play.legal import Rehearsal, legal
from wealwoe.play.settling import can_gain_inspiration, reading_of
from wealwoe.play.step import find_roll, named_seat
from wealwoe.play.window import discards_due
from wealwoe.reducer import freeze
from wealwoe.state import OPPOSITE, POOL_DICE, POOL_OF, OpenRoll, Result, State, reckoned
from wealwoe.systems.common import pick
from wealwoe.systems.system import Faces
from wealwoe.systems.two_d10 import PAIR
from wealwoe.systems.weal_woe import balances, shift_for
from wealwoe.terms import Reading

Pools = tuple[int, int]


@frozen(kw_only=True)
class Choice:
    """What a move leads to once its roll has settled.

    `success` is the roller's, and in a contest the chance of winning it. `pools` gives the chance
    of each (Weal, Woe). `tenth_die` is the chance that the mover's opponents come to hold all ten.
    `best` marks the moves that do most for the mover's side on this roll, whatever they cost.
    """

    command: c.Command
    success: Fraction | None
    expected_degree: Fraction | None
    expected_total: Fraction
    _score: Fraction
    crits: Mapping[Crit, Fraction]
    pools: Mapping[Pools, Fraction]
    spends_inspiration: bool
    gains_inspiration: Fraction
    tenth_die: Fraction
    warning: str | None
    best: bool = False


def advise(state: State, by: str, roll: int | None = None) -> tuple[Choice, ...]:
    """Each move that a seat has on an open roll, and its votes, in the order of `legal`."""
    named_seat(state, by)
    live = find_roll(state, roll)
    adviser = Adviser(state, live)
    choices = [adviser.weigh(move) for move in legal(state, by) if _bears_on(state, move, live)]
    merits = [adviser.merit(choice) for choice in choices]
    return tuple(
        evolve(choice, best=merit == max(merits))
        for choice, merit in zip(choices, merits, strict=True)
    )


def _bears_on(state: State, move: c.Command, roll: OpenRoll) -> bool:
    if isinstance(move, c.Abandon):
        return any(p.throw == move.throw and p.roll == roll.roll for p in state.throws)
    return not isinstance(move, c.OnRoll) or move.roll == roll.roll


class Adviser:
    """Weighs moves on one roll."""

    def __init__(self, state: State, roll: OpenRoll) -> None:
        self._state, self._roll = state, roll
        self._winning: dict[int, Winning | None] = {}

    def weigh(self, move: c.Command) -> Choice:
        before, roll = self._state, self._roll
        after, unknown = _rehearsed(before, move, roll.roll)
        if after.shift not in self._winning:
            self._winning[after.shift] = _winning(after, roll.roll)
        live = after.open_roll(roll.roll)
        ending = live or after.result(roll.roll) or roll
        reader = _reader(after, ending, self._winning[after.shift])
        spread = _outlook(after, ending, reader, unknown)
        successes = [(reader.success(read), chance) for read, chance in spread.items()]
        pools = grouped(spread, lambda read: _pools(after, live, reader, read))
        theirs = OPPOSITE[POOL_OF[before.side_of(_mover(move))]]
        tenth = _tenth_die(before, after, live, pools, theirs)
        endings = reader.contested(spread)
        crits = {crit for read in endings for crit in read.crits}
        return Choice(
            command=move,
            success=_expected(successes),
            expected_degree=mean(grouped(spread, lambda read: read.degree)),
            expected_total=mean(grouped(spread, lambda read: read.total)) or Fraction(0),
            score=mean(grouped(spread, reader.score)) or Fraction(0),
            crits=crits_in(endings, sorted(crits)),
            pools=pools,
            spends_inspiration=isinstance(move, c.Inspire),
            gains_inspiration=_gains_inspiration(before, after, roll, spread),
            tenth_die=tenth,
            warning=_warning(theirs, tenth),
        )

    def merit(self, choice: Choice) -> tuple[Fraction, ...]:
        """Orders moves for the side that makes them: by success, then degree, then crits."""
        degree = choice.expected_degree
        aims = (
            choice.success or Fraction(0),
            choice._score if degree is None else degree,
            sum((p for crit, p in choice.crits.items() if crit != "total-failure"), Fraction(0)),
        )
        rollers = self._state.side_of(_mover(choice.command)) == self._roll.side
        return aims if rollers else tuple(-aim for aim in aims)


def _mover(move: c.Command) -> str:
    return getattr(move, "for_", None) or move.by


def _expected(values: list[tuple[Fraction | None, Fraction]]) -> Fraction | None:
    known = [value * chance for value, chance in values if value is not None]
    return sum(known, Fraction(0)) if known else None


def _rehearsed(state: State, move: c.Command, roll: int) -> tuple[State, Faces]:
    """The state after a move, and the sides of the roll's last dice, whose faces are made up."""
    if isinstance(move, c.Spend | c.Vote):
        state = decide(state, move, Rehearsal())[1]
        # A yes is weighed as if the vote carries.
        while state.proposal:
            yes = c.Vote(by=state.proposal.waiting_on[0], agree=True)
            state = decide(state, yes, Rehearsal())[1]
        return _landed(state, roll)
    step = attempt(state, move, Rehearsal())
    if any(type(event) is FormulaWorked for event in step.events):
        return state, ()  # nothing is known of a throw that has a formula in it until it lands
    thrown = [event.sides for event in step.events if type(event) is DiceThrown]
    return freeze(step.state), thrown[0] if thrown else ()


def _landed(state: State, roll: int) -> tuple[State, Faces]:
    """The same, for dice that wait on a witness."""
    for pending in state.throws:
        if pending.roll == roll:
            return _rehearsed(state, c.Abandon(by=state.gm, throw=pending.throw, reason="-"), roll)
    return state, ()


def _reader(state: State, roll: OpenRoll | Result, winning: Winning | None = None) -> Reader:
    shift = roll.shift if isinstance(roll, Result) else shift_for(state, roll.side)
    return Reader(state.system(roll), evolve(reckoned(roll), luck=0), state.options, shift, winning)


def _outlook(state: State, roll: OpenRoll | Result, reader: Reader, unknown: Faces) -> Spread:
    if isinstance(roll, Result):
        return spread_of(reader) if roll.sealed else {reading_of(roll): Fraction(1)}
    if roll.fixed:
        pair = roll.dice if roll.fixed == "portent" else PAIR
        return reader.over_bonus(lambda known: known.spread({pair: 1}))
    if len(unknown) == len(roll.dice):
        return spread_of(reader)
    on_table = pick(roll.dice, roll.in_play)
    known = on_table[: len(on_table) - len(unknown)]
    throws = [known + faces for faces in sequences(unknown)]
    if reader.system.pools:
        order = [state.side_of(due.by) == roll.side for due in discards_due(roll)]
        discards = Discards(reader, order)
        return reader.spread(Counter(discards.last_pair(tuple(sorted(dice))) for dice in throws))
    edge = edge_of(reader.system, roll)
    kept = Counter(keeps.best_faces(reader, dice, edge) for dice in throws)
    if roll.terms.halfling and not roll.rerolled:
        kept = keeps.with_reroll(reader, kept)
    return reader.spread(kept)


def _winning(state: State, number: int) -> Winning | None:
    contest = state.contest_of(number)
    if contest is None:
        return None
    first = contest.first == number
    other = contest.second if first else contest.first
    score = contest.second_score if first else contest.first_score
    if score is not None:
        return Winning({score: Fraction(1)}, contest.tie, first=first)
    state, unknown = _landed(state, other)
    rival = state.held_roll(other)
    if rival is None:
        return None
    reader = _reader(state, rival)
    scores = grouped(_outlook(state, rival, reader, unknown), reader.score)
    return Winning(scores, contest.tie, first=first)


def _after_discards(state: State, live: OpenRoll | None) -> dict[Pool, int]:
    pools: dict[Pool, int] = {"weal": state.weal, "woe": state.woe}
    for lender in live.in_flight if live else ():
        pools[OPPOSITE[lender]] += 1
    return pools


def _pools(state: State, live: OpenRoll | None, reader: Reader, read: Reading) -> Pools:
    pools = _after_discards(state, live)
    if live and reader.system.pools and not live.terms.hidden and live.fixed != "double-ten":
        own = POOL_OF[live.side]
        if balances(read.kept, pools[own], pools[OPPOSITE[own]]):
            pools[own] += 1
            pools[OPPOSITE[own]] -= 1
    return pools["weal"], pools["woe"]


def _tenth_die(
    before: State,
    after: State,
    live: OpenRoll | None,
    pools: Mapping[Pools, Fraction],
    theirs: Pool,
) -> Fraction:
    if before.pool(theirs) == POOL_DICE:
        return Fraction(0)
    due = discards_due(live) if live and after.system(live).pools else ()
    # With inspiration's discard still to come, a ten can be spent before any balancing.
    if due and due[-1].purpose != "pool" and _after_discards(after, live)[theirs] == POOL_DICE:
        return Fraction(1)
    return pools.get((POOL_DICE, 0) if theirs == "weal" else (0, POOL_DICE), Fraction(0))


def _warning(theirs: Pool, chance: Fraction) -> str | None:
    if not chance:
        return None
    who = "the party its" if theirs == "weal" else "the GM the"
    if chance == 1:
        return f"This hands {who} tenth die."
    return f"This hands {who} tenth die, with a chance of {chance}."


def _gains_inspiration(before: State, after: State, roll: OpenRoll, spread: Spread) -> Fraction:
    character = before.known_as(roll.character)
    if after.open_roll(roll.roll) is None:
        return Fraction(character in after.inspiration and character not in before.inspiration)
    if roll.side != "party" or roll.terms.hidden or not can_gain_inspiration(after, character):
        return Fraction(0)
    return sum((chance for read, chance in spread.items() if read.double), Fraction(0))
