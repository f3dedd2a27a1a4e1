"""A roll step by step: what was done, how the dice lay, and the odds as the table knew them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby, islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.auditing.audit import Audit
from wealwoe.auditing.senders import WORDS
from wealwoe.auditing.story import Moment, Pools, Story
from wealwoe.errors import Refused
from wealwoe.log.records import Record
from wealwoe.log.replay import states
from wealwoe.narration.phrases import a_face, counted, faces
from wealwoe.odds.advice import Adviser, Choice, advise
from wealwoe.reducer import advance
from wealwoe.state import OpenRoll, State
from wealwoe_adapters.reports.dice import lying, tray
from wealwoe_adapters.reports.page import aside, section, tag

MOST_STEPS = 120  #: Steps of one roll, half from each end

_MOVES: dict[type, str] = {
    c.Add: "Add a die",
    c.Pass: "Pass",
    c.Close: "Close the window",
    c.Inspire: "Spend inspiration",
    c.Luck: "Spend a luck point",
    c.Reroll: "Reroll",
    c.Portent: "Use a portent",
}
_SPENDS = {"shift": "a shift", "double-ten": "a double 10", "lucky-break": "a lucky break"}


class _Step(NamedTuple):
    moments: list[Moment]
    record: Record
    before: State
    after: State


def steps_section(
    story: Story, records: Iterable[Record], found: Audit
) -> tuple[Element, dict[int, int]]:
    """The section, and the time of each record in it."""
    seqs = list(dict.fromkeys(moment.seq for moment in story.moments if moment.text))
    # How a long story began and how it ended matter most.
    half, left_out = MOST_STEPS // 2, len(seqs) - MOST_STEPS
    shown = seqs[:half] + seqs[-half:] if left_out > 0 else seqs
    signing = found.commands["host"] < found.checked
    items, times, pools = [], {}, story.pools_before
    for step in _steps(story, records, set(shown)):
        if left_out > 0 and step.record.seq == shown[half]:
            rest = f"{counted(left_out, 'step')} left out. ", tag("code", "", "wealwoe audit")
            items.append(tag("li", "more", rest, " tells them all."))
        sender = f", {WORDS[found.sender(step.record.seq)]}" if signing else ""
        items.append(_step(step, story.roll, pools, sender))
        times[step.record.seq], pools = step.record.time, step.moments[-1].pools
    note = aside(
        "Odds are exact, and use only what the table could see at that moment. They suppose that "
        "nobody adds anything more, and that everyone picks what is best for their side."
    )
    has_odds = any(item.find(".//*[@class='odds']") is not None for item in items)
    steps = tag("ol", "steps", items)
    return section("steps", "Step by step", note if has_odds else None, steps), times


def _steps(story: Story, records: Iterable[Record], seqs: set[int]) -> Iterator[_Step]:
    told = {seq: list(moments) for seq, moments in groupby(story.moments, lambda m: m.seq)}
    for before, record, after in states(islice(records, max(seqs))):
        if record.seq not in seqs:
            continue
        moments = told[record.seq]
        if isinstance(record.command, c.Roll) and isinstance(moments[0].event, e.RollCalled):
            # One record both calls and throws, and the odds before the throw are the ones to know.
            call = record.events[: record.events.index(moments[0].event) + 1]
            yield _Step(moments[:1], record, before, advance(before, record.command, call))
            moments = moments[1:]
        yield _Step(moments, record, before, after)


def _step(step: _Step, number: int, pools: Pools, sender: str) -> Element:
    last, state = step.moments[-1], step.after
    live = state.open_roll(number)
    roll = live or state.result(number)
    earlier = step.before.open_roll(number) or step.before.result(number)
    dice = lying(roll) if roll else []
    moved = dice != (lying(earlier) if earlier else [])
    undone = f", undone in record {last.undone_by}" if last.undone_by else ""
    return tag(
        "li",
        "undone" * bool(undone),
        tag(
            "div",
            "told",
            aside(f"Record {last.seq}{undone}{sender}"),
            _options(step, number),
            (tag("p", "", moment.text) for moment in step.moments if moment.text),
        ),
        tag(
            "div",
            "table",
            tray(dice) if moved else None,
            _odds_now(state, live) if live else None,
            aside(f"Pools now: {last.pools}") if last.pools != pools else None,
        ),
    )


def percent(chance: Fraction) -> str:
    """Only what is certain reads as 0% or 100%."""
    if 0 < chance < Fraction(1, 1000):
        return "under 0.1%"
    if Fraction(999, 1000) < chance < 1:
        return "over 99.9%"
    return f"{float(chance * 100):.1f}".removesuffix(".0") + "%"


def _odds_now(state: State, roll: OpenRoll) -> Element | None:
    system = state.system(roll)
    if not (system.attempts and system.installed) or any(
        throw.roll == roll.roll for throw in state.throws
    ):
        return None
    try:
        # A note changes nothing, so what it leads to is the roll's outlook as it stands.
        outlook = Adviser(state, roll).weigh(c.Note(by=state.gm, text="-"))
    except Refused:
        return aside("This roll has too many dice for exact odds.")
    aim = "to win" if state.contest_of(roll.roll) else "to succeed"
    if outlook.success is None:
        return tag("p", "odds", f"Now {_prospect(outlook)}")
    bar = tag("rect", width=f"{float(outlook.success):.1%}", height="100%")
    return tag(
        "p",
        "odds",
        "Now ",
        tag("b", "", percent(outlook.success), title=f"Exactly {outlook.success}"),
        f" {aim}",
        tag("svg", "bar", bar, aria_hidden="true"),
    )


def _prospect(choice: Choice) -> str:
    if choice.success is None:
        return f"{float(choice.expected_total):.1f} on average"
    return percent(choice.success)


def _options(step: _Step, number: int) -> Element | None:
    """What else the mover could have done, and how each choice left the roller."""
    command, roll = step.record.command, step.before.open_roll(number)
    taken = roll and _taken(step, roll)
    if not roll or not taken:
        return None
    mover = getattr(command, "for_", None) or command.by
    try:
        choices = advise(step.before, mover, number)
    except Refused:
        return None
    own = [choice for choice in choices if not getattr(choice.command, "for_", None)]
    options = {name: choice for choice in own if (name := _move(choice.command, roll))}
    if len(options) < 2 or taken not in options:
        return None
    measure = "total" if options[taken].success is None else "chance"
    heads = f"{mover} had a choice", f"{roll.character}'s {measure} if so"
    rows = (
        tag(
            "tr",
            "chosen" * (name == taken),
            tag("td", "", name, tag("span", "badge", "chosen") if name == taken else None),
            tag("td", "", _prospect(choice)),
        )
        for name, choice in options.items()
    )
    return tag("table", "options", tag("tr", "", (tag("th", "", head) for head in heads)), rows)


def _taken(step: _Step, roll: OpenRoll) -> str | None:
    """The move that was made. A command may leave its dice unnamed, but its event names them."""
    command = step.record.command
    for event in step.record.events:
        if isinstance(command, c.Discard) and isinstance(event, e.DieDiscarded):
            return _move(c.Discard(by=event.by, die=event.die), roll)
        if isinstance(command, c.Keep) and isinstance(event, e.DiceKept):
            return _move(c.Keep(by=event.by, dice=event.dice), roll)
    return _move(command, roll)


def _move(command: c.Command, roll: OpenRoll) -> str | None:
    match command:
        case c.Discard(die=int(die)):
            return f"Discard {a_face(roll.dice[die])}"
        case c.Keep(dice=tuple(dice)):
            return f"Keep {faces(sorted(roll.dice[die] for die in dice))}"
        case c.Portent(pair=tuple(pair)):
            return f"Use the portent {faces(sorted(pair))}"
        case c.Spend():
            return f"Spend ten dice on {_SPENDS[command.option]}"
    return _MOVES.get(type(command))
