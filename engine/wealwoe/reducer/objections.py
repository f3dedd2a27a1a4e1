"""The objections that wait for an answer."""

from wealwoe import events as e
from wealwoe import limits
from wealwoe.reducer.changes import on
from wealwoe.state import Draft


@on(e.ObjectionRaised)
def _raised(state: Draft, event: e.ObjectionRaised) -> None:
    state.objections = (*state.objections, event)[-limits.OBJECTIONS :]


@on(e.ObjectionAnswered)
def _answered(state: Draft, event: e.ObjectionAnswered) -> None:
    state.objections = tuple(each for each in state.objections if each.roll != event.roll)
