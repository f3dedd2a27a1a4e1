"""Other people's systems. Nothing that one says reaches a game unchecked."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from math import comb, prod
from typing import Any, TypeVar

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.field_types import MOST_VALUES
from wealwoe.frozen import evolve
from wealwoe.log import json_form, wire
from wealwoe.log.json_form import describe, suggest
from wealwoe.log.shapes import Malformed, fields_of
from wealwoe.systems.fields import Field, takes, wanted
from wealwoe.systems.system import A_SUM, Faces, Indexes, System
from wealwoe.systems.table_system import Limit, TableSystem, resized
from wealwoe.terms import Options, Reading, Terms

T = TypeVar("T")

# The table's other fields bear on seats, pools and other rolls.
SHARED_FIELDS = A_SUM | {"advantage", "disadvantage"}
MOST_THROWS = 50_000


class SystemFault(Refused):
    """An outside system is missing, raised, or answered nonsense. The roll is not to blame."""


class Missing(TableSystem):
    """A system that a log names and this table lacks. Its rolls can be told, and cancelled."""

    installed = False
    uses = SHARED_FIELDS

    def __init__(self, name: str, version: int | None, why: str = "") -> None:
        self.id = self.title = name
        which = f"Version {version} of the system" if version else "The system"
        self._why = why or f"{which} {describe(name)} is not installed here. Install it first."

    def refuse(self, *_: object, **__: object) -> Any:
        raise SystemFault("bad-command", self._why)

    completed = check = check_amendment = sides = keepable = read = odds_limits = refuse


class Guarded(TableSystem):
    """An outside system. Whatever goes wrong in it is a refusal, and so changes nothing."""

    def __init__(self, system: System) -> None:
        self._system = system
        self.id, self.title, self.version = system.id, system.title, system.version
        self.uses, self.fields = frozenset(system.uses), tuple(system.fields)
        self.about, self.ordered = system.about, system.ordered

    def completed(self, terms: Terms) -> Terms:
        declared = {field.name: field for field in self.fields}
        for name, value in terms.values:
            if name not in declared:
                advice = suggest(name, declared) if declared else "Leave out `values`."
                message = f"A {self.id} roll has no field {describe(name)}. {advice}"
                raise Refused("bad-command", message)
            if not takes(declared[name], value):
                message = f"`{name}` must be {wanted(declared[name])}, not {describe(value)}."
                raise Refused("bad-command", message)
        values = {field.name: field.default for field in self.fields} | dict(terms.values)
        return evolve(terms, version=self.version, values=tuple(sorted(values.items())))

    def check(self, terms: Terms, options: Options, *, contest: bool) -> None:
        if terms.dc_seal and "dc" not in self.uses:
            raise self.unused("hidden_dc")
        self._ask("check", _anything, terms, options, contest=contest)

    def check_amendment(self, old: Terms, new: Terms, options: Options, *, thrown: bool) -> None:
        if thrown and self.sides(old, options) != self.sides(new, options):
            raise resized()

    def sides(self, terms: Terms, options: Options) -> Faces:
        return self._ask("sides", _sound_sides, terms, options)

    def keepable(self, terms: Terms, options: Options, dice: Faces) -> list[Indexes]:
        return self._ask("keepable", lambda sets: _sound_sets(sets, dice), terms, options, dice)

    def read(self, terms: Terms, options: Options, faces: Faces) -> Reading:
        return self._ask("read", _sound_reading, terms, options, faces)

    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        return self._ask("word", _sound_words, terms, options, read)

    def score(self, terms: Terms, options: Options, read: Reading) -> int:
        return self._ask("score", _sound_score, terms, options, read)

    def contested(
        self, terms: Terms, options: Options, read: Reading, won: bool | None
    ) -> Reading | None:
        return self._ask("contested", _sound_or_none, terms, options, read, won)

    def recorded(self, terms: Terms, options: Options, read: Reading) -> Reading:
        return evolve(read, words=self.word(terms, options, read))

    def odds_limits(self, terms: Terms, options: Options) -> Iterator[Limit]:
        sizes = Counter(max(1, size) for size in self.sides(terms, options))
        throws = prod(
            size**n if self.ordered or len(sizes) > 1 else comb(n + size - 1, n)
            for size, n in sizes.items()
        )
        yield MOST_THROWS, "different throws", throws

    def _ask(self, method: str, sound: Callable[[Any], T], *given: Any, **named: Any) -> T:
        try:
            return sound(getattr(self._system, method)(*given, **named))
        except Exception as error:
            if isinstance(error, Refused) and method == "check":
                raise Refused("bad-command", str(error)[: limits.TEXT]) from None
            raise SystemFault(
                "not-allowed",
                f"The system {self.id} is at fault in `{method}`: {cause_of(error)}. "
                "Nothing has changed; tell its author.",
            ) from error


def cause_of(error: BaseException) -> str:
    text = str(error) if type(error) is Malformed else f"{type(error).__name__}: {error}"
    return text[:300].encode(errors="replace").decode().removesuffix(".")


def guarded(given: object) -> Guarded:
    """A system, or its class, made safe to play. Raises `Malformed` if it is declared wrongly."""
    system = given() if isinstance(given, type) and issubclass(given, System) else given
    if not isinstance(system, System):
        raise Malformed(f"it is {describe(given)}, not a `wealwoe.systems.System`")
    _require(
        is_id(getattr(system, "id", None)),
        "its `id` must be up to 40 lower-case letters, digits and hyphens",
    )
    _require(_spelt(getattr(system, "title", None), ".{1,100}"), "it needs a short `title`")
    _require(_spelt(system.about, ".{0,300}"), "its `about` must be one short line")
    _require(_whole(system.version, 1, limits.WHOLE_NUMBER), "its `version` must be 1 or more")
    _require(
        set(system.uses) <= SHARED_FIELDS,
        f"it `uses` a field that is not one of {', '.join(sorted(SHARED_FIELDS))}",
    )
    _require(len(system.fields) <= MOST_VALUES, "it has too many `fields`")
    taken = {field.key for field in fields_of(Terms)}
    for field in system.fields:
        _require(type(field) is Field, "each of its `fields` must be a `Field`")
        _require(
            _spelt(field.name, "[a-z][a-z0-9_]{0,39}") and field.name not in taken,
            f"the field name {describe(field.name)} is taken, or is not a lower-case word",
        )
        wire.dump(field)
        _require(takes(field, field.default), f"`{field.name}`'s default must be {wanted(field)}")
        taken.add(field.name)
    return Guarded(system)


def is_id(name: object) -> bool:
    return _spelt(name, "(?![0-9]+$)[a-z0-9][a-z0-9-]{0,39}")


def _require(holds: object, cause: str) -> None:
    if not holds:
        raise Malformed(cause)


def _spelt(text: object, pattern: str) -> bool:
    return type(text) is str and text.isprintable() and bool(re.fullmatch(pattern, text))


def _whole(number: object, low: int, high: int) -> bool:
    return type(number) is int and low <= number <= high


def _anything(answer: object) -> None:
    return None


def _sound_sides(sides: Any) -> Faces:
    _require(
        type(sides) in (tuple, list)
        and len(sides) <= limits.DICE
        and sides
        and all(_whole(size, 0, limits.SIDES) for size in sides),
        f"it must give 1 to {limits.DICE:,} dice, of up to {limits.SIDES:,} sides",
    )
    return tuple(sides)


def _sound_sets(given: Any, dice: Faces) -> list[Indexes]:
    _require(type(given) in (list, tuple) and given, "it must give a list of sets of indexes")
    sets = [tuple(sorted(kept)) for kept in given]
    for kept in sets:
        indexes = {die for die in kept if _whole(die, 0, len(dice) - 1)}
        _require(kept and len(indexes) == len(kept), "a set must name thrown dice, each once")
        _require(len(kept) == 2 or len(sets) == 1, "a roller can choose only among pairs")
    return sets


def _sound_reading(read: Any) -> Reading:
    _require(type(read) is Reading, f"it gave {describe(read)}, not a `Reading`")
    plain = Reading(kept=read.kept, total=read.total, degree=read.degree, outcome=read.outcome)
    # Above all no double, which would give inspiration.
    _require(read == plain, "a reading may set only `kept`, `total`, `degree` and `outcome`")
    _require(read.total is not None, "a reading needs a `total`")
    return _storable(plain)


def _sound_or_none(read: Any) -> Reading | None:
    return None if read is None else _sound_reading(read)


def _sound_words(words: Any) -> str:
    _require(words, "it gave no words")
    return _storable(Reading(words=words)).words


def _sound_score(score: Any) -> int:
    _require(_whole(score, -limits.WHOLE_NUMBER, limits.WHOLE_NUMBER), "it must be a whole number")
    return int(score)


def _storable(read: Reading) -> Reading:
    try:
        wire.dump(read)
    except Malformed:
        return json_form.tidied(read)  # which takes a list, or says just what is wrong
    return read
