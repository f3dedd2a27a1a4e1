"""The options that pick an evening or a range of dates, for every command that reads a log."""

import functools
from collections.abc import Callable
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any

import click

from wealwoe.errors import WealwoeError
from wealwoe.history.stretch import Stretch
from wealwoe_adapters import dates
from wealwoe_adapters.picking import Asked

DAY_STARTS = time(6)

_ZONE = click.option(
    "--zone",
    metavar="ZONE",
    help="The time zone of dates, such as Europe/Paris or UTC.  [default: this computer's]",
)
_OPTIONS = (
    click.option(
        "--evening",
        "--session",
        metavar="WHICH",
        help="One evening: its number, its name or a part of it, or `last`. `all` is every one. "
        "A roll belongs where it settled. Picking needs a file, not a pipe.",
    ),
    click.option(
        "--since",
        metavar="DATE",
        help="From this day, such as 2026-03-14, or this time, such as 2026-03-14T19:30. "
        "A day runs from 06:00 to 06:00, so a game past midnight stays whole. "
        "A record is dated by its host's clock, and an imported roll by its own tool's.",
    ),
    click.option("--until", metavar="DATE", help="To the end of this day, or up to this time."),
    click.option("--date", "day", metavar="DATE", help="This day alone."),
    _ZONE,
)


def stretch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options, as its one argument `asked`."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        evening, since, until, day = map(given.pop, ("evening", "since", "until", "day"))
        zone = _zone(given.pop("zone"))
        if day is not None:
            if since is not None or until is not None:
                raise click.UsageError("Give --date alone, or --since and --until.")
            since = until = day
        period = Stretch(since=_moment(since, zone, 0), until=_moment(until, zone, 1))
        if period.since is not None and period.until is not None and period.since >= period.until:
            raise click.UsageError(
                "That is no time at all. Give --date a day, or --since before --until."
            )
        command(asked=Asked(evening, period, zone), **given)

    for option in reversed(_OPTIONS):
        option(run)
    return run


def _zone(name: str | None) -> tzinfo | None:
    try:
        return None if name is None else dates.zone_named(name)
    except WealwoeError as error:
        raise click.BadParameter(str(error), param_hint="--zone") from None


def _moment(text: str | None, zone: tzinfo | None, days_on: int) -> int | None:
    """A time as it is, and a day as the start of itself or of the next."""
    if text is None:
        return None
    try:
        try:
            moment = datetime.combine(date.fromisoformat(text) + timedelta(days_on), DAY_STARTS)
        except ValueError:
            moment = datetime.fromisoformat(text)
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=zone) if zone else moment.astimezone()
        return dates.milliseconds(moment)
    except (ValueError, OverflowError, OSError):
        raise click.UsageError(
            f"{text[:40]!r} is not a date. Write it as 2026-03-14, or as 2026-03-14T19:30."
        ) from None
