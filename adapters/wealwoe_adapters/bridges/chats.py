"""A Discord channel that was exported as CSV, with one message in each row."""

from collections.abc import Iterable, Iterator

from wealwoe_adapters.bridges import avrae
from wealwoe_adapters.bridges.found import NO_ROLL, Found, Note, Skipped
from wealwoe_adapters.bridges.sheets.grid import Header, Row
from wealwoe_adapters.bridges.where import fold

NO_EMBEDS = (
    "A CSV export has no embeds, in which Avrae sends checks, saves and attacks. "
    "Export the channel as JSON to get those too."
)

# Each field of a message, and the headings that exporters give it.
_FIELDS = {
    "content": ("content", "contents", "message", "message content"),
    "author_name": ("author", "author name", "author username", "username", "user", "name"),
    "timestamp": ("date", "timestamp", "created at", "time"),
    "id": ("messageid", "message id", "id"),
}


def _fields(header: Header) -> dict[str, int]:
    keys = [fold(name) for name in header.names]
    found = {field: [keys.index(n) for n in names if n in keys] for field, names in _FIELDS.items()}
    return {field: places[0] for field, places in found.items() if places}


def is_export(header: Header) -> bool:
    has_faces = {"face", "vague", "sized", "several", "dice"} & set(header.known)
    return {"content", "author_name"} <= _fields(header).keys() and not has_faces


def read(header: Header, rows: Iterable[Row]) -> Iterator[Found]:
    fields = _fields(header)
    for place, row in rows:
        if isinstance(row, str):
            yield Skipped(place, row)
            continue
        message = {field: row[at] for field, at in fields.items()}
        if not message["content"] and avrae.is_avrae(message["author_name"]):
            yield Note(place, NO_EMBEDS)
        else:
            yield from [*avrae.read_message(message, place)] or [Note(place, NO_ROLL)]
