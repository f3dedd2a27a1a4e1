"""The checks on a roll's fields: who may set them, and whether its system can use them."""

from collections.abc import Callable
from functools import cache

from attrs import fields

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.frozen import compiled
from wealwoe.systems.plain import formula_of
from wealwoe.systems.registry import SYSTEMS
from wealwoe.systems.table_system import TableSystem
from wealwoe.terms import Options, Terms


def _first_set(names: set[str]) -> Callable[[Terms], str | None]:
    """A function that finds the first of these fields that a roll has set."""
    unset = {field.name: field.default for field in fields(Terms) if field.name in names}
    tests = {
        name: "is not None" if value is None else f"!= {value!r}" if value else ""
        for name, value in unset.items()
    }
    lines = [f" if terms.{name} {test}: return {name!r}" for name, test in tests.items()]
    return compiled("first set", ["def made(terms):", *lines, " return None"], {})


_SOME_USE = {name for system in SYSTEMS.values() for name in system.uses}
first_gm_field = _first_set(
    {"favorable", "unfavorable", "target", "helpers", "features", "hidden", "dc_seal"}
)


@cache
def _unused(uses: frozenset[str]) -> Callable[[Terms], str | None]:
    return _first_set(_SOME_USE - uses)


def check_terms(
    system: TableSystem, terms: Terms, options: Options, *, contest: bool = False
) -> None:
    """Refuse a roll's fields unless its system can use them."""
    if unused := _unused(frozenset(system.uses))(terms):
        raise system.unused(unused)
    if terms.dc_seal and terms.dc is not None:
        raise two_dcs()
    if contest and (terms.dc_seal or terms.dc is not None or terms.td is not None):
        raise Refused("not-allowed", "In a contest the other roll is the target. Leave out the DC.")
    if terms.damage and not system.attempts:
        raise system.unused("damage")
    if terms.formula or terms.bonus:
        check_bonus(terms, options)
    system.check(terms, options, contest=contest)


def two_dcs() -> Refused:
    return Refused("bad-command", "Give a roll either `dc` or `hidden_dc`, not both.")


def check_bonus(terms: Terms, options: Options) -> None:
    formula = formula_of(terms, options)
    if not (formula and terms.bonus):
        return
    if not formula.first:
        raise Refused("bad-command", "A `bonus` is dice, such as 1d4. A number is a `modifier`.")
    if not formula.safe or len(formula.first) > limits.BONUS_DICE:
        raise Refused(
            "bad-command",
            f"A `bonus` has {limits.BONUS_DICE} dice at most, and a total whatever they show.",
        )
