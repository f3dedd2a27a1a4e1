"""The state after one more record, which must be the next and must fit the game."""

from wealwoe.errors import DamagedLog
from wealwoe.events import TableStarted
from wealwoe.log.records import Record
from wealwoe.reducer.drafts import advance_draft, draft_of, freeze
from wealwoe.state import State


def follow(state: State, record: Record) -> State:
    return freeze(follow_draft(draft_of(state), record))


def follow_draft(state: State, record: Record) -> State:
    if record.seq != state.seq + 1:
        raise DamagedLog(
            state.seq + 1, f"it is missing, and record {record.seq} stands in its place"
        )
    if record.seq == 1 and type(record.events[0]) is not TableStarted:
        raise DamagedLog(1, "it does not start a table")
    try:
        return advance_draft(state, record.command, record.events)
    except (LookupError, ValueError) as error:
        raise DamagedLog(record.seq, "its events do not fit the game so far") from error
