"""Reading a roll, and what follows: balancing, inspiration and a contest's winner."""

from wealwoe import events as e
from wealwoe import limits
from wealwoe.frozen import copier
from wealwoe.play.step import Step
from wealwoe.state import OPPOSITE, POOL_OF, OpenRoll, Result, State, reckoned
from wealwoe.systems.contest import has_won, winner
from wealwoe.systems.system import Indexes
from wealwoe.systems.table_system import TableSystem
from wealwoe.systems.two_d10 import PAIR
from wealwoe.systems.weal_woe import balances, shift_for
from wealwoe.terms import Options, Reading

reading_of = copier(Reading)
_roll_reread = copier(e.RollReread, but=("roll", "seat", "counted"))
_roll_settled = copier(e.RollSettled, but=("roll", "seat", "counted", "shift"))


def settle_fixed(step: Step, roll: OpenRoll) -> None:
    """End a roll on its portent or its double 10, unless its bonus has yet to be thrown."""
    if not roll.lacks_bonus:
        settle(step, roll, (0, 1) if roll.fixed == "portent" else ())


def settle(step: Step, roll: OpenRoll, counted: Indexes) -> None:
    """End a roll on the dice `counted`, or on a double 10 that stands in for all of its dice."""
    state, terms, bought = step.state, reckoned(roll), roll.fixed == "double-ten"
    system = state.system(roll)
    shift = shift_for(state, roll.side) if system.pools else 0
    if terms.hidden:
        step.emit(e.RollSettled(roll=roll.roll, seat=roll.seat, shift=shift))
        return
    system, options = system.shifted(shift) if shift else system, state.options
    read = system.read(terms, options, PAIR if bought else system.faces_read(roll.dice, counted))
    read = system.recorded(terms, options, read)
    step.emit(_roll_settled(read, roll.roll, roll.seat, counted, shift))
    if read.double:
        own = POOL_OF[roll.side]
        if (
            system.pools
            and not bought
            and balances(read.kept, state.pool(own), state.pool(OPPOSITE[own]))
        ):
            step.emit(e.PoolsBalanced(roll=roll.roll, face=read.kept[0], to=own))
        character = state.known_as(roll.character)
        if roll.side == "party" and can_gain_inspiration(state, character):
            step.emit(e.InspirationGained(character=character, roll=roll.roll))
    if state.contests:
        _score(step, roll, read, shift, state.options)


def can_gain_inspiration(state: State, character: str) -> bool:
    return (
        bool(state.options.inspiration)
        and character not in state.inspiration
        and len(state.inspiration) < limits.CHARACTERS
    )


def reread(step: Step, result: Result, counted: Indexes) -> None:
    """Read a settled roll again, under the shift and the options that it had. The pools stay."""
    system = step.state.system(result).shifted(result.shift)
    read = system.recorded(reckoned(result), result.options, _read(system, result, counted))
    step.emit(_roll_reread(read, result.roll, result.seat, counted))
    _score(step, result, read, result.shift, result.options)


def _read(system: TableSystem, result: Result, counted: Indexes) -> Reading:
    faces = system.faces_read(result.dice, counted)
    if result.kept and not counted:  # a double 10 counts no dice
        faces = result.kept
    return system.read(reckoned(result), result.options, faces)


def drop_contest(step: Step, roll: int) -> None:
    contest = step.state.contest_of(roll)
    if contest and not contest.winner:
        step.emit(e.ContestDropped(first=contest.first, second=contest.second))


def _score(
    step: Step, roll: OpenRoll | Result, read: Reading, shift: int, options: Options
) -> None:
    state = step.state
    if not state.contest_of(roll.roll):
        return
    score = state.system(roll).shifted(shift).score(roll.terms, options, read)
    step.emit(e.ContestScored(roll=roll.roll, score=score))
    contest = state.contest_of(roll.roll)
    if contest and contest.first_score is not None and contest.second_score is not None:
        won_by = winner(contest.first_score, contest.second_score, contest.tie)
        step.emit(
            e.ContestDecided(
                first=contest.first,
                second=contest.second,
                first_score=contest.first_score,
                second_score=contest.second_score,
                winner=won_by,
            )
        )
        if state.rules_version >= 2:
            _read_as_decided(step, contest.first, has_won(won_by, first=True))
            _read_as_decided(step, contest.second, has_won(won_by, first=False))


def _read_as_decided(step: Step, number: int, won: bool | None) -> None:
    """Winning or losing can change a reading, as by a crit, and an amendment can change it back."""
    result = step.state.result(number)
    if result is None:
        return
    system, terms, options = step.state.system(result), reckoned(result), result.options
    read = _read(system.shifted(result.shift), result, result.counted)
    read = system.recorded(terms, options, system.contested(terms, options, read, won) or read)
    if read != reading_of(result):
        step.emit(_roll_reread(read, number, result.seat, result.counted))
