"""Spending all ten dice."""

from attrs import frozen

from wealwoe.commands.base import Addresses, Sent, command
from wealwoe.field_types import Prose, Spending


@command(26, "spend", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Spend(Addresses):
    """Spend all ten dice. From a player it is a proposal."""

    option: Spending
    text: Prose | None = None


@command(27, "vote", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Vote(Sent):
    """Agree to the proposal, or end it."""

    agree: bool
