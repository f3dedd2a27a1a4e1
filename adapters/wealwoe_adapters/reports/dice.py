"""Dice as they are drawn. A die's pool and fate are also written, never shown by colour alone."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from wealwoe.field_types import Pool
from wealwoe.state import OpenRoll, Result, pool_of
from wealwoe_adapters.reports.page import tag

MOST_DICE = 40  #: Dice drawn together


class Tile(NamedTuple):
    """A sealed die has no `face`. One that is `out` was discarded, or did not count."""

    face: int | None
    sides: int
    pool: Pool | None = None
    out: bool = False


def tile(die: Tile) -> Element:
    face = "?" if die.face is None else str(die.face)
    kind = die.pool.title() if die.pool else f"d{die.sides}"
    return tag(
        "span",
        f"die {die.pool or ''}{' out' * die.out}",
        tag("b", "", face),
        tag("small", "", kind),
        role="img",
        aria_label=f"{face} on a {kind} die{', set aside' * die.out}",
    )


def tray(dice: Sequence[Tile], caption: str = "") -> Element | None:
    if not dice:
        return None
    more = len(dice) - MOST_DICE
    return tag(
        "div",
        "tray",
        tag("span", "aside", caption) if caption else None,
        map(tile, dice[:MOST_DICE]),
        tag("span", "aside", f"and {more:,} more") if more > 0 else None,
    )


def lying(roll: OpenRoll | Result) -> list[Tile]:
    """A roll's dice as they lie on the table."""
    standing = set(roll.in_play if isinstance(roll, OpenRoll) else roll.counted)
    dice: list[Tile] = []
    for thrown in roll.throws:
        pool = pool_of(roll, thrown)
        for face, sides in zip(thrown.faces, thrown.sides, strict=True):
            dice.append(Tile(face, sides, pool, out=len(dice) not in standing))
    if roll.worked and roll.worked.bonus:
        dice += [Tile(die.face, die.sides, out=not die.counts) for die in roll.worked.dice]
    return dice
