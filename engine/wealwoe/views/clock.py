"""The turn clock, with its last check and its encounter table."""

from typing import Literal

from attrs import frozen

from wealwoe import field_types as t
from wealwoe.frozen import copier, evolve
from wealwoe.narration import labels
from wealwoe.state import Clock, ClockPart
from wealwoe.views.encoding import Reused, View
from wealwoe.views.keeping import kept


@frozen(kw_only=True)
class LastCheck(View):
    check: Literal["turn", "travel", "flat", "d6"]
    face: t.Face
    modifier: int
    encounter: bool


@frozen(kw_only=True)
class Encounters(View):
    die: t.Face
    entries: t.Entries


@frozen(kw_only=True)
class Met(View):
    face: t.Face
    bonus: t.Count
    entry: t.Prose


@frozen(kw_only=True)
class Dial(View):
    label: str
    value: str


@frozen(kw_only=True)
class ClockView(Reused):
    """The clock. It has no `dials` until it is used, and no `banner` once an encounter is over.

    The `hidden` parts are filled in for the GM alone. `unrevealed` counts the hidden moves.
    """

    turn: t.Count
    alarm: t.Count
    hours: t.Count
    timers: dict[str, int]
    last: LastCheck | None
    table: Encounters | None
    met: Met | None
    dials: tuple[Dial, ...]
    banner: str | None
    met_text: str | None
    hidden: tuple[ClockPart, ...]
    unrevealed: t.Count


_check_view = copier(LastCheck)


def clock_view(clock: Clock, unrevealed: int) -> ClockView:
    return kept(clock, unrevealed, _clock_view, clock, unrevealed)


def _clock_view(clock: Clock, unrevealed: int) -> ClockView:
    last, table, met = clock.last, clock.table, clock.met
    banner, met_text = labels.encounter(clock)
    return ClockView(
        turn=clock.turn,
        alarm=clock.alarm,
        hours=clock.hours,
        timers=dict(clock.timers),
        last=_check_view(last) if last else None,
        table=Encounters(die=table.die, entries=table.entries) if table else None,
        met=Met(face=met.face, bonus=met.bonus, entry=met.entry) if met else None,
        dials=tuple(Dial(label=label, value=value) for label, value in labels.dials(clock)),
        banner=banner,
        met_text=met_text,
        hidden=tuple(part for part, _ in clock.hidden),
        unrevealed=unrevealed,
    )


def gm_clock_view(public: ClockView, seen: Clock, timers: tuple[tuple[str, int], ...]) -> ClockView:
    """`timers` are the hidden ones. Whatever the players cannot see says so."""
    own = clock_view(seen, public.unrevealed)
    dials = [
        Dial(label="Hidden alarm", value=labels.alarm(seen)) if dial.value == "hidden" else dial
        for dial in public.dials
    ]
    dials += [Dial(label=label, value=value) for label, value in labels.hidden_timers(timers)]
    if "check" in public.hidden:
        banner, met = (text and f"GM only: {text}" for text in (own.banner, own.met_text))
        own = evolve(own, banner=banner, met_text=met)
    return evolve(own, dials=tuple(dials), hidden=public.hidden)
