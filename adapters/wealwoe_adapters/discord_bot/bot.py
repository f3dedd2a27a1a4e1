"""The connection to Discord: its channels' tables, and the answer to each interaction."""

import asyncio
import io
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord

from wealwoe.commands import Start
from wealwoe.errors import LogError, Refused, StoreError, WealwoeError
from wealwoe.lines.parser import parse
from wealwoe.log.json_form import command_from_json
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe.views.systems import BETTER_DEFAULTS
from wealwoe_adapters.discord_bot.actions import Page, Visit, prose, refusal
from wealwoe_adapters.discord_bot.buttons import Press, read_id
from wealwoe_adapters.discord_bot.channel import UNREACHABLE, Channel, log, view_of
from wealwoe_adapters.discord_bot.members import Member, Members, free_name, show_nickname
from wealwoe_adapters.server.replies import EXPECTED
from wealwoe_adapters.server.rooms import Rooms

Interaction = discord.Interaction["Bot"]
Action = Callable[[Visit], Awaitable[list[Page]]]

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)
_ACKNOWLEDGED = 40060
_POSTING_SECONDS = 10.0  # that an answer waits, to see whether the channel can be posted in
_CANNOT_POST = (
    "I cannot post here. Give me View Channel and Send Messages. "
    "A thread needs Send Messages in Threads, and a private one needs me mentioned in it."
)


def member_of(interaction: Interaction) -> Member:
    user = interaction.user
    return Member(str(user.id), user.name, user.display_name)


