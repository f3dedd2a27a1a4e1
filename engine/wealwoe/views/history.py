"""The replies to `evenings` and `rolls`. They are filled in by history/."""

from typing import Literal

from attrs import frozen

from wealwoe import field_types as t
from wealwoe.views.encoding import View
from wealwoe.views.replies import Done

Ending = Literal["settled", "hidden", "open", "cancelled", "undone", "imported"]
Mark = Literal["amended", "revealed", "redone", "typed"]


@frozen(kw_only=True)
class Evening(View):
    """Records `first` to `last`, and their times in milliseconds since 1970."""

    number: t.Count
    name: t.Name | None
    title: str
    first: t.Number
    last: t.Number
    began: t.Count
    ended: t.Count


@frozen(kw_only=True)
class EveningsReply(Done):
    seq: t.Count
    evenings: tuple[Evening, ...]


@frozen(kw_only=True)
class FoundRoll(View):
    """A roll as it ended. `seq` and `time` are where it settled, or else where it was called.

    One that was undone shows what it had come to. An imported one has no number and no seat.
    """

    roll: t.Number | None
    seq: t.Number
    time: t.Count
    status: Ending
    seat: t.Name | None
    character: str
    label: str
    kind: t.Kind | None
    system: str
    dice: tuple[int, ...]
    total: int | None
    dc: int | None
    outcome: str | None
    contest: Literal["won", "lost", "draw"] | None
    marks: tuple[Mark, ...]
    text: str


@frozen(kw_only=True)
class RollsReply(Done):
    """The latest of the `found` rolls."""

    seq: t.Count
    found: t.Count
    rolls: tuple[FoundRoll, ...]
