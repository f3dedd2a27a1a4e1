"""Rolls and contests, with the inspiration and portents that go into them."""

from typing import Any

from wealwoe import events as e
from wealwoe import limits
from wealwoe.frozen import copier, evolve, maker
from wealwoe.reducer.changes import (
    change_result,
    change_terms,
    copy_result,
    including,
    known_roll,
    move,
    new_reading,
    on,
    on_roll,
    swapped,
    take_roll,
)
from wealwoe.reducer.secrets import keep_strays, strays_of
from wealwoe.state import Draft, LinkedRolls, OpenRoll, Result, RollDraft

_open_roll = maker(OpenRoll)
_result = copier(Result, first=e.RollSettled, but=("changed", "options", "told"))


@on(e.RollCalled)
def _called(state: Draft, event: e.RollCalled) -> None:
    seat, character = event.seat, event.terms.as_
    side = state.side_of(seat)
    state.next_roll = event.roll + 1
    state.open += (
        _open_roll(
            roll=event.roll,
            seat=seat,
            side=side,
            terms=event.terms,
            changed=state.seq,
            at_zero=event.at_zero,
        ),
    )
    if character and character != seat and side == "party":
        others = [played for played in state.characters if played[0] != character]
        state.characters = (*others[1 - limits.CHARACTERS :], (character, seat))


@on_roll(e.RollWaiting)
def _waiting(state: Draft, roll: RollDraft, event: e.RollWaiting) -> None:
    roll.phase, roll.waiting_on = event.phase, event.on


@on_roll(e.HelperJoined)
def _aided(state: Draft, roll: RollDraft, event: e.HelperJoined) -> None:
    roll.terms = evolve(roll.terms, helpers=including(roll.terms.helpers, event.by))


@on_roll(e.HelperLeft)
def _unaided(state: Draft, roll: RollDraft, event: e.HelperLeft) -> None:
    roll.terms = evolve(roll.terms, helpers=tuple(h for h in roll.terms.helpers if h != event.by))


@on_roll(e.DiceThrown)
def _thrown(state: Draft, roll: RollDraft | None, event: e.DiceThrown) -> None:
    if roll is not None:
        roll.dice += event.faces
        roll.throws += (event,)
        roll.passed = ()


@on(e.DiceContinued)
def _continued(state: Draft, event: e.DiceContinued) -> None:
    roll = known_roll(state, event.roll)
    *earlier, last = roll.throws
    whole = evolve(last, sides=last.sides + event.sides, faces=last.faces + event.faces)
    _change(state, roll, dice=roll.dice + event.faces, throws=(*earlier, whole))


@on(e.FormulaWorked)
def _worked(state: Draft, event: e.FormulaWorked) -> None:
    roll = known_roll(state, event.roll)
    *throws, last = roll.throws
    apart = len(event.dice) if event.bonus else 0
    if (own := len(last.faces) - apart) or not event.bonus:
        throws.append(evolve(last, sides=last.sides[:own], faces=last.faces[:own]))
    dice = roll.dice[: len(roll.dice) - apart]
    _change(state, roll, dice=dice, throws=tuple(throws), worked=event)


def _change(state: Draft, roll: OpenRoll | Result, **changes: Any) -> None:
    """A hidden roll's dice come only after it has settled."""
    if isinstance(roll, Result):
        change_result(state, roll.roll, **changes)
    else:
        state.open = tuple(evolve(r, **changes) if r is roll else r for r in state.open)


@on_roll(e.DieAdded)
def _added(state: Draft, roll: RollDraft, event: e.DieAdded) -> None:
    move(state, event.pool, -1)
    roll.adds += (event,)
    roll.in_flight += (event.pool,)


@on_roll(e.SeatPassed)
def _passed(state: Draft, roll: RollDraft, event: e.SeatPassed) -> None:
    roll.passed = including(roll.passed, event.for_ or event.by)


@on_roll(e.WindowShut)
def _shut(state: Draft, roll: RollDraft, event: e.WindowShut) -> None:
    roll.phase, roll.waiting_on = "discarding", ()


@on_roll(e.DieDiscarded)
def _discarded(state: Draft, roll: RollDraft, event: e.DieDiscarded) -> None:
    roll.discarded += (event.die,)
    if event.to is not None:
        roll.in_flight = roll.in_flight[1:]
        move(state, event.to, 1)


@on_roll(e.RollRerolled)
def _rerolled(state: Draft, roll: RollDraft, event: e.RollRerolled) -> None:
    roll.rerolled, roll.discarded = True, tuple(range(len(roll.dice)))


