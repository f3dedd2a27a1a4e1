"""The options that pick an evening or a range of dates, for every command that reads a log."""

import functools
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from wealwoe.errors import WealwoeError
from wealwoe.history.stretch import WHOLE, Stretch
from wealwoe_adapters import dates

if TYPE_CHECKING:
    from wealwoe.views.history import Evening

DAY_STARTS = time(6)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_WHEN = "DATE"

zone_option = click.option(
    "--zone",
    metavar="ZONE",
    help="The time zone of dates, such as Europe/Paris or UTC.  [default: this computer's]",
)
_OPTIONS = (
    click.option(
        "--evening",
        "--session",
        metavar="WHICH",
        help="One evening: its number, its name or a part of it, or `last`. `all` is every one.",
    ),
    click.option(
        "--since",
        metavar=_WHEN,
        help="From this day, such as 2026-03-14, or this time, such as 2026-03-14T19:30. "
        "A day runs from 06:00 to 06:00, so a game past midnight stays whole.",
    ),
    click.option("--until", metavar=_WHEN, help="To the end of this day, or up to this time."),
    click.option("--date", "day", metavar=_WHEN, help="This day alone."),
    zone_option,
)


class Picked(NamedTuple):
    """A stretch that has records. `evenings` are its parts, and `records` is the whole log's."""

    stretch: Stretch
    evenings: "list[Evening]"
    records: int
    title: str


class Asked(NamedTuple):
    """What the options ask for. With no `zone`, it is this computer's."""

    evening: str | None
    dates: Stretch
    zone: tzinfo | None

    def __bool__(self) -> bool:
        return self.evening not in (None, "all") or self.dates != WHOLE

    @property
    def period(self) -> str:
        ends = {"from": self.dates.since, "until": self.dates.until}
        return " ".join(
            f"{k} {dates.when(ms, self.zone)}" for k, ms in ends.items() if ms is not None
        )

    def pick(self, log: Path) -> Picked:
        """Skim the log for the stretch. The command then reads it again."""
        from wealwoe.history.evenings import SKIMMED, evenings, pick, title_of
        from wealwoe.log.records import open_records
        from wealwoe_adapters.stores import read_entries

        if log.exists() and not log.is_file() and not log.is_dir():
            raise WealwoeError("Picking a stretch reads the log twice. Save it as a file first.")

        def skim(stretch: Stretch) -> "list[Evening]":
            return evenings(open_records(read_entries(log), only=SKIMMED), stretch)

        if not (every := skim(WHOLE)):
            raise WealwoeError("Nothing has happened in this log yet.")
        found = every if self.evening in (None, "all") else [pick(every, self.evening or "")]
        if self.dates != WHOLE:
            within = Stretch(
                first=found[0].first,
                last=found[-1].last,
                since=self.dates.since,
                until=self.dates.until,
            )
            ran = dates.between(found[0].began, found[-1].ended, self.zone)
            if not (found := skim(within)):
                raise WealwoeError(f"No record is dated {self.period}. Play ran {ran}.")
        stretch = Stretch(
            first=found[0].first,
            last=found[-1].last,
            since=self.dates.since,
            until=self.dates.until,
        )
        title = title_of(found) + (f", {self.period}" if self.period else "")
        return Picked(stretch, found, every[-1].last, title)


def stretch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options, as its one argument `asked`."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        evening, since, until, day = map(given.pop, ("evening", "since", "until", "day"))
        zone = zone_named(given.pop("zone"))
        if day is not None:
            if since is not None or until is not None:
                raise click.UsageError("Give --date alone, or --since and --until.")
            since = until = day
        period = Stretch(since=_moment(since, zone, 0), until=_moment(until, zone, 1))
        if period.since is not None and period.until is not None and period.since >= period.until:
            raise click.UsageError("Give --date a day, or give a --since that is before --until.")
        evening = "all" if evening and evening.casefold() == "all" else evening
        command(asked=Asked(evening, period, zone), **given)

    for option in reversed(_OPTIONS):
        option(run)
    return run


def zone_named(name: str | None) -> tzinfo | None:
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
        return (moment - _EPOCH) // timedelta(milliseconds=1)
    except (ValueError, OverflowError, OSError):
        raise click.UsageError(
            f"{text[:40]!r} is not a date. Write it as 2026-03-14, or as 2026-03-14T19:30."
        ) from None
