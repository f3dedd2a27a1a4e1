"""The pools, the vote on ten dice, and what they buy."""

from wealwoe import events as e
from wealwoe.frozen import evolve
from wealwoe.reducer.changes import including, move, on
from wealwoe.state import EVEN_POOL, OPPOSITE, POOL_DICE, Draft, Proposal


@on(e.PoolsBalanced)
def _balanced(state: Draft, event: e.PoolsBalanced) -> None:
    move(state, OPPOSITE[event.to], -1)
    move(state, event.to, 1)


@on(e.PoolsAdjusted)
def _adjusted(state: Draft, event: e.PoolsAdjusted) -> None:
    state.weal, state.woe = event.weal, POOL_DICE - event.weal


@on(e.PoolsReset)
def _reset(state: Draft, event: e.PoolsReset) -> None:
    state.weal = state.woe = EVEN_POOL


@on(e.SpendProposed)
def _proposed(state: Draft, event: e.SpendProposed) -> None:
    state.proposal = Proposal(
        by=event.by,
        option=event.option,
        text=event.text,
        roll=event.roll,
        changed=state.seq,
        agreed=(event.by,),
    )


@on(e.VoteWaiting)
def _vote_waiting(state: Draft, event: e.VoteWaiting) -> None:
    if state.proposal:
        state.proposal = evolve(state.proposal, waiting_on=event.on)


@on(e.VoteCast)
def _voted(state: Draft, event: e.VoteCast) -> None:
    if state.proposal and event.agree:
        agreed = including(state.proposal.agreed, event.by)
        # What is proposed has not changed, so another seat's vote is still fresh.
        state.proposal = evolve(state.proposal, agreed=agreed)


@on(e.VoteEnded)
def _vote_ended(state: Draft, event: e.VoteEnded) -> None:
    state.proposal = None


@on(e.ShiftBegan, e.ShiftEnded)
def _shifted(state: Draft, event: e.ShiftBegan | e.ShiftEnded) -> None:
    others = tuple(shift for shift in state.shifts if shift.side != event.side)
    state.shifts = (*others, event) if isinstance(event, e.ShiftBegan) else others


@on(e.LuckyBreakTaken)
def _lucky_break(state: Draft, event: e.LuckyBreakTaken) -> None:
    state.lucky_breaks += (event,)
