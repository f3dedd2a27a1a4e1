"""The rule systems that a table has, and its options under them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import Any

from attrs import fields

from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.host import defaults
from wealwoe.log.json_form import describe, suggest
from wealwoe.log.shapes import Malformed
from wealwoe.systems.actlite import Actlite
from wealwoe.systems.d20 import D20
from wealwoe.systems.dice_chain import BASE_DIE, DiceChain
from wealwoe.systems.outside import Missing, cause_of, guarded, is_id
from wealwoe.systems.plain import PLAIN
from wealwoe.systems.system import System
from wealwoe.systems.table_system import TableSystem
from wealwoe.systems.two_d10 import TwoD10
from wealwoe.systems.weal_woe import WealAndWoe
from wealwoe.terms import Options, Terms

DEFAULT = WealAndWoe()
SYSTEMS: dict[str | None, TableSystem] = {
    system.id: system for system in (DEFAULT, TwoD10(), D20(), DiceChain(), Actlite(), PLAIN)
}
_PRESETS = {name: system for system in SYSTEMS.values() for name in system.presets}
_TAKEN = {*SYSTEMS, *_PRESETS, *(word for system in SYSTEMS.values() for word in system.aliases)}

Given = Iterable[System | type[System]]
"""The outside systems that a caller hands in."""

_Found = tuple[dict[str, list[TableSystem]], dict[str, str]]


class Systems:
    """Our systems and some outside ones, which are not looked for until one is wanted.

    A name from a log or a command is only ever looked up among them. It never chooses an import.
    """

    def __init__(self, given: Given | None = None) -> None:
        """With nothing `given`, the outside ones are those that are installed."""
        self._given = None if given is None else list(given)
        if self._given and (faults := self.faults):
            raise ValueError(" ".join(faults.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process looks for the installed ones itself."""
        return systems_from, (self._given,)

    @cached_property
    def _found(self) -> _Found:
        if self._given is None:
            return _gathered(defaults.installed_systems())
        named = [(getattr(g, "id", None) or type(g).__name__, g) for g in self._given]
        return _gathered((str(name), lambda given=given: given) for name, given in named)

    @property
    def faults(self) -> dict[str, str]:
        """Why each outside system that cannot be used cannot, by its name."""
        return self._found[1]

    def __iter__(self) -> Iterator[TableSystem]:
        """Ours, and then the latest version of each outside one."""
        yield from SYSTEMS.values()
        for _, versions in sorted(self._found[0].items()):
            yield versions[-1]

    def rules(self) -> list[str]:
        """All that a table can be started with."""
        return [name for s in self if s.attempts for name in (s.id, *s.presets)]

    def of(self, terms: Terms, roll: int | None = None) -> TableSystem:
        """The system of a roll, in its version if it names one, or a `Missing` one."""
        return SYSTEMS.get(terms.system) or self.outside(terms.system or "", terms.version, roll)

    def outside(self, name: str, version: int | None, roll: int | None) -> TableSystem:
        found, faults = self._found
        for system in reversed(found.get(name, ())):
            if version in (None, system.version):
                return system
        if version or name in faults:
            return Missing(name, version, "" if name in found else faults.get(name, ""))
        advice = suggest(name, [system.id for system in self])
        return Missing(name, None, f"There is no system {describe(name)} here. {advice}")

    def named(self, rules: str) -> TableSystem:
        """The system that a table's `rules` stand for, or a refusal."""
        system = SYSTEMS.get(system_of(rules)) or self.outside(rules, None, None)
        if isinstance(system, Missing):
            system.refuse()
        if not system.attempts:
            names = ", ".join(self.rules())
            raise Refused("bad-command", f"`rules` must be one of {names}, not {rules!r}.")
        return system


def _gathered(loaders: Iterable[tuple[str, Callable[[], Any]]]) -> _Found:
    found: dict[str, list[TableSystem]] = {}
    faults: dict[str, str] = {}
    clashes = set()
    for name, load in loaders:
        try:
            system = guarded(load())
            if system.id in _TAKEN:
                raise Malformed(f"the name {system.id} is one of wealwoe's own")
            versions = found.setdefault(system.id, [])
            if any(other.version == system.version for other in versions):
                clashes.add(name := system.id)
                raise Malformed(f"two systems have that name and version {system.version}")
            versions.append(system)
            versions.sort(key=attrgetter("version"))
        except (Exception, SystemExit) as error:
            faults[name] = f"The system {describe(name)} cannot be used: {cause_of(error)}."
    # Which of the two is meant cannot be known, and the wrong one would fail an honest log.
    return {name: found[name] for name in found.keys() - clashes}, faults


OURS = Systems(())
INSTALLED = Systems()


def systems_from(given: Given | None) -> Systems:
    return given if isinstance(given, Systems) else INSTALLED if given is None else Systems(given)


def is_free(name: str) -> bool:
    """Whether an outside system could have this name."""
    return name not in _TAKEN and is_id(name)


def system_of(rules: str) -> str:
    return _PRESETS[rules].id if rules in _PRESETS else rules


def uses_pools(rules: str | None) -> bool:
    return rules in SYSTEMS and SYSTEMS[rules].pools


def title_of(rules: str) -> str:
    """What a sentence calls some rules. An outside system goes by its id, installed or not."""
    if rules in _PRESETS:
        return _PRESETS[rules].presets[rules].title
    return SYSTEMS[rules].title if rules in SYSTEMS else rules


def resolve_options(rules: str, options: Options | None) -> Options:
    """The options with nothing left to the rules, or a refusal."""
    options = options or Options()
    chain = options.chain
    if BASE_DIE not in chain or any(a >= b for a, b in pairwise(chain)):
        raise Refused("bad-command", "`chain` must be a rising list of die sizes that includes 6.")
    off = _PRESETS[rules].presets[rules].off if rules in _PRESETS else ()
    unset = [field.name for field in fields(Options) if getattr(options, field.name) is None]
    resolved: dict[str, Any] = {name: name not in off for name in unset if name != "dialect"}
    return evolve(options, **resolved)
