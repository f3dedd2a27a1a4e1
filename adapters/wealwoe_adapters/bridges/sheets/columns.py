"""One column of a sheet: its heading, its first cells, and the role that it has been given."""

import re
import shlex
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from attrs import define

from wealwoe.narration import phrases
from wealwoe_adapters.bridges.found import Unreadable, excerpt
from wealwoe_adapters.bridges.sheets import cells, headings
from wealwoe_adapters.bridges.where import fold

ROLES = {
    "face": "faces",
    "die": "the faces of a die or a player of that name",
    "count": "how often each face came up",
    "sides": "the die's size",
    "total": "the total",
    "modifier": "the modifier",
    "who": "the roller",
    "label": "the label",
    "kept": "whether the die was kept",
    "date": "the date",
    "time": "the time",
    "ignore": "not read",
}
"""What `--column` can say of a column, with the words for it."""

_WHOLE_ROLL = re.compile(r"d[\d%?]\S*\s?\(", re.I)


class TwoReadings(Unreadable):
    """A sheet can be read in more than one way. The text names the flag that chooses."""


@define(eq=False)
class Column:
    at: int
    heading: str
    sample: list[str]
    role: str
    chosen: bool = False
    """Whether the user gave its role."""

    @property
    def name(self) -> str:
        return self.heading or letters(self.at)

    def __str__(self) -> str:
        return f"'{excerpt(self.heading, 30)}'" if self.heading else f"column {self.name}"

    def flag(self, role: str) -> str:
        name = self.heading if 0 < len(self.heading) <= 30 else letters(self.at)
        return f"--column {shlex.quote(f'{name}={role}')}"

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.sample if not cells.is_blank(cell)]

    @cached_property
    def numbers(self) -> list[int]:
        return [number for number in map(cells.whole, self.filled) if number is not None]

    @cached_property
    def faces(self) -> list[int]:
        return [face for cell in self.filled for face in cells.faces(cell)]

    def is_mostly(self, found: int) -> bool:
        return found > 0.6 * len(self.filled)

    @cached_property
    def is_numeric(self) -> bool:
        return self.is_mostly(sum(map(cells.is_count, self.filled)))

    @cached_property
    def has_lists(self) -> bool:
        return any(len(cells.faces(cell)) > 1 for cell in self.filled)

    @cached_property
    def is_pairs(self) -> bool:
        """Whether every cell that is plainly faces has two."""
        return {len(cells.faces(cell)) for cell in self.filled} - {0} == {2}

    @cached_property
    def has_rolls(self) -> bool:
        """Whether its cells are whole rolls, such as 2d6 (3, 4)."""
        return self.is_mostly(sum(is_whole_roll(cell) for cell in self.filled))

    @cached_property
    def has_faces(self) -> bool:
        found = sum(bool(cells.faces(cell) or cells.disguised(cell)) for cell in self.filled)
        return self.is_mostly(found) or self.has_rolls

    @cached_property
    def counts_up(self) -> bool:
        """Whether it runs 1, 2, 3, perhaps afresh for each die. Throws do that only by a fluke."""
        steps = [after - before for before, after in pairwise(self.numbers)]
        if len(steps) < 2 or not self.is_numeric:
            return False
        if len(steps) < 5:
            return set(steps) == {1} and (self.numbers[0] < 2 or (self.at == 0 and len(steps) > 2))
        return steps.count(1) >= 0.75 * len(steps) or steps.count(-1) >= 0.9 * len(steps)

    @cached_property
    def is_sorted(self) -> bool:
        """As the numbers of sessions are."""
        return len(self.numbers) >= 10 and self.numbers == sorted(self.numbers)

    def strays(self, sides: int) -> int:
        """How many of its numbers are no face of this die."""
        return sum(not 1 <= cells.die(face, sides).face <= sides for face in self.faces)

    def fits(self, sides: int) -> bool:
        return self.strays(sides) <= len(self.faces) / 10


def is_whole_roll(cell: str) -> bool:
    return _WHOLE_ROLL.search(cell[:200]) is not None


def letters(at: int) -> str:
    """A column's name in a spreadsheet: A to Z, then AA."""
    return (letters(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)


def columns_of(
    names: Sequence[str], sample: Sequence[Sequence[str]], choices: Sequence[str]
) -> list[Column]:
    """The columns, each with the role that the user or else its heading gives it."""
    columns = [
        Column(at, name, [row[at] for row in sample], headings.role(name)[0])
        for at, name in enumerate(names)
    ]
    # The star takes what is left.
    for choice in sorted(choices, key=lambda choice: choice.startswith("*=")):
        name, _, role = (part.strip() for part in choice.rpartition("="))
        if not name or role.lower() not in ROLES:
            raise Unreadable(
                f"--column takes NAME=ROLE, not '{excerpt(choice)}'. "
                f"The roles are: {', '.join(ROLES)}."
            )
        for column in _named(columns, name):
            column.role, column.chosen = role.lower(), True
    return columns


def _named(columns: list[Column], name: str) -> list[Column]:
    if name == "*":
        left = (each for each in columns if not each.chosen and each.has_faces)
        return [each for each in left if each.role in ("unknown", "vague", "several", "sized")]
    found = [each for each in columns if each.heading.casefold() == name.casefold()]
    found = found or [each for each in columns if fold(each.heading) == fold(name) != ""]
    found = found or [each for each in columns if letters(each.at) == name.upper()]
    if not found:
        raise Unreadable(
            f"--column names '{excerpt(name)}', but the columns are: "
            f"{excerpt(', '.join(each.name for each in columns), 400)}."
        )
    return found


def having(columns: Sequence[Column], *roles: str) -> list[Column]:
    return [column for column in columns if column.role in roles]


def give(role: str, columns: Sequence[Column]) -> None:
    for column in columns:
        column.role = role


def listed(columns: Sequence[Column]) -> str:
    names = [str(column) for column in columns[:12]]
    if len(columns) > len(names):
        names.append(f"{len(columns) - len(names):,} more")
    return phrases.listed(names)
