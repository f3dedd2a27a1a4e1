"""`wealwoe restore`: a backup's tables, back in a server's store."""

from pathlib import Path

import click

from wealwoe_adapters.cli.store_options import one_table, raise_failures, size_of, store_option
from wealwoe_adapters.stores import open_shelf
from wealwoe_adapters.stores.backups import restore
from wealwoe_adapters.stores.sqlite import SqliteShelf
from wealwoe_adapters.terminal.painter import busy


@click.command("restore", short_help="Put a backup's tables into a server's store.")
@click.argument("file", type=click.Path(path_type=Path))
@store_option
@click.option("--table", metavar="ID", help="Restore only the table whose id starts like this.")
def command(file: Path, store: str, table: str | None) -> None:
    """Put the tables of FILE, which `wealwoe backup` made, into a store of any kind. The seats'
    links work again. Stop the server first, unless the store is PostgreSQL.

    No record is overwritten, and a table that the store already has in full is left alone.
    """
    with SqliteShelf(file, readonly=True) as backup:
        ids = backup.tables() if table is None else [one_table(backup.tables(), table)]
        with open_shelf(store) as shelf, busy("Restoring"):
            tally = restore(backup, shelf, ids)
    whole = len(ids) - len(tally.copied) - len(tally.failures)
    click.echo(f"Restored {size_of(tally)}." + f" {whole:,} needed nothing." * bool(whole))
    raise_failures(tally.failures)
