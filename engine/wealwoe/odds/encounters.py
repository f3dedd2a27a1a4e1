"""How soon the encounter checks bring an encounter."""

from collections.abc import Iterable
from fractions import Fraction

from attrs import frozen

from wealwoe.field_types import Terrain
from wealwoe.odds.bags import faces_of
from wealwoe.systems import clock
from wealwoe.systems.clock import D6, D20
from wealwoe.terms import Options


@frozen
class Wait:
    """The chance of an encounter at each check of a run. The last goes on for ever."""

    chances: tuple[Fraction, ...]

    @property
    def mean(self) -> Fraction | None:
        """The checks up to and with the first encounter. None if it may never come."""
        *changing, steady = self.chances
        checks, waiting = Fraction(0), Fraction(1)
        for chance in changing:
            checks += waiting
            waiting *= 1 - chance
        return checks + waiting / steady if steady else None

    def within(self, checks: int) -> Fraction:
        return at_least_one(self.chances[min(n, len(self.chances) - 1)] for n in range(checks))


def at_least_one(chances: Iterable[Fraction]) -> Fraction:
    quiet = Fraction(1)
    for chance in chances:
        quiet *= 1 - chance
    return 1 - quiet


def d20_chance(modifier: int, *, roll_low: bool = False) -> Fraction:
    return Fraction(sum(clock.meets(f, modifier, roll_low=roll_low) for f in faces_of(D20)), D20)


def d6_chance() -> Fraction:
    return Fraction(sum(map(clock.meets_on_d6, faces_of(D6))), D6)


def unknown_hex_chance() -> Fraction:
    """A flat check in a hex whose population is rolled first."""
    return sum((d20_chance(clock.hex_modifier(f)) for f in faces_of(D20)), Fraction(0)) / D20


def travel_chance(terrain: Terrain, options: Options, *, road: bool) -> Fraction:
    return d20_chance(clock.hours(terrain, road=road), roll_low=options.roll_low)


def alarm_wait(options: Options) -> Wait:
    """Ticks from a fresh alarm, with no resting."""
    alarm, chances = clock.alarm_start(options), list[Fraction]()
    while not chances or chances[-1] < 1:
        chances.append(d20_chance(alarm, roll_low=options.roll_low))
        alarm = clock.next_alarm(alarm, options, encounter=False, resting=False)
    return Wait(tuple(chances))
