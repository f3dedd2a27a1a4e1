"""Works a formula out, asking for each die as it is needed.

Dice are asked for term by term. A term's own dice come first, and then each modifier's in turn.
"""

from collections.abc import Callable, Sequence
from math import trunc
from typing import NamedTuple

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.field_types import NOT_COUNTED, Why
from wealwoe.notation import Draw
from wealwoe.notation.arithmetic import whole, work_out
from wealwoe.notation.foresight import too_many_dice
from wealwoe.notation.grammar import Formula
from wealwoe.notation.tree import CHOOSING, Call, Chain, Dice, Group, Node, Step, Value

_SCORES: dict[int, Why] = {1: "success", 0: "miss", -1: "failure"}


class Shown:
    """One face. `value` is what it stands for, and `term` which of the formula's terms threw it."""

    __slots__ = ("exploded", "face", "sides", "term", "value", "why")

    def __init__(self, term: int, sides: int, face: int, value: int) -> None:
        self.term, self.sides, self.face, self.value = term, sides, face, value
        self.why: Why = "kept"
        self.exploded = False

    @property
    def counts(self) -> bool:
        return self.why not in NOT_COUNTED


class Rolled(NamedTuple):
    """A formula's exact value, and every face in the order thrown."""

    value: Value
    dice: tuple[Shown, ...]

    @property
    def total(self) -> int:
        return trunc(self.value)

    @property
    def sides(self) -> tuple[int, ...]:
        return tuple([die.sides for die in self.dice])

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple([die.face for die in self.dice])


def roll(formula: Formula, draw: Draw) -> Rolled:
    """Raises `Refused` if these dice give no total, which a `safe` formula's always do."""
    throw = _Throw(draw)
    return Rolled(throw.value(formula.root), tuple(throw.dice))


def roll_faces(formula: Formula, faces: Sequence[int]) -> Rolled:
    """Work a formula out from its faces. Raises `Refused` unless they are just what it throws."""
    rolled = roll(formula, drawing(faces))
    require_all_used(len(rolled.dice), faces)
    return rolled


def drawing(faces: Sequence[int]) -> Draw:
    def draw(index: int, sides: int) -> int:
        if index >= len(faces):
            raise Refused(
                "bad-command",
                f"After {len(faces)} in `faces`, this throws another d{sides}. Give its face too: "
                "a term's rerolls and explosions come before the next term's dice.",
            )
        face = faces[index]
        if not 1 <= face <= sides:
            require_face(sides, face)
        return face

    return draw


def require_all_used(used: int, faces: Sequence[int]) -> None:
    if used != len(faces):
        raise Refused(
            "bad-command", f"With these faces it ends sooner: give {used}, not {len(faces)}."
        )


def require_face(sides: int, face: int) -> None:
    if not min(1, sides) <= face <= sides:
        shows = f"1 to {sides}" if sides else "0"
        raise Refused("bad-command", f"A d{sides} cannot show {face}. Give a face of {shows}.")


class _Item:
    """What a step keeps or drops as one: a die with all it compounded, or a group's member."""

    __slots__ = ("dice", "value")

    def __init__(self, value: Value, dice: list[Shown]) -> None:
        self.value, self.dice = value, dice

    def mark(self, why: Why) -> None:
        for die in self.dice:
            if die.counts:
                die.why = why

    def become(self, value: Value, why: Why) -> None:
        self.value = value
        self.mark(why)
        for die in self.dice:
            die.value = int(value) if die is self.dice[0] else 0


