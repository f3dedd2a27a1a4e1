"""The roll in one row of a sheet: its dice, their size, and whether its total can be checked."""

from collections import Counter
from collections.abc import Iterable, Sequence

from attrs import define, evolve

from wealwoe_adapters.bridges import moments, workings
from wealwoe_adapters.bridges.checks import checked_roll, doubted, of_dice
from wealwoe_adapters.bridges.found import (
    BadRoll,
    Die,
    Roll,
    excerpt,
    tens_die,
)
from wealwoe_adapters.bridges.markup import unguard_cell
from wealwoe_adapters.bridges.sheets import SPREADSHEET, cells, headings
from wealwoe_adapters.bridges.sheets.columns import Column, TwoReadings, is_whole_roll
from wealwoe_adapters.bridges.sheets.shape import Shape, Source
from wealwoe_adapters.bridges.where import fold

TENS = "Percentile dice that show only 00 to 90 are read as a d10, with 00 as its 10."
UNDISGUISED = "A cell such as 1,6 or 3-5 is read as several faces, not as a fraction or a date."
ONE_OF_TWO = (
    "A lone face with advantage or disadvantage is the one chosen of two, so it is no evidence "
    "about the die, and is marked as not thrown."
)
NO_D20 = "Damage and healing are seldom rolled on a d20, so their faces are marked as not thrown."

_YES = ("yes", "y", "true", "x", "1")
_NO_TOTAL = "The total is not checked: the row has no total, or no modifier."
_OTHER_TOTAL = "The total is not checked: in this sheet it is often not the sum of the row."


