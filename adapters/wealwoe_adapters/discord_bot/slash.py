"""The slash commands. `/say` takes any typed line, and most others are one of its verbs."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from discord import app_commands

from wealwoe import limits
from wealwoe.dispatcher import answer
from wealwoe.errors import WealwoeError
from wealwoe.lines.verbs import VERBS
from wealwoe.table import Table
from wealwoe_adapters.discord_bot.actions import Visit, choices
from wealwoe_adapters.discord_bot.bot import Bot, Interaction

Line = app_commands.Range[str, 0, limits.LINE]
Choices = list[app_commands.Choice[str]]

_VERBS = ("roll", "throw", "call", "character", "odds", "hint", "help")
_COMPLETING_SECONDS = 1.5  # Choices cannot be deferred, and are due within three.


def commands_of(bot: Bot) -> app_commands.CommandTree[Bot]:
    tree = app_commands.CommandTree(
        bot,
        allowed_contexts=app_commands.AppCommandContext(guild=True),
        allowed_installs=app_commands.AppInstallationType(guild=True),
    )

    @tree.command(description="Open a table in this channel, and be its GM")
    @app_commands.describe(rules="The rules and options, such as: 2d10 typed-dice")
    @app_commands.autocomplete(rules=_completer("start "))
    async def start(interaction: Interaction, rules: Line = "") -> None:
        await bot.answer(interaction, lambda: bot.start_table(interaction, rules))

    @tree.command(description="Take a seat at this channel's table")
    async def join(interaction: Interaction) -> None:
        await bot.act(interaction, Visit.join)

    @tree.command(description="Any typed line, such as: undo, state, tick or session")
    @app_commands.describe(line="/help lists the words that a line can start with")
    @app_commands.autocomplete(line=_completer(""))
    async def say(interaction: Interaction, line: Line) -> None:
        await bot.act(interaction, lambda visit: visit.say(line))

    def add_verb(name: str) -> None:
        summary, usage = VERBS[name].summary, VERBS[name].usage.removeprefix(name).strip()

        async def needed(interaction: Interaction, line: Line) -> None:
            await bot.act(interaction, lambda visit: visit.verb(name, line))

        async def optional(interaction: Interaction, line: Line = "") -> None:
            await needed(interaction, line)

        # Discord sends a command with nothing to fill in at one Enter, and dice stay thrown.
        verb = optional if usage.startswith("[") else needed
        app_commands.describe(line=usage[:100])(verb)
        app_commands.autocomplete(line=_completer(f"{name} "))(verb)
        tree.command(name=name, description=summary[0].upper() + summary[1:100])(verb)

    for name in _VERBS:
        add_verb(name)

    @tree.command(description="Buttons for the moves that you have now")
    async def moves(interaction: Interaction) -> None:
        await bot.act(interaction, Visit.moves)

    @tree.command(description="A signed line that pins the log as it is now")
    async def receipt(interaction: Interaction) -> None:
        await bot.act(interaction, Visit.receipt)

    @tree.command(description="The log and a receipt, as a file for an audit")
    async def evidence(interaction: Interaction) -> None:
        await bot.act(interaction, lambda visit: visit.evidence(interaction.filesize_limit))

    @tree.command(description="Your own link to this table in a browser")
    async def link(interaction: Interaction) -> None:
        await bot.act(interaction, lambda visit: visit.link(bot.public_url))

    @tree.command(name="close-table", description="GM: free this channel for a new table")
    @app_commands.describe(sure="The table cannot come back to this channel")
    @app_commands.choices(sure=[app_commands.Choice(name="Yes, close it for good", value="yes")])
    async def close_table(interaction: Interaction, sure: str) -> None:
        await bot.answer(interaction, lambda: bot.end_table(interaction))

    return tree


def _completer(verb: str) -> Callable[[Interaction, str], Coroutine[Any, Any, Choices]]:
    def with_no_table(typed: str) -> list[str]:
        question = {"ask": "completions", "line": verb + typed, "by": "gm"}
        return choices(answer(Table(), question), verb, typed)

    async def complete(interaction: Interaction, typed: str) -> Choices:
        lines: list[str] = []
        with suppress(TimeoutError, WealwoeError):
            async with asyncio.timeout(_COMPLETING_SECONDS):
                if verb == "start ":
                    lines = await asyncio.to_thread(with_no_table, typed)
                else:
                    bot = interaction.client
                    lines = await bot.visit(interaction, lambda v: v.complete(verb, typed))
        # Discord leaves a choice's name in the box to be typed on, so it is the line and no more.
        return [app_commands.Choice(name=line, value=line) for line in lines]

    return complete
