"""The GM's hidden characters. The log has a seal for each, and the host has what is in it.

A command about one is rewritten before it is decided, to say no more than the players may know.
The rules and the audit then need no secret.
"""

from functools import lru_cache
from typing import TypeVar

from wealwoe import commands as c
from wealwoe.characters import Sheet
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.log import wire
from wealwoe.play.characters import TRAITS, addressed, changed, require_hideable
from wealwoe.play.filling import filled, named_sheet, sheet_for
from wealwoe.play.hidden_clock import Move
from wealwoe.play.initiative import formula_for
from wealwoe.play.step import Host
from wealwoe.play.throws import sealer
from wealwoe.state import State
from wealwoe.terms import Entrant, Terms

T = TypeVar("T", bound=Terms)

_NAMES_FOES = (c.Roll, c.Call, c.Contest, c.Initiative)
_LABEL = b"character\0"  # so that no seal of one can pass for that of a DC or of dice


def opened(state: State, host: Host) -> State:
    """The state as only the GM may see it. A sheet whose secret is lost stays blank."""
    if not any(sheet.seal for sheet in state.cast):
        return state
    return evolve(state, cast=tuple(_opened(sheet, host) for sheet in state.cast))


def concealed(state: State, command: c.Command, host: Host) -> c.Command:
    """The command as it is decided and recorded."""
    if type(command) is c.Character:
        require_unsealed(command)
        return _edit(opened(state, host), command, host) if command.by == state.gm else command
    if command.by != state.gm or not isinstance(command, _NAMES_FOES):
        return command
    if (seen := opened(state, host)) is state:
        return command
    if isinstance(command, c.Initiative):
        return evolve(command, foes=tuple(_entered(seen, foe) for foe in command.foes))
    if isinstance(command, c.Contest):
        # A system named on one side holds for both.
        system = command.first.system or command.second.system
        first, second = [
            _spelled_out(seen, side.seat, evolve(side, system=side.system or system))
            for side in (command.first, command.second)
        ]
        return evolve(command, first=first, second=second)
    if isinstance(command, c.Call) and command.seats:
        return command  # or one monster's numbers would be everyone's
    return _spelled_out(seen, command.seat if isinstance(command, c.Call) else command.by, command)


def require_unsealed(command: c.Character | Move) -> None:
    if command.seal is not None:
        raise Refused("bad-command", "The table makes `seal` itself. Send `hidden`.")


def _entered(seen: State, foe: Entrant) -> Entrant:
    sheet = named_sheet(seen, foe.name, seen.gm)
    if sheet is None or sheet.seal is None:
        return foe
    return Entrant(name=sheet.name, formula=formula_for(seen, foe, sheet), count=foe.count)


def _spelled_out(seen: State, seat: str, terms: T) -> T:
    sheet = sheet_for(seen, seat, terms)
    if sheet is None or sheet.seal is None:
        return terms
    terms = filled(seen, seat, terms)
    # A player may have a character of the same name, whose traits are not to be taken.
    return evolve(terms, use=None, given=tuple(sorted({*terms.given, *TRAITS})))


def _edit(seen: State, command: c.Character, host: Host) -> c.Command:
    old = addressed(seen, command)
    if not (command.hidden or (old and old.seal)):
        return command
    number = old.number if old else None
    public = c.Character(
        by=command.by, id=command.id, at=command.at, meta=command.meta, number=number
    )
    if command.remove:
        return evolve(public, remove=True)
    new = changed(seen, old or Sheet(number=seen.seq + 1), command)
    if command.hidden is False:
        traits = {trait: getattr(new, trait) for trait in TRAITS}
        return evolve(public, name=new.name, seat=new.seat, rolls=new.rolls, **traits)
    require_hideable(old)
    require_hideable(new)
    content = _LABEL + wire.packed(new)
    return evolve(public, seal=host.commit(sealer(seen.table, content), content))


def _opened(sheet: Sheet, host: Host) -> Sheet:
    opening = host.opening(sheet.seal) if sheet.seal else None
    return _read(sheet, opening[1]) if opening else sheet


@lru_cache(maxsize=1024)
def _read(sealed: Sheet, content: bytes) -> Sheet:
    sheet = wire.load(wire.unpacked(content.removeprefix(_LABEL)), Sheet)
    return evolve(sheet, number=sealed.number, seal=sealed.seal)
