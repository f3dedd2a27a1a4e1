"""Notices for a table that asks for a witness to every throw."""

from collections.abc import Iterator

from wealwoe import events as e
from wealwoe.auditing.remarks import Remark, seen
from wealwoe.events.grades import is_unwitnessed
from wealwoe.log.records import Record
from wealwoe.state import State


def unmet(before: State, record: Record, after: State) -> Iterator[Remark]:
    """For a record that was played under `require_witness`."""
    by = record.command.by
    for event in filter(is_unwitnessed, record.events):
        roll = getattr(event, "roll", None)
        dice = (event,) if type(event) is e.DiceThrown else ()
        message = (
            f"{by} threw{f' for roll {roll}' if roll else ''} with no witness, though this table "
            f"asks for one.{seen(dice)}"
        )
        rolls = (roll,) if roll else ()
        yield Remark(seq=record.seq, code="unwitnessed", message=message, rolls=rolls, dice=dice)
    if not after.options.require_witness:
        message = f"{by} turned `require_witness` off, so later throws need no witness."
        yield Remark(seq=record.seq, code="witness-waived", message=message)
