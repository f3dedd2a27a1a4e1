"""A tally: one face of one die on each line."""

import re
from collections.abc import Iterable, Iterator, Sequence

from wealwoe_adapters.bridges.checks import checked_roll, of_dice
from wealwoe_adapters.bridges.found import Found, Note, Skipped, excerpt
from wealwoe_adapters.bridges.sheets import TALLY, cells
from wealwoe_adapters.bridges.sheets.grid import Header

_FAILED_FORMULA = re.compile(r'\s*"?#(?:N/A|[A-Z/0]+[!?])"?[,;\s]*$')


def _cell(line: str) -> str:
    """A line without its comment, and without what a spreadsheet wraps a lone cell in."""
    text = line if _FAILED_FORMULA.match(line) else line.partition("#")[0]
    return text.strip().strip(",;\t\"' \ufeff")


def is_tally(head: Sequence[str], header: Header | None) -> bool:
    """Whether these lines are nearly all one number each, below a title that is no heading."""
    if header and {"face", "vague", "sized"} & set(header.known):
        return False
    numbers = [cells.whole(cell) is not None for cell in map(_cell, head) if cell]
    if not any(numbers[:6]):
        return False
    below = numbers[numbers.index(True) :]
    return sum(below) > len(below) * 0.6 and sum(below) * 3 >= len(numbers)


def read(lines: Iterable[str], sides: int | None) -> Iterator[Found]:
    """One roll for each line that holds a face."""
    for at, line in enumerate(lines, 1):
        cell, place = _cell(line), f"line {at}"
        if (face := cells.whole(cell)) is not None:
            if cells.is_zero_on_top(face, sides):
                yield Note(place, cells.ZERO_IS_TOP)
            die = cells.die(face, sides)
            formula = f"1d{sides}" if sides else ""
            yield checked_roll(of_dice([die]), die.face, place=place, source=TALLY, formula=formula)
        elif cell:
            yield Skipped(place, f"not one face: '{excerpt(cell)}'")
