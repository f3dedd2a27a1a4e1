"""What the commands that work on a server's store share."""

from typing import TYPE_CHECKING

import click

from wealwoe.errors import StoreError, WealwoeError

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


def counted(tally: "Tally") -> str:
    tables, records = len(tally.copied), sum(tally.copied.values())
    return f"{tables:,} table{'s' * (tables != 1)} ({records:,} record{'s' * (records != 1)})"


def raise_failures(failures: dict[bytes, WealwoeError]) -> None:
    if failures:
        raise StoreError(" ".join(f"Table {id_.hex()}: {why}" for id_, why in failures.items()))
