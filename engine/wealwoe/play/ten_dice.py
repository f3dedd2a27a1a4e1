"""Spending all ten dice, and the party's vote on it."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.play.handlers import handles
from wealwoe.play.settling import settle_fixed
from wealwoe.play.step import Step, find_roll, movable_roll, require_room
from wealwoe.state import POOL_OF, Proposal, State


@handles(c.Spend)
def spend(step: Step, command: c.Spend) -> None:
    state, option = step.state, command.option
    side = state.side_of(command.by)
    if state.ten_dice != side:
        pool = POOL_OF[side]
        raise Refused(
            "pool-not-full",
            f"The {pool.title()} pool holds {state.pool(pool)} dice. Wait until it has all ten.",
        )
    if state.proposal:
        raise Refused("wrong-phase", "The party is already voting. `vote` on that first.")
    if (option == "lucky-break") != (command.text is not None):
        raise Refused("bad-command", "Give `text` for a lucky break, and for nothing else.")
    if option != "double-ten" and command.roll is not None:
        raise Refused("bad-command", "Only a double 10 is for one roll. Leave out `roll`.")
    if option == "shift" and state.turn is None:
        raise Refused("wrong-phase", "A shift needs a combat turn. Ask the GM to mark a `turn`.")
    if option == "lucky-break":
        held = len(state.lucky_breaks)
        require_room(held, limits.LUCKY_BREAKS, "lucky breaks", "End the encounter first.")
    roll = _double_ten_roll(state, command) if option == "double-ten" else None
    proposed = e.SpendProposed(by=command.by, option=option, text=command.text, roll=roll)
    if side == "party":
        step.emit(proposed)
    else:
        _take(step, proposed)


@handles(c.Vote)
def vote(step: Step, command: c.Vote) -> None:
    proposal = step.state.proposal
    if command.by == step.state.gm:
        raise Refused("not-allowed", "The vote is the players'. Wait for them.")
    if proposal is None:
        raise Refused("wrong-phase", "Nothing is being voted on. Propose with `spend`.")
    if command.by not in proposal.waiting_on:
        waiting = ", ".join(proposal.waiting_on)
        raise Refused("not-allowed", f"{command.by} has already agreed. Wait for {waiting}.")
    step.emit(e.VoteCast(by=command.by, agree=command.agree))
    if not command.agree:
        step.emit(e.VoteEnded(result="refused"))


def count_votes(step: Step, proposal: Proposal) -> None:
    state = step.state
    present = [seat.name for seat in state.seats if not seat.away and seat.name != state.gm]
    waiting = tuple(name for name in present if name not in proposal.agreed)
    if not present or not _could_be_proposed(state, proposal):
        step.emit(e.VoteEnded(result="lapsed"))
    elif not waiting:
        step.emit(e.VoteEnded(result="carried"))
        _take(step, proposal)
    elif waiting != proposal.waiting_on:
        step.emit(e.VoteWaiting(on=waiting))


def _could_be_proposed(state: State, proposal: Proposal) -> bool:
    if proposal.option == "shift" and state.turn is None:
        return False
    if proposal.option == "double-ten" and state.open_roll(proposal.roll) is None:
        return False
    return state.ten_dice == "party"


def _double_ten_roll(state: State, command: c.Spend) -> int:
    roll = movable_roll(state, command)
    if not state.system(roll).pools or roll.terms.hidden:
        raise Refused(
            "not-allowed", "A double 10 is for a Weal and Woe roll in the open. Name such a roll."
        )
    if roll.side != state.side_of(command.by):
        raise Refused("not-allowed", f"Roll {roll.roll} is the other side's. Name one of your own.")
    return roll.roll


def _take(step: Step, spent: Proposal | e.SpendProposed) -> None:
    state = step.state
    side = state.side_of(spent.by)
    if spent.option == "shift":
        step.emit(e.ShiftBegan(by=spent.by, side=side, until=state.turn or ""))
    elif spent.option == "lucky-break":
        step.emit(e.LuckyBreakTaken(by=spent.by, side=side, text=spent.text or ""))
    else:
        roll = find_roll(state, spent.roll)
        step.emit(e.DoubleTenTaken(by=spent.by, side=side, roll=roll.roll))
        settle_fixed(step, find_roll(state, roll.roll))
    step.emit(e.PoolsReset())
