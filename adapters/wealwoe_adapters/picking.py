"""Finding an evening, or a range of dates, in a log's file."""

from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from wealwoe.errors import Refused
from wealwoe.history.stretch import WHOLE, Stretch
from wealwoe.log.records import open_records
from wealwoe_adapters import dates
from wealwoe_adapters.stores import read_entries

if TYPE_CHECKING:
    from wealwoe.views.history import Evening


class Picked(NamedTuple):
    """A stretch that has records. `evenings` are its parts, and `records` is the whole log's."""

    stretch: Stretch
    evenings: "list[Evening]"
    records: int
    title: str


class Asked(NamedTuple):
    """An evening, dates or both. With no `zone`, it is this computer's."""

    evening: str | None
    dates: Stretch
    zone: tzinfo | None

    def __bool__(self) -> bool:
        return self.one_evening or self.dates != WHOLE

    @property
    def one_evening(self) -> bool:
        return self.evening is not None and self.evening.casefold() != "all"

    @property
    def period(self) -> str:
        ends = [("from", self.dates.since), ("until", self.dates.until)]
        return " ".join(f"{end} {dates.when(ms, self.zone)}" for end, ms in ends if ms is not None)

    def or_last(self) -> "Asked":
        """The last evening, if nothing at all was asked for."""
        unasked = self.evening is None and self.dates == WHOLE
        return self._replace(evening="last") if unasked else self

    def pick(self, log: Path) -> Picked:
        """Skim the log for the stretch. The caller then reads it again."""
        from wealwoe.history.evenings import SKIMMED, evenings, pick, title_of  # slow to load

        def skim(stretch: Stretch) -> "list[Evening]":
            return evenings(open_records(read_entries(log), only=SKIMMED), stretch)

        def around(found: "list[Evening]") -> Stretch:
            return evolve(self.dates, first=found[0].first, last=found[-1].last)

        if log.exists() and not log.is_file() and not log.is_dir():
            raise Refused("bad-command", "This reads the log twice. Save it as a file first.")
        if not (every := skim(WHOLE)):
            raise Refused("bad-command", "Nothing has happened in this log yet.")
        found = [pick(every, self.evening or "")] if self.one_evening else every
        if self.dates != WHOLE:
            ran = dates.between(found[0].began, found[-1].ended, self.zone)
            if not (found := skim(around(found))):
                raise Refused("bad-command", f"No record is dated {self.period}. Play ran {ran}.")
        title = title_of(found) + (f", {self.period}" if self.period else "")
        return Picked(around(found), found, every[-1].last, title)