@define
class RowReader:
    """`sides` is the size that the user gave, and `title` the sheet's name, which may give one."""

    shape: Shape
    sides: int | None
    title: str
    _tens: bool | None = None

    def look_at_percentiles(self, rows: Iterable[list[str]]) -> None:
        """d% and d100 each name both a die of 1 to 100 and the d10 that is marked 00 to 90."""
        faces, named = [], False
        for row in rows:
            for source in self.shape.sources:
                size = self._size(row, source, source.faces[0] if source.faces else None)
                if isinstance(size, cells.Size) and size.sides == 100 and source.faces:
                    faces += cells.faces(row[source.faces[0].at])
                    named |= size.percentile
        if any(face % 10 for face in faces):
            self._tens = False
        elif self._tens is None and (named or len(faces) > 5):
            self._tens = True

    def _size(
        self, row: Sequence[str], source: Source, column: Column | None
    ) -> cells.Size | str | None:
        """The die of a column in this row, or the cell that should name it and does not."""
        for each in (source.count, column):
            size = cells.size(each.heading) if each else None
            if size and not self.shape.numbers_dice:
                return size
        cell = self.shape.cell(row, "sides")
        if (number := cells.whole(cell)) is not None:
            return cells.Size(abs(number))
        if not cells.is_blank(cell):
            return cells.size(cell) or cell
        if not source.faces:
            return cells.Size(len(self.shape.sources))
        return cells.size(self.title) or (cells.Size(self.sides) if self.sides else None)

    def roll(self, place: str, row: list[str], source: Source, notes: dict[str, None]) -> Roll:
        """Whatever had to be assumed is added to `notes`."""
        total = cells.amount(self.shape.cell(row, "total"))
        written = (*(row[each.at] for each in source.faces[:1]), self.shape.cell(row, "sides"))
        if text := next(filter(is_whole_roll, written), None):
            amount, formula, total = workings.read(unguard_cell(text), total)
        else:
            dice, faults = self._dice(row, source, notes)
            amount = evolve(of_dice(dice), faults=faults)
            if len(dice) == 1 and (why := self._no_evidence(row, source)):
                amount, notes[why] = amount.set_by_rule(), None
            sizes = Counter(die.sides for die in dice)
            formula = " + ".join(f"{count}d{sides}" for sides, count in sizes.items() if sides)
            modifier = cells.amount(self.shape.cell(row, "modifier"))
            roles, alone = self.shape.roles, len(self.shape.sources) == 1
            if "total" not in roles and "modifier" not in roles:
                total = amount.value
            elif total is None or (modifier is None and ("modifier" in roles or len(dice) < 2)):
                amount = evolve(amount, value=None, unchecked=(_NO_TOTAL,))
            elif self.shape.adds_up and alone and self._is_plain(row, dice):
                amount = evolve(amount, value=(amount.value or 0) + (modifier or 0))
                if len(dice) < len(source.faces):
                    amount = doubted(amount, "a face may be missing from its row")
            else:
                amount = evolve(amount, value=None, unchecked=(_OTHER_TOTAL,))
        stamp = f"{self.shape.cell(row, 'date')} {self.shape.cell(row, 'time')}".strip()
        when, note = moments.from_text(stamp)
        if note:
            notes[note] = None
        return checked_roll(
            amount, total, place=place, source=SPREADSHEET, when=when, formula=formula
        )

    def _no_evidence(self, row: list[str], source: Source) -> str:
        """Why a row's only face says nothing of the die, if that is so."""
        said = [self.shape.cell(row, "label")]
        for column in self.shape.modes:
            said.append(column.heading if fold(row[column.at]) in _YES else row[column.at])
        if "kept" not in self.shape.roles and any(map(headings.names_advantage, said)):
            return ONE_OF_TWO
        is_unsized = source.faces and not cells.size(source.faces[0].heading)
        is_unsized = is_unsized and not (self.shape.cell(row, "sides") or cells.size(self.title))
        if is_unsized and self.sides == 20 and fold(said[0]) in ("damage", "healing"):
            return NO_D20
        return ""

    def _is_plain(self, row: list[str], dice: list[Die]) -> bool:
        size = cells.size(self.shape.cell(row, "sides"))
        return all(die.value is None for die in dice) and not (size and size.is_formula)

    def _dice(
        self, row: list[str], source: Source, notes: dict[str, None]
    ) -> tuple[list[Die], tuple[str, ...]]:
        kept = self.shape.cell(row, "kept").casefold() not in ("no", "n", "false", "0")
        named = cells.named_face(self.shape.cell(row, "total"))
        columns: list[Column | None] = [c for c in source.faces if not cells.is_blank(row[c.at])]
        dice: list[Die] = []
        size = None
        for column in columns or [self.shape.roles.get("spare") or next(iter(source.faces), None)]:
            cell = row[column.at] if column else ""
            if column:
                faces = cells.faces(cell) or self._undisguised(row, column, notes)
            else:
                faces = [headings.face_named(source.count.heading if source.count else "") or 0]
            if not faces and named is None:
                raise BadRoll(
                    f"no natural value: '{excerpt(cell)}'" if cell else "no natural value"
                )
            named_size = self._size(row, source, column)
            if isinstance(named_size, str):
                raise BadRoll(f"the die's size cannot be read: '{excerpt(named_size)}'")
            size = named_size
            is_vague = column and not column.chosen and headings.role(column.heading)[0] == "vague"
            if is_vague and len(faces) == 1 and size and size.is_formula:
                raise BadRoll(f"{column} may be a total, after {excerpt(size.rest)}")
            dice += (self._die(face, size, kept, notes) for face in faces or [named or 0])
        if size and size.count not in (None, len(dice)) and len(source.faces) < 2:
            raise BadRoll(
                f"{size.count}d{size.sides} needs {size.count} faces, and the row has {len(dice)}"
            )
        if named is None or any(die.face == named for die in dice):
            return dice, ()
        shown = ", ".join(str(die.face) for die in dice)
        said = self.shape.cell(row, "total")
        return dice, (f"The total says {said}, but the natural value is {excerpt(shown)}.",)

    def _die(self, face: int, size: cells.Size | None, kept: bool, notes: dict[str, None]) -> Die:
        sides = size.sides if size else None
        if sides == 100 and self._tens and face % 10 == 0 and 0 <= face <= 100:
            notes[TENS] = None
            return tens_die(Die(face % 100, sides, kept, face))
        if cells.is_zero_on_top(face, sides):
            notes[cells.ZERO_IS_TOP] = None
        return cells.die(face, sides, kept)

    def _undisguised(self, row: list[str], column: Column, notes: dict[str, None]) -> list[int]:
        """The faces behind a fraction or a date, if the row or the column shows that they are."""
        readings = cells.disguised(row[column.at])
        if not readings or self.shape.is_counts:
            return []
        total, added = (cells.amount(self.shape.cell(row, role)) for role in ("total", "modifier"))
        found = [faces for faces in readings if sum(faces) + (added or 0) == total]
        told = column.chosen or self.shape.adds_up
        if not found and (column.is_pairs or (told and not column.is_numeric)):
            found = readings
        if not found and not column.is_numeric:
            raise TwoReadings(
                f"In {column}, '{excerpt(row[column.at])}' could be two faces, or a fraction or a "
                f"date. If it is faces, give {column.flag('face')}."
            )
        if found:
            notes[UNDISGUISED] = None
        return found[0] if found else []
