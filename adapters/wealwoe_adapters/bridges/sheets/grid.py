"""A sheet's header, found below any title, and the rows under it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from attrs import frozen

from wealwoe_adapters.bridges.found import Unreadable, excerpt
from wealwoe_adapters.bridges.sheets import cells, headings
from wealwoe_adapters.bridges.where import fold

MOST_TITLE_ROWS = 50  #: Filled rows among which a sheet's header must stand
SUMS_UP = "a row that sums up the others"

Row = tuple[str, list[str] | str]
"""A place, and its cells or the reason why it is no row."""

_SUMMARIES = (
    *("total", "totals", "grand total", "subtotal", "sum", "average", "avg", "mean", "median"),
    *("total rolls", "std dev", "stdev", "standard deviation", "variance", "expected"),
)
_FILLER = re.compile(r"[-:=]+|[(\[]\D*[)\]]|```\w*")
_OPEN_DICE = re.compile(r"\d\s?\([^)]*$")


@frozen
class Header:
    line: int
    """From 1. It is 0 if the sheet starts with its numbers."""
    names: list[str]
    delimiter: str = ""
    score: int = 0

    @property
    def known(self) -> list[str]:
        """The roles that its headings name outright."""
        named = (name for name in self.names if not headings.is_loose(name))
        roles = (headings.role(name)[0] for name in named)
        return [role for role in roles if role not in ("unknown", "ignore")]


def csv_header(head: Sequence[str]) -> Header | None:
    """The header among a file's first lines, under whichever delimiter gives the best one."""
    found = (find_header((_split(line, mark) for line in head), mark) for mark in ",;\t|")
    return max(filter(None, found), key=lambda header: header.score, default=None)


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def find_header(rows: Iterable[list[str]], delimiter: str = "") -> Header | None:
    stripped = ((line, [cell.strip() for cell in row]) for line, row in enumerate(rows, 1))
    filled = ((line, row) for line, row in stripped if _says_something(row))
    top = list(islice(filled, MOST_TITLE_ROWS + 1))
    found = []
    for (line, row), (_, below) in zip(top, [*top[1:], (0, [])], strict=False):
        if below[:1] == ["0"] and row == ["", *map(str, range(len(below) - 1))]:
            return Header(line, [""] * len(row), delimiter, 4 + len(row))  # as pandas numbers them
        if any(map(_is_data, row)) and not _lists_faces(row, below):
            continue
        # A title such as "Rolls" is a heading too, but the true header names more.
        score = sum(map(bool, row)) + 2 * len(Header(line, row).known)
        if any(map(_is_data, below)):
            score += 2 + (len(below) == len(row) > 1)
        elif not Header(line, row).known:
            continue
        found.append(Header(line, row, delimiter, score))
    numbers = [(line, row) for line, row in top if sum(map(_is_data, row)) > 1]
    best = max(found, key=lambda header: header.score, default=None)
    if numbers:
        width = max(len(row) for _, row in numbers)
        if best is None or (len(best.names) == 1 and not best.known):  # at most a title
            return Header(0, [""] * width, delimiter, 4 + width)
    return best


def _says_something(row: Sequence[str]) -> bool:
    if row and row[0][:1] == "#" != row[0] and (row[0][1] == " " or not any(row[1:])):
        return False
    return any(row) and not is_filler(row)


def is_filler(row: Sequence[str]) -> bool:
    """A code fence, or dashes or units under the header."""
    return all(_FILLER.fullmatch(cell) for cell in row if cell)


def _is_data(cell: str) -> bool:
    return bool(cells.faces(cell) or cells.disguised(cell) or cells.is_count(cell))


def _lists_faces(row: Sequence[str], below: Sequence[str]) -> bool:
    """Whether a row runs 1, 2, 3, 4 as headings do."""
    numbers = [cells.whole(cell) for cell in row if _is_data(cell)]
    return bool(below) and len(numbers) >= 4 and numbers == list(range(1, len(numbers) + 1))


def csv_rows(lines: Iterable[str], header: Header) -> Iterator[Row]:
    last = "\n"

    def watched() -> Iterator[str]:
        nonlocal last
        for line in islice(lines, header.line, None):
            last = line
            yield line

    reader = csv.reader(watched(), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    width, ragged, seen = len(header.names), not header.line, False
    while True:
        place = f"line {header.line + reader.line_num + 1}"
        try:
            row = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            if "expected after" in str(error):
                yield place, "text follows a closing quote"
                continue
            raise Unreadable(
                f"The file is cut short, or a quote is never closed, in the row at {place}."
            ) from error
        if not any(row) or (row[0].startswith(("# ", "```")) and not any(row[1:])):
            continue
        if len(row) < width and seen and not ragged and not last.endswith("\n"):
            raise Unreadable(
                f"The file is cut short: it ends in the middle of {place}. "
                "Save it again, or delete that line to import the rest."
            )
        ragged, seen = ragged or len(row) < width, True
        yield place, fitted(_rejoined(row) if len(row) > width else row, header)


def _rejoined(row: list[str]) -> list[str]:
    """Scripts write 2d6 (3, 4) without quotes."""
    joined = row[:1]
    for cell in row[1:]:
        if _OPEN_DICE.search(joined[-1][-200:]):
            joined[-1] += f", {cell}"
        else:
            joined.append(cell)
    return joined


def fitted(row: list[str], header: Header) -> list[str] | str:
    """A filled row's cells, as many as the header has, or the reason why it is no row."""
    width = len(header.names)
    if any(row[width:]):
        return f"{len(row)} cells under a header of {width}: a cell may lack its quotes"
    if fold(first := next(filter(None, row))) in _SUMMARIES:
        return f"{SUMS_UP}: '{excerpt(first)}'"
    return row[:width] + [""] * (width - len(row))
