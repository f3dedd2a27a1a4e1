"""Witnessed throws, and secrets sealed and revealed."""

from collections.abc import Sequence

from attrs import evolve, frozen

from wealwoe.commands import Command
from wealwoe.events.base import Event, event
from wealwoe.events.rolls import DiceThrown
from wealwoe.field_types import Digest, Faces, Grade, Modifier, Name, Number, Prose, Purpose, Text


@event(56, "throw-requested")
@frozen(kw_only=True, eq=False, repr=False)
class ThrowRequested(Event):
    """The host committed to a secret for a throw, and waits for the witness's nonce.

    `throw` is this record's seq. A throw that belongs to no roll carries the command to finish.
    """

    by: Name
    throw: Number
    purpose: Purpose
    sides: Faces
    label: Text
    witness: Name
    commitment: Digest
    roll: Number | None = None
    for_: Name | None = None
    command: Command | None = None


@event(57, "throw-witnessed")
@frozen(kw_only=True, eq=False, repr=False)
class ThrowWitnessed(Event):
    """The nonce came, and the host showed its secret, unless the roll is hidden."""

    by: Name
    throw: Number
    nonce: Digest
    secret: Digest | None = None
    roll: Number | None = None


@event(58, "throw-abandoned")
@frozen(kw_only=True, eq=False, repr=False)
class ThrowAbandoned(Event):
    """A pending throw was given up: by the GM, or by the host, which had lost its secret."""

    throw: Number
    reason: Prose
    by: Name | None = None
    roll: Number | None = None


@event(59, "dice-sealed")
@frozen(kw_only=True, eq=False, repr=False)
class DiceSealed(Event):
    """A hidden roll's dice landed, and only their seal is public. `source` is their own grade."""

    by: Name
    roll: Number
    sides: Faces
    seal: Digest
    source: Grade
    grade: Grade = "sealed"
    for_: Name | None = None


@event(60, "dice-revealed")
@frozen(kw_only=True, eq=False, repr=False)
class DiceRevealed(Event):
    """A hidden roll's dice were published. A witnessed throw's salt is the host's secret."""

    by: Name
    roll: Number
    seat: Name
    sides: Faces
    faces: Faces
    grade: Grade
    salt: Digest


@event(68, "dice-continued")
@frozen(kw_only=True, eq=False, repr=False)
class DiceContinued(Event):
    """The rest of the witnessed or revealed dice just before: those that could not be foreseen."""

    roll: Number
    sides: Faces
    faces: Faces


@event(61, "dc-revealed")
@frozen(kw_only=True, eq=False, repr=False)
class DcRevealed(Event):
    """A hidden DC was published."""

    by: Name
    roll: Number
    dc: Modifier
    salt: Digest


@event(62, "secret-lost")
@frozen(kw_only=True, eq=False, repr=False)
class SecretLost(Event):
    """The host no longer has a roll's secret, so it stays sealed for ever."""

    by: Name
    roll: Number


def whole_throws(events: Sequence[Event]) -> Sequence[Event]:
    """The events, with each throw that was continued as one."""
    if DiceContinued not in map(type, events):
        return events
    joined: list[Event] = []
    for each in events:
        first = joined[-1] if joined and type(each) is DiceContinued else None
        if isinstance(each, DiceContinued) and isinstance(first, DiceThrown | DiceRevealed):
            sides, faces = first.sides + each.sides, first.faces + each.faces
            joined[-1] = evolve(first, sides=sides, faces=faces)
        else:
            joined.append(each)
    return joined
