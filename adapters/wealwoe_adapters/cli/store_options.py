"""What the commands that work on a server's store share."""

from typing import TYPE_CHECKING

import click

from wealwoe.errors import StoreError, WealwoeError
from wealwoe.narration.phrases import counted

if TYPE_CHECKING:
    from wealwoe_adapters.stores.backups import Tally

_LISTED = 10

store_option = click.option(
    "--store",
    metavar="URL",
    default="sqlite:wealwoe.db",
    show_default=True,
    envvar="WEALWOE_STORE",
    show_envvar=True,
    help="sqlite:PATH, file:FOLDER, memory: or postgresql://USER@HOST/DATABASE.",
)


def one_table(ids: list[bytes], start: str) -> bytes:
    """The one id that starts like this."""
    start = start.strip().lower()
    found = [table_id for table_id in ids if table_id.hex().startswith(start)]
    if len(found) != 1:
        some = ", ".join(table_id.hex() for table_id in (found or ids)[:_LISTED])
        raise StoreError(
            f"{len(found):,} of this store's {len(ids):,} tables have an id that starts like that. "
            + (f"Give one, such as: {some}." if some else "Is --store right?")
        )
    return found[0]


def find_table(url: str, start: str) -> bytes:
    from wealwoe_adapters.stores import open_shelf

    with open_shelf(url, readonly=True) as shelf:  # so that a mistyped path makes no new store
        return one_table(shelf.tables(), start)


def size_of(tally: "Tally") -> str:
    records = sum(tally.copied.values())
    return f"{counted(len(tally.copied), 'table')} ({counted(records, 'record')})"


def raise_failures(failures: dict[bytes, WealwoeError]) -> None:
    if failures:
        raise StoreError(" ".join(f"Table {id_.hex()}: {why}" for id_, why in failures.items()))
