"""What a stretch of play changes in Foundry's chat, which has one message for each settled roll."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from wealwoe import events as e
from wealwoe.log.records import Record
from wealwoe.reducer import apply
from wealwoe.state import Result, State
from wealwoe_adapters.bridges.exports import foundry_message
from wealwoe_adapters.bridges.games import Played, played_of

Steps = Callable[[int, int], Iterable[tuple[State, Record, State]]]
"""The records after one seq and up to another, each between its two states."""

_CORRECTIONS = (e.RollAmended, e.DcRevealed, e.VerdictGiven)


class Change(NamedTuple):
    """With no `message`, the roll has no public result any more.

    `settled` is the record that made its result public, if that is in the stretch.
    """

    message: dict[str, Any] | None
    settled: int | None


def changes(steps: Steps, after: int, to: int) -> dict[int, Change]:
    """By roll, in the order of play. It is made of what is public, so no secret can be in it."""
    found: dict[int, Change] = {}
    for before, record, _ in steps(after, to):
        for roll, played, new in _changed(steps, before, record):
            # A roll that is undone and settles again takes its place anew.
            earlier = found.pop(roll, None) if new else found.get(roll)
            settled = record.seq if new else earlier.settled if earlier else None
            found[roll] = Change(foundry_message(played), settled) if played else Change(None, None)
    return found


def _changed(
    steps: Steps, state: State, record: Record
) -> Iterator[tuple[int, Played | None, bool]]:
    for event in record.events:
        before, state = state, apply(state, event)
        if isinstance(event, e.RollSettled | e.RollReread) and event.total is not None:
            known = before.remembered(event.roll)
            if roll := before.open_roll(event.roll) or known:
                new = not known or known.total is None
                yield event.roll, played_of(roll, event, record, before), new
        elif isinstance(event, _CORRECTIONS):
            if played := _public(state.remembered(event.roll), record, state):
                yield event.roll, played, False
        elif isinstance(event, e.CommandUndone):
            for number in _touched(steps(event.record - 1, record.seq - 1)):
                yield number, _public(state.remembered(number), record, state), False


def _touched(undone: Iterable[tuple[State, Record, State]]) -> dict[int, None]:
    kinds = (e.RollSettled, e.RollReread, *_CORRECTIONS)
    events = (event for _, record, _ in undone for event in record.events)
    return dict.fromkeys(event.roll for event in events if isinstance(event, kinds))


def _public(result: Result | None, record: Record, state: State) -> Played | None:
    return played_of(result, result, record, state) if result and result.total is not None else None
