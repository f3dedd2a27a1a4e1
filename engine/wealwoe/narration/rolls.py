"""Sentences for the life of a roll, from its call to its reading."""

from wealwoe import events as e
from wealwoe.narration import phrases as say
from wealwoe.narration.phrases import actor, listed, on_roll, quoted, tells
from wealwoe.state import OPPOSITE, State
from wealwoe.systems.plain import as_marked
from wealwoe.systems.registry import OURS
from wealwoe.systems.system import Faces
from wealwoe.systems.wording import face_note
from wealwoe.terms import Terms


@tells(e.RollWaiting, e.ContestScored, e.VoteWaiting, e.DeviceAdded)
def _bookkeeping(event: e.Event, state: State) -> None:
    return None


@tells(e.RollCalled)
def _called(event: e.RollCalled, state: State) -> str:
    terms, seat = event.terms, event.seat
    who = seat if terms.as_ in (None, seat) else f"{terms.as_} ({seat})"
    if event.by != seat:
        return f"Roll {event.roll}: {event.by} calls on {who} for {say.attempt(terms, state)}."
    verb = "makes" if OURS.of(terms).attempts else "rolls"
    return f"Roll {event.roll}: {who} {verb} {say.attempt(terms, state)}."


@tells(e.HelperJoined)
def _aided(event: e.HelperJoined, state: State) -> str:
    return f"{event.by} helps {say.roller(state, event.roll)}{on_roll(state, event.roll)}."


@tells(e.HelperLeft)
def _unaided(event: e.HelperLeft, state: State) -> str:
    return f"{event.by} stops helping {say.roller(state, event.roll)}{on_roll(state, event.roll)}."


def _marked(state: State, number: int | None, sides: Faces, faces: Faces) -> list[int | str]:
    roll = state.held_roll(number) if 3 in sides else None
    return as_marked(roll.terms, state.options, sides, faces) if roll else list(faces)


def _faces(state: State, event: e.DiceThrown | e.DiceContinued | e.DiceRevealed) -> str:
    shown = _marked(state, event.roll, event.sides, event.faces)
    return say.faces(event.faces) if shown == list(event.faces) else say.some(shown)


@tells(e.DiceThrown)
def _thrown(event: e.DiceThrown, state: State) -> str:
    roll = state.open_roll(event.roll)
    text = f"{actor(event.by, event.for_)} throws {_faces(state, event)}"
    if event.sides and set(event.sides) != {10} and not (roll and roll.terms.formula):
        text += f" on {say.dice(event.sides)}"
    text += on_roll(state, event.roll, "for") + say.source(event.grade)
    if roll and roll.in_play and event.purpose != "base":
        lying = [roll.dice[die] for die in roll.in_play] + list(event.faces)
        text += f": the dice are {say.faces(lying)}"
    return f"{text}."


@tells(e.DiceContinued)
def _continued(event: e.DiceContinued, state: State) -> str:
    return f"The throw goes on with {_faces(state, event)}."


@tells(e.FormulaWorked)
def _worked(event: e.FormulaWorked, state: State) -> str | None:
    sides, faces = tuple(d.sides for d in event.dice), tuple(d.face for d in event.dice)
    marks = _marked(state, event.roll, sides, faces)
    notes = [face_note(die, mark) for die, mark in zip(event.dice, marks, strict=True)]
    if not any(notes):
        return None
    shown = [f"{mark} ({n})" if n else mark for mark, n in zip(marks, notes, strict=True)]
    return f"The {'bonus' if event.bonus else 'formula'} reads {say.some(shown)}."


@tells(e.DieAdded)
def _added(event: e.DieAdded, state: State) -> str:
    roll = state.open_roll(event.roll)
    if event.ground == "circumstance":
        own = roll is not None and roll.side == state.side_of(event.by)
        ground = f"for the {'favorable' if own else 'unfavorable'} circumstances"
    else:
        ground = "as a helper" if event.ground == "aid" else f"by {event.feature or 'a feature'}"
    return f"{event.by} adds a {event.pool.title()} die{on_roll(state, event.roll, 'to')} {ground}."


