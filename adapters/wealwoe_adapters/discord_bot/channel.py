"""One channel, kept up to date with its table's log, whoever writes to that."""

import asyncio
import logging
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from hashlib import sha256

import aiohttp
import discord

from wealwoe.errors import WealwoeError
from wealwoe.log.store import hash_at
from wealwoe_adapters.discord_bot.buttons import Button, id_of
from wealwoe_adapters.discord_bot.members import Members
from wealwoe_adapters.discord_bot.posts import Batch, Drafter, Post
from wealwoe_adapters.server.room import Follower, Room
from wealwoe_adapters.server.rooms import Rooms
from wealwoe_adapters.server.tokens import Holder

log = logging.getLogger("wealwoe.discord")

UNREACHABLE = (discord.HTTPException, aiohttp.ClientError, OSError)
_UNKNOWN_MESSAGE, _ARCHIVED, _LOCKED = 10008, 50083, 160005
_FIRST_WAIT, _LONGEST_WAIT = 2.0, 3600.0  # Discord bans an address that keeps being refused
_BLOCKED = "Discord would not take this message. `/say log` has what it said."


def view_of(buttons: Iterable[Button], table: bytes, at: int) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for button in buttons:
        style = discord.ButtonStyle.primary if button.kind == "move" else discord.ButtonStyle.grey
        custom_id = id_of(button, table, at)
        view.add_item(discord.ui.Button(label=button.label, custom_id=custom_id, style=style))
    view.stop()  # A press is read from its id, so the library need not remember this.
    return view


class Channel:
    """`trouble` is why it has fallen behind, if it has."""

    def __init__(
        self, rooms: Rooms, table: bytes, members: Members, place: discord.PartialMessageable
    ) -> None:
        self.rooms, self.table, self.members = rooms, table, members
        self.trouble: Exception | None = None
        self._place = place
        self._follower = Follower(Holder("discord", None, ""))
        self._asked, self._rested = asyncio.Event(), asyncio.Event()
        self._batch: Batch | None = None
        self._drafter: Drafter | None = None
        self._ending = False

    def room(self) -> AbstractContextManager[Room]:
        return self.rooms.hold(self.table, self.members.store)

    async def catch_up(self, seconds: float, *, ending: bool = False) -> None:
        """Wait a while for the channel to show the log. One that is `ending` goes on until it does,
        and has its receipt. It is never cancelled: a request that is cancelled as it waits out the
        global rate limit leaves discord.py holding up every other channel for good."""
        self._ending |= ending
        self._rested.clear()
        self._asked.set()
        self._follower.wake.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._rested.wait(), seconds)

    async def follow(self, quiet_seconds: float) -> None:
        """Until it ends or its table is deleted. An evening is over after so long a quiet."""
        wait = _FIRST_WAIT
        while True:
            room = None
            self._asked.clear()
            try:
                with self.room() as room:
                    await room.take_turn(lambda _: None)
                    room.follow(self._follower)
                    try:
                        await self._keep_up(room, quiet_seconds)
                    finally:
                        room.unfollow(self._follower)
                self._drafter = self._batch = None  # the store was put back under the room
            except Exception as error:
                if self._ending or (room and room.deleted):
                    break
                wait = min(2 * wait, _LONGEST_WAIT) if self.trouble else _FIRST_WAIT
                if not self.trouble:
                    unforeseen = not isinstance(error, (*UNREACHABLE, WealwoeError))
                    said = "Channel %s has fallen behind, and will be tried again: %s"
                    log.warning(said, self._place.id, error, exc_info=unforeseen)
                self.trouble = error
                self._rested.set()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._asked.wait(), wait)
            else:
                if self._ending or room.deleted:
                    break
        self._rested.set()

    async def _keep_up(self, room: Room, quiet_seconds: float) -> None:
        if self._drafter is None:
            self._drafter = await asyncio.to_thread(Drafter, room.store, room.history)
        drafter, ledger = self._drafter, self._drafter.ledger
        while not room.broken:
            self._follower.wake.clear()
            state, left = room.state, ledger.time / 1000 + quiet_seconds - time.time()
            if self._batch:
                await self._send(self._batch, drafter, room)
            elif ledger.posted < state.seq:
                self._batch = await asyncio.to_thread(drafter.batch, state)
            elif ledger.pinned < state.seq and (left <= 0 or self._ending):
                head = await asyncio.to_thread(hash_at, room.store, state.seq)
                posts = await asyncio.to_thread(drafter.receipt, state, head or b"")
                self._batch = Batch(posts, state.seq, ledger.time, state.seq)
            elif self._ending:
                return
            else:
                self.trouble = None
                self._rested.set()
                with suppress(TimeoutError):
                    async with asyncio.timeout(left if ledger.pinned < state.seq else None):
                        await self._follower.wake.wait()

    async def _send(self, batch: Batch, drafter: Drafter, room: Room) -> None:
        """Each post leaves the batch as it goes out, so a second try repeats none."""
        ledger = drafter.ledger
        while batch.posts:
            post, card = batch.posts[0], batch.posts[0].card
            old = card.message if card else 0
            # A roll must not vanish, with its buttons, because a filter dislikes its label.
            message = (
                await self._unless_blocked(post, old)
                or await self._unless_blocked(post._replace(text=_BLOCKED), old)
                or old
            )
            del batch.posts[0]
            post.went_out(message)
            if card and message != old and batch.posts:
                await asyncio.to_thread(ledger.save, room.store)
        ledger.reach(batch)
        await asyncio.to_thread(ledger.save, room.store)
        self._batch = None

    async def _unless_blocked(self, post: Post, old: int) -> int | None:
        try:
            return await self._show(post, old)
        except discord.HTTPException as error:
            if error.status != 400 or error.code in (_ARCHIVED, _LOCKED):
                raise
            log.warning("Discord refused a message in channel %s: %s", self._place.id, error)
            return None

    async def _show(self, post: Post, old: int) -> int:
        """The id of the message that now shows this."""
        view = view_of(post.buttons, self.table, post.at)
        if old:
            try:
                await self._place.get_partial_message(old).edit(content=post.text, view=view)
                return old
            except discord.HTTPException as error:
                if error.code not in (_UNKNOWN_MESSAGE, _ARCHIVED):
                    raise
        # For a few minutes, Discord answers the same nonce with the message that it first made.
        nonce = sha256(self.table + f"{post.name} {old}".encode()).hexdigest()[:24]
        sent = await self._place.send(post.text, view=view, nonce=nonce, suppress_embeds=True)
        if post.card and sent.content != post.text.strip():
            await self._place.get_partial_message(sent.id).edit(content=post.text, view=view)
        return sent.id
