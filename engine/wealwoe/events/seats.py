"""The table and its seats, and what is done to the record itself."""

from attrs import frozen

from wealwoe.events.base import Event, event
from wealwoe.field_types import Digest, Grade, Name, Number, Prose, RulesId, Scope, TableId, Wait
from wealwoe.terms import ImportedRoll, Options


@event(1, "table-started")
@frozen(kw_only=True, eq=False, repr=False)
class TableStarted(Event):
    """The table opened, with `by` as its GM."""

    by: Name
    table: TableId
    rules_version: Number
    rules: RulesId
    options: Options


@event(66, "rules-upgraded")
@frozen(kw_only=True, eq=False, repr=False)
class RulesUpgraded(Event):
    """This record, and those after it, are played by a later version of the rules.

    It is its record's last event.
    """

    rules_version: Number


@event(67, "options-set")
@frozen(kw_only=True, eq=False, repr=False)
class OptionsSet(Event):
    """The GM changed the table's default system or its options, which now stand like this."""

    by: Name
    rules: RulesId
    options: Options


@event(2, "key-declared")
@frozen(kw_only=True, eq=False, repr=False)
class KeyDeclared(Event):
    """The host named the public key that signs its receipts."""

    by: Name
    key: Digest


@event(3, "seat-joined")
@frozen(kw_only=True, eq=False, repr=False)
class SeatJoined(Event):
    """A player joined."""

    by: Name


@event(4, "seat-left")
@frozen(kw_only=True, eq=False, repr=False)
class SeatLeft(Event):
    """A player went away. `awaited` says that a roll, vote or throw was waiting on them."""

    by: Name
    seat: Name
    awaited: bool = False


@event(5, "seat-returned")
@frozen(kw_only=True, eq=False, repr=False)
class SeatReturned(Event):
    """A player came back."""

    by: Name
    seat: Name


@event(86, "seat-vacated")
@frozen(kw_only=True, eq=False, repr=False)
class SeatVacated(Event):
    """A player gave up their seat, or was removed. What is held in its name waits for them."""

    by: Name
    seat: Name


@event(87, "seat-renamed")
@frozen(kw_only=True, eq=False, repr=False)
class SeatRenamed(Event):
    """A seat got a display name, or lost it."""

    by: Name
    seat: Name
    name: Name | None = None


@event(88, "table-handed-over")
@frozen(kw_only=True, eq=False, repr=False)
class TableHandedOver(Event):
    """`to` became the GM, and `by` a player. No undo reaches back past this."""

    by: Name
    to: Name


@event(6, "wait-preferred")
@frozen(kw_only=True, eq=False, repr=False)
class WaitPreferred(Event):
    """A seat said when windows should wait on it."""

    by: Name
    wait: Wait


@event(7, "feature-granted")
@frozen(kw_only=True, eq=False, repr=False)
class FeatureGranted(Event):
    """A seat gained a standing ground to add."""

    by: Name
    seat: Name
    feature: Name
    on: Scope


@event(8, "feature-revoked")
@frozen(kw_only=True, eq=False, repr=False)
class FeatureRevoked(Event):
    """A seat lost a granted feature."""

    by: Name
    seat: Name
    feature: Name


@event(63, "command-undone")
@frozen(kw_only=True, eq=False, repr=False)
class CommandUndone(Event):
    """The game went back to how it was before `record`. Seats and roll numbers stayed."""

    by: Name
    record: Number
    reason: Prose


@event(64, "note-written")
@frozen(kw_only=True, eq=False, repr=False)
class NoteWritten(Event):
    """A seat wrote a line into the log."""

    by: Name
    text: Prose


@event(65, "roll-imported")
@frozen(kw_only=True, eq=False, repr=False)
class RollImported(Event):
    """A roll from another tool was recorded."""

    by: Name
    imported: ImportedRoll
    grade: Grade = "imported"
