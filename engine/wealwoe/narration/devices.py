"""Sentences about a seat's devices and links."""

from wealwoe import events as e
from wealwoe.narration import phrases as say
from wealwoe.state import State

TELLERS: say.Tellers = {}
_tells = say.teller_of(TELLERS)


@_tells(e.DeviceAdded)
def _added(event: e.DeviceAdded, state: State) -> None:
    return None


@_tells(e.DeviceVouched)
def _vouched(event: e.DeviceVouched, state: State) -> str:
    device = state.device(event.by, event.key)
    which = f"the device that first signed in record {device.since}" if device else "a device"
    return f"{event.by} says that {which} is {'' if event.mine else 'not '}theirs."


@_tells(e.LinkMade)
def _link_made(event: e.LinkMade, state: State) -> str:
    return f"{event.by} makes another link for {event.seat}."
