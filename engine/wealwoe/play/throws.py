"""Every throw of the game: typed, by the host, or requested now and witnessed later."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from wealwoe import limits, notation
from wealwoe.commands import Command, Throwing
from wealwoe.errors import Refused
from wealwoe.events import DiceContinued, DiceSealed, DiceThrown, ThrowRequested
from wealwoe.field_types import Grade, Purpose
from wealwoe.frozen import maker
from wealwoe.notation import Draw
from wealwoe.play.formulas import require_safe, tell_working, unfolded
from wealwoe.play.step import Step, named_player, require_room
from wealwoe.state import OpenRoll, State
from wealwoe.systems.plain import formula_of
from wealwoe.systems.system import Faces
from wealwoe.trust import promises, proofs

if TYPE_CHECKING:
    from wealwoe.notation.grammar import Formula

_dice_thrown = maker(DiceThrown)


class Toss:
    """What is thrown, by whom and why. A toss on no roll has a `command` to finish.

    If it ends with a `formula`, its `sides` are only the dice that are sure to come first.
    """

    __slots__ = ("by", "command", "for_", "formula", "purpose", "roll", "sides")

    def __init__(
        self,
        by: str,
        purpose: Purpose,
        sides: tuple[int, ...],
        roll: OpenRoll | None = None,
        for_: str | None = None,
        command: Command | None = None,
        formula: Formula | None = None,
    ) -> None:
        self.by, self.purpose, self.sides = by, purpose, sides
        self.roll, self.for_, self.command, self.formula = roll, for_, command, formula


def base_toss(state: State, by: str, roll: OpenRoll, for_: str | None = None) -> Toss:
    """Its sides are those that the first throw is sure to have: the roll's, then its bonus's."""
    terms, options = roll.terms, state.options
    sides = () if roll.fixed else state.system(roll).sides(terms, options)
    formula = formula_of(terms, options) if terms.formula or terms.bonus else None
    if formula and terms.bonus:
        sides += formula.first
    return Toss(by, "base", sides, roll, for_, None, formula)


def first_dice(state: State, roll: OpenRoll) -> tuple[int, ...]:
    return base_toss(state, roll.seat, roll).sides


def throw(step: Step, how: Throwing, toss: Toss) -> DiceThrown | None:
    """Throw as the command `how` asks. Returns the dice if they have landed in the open."""
    state = step.state
    if how.witness is not None:
        if how.faces is not None:
            raise Refused(
                "bad-command", "Typed dice cannot be witnessed. Send `faces` or `witness`."
            )
        if named_player(state, how.witness, "a witness").away:
            raise Refused("not-allowed", f"{how.witness} is away. Name a witness who is present.")
        if toss.sides:
            request(step, toss, how.witness)
            return None
    sides, faces, grade = fall(step, how, toss)
    return land(step, toss, sides, faces, grade)


def fall(step: Step, how: Throwing, toss: Toss) -> tuple[Faces, Faces, Grade]:
    """The sides, faces and grade of a throw that has no witness."""
    state, faces, sides, formula = step.state, how.faces, toss.sides, toss.formula
    grade: Grade = "typed"
    if faces is None and formula and not formula.fixed:
        draw, grade = step.host.throw_on(state.seq, sides)
        sides, faces = unfolded(sides, formula, draw)
    elif faces is None:
        faces, grade = step.host.throw(state.seq, sides)
    if grade == "typed" and not state.options.typed_dice:
        raise Refused("not-allowed", "This table takes no typed dice. Leave out `faces`.")
    return sides_of(toss.sides, formula, faces), faces, grade


def sides_of(first: Faces, formula: Formula | None, faces: Faces) -> Faces:
    """The dice that showed these faces. Refuses faces that the throw cannot have shown."""
    if formula is None or formula.fixed:
        check_faces(first, faces)
        return first
    sides, _ = unfolded(first, formula, notation.rolling.drawing(faces))
    notation.rolling.require_all_used(len(sides), faces)
    return sides


def derived(first: Faces, formula: Formula | None, draw: Draw) -> tuple[Faces, Faces]:
    """The sides and faces of a throw whose every die follows from its index."""
    if formula:
        return unfolded(first, formula, draw)
    return first, tuple([draw(index, sides) for index, sides in enumerate(first)])


def request(step: Step, toss: Toss, witness: str) -> None:
    state, roll = step.state, toss.roll
    require_room(len(state.throws), limits.PENDING_THROWS, "pending throws", "Finish some first.")
    label = roll.terms.label if roll else ""
    if roll and toss.formula:
        require_safe(roll.terms, state.options)
    if roll and toss.formula and not toss.formula.fixed:
        text = roll.terms.formula or roll.terms.bonus or ""
        label = promises.promising(label, toss.sides, text, state.options.dialect)
    elif state.rules_version >= 2:
        label = promises.promising_nothing(label)
    commitment = step.host.commit(
        lambda secret: proofs.commitment(state.table, state.seq, secret, label, toss.sides)
    )
    step.emit(
        ThrowRequested(
            by=toss.by,
            throw=state.seq,
            purpose=toss.purpose,
            sides=toss.sides,
            label=label,
            witness=witness,
            commitment=commitment,
            roll=roll.roll if roll else None,
            for_=toss.for_,
            command=toss.command,
        )
    )


def land(
    step: Step, toss: Toss, sides: Faces, faces: Faces, grade: Grade, salt: bytes | None = None
) -> DiceThrown | None:
    """A seal names only the first dice, as their number would tell how they fell."""
    roll = toss.roll
    if roll and roll.terms.hidden:
        content = proofs.faces_content(faces)
        seal = step.host.commit(sealer(step.state.table, content), content, salt)
        step.emit(
            DiceSealed(
                by=toss.by,
                for_=toss.for_,
                roll=roll.roll,
                sides=toss.sides,
                seal=seal,
                source=grade,
            )
        )
        return None
    # A witness is shown just the dice that were requested, and the rest apart.
    shown = len(toss.sides) if grade == "witnessed" else len(sides)
    thrown = _dice_thrown(
        by=toss.by,
        purpose=toss.purpose,
        sides=sides[:shown],
        faces=faces[:shown],
        grade=grade,
        roll=roll.roll if roll else None,
        for_=toss.for_,
    )
    step.emit(thrown)
    if roll and toss.formula:
        if sides[shown:]:
            step.emit(DiceContinued(roll=roll.roll, sides=sides[shown:], faces=faces[shown:]))
        tell_working(step, roll, toss.formula, toss.sides, faces)
    return thrown


def sealer(table: bytes, content: bytes) -> Callable[[bytes], bytes]:
    return lambda salt: proofs.seal(table, salt, content)


def check_faces(sides: tuple[int, ...], faces: tuple[int, ...]) -> None:
    if len(faces) != len(sides):
        dice = ", ".join(f"d{n}" for n in sides[:8]) + (", …" if len(sides) > 8 else "")
        raise Refused(
            "bad-command",
            f"This throws {dice or 'no dice'}: give {len(sides)} in `faces`, not {len(faces)}.",
        )
    for at, n in enumerate(sides):
        face = faces[at]
        if face < 1 or face > n:
            notation.rolling.require_face(n, face)
