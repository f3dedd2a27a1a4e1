"""The Weal and Woe pools, and spending all ten dice."""

from typing import Literal

from attrs import frozen

from wealwoe.events.base import Event, event
from wealwoe.field_types import Face, Name, Names, Number, Pool, PoolSize, Prose, Side, Spending


@event(28, "pools-balanced")
@frozen(kw_only=True, eq=False, repr=False)
class PoolsBalanced(Event):
    """A double moved one die to the roller's pool."""

    roll: Number
    face: Face
    to: Pool


@event(29, "pools-adjusted")
@frozen(kw_only=True, eq=False, repr=False)
class PoolsAdjusted(Event):
    """The GM corrected the pools."""

    by: Name
    weal: PoolSize
    reason: Prose


@event(30, "pools-reset")
@frozen(kw_only=True, eq=False, repr=False)
class PoolsReset(Event):
    """The pools went to 5 and 5."""


@event(31, "ten-dice-reached")
@frozen(kw_only=True, eq=False, repr=False)
class TenDiceReached(Event):
    """A side came to hold all ten dice."""

    side: Side


@event(32, "spend-proposed")
@frozen(kw_only=True, eq=False, repr=False)
class SpendProposed(Event):
    """A player proposed to spend the ten dice, which is a yes."""

    by: Name
    option: Spending
    text: Prose | None = None
    roll: Number | None = None


@event(33, "vote-waiting")
@frozen(kw_only=True, eq=False, repr=False)
class VoteWaiting(Event):
    """The players that the vote waits on changed."""

    on: Names


@event(34, "vote-cast")
@frozen(kw_only=True, eq=False, repr=False)
class VoteCast(Event):
    """A player voted."""

    by: Name
    agree: bool


@event(35, "vote-ended")
@frozen(kw_only=True, eq=False, repr=False)
class VoteEnded(Event):
    """The proposal is no longer open."""

    result: Literal["carried", "refused", "lapsed"]


@event(36, "shift-began")
@frozen(kw_only=True, eq=False, repr=False)
class ShiftBegan(Event):
    """Ten dice were spent on a shift, which lasts until `until` next starts a turn."""

    by: Name
    side: Side
    until: Name


@event(37, "shift-ended")
@frozen(kw_only=True, eq=False, repr=False)
class ShiftEnded(Event):
    """A side's shift ran out."""

    side: Side


@event(38, "double-ten-taken")
@frozen(kw_only=True, eq=False, repr=False)
class DoubleTenTaken(Event):
    """Ten dice were spent to settle a roll as 10 and 10."""

    by: Name
    side: Side
    roll: Number


@event(39, "lucky-break-taken")
@frozen(kw_only=True, eq=False, repr=False)
class LuckyBreakTaken(Event):
    """Ten dice were spent on a stroke of luck."""

    by: Name
    side: Side
    text: Prose
