"""Entries made from a log, each held back until no later record can change it."""

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from wealwoe.state import State

T = TypeVar("T")

LASTING = 0
"""The seq for an entry that no undo takes back."""
MOST_HELD = 2000
_SWEEP = 256  # records between looks at which entries can go


class Ledger(Generic[T]):
    """A roll's entry has the roll's number as its key. Entries go out in the order first put.

    One secret can be kept for a whole campaign. So that memory stays flat, a roll that holds up
    more than `MOST_HELD` entries lets them pass, and goes out when it can no longer change.
    """

    def __init__(self) -> None:
        self._held: dict[Hashable, list[tuple[int, T]]] = {}

    def put(self, key: Hashable, seq: int, entry: T) -> None:
        versions = self._held.setdefault(key, [])
        if versions and versions[-1][0] == seq:
            versions.pop()
        versions.append((seq, entry))

    def get(self, key: Hashable) -> T | None:
        versions = self._held.get(key)
        return versions[-1][1] if versions else None

    def undo(self, record: int) -> dict[Hashable, T]:
        """Go back to before a record. Gives the entries that this changes, as they were."""
        taken = {}
        for key, versions in self._held.items():
            if versions and versions[-1][0] >= record:
                taken[key] = versions[-1][1]
                versions[:] = [version for version in versions if version[0] < record]
        return taken

    def release(self, state: State) -> Iterator[tuple[Hashable, T | None]]:
        """To be called after each record. An entry that was wholly undone goes out as None."""
        if state.seq % _SWEEP:
            return
        games = (*state.earlier, state)
        live = {roll.roll for game in games for roll in game.results}
        live.update(roll.roll for game in games for roll in game.open)
        for unrevealed in {id(game.unrevealed): game.unrevealed for game in games}.values():
            live.update(roll.roll for roll in unrevealed)
        for key, versions in list(self._held.items()):
            if key not in live and not (versions and versions[-1][0] > games[0].seq):
                yield key, self.get(key)
                del self._held[key]
            elif len(self._held) <= MOST_HELD:
                return

    def rest(self) -> Iterator[tuple[Hashable, T | None]]:
        """All that is still held when the log ends."""
        return ((key, self.get(key)) for key in self._held)
