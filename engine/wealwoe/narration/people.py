"""Sentences for the seats: who comes and goes, their devices, and their disputes."""

from wealwoe import events as e
from wealwoe.narration import phrases as say
from wealwoe.narration.phrases import tells
from wealwoe.state import State

_WAITS = {
    "always": "to be waited on in every window",
    "when-losing": "to be waited on only when a roll is going the wrong way",
    "never": "never to be waited on",
}
_SCOPES = {"own": "their own rolls", "side": "their side's rolls", "any": "any roll"}


@tells(e.SeatJoined)
def _joined(event: e.SeatJoined, state: State) -> str:
    return f"{event.by} joins the table."


@tells(e.SeatLeft)
def _left(event: e.SeatLeft, state: State) -> str:
    own = event.by == event.seat
    text = f"{event.by} steps away" if own else f"{event.by} marks {event.seat} away"
    return f"{text}, while the table was waiting on them." if event.awaited else f"{text}."


@tells(e.SeatReturned)
def _returned(event: e.SeatReturned, state: State) -> str:
    own = event.by == event.seat
    return f"{event.by} is back." if own else f"{event.by} marks {event.seat} back."


@tells(e.WaitPreferred)
def _preferred(event: e.WaitPreferred, state: State) -> str:
    return f"{event.by} asks {_WAITS[event.wait]}."


@tells(e.FeatureGranted)
def _granted(event: e.FeatureGranted, state: State) -> str:
    return f"{event.by} grants {event.seat} {event.feature}, to add a die to {_SCOPES[event.on]}."


@tells(e.FeatureRevoked)
def _revoked(event: e.FeatureRevoked, state: State) -> str:
    return f"{event.by} takes {event.feature} back from {event.seat}."


@tells(e.SeatVacated)
def _vacated(event: e.SeatVacated, state: State) -> str:
    own = event.by == event.seat
    return f"{event.by} {'leaves' if own else f'removes {event.seat} from'} the table."


@tells(e.SeatRenamed)
def _renamed(event: e.SeatRenamed, state: State) -> str:
    name = say.quoted(event.name) if event.name else "their seat's name alone"
    if event.by == event.seat:
        return f"{event.by} now goes by {name}."
    return f"{event.by} has {event.seat} go by {name}."


@tells(e.TableHandedOver)
def _handed_over(event: e.TableHandedOver, state: State) -> str:
    return f"{event.by} hands the table and its secrets over to {event.to}, who is now the GM."


@tells(e.DeviceVouched)
def _vouched(event: e.DeviceVouched, state: State) -> str:
    device = state.device(event.by, event.key)
    which = f"the device that first signed in record {device.since}" if device else "a device"
    return f"{event.by} says that {which} is {'' if event.mine else 'not '}theirs."


@tells(e.LinkMade)
def _link_made(event: e.LinkMade, state: State) -> str:
    return f"{event.by} makes another link for {event.seat}."


@tells(e.ObjectionRaised)
def _raised(event: e.ObjectionRaised, state: State) -> str:
    return f"{event.by} objects to roll {event.roll}: {say.quoted(event.text)}."


@tells(e.ObjectionAnswered)
def _answered(event: e.ObjectionAnswered, state: State) -> str:
    return f"{event.by} answers on roll {event.roll}: {say.quoted(event.text)}."
