"""The Weal and Woe pools, and spending all ten dice."""

from typing import Literal

from attrs import frozen

from wealwoe.events.event import Event
from wealwoe.field_types import (
    Face,
    Name,
    Names,
    Number,
    Pool,
    PoolSize,
    Prose,
    Side,
    Spending,
)


@frozen(kw_only=True, repr=False)
class PoolsBalanced(Event):
    """A double moved one die to the roller's pool."""

    roll: Number
    face: Face
    to: Pool


@frozen(kw_only=True, repr=False)
class PoolsAdjusted(Event):
    """The GM corrected the pools."""

    by: Name
    weal: PoolSize
    reason: Prose


@frozen(kw_only=True, repr=False)
class PoolsReset(Event):
    """The pools went to 5 and 5."""


@frozen(kw_only=True, repr=False)
class TenDiceReached(Event):
    """A side came to hold all ten dice."""

    side: Side


@frozen(kw_only=True, repr=False)
class SpendProposed(Event):
    """A player proposed to spend the ten dice, which is a yes."""

    by: Name
    option: Spending
    text: Prose | None = None
    roll: Number | None = None


@frozen(kw_only=True, repr=False)
class VoteWaiting(Event):
    """The players that the vote waits on changed."""

    on: Names


@frozen(kw_only=True, repr=False)
class VoteCast(Event):
    """A player voted."""

    by: Name
    agree: bool


@frozen(kw_only=True, repr=False)
class VoteEnded(Event):
    """The proposal is no longer open."""

    result: Literal["carried", "refused", "lapsed"]


@frozen(kw_only=True, repr=False)
class ShiftBegan(Event):
    """Ten dice were spent on a shift, which lasts until `until` next starts a turn."""

    by: Name
    side: Side
    until: Name


@frozen(kw_only=True, repr=False)
class ShiftEnded(Event):
    """A side's shift ran out."""

    side: Side


@frozen(kw_only=True, repr=False)
class DoubleTenTaken(Event):
    """Ten dice were spent to settle a roll as 10 and 10."""

    by: Name
    side: Side
    roll: Number


@frozen(kw_only=True, repr=False)
class LuckyBreakTaken(Event):
    """Ten dice were spent on a stroke of luck."""

    by: Name
    side: Side
    text: Prose
