"""The table's characters, and all that is held in their names."""

from wealwoe import events as e
from wealwoe.frozen import evolve
from wealwoe.reducer.changes import on, on_roll
from wealwoe.state import Draft, RollDraft


@on(e.CharacterSet)
def _set(state: Draft, event: e.CharacterSet) -> None:
    new, old = event.sheet, state.sheet(event.sheet.number)
    state.cast = tuple(new if s is old else s for s in state.cast) if old else (*state.cast, new)
    if old and old.name != new.name:
        _forget_player(state, old.name)
        if old.name and new.name:
            _rename(state, old.name, new.name)
    _pass_inspiration_on(state)


@on(e.CharacterRemoved)
def _removed(state: Draft, event: e.CharacterRemoved) -> None:
    if old := state.sheet(event.number):
        state.cast = tuple(sheet for sheet in state.cast if sheet is not old)
        _forget_player(state, old.name)
        _pass_inspiration_on(state)


@on(e.LuckRestored)
def _luck_restored(state: Draft, event: e.LuckRestored) -> None:
    state.cast = tuple(evolve(s, luck_spent=0) if s.luck_spent else s for s in state.cast)


@on_roll(e.NumbersGiven)
def _numbers_given(state: Draft, roll: RollDraft, event: e.NumbersGiven) -> None:
    roll.terms = event.terms


@on_roll(e.LuckSpent)
def _lucky(state: Draft, roll: RollDraft, event: e.LuckSpent) -> None:
    roll.luck_spent += 1
    state.cast = tuple(
        evolve(sheet, luck_spent=sheet.luck_spent + 1)
        if sheet.name == roll.terms.as_ and sheet.luck_spent < sheet.luck
        else sheet
        for sheet in state.cast
    )


def _rename(state: Draft, old: str, new: str) -> None:
    state.inspiration = tuple(new if name == old else name for name in state.inspiration)
    state.shifts = tuple(evolve(s, until=new) if s.until == old else s for s in state.shifts)
    if state.turn == old:
        state.turn = new
    order = state.initiative
    if order and all(place.name != new for place in order.places):
        places = tuple(evolve(p, name=new) if p.name == old else p for p in order.places)
        state.initiative = evolve(order, places=places, at=new if order.at == old else order.at)


def _forget_player(state: Draft, name: str) -> None:
    state.characters = tuple(played for played in state.characters if played[0] != name)


def _pass_inspiration_on(state: Draft) -> None:
    """What a seat held in its own name goes to its only character, who now makes its rolls."""
    state.inspiration = tuple(sorted(set(map(state.known_as, state.inspiration))))
