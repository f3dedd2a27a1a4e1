"""`wealwoe tables`: what a server's store holds."""

import json
from datetime import UTC
from typing import Any

import click

from wealwoe.errors import WealwoeError
from wealwoe.log.store import read_records
from wealwoe_adapters import dates
from wealwoe_adapters.cli.store_options import find_table, raise_failures, store_option
from wealwoe_adapters.stores import FullStore, open_shelf, state_at
from wealwoe_adapters.text import printable

_ROW = "{table:32}  {records:>7}  {last_played:20}  {rules:11}  {seats:>5}  {gm}"
_HEADINGS = {
    key: key.replace("_", " ").upper()
    for key in ("table", "records", "last_played", "rules", "seats", "gm")
}


@click.command("tables", short_help="List a server's tables, or delete one.")
@store_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each, one a line.")
@click.option(
    "--delete",
    metavar="ID",
    help="Delete the table with this whole id, for good. "
    "Stop the server first, unless the store is PostgreSQL.",
)
def command(store: str, as_json: bool, delete: str | None) -> None:
    """List the tables in a server's store. The server can go on serving."""
    if delete is not None:
        _delete(store, delete)
        return
    failures = {}
    with open_shelf(store, readonly=True) as shelf:
        ids = shelf.tables()
        if not as_json:
            click.echo(_ROW.format(**_HEADINGS) if ids else "This store holds no tables.")
        for table_id in ids:
            try:
                if log := shelf.store(table_id):
                    row = {"table": table_id.hex(), **_summary(log)}
                    shown = {key: "-" if value is None else value for key, value in row.items()}
                    click.echo(json.dumps(row) if as_json else printable(_ROW.format(**shown)))
            except WealwoeError as error:
                failures[table_id] = error
    raise_failures(failures)


def _summary(log: FullStore) -> dict[str, Any]:
    state = state_at(log)
    if not state.seq:
        return {"records": 0, "last_played": None, "rules": None, "seats": 0, "gm": None}
    (last,) = read_records(log, state.seq - 1, 1)
    played = dates.moment(last.time, UTC)
    return {
        "records": state.seq,
        "last_played": played and f"{played:%Y-%m-%dT%H:%M:%SZ}",
        "rules": state.rules,
        "seats": len(state.seats),
        "gm": state.gm,
    }


def _delete(store: str, given: str) -> None:
    table_id = find_table(store, given)
    if table_id.hex() != given.strip().lower():
        raise WealwoeError(f"Deleting is for good, so give the whole id: {table_id.hex()}.")
    with open_shelf(store) as shelf:
        shelf.delete(table_id)
    click.echo(f"Table {table_id.hex()} is deleted.")
