"""Publishing hidden dice and hidden DCs."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.play.formulas import tell_working
from wealwoe.play.handlers import handles
from wealwoe.play.settling import drop_contest, reread
from wealwoe.play.step import Step
from wealwoe.play.throws import sides_of
from wealwoe.play.witnessing import check_secret
from wealwoe.state import OpenRoll, Result, SealedDice, State, reckoned
from wealwoe.systems.plain import formula_of
from wealwoe.trust import proofs


def with_secrets(state: State) -> list[OpenRoll | Result]:
    """The rolls that have something to reveal, oldest first."""
    rolls: list[OpenRoll | Result] = [roll for roll in state.open if roll.terms.dc_seal]
    rolls += state.unrevealed
    return sorted(rolls, key=lambda roll: roll.roll)


@handles(c.Reveal)
def reveal(step: Step, command: c.Reveal) -> None:
    state = step.state
    rolls = [roll for roll in with_secrets(state) if command.roll in (None, roll.roll)]
    if rolls and (seal := rolls[0].terms.dc_seal) and state.group_of(command.roll):
        rolls = [roll for roll in with_secrets(state) if roll.terms.dc_seal == seal]
    if not rolls:
        if command.roll is None:
            raise Refused("wrong-phase", "Nothing is hidden, so there is nothing to reveal.")
        raise Refused("no-such-roll", f"Roll {command.roll} has nothing to reveal. Name another.")
    held = {pending.roll for pending in state.throws}
    if state.proposal:
        held.add(state.proposal.roll)
    free = [roll for roll in rolls if roll.roll not in held]
    if not free:
        raise Refused(
            "wrong-phase",
            f"Roll {rolls[0].roll} waits for a nonce or a vote. Reveal it after that.",
        )
    for roll in free:
        reveal_roll(step, command.by, roll)


def reveal_roll(step: Step, by: str, roll: OpenRoll | Result) -> None:
    state, number, dc_seal = step.state, roll.roll, roll.terms.dc_seal
    dc = _opened(step, dc_seal)
    dice = _opened(step, roll.sealed.thrown.seal if roll.sealed and roll.sealed.thrown else None)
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


def _opened(step: Step, seal: bytes | None) -> tuple[bytes, bytes] | None:
    opening = step.host.opening(seal) if seal else None
    if opening and proofs.seal(step.state.table, *opening) != seal:
        raise Refused(
            "not-allowed", "What is revealed is not what was sealed. It must stay hidden."
        )
    return opening


def _reveal_dice(
    step: Step, by: str, roll: Result, sealed: SealedDice, salt: bytes, content: bytes
) -> Result:
    faces, thrown, request = proofs.faces_in(content), sealed.thrown, sealed.request
    assert thrown is not None  # its seal was just opened
    formula, first = formula_of(roll.terms, roll.options), len(thrown.sides)
    sides = sides_of(thrown.sides, formula, faces)
    if request and sealed.nonce:
        check_secret(step.state, request, salt)
        if faces != proofs.witnessed_faces(salt, request.commitment, sealed.nonce, sides):
            raise Refused(
                "not-allowed",
                "The sealed faces do not follow from the secret and the nonce. They cannot count.",
            )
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
