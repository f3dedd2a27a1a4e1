"""The table's characters."""

from functools import lru_cache

from attrs import frozen

from wealwoe import field_types as t
from wealwoe.characters import SavedRoll, Sheet
from wealwoe.narration.characters import saved_roll, traits
from wealwoe.state import State
from wealwoe.views.encoding import Reused, View


@frozen(kw_only=True)
class SavedRollView(View):
    """`name` is what `use` takes, and `text` says its fields in words."""

    name: t.Name
    roll: SavedRoll
    text: str


@frozen(kw_only=True)
class CharacterView(Reused):
    """Only the GM gets a `hidden` one. Its name is empty if its secret is lost."""

    number: t.Number
    name: str
    seat: t.Name
    hidden: bool
    rolls: tuple[SavedRollView, ...]
    luck: t.Levels
    luck_spent: t.Levels
    halfling: bool
    evasion: bool
    features: tuple[t.Name, ...]
    traits: tuple[str, ...]


def character_views(state: State, *, hidden: bool = False) -> tuple[CharacterView, ...]:
    return tuple([_view(sheet, state.gm) for sheet in state.cast if hidden or not sheet.seal])


@lru_cache(maxsize=1024)
def _view(sheet: Sheet, gm: str) -> CharacterView:
    return CharacterView(
        number=sheet.number,
        name=sheet.name,
        seat=sheet.seat or gm,
        hidden=sheet.seal is not None,
        rolls=tuple(SavedRollView(name=n, roll=r, text=saved_roll(r)) for n, r in sheet.rolls),
        luck=sheet.luck,
        luck_spent=sheet.luck_spent,
        halfling=sheet.halfling,
        evasion=sheet.evasion,
        features=sheet.features,
        traits=tuple(traits(sheet)),
    )
