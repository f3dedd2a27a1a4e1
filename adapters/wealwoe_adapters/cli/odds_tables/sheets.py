"""A table of figures, which the screen, JSON, CSV and a plot each show in their own way."""

import csv
import io
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal

from attrs import frozen

from wealwoe.log.json_form import Json
from wealwoe.views.encoding import exact

Cell = Fraction | int | str | None


@frozen
class Column:
    """A `chance` is shown as a percentage, a `mean` as a decimal, and a `label` as it is."""

    name: str
    kind: Literal["label", "chance", "mean"] = "chance"


@frozen(kw_only=True)
class Chart:
    """How to plot the `series` columns against the first."""

    style: Literal["bars", "lines"]
    series: Sequence[str]
    subtitle: str = ""


@frozen(kw_only=True)
class Sheet:
    """The first column names each row. On screen, the column `bars` gets bars.

    `sampled` figures are counts from a simulation, which are not to be shown as exact. With
    `title_only`, the title tells people all that the rows tell programs.
    """

    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    bars: str | None = None
    charts: Sequence[Chart] = ()
    sampled: bool = False
    title_only: bool = False

    def place(self, name: str) -> int:
        return [column.name for column in self.columns].index(name)

    def column(self, name: str) -> list[Cell]:
        place = self.place(name)
        return [row[place] for row in self.rows]


def bar_sheet(
    name: str, title: str, of: str, rows: Iterable[Sequence[Cell]], notes: Sequence[str] = ()
) -> Sheet:
    """The chance of each of several things, with bars."""
    return Sheet(
        name=name,
        title=title,
        columns=[Column(of, "label"), Column("chance")],
        rows=list(rows),
        notes=notes,
        bars="chance",
        charts=[Chart(style="bars", series=["chance"])],
    )


def as_json(sheets: Sequence[Sheet]) -> Json:
    """Each sheet's rows under its name, with exact fractions as the protocol writes them."""
    return {
        sheet.name: [
            {
                column.name: exact(cell) if isinstance(cell, Fraction) else cell
                for column, cell in zip(sheet.columns, row, strict=True)
            }
            for row in sheet.rows
        ]
        for sheet in sheets
    }


def as_csv(sheets: Sequence[Sheet]) -> str:
    """One figure to a line, so that sheets of different shapes make one table.

    A fraction takes two cells, since a spreadsheet would read 3/10 as a date.
    """
    from wealwoe_adapters.bridges.markup import guard_cell  # `bridges` is slow to load

    def inert(cell: Cell) -> Cell:
        return guard_cell(cell) if isinstance(cell, str) else cell

    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(("table", "row", "column", "value", "numerator", "denominator"))
    for sheet in sheets:
        for label, *cells in sheet.rows:
            for column, cell in zip(sheet.columns[1:], cells, strict=True):
                names = map(inert, (sheet.name, label, column.name))
                if isinstance(cell, Fraction):
                    writer.writerow((*names, f"{float(cell):.12g}", *cell.as_integer_ratio()))
                elif cell is not None:
                    writer.writerow((*names, inert(cell), "", ""))
    return out.getvalue()
