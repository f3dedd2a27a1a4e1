"""A stretch of a log: an evening's records, or those between two times."""

from attrs import frozen

from wealwoe.commands import ImportRoll
from wealwoe.log.records import Record


@frozen(kw_only=True)
class Stretch:
    """Records `first` to `last`, from the time `since` up to just before `until`.

    Times are milliseconds since 1970. What a date means is for whoever has a time zone.
    """

    first: int = 1
    last: int | None = None
    since: int | None = None
    until: int | None = None

    def holds(self, record: Record) -> bool:
        return self.has(record.seq, time_of(record))

    def has(self, seq: int, time: int) -> bool:
        return self.first <= seq and (self.last is None or seq <= self.last) and self.during(time)

    def during(self, time: int) -> bool:
        started = self.since is None or self.since <= time
        return started and (self.until is None or time < self.until)


WHOLE = Stretch()


def time_of(record: Record) -> int:
    """An imported roll happened when its own tool says, and not when it was imported."""
    command = record.command
    if isinstance(command, ImportRoll) and command.imported.when is not None:
        return command.imported.when
    return record.time
