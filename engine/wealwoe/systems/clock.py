"""Encounter checks: the alarm, travel, and flat checks by population."""

from wealwoe.field_types import Population, Terrain
from wealwoe.terms import Options

D20 = 20
D6 = 6

_HOURS: dict[Terrain, int] = {"plains": 3, "forest": 4, "mountains": 5}
BANDS: dict[int, dict[Population, int]] = {
    5: {"desolate": 1, "sparse": 3, "typical": 5, "thick": 7, "dense": 9},
    3: {"mostly-uninhabited": 0, "typical": 2, "dense": 4},
}
# A hex's modifier is its place here: (the highest d20 face, the most people).
_HEXES = ((10, 10), (14, 100), (17, 1_000), (19, 10_000), (20, 100_000))


def alarm_start(options: Options) -> int:
    return 1 if options.roll_low else 0


def rested_alarm(alarm: int, d6: int | None, options: Options) -> int:
    """The alarm for a resting turn's check. No d6 is thrown if a rest resets it."""
    start = alarm_start(options)
    return start if d6 is None else max(start, alarm - d6)


def next_alarm(alarm: int, options: Options, *, encounter: bool, resting: bool) -> int:
    if encounter:
        return alarm_start(options)
    return alarm if resting else alarm + 1


def meets(face: int, modifier: int, *, roll_low: bool = False) -> bool:
    """Whether a d20 brings an encounter, given the alarm, the hours or a flat modifier."""
    return face <= modifier if roll_low else face + modifier >= D20


def meets_on_d6(face: int) -> bool:
    return face == 1


def hours(terrain: Terrain, *, road: bool) -> int:
    return _HOURS[terrain] - road


def hex_modifier(face: int) -> int:
    """The modifier of a hex whose population is rolled on a d20."""
    return next(place for place, (highest, _) in enumerate(_HEXES) if face <= highest)


def hex_people(face: int) -> int:
    return _HEXES[hex_modifier(face)][1]


def people_modifier(people: int) -> int:
    return next(place for place, (_, most) in enumerate(_HEXES) if people <= most)
