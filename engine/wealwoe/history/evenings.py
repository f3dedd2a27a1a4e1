"""A log's evenings. Each runs from its `session` to the record before the next."""

from collections.abc import Iterable, Sequence

from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.history.stretch import WHOLE, Stretch, time_of
from wealwoe.log.records import Record
from wealwoe.log.tags import TAG_OF
from wealwoe.narration.phrases import evening_title, listed, quoted
from wealwoe.views.history import Evening

SKIMMED = frozenset({TAG_OF[e.EveningStarted], TAG_OF[e.CommandUndone]})
"""The only events that `evenings` reads, so that `open_records` need decode no others."""


def evenings(records: Iterable[Record], stretch: Stretch = WHOLE) -> list[Evening]:
    """The evenings that have records in a stretch, each cut down to those records."""
    tallies = [_Tally(None, 0)]
    for record in records:
        for event in record.events:
            if type(event) is e.EveningStarted:
                tallies.append(_Tally(event, record.seq))
            elif type(event) is e.CommandUndone:
                while tallies[-1].seq >= event.record:
                    undone = tallies.pop()
                    tallies[-1].take(*undone.ends)
        if stretch.holds(record):
            tallies[-1].take((record.seq, time_of(record)))
    found = [tally.evening() for tally in tallies if tally.ends]
    if tallies[0].ends and tallies[1:] and (second := tallies[1].started) and second.number == 1:
        found[0] = evolve(found[0], number=0, title=evening_title(0, None))
    return found


class _Tally:
    def __init__(self, started: e.EveningStarted | None, seq: int) -> None:
        self.started, self.seq = started, seq
        self.ends: list[tuple[int, int]] = []  # the seq and time of its first and last records

    def take(self, *records: tuple[int, int]) -> None:
        if records:
            self.ends = [self.ends[0] if self.ends else records[0], records[-1]]

    def evening(self) -> Evening:
        number, name = (self.started.number, self.started.name) if self.started else (1, None)
        (first, began), (last, ended) = self.ends
        title = evening_title(number, name)
        return Evening(
            number=number, name=name, title=title, first=first, last=last, began=began, ended=ended
        )


def pick(known: Sequence[Evening], which: int | str) -> Evening:
    """By number, by `last`, by name, or by a part of one name alone."""
    if not known:
        raise Refused("bad-command", "Nothing has happened yet, so there is no evening.")
    text = str(which).strip().casefold()
    if text == "last":
        return known[-1]
    names = [(evening, (evening.name or "").casefold()) for evening in known]
    found = [evening for evening in known if str(evening.number) == text]
    found = found or [evening for evening, name in names if text and name == text]
    if not found and text and not text.isdigit():
        found = [evening for evening, name in names if text in name]
    if len(found) > 1:
        numbers = listed(
            [*(evening.number for evening in found[:10]), *["more"] * len(found[10:11])]
        )
        raise Refused("bad-command", f"Evenings {numbers} all fit that name. Give a number.")
    if not found:
        first, last = known[0].number, known[-1].number
        has = f"only evening {last}" if first == last else f"evenings {first} to {last}"
        raise Refused(
            "bad-command", f"There is no evening {quoted(str(which)[:100])}. This log has {has}."
        )
    return found[0]


def title_of(found: Sequence[Evening]) -> str:
    return (
        found[0].title if len(found) == 1 else f"Evenings {found[0].number} to {found[-1].number}"
    )


def records_of(evening: Evening) -> str:
    first, last = evening.first, evening.last
    return f"record {first:,}" if first == last else f"records {first:,} to {last:,}"
