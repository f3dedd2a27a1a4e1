"""Groups, damage and initiative."""

from wealwoe import events as e
from wealwoe.frozen import evolve
from wealwoe.reducer.changes import on
from wealwoe.state import Draft, Group, Harm, Order


@on(e.GroupOpened)
def _group_opened(state: Draft, event: e.GroupOpened) -> None:
    held = state.held_rolls()
    kept = [group for group in state.groups if not held.isdisjoint(group.rolls)]
    opened = Group(
        first=event.first, last=event.last, together=event.together, initiative=event.initiative
    )
    state.groups = (*kept, opened)


@on(e.GroupCounted)
def _group_counted(state: Draft, event: e.GroupCounted) -> None:
    state.groups = tuple(
        evolve(group, counted=event) if group.first == event.first else group
        for group in state.groups
    )


@on(e.DamageCalled)
def _damage_called(state: Draft, event: e.DamageCalled) -> None:
    held = state.held_rolls()
    kept = [harm for harm in state.damage if not held.isdisjoint(harm.rolls)]
    targets = [state.remembered(number) for number in event.of]
    if None in targets or not targets:
        raise LookupError(f"the rolls that roll {event.roll} is the damage of are not known")
    state.damage = (*kept, Harm(called=event, targets=tuple(filter(None, targets))))


@on(e.DamageDealt)
def _damage_dealt(state: Draft, event: e.DamageDealt) -> None:
    state.damage = tuple(
        evolve(harm, dealt=event) if harm.called.roll == event.roll else harm
        for harm in state.damage
    )


@on(e.InitiativeRolled)
def _initiative_rolled(state: Draft, event: e.InitiativeRolled) -> None:
    order = state.initiative or Order()
    names = {place.name for place in event.places}
    places = [place for place in order.places if place.name not in names] + list(event.places)
    places.sort(key=lambda place: place.rank, reverse=True)
    _set_places(state, order, places)


@on(e.InitiativeLeft)
def _initiative_left(state: Draft, event: e.InitiativeLeft) -> None:
    order = state.initiative or Order()
    places = [evolve(p, out=True) if p.name in event.names else p for p in order.places]
    _set_places(state, order, places)


def _set_places(state: Draft, order: Order, places: list[e.Place]) -> None:
    needed = {order.at, *(shift.until for shift in state.shifts)}
    kept = tuple(place for place in places if not place.out or place.name in needed)
    state.initiative = evolve(order, places=kept)


@on(e.RoundStarted)
def _round_started(state: Draft, event: e.RoundStarted) -> None:
    state.initiative = evolve(state.initiative or Order(), round=event.round)
