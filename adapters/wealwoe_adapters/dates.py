"""A log's times, in milliseconds since 1970, as people read them. No zone means this computer's."""

from datetime import UTC, datetime, timedelta, tzinfo

from wealwoe.errors import Refused

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_IMPOSSIBLE = "an impossible date"


def zone_named(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return UTC if name.upper() == "UTC" else ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise Refused(
            "bad-command",
            f"There is no time zone {name[:60]!r}. Name one like Europe/Paris or UTC.",
        ) from None


def moment(time: int, zone: tzinfo | None) -> datetime | None:
    try:
        return (EPOCH + timedelta(milliseconds=time)).astimezone(zone)
    except (OverflowError, ValueError, OSError):
        return None


def milliseconds(at: datetime) -> int:
    return (at - EPOCH) // timedelta(milliseconds=1)


def when(time: int, zone: tzinfo | None = UTC) -> str:
    """`14 Mar 2026, 19:30 CET`."""
    at = moment(time, zone)
    return f"{at.day} {at:%b %Y, %H:%M %Z}" if at else _IMPOSSIBLE


def between(began: int, ended: int, zone: tzinfo | None) -> str:
    """`14 Mar 2026, 19:30 to 00:40 CET`. The end has a date only if it could be mistaken."""
    first, last = moment(began, zone), moment(ended, zone)
    if when(began, zone) == when(ended, zone):
        return when(began, zone)
    if first and last and first.tzname() == last.tzname() and 0 < ended - began < 86_400_000 // 2:
        return f"{first.day} {first:%b %Y, %H:%M} to {last:%H:%M %Z}"
    return f"{when(began, zone)} to {when(ended, zone)}"