@tells(e.SeatPassed)
def _passed(event: e.SeatPassed, state: State) -> str:
    return f"{actor(event.by, event.for_)} passes{on_roll(state, event.roll)}."


@tells(e.WindowShut)
def _shut(event: e.WindowShut, state: State) -> str | None:
    if event.by is None:
        return None
    waited = listed(seat for seat in event.on if seat != event.by)
    text = f"{event.by} closes the window{on_roll(state, event.roll)}"
    return f"{text}, without waiting for {waited}." if waited else f"{text}."


@tells(e.DieDiscarded)
def _discarded(event: e.DieDiscarded, state: State) -> str:
    text = f"{actor(event.by, event.for_)} discards {say.a_face(event.face)}"
    text += on_roll(state, event.roll, "from")
    if event.to is None:
        return f"{text}, which goes to no pool."
    return f"{text}, and a die goes to the {event.to.title()} pool."


@tells(e.LuckSpent)
def _lucky(event: e.LuckSpent, state: State) -> str:
    return f"{event.by} spends a luck point{on_roll(state, event.roll)}."


@tells(e.RollRerolled)
def _rerolled(event: e.RollRerolled, state: State) -> str:
    return f"{event.by} sets the low double aside{on_roll(state, event.roll)}, by halfling luck."


@tells(e.InspirationSpent)
def _inspiration_spent(event: e.InspirationSpent, state: State) -> str:
    text = f"{event.character} spends inspiration{on_roll(state, event.roll)}"
    return f"{text}, and disadvantage turns to advantage." if event.turned else f"{text}."


@tells(e.DiceKept)
def _kept(event: e.DiceKept, state: State) -> str:
    who = actor(event.by, event.for_)
    return f"{who} keeps {say.faces(event.faces)}{on_roll(state, event.roll)}."


@tells(e.RollSettled)
def _settled(event: e.RollSettled, state: State) -> str:
    roll = state.open_roll(event.roll)
    terms = roll.terms if roll else Terms()
    whose = f"Roll {event.roll}, {terms.as_ or event.seat}"
    if event.total is None:
        return f"{whose}: the result stays hidden."
    return f"{whose}: {say.result(event, terms, state.options, event.shift)}."


@tells(e.RollReread)
def _reread(event: e.RollReread, state: State) -> str:
    old = state.result(event.roll)
    terms, shift = (old.terms, old.shift) if old else (Terms(), 0)
    read = say.result(event, terms, old.options if old else state.options, shift)
    return f"Roll {event.roll}, {terms.as_ or event.seat}, now reads: {read}."


@tells(e.RollAmended)
def _amended(event: e.RollAmended, state: State) -> str:
    roll = state.held_roll(event.roll)
    old = roll.terms if roll else Terms()
    changes = []
    if event.dc is not None:
        changes.append(f"DC {event.dc}" + ("" if old.dc is None else f" in place of {old.dc}"))
    if event.modifier is not None:
        changes.append(f"{say.signed(event.modifier)} in place of {say.signed(old.modifier)}")
    if event.helpers is not None:
        changes.append(f"help from {listed(event.helpers) or 'nobody'}")
    return f"{event.by} amends roll {event.roll} to {listed(changes)}: {quoted(event.reason)}."


@tells(e.RollCancelled)
def _cancelled(event: e.RollCancelled, state: State) -> str:
    text = f"{event.by} cancels roll {event.roll}: {quoted(event.reason)}."
    back = [f"{n} to {pool.title()}" for pool in OPPOSITE if (n := event.returned.count(pool))]
    return f"{text} Its pool dice go back, {listed(back)}." if back else text


@tells(e.PoolsBalanced)
def _balanced(event: e.PoolsBalanced, state: State) -> str:
    own, other = event.to.title(), OPPOSITE[event.to].title()
    return (
        f"The double {event.face} is more than the {state.pool(event.to)} in the {own} pool, "
        f"so a die moves from {other} to {own}."
    )


