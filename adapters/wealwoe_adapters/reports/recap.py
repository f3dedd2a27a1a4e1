"""An evening's recap, as a page to share."""

import shlex
from collections.abc import Iterable, Sequence
from datetime import tzinfo
from pathlib import Path
from xml.etree.ElementTree import Element

from wealwoe.history.evenings import title_of
from wealwoe.history.luck import FEWEST, Luck
from wealwoe.history.recap import Point, Recap
from wealwoe.history.stretch import Stretch
from wealwoe.log.records import Record
from wealwoe.narration.phrases import clipped, listed
from wealwoe.state import POOL_OF
from wealwoe.systems import registry
from wealwoe.views.history import Evening
from wealwoe_adapters import dates
from wealwoe_adapters.reports.chart import PoolChart
from wealwoe_adapters.reports.dice import lying, tray
from wealwoe_adapters.reports.page import aside, document, section, tag
from wealwoe_adapters.text import first_bytes

_OPENING = b'<!doctype html>\n<html lang="en" class="recap">'
_HALF_A_DAY = 12 * 60 * 60 * 1000


def is_recap(path: Path) -> bool:
    return first_bytes(path, len(_OPENING)) == _OPENING


class RecapPage:
    """`evenings` are the stretch's own, and there is at least one."""

    def __init__(
        self,
        records: Iterable[Record],
        stretch: Stretch,
        evenings: Sequence[Evening],
        zone: tzinfo | None,
    ) -> None:
        self._evenings, self._zone = evenings, zone
        first, last = evenings[0], evenings[-1]
        self.title = title_of(evenings)
        self.played = dates.between(first.began, last.ended, zone)
        self.chart = PoolChart(last.last, first.first)
        self.recap = Recap(records, stretch, watch=self.chart.take)

    def html(self, log_name: str) -> str:
        return document(
            f"Recap: {self.title}",
            self._banner(),
            self._points(),
            self._pools(),
            self._luck(),
            tag(
                "footer",
                "aside",
                f"Made from records {self._evenings[0].first:,} to {self._evenings[-1].last:,}, as "
                "the log tells them. A recap checks nothing. To check the game, run ",
                tag("code", "", f"wealwoe audit {shlex.quote(log_name)}"),
            ),
            kind="recap",
        )

    def _banner(self) -> Element:
        recap, only = self.recap, self._evenings[0] if len(self._evenings) == 1 else None
        state = recap.state
        players = [luck.name for luck in recap.luck if not luck.is_gm]
        figures = [
            (recap.rolls, "roll", "rolls"),
            (recap.count("critical"), "critical", "criticals"),
            (recap.count("fumble"), "fumble", "fumbles"),
            (recap.count("rescued"), "rescue", "rescues"),
        ]
        number = f"Evening {only.number} · " if only and only.name else ""
        cast = f", with {clipped(listed(sorted(players)), 400)}" if players else ""
        return tag(
            "header",
            "banner",
            tag("p", "kicker", number, self.played),
            tag("h1", "", (only and only.name) or self.title),
            tag("p", "", f"{state.gm} ran {registry.title_of(state.rules)}{cast}."),
            tag(
                "ul",
                "figures",
                (
                    tag("li", "", tag("b", "", f"{count:,}"), " ", one if count == 1 else many)
                    for count, one, many in figures
                    if count or one == "roll"
                ),
            ),
        )

    def _points(self) -> Element:
        points = [self._point(place, point) for place, point in enumerate(self.recap.points, 1)]
        quiet = "Nothing stood out." if self.recap.rolls else "Nothing was rolled."
        told = tag("ol", "points", points) if points else tag("p", "", quiet)
        return section("points", "Turning points", told)

    def _point(self, place: int, point: Point) -> Element:
        roll = point.roll
        facts = [self._clock(point.time), f"roll {roll.roll}" if roll else "", point.odds]
        return tag(
            "li",
            POOL_OF[point.favours] if point.favours else "look",
            tag("span", "pin", str(place), aria_hidden="true"),
            tag(
                "div",
                "",
                tag("h3", "", point.heading),
                tag("p", "", clipped(point.text, 300)),
                aside(" · ".join(filter(None, facts))),
            ),
            tray(lying(roll)) if roll else None,
        )

    def _clock(self, time: int) -> str:
        at = dates.moment(time, self._zone)
        short = self._evenings[-1].ended - self._evenings[0].began < _HALF_A_DAY
        return f"{at:%H:%M}" if at and short else dates.when(time, self._zone)

    def _pools(self) -> Element | None:
        if (told := self.recap.pools_told()) is None:
            return None
        ends = self._clock(self._evenings[0].began), self._clock(self._evenings[-1].ended)
        pins = [point.seq for point in self.recap.points]
        key = " The numbers are the turning points." if pins else ""
        return self.chart.drawn(told, self.chart.pins(pins), ends, key)

    def _luck(self) -> Element | None:
        seats, caveats = self.recap.luck, self.recap.caveats()
        if not seats and not caveats:
            return None
        return section(
            "luck",
            "Luck, against the exact odds",
            tag("ul", "seats", (_seat(luck, len(seats)) for luck in seats)),
            aside(
                "Each roll counts as it was first thrown, before any added die, reroll or "
                "amendment. The dot is the successes, the line is what the odds give, and fair "
                "dice land in the band about 19 times in 20. One evening says little about "
                f"anyone's dice, and fewer than {FEWEST} rolls say nothing."
            ),
            aside(" ".join(caveats)) if caveats else None,
        )


def _seat(luck: Luck, seats: int) -> Element:
    verdict = luck.verdict(seats) if luck.attempts else None
    return tag(
        "li",
        "woe" if luck.is_gm else "weal",
        tag("h3", "", luck.name, " ", tag("span", "badge", verdict) if verdict else None),
        _gauge(luck) if luck.attempts else None,
        tag("p", "", luck.score()),
        aside(" ".join(luck.remarks())) if luck.attempts else None,
    )


def _gauge(luck: Luck) -> Element:
    """From no successes at the left, to all."""

    def at(successes: float) -> float:
        return 3 + 94 * min(1, max(0, successes / luck.attempts))

    low, high = (at(luck.expected + way * 2 * luck.spread) for way in (-1, 1))
    expected = f"{at(luck.expected):.1f}%"
    return tag(
        "svg",
        "gauge",
        tag("line", "track", x1="3%", x2="97%", y1=12, y2=12),
        tag("rect", x=f"{low:.1f}%", width=f"{high - low:.1f}%", y=5, height=14, rx=7),
        tag("line", "par", x1=expected, x2=expected, y1=1, y2=23),
        tag("circle", cx=f"{at(luck.successes):.1f}%", cy=12, r=6),
        aria_hidden="true",
    )
