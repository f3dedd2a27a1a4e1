"""A formula in play: a plain roll's own, or the `bonus` that is thrown after a check's dice."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wealwoe import events as e
from wealwoe import notation
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.notation import Draw
from wealwoe.play.step import Step
from wealwoe.state import OpenRoll, Result
from wealwoe.systems.plain import formula_of
from wealwoe.systems.system import Faces
from wealwoe.terms import Options, Terms, WorkedDie

if TYPE_CHECKING:
    from wealwoe.notation.grammar import Formula


def spelled_out(terms: Terms, options: Options) -> Terms:
    """The terms with each d00 written as the d100 that it is."""
    if terms.formula and "00" in terms.formula:
        terms = evolve(terms, formula=notation.grammar.with_d100(terms.formula, options.dialect))
    if terms.bonus and "00" in terms.bonus:
        terms = evolve(terms, bonus=notation.grammar.with_d100(terms.bonus, options.dialect))
    return terms


def require_safe(terms: Terms, options: Options) -> None:
    """Once dice are promised or sealed, a throw cannot be refused for what it shows."""
    formula = formula_of(terms, options)
    if formula and not formula.safe:
        raise Refused(
            "bad-command",
            "Some throws of this formula may have no total, as by dividing by zero or needing too "
            "many dice. It can be thrown only at once and in the open, by `dice` with no witness.",
        )


def unfolded(first: Faces, formula: Formula, draw: Draw) -> tuple[Faces, Faces]:
    """The sides and faces of a whole throw, which begins with `first` and ends with the formula."""
    own = first[: len(first) - len(formula.first)]
    faces = tuple([draw(index, sides) for index, sides in enumerate(own)])
    rolled = notation.rolling.roll(formula, lambda index, sides: draw(len(own) + index, sides))
    for sides, face in zip(own + rolled.sides, faces + rolled.faces, strict=True):
        notation.rolling.require_face(sides, face)
    return own + rolled.sides, faces + rolled.faces


def tell_working(
    step: Step, on: OpenRoll | Result, formula: Formula, first: Faces, faces: Faces
) -> None:
    """Record why each face counts or not. For a simple sum, `counted` says all there is to say."""
    bonus = on.terms.bonus is not None
    if formula.simple and not bonus:
        return
    rolled = notation.rolling.roll_faces(formula, faces[len(first) - len(formula.first) :])
    dice = tuple(
        WorkedDie(sides=d.sides, face=d.face, value=d.value, why=d.why, exploded=d.exploded)
        for d in rolled.dice
    )
    step.emit(e.FormulaWorked(roll=on.roll, dice=dice, total=rolled.total, bonus=bonus))
