"""Portent: a pair thrown ahead, and put in place of a roll."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.play.handlers import finishes, handles
from wealwoe.play.rolls import require_free_hands
from wealwoe.play.settling import settle_fixed
from wealwoe.play.step import Step, find_roll, movable_roll, require_phase, require_room
from wealwoe.play.throws import Toss, throw
from wealwoe.systems.two_d10 import PAIR


@handles(c.Foresee)
def foresee(step: Step, command: c.Foresee) -> None:
    held = sum(portent.by == command.by for portent in step.state.portents)
    require_room(held, limits.PORTENTS, "portents for one seat", "Use one first.")
    if thrown := throw(step, command, Toss(command.by, "portent", PAIR, command=command)):
        hold(step, command, thrown)


@finishes(c.Foresee)
def hold(step: Step, command: c.Foresee, thrown: e.DiceThrown) -> None:
    step.emit(e.PortentHeld(by=command.by, pair=thrown.faces, grade=thrown.grade))


@handles(c.Portent)
def portent(step: Step, command: c.Portent) -> None:
    state = step.state
    roll = movable_roll(state, command)
    if not state.system(roll).doubles or roll.terms.hidden:
        raise Refused("not-allowed", "A portent replaces two d10s thrown in the open. Save it.")
    require_phase(roll, "called")
    if roll.fixed:
        raise Refused(
            "wrong-phase", f"Roll {roll.roll} has its pair, and waits only for its bonus."
        )
    require_free_hands(state, roll)
    held = [portent for portent in state.portents if portent.by == command.by]
    if not held:
        raise Refused("not-allowed", f"{command.by} holds no portent. `foresee` one first.")
    named = [p for p in held if command.pair is None or sorted(p.pair) == sorted(command.pair)]
    if len({tuple(sorted(portent.pair)) for portent in named}) != 1:
        pairs = ", ".join(str(list(portent.pair)) for portent in held)
        raise Refused("bad-command", f"Name the `pair` to use. {command.by} holds {pairs}.")
    used = named[0]
    step.emit(e.PortentUsed(by=command.by, roll=roll.roll, pair=used.pair, grade=used.grade))
    settle_fixed(step, find_roll(state, roll.roll))
