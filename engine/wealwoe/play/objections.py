"""Objections, which need only that the roll was once called."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.play.handlers import handles
from wealwoe.play.step import Step, which_rolls


@handles(c.Objection)
def raise_objection(step: Step, command: c.Objection) -> None:
    _check(step, command, "An objection")
    step.emit(e.ObjectionRaised(by=command.by, roll=command.roll, text=command.text))


@handles(c.AnswerObjection)
def answer_objection(step: Step, command: c.AnswerObjection) -> None:
    _check(step, command, "An answer")
    step.emit(e.ObjectionAnswered(by=command.by, roll=command.roll, text=command.text))


def _check(step: Step, command: c.Objection | c.AnswerObjection, what: str) -> None:
    if command.roll >= step.state.next_roll:
        raise Refused("no-such-roll", f"There is no roll {command.roll}. {which_rolls(step.state)}")
    # Not `isprintable`, whose answer changes with the version of Unicode.
    if not command.text.translate(_INVISIBLE).strip():
        raise Refused("bad-command", f"{what} cannot be blank. Say it in `text`.")


_INVISIBLE = dict.fromkeys([*range(0x20), 0xAD, *range(0x200B, 0x2010), 0x2060, 0xFEFF])
