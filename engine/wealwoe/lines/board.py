"""A game drawn as lines: each record's part of the story, and the table as it stands."""

from collections.abc import Iterator, Sequence

from wealwoe import events as e
from wealwoe.field_types import Phase
from wealwoe.lines.pen import MARGIN as MARGIN
from wealwoe.lines.pen import Pen
from wealwoe.log.records import Record
from wealwoe.log.tags import NAME_OF
from wealwoe.narration import combat, labels, narrate_events
from wealwoe.narration import phrases as say
from wealwoe.state import State
from wealwoe.systems.wording import own_values

_AWAITED: dict[Phase, str] = {
    "called": "throw",
    "throwing": "send a nonce",
    "adding": "pass",
    "discarding": "discard",
    "choosing": "keep",
}
_OPTIONAL: dict[Phase, tuple[str, ...]] = {
    "adding": ("add", "inspire", "spend"),
    "choosing": ("luck", "inspire", "reroll"),
}


def sentences(pen: Pen, record: Record, before: State, after: State) -> list[str]:
    """A record's sentences, and the pools if it moved them."""
    lines = [pen.sentence(*each) for each in narrate_events(record, before)]
    if (before.weal, before.woe) != (after.weal, after.woe):
        lines.append(pen.pools(after))
    return lines


def told(pen: Pen, record: Record, before: State, after: State) -> list[str]:
    """The same, under the record's number."""
    lines = sentences(pen, record, before, after)
    number = pen.text(f"{record.seq:>4}  ", dim=True)
    return [(MARGIN if place else number) + line for place, line in enumerate(lines)]


def opens_a_paragraph(record: Record, before: State) -> bool:
    first = record.events[0]
    return type(first) is e.EveningStarted or (type(first) is e.RollCalled and not before.open)


def awaited(state: State) -> dict[int, str]:
    """For each open roll, who is to do what: `gm and rogue to add, inspire or pass`."""
    if not state.open:
        return {}
    from wealwoe.play.legal import legal  # most replays end with no roll open, and need no rules

    seats = {seat for roll in state.open if roll.phase in _OPTIONAL for seat in roll.waiting_on}
    can = {
        (seat, getattr(move, "roll", None), NAME_OF[type(move)])
        for seat in seats
        for move in legal(state, seat)
    }
    waits = {}
    for roll in state.open:
        choices = [
            verb
            for verb in _OPTIONAL.get(roll.phase, ())
            if any((seat, roll.roll, verb) in can for seat in roll.waiting_on)
        ]
        doing = " or ".join(filter(None, [", ".join(choices), _AWAITED[roll.phase]]))
        voting = state.proposal is not None and state.proposal.roll == roll.roll
        waits[roll.roll] = f"{say.listed(roll.waiting_on)} to {'vote' if voting else doing}"
    return waits


def waiting(pen: Pen, state: State) -> list[str]:
    """Each open roll with its dice, and whoever the table waits on."""
    lines, waits = [], awaited(state)
    for roll in state.open:
        terms = roll.terms
        facts = [f"#{roll.roll} {roll.character}", say.quoted(terms.label) if terms.label else ""]
        facts += ["" if terms.kind == "check" else terms.kind]
        facts += [terms.formula or (say.signed(terms.modifier) if terms.modifier else "")]
        facts += [f"bonus {terms.bonus}" if terms.bonus else ""]
        facts += [f"DC {terms.dc}" if terms.dc is not None else "DC ?" if terms.dc_seal else ""]
        facts += own_values(terms)
        parts = [pen.text(" ".join(filter(None, facts)), bold=True), pen.roll(roll)]
        parts.append(pen.text(f"waiting on {waits[roll.roll]}", fg="yellow"))
        lines.append("  ".join(filter(None, parts)))
    if (proposal := state.proposal) and proposal.roll is None:
        text = f"waiting on {say.listed(proposal.waiting_on)} to vote on the {proposal.option}"
        lines.append(pen.text(text, fg="yellow"))
    for pending in state.throws:
        if pending.roll is None:
            text = f"waiting on {pending.witness} to send a nonce for throw {pending.throw}"
            lines.append(pen.text(text, fg="yellow"))
    return lines


def standing(pen: Pen, state: State) -> list[str]:
    """The whole table."""
    lines = [pen.pools(state)] if labels.shows_pools(state) else []
    lines += [
        pen.text(f"{title}: ", dim=True) + pen.text(", ".join(items))
        for title, items in _facts(state)
        if items
    ]
    return lines + waiting(pen, state)


def _facts(state: State) -> Iterator[tuple[str, Sequence[str]]]:
    clock = state.clock
    notes = {seat.name: " (away)" for seat in state.seats if seat.away} | {state.gm: " (GM)"}
    yield "Seats", [seat.label + notes.get(seat.name, "") for seat in state.seats]
    if evening := state.evening:
        yield f"Evening {evening.number}", [evening.name or "no name"]
    yield "Inspiration", state.inspiration
    yield "Grants", [f"{grant.feature} ({grant.seat}, {grant.on})" for grant in state.grants]
    yield "Portents", [f"{say.faces(held.pair)} ({held.by})" for held in state.portents]
    if order := state.initiative:
        yield f"Round {order.round}" if order.round else "Initiative", combat.order(order.places)
    yield "Turn", [state.turn] if state.turn else []
    yield "Shifts", [f"for {say.SIDES[s.side]} until {s.until}'s turn" for s in state.shifts]
    yield "Lucky breaks", [f"{say.quoted(luck.text)} ({luck.side})" for luck in state.lucky_breaks]
    ticks = [f"turn {clock.turn}", f"alarm {labels.alarm(clock)}"] if clock.turn else []
    yield (
        "Clock",
        ticks + ([f"{say.counted(clock.hours, 'hour')} on the way"] if clock.hours else []),
    )
    yield "Timers", [f"{name} ({say.counted(turns, 'turn')})" for name, turns in clock.timers]
    yield "Encounter table", clock.table.entries if clock.table else ()
    yield "Unrevealed", [f"#{result.roll}" for result in state.unrevealed]
