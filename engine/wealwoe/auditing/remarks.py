"""What an audit has to say, and how it counts dice."""

from collections.abc import Iterable, Sequence
from typing import Any

from attrs import frozen

from wealwoe.events import DiceThrown
from wealwoe.log.records import Record

_LISTED = 12


@frozen(kw_only=True)
class Remark:
    """A finding or a notice about record `seq`. Users' text in `message` is not escaped.
    Its wording may change, so match on `code`.

    `rolls` are the rolls that it bears on, and `dice` the throws that had been seen by then and
    were taken back or changed. `records` are the other records that it is about.
    """

    seq: int
    code: str
    message: str
    rolls: tuple[int, ...] = ()
    dice: tuple[DiceThrown, ...] = ()
    records: tuple[int, ...] = ()


def remark(record: Record, code: str, message: str, **about: Any) -> Remark:
    return Remark(seq=record.seq, code=code, message=message, **about)


def in_order(remarks: Iterable[Remark]) -> tuple[Remark, ...]:
    return tuple(sorted(remarks, key=lambda each: each.seq))


def some(roll: int | None) -> tuple[int, ...]:
    return (roll,) if roll else ()


def numbered(thing: str, numbers: Sequence[int]) -> str:
    """`roll 3`, `rolls 3, 4`."""
    return f"{thing}{'s' * (len(numbers) > 1)} {listed(numbers)}"


def listed(items: Sequence[object]) -> str:
    """A list for a sentence, cut short if it is long."""
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(map(str, items[:_LISTED])) + more


def seen(throws: Iterable[DiceThrown]) -> str:
    """A sentence on the dice that had been seen, after a space, or nothing."""
    faces = [face for thrown in throws for face in thrown.faces]
    return f" Dice already seen: {listed(faces)}." if faces else ""


def span(first: int, last: int) -> str:
    return f"record {first}" if first == last else f"records {first} to {last}"
