"""From records to a state. No rule is consulted, and no die is thrown."""

from collections.abc import Iterable, Iterator
from itertools import islice

from wealwoe.errors import DamagedLog, LogError
from wealwoe.log.following import follow as follow
from wealwoe.log.following import follow_draft
from wealwoe.log.records import Entry, Record, as_records
from wealwoe.reducer import draft_of, freeze
from wealwoe.state import State


def replay(
    records: Iterable[Record] | Iterable[Entry],
    to: int | None = None,
    *,
    start: State | None = None,
) -> State:
    """The state after record `to`, or after the last. `start` is the state before the first."""
    state = draft_of(start or State())
    if to is not None and to < state.seq:
        raise LogError(f"There is no record {to} to replay to.")
    head = None
    if to != state.seq:
        log = as_records(records)
        for record in log if to is None else islice(log, to - state.seq):
            if record.previous != head and head and record.seq == state.seq + 1:
                raise DamagedLog(record.seq, "it follows a record of another log")
            follow_draft(state, record)
            head = record.hash
    if to is not None and to != state.seq:
        raise LogError(f"There is no record {to}: this log has {state.seq}.")
    return freeze(state)


def states(records: Iterable[Record]) -> Iterator[tuple[State, Record, State]]:
    """Each record, between the state before it and the state after it."""
    state = State()
    for record in records:
        before, state = state, follow(state, record)
        yield before, record, state
