"""The rolls in a sheet's rows, once its shape is known."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat

from attrs import Factory, define, evolve

from wealwoe_adapters.bridges.choices import Choices
from wealwoe_adapters.bridges.found import (
    UNKNOWN,
    BadRoll,
    Found,
    Note,
    Skipped,
    Unreadable,
)
from wealwoe_adapters.bridges.markup import unguard_cell
from wealwoe_adapters.bridges.sheets import cells, shape
from wealwoe_adapters.bridges.sheets.columns import columns_of
from wealwoe_adapters.bridges.sheets.grid import SUMS_UP, Header, Row, is_filler
from wealwoe_adapters.bridges.sheets.one_row import RowReader
from wealwoe_adapters.bridges.sheets.shape import Shape, Source
from wealwoe_adapters.bridges.where import LEFT_OUT, fold

MOST_COUNT = 1_000_000  #: Throws that a table of faces and counts may stand for
MOST_COLUMNS = 20_000  #: Columns of a sheet
SAMPLE = 2000
"""Rows from which the shape is told."""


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
        reader = RowReader(self.shape, self.choices.sides, self.title)
        while batch := _batch(self.rows, self.header):
            reader.look_at_percentiles(row for _, row in batch if not isinstance(row, str))
            for place, row in batch:
                if isinstance(row, str):
                    if self.shape.is_counts and not row.startswith(SUMS_UP):
                        raise cells.uncounted(place, row)
                    yield Skipped(place, row)
                elif self._sums_up(row):
                    yield Skipped(place, SUMS_UP)
                else:
                    yield from self._read_row(reader, place, row, keys)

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

    def _read_row(
        self, reader: RowReader, place: str, row: list[str], keys: list[str]
    ) -> Iterator[Found]:
        sources = self.shape.sources
        if len(sources) > 1:
            filled = [each for each in sources if row[(each.count or each.faces[0]).at]]
            sources = filled or sources[:1]
        for source in sources:
            named = " ".join(unguard_cell(self.shape.cell(row, "who")).split())
            who = named or source.name or self.title or UNKNOWN
            label = unguard_cell(self.shape.cell(row, "label")) or (source.name if named else "")
            if self.choices.where:
                known = {"who": who, "label": label} | dict(zip(keys, row, strict=True))
                if not self.choices.where.picks(known):
                    yield Note(place, LEFT_OUT)
                    continue
            tally = row[source.count.at] if source.count else "1"
            notes: dict[str, None] = {}
            try:
                roll = reader.roll(place, row, source, notes)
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
            yield from (Note(place, note) for note in (*notes, grouped) if note)
            yield from repeat(evolve(roll, who=who, label=label), times)

    def _has_face(self, row: list[str], source: Source) -> bool:
        """Whether a count belongs to some face, and is neither of unknown ones nor their sum."""
        assert source.count is not None
        face = row[source.faces[0].at] if source.faces else ""
        is_sum = not face and cells.whole(row[source.count.at]) == self._sums[source.count.at]
        return fold(face) != "unknown" and not is_sum
