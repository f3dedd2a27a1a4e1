"""The rolls in a sheet's rows, once its shape is known."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat

from attrs import Factory, define, evolve

from wealwoe_adapters.bridges import moments, workings
from wealwoe_adapters.bridges.checks import checked_roll, doubted, of_dice
from wealwoe_adapters.bridges.choices import Choices
from wealwoe_adapters.bridges.found import (
    UNKNOWN,
    BadRoll,
    Die,
    Found,
    Note,
    Roll,
    Skipped,
    Unreadable,
    excerpt,
    tens_die,
)
from wealwoe_adapters.bridges.markup import unguard_cell
from wealwoe_adapters.bridges.sheets import SPREADSHEET, cells, headings, shape
from wealwoe_adapters.bridges.sheets.columns import Column, TwoReadings, columns_of, is_whole_roll
from wealwoe_adapters.bridges.sheets.grid import SUMS_UP, Header, Row, is_filler
from wealwoe_adapters.bridges.sheets.shape import Shape, Source
from wealwoe_adapters.bridges.where import LEFT_OUT, fold

MOST_COUNT = 1_000_000  #: Throws that a table of faces and counts may stand for
MOST_COLUMNS = 20_000  #: Columns of a sheet
SAMPLE = 2000
"""Rows from which the shape is told."""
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


class NoFaces(Unreadable):
    """No column of a sheet holds faces. The text, if any, says what to try."""


def _batch(rows: Iterable[Row], header: Header) -> list[Row]:
    """The next rows: fewer of a very wide sheet."""
    return list(islice(rows, min(SAMPLE, 1_000_000 // len(header.names))))


def _adds_up_columns(last: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    shown = {at: number for at, cell in enumerate(last) if (number := cells.whole(cell))}
    return bool(shown) and all(
        number == sum(cells.whole(row[at]) or 0 for row in above) for at, number in shown.items()
    )


@define
class Sheet:
    """A sheet whose shape is known, ready to be read once."""

    shape: Shape
    header: Header
    rows: Iterator[Row]
    choices: Choices
    title: str = ""
    """Who rolled, if no column says."""
    _tens: bool | None = None
    _sums: Counter[int] = Factory(Counter)
    """Of each column of faces or of counts, so far."""
    _seen: int = 0

    @classmethod
    def of(cls, header: Header, rows: Iterable[Row], choices: Choices) -> "Sheet":
        if len(header.names) > MOST_COLUMNS:
            raise Unreadable(
                f"This sheet has more than the limit of {MOST_COLUMNS:,} columns. "
                "Put one throw on each line."
            )
        rows = (
            (place, row)
            for place, row in rows
            if isinstance(row, str) or (row != header.names and not is_filler(row))
        )
        first = _batch(rows, header)
        sample = [row for _, row in first if not isinstance(row, str)]
        if len(sample) > 3 and _adds_up_columns(sample[-1], sample[:-1]):
            sample.pop()
        columns = columns_of(header.names, sample, choices.columns)
        found = shape.settle(columns, choices.sides)
        if found is None:
            raise NoFaces(shape.no_faces(columns, choices.sides))
        return cls(found, header, chain(first, rows), choices)

    def read(self, place: str) -> Iterator[Found]:
        yield from (Note(place, words) for words in self.shape.words())
        keys = [fold(name) for name in self.header.names]
        while batch := _batch(self.rows, self.header):
            self._look_at_percentiles(row for _, row in batch if not isinstance(row, str))
            for place, row in batch:
                if isinstance(row, str):
                    if self.shape.is_counts and not row.startswith(SUMS_UP):
                        raise cells.uncounted(place, row)
                    yield Skipped(place, row)
                elif self._sums_up(row):
                    yield Skipped(place, SUMS_UP)
                else:
                    yield from self._read_row(place, row, keys)

    def _cell(self, row: Sequence[str], role: str) -> str:
        return row[self.shape.roles[role].at] if role in self.shape.roles else ""

    def _sums_up(self, row: Sequence[str]) -> bool:
        """A last row that adds up each column need not say so."""
        if self.shape.is_counts:
            return False
        columns = (column.at for source in self.shape.sources for column in source.faces)
        shown = {at: number for at in columns if (number := cells.whole(row[at]))}
        least = self.choices.sides or 20
        if self._seen > 2 and shown and all(least < n == self._sums[a] for a, n in shown.items()):
            return True
        self._sums.update(shown)
        self._seen += 1
        return False

    def _look_at_percentiles(self, rows: Iterable[list[str]]) -> None:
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
        cell = self._cell(row, "sides")
        if (number := cells.whole(cell)) is not None:
            return cells.Size(abs(number))
        if not cells.is_blank(cell):
            return cells.size(cell) or cell
        if not source.faces:
            return cells.Size(len(self.shape.sources))
        sides = self.choices.sides
        return cells.size(self.title) or (cells.Size(sides) if sides else None)

    def _read_row(self, place: str, row: list[str], keys: list[str]) -> Iterator[Found]:
        sources = self.shape.sources
        if len(sources) > 1:
            filled = [each for each in sources if row[(each.count or each.faces[0]).at]]
            sources = filled or sources[:1]
        for source in sources:
            named = " ".join(unguard_cell(self._cell(row, "who")).split())
            who = named or source.name or self.title or UNKNOWN
            label = unguard_cell(self._cell(row, "label")) or (source.name if named else "")
            if self.choices.where:
                known = {"who": who, "label": label} | dict(zip(keys, row, strict=True))
                if not self.choices.where.picks(known):
                    yield Note(place, LEFT_OUT)
                    continue
            tally = row[source.count.at] if source.count else "1"
            try:
                *notes, roll = self._roll(place, row, source)
                times, grouped = cells.count(tally, place, self.header.delimiter)
            except BadRoll as error:
                if source.count and "1" <= tally[:1] <= "9" and self._has_face(row, source):
                    raise cells.uncounted(place, str(error)) from None
                yield Skipped(place, str(error))
                continue
            if source.count:
                self._sums[source.count.at] += times
                if self._sums.total() > MOST_COUNT:
                    raise Unreadable(
                        f"The counts pass the limit of {MOST_COUNT:,} throws at {place}."
                    )
            yield from notes
            if grouped:
                yield Note(place, grouped)
            assert isinstance(roll, Roll)
            yield from repeat(evolve(roll, who=who, label=label), times)

    def _has_face(self, row: list[str], source: Source) -> bool:
        """Whether a count belongs to some face, and is neither of unknown ones nor their sum."""
        assert source.count is not None
        face = row[source.faces[0].at] if source.faces else ""
        is_sum = not face and cells.whole(row[source.count.at]) == self._sums[source.count.at]
        return fold(face) != "unknown" and not is_sum

    def _roll(self, place: str, row: list[str], source: Source) -> Iterator[Note | Roll]:
        """A row's notes, and then its roll."""
        total = cells.amount(self._cell(row, "total"))
        written = (*(row[each.at] for each in source.faces[:1]), self._cell(row, "sides"))
        if text := next(filter(is_whole_roll, written), None):
            amount, formula, total = workings.read(unguard_cell(text), total)
        else:
            notes: dict[str, None] = {}
            dice, faults = self._dice(row, source, notes)
            amount = evolve(of_dice(dice), faults=faults)
            if len(dice) == 1 and (why := self._no_evidence(row, source)):
                amount, notes[why] = amount.set_by_rule(), None
            yield from (Note(place, note) for note in notes)
            sizes = Counter(die.sides for die in dice)
            formula = " + ".join(f"{count}d{sides}" for sides, count in sizes.items() if sides)
            modifier = cells.amount(self._cell(row, "modifier"))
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
        stamp = f"{self._cell(row, 'date')} {self._cell(row, 'time')}".strip()
        when, note = moments.from_text(stamp)
        if note:
            yield Note(place, note)
        yield checked_roll(
            amount,
            total,
            place=place,
            source=SPREADSHEET,
            who=UNKNOWN,
            when=when,
            label="",
            formula=formula,
        )

    def _no_evidence(self, row: list[str], source: Source) -> str:
        """Why a row's only face says nothing of the die, if that is so."""
        said = [self._cell(row, "label")]
        for column in self.shape.modes:
            said.append(column.heading if fold(row[column.at]) in _YES else row[column.at])
        if "kept" not in self.shape.roles and any(map(headings.names_advantage, said)):
            return ONE_OF_TWO
        is_unsized = source.faces and not cells.size(source.faces[0].heading)
        is_unsized = is_unsized and not (self._cell(row, "sides") or cells.size(self.title))
        if is_unsized and self.choices.sides == 20 and fold(said[0]) in ("damage", "healing"):
            return NO_D20
        return ""

    def _is_plain(self, row: list[str], dice: list[Die]) -> bool:
        size = cells.size(self._cell(row, "sides"))
        return all(die.value is None for die in dice) and not (size and size.is_formula)

    def _dice(
        self, row: list[str], source: Source, notes: dict[str, None]
    ) -> tuple[list[Die], tuple[str, ...]]:
        kept = self._cell(row, "kept").casefold() not in ("no", "n", "false", "0")
        named = cells.named_face(self._cell(row, "total"))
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
        said = self._cell(row, "total")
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
        total, added = (cells.amount(self._cell(row, role)) for role in ("total", "modifier"))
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
