"""`wealwoe discord`: tables in Discord's channels."""

import os
import re
import secrets
import signal
from contextlib import suppress
from typing import BinaryIO

import click

from wealwoe.saved_text import decoded
from wealwoe_adapters.cli.serve import direct_url, where_kept
from wealwoe_adapters.cli.store_options import store_option

_VARIABLE = "WEALWOE_DISCORD_TOKEN"


@click.command("discord", short_help="Run a Discord bot, with a table in each channel.")
@click.option(
    "--token-file",
    type=click.File("rb"),
    metavar="FILE",
    help=f"The bot's token, in place of the variable {_VARIABLE}.",
)
@store_option
@click.option(
    "--quiet-minutes",
    type=click.FloatRange(0, 10_000, min_open=True),
    default=60,
    show_default=True,
    metavar="N",
    help="After so long with no play, the evening is over and its receipt is posted.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="Also serve these tables to browsers, for /link. 0 takes a free one.",
)
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="The address that --port listens on.",
)
@click.option(
    "--public-url",
    metavar="URL",
    envvar="WEALWOE_PUBLIC_URL",
    show_envvar=True,
    help="Where browsers reach --port, or a `wealwoe serve` on the same PostgreSQL store.",
)
def command(
    token_file: BinaryIO | None,
    store: str,
    quiet_minutes: float,
    port: int | None,
    host: str,
    public_url: str | None,
) -> None:
    """Run a Discord bot until Ctrl+C. It needs a bot's token, from Discord's Developer Portal, in
    the variable WEALWOE_DISCORD_TOKEN or in a file. It opens no port unless you give one.

    Open the invitation that it prints, and type /start in a channel.
    """
    token = _token(token_file)

    import asyncio

    from wealwoe_adapters.discord_bot import running
    from wealwoe_adapters.server import create_app
    from wealwoe_adapters.server.address import parse_public_url
    from wealwoe_adapters.server.running import allow_many_files, listen
    from wealwoe_adapters.stores.places import place_of

    if public_url and port is None and place_of(store).kind != "postgresql":
        raise click.UsageError("--public-url needs --port: only PostgreSQL can be shared.")
    try:
        url = str(parse_public_url(public_url)) if public_url else None
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    listener = None
    if port is not None:
        listener = click.get_current_context().with_resource(listen(host, port))
        click.echo(f"Serving at {(direct := direct_url(host, listener.getsockname()[1], None))}")
        url = url or direct
    # Nobody is told this key, so tables are started in Discord alone.
    app = create_app(store, key=secrets.token_hex(24), public_url=public_url or None)
    click.echo(where_kept(store))
    allow_many_files()

    async def main() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError):  # Windows has only Ctrl+C, which cancels this
                loop.add_signal_handler(number, stop.set)
        quiet = 60 * quiet_minutes
        await running.run(
            token, app, stop, click.echo, quiet_seconds=quiet, public_url=url, listener=listener
        )

    with suppress(KeyboardInterrupt):
        asyncio.run(main())


def _token(file: BinaryIO | None) -> str:
    """It is never a flag's value, which other users of the machine could read."""
    given = os.environ.pop(_VARIABLE, "")  # so that no worker inherits it
    token = (decoded(file.read(1000)) if file else given).strip()
    if not token:
        raise click.UsageError(f"Give the bot's token in {_VARIABLE}, or with --token-file.")
    if not re.fullmatch(r"[!-~]+", token):
        raise click.UsageError("That is not a bot's token, which is one word of ASCII.")
    return token
