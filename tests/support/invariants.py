"""What must hold of every record, stated again without the engine's rule functions."""

from wealwoe import apply
from wealwoe import events as e

SPENDS = (e.ShiftBegan, e.DoubleTenTaken, e.LuckyBreakTaken)


def pool_of(state, seat):
    return "woe" if seat == state.gm else "weal"


def other(pool):
    return "weal" if pool == "woe" else "woe"


def check_record(before, record, after):
    state, agreed = before, ()
    for at, event in enumerate(record.events):
        rest = record.events[at + 1 :]
        if isinstance(event, e.DieAdded):
            _check_add(state, event)
        elif isinstance(event, e.DieDiscarded):
            _check_discard(state, event)
        elif isinstance(event, e.RollSettled):
            _check_settling(state, event, rest)
        elif isinstance(event, e.PoolsBalanced):
            assert isinstance(record.events[at - 1], e.RollSettled), "balancing with no roll"
        elif isinstance(event, e.VoteEnded):
            agreed = state.proposal.agreed
        elif isinstance(event, SPENDS):
            _check_spend(state, event, agreed, rest)
        elif isinstance(event, e.TenDiceReached):
            assert (state.weal if event.side == "party" else state.woe) == 10, "not ten dice"
        state = apply(state, event) if not isinstance(event, e.CommandUndone) else _undone(state)
        assert state.weal + state.woe + sum(len(roll.in_flight) for roll in state.open) == 10
        assert min(state.weal, state.woe) >= 0
        if isinstance(event, e.PoolsReset):
            assert (state.weal, state.woe) == (5, 5)
    assert (state.weal, state.woe) == (after.weal, after.woe)
    for pool, side in (("weal", "party"), ("woe", "foes")):
        if getattr(after, pool) == 10 and getattr(before, pool) != 10:
            assert e.TenDiceReached(side=side) in record.events, "ten dice went unannounced"
    if isinstance(record.events[0], e.PartyRested):
        assert (after.weal, after.woe) == (5, 5)


def _undone(state):
    game = state.earlier[-1]
    undone = apply(state, e.CommandUndone(by=state.gm, record=game.seq + 1, reason="undo"))
    assert (undone.weal, undone.woe, undone.clock) == (game.weal, game.woe, game.clock)
    assert (undone.seats, undone.next_roll) == (state.seats, state.next_roll)
    assert not undone.throws, "a throw whose secret is out became pending again"
    return undone


def _check_add(state, event):
    roll = state.open_roll(event.roll)
    assert event.by not in [add.by for add in roll.adds], "a second pool die from one seat"
    assert event.pool == pool_of(state, event.by)
    assert roll.phase == "adding"
    assert not roll.terms.hidden


def _check_discard(state, event):
    roll = state.open_roll(event.roll)
    extras = [thrown for thrown in roll.throws if thrown.purpose != "base"]
    due = extras[len(roll.discarded)]
    assert (event.for_ or event.by) == due.by, "a discard out of order"
    assert event.to == (other(pool_of(state, due.by)) if due.purpose == "pool" else None)
    assert event.die not in roll.discarded
    assert roll.dice[event.die] == event.face


def _check_settling(state, event, rest):
    roll = state.open_roll(event.roll)
    assert not roll.in_flight
    if roll.terms.bonus and not roll.terms.hidden:
        bonus = sum(die.value for die in roll.worked.dice if die.counts)
        bonus *= -1 if roll.terms.bonus.startswith("-") else 1
        assert event.total == sum(event.kept) + roll.terms.modifier + bonus
        assert {size for thrown in roll.throws for size in thrown.sides} <= {6, 10, 20}
    own = pool_of(state, roll.seat)
    due = (
        roll.terms.system == "weal-woe"
        and not roll.terms.hidden
        and event.counted != ()  # a double 10 that ten dice bought
        and event.kept[0] == event.kept[1]
        and event.kept[0] > getattr(state, own)
        and getattr(state, other(own)) > 0
    )
    moved = bool(rest) and isinstance(rest[0], e.PoolsBalanced)
    assert moved == due, "balancing did not follow the rule"
    assert not moved or rest[0].to == own


def _check_spend(state, event, agreed, rest):
    assert (state.weal if event.side == "party" else state.woe) == 10, "spent below ten"
    if event.side == "party":
        present = {seat.name for seat in state.seats if not seat.away} - {state.gm}
        assert present
        assert present <= set(agreed), "spent without everyone's yes"
    assert e.PoolsReset() in rest
