"""Publishing hidden dice and hidden DCs."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.notation.grammar import Formula
from wealwoe.play.formulas import tell_working
from wealwoe.play.handlers import handles
from wealwoe.play.hidden_clock import reveal_clock
from wealwoe.play.settling import drop_contest, reread
from wealwoe.play.step import Step, opened_seal
from wealwoe.play.throws import sides_of
from wealwoe.play.witnessing import check_secret
from wealwoe.state import OpenRoll, Result, SealedDice, State, Stray, reckoned, seals_of
from wealwoe.systems.plain import formula_of
from wealwoe.systems.system import Faces
from wealwoe.trust import proofs


def with_secrets(state: State) -> list[OpenRoll | Result]:
    """The rolls that have something to reveal, oldest first."""
    rolls: list[OpenRoll | Result] = [roll for roll in state.open if roll.terms.dc_seal]
    rolls += state.unrevealed
    return sorted(rolls, key=lambda roll: roll.roll)


@handles(c.Reveal)
def reveal(step: Step, command: c.Reveal) -> None:
    state = step.state
    if command.clock:
        if command.roll is not None:
            raise Refused("bad-command", "Reveal either a `roll` or the `clock`.")
        reveal_clock(step, command.by)
        return
    rolls = [roll for roll in with_secrets(state) if command.roll in (None, roll.roll)]
    if rolls and (seal := rolls[0].terms.dc_seal) and state.group_of(command.roll):
        rolls = [roll for roll in with_secrets(state) if roll.terms.dc_seal == seal]
    known = state.strays if state.rules_version >= 2 else ()
    strays = [stray for stray in known if command.roll in (None, stray.roll)]
    if not rolls and not strays:
        if command.roll is None and state.sealed_moves:
            raise Refused("wrong-phase", "No roll has a secret. To publish the `clock`, name it.")
        if command.roll is None:
            raise Refused("wrong-phase", "Nothing is hidden, so there is nothing to reveal.")
        raise Refused("no-such-roll", f"Roll {command.roll} has nothing to reveal. Name another.")
    held = {pending.roll for pending in state.throws}
    if state.proposal:
        held.add(state.proposal.roll)
    free = [roll for roll in rolls if roll.roll not in held]
    if not free and not strays:
        raise Refused(
            "wrong-phase",
            f"Roll {rolls[0].roll} waits for a nonce or a vote. Reveal it after that.",
        )
    for roll in free:
        reveal_roll(step, command.by, roll)
    for stray in strays:
        _reveal_stray(step, command.by, stray)


def _reveal_stray(step: Step, by: str, stray: Stray) -> None:
    opening, sealed = opened_seal(step, stray.seal), stray.dice
    if opening is None:
        step.emit(e.SealLost(by=by, seal=stray.seal, roll=stray.roll))
        return
    salt, content = opening
    shown = e.StrayRevealed(by=by, roll=stray.roll, seat=stray.seat, seal=stray.seal, salt=salt)
    if not content.startswith(b"F" if sealed else b"D"):
        raise Refused("not-allowed", "What is revealed is not the kind of secret that was sealed.")
    if sealed and sealed.thrown:
        formula = formula_of(stray.terms, stray.options or step.state.options)
        sides, faces = _sealed_dice(step.state, sealed, formula, salt, content)
        step.emit(evolve(shown, sides=sides, faces=faces, grade=sealed.thrown.source))
    else:
        step.emit(evolve(shown, dc=proofs.dc_in(content)))


def reveal_roll(step: Step, by: str, roll: OpenRoll | Result) -> None:
    state, number, dc_seal = step.state, roll.roll, roll.terms.dc_seal
    dc, dice = (opened_seal(step, seal) for seal in seals_of(roll))
    if dc:
        step.emit(e.DcRevealed(by=by, roll=number, dc=proofs.dc_in(dc[1]), salt=dc[0]))
    counted = roll.counted if isinstance(roll, Result) else ()
    if dice and roll.sealed and isinstance(roll, Result):
        shown = _reveal_dice(step, by, roll, roll.sealed, *dice)
        # Nobody chose for a hidden roll: it keeps its best dice, by the DC as it was then known.
        terms, system = reckoned(evolve(shown, terms=roll.terms)), state.system(roll)
        sets = system.keepable(terms, roll.options, shown.dice)
        counted = system.best(terms, roll.options, shown.dice, sets)
    result = state.result(number)
    if result and not result.sealed and (dc or dice):
        reread(step, result, counted)
    if (dc_seal and not dc) or (roll.sealed and not dice):
        step.emit(e.SecretLost(by=by, roll=number))
        drop_contest(step, number)


def _sealed_dice(
    state: State, sealed: SealedDice, formula: Formula | None, salt: bytes, content: bytes
) -> tuple[Faces, Faces]:
    """The sides and the faces in a seal, if its throw can have shown them."""
    faces, thrown, request = proofs.faces_in(content), sealed.thrown, sealed.request
    assert thrown is not None  # its seal was just opened
    sides = sides_of(thrown.sides, formula, faces)
    if request and sealed.nonce:
        check_secret(state, request, salt)
        if faces != proofs.witnessed_faces(salt, request.commitment, sealed.nonce, sides):
            raise Refused(
                "not-allowed",
                "The sealed faces do not follow from the secret and the nonce. They cannot count.",
            )
    return sides, faces


def _reveal_dice(
    step: Step, by: str, roll: Result, sealed: SealedDice, salt: bytes, content: bytes
) -> Result:
    thrown, formula = sealed.thrown, formula_of(roll.terms, roll.options)
    assert thrown is not None  # its seal was just opened
    sides, faces = _sealed_dice(step.state, sealed, formula, salt, content)
    first = len(thrown.sides)
    step.emit(
        e.DiceRevealed(
            by=by,
            roll=roll.roll,
            seat=roll.seat,
            sides=thrown.sides,
            faces=faces[:first],
            grade=thrown.source,
            salt=salt,
        )
    )
    if sides[first:]:
        step.emit(e.DiceContinued(roll=roll.roll, sides=sides[first:], faces=faces[first:]))
    if formula:
        tell_working(step, roll, formula, thrown.sides, faces)
    return step.state.result(roll.roll) or roll
