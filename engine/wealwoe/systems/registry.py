"""The rule systems by name, and the checks on a table's options and on a roll's fields."""

from itertools import pairwise
from operator import attrgetter

from attrs import fields

from wealwoe.errors import Refused
from wealwoe.field_types import RulesName, SystemName
from wealwoe.frozen import evolve
from wealwoe.systems.actlite import Actlite
from wealwoe.systems.d20 import D20
from wealwoe.systems.dice_chain import BASE_DIE, DiceChain
from wealwoe.systems.plain import PlainDice
from wealwoe.systems.system import System
from wealwoe.systems.two_d10 import TwoD10
from wealwoe.systems.weal_woe import WealAndWoe
from wealwoe.terms import Options, Terms

TWO_D10 = TwoD10()
SYSTEMS: dict[SystemName | None, System] = {
    "weal-woe": WealAndWoe(),
    "2d10": TWO_D10,
    "d20": D20(),
    "dice-chain": DiceChain(),
    "actlite": Actlite(),
    "plain": PlainDice(),
}


class _Unset:
    """Finds the first of some fields that a roll has set."""

    def __init__(self, names: set[str]) -> None:
        self._names = [field.name for field in fields(Terms) if field.name in names]
        self._values = attrgetter(*self._names)
        self._defaults = self._values(Terms())

    def but(self, terms: Terms) -> str | None:
        values = self._values(terms)
        if values == self._defaults:
            return None
        named = zip(self._names, values, self._defaults, strict=True)
        return next(name for name, value, default in named if value != default)


_OWN_FIELDS = {name for system in SYSTEMS.values() for name in system.fields}
_UNUSED = {name: _Unset(_OWN_FIELDS - system.fields) for name, system in SYSTEMS.items()}
GM_FIELDS = _Unset(
    {"favorable", "unfavorable", "target", "helpers", "features", "hidden", "dc_seal"}
)


def system_of(rules: RulesName) -> SystemName:
    return "2d10" if rules == "2d10-simple" else rules


def resolve_options(rules: RulesName, options: Options | None) -> Options:
    """The options with nothing left to the rules, or a refusal."""
    options = options or Options()
    chain = options.chain
    if BASE_DIE not in chain or any(a >= b for a, b in pairwise(chain)):
        raise Refused("bad-command", "`chain` must be a rising list of die sizes that includes 6.")
    on = rules != "2d10-simple"
    return evolve(
        options,
        degrees=on if options.degrees is None else options.degrees,
        extra_dice=on if options.extra_dice is None else options.extra_dice,
        inspiration=on if options.inspiration is None else options.inspiration,
    )


def check_terms(terms: Terms, options: Options, *, contest: bool = False) -> None:
    """Refuse a roll's fields unless its system, which must be named, can use them."""
    system = SYSTEMS[terms.system]
    if unused := _UNUSED[terms.system].but(terms):
        if system.pools and unused in ("advantage", "disadvantage"):
            raise Refused(
                "not-allowed",
                f"Weal and Woe has no {unused}: the GM calls the roll with `favorable` or "
                "`unfavorable` circumstances instead.",
            )
        raise Refused(
            "not-allowed",
            f"A {terms.system} roll does not use `{unused}`. Leave it out, or name another system.",
        )
    if terms.dc_seal and terms.dc is not None:
        raise Refused("bad-command", "Give a roll either `dc` or `hidden_dc`, not both.")
    if contest and (terms.dc_seal or terms.dc is not None or terms.td is not None):
        raise Refused("not-allowed", "In a contest the other roll is the target. Leave out the DC.")
    system.check(terms, options, contest=contest)