class Bot(discord.Client):
    def __init__(self, rooms: Rooms, public_url: str | None, quiet_seconds: float) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.public_url = public_url
        self.channels: dict[int | None, Channel] = {}
        self._rooms, self._quiet_seconds = rooms, quiet_seconds
        self._following: set[asyncio.Task[None]] = set()
        self._starting = asyncio.Lock()
        self._seen: deque[int] = deque(maxlen=1000)

    async def resume(self) -> None:
        """Take up every table that has a channel."""
        shelf = self._rooms.shelf

        def look(table: bytes) -> Members | None:
            store = shelf.store(table)
            return Members(store) if store else None

        for table in await asyncio.to_thread(shelf.tables):
            try:
                if members := await asyncio.to_thread(look, table):
                    self._follow(table, members)
            except (StoreError, LogError) as error:
                log.warning("Table %s cannot be opened: %s", table.hex(), error)

    async def close(self) -> None:
        for task in (tasks := list(self._following)):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await super().close()

    async def on_interaction(self, interaction: Interaction) -> None:
        data: Any = interaction.data or {}
        if press := read_id(data.get("custom_id", "")):
            await self.act(interaction, lambda visit: _pressed(visit, press))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._free(channel.id)

    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self._free(deleted.thread_id)

    async def act(self, interaction: Interaction, action: Action) -> None:
        await self.answer(interaction, lambda: self._play(interaction, action))

    async def answer(
        self, interaction: Interaction, work: Callable[[], Awaitable[list[Page]]]
    ) -> None:
        """Acknowledge at once, and in private, since a public answer shows what was typed."""
        if interaction.id in self._seen:
            return
        self._seen.append(interaction.id)
        try:
            await interaction.response.defer(ephemeral=True)
        except UNREACHABLE as error:
            # Its sender is told that it failed, and will send it again. So it must not count.
            if getattr(error, "code", None) != _ACKNOWLEDGED:
                log.warning("An interaction was not acknowledged in time, and was dropped.")
                return
        try:
            pages = await work()
        except Exception as error:
            if isinstance(error, EXPECTED) and not isinstance(error, StoreError | LogError):
                pages = refusal(str(error))
            else:
                # The cause may name a database or a path, so it is for the operator alone.
                unforeseen = not isinstance(error, WealwoeError)
                log.warning("An interaction failed: %s", error, exc_info=unforeseen)
                pages = prose("That failed, and the bot's output says why. Look before you retry.")
        try:
            await self._reply(interaction, pages)
        except UNREACHABLE as error:
            # Not the error's text, whose address could hold the interaction's token.
            why = error.text if isinstance(error, discord.HTTPException) else type(error).__name__
            log.warning("An answer did not reach its member: %s", why)
            with suppress(*UNREACHABLE):
                await interaction.followup.send(
                    prose(f"Discord would not take my answer: {why}")[0].text, ephemeral=True
                )

    async def visit(
        self, interaction: Interaction, action: Callable[[Visit], Awaitable[Any]]
    ) -> Any:
        channel = self._channel(interaction)
        with channel.room() as room:
            member, key = member_of(interaction), str(interaction.id)
            return await action(Visit(self._rooms, room, channel.members, member, key))

    async def start_table(self, interaction: Interaction, rules: str) -> list[Page]:
        member, allowed = member_of(interaction), interaction.app_permissions
        if interaction.guild_id is None or interaction.channel_id is None:
            raise Refused("not-allowed", "A table needs a server's channel, or a thread.")
        in_thread = isinstance(interaction.channel, discord.Thread)
        may_send = allowed.send_messages_in_threads if in_thread else allowed.send_messages
        if not (allowed.view_channel and may_send):
            raise Refused("not-allowed", _CANNOT_POST)
        gm = free_name(member, State(), set())

        def founding() -> Start:
            (given,) = parse(f"start {rules}", Table().state, gm)
            options = {"typed_dice": False, **BETTER_DEFAULTS, **given.get("options", {})}
            start = command_from_json(given | {"options": options, "meta": dict(member.meta)})
            assert isinstance(start, Start)
            return start

        def bind(table: bytes) -> Members:
            store = self._rooms.shelf.store(table)
            assert store is not None
            members = Members(store)
            members.reserve(member, gm, 0)
            members.bind(interaction.channel_id)
            return members

        async with self._starting:
            if interaction.channel_id in self.channels:
                raise Refused("wrong-phase", "There is a table here. Take a seat with /join.")
            if len(self.channels) >= (most := self._rooms.limits.tables_in_memory):
                raise Refused("not-allowed", f"This bot has {most:,} tables, which is its most.")
            table, _ = await self._rooms.create(await asyncio.to_thread(founding))
            self._follow(table, await asyncio.to_thread(bind, table))

        async def welcome(visit: Visit) -> list[Page]:
            await visit.room.take_turn(lambda table: show_nickname(table, member, gm))
            return prose("You are the GM. Players /join or just /roll, and /help lists the rest.")

        return await self._play(interaction, welcome)

    async def end_table(self, interaction: Interaction) -> list[Page]:
        """A moderator may too, or a GM who had gone would hold the channel for ever."""
        channel, allowed = self._channel(interaction), interaction.permissions
        in_thread = isinstance(interaction.channel, discord.Thread)
        moderates = allowed.manage_channels or (in_thread and allowed.manage_threads)
        if not (moderates or await self.visit(interaction, Visit.is_gm)):
            raise Refused("not-allowed", "Only the GM can do that, or who may manage the channel.")
        await self._free(interaction.channel_id)
        return prose(f"This channel is free. Its log stays in the store, as {channel.table.hex()}.")

    async def _free(self, place: int | None) -> None:
        if channel := self.channels.get(place):
            with channel.room() as room:
                await room.take_turn(lambda _: channel.members.bind(None))
            self._forget(place, channel)
            await channel.catch_up(_POSTING_SECONDS, ending=True)

    def _forget(self, place: int | None, channel: Channel) -> None:
        if self.channels.get(place) is channel:
            del self.channels[place]

    def _channel(self, interaction: Interaction) -> Channel:
        if interaction.channel_id not in self.channels:
            raise Refused("wrong-phase", "There is no table here. Its GM opens one with /start.")
        return self.channels[interaction.channel_id]

    def _follow(self, table: bytes, members: Members) -> None:
        if (place := members.channel) is None:
            return
        channel = Channel(self._rooms, table, members, self.get_partial_messageable(place))
        task = asyncio.create_task(channel.follow(self._quiet_seconds))
        self.channels[place] = channel
        self._following.add(task)
        task.add_done_callback(self._following.discard)
        task.add_done_callback(lambda _: self._forget(place, channel))

    async def _play(self, interaction: Interaction, action: Action) -> list[Page]:
        pages: list[Page] = await self.visit(interaction, action)
        if channel := self.channels.get(interaction.channel_id):
            if not pages or channel.trouble:
                await channel.catch_up(_POSTING_SECONDS)
            if trouble := channel.trouble:
                why = _CANNOT_POST if isinstance(trouble, discord.Forbidden) else ""
                pages += prose(f"The channel is behind the table, and /say log has the rest. {why}")
        return pages

    async def _reply(self, interaction: Interaction, pages: list[Page]) -> None:
        # A press has no message of its own to edit: its original is the channel's.
        thinking = interaction.type is discord.InteractionType.application_command
        if thinking and not pages:
            with suppress(discord.NotFound):
                await interaction.delete_original_response()
        channel = self.channels.get(interaction.channel_id)
        for place, page in enumerate(pages):
            view = view_of(page.buttons, channel.table if channel else b"", page.at)
            files = [discord.File(io.BytesIO(page.file[1]), page.file[0])] if page.file else []
            if thinking and not place:
                await interaction.edit_original_response(
                    content=page.text, view=view, attachments=files
                )
            else:
                await interaction.followup.send(page.text, view=view, files=files, ephemeral=True)


async def _pressed(visit: Visit, press: Press) -> list[Page]:
    table = await visit.room.take_turn(lambda table: table.state.table)
    if not table.hex().startswith(press.table):
        raise Refused("conflict", "That button is of an earlier table.")
    if press.kind == "say":
        return await visit.say(press.what)
    if press.kind == "moves":
        return await visit.moves(int(press.what))
    return await visit.move(press.what, press.at)