class _Throw:
    def __init__(self, draw: Draw) -> None:
        self.draw, self.terms = draw, 0
        self.dice: list[Shown] = []

    def value(self, node: Node) -> Value:
        if isinstance(node, Dice):
            return sum([item.value for item in self._term(node)])
        if isinstance(node, Chain):
            value = self.value(node.parts[0])
            for sign, part in zip(node.signs, node.parts[1:], strict=True):
                value = work_out(sign, value, self.value(part))
            return value
        if isinstance(node, Call):
            return work_out(node.name, *map(self.value, node.parts))
        if isinstance(node, Group):
            return work_out("+", 0, sum([item.value for item in self._group(node)]))
        return node

    def _group(self, group: Group) -> list[_Item]:
        items: list[_Item] = []
        for member in group.members:
            first = len(self.dice)
            if group.pooled and isinstance(member, Dice):
                items += self._term(member)
            else:
                items.append(_Item(self.value(member), self.dice[first:]))
        for step in group.steps:
            if step.kind in CHOOSING:
                items = _chosen(step, items)
                continue
            for item in items:
                item.value = step.score(item.value)
                item.mark(_SCORES[item.value])
        return items

    def _term(self, term: Dice) -> list[_Item]:
        number, sides = term.number, term.sides
        if not (isinstance(number, int) and isinstance(sides, int)):
            number = whole(self.value(number), limits.DICE, "dice")
            sides = whole(self.value(sides), limits.SIDES, "sides")
        dice, index = self.dice, self.terms
        self.terms += 1

        def throw() -> _Item:
            if len(dice) == limits.DICE:
                raise too_many_dice()
            face = self.draw(len(dice), sides)
            die = Shown(index, sides, face, term.marks[face - 1] if term.marks else face)
            dice.append(die)
            return _Item(die.value, [die])

        items = [throw() for _ in range(number)]
        for step in term.steps_for(sides):
            items = _STEPS[step.kind.partition("-")[0]](step, items, throw)
        return items


Throw = Callable[[], _Item]


def _taken(step: Step, items: list[_Item]) -> list[int]:
    return step.among([item.value for item in items])


def _chosen(step: Step, items: list[_Item], _: Throw | None = None) -> list[_Item]:
    for at in reversed(step.dropped([item.value for item in items])):
        items.pop(at).mark("dropped")
    return items


def _reroll(step: Step, items: list[_Item], throw: Throw) -> list[_Item]:
    while taken := _taken(step, items):
        for at in taken:
            items[at].mark("rerolled")
            items[at] = throw()
        if step.kind == "reroll-once":
            break
    return items


def _unique(step: Step, items: list[_Item], throw: Throw) -> list[_Item]:
    seen = set()
    for at in range(len(items)):
        while items[at].value in seen and (not step.picks or step.takes(items[at].value)):
            items[at].mark("rerolled")
            items[at] = throw()
            if step.kind == "unique-once":
                break
        seen.add(items[at].value)
    return items


def _explode(step: Step, items: list[_Item], throw: Throw) -> list[_Item]:
    done: set[int] = set()
    while taken := [at for at in _taken(step, items) if at not in done]:
        for at in taken[:1] if step.kind == "add-one" else taken:
            items[at].dice[-1].exploded = True
            items.append(throw())
        if step.kind != "explode":
            break
        done.update(taken)
    return items


def _run_on(step: Step, items: list[_Item], throw: Throw) -> list[_Item]:
    """Compounding and penetrating: each die is thrown to its end before the next."""
    after = []
    for item in items:
        after.append(item)
        face = item.value
        while step.takes(face):
            after[-1].dice[-1].exploded = True
            more = throw()
            face = more.value
            if "penetrate" in step.kind:
                more.become(face - 1, "kept")
            if step.kind == "penetrate":
                after.append(more)
            else:
                item.value += more.value
                item.dice += more.dice
    return after


def _clamp(step: Step, items: list[_Item], _: Throw) -> list[_Item]:
    for item in items:
        if (value := step.clamp(item.value)) != item.value:
            item.become(value, "raised" if step.kind == "min" else "lowered")
    return items


def _count(step: Step, items: list[_Item], _: Throw) -> list[_Item]:
    for item in items:
        score = step.score(item.value)
        item.become(score, _SCORES[score])
    return items


_STEPS: dict[str, Callable[[Step, list[_Item], Throw], list[_Item]]] = {
    "keep": _chosen,
    "drop": _chosen,
    "reroll": _reroll,
    "unique": _unique,
    "explode": _explode,
    "add": _explode,
    "penetrate": _run_on,
    "compound": _run_on,
    "min": _clamp,
    "max": _clamp,
    "count": _count,
}
