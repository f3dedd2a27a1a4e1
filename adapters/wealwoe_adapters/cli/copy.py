"""`wealwoe copy`: logs from one store to another, with their hashes unchanged."""

import os
import re
from contextlib import ExitStack

import click

from wealwoe.errors import DamagedLog, LogError, StoreError, WealwoeError
from wealwoe.narration.phrases import counted
from wealwoe_adapters.cli.store_options import raise_failures
from wealwoe_adapters.stores import FileStore, FullStore, Shelf, copy_log, open_shelf, state_at
from wealwoe_adapters.stores.copying import require_secrets_beside
from wealwoe_adapters.terminal.painter import busy

# Two letters at least, so that C://games/a.wwlog is a path.
_URL = re.compile(r"(memory|file|sqlite|postgres|postgresql):|[a-z][a-z0-9+]+://", re.IGNORECASE)
_DATABASES = (".sqlite", ".sqlite3", ".db")


@click.command("copy", short_help="Copy logs between files, SQLite and PostgreSQL.")
@click.argument("source")
@click.argument("target")
@click.option("--table", metavar="ID", help="Copy only the table whose id starts like this.")
@click.option(
    "--secrets",
    is_flag=True,
    help="Also copy the host's key, seed, hidden rolls and seats' tokens, to play on there. "
    "They replace the target's of the same name. Never use it for a log that you hand to players.",
)
def command(source: str, target: str, table: str | None, secrets: bool) -> None:
    """Copy the logs in SOURCE to TARGET. Each is a log file's path, or a store's URL: file:FOLDER,
    sqlite:PATH or postgresql://USER@HOST/DATABASE. JSON Lines become the original .wwlog again,
    byte for byte.

    Nothing is overwritten: a log that TARGET already has only gains its missing records. If TARGET
    holds another history, a longer one or damage, that table is refused. Of a damaged source, the
    records before the damage are copied. A table that fails does not stop the others, and the exit
    status is then 2.
    """
    _check_names(source, target)
    failures = {}
    with ExitStack() as held:
        here = there = None
        if _URL.match(source):
            here = held.enter_context(open_shelf(source, readonly=True))
        ids = here.tables() if here else [_table_in(source, secrets)]
        ids = _chosen(ids, table, only_one=not _URL.match(target))
        if _URL.match(target):
            there = held.enter_context(open_shelf(target))
        for table_id in ids:
            try:
                with busy("Copying"):
                    log = here.store(table_id) if here else source
                    count = _copy(log, there or target, table_id, secrets)
            except WealwoeError as error:  # One table's fault must not cost the rest their backup.
                failures[table_id] = error
            else:
                click.echo(
                    f"Table {table_id.hex()}: copied {counted(count, 'new record')}, "
                    f"{'with' if secrets else 'without'} secrets."
                )
    raise_failures(failures)


def _copy(log: FullStore | str | None, target: Shelf | str, table_id: bytes, secrets: bool) -> int:
    if log is None:
        raise StoreError("It is no longer in the source.")
    with ExitStack() as held:
        store: FullStore
        if isinstance(target, str):
            store = held.enter_context(FileStore(target))
        else:
            store = target.store(table_id) or target.create(table_id)
        try:
            return copy_log(log, store, secrets=secrets)
        except DamagedLog as damage:
            raise LogError(f"{damage} The records before it were copied.") from damage


def _check_names(source: str, target: str) -> None:
    """A plain path is a log file, whatever its name suggests."""
    for place in (source, target):
        if _URL.match(place):
            continue
        if place.lower().endswith(_DATABASES):
            raise StoreError(f"For a SQLite database, give sqlite:{place}.")
        if os.path.exists(place) and not os.path.isfile(place):
            raise StoreError(f"{place} is not a file. For a folder of logs, give file:FOLDER.")
    if not _URL.match(target) and target.lower().endswith((".jsonl", ".json")):
        raise StoreError("A copy is a .wwlog file. For JSON Lines, use `wealwoe export`.")


def _table_in(path: str, secrets: bool) -> bytes:
    if secrets:
        require_secrets_beside(path)
    return state_at(path, 1).table


def _chosen(there: list[bytes], table: str | None, *, only_one: bool) -> list[bytes]:
    ids = [found for found in there if found.hex().startswith((table or "").strip().lower())]
    if not ids:
        raise StoreError(f"The source holds no table{f' {table}' if table else 's'}.")
    if len(ids) > 1 and (only_one or table):
        some = ", ".join(found.hex() for found in ids[:10]) + ", …" * (len(ids) > 10)
        raise StoreError(f"There are {len(ids):,} tables to choose from. Give --table one: {some}.")
    return ids
