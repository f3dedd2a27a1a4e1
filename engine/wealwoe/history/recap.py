"""A recap of a stretch of play: its turning points, its pools, and each seat's luck."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from math import log2
from typing import Literal, NamedTuple

from wealwoe import events as e
from wealwoe.field_types import Side
from wealwoe.frozen import evolve
from wealwoe.history import rolls
from wealwoe.history.fates import Fate, Fates, Imported
from wealwoe.history.ledger import Ledger
from wealwoe.history.luck import Bookmaker, Chance, Luck
from wealwoe.history.stretch import WHOLE, Stretch
from wealwoe.log.records import Record
from wealwoe.log.replay import states
from wealwoe.narration import narrate_events
from wealwoe.narration.phrases import a_face, counted, listed
from wealwoe.state import Result, State
from wealwoe.systems.registry import Given, systems_from, uses_pools

MOST_POINTS = 8
_MOST_OF_A_KIND = 2
_MOST_CHARACTERS = 4
_LONG_ODDS = Fraction(3, 10)
# Each with its weight, on the scale of a roll's surprise in bits.
_NEWS: dict[type, tuple[str, float]] = {
    e.TenDiceReached: ("All ten dice", 5),
    e.ShiftBegan: ("The tide turns", 6),
    e.DoubleTenTaken: ("Ten dice spent", 6),
    e.LuckyBreakTaken: ("A lucky break", 6),
    e.EncounterRolled: ("An encounter", 2.5),
}
_CRITS = {
    "critical": "A critical hit",
    "critical-success": "A critical success",
    "critical-failure": "A critical failure",
    "fumble": "A fumble",
}
_LEFT_OUT = {
    "undone": "undone",
    "cancelled": "cancelled",
    "hidden": "still hidden",
    "open": "still open",
    "imported": "imported",
    "unthrown": "settled with no throw",
    "unchecked": "whose odds cannot be worked out here",
}


class Point(NamedTuple):
    """A turning point. It went the way of the side that it `favours`."""

    seq: int
    time: int
    weight: float
    heading: str
    text: str
    favours: Side | None = None
    roll: Result | None = None
    odds: str = ""


class Recap:
    """One pass over a whole log, since later records can amend, reveal or undo the stretch's.

    It knows only what the log has made public. `watch` is shown each of the stretch's states.
    """

    def __init__(
        self,
        records: Iterable[Record],
        stretch: Stretch = WHOLE,
        *,
        systems: Given | None = None,
        watch: Callable[[State], None] = lambda state: None,
    ) -> None:
        self.state = State()
        self.rolls = 0
        self.pools: tuple[State, State] | None = None
        self.weal_range = (10, 0)
        self._pooled = False
        self._counts: Counter[str] = Counter()
        self._luck: dict[tuple[str, Side], Luck] = {}
        self._points: list[Point] = []
        self._stretch, self._bookmaker = stretch, Bookmaker(systems_from(systems))
        fates, news, opening = Fates(), Ledger[Point](), None
        for before, record, after in states(records):
            if stretch.holds(record):
                opening, self.state = opening or before, after
                low, high = self.weal_range
                self.weal_range = (min(low, after.weal), max(high, after.weal))
                watch(after)
                for place, point in enumerate(_news(record, before)):
                    news.put((record.seq, place), record.seq, point)
            for event in record.events:
                if type(event) is e.CommandUndone:
                    news.undo(event.record)
            self._take(fates.take(before, record, after), news.release(after))
        self._take(fates.rest(), news.rest())
        if opening and (self._pooled or self.weal_range[0] != self.weal_range[1]):
            self.pools = (opening, self.state)

    @property
    def points(self) -> list[Point]:
        """The turning points, in the order of play."""
        return sorted(self._points, key=lambda point: point.seq)

    @property
    def luck(self) -> list[Luck]:
        """The players', luckiest first, and then the GM's."""
        return sorted(
            self._luck.values(), key=lambda k: (k.is_gm, k.expected - k.successes, k.seat)
        )

    def count(self, what: Literal["critical", "fumble", "rescued"]) -> int:
        return self._counts[what]

    def pools_told(self) -> str | None:
        if self.pools is None:
            return None
        (first, last), (low, high) = self.pools, self.weal_range
        between = f" Weal was as low as {low} and as high as {high}." if low != high else ""
        return (
            f"The pools began at Weal {first.weal}, Woe {first.woe}, "
            f"and ended at Weal {last.weal}, Woe {last.woe}.{between}"
        )

    def caveats(self) -> list[str]:
        """What the luck does not rest on, or rests on only in part."""
        counts = self._counts
        left = [
            f"{counted(counts[key], 'roll')} {why}" for key, why in _LEFT_OUT.items() if counts[key]
        ]
        said = [f"Left out of the luck: {listed(left)}."] if left else []
        if counts["sealed"]:
            said.append(f"The DC is still hidden on {counted(counts['sealed'], 'roll')}.")
        if counts["redone"]:
            said.append(f"After an undo, {counted(counts['redone'], 'roll')} settled again.")
        if counts["typed"]:
            said.append(f"The faces of {counted(counts['typed'], 'roll')} were typed in.")
        return said

    def _take(
        self, fates: Iterable[Fate | Imported], news: Iterable[tuple[Hashable, Point | None]]
    ) -> None:
        for fate in fates:
            if self._stretch.has(fate.seq, fate.time):
                status = "imported" if isinstance(fate, Imported) else fate.status
                self.rolls += status in ("settled", "hidden", "imported")
                self._counts[status] += 1
                if isinstance(fate, Fate) and status == "settled" and isinstance(fate.roll, Result):
                    self._weigh(fate, fate.roll)
        for _, point in news:
            self._offer(point)

    def _weigh(self, fate: Fate, roll: Result) -> None:
        counts, chance = self._counts, self._bookmaker.chance(fate)
        ended_well = roll.good
        turned = None if "amended" in fate.marks else ended_well  # an amendment is nobody's move
        self._pooled = self._pooled or uses_pools(roll.terms.system)
        if roll.outcome in _CRITS:
            counts["critical" if ended_well else "fumble"] += 1
        if chance is None:
            counts["unchecked" if fate.thrown else "unthrown"] += 1
        else:
            luck = self._luck.setdefault(
                (roll.seat, roll.side), Luck(roll.seat, roll.side == "foes")
            )
            luck.take(chance, ended_well=turned)
            name = roll.character
            if (
                name not in (roll.seat, *luck.characters)
                and len(luck.characters) < _MOST_CHARACTERS
            ):
                luck.characters.append(name)
            counts["rescued"] += bool(turned and chance.odds is not None and not chance.succeeded)
            counts["sealed"] += roll.terms.dc_seal is not None
            counts["redone"] += "redone" in fate.marks
            counts["typed"] += roll.throws[0].grade == "typed" if roll.throws else 0
        self._offer(_point(fate, roll, chance, ended_well))

    def _offer(self, point: Point | None) -> None:
        """Keep the weightiest, with few of any one kind, so that a recap is no list of crits."""
        if point:
            kinds: Counter[str] = Counter()
            ranked = sorted([*self._points, point], key=lambda each: (-each.weight, each.seq))
            self._points = []
            for each in ranked:
                kinds[each.heading] += 1
                if kinds[each.heading] <= _MOST_OF_A_KIND and len(self._points) < MOST_POINTS:
                    self._points.append(each)


def _news(record: Record, before: State) -> Iterator[Point]:
    if any(type(event) in _NEWS for event in record.events):
        for event, sentence in narrate_events(record, before):
            if type(event) in _NEWS:
                heading, weight = _NEWS[type(event)]
                side = getattr(event, "side", None)
                yield Point(record.seq, record.time, weight, heading, sentence, side)


def _point(fate: Fate, roll: Result, chance: Chance | None, well: bool | None) -> Point | None:
    """The most notable thing about a roll, if anything is."""
    # An amended roll's odds are those of another DC or modifier than the one that it shows.
    odds = chance.odds if chance and "amended" not in fate.marks else None
    reasons: list[tuple[float, str]] = []
    if chance and odds is not None and well is not None:
        likely = odds if well else 1 - odds
        surprise = -log2(max(float(likely), 0.01))
        if well != chance.succeeded:
            reasons.append((3 + surprise, "Pulled from the fire" if well else "Snatched away"))
        elif likely <= _LONG_ODDS:
            reasons.append((1 + surprise, "Against the odds" if well else "Betrayed by the dice"))
    if roll.outcome in _CRITS:
        reasons.append((4, _CRITS[roll.outcome]))
    if roll.crits:
        reasons.append((3, "A crit" if well else "A total failure"))
    if chance and well is None and not roll.terms.dc_seal and abs(chance.height - 0.5) > 0.45:
        well = chance.height > 0.5
        rarity = max(0.5 - abs(chance.height - 0.5), 0.01)
        reasons.append((-log2(rarity) - 2, "A mighty roll" if well else "A dismal roll"))
    if not reasons:
        return None
    weight, heading = max(reasons)
    favours: Side = "party" if bool(well) == (roll.side == "party") else "foes"
    told = f"{_percent(odds)} of success as thrown" if odds is not None else ""
    text = rolls.line(evolve(rolls.found(fate), roll=None, marks=fate.marks))
    return Point(fate.seq, fate.time, weight, heading, text, favours, roll, told)


def _percent(chance: Fraction) -> str:
    """Never rounded to a certainty that it is not."""
    if chance in (0, 1):
        return "every chance" if chance else "no chance"
    whole = round(chance * 100)
    if whole in (0, 100):
        return "over a 99% chance" if whole else "under a 1% chance"
    return f"{a_face(whole)}% chance"
