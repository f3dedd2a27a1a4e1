"""Checks a roll that another tool recorded. What is not understood is never called wrong."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from wealwoe.errors import Refused
from wealwoe.field_types import Dialect
from wealwoe.notation.grammar import parse
from wealwoe.notation.rolling import Rolled, roll
from wealwoe.notation.tree import THROWING, Dice


class Checked(NamedTuple):
    """`rolled` has its dice in the order given. Compare its value and marks with the record's.

    With no `rolled`, `reason` says why the faces are `wrong`, or the roll is `not-understood`.
    """

    verdict: Literal["understood", "wrong", "not-understood"]
    reason: str = ""
    rolled: Rolled | None = None


def check(text: str, dialect: Dialect | None, shown: Sequence[Sequence[int]]) -> Checked:
    """Work a formula out from each dice term's faces, in the order that the dialect's tool shows.

    Foundry shows them as thrown. Avrae shows a reroll beside the face that it replaced, and Roll20
    an explosion too. A face's range is left to the caller, who may know of marked dice.
    """
    try:
        formula = parse(text, dialect)
    except Refused as error:
        return Checked("not-understood", error.message)
    if formula.comment and dialect == "foundry":
        return Checked("not-understood", f"`{formula.comment[:40]}` is not understood.")
    if len(shown) != len(formula.terms):
        return Checked("not-understood", "Its dice do not match its formula's terms.")
    places: list[int] = []
    for term, faces in zip(formula.terms, shown, strict=True):
        order = _thrown_order(term, faces, dialect)
        if order is None or (term.marks and not set(faces) <= set(range(1, len(term.marks) + 1))):
            return Checked("not-understood", f"The faces of `{term.text}` cannot be followed.")
        places += [len(places) + at for at in order]
    flat = [face for faces in shown for face in faces]
    try:
        # Made-up faces let a term that is short of dice finish, so that it can be named.
        rolled = roll(
            formula, lambda at, n: flat[places[at]] if at < len(flat) else at % (n or 1) + 1
        )
    except (Refused, IndexError) as error:
        return Checked("not-understood", str(error))
    for index, (term, faces) in enumerate(zip(formula.terms, shown, strict=True)):
        due = sum(die.term == index for die in rolled.dice)
        if due != len(faces):
            throws = f"{due} {'die' if due == 1 else 'dice'}" if formula.fixed else "other dice"
            return Checked("wrong", f"{term.text} throws {throws}, but {len(faces)} came up.")
    by_place = dict(zip(places, rolled.dice, strict=True))
    return Checked(
        "understood", "", Rolled(rolled.value, tuple(map(by_place.__getitem__, range(len(flat)))))
    )


def _thrown_order(term: Dice, faces: Sequence[int], dialect: Dialect | None) -> list[int] | None:
    """The places of the faces shown, in the order that `roll` asks for them."""
    beside = {"avrae": ("reroll", "reroll-once"), "roll20": THROWING}.get(dialect or "", ())
    if not any(step.kind in beside for step in term.steps):
        return list(range(len(faces)))
    if not isinstance(term.sides, int):
        return None
    step, *later = term.steps_for(term.sides)
    if step.kind not in beside or step.by_rank or step.kind.startswith(("unique", "add")):
        return None
    if any(each.kind in THROWING for each in later):
        return None
    runs: list[list[int]] = []
    goes_on = False
    for at, face in enumerate(faces):
        if not goes_on:
            runs.append([])
        runs[-1].append(at)
        value = term.marks[(face - 1) % len(term.marks)] if term.marks else face
        goes_on = step.takes(value) and not (step.kind.endswith("once") and len(runs[-1]) == 2)
    if step.kind.startswith(("compound", "penetrate")):
        return [run[0] for run in runs] + [at for run in runs for at in run[1:]]
    return [at for _, at in sorted((turn, at) for run in runs for turn, at in enumerate(run))]
