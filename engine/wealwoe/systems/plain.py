"""Plain dice: a formula, and no DC."""

from collections.abc import Iterator
from functools import lru_cache

from wealwoe.errors import Refused
from wealwoe.field_types import Dialect
from wealwoe.notation.grammar import Formula, parse
from wealwoe.notation.rolling import Rolled, roll_faces
from wealwoe.systems import wording
from wealwoe.systems.system import Faces, Indexes
from wealwoe.systems.table_system import Limit, TableSystem
from wealwoe.terms import Options, Reading, Terms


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
        shown = _rolled(terms.formula or "", options.dialect, dice).dice
        return [tuple([at for at, die in enumerate(shown) if die.counts])]

    def faces_read(self, dice: Faces, counted: Indexes) -> Faces:
        return dice

    def read(self, terms: Terms, options: Options, faces: Faces) -> Reading:
        rolled = _rolled(terms.formula or "", options.dialect, faces)
        kept = sorted([die.face for die in rolled.dice if die.counts])
        return Reading(kept=tuple(kept), total=rolled.total)

    def odds_limits(self, terms: Terms, options: Options) -> Iterator[Limit]:
        from wealwoe.notation.chances import sizes  # play alone need not load the odds

        return sizes(_parsed(terms.formula or "", options.dialect))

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


def _parsed(text: str, dialect: Dialect | None) -> Formula:
    # Only the first version of the rules left a d00 in a roll's terms, and there it is 0.
    return parse(text, dialect, d00=0)


@lru_cache(maxsize=4)
def _rolled(text: str, dialect: Dialect | None, faces: Faces) -> Rolled:
    return roll_faces(_parsed(text, dialect), faces)
