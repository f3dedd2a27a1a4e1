"""Sentences for people who come and go."""

from wealwoe import events as e
from wealwoe.narration import phrases as say
from wealwoe.state import State

TELLERS: say.Tellers = {}
_tells = say.teller_of(TELLERS)


@_tells(e.SeatVacated)
def _vacated(event: e.SeatVacated, state: State) -> str:
    own = event.by == event.seat
    return f"{event.by} {'leaves' if own else f'removes {event.seat} from'} the table."


@_tells(e.SeatRenamed)
def _renamed(event: e.SeatRenamed, state: State) -> str:
    name = say.quoted(event.name) if event.name else "their seat's name alone"
    if event.by == event.seat:
        return f"{event.by} now goes by {name}."
    return f"{event.by} has {event.seat} go by {name}."


@_tells(e.TableHandedOver)
def _handed_over(event: e.TableHandedOver, state: State) -> str:
    return f"{event.by} hands the table and its secrets over to {event.to}, who is now the GM."
