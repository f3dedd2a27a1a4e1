"""Commands that are about the log more than the game: undo, notes, imports and the host's key."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.play.handlers import handles
from wealwoe.play.people import require_seated
from wealwoe.play.step import Step
from wealwoe.play.witnessing import require_no_pending_throw


@handles(c.Undo)
def undo(step: Step, command: c.Undo) -> None:
    state = step.state
    require_no_pending_throw(state)
    if not state.earlier:
        raise Refused(
            "wrong-phase",
            f"There is nothing left to undo (it reaches back {limits.UNDOS} commands). "
            "Use `amend` or `adjust` instead.",
        )
    record = state.earlier[-1].seq + 1
    if command.record not in (None, record):
        raise Refused(
            "conflict",
            f"An undo would now take back record {record}, not {command.record}. "
            "Look again, then decide.",
        )
    require_seated(state, state.earlier[-1].open)
    step.emit(e.CommandUndone(by=command.by, record=record, reason=command.reason))


@handles(c.Note)
def note(step: Step, command: c.Note) -> None:
    step.emit(e.NoteWritten(by=command.by, text=command.text))


@handles(c.ImportRoll)
def import_roll(step: Step, command: c.ImportRoll) -> None:
    step.emit(e.RollImported(by=command.by, imported=command.imported))


@handles(c.DeclareKey)
def declare_key(step: Step, command: c.DeclareKey) -> None:
    if command.key == step.state.key:
        raise Refused("wrong-phase", "That key is already this table's. Just sign with it.")
    step.emit(e.KeyDeclared(by=command.by, key=command.key))
