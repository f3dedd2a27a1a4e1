"""Sentences for groups, damage and initiative. The cards use the same ones."""

from collections.abc import Iterable

from wealwoe import events as e
from wealwoe.narration.phrases import listed, tells
from wealwoe.state import Group, Harm, State


def rolls(first: int, last: int) -> str:
    if first == last:
        return f"roll {first}"
    return f"rolls {first} {'and' if last == first + 1 else 'to'} {last}"


def passes(counted: e.GroupCounted) -> bool:
    return 2 * counted.successes >= counted.rolls


def tally(group: Group, counted: e.GroupCounted) -> str:
    score, kind = f"{counted.successes} of {counted.rolls}", group.results[0].terms.kind
    if kind != "check":
        return f"{score} {'hit' if kind == 'attack' else 'saved'}"
    return f"{score} succeeded, so the group {'succeeds' if passes(counted) else 'fails'}"


def tie(harm_of: e.DamageCalled) -> str:
    """`the damage of roll 7, with its dice doubled by a critical hit`."""
    text = f"the damage {'for' if harm_of.shared else 'of'} {rolls(harm_of.of[0], harm_of.of[-1])}"
    if harm_of.ruled:
        text += f", which the GM rules {'a' if harm_of.doubled else 'no'} critical hit"
    elif harm_of.doubled:
        text += ", with its dice doubled by a critical hit"
    return text + (f", with {harm_of.crit_damage} crit damage" if harm_of.crit_damage else "")


def share(each: e.Share) -> str:
    if each.part is None:
        return "awaits an outcome"
    note = {"half": " (half)", "double": " (double)"}.get(each.part, "")
    return "takes none" if each.part == "none" else f"takes {each.amount}{note}"


def dealt(harm: Harm, event: e.DamageDealt) -> str:
    if event.shares:
        return f"Of {event.total} damage, " + listed(f"{s.name} {share(s)}" for s in event.shares)
    attack = harm.targets[0]
    text = f"{attack.character} deals {event.total} damage"
    return f"{text} to {attack.terms.target}" if attack.terms.target else text


def order(places: Iterable[e.Place]) -> list[str]:
    return [f"{place.name} ({place.total})" for place in places if not place.out]


@tells(e.GroupOpened)
def _group_opened(event: e.GroupOpened, state: State) -> str | None:
    if event.initiative or event.first == event.last:
        return None
    return f"{rolls(event.first, event.last).capitalize()} are one group."


@tells(e.GroupCounted)
def _group_counted(event: e.GroupCounted, state: State) -> str | None:
    group = state.group_of(event.first)
    if not (group and group.results):
        return None
    now = "now " if group.counted else ""
    return f"Of {rolls(event.first, event.last)}, {now}{tally(group, event)}."


@tells(e.DamageCalled)
def _damage_called(event: e.DamageCalled, state: State) -> str | None:
    return f"Roll {event.roll} is {tie(event)}." if event.of else None


@tells(e.DamageDealt)
def _damage_dealt(event: e.DamageDealt, state: State) -> str | None:
    harm = state.damage_of(event.of[0]) if event.of else None
    return f"{dealt(harm, event)}." if harm else None


@tells(e.InitiativeRolled)
def _initiative_rolled(event: e.InitiativeRolled, state: State) -> str:
    ranked = order(sorted(event.places, key=lambda place: place.rank, reverse=True))
    if state.initiative:
        return f"{listed(ranked)} {'joins' if len(ranked) == 1 else 'join'} the order."
    return f"The order is {listed(ranked)}."


@tells(e.InitiativeLeft)
def _initiative_left(event: e.InitiativeLeft, state: State) -> str:
    return f"{event.by} takes {listed(event.names)} out of the order."


@tells(e.RoundStarted)
def _round_started(event: e.RoundStarted, state: State) -> str:
    return f"Round {event.round} begins."
