"""Times, as each tool writes them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from wealwoe_adapters import dates
from wealwoe_adapters.bridges.found import Moment

NO_ZONE = "Times name no time zone, and are read as UTC."
NO_DATE = "Times without a full date in one clear order are kept as text only."

_YEAR_10000 = 253_402_300_800_000
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_DAY_AND_TIME = re.compile(r"(.{1,30}?)(?:,? (\d\d?:\d\d(?::\d\d)?) ?([AP]M)?)?", re.IGNORECASE)
_DAYS = (
    *("%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y"),
    *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y"),
)


def from_ms(ms: object) -> Moment:
    """The moment of a count of milliseconds, or no moment if it is not one."""
    if isinstance(ms, bool) or not isinstance(ms, int | float) or not 0 <= ms < _YEAR_10000 - 1:
        return Moment()
    when = dates.EPOCH + timedelta(milliseconds=round(ms))
    return Moment(when.isoformat(timespec="milliseconds").replace("+00:00", "Z"), round(ms))


@lru_cache(maxsize=64)
def from_text(text: str) -> tuple[Moment, str | None]:
    """The moment that a text names, and a note if reading it took an assumption."""
    if not text:
        return Moment(), None
    when = _parse(text)
    if when is None:
        return Moment(text), NO_DATE
    ms = dates.milliseconds(when.replace(tzinfo=when.tzinfo or UTC))
    return Moment(text, from_ms(ms).ms), None if when.tzinfo else NO_ZONE


def _parse(text: str) -> datetime | None:
    if _ISO_DAY.match(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    parts = _DAY_AND_TIME.fullmatch(" ".join(text.split()))
    if parts is None or not re.search(r"\d{4}", parts[1]):
        return None
    day, time, half = parts[1], parts[2] or "0:00", parts[3] or ""
    clock = ("%I:%M" if half else "%H:%M") + ":%S" * (time.count(":") - 1) + "%p" * bool(half)
    readings = set()
    for layout in _DAYS:
        with suppress(ValueError):
            readings.add(datetime.strptime(f"{day} {time}{half}", f"{layout} {clock}"))
    # 01/02/2024 is two different days.
    return readings.pop() if len(readings) == 1 else None
