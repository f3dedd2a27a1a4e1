"""Every throw of the game: typed, by the host, or requested now and witnessed later."""

from collections.abc import Callable

from wealwoe import limits
from wealwoe.commands import Command, Throwing
from wealwoe.errors import Refused
from wealwoe.events import DiceSealed, DiceThrown, ThrowRequested
from wealwoe.field_types import Grade, Purpose
from wealwoe.frozen import maker
from wealwoe.play.step import Step, named_player, require_room
from wealwoe.state import OpenRoll
from wealwoe.trust import proofs

_dice_thrown = maker(DiceThrown)


class Toss:
    """What is thrown, by whom and why. A toss on no roll has a `command` to finish."""

    __slots__ = ("by", "command", "for_", "purpose", "roll", "sides")

    def __init__(
        self,
        by: str,
        purpose: Purpose,
        sides: tuple[int, ...],
        roll: OpenRoll | None = None,
        for_: str | None = None,
        command: Command | None = None,
    ) -> None:
        self.by, self.purpose, self.sides = by, purpose, sides
        self.roll, self.for_, self.command = roll, for_, command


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
    faces = how.faces
    grade: Grade = "typed"
    if faces is None:
        faces, grade = step.host.throw(state.seq, toss.sides)
    if grade == "typed" and not state.options.typed_dice:
        raise Refused("not-allowed", "This table takes no typed dice. Leave out `faces`.")
    check_faces(toss.sides, faces)
    return land(step, toss, faces, grade)


def request(step: Step, toss: Toss, witness: str) -> None:
    state, roll = step.state, toss.roll
    require_room(len(state.throws), limits.PENDING_THROWS, "pending throws", "Finish some first.")
    label = roll.terms.label if roll else ""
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
    step: Step, toss: Toss, faces: tuple[int, ...], grade: Grade, salt: bytes | None = None
) -> DiceThrown | None:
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
    thrown = _dice_thrown(
        by=toss.by,
        purpose=toss.purpose,
        sides=toss.sides,
        faces=faces,
        grade=grade,
        roll=roll.roll if roll else None,
        for_=toss.for_,
    )
    step.emit(thrown)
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
        if face > n or (n and face < 1):
            shows = f"1 to {n}" if n else "0"
            raise Refused("bad-command", f"A d{n} cannot show {face}. Give a face of {shows}.")
