"""Reading what a route is given. A table with no server takes the same, so this needs no ASGI."""

import re
from collections.abc import Iterable
from typing import TypeVar

from wealwoe.commands import Start
from wealwoe.log.json_form import Json, from_json
from wealwoe_adapters.server.bodies import NewTable

T = TypeVar("T")

_WHOLE = re.compile(r"-?[0-9]{1,30}")


def read_query(given: Iterable[tuple[str, str]], shape: type[T]) -> T:
    fields = {key: int(value) if _WHOLE.fullmatch(value) else value for key, value in given}
    return from_json(fields, shape, "The query")


def read_start(given: Json) -> Start:
    """The command that opens a `NewTable`."""
    options = given.get("options")
    if options is None or isinstance(options, dict):
        given = given | {"options": {"typed_dice": False, **(options or {})}}
    new = from_json(given, NewTable, "A new table")
    return Start(by=new.gm, rules=new.rules, options=new.options)
