"""A table's past: its log as a file, any earlier state, and the sentences of any record."""

import threading
from collections.abc import Iterator

from wealwoe.errors import DamagedLog
from wealwoe.log import frames
from wealwoe.log.json_lines import record_to_line
from wealwoe.log.records import GENESIS, Record, open_records
from wealwoe.log.replay import follow
from wealwoe.log.store import Store, read_records
from wealwoe.narration import narrate_record
from wealwoe.state import State
from wealwoe.views import view_of
from wealwoe_adapters.server.bodies import PastState, StoryQuery, StoryReply
from wealwoe_adapters.server.replies import Denied
from wealwoe_adapters.stores import FullStore, state_at
from wealwoe_adapters.stores.snapshots import INTERVAL

LOG_TYPES = {"wwlog": "application/octet-stream", "jsonl": "application/jsonl"}
_PAGE = 1000
_MARKS = 64
_FIRST_STRIDE = 128


def log_name(state: State, form: str) -> str:
    return f"table-{state.table.hex()[:8]}.{form}"


def log_chunks(store: Store, seq: int, form: str = "wwlog") -> Iterator[bytes]:
    """The log up to `seq`, as a file in either form."""
    if form == "wwlog":
        yield frames.HEADER
    previous = GENESIS
    for after in range(0, seq, _PAGE):
        page = list(store.read(after, min(_PAGE, seq - after)))
        if form == "wwlog":
            yield b"".join(frames.frame(body, hashed) for _, body, hashed in page)
        else:
            records = list(open_records(page, after, previous))
            yield "".join(f"{record_to_line(record)}\n" for record in records).encode()
            previous = records[-1].hash


class History:
    """Keeps states at even steps as it passes them, so that a slider never starts from record 1.

    The steps double as the log grows, which bounds the memory. Any thread may call it.
    """

    def __init__(self, store: FullStore) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._used = False
        self._stride = _FIRST_STRIDE
        self._marks = {0: State()}
        self._latest = State()  # a catch-up or a replay usually goes on from where it stopped

    def steps(self, after: int, to: int) -> Iterator[tuple[State, Record, State]]:
        """The records that follow `after`, up to `to`, each between its two states."""
        with self._lock:
            self._used = True
            known = [s for s in (*self._marks.values(), self._latest) if s.seq <= after]
        state = max(known, key=lambda s: s.seq)
        if after - state.seq > INTERVAL:
            state = state_at(self._store, after)  # from the store's nearest snapshot
        for record in read_records(self._store, state.seq, to - state.seq):
            before, state = state, follow(state, record)
            if state.seq % self._stride == 0:
                self._mark(state)
            if state.seq > after:
                yield before, record, state
        if state.seq < to:
            raise DamagedLog(state.seq + 1, "the store no longer has it")
        self._latest = state

    def state(self, to: int | None, last: int) -> PastState:
        """The state after record `to`, in a log of `last` records."""
        to = last if to is None else to
        if to > last:
            raise Denied("not-found", f"There is no record {to}: this log has {last}.")
        if to == 0:
            return PastState(seq=0, state=view_of(State()), lines=())
        ((before, record, state),) = self.steps(to - 1, to)
        return PastState(seq=to, state=view_of(state), lines=tuple(narrate_record(record, before)))

    def story(self, asked: StoryQuery, last: int) -> StoryReply:
        to = min(asked.after + asked.limit, last)
        steps = self.steps(asked.after, to) if asked.after < to else ()
        return StoryReply(lines=tuple(tuple(narrate_record(r, before)) for before, r, _ in steps))

    def forget_if_unused(self) -> None:
        """Since the last call. Every page reads the past as it opens, and few do so again."""
        with self._lock:
            if not self._used:
                self._latest = self._marks[0]
                self._stride, self._marks = _FIRST_STRIDE, {0: self._latest}
            self._used = False

    def _mark(self, state: State) -> None:
        with self._lock:
            self._marks[state.seq] = state
            if len(self._marks) > _MARKS:
                self._stride *= 2
                self._marks = {n: s for n, s in self._marks.items() if n % self._stride == 0}
