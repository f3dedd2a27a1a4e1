"""A Weal and Woe roll after its throw: the window for added dice, then the discards."""

from operator import attrgetter

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.play.handlers import handles
from wealwoe.play.settling import settle
from wealwoe.play.step import Step, acting_seat, movable_roll, require_phase
from wealwoe.play.throws import Toss, throw
from wealwoe.state import OPPOSITE, POOL_OF, OpenRoll, Seat, State, reckoned
from wealwoe.systems.common import succeeds
from wealwoe.systems.two_d10 import D10
from wealwoe.systems.weal_woe import feature_of, grounds, is_open_to_others, shift_for

_BY = attrgetter("by")


@handles(c.Add)
def add(step: Step, command: c.Add) -> None:
    state, seat = step.state, command.by
    roll = _pool_roll(state, command)
    require_phase(roll, "adding")
    if _has_added(roll, seat):
        raise Refused("already-added", f"{seat} has added a die to this roll. Wait to discard.")
    held = grounds(state, roll, seat)
    if not held or (command.ground and command.ground not in held):
        advice = (
            f"Use {' or '.join(held)}." if held else "It takes a circumstance, aid or a feature."
        )
        raise Refused("no-ground", f"{seat} has no such ground to add to this roll. {advice}")
    pool = POOL_OF[state.side_of(seat)]
    if not state.pool(pool):
        raise Refused("pool-empty", f"The {pool.title()} pool has no dice left. Play on without.")
    ground = command.ground or held[0]
    feature = feature_of(state, roll, seat) if ground == "feature" else None
    step.emit(e.DieAdded(by=seat, roll=roll.roll, pool=pool, ground=ground, feature=feature))
    throw(step, command, Toss(seat, "pool", (D10,), roll))


@handles(c.Pass)
def pass_(step: Step, command: c.Pass) -> None:
    roll = movable_roll(step.state, command)
    seat = acting_seat(step.state, command.by, command.for_)
    require_phase(roll, "adding")
    if seat not in roll.waiting_on:
        raise Refused(
            "not-allowed",
            f"Roll {roll.roll} is not waiting on {seat}. Leave it to {', '.join(roll.waiting_on)}.",
        )
    step.emit(e.SeatPassed(by=command.by, roll=roll.roll, for_=command.for_))


@handles(c.Close)
def close(step: Step, command: c.Close) -> None:
    roll = _pool_roll(step.state, command)
    require_phase(roll, "adding")
    step.emit(e.WindowShut(roll=roll.roll, by=command.by, on=roll.waiting_on))


@handles(c.Discard)
def discard(step: Step, command: c.Discard) -> None:
    state = step.state
    roll = _pool_roll(state, command)
    seat = acting_seat(state, command.by, command.for_, own_choice=True)
    require_phase(roll, "discarding")
    extra = discards_due(roll)[0]
    if seat != extra.by:
        raise Refused("not-allowed", f"Discards go in the order thrown. Wait for {extra.by}.")
    die = _named_die(roll, command)
    step.emit(
        e.DieDiscarded(
            by=command.by,
            roll=roll.roll,
            die=die,
            face=roll.dice[die],
            to=OPPOSITE[roll.in_flight[0]] if extra.purpose == "pool" else None,
            for_=command.for_,
        )
    )
    # The last discard and the balancing are one step, so that a passing ten cannot be spent.
    left = tuple([index for index in roll.in_play if index != die])
    if len(left) == 2:
        settle(step, roll, left)


def discards_due(roll: OpenRoll) -> tuple[e.DiceThrown, ...]:
    """The extra dice whose throwers have yet to discard, in order."""
    return roll.throws[1 + len(roll.discarded) :]


def can_inspire(state: State, roll: OpenRoll) -> bool:
    if roll.inspired or not state.inspiration or not state.options.inspiration:
        return False
    return state.known_as(roll.character) in state.inspiration


def skips_wait(state: State, roll: OpenRoll, faces: tuple[int, ...]) -> bool:
    """Whether a roller who has something to spend is not waited on."""
    return state.options.skip_when_winning and bool(_succeeds(state, roll, faces))


def waited_on(state: State, roll: OpenRoll) -> tuple[str, ...]:
    """The seats that hold a roll's window open."""
    anyone, roller = is_open_to_others(state, roll), roll.seat
    seats: tuple[str, ...] = ()
    for seat in state.seats:
        if (
            (anyone or seat.name == roller)
            and not seat.away
            and seat.name not in roll.passed
            and _can_act(state, roll, seat.name)
            and _wants_to_be_asked(state, roll, seat)
        ):
            seats += (seat.name,)
    return seats


def _can_act(state: State, roll: OpenRoll, seat: str) -> bool:
    if seat == roll.seat:
        if state.ten_dice == roll.side:
            return True
        if can_inspire(state, roll) and not skips_wait(state, roll, roll.dice):
            return True
    if not grounds(state, roll, seat) or _has_added(roll, seat):
        return False
    return state.pool(POOL_OF[state.side_of(seat)]) > 0


def _wants_to_be_asked(state: State, roll: OpenRoll, seat: Seat) -> bool:
    if seat.wait != "when-losing":
        return seat.wait == "always"
    return _succeeds(state, roll, roll.dice) != (state.side_of(seat.name) == roll.side)


def _succeeds(state: State, roll: OpenRoll, faces: tuple[int, ...]) -> bool | None:
    """None if nobody can say. Only the public terms are read, so a hidden DC is never betrayed."""
    if len(faces) > 2:
        return None
    system = state.system(roll)
    shift = shift_for(state, roll.side) if system.pools else 0
    degree = system.shifted(shift).read(reckoned(roll), state.options, faces).degree
    return None if degree is None else succeeds(degree)


def _has_added(roll: OpenRoll, seat: str) -> bool:
    return seat in map(_BY, roll.adds)


def _pool_roll(state: State, command: c.OnRoll) -> OpenRoll:
    roll = movable_roll(state, command)
    if not state.system(roll).pools:
        raise Refused(
            "not-allowed",
            f"A {roll.terms.system} roll takes no pool dice. Ask `legal` what it does take.",
        )
    return roll


def _named_die(roll: OpenRoll, command: c.Discard) -> int:
    if (command.die is None) == (command.face is None):
        raise Refused("bad-command", "Name what to discard by either `die` or `face`.")
    for die in roll.in_play:
        if die == command.die or roll.dice[die] == command.face:
            return die
    left = ", ".join(f"die {die} (a {roll.dice[die]})" for die in roll.in_play)
    raise Refused("bad-command", f"That die is not on the table. Discard one of: {left}.")