@tells(e.ContestOpened)
def _contest_opened(event: e.ContestOpened, state: State) -> str:
    first, second = say.roller(state, event.first), say.roller(state, event.second)
    tie = {"first": f"goes to {first}", "second": f"goes to {second}", "draw": "is a draw"}
    return f"It is a contest, {first} against {second}, and a tie {tie[event.tie]}."


@tells(e.ContestDecided)
def _contest_decided(event: e.ContestDecided, state: State) -> str:
    first, second = say.roller(state, event.first), say.roller(state, event.second)
    if event.winner == "draw":
        return f"The contest between {first} and {second} is a draw, at {event.first_score} each."
    winner, loser = (first, second) if event.winner == "first" else (second, first)
    low, high = sorted((event.first_score, event.second_score))
    score = f"on a tie at {high}" if low == high else f"{high} to {low}"
    return f"{winner} wins the contest against {loser}, {score}."


@tells(e.ContestDropped)
def _contest_dropped(event: e.ContestDropped, state: State) -> str:
    return f"The contest between rolls {event.first} and {event.second} is off."


@tells(e.PortentHeld)
def _portent_held(event: e.PortentHeld, state: State) -> str:
    return f"{event.by} holds {say.faces(event.pair)} as a portent."


@tells(e.PortentUsed)
def _portent_used(event: e.PortentUsed, state: State) -> str:
    whose = say.roller(state, event.roll)
    return f"{event.by} puts the portent {say.faces(event.pair)} in place of {whose}'s throw."


@tells(e.ThrowRequested)
def _requested(event: e.ThrowRequested, state: State) -> str:
    return (
        f"{actor(event.by, event.for_)} is to throw {say.dice(event.sides)}"
        f"{on_roll(state, event.roll, 'for')}, with {event.witness} as witness."
    )


@tells(e.ThrowWitnessed)
def _witnessed(event: e.ThrowWitnessed, state: State) -> str:
    return f"{event.by} witnesses the throw{on_roll(state, event.roll, 'for')}."


@tells(e.ThrowAbandoned)
def _abandoned(event: e.ThrowAbandoned, state: State) -> str:
    throw = f"throw that record {event.throw} asked for"
    if event.by is None:
        return f"The {throw} is abandoned: {event.reason}."
    return f"{event.by} abandons the {throw}: {quoted(event.reason)}."


@tells(e.DiceSealed)
def _sealed(event: e.DiceSealed, state: State) -> str:
    return (
        f"{actor(event.by, event.for_)} throws {say.dice(event.sides)} in secret"
        f"{on_roll(state, event.roll, 'for')}{say.source(event.source)}, and the faces are sealed."
    )


@tells(e.DiceRevealed)
def _dice_revealed(event: e.DiceRevealed, state: State) -> str:
    shown = _faces(state, event) + say.source(event.grade)
    return f"{event.by} reveals the dice of roll {event.roll}: {shown}."


@tells(e.DcRevealed)
def _dc_revealed(event: e.DcRevealed, state: State) -> str:
    return f"{event.by} reveals that roll {event.roll} is against DC {event.dc}."


@tells(e.SecretLost)
def _secret_lost(event: e.SecretLost, state: State) -> str:
    return f"The host has lost the secret of roll {event.roll}, which stays sealed for ever."


@tells(e.RollImported)
def _imported(event: e.RollImported, state: State) -> str:
    roll = event.imported
    text = f"From {roll.source}: {roll.who or 'someone'} rolled {roll.formula or 'dice'}"
    text += f" for {quoted(roll.label)}" if roll.label else ""
    text += f", showing {say.faces([die.face for die in roll.dice])}" if roll.dice else ""
    text += "" if roll.total is None else f", for a total of {roll.total}"
    return f"{text} (in doubt: {'; '.join(roll.faults)})." if roll.faults else f"{text}."
