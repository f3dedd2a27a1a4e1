"""Opening a roll, helping with it, and its first throw."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.frozen import copier, evolve, maker
from wealwoe.play import groups
from wealwoe.play.filling import check_formula, filled, named_sheet
from wealwoe.play.formulas import require_safe, spelled_out
from wealwoe.play.handlers import handles
from wealwoe.play.helping import held_up_by, is_attempt
from wealwoe.play.own_numbers import give_numbers
from wealwoe.play.step import (
    Step,
    acting_seat,
    movable_roll,
    named_player,
    named_seat,
    require_phase,
    require_roller,
    require_room,
)
from wealwoe.play.throws import base_toss, throw
from wealwoe.state import OpenRoll, State
from wealwoe.systems.checks import check_terms, first_gm_field
from wealwoe.systems.contest import shared_system
from wealwoe.systems.plain import PLAIN
from wealwoe.systems.registry import system_of
from wealwoe.terms import Terms

_terms_of = copier(Terms, but=("system", "as_", "given"))
_roll_called = maker(e.RollCalled)


@handles(c.Call)
def call(step: Step, command: c.Call) -> None:
    state, seats = step.state, command.seats
    if seats and command.seat != seats[0]:
        raise Refused("bad-command", "With `seats`, `seat` is the first of them. Name all there.")
    if len(set(seats)) < len(seats):
        raise Refused("bad-command", "`seats` names a seat twice. Name each once.")
    for seat in seats or (command.seat,):
        named_seat(state, seat)
    if not seats:
        open_roll(step, command.by, command.seat, command)
        return
    # Whoever lacks the saved roll makes the same kind of roll as those who have it.
    own = {seat: filled(state, seat, command, lenient=True) for seat in seats}
    model = next((terms for terms in own.values() if terms.use), command)
    for seat, terms in own.items():
        if not terms.use and terms.kind != model.kind:
            own[seat] = filled(state, seat, evolve(command, kind=model.kind), lenient=True)
    groups.link(step, command.by, [open_roll(step, command.by, *each) for each in own.items()])


@handles(c.Roll)
def roll(step: Step, command: c.Roll) -> None:
    state = step.state
    if command.by != state.gm:
        if not state.options.player_rolls:
            raise Refused("not-allowed", "At this table the GM calls every roll. Ask for a `call`.")
        if command.as_:
            _require_own_character(state, command.by, command.as_)
    if command.count is None:
        _throw_base(step, command, open_roll(step, command.by, command.by, command, at_once=True))
    elif command.by != state.gm:
        raise Refused("not-allowed", "Only the GM rolls for several at once. Leave out `count`.")
    else:
        rolls = [
            open_roll(step, command.by, command.by, command, at_once=True, nth=nth + 1)
            for nth in range(command.count)
        ]
        groups.link(step, command.by, rolls, together=True)
        groups.throw_together(step, command, rolls)


@handles(c.Dice)
def dice(step: Step, command: c.Dice) -> None:
    if command.as_ and command.by != step.state.gm:
        _require_own_character(step.state, command.by, command.as_)
    terms = Terms(
        system=PLAIN.id,
        as_=command.as_,
        formula=command.formula,
        label=command.label,
        hidden=command.hidden,
    )
    _throw_base(step, command, open_roll(step, command.by, command.by, terms, at_once=True))


@handles(c.Throw)
def throw_called(step: Step, command: c.Throw) -> None:
    called = movable_roll(step.state, command)
    require_roller(called, acting_seat(step.state, command.by, command.for_))
    require_phase(called, "called")
    _throw_base(step, command, give_numbers(step, command, called), command.for_)


@handles(c.Contest)
def contest(step: Step, command: c.Contest) -> None:
    state = step.state
    sides = (command.first, command.second)
    for side in sides:
        named_seat(state, side.seat)
    system = shared_system(command.first.system, command.second.system)
    first, second = [
        open_roll(step, command.by, side.seat, evolve(side, system=system), contest=True)
        for side in sides
    ]
    tie = command.tie or state.system(first).default_tie(first.side, second.side)
    step.emit(e.ContestOpened(by=command.by, first=first.roll, second=second.roll, tie=tie))


@handles(c.Aid)
def aid(step: Step, command: c.Aid) -> None:
    called = movable_roll(step.state, command)
    if "helpers" not in step.state.system(called).uses:
        raise Refused("not-allowed", f"A {called.terms.system} roll has no helpers. Roll your own.")
    require_phase(called, "called")
    if command.by in called.terms.helpers:
        raise Refused("not-allowed", f"{command.by} is already helping. Wait for the throw.")
    check_helper(step.state, called.seat, command.by)
    step.emit(e.HelperJoined(by=command.by, roll=called.roll))


@handles(c.Withdraw)
def withdraw(step: Step, command: c.Withdraw) -> None:
    called = movable_roll(step.state, command)
    if command.by not in called.terms.helpers:
        raise Refused("not-allowed", f"{command.by} is not helping with roll {called.roll}.")
    require_phase(called, "called")
    step.emit(e.HelperLeft(by=command.by, roll=called.roll))


def check_helper(state: State, roller: str, helper: str) -> None:
    named_player(state, helper, "a helper")
    if roller in (state.gm, helper):
        raise Refused("not-allowed", "Aid is for another player's roll. Leave that helper out.")
    for own in state.open:
        if own.seat == helper and not own.throws and is_attempt(own.terms):
            raise Refused(
                "not-allowed",
                f"{helper} has roll {own.roll} of their own to throw. Finish that before helping.",
            )


def sorted_helpers(helpers: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(helpers)) < len(helpers):
        raise Refused("bad-command", "`helpers` names a seat twice. Name each once.")
    return tuple(sorted(helpers))


def require_free_hands(state: State, roll: OpenRoll) -> None:
    if aided := held_up_by(state, roll):
        raise Refused(
            "not-allowed",
            f"{roll.seat} is helping with roll {aided.roll}. Wait until that has settled.",
        )


def _require_own_character(state: State, seat: str, character: str) -> None:
    if character == seat:
        return
    if sheet := named_sheet(state, character, seat):
        player = sheet.seat or state.gm
    else:
        player = character if state.seat(character) else dict(state.characters).get(character, seat)
    if player != seat:
        raise Refused(
            "not-allowed", f"{character} is played by {player}. Ask the GM to `call` this roll."
        )


def open_roll(
    step: Step,
    by: str,
    seat: str,
    given: Terms,
    *,
    contest: bool = False,
    at_once: bool = False,
    nth: int = 0,
) -> OpenRoll:
    """`nth` tells apart several of one kind."""
    state = step.state
    gm_field = first_gm_field(given)
    if gm_field and by != state.gm and state.options.player_circumstances:
        gm_field = first_gm_field(evolve(given, favorable=False, unfavorable=False))
    if state.cast or given.use:
        given = filled(state, seat, given)
    if nth:
        given = evolve(given, as_=groups.numbered(given.as_ or "Foe", nth))
    terms = _terms_of(given, given.system or system_of(state.rules), given.as_ or seat, ())
    if terms.hidden_dc is not None:
        raise Refused("bad-command", "A hidden DC is sealed before it is recorded. Use a `Table`.")
    system = state.systems.of(terms, state.next_roll)
    terms = system.completed(terms)
    if (terms.formula or terms.bonus) and state.rules_version >= 2:
        terms = spelled_out(terms, state.options)
    check_terms(system, terms, state.options, contest=contest)
    if terms.formula and (terms.hidden or not at_once):
        require_safe(terms, state.options)
    if terms.damage:
        check_formula(state, terms.damage)
    if gm_field:
        if by != state.gm:
            field = "hidden_dc" if gm_field == "dc_seal" else gm_field
            raise Refused("not-allowed", f"Only the GM sets `{field}`. Ask for a `call`.")
        terms = _check_gm_fields(state, seat, terms)
    require_room(len(state.open), limits.OPEN_ROLLS, "open rolls", "Finish or `cancel` one.")
    at_zero = not (at_once or terms.modifier) and "modifier" in given.given
    step.emit(_roll_called(by=by, roll=state.next_roll, seat=seat, terms=terms, at_zero=at_zero))
    return state.open[-1]


def _check_gm_fields(state: State, seat: str, terms: Terms) -> Terms:
    if terms.target is not None:
        named_player(state, terms.target, "the target")
    for named, _ in terms.features:
        named_seat(state, named)
    for helper in terms.helpers:
        check_helper(state, seat, helper)
    if terms.hidden or terms.dc_seal:
        require_room(len(state.unrevealed), limits.UNREVEALED, "secrets", "`reveal` some first.")
    return evolve(terms, helpers=sorted_helpers(terms.helpers)) if terms.helpers else terms


def _throw_base(step: Step, command: c.Throwing, roll: OpenRoll, for_: str | None = None) -> None:
    state = step.state
    if len(state.open) > 1:
        require_free_hands(state, roll)
    throw(step, command, base_toss(state, command.by, roll, for_))
