"""Making and changing a character."""

from typing import Any

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.characters import SavedRoll, Sheet
from wealwoe.errors import Refused
from wealwoe.field_types import Fillable
from wealwoe.frozen import evolve
from wealwoe.play.filling import check_saved, named_sheet
from wealwoe.play.handlers import handles
from wealwoe.play.step import Step, require_room
from wealwoe.state import State

TRAITS: tuple[Fillable, ...] = ("luck", "halfling", "evasion", "features")


@handles(c.Character)
def character(step: Step, command: c.Character) -> None:
    state, by = step.state, command.by
    if (command.hidden or command.seal) and by != state.gm:
        raise Refused("not-allowed", "Only the GM's characters can be hidden. Leave out `hidden`.")
    if command.hidden:
        raise Refused("bad-command", "A hidden character is sealed first. Use a `Table`.")
    old = addressed(state, command)
    if command.remove and old:
        step.emit(e.CharacterRemoved(by=by, number=old.number))
        return
    if old is None:
        require_room(len(state.cast), limits.CHARACTERS, "characters", "Remove one first.")
    if command.seal:
        require_hideable(old)
        new = Sheet(number=old.number if old else state.seq, seal=command.seal)
    else:
        new = changed(state, old or Sheet(number=state.seq, seat=_owner(state, by)), command)
    step.emit(e.CharacterSet(by=by, sheet=new))


def addressed(state: State, command: c.Character) -> Sheet | None:
    """The character that a command changes, or None if it makes one."""
    if command.number is not None:
        old = state.sheet(command.number)
    elif command.name is not None:
        old = named_sheet(state, command.name, command.by)
    elif command.seal:
        old = None
    else:
        raise Refused("bad-command", "Give the character's `name`, or its `number`.")
    if old is None and (command.number or command.remove or command.rename):
        which = command.number or repr(command.name)
        raise Refused("bad-command", f"There is no character {which}. Ask for the `state`.")
    if old and command.by not in (old.seat, state.gm):
        raise Refused(
            "not-allowed",
            f"{old.name or 'That character'} is played by {old.seat or state.gm}. "
            "Leave it to them, or choose another name.",
        )
    return old


def require_hideable(sheet: Sheet | None) -> None:
    if sheet and sheet.seat:
        raise Refused(
            "not-allowed", f"{sheet.name} is played by {sheet.seat}. Only the GM's can be hidden."
        )


def changed(state: State, old: Sheet, command: c.Character) -> Sheet:
    """A sheet as a command leaves it, unsealed."""
    given: dict[str, Any] = {t: v for t in TRAITS if (v := getattr(command, t)) is not None}
    if command.luck not in (None, old.luck):
        given["luck_spent"] = 0
    if command.seat is not None:
        if command.by not in (command.seat, state.gm):
            raise Refused("not-allowed", "Only the GM gives a character to another seat.")
        given["seat"] = _owner(state, command.seat)  # it may have yet to join
    name = command.rename or (command.number and command.name) or old.name or command.name or ""
    new = evolve(old, name=name, rolls=_rolls(state, old, command), seal=None, **given)
    if (new.name, new.seat) != (old.name, old.seat):
        _check_name(state, old, new, command.by)
    if not new.name.strip():
        raise Refused("bad-command", "Give the character a `name`.")
    return new


def _owner(state: State, seat: str) -> str | None:
    return None if seat == state.gm else seat


def _rolls(state: State, old: Sheet, command: c.Character) -> tuple[tuple[str, SavedRoll], ...]:
    rolls = {name.casefold(): (name, roll) for name, roll in old.rolls}
    for name, roll in command.rolls:
        if roll is None:
            rolls.pop(name.casefold(), None)
        else:
            check_saved(state, name, roll)
            rolls[name.casefold()] = name, roll
    if len(rolls) > limits.SAVED_ROLLS:
        raise Refused(
            "not-allowed", f"A character can have {limits.SAVED_ROLLS} rolls at most. Drop one."
        )
    return tuple(sorted(rolls.values(), key=lambda saved: saved[0]))


def _check_name(state: State, old: Sheet, new: Sheet, by: str) -> None:
    seat, others = new.seat or state.gm, [s for s in state.cast if s.number != new.number]
    holders = [s.seat or state.gm for s in others if s.name.casefold() == new.name.casefold()]
    if state.seat(new.name) and new.name != seat:
        holders.append(new.name)
    if by != state.gm and (player := dict(state.characters).get(new.name, by)) != by:
        holders.append(player)
    if holders:
        raise Refused("not-allowed", f"The name {new.name!r} is {holders[0]}'s. Choose another.")
    if new.seat and sum(s.seat == new.seat for s in others) >= limits.SEAT_CHARACTERS:
        raise Refused(
            "not-allowed",
            f"A player can have {limits.SEAT_CHARACTERS} characters at most. Remove one first.",
        )
    for roll in state.open:
        # Its inspiration would be left behind under the old name.
        if roll.character == old.name != new.name:
            raise Refused(
                "wrong-phase", f"{old.name} has roll {roll.roll} open. Rename them after that."
            )