@on(e.RollSettled)
def _settled(state: Draft, event: e.RollSettled) -> None:
    roll = take_roll(state, event.roll)
    result = _result(event, roll, state.seq, state.options, None)
    state.results = state.results[1 - limits.RESULTS :] + (result,)  # noqa: RUF005
    if roll.sealed or roll.terms.dc_seal:
        state.unrevealed += (result,)
    if state.groups or state.damage:
        copy_result(state, result)


@on(e.RollReread)
def _reread(state: Draft, event: e.RollReread) -> None:
    change_result(state, event.roll, told=None, **new_reading(event))
    state.unrevealed = tuple(r for r in state.unrevealed if r.sealed or r.terms.dc_seal)


@on(e.RollAmended)
def _amended(state: Draft, event: e.RollAmended) -> None:
    given = {"dc": event.dc, "modifier": event.modifier, "helpers": event.helpers}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if event.dc is not None:
        changes["td"] = None  # a DC takes the place of a target die
    change_terms(state, event.roll, **changes)
    if (result := state.result(event.roll)) and result.told:
        change_result(state, event.roll, told=None, outcome=None, crit_damage=0)
    if event.modifier == 0:
        state.open = tuple(
            evolve(r, at_zero=True) if r.roll == event.roll else r for r in state.open
        )


@on(e.RollCancelled)
def _cancelled(state: Draft, event: e.RollCancelled) -> None:
    keep_strays(state, *strays_of(take_roll(state, event.roll)))
    for pool in event.returned:
        move(state, pool, 1)
    state.damage = tuple(harm for harm in state.damage if harm.called.roll != event.roll)
    if group := state.group_of(event.roll):
        state.groups = swapped(state.groups, group, evolve(group, cancelled=group.cancelled + 1))


def _change_contest(state: Draft, roll: int, **changes: Any) -> None:
    contest = state.contest_of(roll)
    state.contests = tuple(evolve(k, **changes) if k is contest else k for k in state.contests)


@on(e.ContestOpened)
def _contest_opened(state: Draft, event: e.ContestOpened) -> None:
    stale = [contest for contest in state.contests if contest.winner][: -limits.RESULTS]
    opened = LinkedRolls(first=event.first, second=event.second, tie=event.tie)
    state.contests = (*[contest for contest in state.contests if contest not in stale], opened)


@on(e.ContestScored)
def _contest_scored(state: Draft, event: e.ContestScored) -> None:
    contest = state.contest_of(event.roll)
    which = "first_score" if contest and contest.first == event.roll else "second_score"
    _change_contest(state, event.roll, **{which: event.score})


@on(e.ContestDecided)
def _contest_decided(state: Draft, event: e.ContestDecided) -> None:
    _change_contest(state, event.first, winner=event.winner)


@on(e.ContestDropped)
def _contest_dropped(state: Draft, event: e.ContestDropped) -> None:
    state.contests = tuple(contest for contest in state.contests if contest.first != event.first)


@on(e.InspirationGained)
def _inspired(state: Draft, event: e.InspirationGained) -> None:
    state.inspiration = including(state.inspiration, event.character)


@on_roll(e.InspirationSpent)
def _inspiration_spent(state: Draft, roll: RollDraft, event: e.InspirationSpent) -> None:
    state.inspiration = tuple(name for name in state.inspiration if name != event.character)
    roll.inspired = True


@on(e.PortentHeld)
def _portent_held(state: Draft, event: e.PortentHeld) -> None:
    state.portents += (event,)


@on_roll(e.PortentUsed)
def _portent_used(state: Draft, roll: RollDraft, event: e.PortentUsed) -> None:
    at = state.portents.index(e.PortentHeld(by=event.by, pair=event.pair, grade=event.grade))
    state.portents = state.portents[:at] + state.portents[at + 1 :]
    foreseen = e.DiceThrown(
        by=event.by, purpose="portent", sides=(10, 10), faces=event.pair, grade=event.grade
    )
    roll.dice, roll.throws, roll.fixed = event.pair, (foreseen,), "portent"


@on_roll(e.DoubleTenTaken)
def _double_ten(state: Draft, roll: RollDraft, event: e.DoubleTenTaken) -> None:
    roll.fixed = "double-ten"


@on(e.PortentsFaded)
def _portents_faded(state: Draft, event: e.PortentsFaded) -> None:
    state.portents = ()
