"""The table and its seats, and what is done to the record itself."""

from attrs import frozen

from wealwoe.events.event import Event
from wealwoe.field_types import (
    Digest,
    Grade,
    Name,
    Number,
    Prose,
    RulesName,
    Scope,
    TableId,
    Wait,
)
from wealwoe.terms import ImportedRoll, Options


@frozen(kw_only=True, repr=False)
class TableStarted(Event):
    """The table opened, with `by` as its GM."""

    by: Name
    table: TableId
    rules_version: Number
    rules: RulesName
    options: Options


@frozen(kw_only=True, repr=False)
class KeyDeclared(Event):
    """The host named the public key that signs its receipts."""

    by: Name
    key: Digest


@frozen(kw_only=True, repr=False)
class SeatJoined(Event):
    """A player joined."""

    by: Name


@frozen(kw_only=True, repr=False)
class SeatLeft(Event):
    """A player went away. `awaited` says that a roll, vote or throw was waiting on them."""

    by: Name
    seat: Name
    awaited: bool = False


@frozen(kw_only=True, repr=False)
class SeatReturned(Event):
    """A player came back."""

    by: Name
    seat: Name


@frozen(kw_only=True, repr=False)
class WaitPreferred(Event):
    """A seat said when windows should wait on it."""

    by: Name
    wait: Wait


@frozen(kw_only=True, repr=False)
class FeatureGranted(Event):
    """A seat gained a standing ground to add."""

    by: Name
    seat: Name
    feature: Name
    on: Scope


@frozen(kw_only=True, repr=False)
class FeatureRevoked(Event):
    """A seat lost a granted feature."""

    by: Name
    seat: Name
    feature: Name


@frozen(kw_only=True, repr=False)
class CommandUndone(Event):
    """The game went back to how it was before `record`. Seats and roll numbers stayed."""

    by: Name
    record: Number
    reason: Prose


@frozen(kw_only=True, repr=False)
class NoteWritten(Event):
    """A seat wrote a line into the log."""

    by: Name
    text: Prose


@frozen(kw_only=True, repr=False)
class RollImported(Event):
    """A roll from another tool was recorded."""

    by: Name
    imported: ImportedRoll
    grade: Grade = "imported"
