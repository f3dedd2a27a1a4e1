"""Several rolls as one: thrown together, and counted once they are all in."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.play.step import Step
from wealwoe.play.throws import Toss, base_toss, fall, land, throw
from wealwoe.state import Group, OpenRoll, State
from wealwoe.systems.plain import formula_of


def numbered(name: str, number: int) -> str:
    suffix = f" {number}"
    return name[: limits.NAME - len(suffix)] + suffix


def link(step: Step, by: str, rolls: list[OpenRoll], **kind: bool) -> None:
    step.emit(e.GroupOpened(by=by, first=rolls[0].roll, last=rolls[-1].roll, **kind))


def throw_together(step: Step, how: c.Throwing, rolls: list[OpenRoll]) -> None:
    """One throw, shared out in order. But a witness answers for each roll in turn.

    Each then has its own commitment, and can be proved or kept hidden without the others.
    """
    state = step.state
    for roll in rolls:
        formula = formula_of(roll.terms, state.options)
        if formula and not formula.fixed:
            raise Refused(
                "bad-command",
                "Dice that explode or are rerolled cannot be thrown for several at once. "
                "Use another formula.",
            )
    if how.witness is not None:
        for roll in rolls:
            if not throw(step, how, _toss(state, roll)) and _is_pending(state, roll):
                return
        return
    tosses = [_toss(state, roll) for roll in rolls]
    sides = tuple(size for toss in tosses for size in toss.sides)
    if len(sides) > limits.DICE:
        raise Refused("bad-command", f"A throw has {limits.DICE:,} dice at most. Roll for fewer.")
    _, faces, grade = fall(step, how, Toss(state.gm, "base", sides))
    for toss in tosses:
        land(step, toss, toss.sides, faces[: len(toss.sides)], grade)
        faces = faces[len(toss.sides) :]


def rest_of(state: State, toss: Toss) -> list[OpenRoll]:
    """The rolls that were to be thrown together with this one, and have yet to be."""
    group = state.group_of(toss.roll.roll) if toss.roll and toss.purpose == "base" else None
    if not (toss.roll and group and group.together and toss.by == state.gm):
        return []
    return [
        roll
        for roll in state.open
        if toss.roll.roll < roll.roll <= group.last
        and not (roll.throws or roll.fixed or _is_pending(state, roll))
    ]


def count(step: Step, group: Group) -> None:
    known = [result.good for result in group.results]
    if not known or None in known:
        return
    counted = e.GroupCounted(
        first=group.first, last=group.last, successes=known.count(True), rolls=len(known)
    )
    if counted != group.counted:
        step.emit(counted)


def _toss(state: State, roll: OpenRoll) -> Toss:
    return base_toss(state, state.gm, roll, None if roll.seat == state.gm else roll.seat)


def _is_pending(state: State, roll: OpenRoll) -> bool:
    return any(pending.roll == roll.roll for pending in state.throws)
