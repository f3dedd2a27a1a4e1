"""Sharing out an audit: stretches of a log that another judge, on another core, can vouch for.

Only deciding a command and checking its signature are shared, since they need no more than the
state and the last few records. The audit still reads, replays and remembers every record itself.
A stretch starts from the state that this very audit came to, never from a stored snapshot.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from wealwoe.auditing.judge import Judge
from wealwoe.auditing.recorded import FROM_THE_HOST
from wealwoe.auditing.remarks import Remark
from wealwoe.frozen import evolve
from wealwoe.log.records import GENESIS, Entry, Record, as_entries, open_records
from wealwoe.state import State
from wealwoe.systems.registry import Given
from wealwoe.trust.signatures import Verify


class Stretch(NamedTuple):
    """Some entries, with the state and the latest records before them."""

    before: State
    recent: tuple[Record, ...]
    entries: list[Entry]


def is_plain(stretch: Stretch, systems: Given | None, verify: Verify | None) -> bool:
    """Whether the rules and the signatures leave nothing to say of a stretch. It may also raise."""
    judge = Judge(systems, verify)
    state, senders = evolve(stretch.before, systems=judge.systems), judge.senders
    senders.recent.extend(stretch.recent)
    head = stretch.recent[-1].hash if stretch.recent else GENESIS
    for skimmed in open_records(stretch.entries, state.seq, head, only=FROM_THE_HOST):
        decided = judge.decided(state, skimmed)
        if isinstance(decided, Remark):
            return False
        record, after = decided
        if record.command.signature and not senders.is_well_signed(state, record):
            return False
        senders.recent.append(record)
        state = after
    return not any(judge.systems.notices(state.seq))


class Shared(Iterable[Entry]):
    """Entries to `audit`, which offers each stretch of about `size` bytes to `vouch`.

    The audit is right only if each stretch that `vouch` says yes to `is_plain`.
    """

    def __init__(
        self, entries: Iterable[Entry], vouch: Callable[[Stretch], bool], size: int
    ) -> None:
        self._entries, self._vouch, self._size = entries, vouch, size

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    @property
    def torn(self) -> int:
        return getattr(self._entries, "torn", 0)

    def offered(self, judge: Judge) -> Iterator[tuple[list[Entry], bool]]:
        """Each stretch, once `judge` has had the one before, and whether it is vouched for."""
        entries: list[Entry] = []
        size = 0
        rest = iter(self._entries)
        while True:
            try:
                for entry in rest:
                    entries.append(entry)
                    size += len(entry[1])
                    if size >= self._size:
                        break
            except Exception:
                yield entries, False  # A fault among these comes before the damage.
                raise
            if size < self._size:
                yield entries, False
                return
            # Past a bad record, the judge stands still.
            judging = judge.state.seq + 1 == entries[0][0]
            stretch = Stretch(judge.state, tuple(judge.senders.recent), entries)
            yield entries, judging and self._vouch(stretch)
            entries, size = [], 0


def stretches(
    log: Iterable[Entry] | Iterable[Record], judge: Judge
) -> Iterable[tuple[Iterable[Entry], bool]]:
    """A log that is not `Shared` is one stretch, and nobody vouches for it."""
    return log.offered(judge) if isinstance(log, Shared) else [(as_entries(log), False)]
