"""The pools over a game or an evening, in a fixed number of columns however long it is."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from wealwoe.state import EVEN_POOL, POOL_DICE, State
from wealwoe_adapters.reports.page import aside, section, tag

COLUMNS = 400  #: Columns of the pools' chart; in a longer game each is an average
_PIN = 3.5  # percent of the width


class PoolChart:
    """Takes the state after each of the records `first` to `last` in turn."""

    def __init__(self, last: int, first: int = 1) -> None:
        self._first, self._records = first, last - first + 1
        self._width = max(1, min(self._records, COLUMNS))
        self._sums = [[0, 0, 0] for _ in range(self._width)]
        self.moved = False

    def take(self, state: State) -> None:
        column = self._sums[self._column(state.seq)]
        column[0] += state.weal
        column[1] += state.woe
        column[2] += 1
        self.moved = self.moved or not state.weal == state.woe == EVEN_POOL

    def _column(self, seq: int) -> int:
        return min(seq - self._first, self._records - 1) * self._width // self._records

    @property
    def weal(self) -> list[float]:
        return self._means(0)

    def _means(self, pool: int) -> list[float]:
        """A column that was shown no state goes on as the one before it."""
        means: list[float] = [EVEN_POOL]
        for sums in self._sums:
            means.append(sums[pool] / sums[2] if sums[2] else means[-1])
        return means[1:]

    def section(self, last: State, marked: Iterable[int]) -> Element:
        """`marked` are the records that get a mark under the chart."""
        weal, woe = (sum(self._means(pool)) / self._width for pool in (0, 1))
        summary = (
            f"Weal held {weal:.1f} dice on average, and Woe {woe:.1f}. "
            f"They ended at Weal {last.weal}, Woe {last.woe}."
        )
        ticks = "".join(f"M{x + 0.5} 0v1" for x in sorted({self._column(seq) for seq in marked}))
        marks = self._svg("marks", 1, tag("path", d=ticks)) if ticks else None
        key = " Each mark below the chart is something worth a look." if ticks else ""
        return self.drawn(summary, marks, ("Record 1", f"Record {last.seq}"), key)

    def pins(self, seqs: Iterable[int]) -> Element:
        """A number under each of these records, which are in order. Close ones make room."""
        places: list[float] = []
        for seq in seqs:
            place = 100 * (self._column(seq) + 0.5) / self._width
            places.append(max(place, places[-1] + _PIN if places else 0))
        pins = []
        for number, place in enumerate(places, 1):
            x = f"{min(place, 99 - _PIN * (len(places) - number)):.1f}%"
            pins += [tag("circle", cx=x, cy=11, r=8), tag("text", "", str(number), x=x, y=15)]
        return tag("svg", "pins", pins)

    def drawn(
        self, summary: str, marks: Element | None, ends: tuple[str, str], key: str
    ) -> Element:
        width, weal = self._width, self.weal
        edge = _outline(POOL_DICE - dice for dice in weal)
        plot = self._svg(
            "plot",
            POOL_DICE,
            tag("path", "weal", d=f"M0 {POOL_DICE}{edge}V{POOL_DICE}Z"),
            tag("path", "woe", d=f"M0 0{_outline(self._means(1))}V0Z"),
            tag("path", "edge", d=f"M0 {POOL_DICE - weal[0]:.3g}{edge}"),
            tag("path", "even", d=f"M0 {EVEN_POOL}H{width}"),
        )
        scale = (tag("span", "", str(dice)) for dice in (POOL_DICE, EVEN_POOL, 0))
        chart = tag(
            "div",
            "chart",
            tag("div", "scale", scale),
            tag("div", "area", plot, tag("b", "woe", "Woe"), tag("b", "weal", "Weal")),
            marks,
            tag("div", "ends", (tag("span", "", end) for end in ends)),
            role="img",
            aria_label=f"A chart of the pools. {summary}",
        )
        key = (
            "The party's Weal dice rise from the bottom, and the GM's Woe dice hang from the top. "
            f"A gap is dice that were out on a roll.{key}"
        )
        if self._records > width:
            key += f" The game is long, so each of the {width} columns is an average."
        return section("pools", "The pools over time", tag("p", "", summary), chart, aside(key))

    def _svg(self, name: str, height: int, *paths: Element) -> Element:
        box = f"0 0 {self._width} {height}"
        return tag("svg", name, paths, viewBox=box, preserveAspectRatio="none")


def _outline(heights: Iterable[float]) -> str:
    return "".join(f"V{height:.3g}h1" for height in heights)
