"""Workbooks (.xlsx, .ods and .xls), whose sheets are each read like a CSV file."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from attrs import evolve

from wealwoe_adapters.bridges import archives
from wealwoe_adapters.bridges.choices import Choices
from wealwoe_adapters.bridges.found import Found, Note, Roll, Unreadable, excerpt
from wealwoe_adapters.bridges.sheets import cells, grid
from wealwoe_adapters.bridges.sheets.columns import TwoReadings
from wealwoe_adapters.bridges.sheets.rows import NoFaces, Sheet
from wealwoe_adapters.extras import require

MOST_BYTES = 100_000_000  #: Bytes of a workbook, unpacked
MOST_CELLS = 5_000_000  #: Cells in the rectangle around a sheet's filled ones

_CELL = re.compile(rb"<(?:\w+:)?c\s[^>]*?\br=[\"']([A-Z]{1,3})(\d{1,9})[\"'][^>]*(?<!/)>")
_REPEATS = re.compile(
    rb"<table:table[\s>]|<table:(?:table-row|(?:covered-)?table-cell)\b[^>]*>|</table:table-row>"
)
_SAME_THROWS = 20
"""So many equal faces in a row are a copy."""


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return bool({"xl/workbook.xml", "content.xml"} & set(archive.namelist()))


def refuse_huge(archive: zipfile.ZipFile) -> None:
    """One far cell in a small file would otherwise take all of the memory."""
    parts = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
    archives.refuse_past((each.file_size for each in parts), MOST_BYTES, "Unpacked, this workbook")
    for part in parts:
        area = (_ods_area if part.filename == "content.xml" else _xlsx_area)(archive.read(part))
        if area > MOST_CELLS:
            raise Unreadable(
                f"A sheet spans more than the limit of {MOST_CELLS:,} cells. Delete any stray "
                "cell far from the rest, or save the sheet as CSV."
            )


def _xlsx_area(xml: bytes) -> int:
    height, columns = 0, set()
    for cell in _CELL.finditer(xml):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    widths = (sum((c - 64) * 26**at for at, c in enumerate(name[::-1])) for name in columns)
    return height * max(widths, default=0)


def _ods_area(xml: bytes) -> int:
    """Of all sheets together. Empty rows and cells after the last filled one cost nothing."""
    area = height = width = row = column = 0
    for found in _REPEATS.finditer(xml):
        tag = found[0]
        repeated = re.search(rb"-repeated=[\"'](\d{1,12})", tag)
        times = int(repeated[1]) if repeated else 1
        if tag.startswith(b"<table:table-row"):
            row, column = row + times, 0
        elif b"-cell" in tag[:26]:
            column += times
            if b"value" in tag:
                height, width = row, max(width, column)
        elif not tag.startswith(b"</"):
            area, height, width, row = area + height * width, 0, 0, 0
    return area + height * width


def read(file: IO[bytes], choices: Choices) -> Iterator[Found]:
    """The rolls of every sheet that has some, or of the sheets that were asked for."""
    sheets: dict[str, Sheet] = {}
    passed: list[Note] = []
    for name, rows in _grids(file, choices):
        place = f"sheet '{excerpt(name)}'"
        try:
            if rows is None:
                raise NoFaces("It is hidden; --sheet reads it.")
            if any(map(any, rows)):
                with _naming(name):
                    sheets[name] = _sheet(name, rows, choices)
        except NoFaces as hint:
            passed.append(Note(place, f"No rolls are read from the {place}. {hint}".strip()))
    if not sheets:
        hints = excerpt(" ".join(note.text for note in passed), 600)
        raise Unreadable(f"No rolls were found in this workbook. {hints}".strip())
    found = {}
    for name, sheet in sheets.items():
        if len(sheets) > 1 or cells.size(name):
            sheet.title = name
        with _naming(name):
            found[name] = list(sheet.read(f"sheet '{excerpt(name)}'"))
    if not choices.sheets:
        _refuse_copies(sheets, found)
    yield from passed
    for items in found.values():
        yield from items


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except NoFaces:
        raise
    except Unreadable as error:
        where = f"In the sheet '{excerpt(name)}'"
        raise Unreadable(f"{where}: {error} --sheet NAME reads one sheet alone.") from error


def _sheet(name: str, rows: list[list[str]], choices: Choices) -> Sheet:
    header = grid.find_header(rows)
    width = max(map(len, rows))
    if header is None or (not header.known and all(sum(map(bool, row)) < 2 for row in rows)):
        header = grid.Header(0, [""] * width)  # a tally
    if size := cells.size(name):
        choices = evolve(choices, sides=size.sides)
    below = enumerate(rows[header.line :], header.line + 1)
    places = ((f"{excerpt(name, 30)}, row {at}", row) for at, row in below if any(row))
    return Sheet.of(header, ((place, grid.fitted(row, header)) for place, row in places), choices)


def _refuse_copies(sheets: dict[str, Sheet], found: dict[str, list[Found]]) -> None:
    """A throw that is counted twice makes an honest die look loaded."""
    throws: dict[str, list[str]] = {}
    for name, items in found.items():
        by_roller: dict[str, list[str]] = {}
        for roll in items if not sheets[name].shape.is_counts else ():
            if isinstance(roll, Roll):
                by_roller.setdefault(roll.who, []).extend(chr(d.face % 1000) for d in roll.dice)
        throws[name] = ["".join(faces) for faces in by_roller.values()]
    for name in sheets:
        starts = [faces[:_SAME_THROWS] for faces in throws[name] if len(faces) >= _SAME_THROWS]
        for other in (each for each in sheets if each != name):
            sums_up = sheets[name].shape.is_counts and not sheets[other].shape.is_counts
            if sums_up or any(start in faces for start in starts for faces in throws[other]):
                raise TwoReadings(
                    f"The sheet '{excerpt(name)}' may hold the same throws as '{excerpt(other)}'. "
                    "Name each sheet to read with --sheet NAME."
                )


def _grids(file: IO[bytes], choices: Choices) -> Iterator[tuple[str, list[list[str]] | None]]:
    """Each sheet's cells as text, or None for a hidden sheet."""
    calamine = require("python_calamine", extra="files")
    file.seek(0)
    try:
        book = calamine.CalamineWorkbook.from_filelike(file)
        known = {name.strip().casefold() for name in book.sheet_names}
        wanted = {name.strip().casefold() for name in choices.sheets}
        if wanted - known:
            raise Unreadable(
                f"--sheet names '{excerpt(min(wanted - known))}', but the sheets are: "
                f"{excerpt(', '.join(book.sheet_names), 400)}."
            )
        for sheet in book.sheets_metadata:
            if sheet.name.strip().casefold() not in (wanted or known):
                continue
            if not wanted and sheet.visible != calamine.SheetVisibleEnum.Visible:
                yield sheet.name, None
            elif sheet.typ == calamine.SheetTypeEnum.WorkSheet:
                rows = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                yield sheet.name, [[_text(value) for value in row] for row in rows]
    except calamine.CalamineError as error:
        raise Unreadable(
            "This is no workbook, or it is damaged or has a password "
            f"({excerpt(str(error))}). Save the sheet as CSV."
        ) from error


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as the spreadsheet shows it: 3, and not 3.0000000000000004
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return str(value).strip()
