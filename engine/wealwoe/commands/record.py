"""Mending mistakes, and writing into the log."""

from attrs import field, frozen

from wealwoe.commands.base import Addresses, Sent, command
from wealwoe.field_types import Modifier, Names, Number, PoolSize, Prose
from wealwoe.terms import ImportedRoll


@command(22, "cancel", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Cancel(Addresses):
    """GM: drop an open roll. Its dice in flight return to their own pools."""

    reason: Prose


@command(23, "amend", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Amend(Addresses):
    """GM: correct a roll's DC, its modifier or, before the throw, its helpers.

    A settled roll must be named.
    """

    reason: Prose
    dc: Modifier | None = None
    modifier: Modifier | None = None
    helpers: Names | None = None


@command(32, "adjust", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Adjust(Sent):
    """GM: correct the pools, while no dice are in flight."""

    weal: PoolSize
    reason: Prose


@command(33, "undo", sender="gm", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Undo(Sent):
    """GM: put the game back to before its latest command, which stays in the log."""

    reason: Prose
    #: It is a `conflict` if this is not the record that would be taken back.
    record: Number | None = field(default=None, metadata={"since": 2})


@command(44, "note", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Note(Sent):
    """Write a line into the log."""

    text: Prose


@command(45, "import", sender="gm", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class ImportRoll(Sent):
    """GM: record a roll that was made in another tool. It changes nothing in the game."""

    imported: ImportedRoll
