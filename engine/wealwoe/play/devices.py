"""A seat's keys. Any key may sign, so that a lost phone locks nobody out; not all are believed."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.play.handlers import handles
from wealwoe.play.step import Step, named_seat


def admit(step: Step, by: str, key: bytes) -> None:
    """A key is declared in the first record that it signs, so declaring it moves no `seq`."""
    if step.state.device(by, key) is None:
        step.emit(e.DeviceAdded(by=by, key=key))


@handles(c.Vouch)
def vouch(step: Step, command: c.Vouch) -> None:
    state, by = step.state, command.by
    signer = command.signature and state.device(by, command.signature.key)
    if not signer or signer.standing != "own":
        raise Refused(
            "not-allowed", f"Sign this on {by}'s first device, or on one that it has vouched for."
        )
    if state.device(by, command.key) in (None, signer):
        raise Refused("bad-command", f"No other device of {by}'s has signed with that key.")
    step.emit(e.DeviceVouched(by=by, key=command.key, mine=command.mine))


@handles(c.Link)
def link(step: Step, command: c.Link) -> None:
    named_seat(step.state, command.seat)
    step.emit(e.LinkMade(by=command.by, seat=command.seat))
