"""Filling a roll in from its character. The values are copied, so a later edit changes no roll."""

from typing import Any, TypeVar

from attrs import fields

from wealwoe import limits
from wealwoe.characters import SavedRoll, Sheet
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.log.json_form import suggest
from wealwoe.play.formulas import require_safe, spelled_out
from wealwoe.state import State
from wealwoe.systems.checks import check_bonus
from wealwoe.systems.plain import PLAIN
from wealwoe.systems.registry import system_of
from wealwoe.systems.table_system import TableSystem
from wealwoe.terms import Terms

T = TypeVar("T", bound=Terms)

_UNSET = Terms()
_COPIED = [f.name for f in fields(SavedRoll) if f.name not in ("system", "values", "damage")]


def named_sheet(state: State, name: str, seat: str) -> Sheet | None:
    """By its name in any case. A seat's own comes first, as a hidden one may share a name."""
    wanted = name.casefold()
    found = [sheet for sheet in state.cast if sheet.name.casefold() == wanted]
    own = [sheet for sheet in found if (sheet.seat or state.gm) == seat]
    return next(iter(own or found), None)


def sheet_for(state: State, seat: str, terms: Terms) -> Sheet | None:
    """The character that is named, or a player's only one, or the only one that has the roll."""
    if terms.as_ is not None:
        return named_sheet(state, terms.as_, seat)
    own = state.sheets_of(seat)
    if len(own) == 1 and seat != state.gm:
        return own[0]
    able = [sheet for sheet in own if terms.use and sheet.saved(terms.use)]
    if len(able) > 1:
        names = " or ".join(sheet.name for sheet in able)
        raise Refused("bad-command", f"Say whose {terms.use!r} it is, with `as`: {names}.")
    return able[0] if able else None


def filled(state: State, seat: str, terms: T, *, lenient: bool = False) -> T:
    """The terms with what they leave out taken from the character.

    If it lacks the roll that they `use`, that is refused, or if `lenient` is only their label.
    """
    sheet = sheet_for(state, seat, terms)
    saved = sheet.saved(terms.use) if sheet and terms.use else None
    if terms.use and not saved:
        if not lenient:
            raise _lacking(state, seat, terms.use, sheet, terms.as_)
        terms = evolve(terms, use=None, label=terms.label or terms.use)
    if sheet is None:
        return terms
    terms = evolve(terms, as_=sheet.name)
    if saved:
        terms = _with_roll(state, terms, *saved)
    traits = {"luck": sheet.luck - sheet.luck_spent, "halfling": sheet.halfling}
    terms = _taking(state, terms, traits | {"evasion": sheet.evasion and terms.kind == "save"})
    wanted = sheet.features and "features" not in terms.given
    if wanted and "features" in _system(state, terms).uses:
        features = {seat: " or ".join(sheet.features)[: limits.NAME], **dict(terms.features)}
        terms = evolve(terms, features=tuple(sorted(features.items())))
    return terms


def check_saved(state: State, name: str, roll: SavedRoll) -> None:
    try:
        for formula in (roll.formula, roll.damage):
            check_formula(state, formula)
        check_bonus(Terms(bonus=roll.bonus), state.options)
        if roll.system and roll.system != PLAIN.id:
            state.systems.named(roll.system)
    except Refused as error:
        raise Refused(error.code, f"The roll {name!r} cannot be saved. {error.message}") from None


def check_formula(state: State, formula: str | None) -> None:
    """Refuse now a formula that is thrown later."""
    if formula:
        require_safe(spelled_out(Terms(formula=formula), state.options), state.options)


def _with_roll(state: State, terms: T, name: str, roll: SavedRoll) -> T:
    named = terms.system or roll.system or (PLAIN.id if roll.formula else None)
    terms = evolve(terms, use=name, system=named)
    system = _system(state, terms)
    own = {field.name for field in system.fields}
    values = {key: value for key, value in roll.values if key in own} | dict(terms.values)
    terms = _taking(state, terms, {field: getattr(roll, field) for field in _COPIED})
    return evolve(
        terms,
        label=terms.label if "label" in terms.given else terms.label or name,
        damage=terms.damage or (roll.damage if system.attempts else None),
        values=tuple(sorted(values.items())),
        given=tuple(sorted({*terms.given, "modifier"})),
    )


def _taking(state: State, terms: T, offered: dict[str, Any]) -> T:
    """Take those that the terms leave out, and that their system has a use for."""
    uses = _system(state, terms).uses
    unset = [name for name in offered if getattr(terms, name) == getattr(_UNSET, name)]
    return evolve(terms, **{n: offered[n] for n in unset if n in uses and n not in terms.given})


def _system(state: State, terms: Terms) -> TableSystem:
    return state.systems.of(Terms(system=terms.system or system_of(state.rules)))


def _lacking(state: State, seat: str, use: str, sheet: Sheet | None, named: str | None) -> Refused:
    sheets = [sheet] if sheet else [] if named else state.sheets_of(seat)
    known = dict.fromkeys(name for each in sheets for name, _ in each.rolls)
    advice = suggest(use, known) if known else "Save it with `character`."
    who = sheet.name if sheet else named or seat
    return Refused("bad-command", f"{who} has no roll {use!r} to use. {advice}")
