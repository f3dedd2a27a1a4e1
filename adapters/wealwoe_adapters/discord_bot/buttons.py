"""Legal moves as buttons. An id holds all that its press needs, so it outlasts a restart."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from wealwoe.commands import Abandon
from wealwoe.frozen import evolve
from wealwoe.play.legal import legal
from wealwoe.printable import printable
from wealwoe.state import State
from wealwoe.views import moves_of
from wealwoe.views.rolls import Move
from wealwoe_adapters.discord_bot.text import shortened

MOST_BUTTONS = 25
_LABEL = 80
_ID = re.compile(r"ww:([0-9a-f]{8}):([0-9]{1,16}):(move|moves|say):(.*)")


class Button(NamedTuple):
    """It makes the `move` whose key is `what`, lists a roll's `moves`, or has a line to `say`."""

    label: str
    kind: str
    what: str


class Press(NamedTuple):
    """`at` is the last record that the button's message showed."""

    table: str
    at: int
    kind: str
    what: str


def id_of(button: Button, table: bytes, at: int) -> str:
    return f"ww:{table.hex()[:8]}:{at}:{button.kind}:{button.what}"


def read_id(custom_id: str) -> Press | None:
    found = _ID.fullmatch(custom_id)
    return Press(found[1], int(found[2]), found[3], found[4]) if found else None


def key_of(move: Move) -> str:
    """The same for every seat that has this move, so that they share its button."""
    return sha256(f"{evolve(move.command, by='')!r}{move.label!r}".encode()).hexdigest()[:16]


def moves_by_roll(state: State, seats: Iterable[str]) -> dict[int | None, list[Move]]:
    """Those of a vote are under None. A throw of no roll's is left to the room to abandon."""
    found: dict[int | None, list[Move]] = {}
    for seat in seats:
        for move in moves_of(state, legal(state, seat)):
            if move.roll or not isinstance(move.command, Abandon):
                found.setdefault(move.roll, []).append(move)
    return found


def buttons_for(moves: Iterable[Move]) -> list[Button]:
    labels = {key_of(move): shortened(printable(move.label), _LABEL) for move in moves}
    return [Button(label, "move", key) for key, label in labels.items()]
