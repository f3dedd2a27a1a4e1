"""Initiative: plain dice for everyone at once, the order that they give, and its turns."""

from collections.abc import Iterator
from hashlib import sha256

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.characters import SavedRoll, Sheet
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.log.json_form import suggest
from wealwoe.play import groups
from wealwoe.play.filling import named_sheet
from wealwoe.play.handlers import handles
from wealwoe.play.rolls import open_roll
from wealwoe.play.scenes import end_shifts, start_turn
from wealwoe.play.step import Step
from wealwoe.state import Group, Order, State
from wealwoe.systems.plain import PLAIN
from wealwoe.systems.registry import OURS, system_of
from wealwoe.terms import Entrant, Terms

SAVED_AS = "initiative"


@handles(c.Initiative)
def initiative(step: Step, command: c.Initiative) -> None:
    state = step.state
    if command.remove:
        return _remove(step, command)
    if any(group.initiative and not group.is_in for group in state.groups):
        raise Refused("wrong-phase", "Initiative is still being rolled. Finish or `cancel` that.")
    taken = [place.name for place in _standing(state)]
    rolls = []
    for seat, entrant in (*_players(state, command), *((state.gm, foe) for foe in command.foes)):
        sheet = named_sheet(state, entrant.name, seat)
        if sheet and (sheet.seat or state.gm) != seat:
            raise Refused("bad-command", f"{sheet.name} is no foe. Name them among the `players`.")
        formula = formula_for(state, entrant, sheet)
        for name in _names(sheet.name if sheet else entrant.name, entrant.count, taken):
            terms = Terms(system=PLAIN.id, as_=name, formula=formula, label=SAVED_AS)
            rolls.append(open_roll(step, command.by, seat, terms, at_once=True))
    if not rolls:
        raise Refused("bad-command", "There is nobody to roll for. Name some `foes` or `players`.")
    groups.link(step, command.by, rolls, together=True, initiative=True)
    return groups.throw_together(step, command, rolls)


@handles(c.Next)
def next_turn(step: Step, command: c.Next) -> None:
    state, order = step.state, step.state.initiative
    if order is None or not _standing(state):
        raise Refused("wrong-phase", "There is no order of turns. The GM rolls `initiative` first.")
    if command.by != state.gm and not may_end_turn(state, command.by):
        raise Refused("not-allowed", f"It is not {command.by}'s turn to end. Leave it to the GM.")
    names, number = [place.name for place in order.places], order.round
    at = names.index(order.at) if order.at in names else -1
    while True:
        at = (at + 1) % len(names)
        if at == 0 or not number:
            number += 1
            step.emit(e.RoundStarted(round=number))
        if not order.places[at].out:
            return start_turn(step, command.by, names[at])
        end_shifts(step, names[at])


def may_end_turn(state: State, seat: str) -> bool:
    return any(place.name == state.turn and place.seat == seat for place in _standing(state))


def formula_for(state: State, entrant: Entrant, sheet: Sheet | None) -> str:
    """The table's own dice and the modifier, unless a formula is given or saved."""
    if entrant.formula and entrant.modifier is not None:
        raise Refused("bad-command", f"Give {entrant.name} either a `modifier` or a `formula`.")
    saved = found[1] if sheet and (found := sheet.saved(SAVED_AS)) else SavedRoll()
    if formula := entrant.formula or (saved.formula if entrant.modifier is None else None):
        return formula
    terms = Terms(
        system=saved.system or system_of(state.rules),
        modifier=saved.modifier if entrant.modifier is None else entrant.modifier,
        advantage=saved.advantage,
        disadvantage=saved.disadvantage,
    )
    formula, bonus = OURS.of(terms).as_plain_dice(terms, state.options), saved.bonus
    return f"{formula}+({bonus})" if bonus else formula


def rank(step: Step, group: Group) -> None:
    """A lot is drawn from all the faces, so nobody knows it beforehand and anyone can check it."""
    state = step.state
    faces = b"".join(face.to_bytes(2) for result in group.results for face in result.dice)
    places = tuple(
        e.Place(
            name=result.character,
            seat=result.seat if result.side == "party" else None,
            roll=result.roll,
            total=result.total or 0,
            modifier=(result.total or 0) - sum(result.kept),
            lot=int.from_bytes(
                sha256(b"ww1/lot\0" + state.table + result.roll.to_bytes(8) + faces).digest()[:6]
            ),
        )
        for result in group.results
    )
    if places:
        step.emit(e.InitiativeRolled(places=places))


def _standing(state: State) -> list[e.Place]:
    return [place for place in (state.initiative or Order()).places if not place.out]


def _players(state: State, command: c.Initiative) -> Iterator[tuple[str, Entrant]]:
    """Those named, and whoever else is present and lacks a place, unless these are latecomers."""
    named: dict[str, tuple[str, Entrant]] = {}
    for entrant in command.players:
        seat, name = _player(state, entrant.name)
        if name in named:
            raise Refused("bad-command", f"`players` names {name} twice. Name each once.")
        named[name] = seat, evolve(entrant, name=name)
    placed = {place.name for place in _standing(state)}
    if not (placed and (command.players or command.foes)):
        for present in state.seats:
            if present.name != state.gm and not present.away:
                able = [s.name for s in state.sheets_of(present.name) if s.saved(SAVED_AS)]
                own = [name for name, (seat, _) in named.items() if seat == present.name]
                for name in able or own or [state.known_as(present.name)]:
                    if name in named or name not in placed:
                        yield named.pop(name, (present.name, Entrant(name=name)))
    yield from named.values()


def _player(state: State, name: str) -> tuple[str, str]:
    """The seat and the character that a name stands for."""
    if name != state.gm and state.seat(name):
        return name, state.known_as(name)
    if (sheet := named_sheet(state, name, "")) and sheet.seat:
        return sheet.seat, sheet.name
    raise Refused("bad-command", f"{name} is no player's seat or character. Name them as a foe.")


def _names(name: str, count: int | None, taken: list[str]) -> Iterator[str]:
    """Several of a kind are numbered, from the lowest number above those in the order."""
    if count is None and name in taken:
        raise Refused(
            "not-allowed", f"{name} has a place already. `remove` them, or give another name."
        )
    tails = (other.rpartition(" ") for other in taken)
    last = max((int(n) for head, _, n in tails if head == name and _is_number(n)), default=0)
    for number in range(last + 1, last + 1 + (count or 1)):
        if len(taken) >= limits.GROUP:
            raise Refused("not-allowed", f"An order has {limits.GROUP} places at most.")
        new = name if count is None else groups.numbered(name, number)
        if new in taken:
            raise Refused("not-allowed", f"{new} has a place already. Give a shorter name.")
        taken.append(new)
        yield new


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10


def _remove(step: Step, command: c.Initiative) -> None:
    state = step.state
    if command.foes or command.players or command.faces:
        raise Refused("bad-command", "`remove` throws nothing. Send it by itself.")
    placed = [place.name for place in _standing(state)]
    names = [name if name in placed else state.known_as(name) for name in command.remove]
    for name in names:
        if name not in placed:
            advice = suggest(name, placed) if placed else "Roll `initiative` first."
            raise Refused("bad-command", f"{name} has no place in the order. {advice}")
    step.emit(e.InitiativeLeft(by=command.by, names=tuple(dict.fromkeys(names))))
