"""Workbooks, as openpyxl and odfpy write them."""

import datetime
import io
import sys
import zipfile

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from support.imports import dice_of, found, rolls
from wealwoe_adapters.bridges import Note, Roll, Unreadable, read_file
from wealwoe_adapters.bridges.sheets import workbooks
from wealwoe_adapters.extras import MissingExtra


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    return saved(book)


def ods_cell(value):
    if isinstance(value, datetime.date):
        return TableCell(valuetype="date", datevalue=value.isoformat())
    if isinstance(value, int | float):
        return TableCell(valuetype="float", value=value)
    cell = TableCell(valuetype="string")
    cell.addElement(P(text=value))
    return cell


def ods(gap=0, **sheets):
    book = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        table = Table(name=name)
        for values in rows:
            row = TableRow()
            for value in values:
                row.addElement(ods_cell(value))
            # As LibreOffice pads a sheet that has any formatting.
            row.addElement(TableCell(numbercolumnsrepeated=1000))
            if gap:
                row.addElement(ods_cell(1))
                row.setAttribute("numberrowsrepeated", gap)
            table.addElement(row)
        table.addElement(rest := TableRow(numberrowsrepeated=1_000_000))
        rest.addElement(TableCell(numbercolumnsrepeated=1024))
        book.spreadsheet.addElement(table)
    return saved(book)


both = pytest.mark.parametrize("write", [xlsx, ods])


def faces(data, **options):
    return [(roll.who, *(die.face for die in roll.dice)) for roll in rolls(data, **options)]


@both
def test_a_sheet_with_a_title_dates_and_floats(write, tmp_path):
    when = datetime.datetime(2024, 3, 16, 20, 15)
    rows = [
        ["Our game"],
        [],
        ["Date", "Player", "d20"],
        [when, "Rôdeur", 12.0],
        [when, "b", 0.3 * 10],
    ]
    (tmp_path / "book").write_bytes(write(Rolls=rows))
    first, second = (item for item in read_file(tmp_path / "book") if isinstance(item, Roll))
    assert (first.place, first.who, first.when.ms) == ("Rolls, row 4", "Rôdeur", 1710620100000)
    assert dice_of(first) + dice_of(second) == [(12, 20, True), (3, 20, True)]


@both
def test_faces_that_the_spreadsheet_took_for_fractions_and_dates(write):
    cells = [(1.6, 7), (datetime.date(2024, 3, 5), 8), (1.1, 11), (datetime.date(2002, 3, 5), 10)]
    data = write(Rolls=[["Rolls", "Sum"], *cells])
    assert [r[1:] for r in faces(data, sides=10)] == [(1, 6), (3, 5), (1, 10), (3, 5, 2)]
    with pytest.raises(Unreadable, match=r"sheet 'Rolls'.*--column Rolls=face"):
        found(write(Rolls=[["Rolls"], [1.6], [4.3]]), sides=6)


@both
def test_each_sheet_of_several_is_named_and_one_without_rolls_is_mentioned(write):
    data = write(Ann=[["Roll"], [4]], About=[["Bring snacks"]], Ben=[[2], [6]], Empty=[])
    assert faces(data, sides=6) == [("Ann", 4), ("Ben", 2), ("Ben", 6)]
    assert Note("sheet 'About'", "No rolls are read from the sheet 'About'.") in found(
        data, sides=6
    )
    assert faces(data, sides=6, sheets=["ben"]) == [("unknown", 2), ("unknown", 6)]
    with pytest.raises(Unreadable, match="the sheets are: Ann, About, Ben, Empty"):
        found(data, sheets=["Cy"])


def test_a_sheet_that_is_named_after_its_die_has_that_size():
    data = xlsx(d20=[["Roll"], [14]], d6=[[3]], Hidden=[["Roll"], [1]])
    assert [dice_of(roll) for roll in rolls(data)] == [[(14, 20, True)], [(3, 6, True)]]


THROWS = [["Roll"], *([n * n % 7 or 1] for n in range(30))]


@pytest.mark.parametrize("again", [THROWS, [["Face", "Count"], [1, 14], [2, 8], [4, 8]]])
def test_throws_are_not_counted_again_from_a_copy_or_a_summary(again):
    data = xlsx(Raw=THROWS, Again=again)
    with pytest.raises(Unreadable, match=r"same throws.*--sheet"):
        found(data, sides=6)
    assert len(rolls(data, sides=6, sheets=["Raw"])) == 30


def test_a_small_file_that_spans_a_vast_sheet_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    for data in saved(book), ods(gap=100_000, Rolls=[[1]]):
        with pytest.raises(Unreadable, match="limit of 5,000,000 cells"):
            found(data)


def test_a_workbook_that_cannot_be_read_says_why(monkeypatch):
    data, hollow = xlsx(Rolls=THROWS), io.BytesIO()
    with zipfile.ZipFile(hollow, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    for bad in data[:-50], hollow.getvalue(), b"\xd0\xcf\x11\xe0" + bytes(600):
        with pytest.raises(Unreadable, match="damaged"):
            found(bad)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(MissingExtra, match="extra 'files'"):
        found(data)
    monkeypatch.setattr(workbooks, "MOST_BYTES", 1000)
    with pytest.raises(Unreadable, match="larger than the limit"):
        found(data)
