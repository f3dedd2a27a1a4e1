"""Plain dice: a formula, and no DC."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from wealwoe import notation
from wealwoe.errors import Refused
from wealwoe.field_types import Dialect
from wealwoe.systems import wording
from wealwoe.systems.common import pick
from wealwoe.systems.system import Faces, Indexes
from wealwoe.systems.table_system import Limit, TableSystem
from wealwoe.terms import Options, Reading, Terms

if TYPE_CHECKING:
    from wealwoe.notation.grammar import Formula

FATE_MARKS: dict[int, int | str] = {1: "−", 2: "0", 3: "+"}


class PlainDice(TableSystem):
    id = "plain"
    title = "plain dice"
    uses = frozenset({"formula"})
    attempts = False

    def check(self, terms: Terms, options: Options, *, contest: bool) -> None:
        if terms.formula is None:
            raise Refused("bad-command", "Plain dice need a `formula`, such as 2d6 + 3.")
        if terms.dc_seal:
            raise Refused("not-allowed", "Plain dice have no DC. Leave out `hidden_dc`.")

    def check_amendment(self, old: Terms, new: Terms, options: Options, *, thrown: bool) -> None:
        raise Refused("not-allowed", "Plain dice have only a formula. `undo` or `cancel` them.")

    def sides(self, terms: Terms, options: Options) -> Faces:
        return _parsed(terms.formula or "", options.dialect).first

    def keepable(self, terms: Terms, options: Options, dice: Faces) -> list[Indexes]:
        return [_worked(terms.formula or "", options.dialect, dice)[0]]

    def faces_read(self, dice: Faces, counted: Indexes) -> Faces:
        return dice

    def read(self, terms: Terms, options: Options, faces: Faces) -> Reading:
        counted, total = _worked(terms.formula or "", options.dialect, faces)
        return Reading(kept=tuple(sorted(pick(faces, counted))), total=total)

    def odds_limits(self, terms: Terms, options: Options) -> Iterator[Limit]:

        return notation.chances.sizes(_parsed(terms.formula or "", options.dialect))

    def attempt(self, terms: Terms, options: Options, *, named: bool) -> str:
        text = terms.formula or ""
        text += f" for {wording.quoted(terms.label)}" if terms.label else ""
        return text + (", hidden" if terms.hidden else "")

    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        return f"{terms.formula} comes to {read.total}"


PLAIN = PlainDice()


def formula_of(terms: Terms, options: Options) -> Formula | None:
    """A roll's `formula`, or else its `bonus`."""
    text = terms.formula or terms.bonus
    return _parsed(text, options.dialect) if text else None


def as_marked(terms: Terms, options: Options, sides: Faces, faces: Faces) -> list[int | str]:
    """The faces as the dice show them: Fate dice have −, 0 and +."""
    formula = formula_of(terms, options) if 3 in sides else None
    if not (formula and formula.has_fate):
        return list(faces)
    pairs = zip(sides, faces, strict=False)
    return [FATE_MARKS.get(face, face) if size == 3 else face for size, face in pairs]


@lru_cache(maxsize=256)
def _parsed(text: str, dialect: Dialect | None) -> Formula:
    # Only the first version of the rules left a d00 in a roll's terms, and there it is 0.
    return notation.grammar.parse(text, dialect, d00=0)


@lru_cache(maxsize=4)
def _worked(text: str, dialect: Dialect | None, faces: Faces) -> tuple[Indexes, int]:
    """The dice that count, and the total."""
    rolled = notation.rolling.roll_faces(_parsed(text, dialect), faces)
    return tuple([at for at, die in enumerate(rolled.dice) if die.counts]), rolled.total
