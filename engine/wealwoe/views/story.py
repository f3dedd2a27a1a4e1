"""The reply to `roll`. It is filled in by auditing/story.py."""

from typing import Literal

from attrs import frozen

from wealwoe.events import Event
from wealwoe.field_types import Grade, Ground, Name, Number, Pool, Purpose
from wealwoe.terms import Terms
from wealwoe.views.encoding import View
from wealwoe.views.replies import Done
from wealwoe.views.rolls import OpenRollView, ResultView

Status = Literal["open", "settled", "cancelled", "undone"]


@frozen(kw_only=True)
class Pools(View):
    weal: int
    woe: int

    def __str__(self) -> str:
        return f"Weal {self.weal}, Woe {self.woe}"


@frozen(kw_only=True)
class Moment(View):
    """One event in a roll's life, and the pools after it. `text` is None for mere bookkeeping.

    `undone_by` is the seq of the undo that took it back.
    """

    seq: int
    time: int
    event: Event
    text: str | None
    pools: Pools
    undone_by: int | None


@frozen(kw_only=True)
class Die(View):
    """A die that stands on the roll, and where it came from. A sealed one has no `face`.

    `seq` is the record in which it landed. A witnessed die has a `witness`, and the seq that
    requested it as `throw`. A `bonus` die is not among the roll's own. A formula's die may have a
    `note` on why it counts as it does.
    """

    seq: int
    seat: str
    sides: int
    face: int | None
    purpose: Purpose
    grade: Grade
    witness: str | None
    throw: int | None
    pool: Pool | None
    ground: Ground | None
    feature: str | None
    discarded_by: str | None
    counted: bool = False
    bonus: bool | None = None
    note: str | None = None


@frozen(kw_only=True)
class RollReply(Done):
    """One roll's story. `declared` is the roll as it was called, and `terms` as it last stood."""

    roll: Number
    status: Status
    seat: Name
    declared_by: Name
    declared: Terms
    terms: Terms
    dice: tuple[Die, ...]
    pools_before: Pools
    pools_after: Pools
    open: OpenRollView | None
    result: ResultView | None
    sum: str | None
    lines: tuple[str, ...]
    moments: tuple[Moment, ...]
