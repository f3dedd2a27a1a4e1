"""How a commitment binds a formula whose number of dice is not known beforehand.

The formula is added to the throw's label, which every commitment already covers. So a client that
knows no formulas still checks the commitment and the first dice. Where it can be said, a last line
gives the formula's runs of dice as plain numbers, for a checker that has no grammar.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast, get_args

from wealwoe import limits, notation
from wealwoe.errors import Refused
from wealwoe.field_types import Dialect

if TYPE_CHECKING:
    from wealwoe.notation.grammar import Formula

_MARK = "\nformula"
_PROMISE = re.compile(rf"(?: in ({'|'.join(get_args(Dialect))}))?: (.+)(?:\n.*)?")


def promising(label: str, first: Sequence[int], text: str, dialect: Dialect | None) -> str:
    """The label of a throw that begins with the dice `first`, and ends with the formula `text`."""
    line = f"{_MARK}{f' in {dialect}' if dialect else ''}: {' '.join(text.splitlines())}"
    if len(line) > limits.TEXT:
        raise Refused("bad-command", "This formula is too long to be witnessed. Shorten it.")
    runs = json.dumps(_runs(first, notation.grammar.parse(text, dialect)), separators=(",", ":"))
    if runs != "null" and len(line) + len(runs) < limits.TEXT:
        line += f"\n{runs}"
    return label[: limits.TEXT - len(line)] + line


def _runs(first: Sequence[int], formula: Formula) -> list[object] | None:
    """Each [dice, sides, faces that call for one more, whether that one may too]."""
    runs: list[object] = [[1, sides, [], False] for sides in first[: -len(formula.first)]]
    for term in formula.terms:
        if not (isinstance(term.number, int) and isinstance(term.sides, int)):
            return None
        steps = term.steps_for(term.sides)
        if not any(step.kind in notation.tree.THROWING for step in steps):
            runs.append([term.number, term.sides, [], False])
            continue
        step, *later = steps
        goes_on = step.kind in (*notation.tree.CHAINING, "reroll")
        if step.by_rank or not (goes_on or step.kind in ("reroll-once", "explode-once")):
            return None
        if any(each.kind in notation.tree.THROWING for each in later):
            return None
        faces = enumerate(term.values(term.sides), min(1, term.sides))
        runs.append([term.number, term.sides, [f for f, v in faces if step.takes(v)], goes_on])
    return runs


def promising_nothing(label: str) -> str:
    """A label in which a person's own words cannot pass for a formula."""
    return label.replace(_MARK, " formula")


def promised(label: str) -> Formula | None:
    _, mark, line = label.rpartition(_MARK)
    found = _PROMISE.fullmatch(line) if mark else None
    try:
        return notation.grammar.parse(found[2], cast("Dialect | None", found[1])) if found else None
    except Refused:
        return None
