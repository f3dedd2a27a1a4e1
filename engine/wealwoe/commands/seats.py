"""The table, its options and its seats."""

from attrs import frozen

from wealwoe.commands.base import Sent, command
from wealwoe.field_types import Name, RulesId, Scope, Wait
from wealwoe.terms import OptionChanges, Options


@command(1, "start", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Start(Sent):
    """Open a table. The sender becomes its GM."""

    rules: RulesId = "weal-woe"
    options: Options | None = None


@command(46, "set-options", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class SetOptions(Sent):
    """GM: change the options that are named, or with `rules` the table's default system.

    It is refused while a roll is open or a throw is pending.
    """

    options: OptionChanges | None = None
    rules: RulesId | None = None


@command(2, "join", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Join(Sent):
    """Take a player's seat."""


@command(3, "away", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Away(Sent):
    """Step away from the table, or as the GM mark a player away."""

    seat: Name | None = None


@command(4, "back", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Back(Sent):
    """Return to the table, or as the GM mark a player back."""

    seat: Name | None = None


@command(5, "prefer", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Prefer(Sent):
    """Say when a window should wait on this seat."""

    wait: Wait


@command(24, "grant", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Grant(Sent):
    """GM: give a seat a feature that is a ground to add."""

    seat: Name
    feature: Name
    on: Scope = "own"


@command(25, "revoke", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Revoke(Sent):
    """GM: take a granted feature back."""

    seat: Name
    feature: Name


@command(55, "leave", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Leave(Sent):
    """Give up one's seat, or as the GM remove a player. The name can join again."""

    seat: Name | None = None


@command(56, "rename", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Rename(Sent):
    """Set one's display name, or as the GM any seat's. With no `name` it has none.

    It cannot be another seat's name in any case or spacing. The log goes on using the seat's own.
    """

    name: Name | None = None
    seat: Name | None = None


@command(57, "hand-over", sender="gm", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class HandOver(Sent):
    """GM: make a player the GM, with all the secrets, and become a player."""

    to: Name
