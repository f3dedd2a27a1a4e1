"""The roller's choices after a throw: inspiration, luck, a halfling's reroll, and what to keep."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.play.handlers import handles
from wealwoe.play.settling import settle
from wealwoe.play.step import Step, acting_seat, movable_roll, require_phase, require_roller
from wealwoe.play.throws import Toss, throw
from wealwoe.play.window import can_inspire, skips_wait
from wealwoe.state import OpenRoll, State, reckoned
from wealwoe.systems.common import pick
from wealwoe.systems.contest import needed
from wealwoe.systems.degrees import double_of
from wealwoe.systems.system import Faces, Indexes
from wealwoe.systems.table_system import TableSystem
from wealwoe.systems.two_d10 import PAIR


@handles(c.Inspire)
def inspire(step: Step, command: c.Inspire) -> None:
    state = step.state
    roll = movable_roll(state, command)
    require_roller(roll, command.by)
    system = state.system(roll)
    if not (system.doubles and state.options.inspiration):
        raise Refused("not-allowed", "These rules have no inspiration. Play on without it.")
    require_phase(roll, "adding" if system.pools else "choosing")
    character = state.known_as(roll.character)
    if character not in state.inspiration:
        raise Refused(
            "no-inspiration",
            f"{character} has no inspiration. A double or an `award` gives it.",
        )
    if roll.inspired:
        raise Refused("not-allowed", "Inspiration is spent once a roll. Save it for the next.")
    edge = edge_of(system, roll)
    if edge > 0:
        raise Refused("not-allowed", "This roll already has advantage. `keep` two of its dice.")
    if edge < 0 and command.faces:
        raise Refused(
            "bad-command", "Under disadvantage, inspiration throws no dice. Leave out `faces`."
        )
    step.emit(
        e.InspirationSpent(by=command.by, roll=roll.roll, character=character, turned=edge < 0)
    )
    if edge == 0:
        throw(step, command, Toss(command.by, "inspiration", system.extra(state.options), roll))


@handles(c.Luck)
def luck(step: Step, command: c.Luck) -> None:
    roll = _own_2d10_roll(step.state, command, "luck points")
    if not _has_luck(roll):
        raise Refused("not-allowed", "This roll has no luck points left. `keep` two of its dice.")
    step.emit(e.LuckSpent(by=command.by, roll=roll.roll))
    sides = step.state.system(roll).extra(step.state.options)
    throw(step, command, Toss(command.by, "luck", sides, roll))


@handles(c.Reroll)
def reroll(step: Step, command: c.Reroll) -> None:
    roll = _own_2d10_roll(step.state, command, "rerolls")
    if not _can_reroll(step.state, roll):
        raise Refused(
            "not-allowed",
            "Only a halfling whose best pair is a low double rerolls, and only once. "
            "`keep` two dice instead.",
        )
    step.emit(e.RollRerolled(by=command.by, roll=roll.roll))
    throw(step, command, Toss(command.by, "reroll", PAIR, roll))


@handles(c.Keep)
def keep(step: Step, command: c.Keep) -> None:
    state = step.state
    roll = movable_roll(state, command)
    require_roller(roll, acting_seat(state, command.by, command.for_, own_choice=True))
    require_phase(roll, "choosing")
    kept = best(state, roll) if command.dice is None else tuple(sorted(command.dice))
    if kept not in keepable(state, roll):
        raise Refused(
            "bad-command",
            f"Dice {kept[0]} and {kept[1]} cannot be kept together. Name two that are still in, "
            "counting from 0, or none to keep the best.",
        )
    faces = pick(roll.dice, kept)
    if len(kept) == 2:  # an amendment can leave an outside system one set, of any size
        step.emit(
            e.DiceKept(by=command.by, roll=roll.roll, dice=kept, faces=faces, for_=command.for_)
        )
    settle(step, roll, kept)


def edge_of(system: TableSystem, roll: OpenRoll) -> int:
    """A roll's net advantage now: a reroll ends it, and inspiration turns disadvantage round."""
    if roll.rerolled:
        return 0
    edge = system.edge(roll.terms)
    return abs(edge) if roll.inspired else edge


def keepable(state: State, roll: OpenRoll, system: TableSystem | None = None) -> list[Indexes]:
    system = system or state.system(roll)
    if system.doubles and len(roll.dice) == 2:  # as for most rolls
        return [(0, 1)]
    # A reroll sets aside the earliest dice, so those in play are always the last.
    first = len(roll.discarded)
    sets = system.keepable_at(
        reckoned(roll), state.options, roll.dice[first:], edge_of(system, roll)
    )
    return [tuple(die + first for die in kept) for kept in sets] if first else sets


def keepable_by_faces(state: State, roll: OpenRoll) -> dict[Faces, Indexes]:
    """Under their rising faces. Of the sets that show the same, the earliest stands for all."""
    return {tuple(sorted(pick(roll.dice, kept))): kept for kept in keepable(state, roll)[::-1]}


def best(state: State, roll: OpenRoll) -> Indexes:
    system, terms, contest = state.system(roll), reckoned(roll), state.contest_of(roll.roll)
    if contest and state.rules_version >= 2:
        first = contest.first == roll.roll
        if (other := contest.second_score if first else contest.first_score) is not None:
            terms = system.needing(terms, needed(other, contest.tie, first=first))
    return system.best(terms, state.options, roll.dice, keepable(state, roll))


def forced(state: State, roll: OpenRoll, system: TableSystem) -> Indexes | None:
    """The dice that count, if the roller has nothing to choose."""
    sets = keepable(state, roll, system)
    if len(sets) > 1:
        return None
    if system.doubles:
        spends = _has_luck(roll) or (can_inspire(state, roll) and edge_of(system, roll) <= 0)
        if spends and not skips_wait(state, roll, pick(roll.dice, sets[0])):
            return None
        if roll.terms.halfling and _can_reroll(state, roll):
            return None
    return sets[0]


def _has_luck(roll: OpenRoll) -> bool:
    return roll.luck_spent < roll.terms.luck


def _can_reroll(state: State, roll: OpenRoll) -> bool:
    if not roll.terms.halfling or roll.rerolled:
        return False
    return double_of(pick(roll.dice, best(state, roll))) == "low"


def _own_2d10_roll(state: State, command: c.Luck | c.Reroll, what: str) -> OpenRoll:
    roll = movable_roll(state, command)
    require_roller(roll, command.by)
    if "luck" not in state.system(roll).uses:
        raise Refused("not-allowed", f"A {roll.terms.system} roll has no {what}. Play on without.")
    require_phase(roll, "choosing")
    return roll
