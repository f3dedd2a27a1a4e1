"""What one cell can say: a number, several faces, a die's size or a count."""

import re
from functools import lru_cache

from attrs import frozen

from wealwoe_adapters.bridges.found import BadRoll, Die, Unreadable, excerpt

THOUSANDS = "In a count such as 1,000 or 1.000, the mark is read as setting off thousands."
ZERO_IS_TOP = "A 0 on a d10 or a d100 is read as its top face."

_NUMBER = re.compile(r"(?P<nat>nat(?:ural)?\.?\s*)?(?P<number>[-+]?\d{1,9})(?:[.,]0{1,2})?", re.I)
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,20})?e\+?0?[0-8]", re.I)
_AMOUNT = re.compile(r"[-+]?\d{1,15}(?:[.,]\d{1,2})?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[,.'’\s])\d{3}(?:(?P=mark)\d{3}){0,2}")
_DECIMAL_MARKS = {",": ".", ";": ","}
_BETWEEN = re.compile(r"\s*(?:[,;+/|&–-]|and)\s*|\s+")
_DECIMAL = re.compile(r"(\d{1,3})[.,](\d{1,3})")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATES = (
    re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"),
    re.compile(r"(?P<month>\d\d?)[/.](?P<day>\d\d?)[/.](?P<year>\d{4})"),
    re.compile(r"(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d\d)"),
    re.compile(rf"(?P<day>\d\d?)[-. ]+(?P<month>{'|'.join(_MONTHS)})(?P<year>)", re.I),
)
_SIZE = re.compile(r"(?<![^\W_])(\d{0,4})[dw](\d{1,9}|%)(?![^\W_])|percentile", re.I)
_BLANKS = ("", "-", "–", "—", "?", "na", "n/a", "nan", "null", "none", "unknown")


def is_blank(cell: str) -> bool:
    return cell.casefold() in _BLANKS


def _ascii(cell: str) -> str:
    return cell.lstrip("'").replace("−", "-")


@lru_cache(maxsize=1024)
def whole(cell: str) -> int | None:
    """The number of 12, 12.0, 1.2E+01 or Nat12."""
    if found := _NUMBER.fullmatch(_ascii(cell)):
        return int(found["number"])
    number = float(cell.replace(",", ".")) if _SCIENTIFIC.fullmatch(cell) else 0.5
    return int(number) if number.is_integer() else None


def named_face(cell: str) -> int | None:
    return whole(cell) if _ascii(cell)[:1] in ("n", "N") else None


def amount(cell: str) -> float | None:
    """A total or a modifier. "Nat20" is neither: it names the face."""
    cell = _ascii(cell)
    return (
        float(cell.replace(",", "."))
        if _AMOUNT.fullmatch(cell) or _SCIENTIFIC.fullmatch(cell)
        else None
    )


def faces(cell: str) -> list[int]:
    """The faces of a cell that can be read in one way only."""
    if (one := whole(cell)) is not None:
        return [one]
    if disguised(cell):
        return []
    parts = [whole(part) for part in _BETWEEN.split(_ascii(cell).strip("[](){} "))]
    found = [part for part in parts if part is not None]
    return found if len(found) == len(parts) else []


def disguised(cell: str) -> list[list[int]]:
    """The faces that a fraction or a date may stand for, likeliest first.

    A spreadsheet turns 1,6 into a fraction and 3-5 into a date. It also cuts 1,10 to 1.1.
    """
    if whole(cell) is not None:
        return []
    if found := _DECIMAL.fullmatch(cell):
        return [[int(found[1]), int(found[2]) * scale] for scale in (1, 10)]
    for date in _DATES:
        if found := date.fullmatch(cell):
            month = found["month"].lower()
            pair = [_MONTHS.index(month) + 1 if month in _MONTHS else int(month), int(found["day"])]
            return [pair, [*pair, int(found["year"]) % 100]] if found["year"] else [pair]
    return []


@frozen
class Size:
    """A die as a cell or a heading names it: d6, 2d6, "wooden d6" or d%."""

    sides: int
    count: int | None = None
    percentile: bool = False
    rest: str = ""
    """Whatever else the text says."""

    @property
    def is_formula(self) -> bool:
        return re.search(r"[-+*/]\s*\d|^(?:k[hl\d]|!)", self.rest) is not None


@lru_cache(maxsize=1024)
def size(text: str) -> Size | None:
    found = list(_SIZE.finditer(text[:200]))
    if len(found) != 1:
        return None
    count, sides = found[0].groups()
    rest = (text[: found[0].start()] + text[found[0].end() :]).strip()
    percentile = sides in (None, "%", "00")
    return Size(100 if percentile else int(sides), int(count) if count else None, percentile, rest)


def is_zero_on_top(face: int, sides: int | None) -> bool:
    return face == 0 and sides in (10, 100)


def die(face: int, sides: int | None, kept: bool = True) -> Die:
    return Die(sides if sides and is_zero_on_top(face, sides) else face, sides, kept)


def is_count(cell: str) -> bool:
    return whole(cell) is not None or _GROUPED.fullmatch(cell) is not None


def count(cell: str, place: str, delimiter: str) -> tuple[int, str | None]:
    """How many throws a cell stands for, and a note if that took a reading."""
    if not cell.strip("-–—"):
        raise BadRoll("no count")
    if grouped := _GROUPED.fullmatch(cell):
        mark = grouped["mark"]
        if mark == _DECIMAL_MARKS.get(delimiter) and cell.partition(mark)[2] == "000":
            raise uncounted(place, f"'{cell}' could be {cell[:-4]} or {cell.replace(mark, '')}")
        return int(cell.replace(mark, "")), THOUSANDS if mark in ",." else None
    number = whole(cell)
    if number is None or number < 0:
        raise uncounted(place, f"the count is not a whole number: '{excerpt(cell)}'")
    return number, None


def uncounted(place: str, reason: str) -> Unreadable:
    """To skip one face of a table of counts would make an honest die look loaded."""
    return Unreadable(f"The table of counts cannot be read at {place}: {reason}. Mend that row.")
