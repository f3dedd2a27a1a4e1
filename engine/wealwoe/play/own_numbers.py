"""What a called player may bring to their own throw."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.play.filling import filled
from wealwoe.play.formulas import spelled_out
from wealwoe.play.step import Step, find_roll
from wealwoe.state import OpenRoll, Result, State
from wealwoe.systems.checks import check_terms
from wealwoe.terms import Terms


def give_numbers(step: Step, command: c.Throw, roll: OpenRoll) -> OpenRoll:
    state, terms = step.state, roll.terms
    new_use = command.use and command.use.casefold() != (terms.use or "").casefold()
    if command.modifier not in (None, terms.modifier) or new_use:
        terms = _with_modifier(state, command, roll)
    if command.favorable > terms.favorable or command.unfavorable > terms.unfavorable:
        if command.by != state.gm and not state.options.player_circumstances:
            raise Refused(
                "not-allowed",
                "At this table only the GM sets circumstances. Ask for another `call`.",
            )
        terms = evolve(
            terms,
            favorable=terms.favorable or command.favorable,
            unfavorable=terms.unfavorable or command.unfavorable,
        )
    if terms == roll.terms:
        return roll
    if roll.throws or roll.fixed:
        raise Refused("wrong-phase", f"Roll {roll.roll} has its pair. Ask the GM to `amend` it.")
    system = state.system(roll)
    check_terms(system, terms, state.options, contest=in_contest(state, roll, terms))
    step.emit(e.NumbersGiven(by=command.by, roll=roll.roll, terms=terms, for_=command.for_))
    return find_roll(state, roll.roll)


def in_contest(state: State, roll: OpenRoll | Result, terms: Terms) -> bool:
    # Target dice with no target are one half of a contest, even if the other was cancelled.
    contest = state.contest_of(roll.roll) is not None or (
        state.system(roll).target_dice and (terms.dc, terms.td) == (None, None)
    )
    return contest and not terms.dc_seal


def _with_modifier(state: State, command: c.Throw, roll: OpenRoll) -> Terms:
    terms = roll.terms
    if not roll.modifier_open:
        raise Refused(
            "not-allowed",
            f"Roll {roll.roll} was called at {terms.modifier:+}. "
            "Throw it so, or ask the GM to `amend` it.",
        )
    if command.use:
        # All else is the call's: its kind, its advantage, and the traits that it took or left.
        asked = Terms(system=terms.system, as_=terms.as_, use=command.use)
        own = filled(state, roll.seat, evolve(asked, as_=None) if terms.as_ == roll.seat else asked)
        terms = evolve(
            terms,
            use=own.use,
            label=terms.label or own.label,
            modifier=own.modifier,
            bonus=terms.bonus or own.bonus,
            damage=terms.damage or own.damage,
        )
        terms = spelled_out(terms, state.options)
    return terms if command.modifier is None else evolve(terms, modifier=command.modifier)
