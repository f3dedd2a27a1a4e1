"""The fixed number and name of every command and event, as their classes declare them.

Neither may ever change or be used again.
"""

from typing import Any

from wealwoe.commands import base as commands
from wealwoe.events import base as events

Kinds = tuple[tuple[int, str, type[Any]], ...]


def _in_order(kinds: list[tuple[int, str, type[Any]]]) -> Kinds:
    ordered = tuple(sorted(kinds, key=lambda kind: kind[0]))
    for due, (tag, name, _) in enumerate(ordered, 1):
        if tag != due:
            raise TypeError(f"`{name}` has the tag {tag}, where the next one is {due}.")
    return ordered


COMMANDS = _in_order(commands.KINDS)
EVENTS = _in_order(events.KINDS)

TAG_OF = {cls: tag for tag, _, cls in (*COMMANDS, *EVENTS)}
NAME_OF = {cls: name for _, name, cls in (*COMMANDS, *EVENTS)}
