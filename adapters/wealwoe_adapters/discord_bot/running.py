"""The bot from login to Ctrl+C, with the browser's table beside it if there is a port."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack

import discord

from wealwoe.errors import WealwoeError
from wealwoe_adapters.discord_bot.bot import PERMISSIONS, Bot
from wealwoe_adapters.discord_bot.channel import UNREACHABLE
from wealwoe_adapters.discord_bot.slash import commands_of
from wealwoe_adapters.server.app import App, rooms_of
from wealwoe_adapters.server.running import server_for


async def run(
    token: str,
    app: App,
    stop: asyncio.Event,
    tell: Callable[[str], None],
    *,
    quiet_seconds: float,
    public_url: str | None = None,
    listener: socket.socket | None = None,
) -> None:
    async with AsyncExitStack() as held:
        await held.enter_async_context(app.lifespan())
        bot = await held.enter_async_context(Bot(rooms_of(app), public_url, quiet_seconds))
        tasks = [asyncio.create_task(work) for work in (_connect(bot, token, tell), stop.wait())]
        for task in tasks:
            held.callback(task.cancel)
        if listener:
            server = server_for(app)
            server.config.lifespan = "off"  # the rooms are the bot's too, and close after it
            tasks.append(serving := asyncio.create_task(server.serve([listener])))
            held.push_async_callback(asyncio.wait, [serving])
            held.callback(setattr, server, "should_exit", True)
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()


async def _connect(bot: Bot, token: str, tell: Callable[[str], None]) -> None:
    tree = commands_of(bot)
    try:
        await bot.login(token)
        assert bot.application and bot.application_id
        if bot.application.interactions_endpoint_url:
            raise WealwoeError(
                "Discord sends this application's commands to its Interactions Endpoint URL. "
                "Clear that in the Developer Portal, or make the bot an application of its own."
            )
        await tree.sync()  # only now, as it replaces whatever commands the application had
        await bot.resume()
        invitation = discord.utils.oauth_url(bot.application_id, permissions=PERMISSIONS)
        tell(f"Logged in as {bot.user}. To add it to a server, open {invitation}")
        tell("Then type /start in a channel. Ctrl+C stops the bot.")
        await bot.connect()
    except discord.LoginFailure:
        raise WealwoeError(
            "Discord refused the token. Get one in the Developer Portal, under Bot, Reset Token."
        ) from None
    except (*UNREACHABLE, discord.DiscordException) as error:
        raise WealwoeError(f"Cannot work with Discord: {error}") from None
