"""`wealwoe backup`: a server's whole store in one new file."""

from pathlib import Path

import click

from wealwoe_adapters.cli.store_options import raise_failures, size_of, store_option
from wealwoe_adapters.stores import open_shelf
from wealwoe_adapters.stores.backups import back_up
from wealwoe_adapters.terminal.painter import busy
from wealwoe_adapters.text import printable


@click.command("backup", short_help="Save a server's tables in one file, while it serves.")
@click.argument("file", type=click.Path(path_type=Path))
@store_option
def command(file: Path, store: str) -> None:
    """Save every table in a new FILE, checking each log's chain. The server can go on serving.

    The file holds the signing keys, hidden rolls and seats' tokens, so keep it private. Of a
    damaged log it saves the sound start, and the exit status is then 2.
    """
    with open_shelf(store, readonly=True) as shelf, busy("Backing up"):
        tally = back_up(shelf, file)
    click.echo(f"Saved {size_of(tally)}, with secrets, in {printable(str(file))}.")
    raise_failures(tally.failures)
