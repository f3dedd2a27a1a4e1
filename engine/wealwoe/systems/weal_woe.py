"""Weal and Woe: 2d10 by degrees, with two shared pools in place of advantage."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from wealwoe.errors import Refused
from wealwoe.field_types import Ground, Side
from wealwoe.systems.system import A_SUM, Faces
from wealwoe.systems.table_system import TableSystem
from wealwoe.systems.two_d10 import D10, TwoD10
from wealwoe.terms import Options, Terms

if TYPE_CHECKING:
    from wealwoe.state import OpenRoll, State


class WealAndWoe(TwoD10):
    id = "weal-woe"
    title = "Weal and Woe"
    about = "2d10 and two bowls of dice: each die that you add ends up in the other side's bowl."
    uses = A_SUM | {"evasion", "favorable", "unfavorable", "target", "helpers", "features"}
    presets = TableSystem.presets
    pools = True

    def shifted(self, shift: int) -> Self:
        return self if shift == self.shift else type(self)(shift)

    def extra(self, options: Options) -> Faces:
        return (D10,)

    def unused(self, field: str) -> Refused:
        if field not in ("advantage", "disadvantage"):
            return super().unused(field)
        return Refused(
            "not-allowed",
            f"Weal and Woe has no {field}: the GM calls the roll with `favorable` or "
            "`unfavorable` circumstances instead.",
        )

    def by_degrees(self, terms: Terms, options: Options) -> bool:
        return True

    def edge(self, terms: Terms) -> int:
        return 0


def balances(pair: Faces, own: int, other: int) -> bool:
    """Whether a final pair moves a die from the `other` pool to the roller's `own`."""
    return pair[0] == pair[1] and pair[0] > own and other > 0


def shift_for(state: State, side: Side) -> int:
    if not state.shifts:
        return 0
    return state.shift if side == "party" else -state.shift


def grounds(state: State, roll: OpenRoll, seat: str) -> list[Ground]:
    """A seat's grounds to add to a roll, in the order in which they are used."""
    found: list[Ground] = []
    terms = roll.terms
    if terms.favorable if seat == roll.seat else terms.unfavorable and _opposes(state, roll, seat):
        found.append("circumstance")
    if seat in terms.helpers:
        found.append("aid")
    if (terms.features or state.grants) and feature_of(state, roll, seat) is not None:
        found.append("feature")
    return found


def is_open_to_others(state: State, roll: OpenRoll) -> bool:
    """False for most rolls, where only the roller can have a ground and so need be asked."""
    for grant in state.grants:
        if grant.on != "own":
            return True
    return bool(roll.terms.unfavorable or roll.terms.helpers or roll.terms.features)


def feature_of(state: State, roll: OpenRoll, seat: str) -> str | None:
    """The feature, named in the call or granted, that lets a seat add to a roll."""
    for named, feature in roll.terms.features:
        if named == seat:
            return feature
    for grant in state.grants:
        if grant.seat == seat and (
            grant.on == "any"
            or (grant.on == "side" and state.side_of(seat) == roll.side)
            or roll.seat == seat
        ):
            return grant.feature
    return None


def _opposes(state: State, roll: OpenRoll, seat: str) -> bool:
    """Whether an unfavorable circumstance is this seat's to use."""
    terms = roll.terms
    if state.side_of(seat) == roll.side:
        return False
    if seat == state.gm:
        return True
    if terms.target is not None:
        return seat == terms.target
    return not any(add.pool == "weal" and add.ground == "circumstance" for add in roll.adds)
