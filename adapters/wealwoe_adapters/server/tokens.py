"""A table's tokens. Only their hashes are kept, as one of the store's secrets."""

import json
import secrets
import time
from collections.abc import Callable
from hashlib import sha256
from typing import Literal, NamedTuple

from wealwoe.errors import Refused
from wealwoe.state import State
from wealwoe_adapters.server.replies import Denied, unauthorized
from wealwoe_adapters.stores import FullStore

Role = Literal["gm", "player", "spectator"]

_NAME = b"tokens"


class Holder(NamedTuple):
    """Whoever holds one token. A spectator has no seat.

    It was `made` at a time in ms, where that was kept, when the log had `seq` records.
    """

    id: str
    seat: str | None
    hash: str
    made: int | None = None
    seq: int = 0

    def has_left(self, state: State) -> bool:
        """Whether its seat has been given up since, even if the name has joined again."""
        if self.seat is None or self.seq >= state.last_left:
            return False
        seat = state.seat(self.seat)
        return seat is None or seat.since > self.seq

    def role(self, gm: str) -> Role:
        return "spectator" if self.seat is None else "gm" if self.seat == gm else "player"


def new_token() -> str:
    return secrets.token_hex(24)


def hash_of(token: str) -> str:
    """A fast hash is enough: there is no list of likely tokens to try."""
    return sha256(token.encode(errors="surrogatepass")).hexdigest()


class Tokens:
    """Every call reads the store, so a revocation holds at once in every process."""

    def __init__(self, store: FullStore) -> None:
        self._store = store
        self._parsed: tuple[bytes | None, dict[str, Holder]] = (None, {})

    @property
    def last_read(self) -> dict[str, Holder]:
        return self._parsed[1]

    def holders(self) -> dict[str, Holder]:
        """By their token's hash, oldest first."""
        return self._read()[1]

    def holder(self, hashed: str) -> Holder:
        found = self.holders().get(hashed)
        if found is None:
            raise unauthorized()
        return found

    def add(self, seat: str | None, hashed: str, limit: int | None = None, seq: int = 0) -> Holder:
        """Adding the same hash again for the same seat changes nothing, so a retry is safe."""
        new = Holder(secrets.token_hex(8), seat, hashed, time.time_ns() // 1_000_000, seq)

        def change(holders: dict[str, Holder]) -> None:
            require_room(holders, seat, hashed, limit)
            holders.setdefault(hashed, new)

        return self._change(change)[hashed]

    def has_had(self, seat: str) -> bool:
        """Whether a seat has a token, or had one revoked. That of a log brought in has had none."""
        held = any(holder.seat == seat for holder in self.holders().values())
        return held or self._store.get_secret(_revoked(seat)) is not None

    def revoke(self, token_id: str, gm: str) -> None:
        def change(holders: dict[str, Holder]) -> None:
            found = next((holder for holder in holders.values() if holder.id == token_id), None)
            if found is None:
                raise Denied("not-found", "This table has no token with that id.")
            del holders[found.hash]
            if found.seat == gm and all(holder.seat != gm for holder in holders.values()):
                raise Refused("conflict", "That is the GM's only token. Make another one first.")
            if found.seat:
                self._store.put_secret(_revoked(found.seat), b"yes")

        self._change(change)

    def drop_departed(self, state: State) -> None:
        """The log decides this, so neither a crash nor another writer can leave a token good."""

        def change(holders: dict[str, Holder]) -> None:
            for holder in [each for each in holders.values() if each.has_left(state)]:
                del holders[holder.hash]

        if state.last_left and any(holder.has_left(state) for holder in self.last_read.values()):
            self._change(change)

    def _read(self) -> tuple[bytes | None, dict[str, Holder]]:
        kept, parsed = self._store.get_secret(_NAME), self._parsed
        if kept != parsed[0]:
            holders = [Holder(*row) for row in json.loads(kept or b"[]")]
            parsed = self._parsed = kept, {holder.hash: holder for holder in holders}
        return parsed

    def _change(self, change: Callable[[dict[str, Holder]], None]) -> dict[str, Holder]:
        while True:
            kept, holders = self._read()
            holders = dict(holders)
            change(holders)
            text = json.dumps([*holders.values()]).encode()
            if self._store.swap_secret(_NAME, kept, text):
                self._parsed = text, holders
                return holders


def _revoked(seat: str) -> bytes:
    return sha256(b"ww1/revoked\0" + seat.encode()).digest()


def require_room(
    holders: dict[str, Holder], seat: str | None, hashed: str, limit: int | None
) -> None:
    if hashed in holders:
        if holders[hashed].seat != seat:
            raise Refused("conflict", "That token is another seat's. Make a new one.")
    elif limit is not None and len(holders) >= limit:
        raise Refused("not-allowed", f"A table can have {limit:,} tokens at most. Revoke one.")
