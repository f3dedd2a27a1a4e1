"""What a formula is read into. A dialect's spellings are settled by then."""

import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from wealwoe.field_types import Dialect as Dialect

Value = int | Fraction

COMPARE: dict[str, Callable[[Value, Value], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}

Kind = Literal[
    "keep",
    "drop",
    "drop-unless-all",
    "reroll",
    "reroll-once",
    "unique",
    "unique-once",
    "explode",
    "explode-once",
    "add-one",
    "penetrate",
    "compound",
    "compound-penetrate",
    "min",
    "max",
    "count",
]
CHOOSING = ("keep", "drop", "drop-unless-all")
CHAINING = ("explode", "penetrate", "compound", "compound-penetrate")
THROWING = (*CHAINING, "reroll", "reroll-once", "unique", "unique-once", "explode-once", "add-one")

FATE = (-1, 0, 1)
SPARSE_FATE = (-1, 0, 0, 0, 0, 1)


class Pick(NamedTuple):
    """The highest or lowest few (`h`, `l`), a comparison, or the die's `top` or `bottom` face."""

    how: str
    number: Value = 0


class Step(NamedTuple):
    """One modifier, about the dice that any of its picks takes. A count subtracts `against`."""

    kind: Kind
    picks: tuple[Pick, ...] = ()
    against: tuple[Pick, ...] = ()

    @property
    def by_rank(self) -> bool:
        return any(pick.how in ("h", "l") for pick in self.picks)

    @property
    def is_window(self) -> bool:
        """Whether it only keeps or drops the highest few, or the lowest."""
        return self.kind in CHOOSING and self.by_rank and len(self.picks) == 1

    def takes(self, value: Value) -> bool:
        """Whether one of its comparisons holds."""
        return _holds(self.picks, value)

    def score(self, value: Value) -> int:
        return 1 if self.takes(value) else -_holds(self.against, value)

    def clamp(self, value: Value) -> Value:
        return (max if self.kind == "min" else min)(value, self.picks[0].number)

    def among(self, values: Sequence[Value]) -> list[int]:
        """The places of the values that it takes, in order."""
        places = range(len(values))
        taken = {at for at in places if self.takes(values[at])}
        for how, number in self.picks:
            if how in ("h", "l"):
                ranked = sorted(places, key=values.__getitem__, reverse=how == "h")
                taken.update(ranked[: int(number)])
        return sorted(taken)

    def dropped(self, values: Sequence[Value]) -> list[int]:
        """The places of the values that a keep or a drop puts out."""
        how, number = self.picks[0]
        if len(self.picks) == 1 and how in ("h", "l"):
            # Of equal dice the later is the higher, as logs have it.
            ranked = sorted(range(len(values)), key=values.__getitem__)
            if how == "h":
                ranked.reverse()
            taken, left = ranked[: int(number)], ranked[int(number) :]
        else:
            taken = self.among(values)
            left = list(set(range(len(values))).difference(taken))
        if self.kind == "drop-unless-all" and not left:
            return []
        return sorted(left if self.kind == "keep" else taken)


class Dice(NamedTuple):
    """One term. `marks` are what its faces count for, if not 1 to `sides`.

    In the formula's text it starts `at`, and its `d` is at `die`.
    """

    number: "Node"
    sides: "Node"
    steps: tuple[Step, ...] = ()
    marks: tuple[int, ...] = ()
    text: str = ""
    at: int = 0
    die: int = 0

    def values(self, sides: int) -> Sequence[int]:
        return self.marks or range(min(1, sides), sides + 1)

    def steps_for(self, sides: int) -> tuple[Step, ...]:
        """Its steps, with the top and bottom faces of a die of this size filled in."""
        return self.steps if isinstance(self.sides, int) else self.resolved(sides)

    def resolved(self, sides: int) -> tuple[Step, ...]:
        values = self.values(sides)
        ends = {"top": Pick("=", values[-1]), "bottom": Pick("=", values[0])}
        return tuple(
            Step(kind, *(tuple(ends.get(pick.how, pick) for pick in picks) for picks in both))
            for kind, *both in self.steps
        )


class Group(NamedTuple):
    """Members whose totals are kept, dropped or counted; or, if `pooled`, their single dice."""

    members: tuple["Node", ...]
    steps: tuple[Step, ...] = ()
    pooled: bool = False


class Chain(NamedTuple):
    """Operators of one rank, worked from the left. `signs` stand between the `parts`."""

    parts: tuple["Node", ...]
    signs: tuple[str, ...]


class Call(NamedTuple):
    name: str
    parts: tuple["Node", ...]


Node = int | Fraction | Dice | Group | Chain | Call


def terms_in(node: Node) -> Iterator[Dice]:
    """The dice terms, in the order in which they are thrown."""
    if isinstance(node, Dice):
        yield from terms_in(node.number)
        yield from terms_in(node.sides)
        yield node
    elif isinstance(node, Group | Chain | Call):
        for part in node.members if isinstance(node, Group) else node.parts:
            yield from terms_in(part)


def _holds(picks: tuple[Pick, ...], value: Value) -> bool:
    return any(how in COMPARE and COMPARE[how](value, number) for how, number in picks)


def signs_in(node: Node) -> list[int] | None:
    """Whether each dice term is added (1) or subtracted (-1). None if it is no such sum."""
    if isinstance(node, Chain) and set(node.signs) <= {"+", "-"}:
        signs: list[int] = []
        for sign, part in zip(("+", *node.signs), node.parts, strict=True):
            if (inner := signs_in(part)) is None:
                return None
            signs += inner if sign == "+" else [-each for each in inner]
        return signs
    if isinstance(node, Dice):
        return [1] if type(node.number) is type(node.sides) is int else None
    return [] if isinstance(node, int) else None
