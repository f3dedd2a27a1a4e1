"""Which channel a table is in, and which member has which seat. All of it is for turns."""

import json
import re
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from wealwoe.commands import Join, Rename
from wealwoe.errors import Refused
from wealwoe.lines.line import fold, written
from wealwoe.lines.verbs import SPELLINGS
from wealwoe.play.people import require_undisplayed
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe_adapters.server.tokens import Tokens, hash_of, new_token
from wealwoe_adapters.stores import FullStore

_NAME = b"discord"
_MENTION = re.compile(r"<@!?([0-9]{1,20})>|(?<!\S)@([\w.-]+)")


class Member(NamedTuple):
    """Only the `id` is for ever."""

    id: str
    username: str
    nickname: str

    @property
    def meta(self) -> tuple[tuple[str, str], ...]:
        return (("discord", self.id),)


class Members:
    """A seat is a Discord user's, by their id. It keeps the name that they had when they joined,
    since sentences and reports go by a seat's name, and nobody could read an id there."""

    def __init__(self, store: FullStore) -> None:
        kept = json.loads(store.get_secret(_NAME) or b"{}")
        self.store = store
        self.channel: int | None = kept.get("channel")
        # A name with its seat's `since`, which tells it from a later seat of that name.
        self._seats: dict[str, list[str | int]] = kept.get("seats", {})

    def bind(self, channel: int | None) -> None:
        self._keep(channel, self._seats)

    def reserve(self, member: Member, name: str, since: int) -> None:
        self._keep(self.channel, self._seats | {member.id: [name, since]})

    def name_of(self, member: Member, state: State) -> str:
        """Their seat's name, or the one that it would have. It is never another's."""
        if own := self._own(member.id, state):
            return own
        taken = {fold(seat.name) for seat in state.seats}
        taken |= {fold(str(name)) for name, _ in self._seats.values()}
        return free_name(member, state, taken)

    def seat(self, member: Member, table: Table, tokens: Tokens, key: str) -> str:
        """Their seat, which is joined if need be."""
        name = self.name_of(member, table.state)
        if not table.state.seat(name):
            self.reserve(member, name, table.state.last_left)  # first, lest a crash disown it
            table.send(Join(by=name, id=f"{key}-join", meta=member.meta))
            show_nickname(table, member, name)
        # A link that nobody has: now the server records any link that the GM makes for this seat.
        if all(holder.seat != name for holder in tokens.holders().values()):
            tokens.add(name, hash_of(new_token()), seq=table.state.seq)
        return name

    def with_names(self, line: str, state: State) -> str:
        """A line with seats' names in place of their members' mentions, picked or only typed."""

        def name(mention: re.Match[str]) -> str:
            user, typed = mention.groups()
            own = self._own(user, state) if user else state.seat(typed) and typed
            return written(own) if own else mention[0]

        return _MENTION.sub(name, line)

    def _own(self, user: str, state: State) -> str | None:
        if user not in self._seats:
            return None
        name, since = self._seats[user]
        seat = state.seat(str(name))
        theirs = seat.since == since if seat else _is_free(str(name), state)
        return str(name) if theirs else None

    def _keep(self, channel: int | None, seats: dict[str, list[str | int]]) -> None:
        self.store.put_secret(_NAME, json.dumps({"channel": channel, "seats": seats}).encode())
        self.channel, self._seats = channel, seats


def free_name(member: Member, state: State, taken: set[str]) -> str:
    """A username, with a number if it is taken or would be read as a word of a line."""

    stem = member.username
    if not stem[:1].isalpha() or re.match(r"d[0-9]", stem):
        stem = f"player-{stem}"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    taken = {*taken, *SPELLINGS, "all"}
    return next(name for name in names if fold(name) not in taken and _is_free(name, state))


def _is_free(name: str, state: State) -> bool:
    try:
        require_undisplayed(state, name)
    except Refused:
        return False
    return True


def show_nickname(table: Table, member: Member, seat: str) -> None:
    if fold(member.nickname) not in (fold(seat), fold(member.username)):
        with suppress(Refused):  # it could pass for another seat
            table.send(Rename(by=seat, name=member.nickname))
