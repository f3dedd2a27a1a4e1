"""The table as it stands. It is bounded: history is a projection of the log, not part of this.

A draft class declares fields that the reducer may write. All other code sees its frozen subclass.
"""

from itertools import filterfalse
from typing import Literal

from attrs import define, field, frozen

from wealwoe.characters import Sheet
from wealwoe.events import (
    ClockSealed,
    DamageCalled,
    DamageDealt,
    DiceSealed,
    DiceThrown,
    DieAdded,
    EncounterChecked,
    EncounterRolled,
    EncounterTableSet,
    EveningStarted,
    FeatureGranted,
    FormulaWorked,
    GroupCounted,
    LuckyBreakTaken,
    ObjectionRaised,
    Place,
    PortentHeld,
    ShiftBegan,
    ThrowRequested,
    VerdictGiven,
)
from wealwoe.field_types import Phase, Pool, RulesId, Side, Spending, Standing, Tie, Wait
from wealwoe.frozen import ByValue
from wealwoe.systems.common import succeeds
from wealwoe.systems.registry import OURS, SYSTEMS, Systems
from wealwoe.systems.table_system import TableSystem
from wealwoe.terms import Options, Reading, Terms, with_bonus

ClockPart = Literal["alarm", "check", "table", "timers"]

POOL_DICE = 10
EVEN_POOL = 5
DEFAULT_OPTIONS = Options(degrees=True, extra_dice=True, inspiration=True)
POOL_OF: dict[Side, Pool] = {"party": "weal", "foes": "woe"}
OPPOSITE: dict[Pool, Pool] = {"weal": "woe", "woe": "weal"}


@frozen(kw_only=True, eq=False, repr=False)
class Seat(ByValue):
    """`since` is the table's `last_left` when it joined, so it is later for a name that returns."""

    name: str
    away: bool = False
    wait: Wait = "always"
    display_name: str | None = None
    since: int = 0

    @property
    def label(self) -> str:
        """Always with the seat's own name, which the story and the commands go by."""
        return f"{self.display_name} ({self.name})" if self.display_name else self.name


@frozen(kw_only=True, eq=False, repr=False)
class Device(ByValue):
    """A key that has signed for a seat `since` a record. The first is its `own`, and vouches."""

    seat: str
    key: bytes
    since: int
    standing: Standing


@frozen(kw_only=True, eq=False, repr=False)
class SealedDice(ByValue):
    """A hidden throw, with what is needed to check it once it is revealed."""

    thrown: DiceSealed | None = None
    request: ThrowRequested | None = None
    nonce: bytes | None = None


@define(kw_only=True, init=False, eq=False, repr=False)
class RollDraft(ByValue):
    roll: int
    seat: str
    side: Side
    terms: Terms
    changed: int
    phase: Phase = "called"
    waiting_on: tuple[str, ...] = ()
    dice: tuple[int, ...] = ()
    throws: tuple[DiceThrown, ...] = ()
    discarded: tuple[int, ...] = ()
    adds: tuple[DieAdded, ...] = ()
    in_flight: tuple[Pool, ...] = ()
    passed: tuple[str, ...] = ()
    inspired: bool = False
    luck_spent: int = 0
    rerolled: bool = False
    sealed: SealedDice | None = None
    worked: FormulaWorked | None = None
    fixed: Literal["portent", "double-ten"] | None = None
    at_zero: bool = False


@frozen(kw_only=True, eq=False, repr=False)
class OpenRoll(RollDraft):
    """A roll in play. `throws` tell who threw `dice`, and `in_flight` which pools lent some.

    A bonus's dice are in `worked` alone. `fixed` is what has taken the place of its own throw.
    """

    @property
    def lacks_bonus(self) -> bool:
        return self.terms.bonus is not None and self.worked is None

    @property
    def modifier_open(self) -> bool:
        """Whether the call left the modifier to the roller."""
        return self.phase == "called" and not (self.terms.modifier or self.at_zero)

    @property
    def character(self) -> str:
        return self.terms.as_ or self.seat

    @property
    def in_play(self) -> tuple[int, ...]:
        """The indexes of the dice that are still on the table."""
        dice, out = range(len(self.dice)), self.discarded
        return tuple(filterfalse(out.__contains__, dice) if out else dice)


@frozen(kw_only=True, eq=False, repr=False)
class Result(Reading):
    """A settled roll. The dice at the indexes `counted` were read under `shift` and `options`."""

    roll: int
    seat: str
    side: Side
    terms: Terms
    changed: int
    dice: tuple[int, ...]
    throws: tuple[DiceThrown, ...]
    counted: tuple[int, ...]
    shift: int
    sealed: SealedDice | None
    options: Options = DEFAULT_OPTIONS
    worked: FormulaWorked | None = None
    adds: tuple[DieAdded, ...] = ()
    told: VerdictGiven | None = None  # what gave it an `outcome`, while it has a secret

    @property
    def character(self) -> str:
        return self.terms.as_ or self.seat

    @property
    def good(self) -> bool | None:
        """Whether it succeeded, if that is public. A verdict says so and gives no `degree`."""
        if self.degree is None:
            return self.told.good if self.told else None
        return succeeds(self.degree)


def reckoned(roll: OpenRoll | Result) -> Terms:
    """The terms that a roll's dice are read by."""
    worked = roll.worked
    return with_bonus(roll.terms, worked.total) if worked and worked.bonus else roll.terms


def pool_of(roll: OpenRoll | Result, thrown: DiceThrown) -> Pool | None:
    """The pool that lent a throw's die. Its seat may have changed sides since."""
    lent = (add.pool for add in roll.adds if thrown.purpose == "pool" and add.by == thrown.by)
    return next(lent, None)


def seals_of(roll: OpenRoll | Result) -> tuple[bytes | None, bytes | None]:
    """The seals of a roll's hidden DC and of its hidden dice."""
    thrown = roll.sealed.thrown if roll.sealed else None
    return roll.terms.dc_seal, thrown.seal if thrown else None


@frozen(kw_only=True, eq=False, repr=False)
class Stray(ByValue):
    """A hidden DC, or hidden `dice`, that a cancel or an undo has taken from play."""

    roll: int
    seat: str
    terms: Terms
    seal: bytes
    dice: SealedDice | None
    options: Options | None


@frozen(kw_only=True, eq=False, repr=False)
class Proposal(ByValue):
    by: str
    option: Spending
    text: str | None
    roll: int | None
    changed: int
    agreed: tuple[str, ...]
    waiting_on: tuple[str, ...] = ()


@frozen(kw_only=True, eq=False, repr=False)
class LinkedRolls(ByValue):
    """A contest. `winner` is None until both scores are in."""

    first: int
    second: int
    tie: Tie
    first_score: int | None = None
    second_score: int | None = None
    winner: Tie | None = None


@frozen(kw_only=True, eq=False, repr=False)
class Group(ByValue):
    """Rolls that were called as one. `results` are those that have settled."""

    first: int
    last: int
    together: bool = False
    initiative: bool = False
    results: tuple[Result, ...] = ()
    cancelled: int = 0
    counted: GroupCounted | None = None

    @property
    def rolls(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def is_in(self) -> bool:
        return len(self.results) + self.cancelled == len(self.rolls)


@frozen(kw_only=True, eq=False, repr=False)
class Harm(ByValue):
    """A roll of damage, and the attack or the saves that it is for, as they now read."""

    called: DamageCalled
    targets: tuple[Result, ...]
    total: int | None = None
    dealt: DamageDealt | None = None

    @property
    def rolls(self) -> tuple[int, ...]:
        return self.called.roll, *self.called.of


@frozen(kw_only=True, eq=False, repr=False)
class Order(ByValue):
    """Initiative. `at` is the last of its places to have had a turn."""

    places: tuple[Place, ...] = ()
    round: int = 0
    at: str | None = None


@frozen(kw_only=True, eq=False, repr=False)
class Clock(ByValue):
    """`met` is the encounter table's answer to the last check, once it has been rolled.

    `roll_low` is the option as that check had it, and `over` says that its encounter has ended.
    `hidden` has the seal under which each hidden part stands.
    """

    turn: int = 0
    alarm: int = 0
    hours: int = 0
    timers: tuple[tuple[str, int], ...] = ()
    last: EncounterChecked | None = None
    table: EncounterTableSet | None = None
    met: EncounterRolled | None = None
    roll_low: bool = False
    over: bool = False
    hidden: tuple[tuple[ClockPart, bytes], ...] = ()


@define(kw_only=True, init=False, eq=False, repr=False)
class GameDraft(ByValue):
    seq: int = 0
    rules: RulesId = "weal-woe"
    options: Options = DEFAULT_OPTIONS
    weal: int = EVEN_POOL
    woe: int = EVEN_POOL
    open: tuple[OpenRoll, ...] = ()
    results: tuple[Result, ...] = ()
    unrevealed: tuple[Result, ...] = ()
    strays: tuple[Stray, ...] = ()
    sealed_moves: tuple[ClockSealed, ...] = ()
    contests: tuple[LinkedRolls, ...] = ()
    throws: tuple[ThrowRequested, ...] = ()
    proposal: Proposal | None = None
    grants: tuple[FeatureGranted, ...] = ()
    characters: tuple[tuple[str, str], ...] = ()
    inspiration: tuple[str, ...] = ()
    portents: tuple[PortentHeld, ...] = ()
    turn: str | None = None
    shifts: tuple[ShiftBegan, ...] = ()
    lucky_breaks: tuple[LuckyBreakTaken, ...] = ()
    clock: Clock = Clock()
    cast: tuple[Sheet, ...] = ()
    groups: tuple[Group, ...] = ()
    damage: tuple[Harm, ...] = ()
    initiative: Order | None = None
    evening: EveningStarted | None = None

    def held_rolls(self) -> set[int]:
        return {roll.roll for rolls in (self.open, self.results, self.unrevealed) for roll in rolls}


@frozen(kw_only=True, eq=False, repr=False)
class Game(GameDraft):
    """All that an undo puts back, as it was after record `seq`."""


@define(kw_only=True, init=False, eq=False, repr=False)
class Draft(GameDraft):
    table: bytes = b""
    rules_version: int = 1
    gm: str = ""
    seats: tuple[Seat, ...] = ()
    key: bytes | None = None
    devices: tuple[Device, ...] = ()
    objections: tuple[ObjectionRaised, ...] = ()  # the latest that have had no answer
    next_roll: int = 1
    last_left: int = 0  # the latest record in which a seat was given up
    earlier: tuple[Game, ...] = ()
    # What deciding may call on. It is the table's, and no part of what the log says.
    systems: Systems = field(default=OURS, eq=False, repr=False, metadata={"stored": False})

    @property
    def last(self) -> Result | None:
        """The roll that settled last."""
        return self.results[-1] if self.results else None

    @property
    def in_flight(self) -> int:
        """How many pool dice lie on open rolls."""
        return sum(len(roll.in_flight) for roll in self.open)

    @property
    def shift(self) -> int:
        """The net shift for the party: 1, 0 or −1."""
        return sum(1 if shift.side == "party" else -1 for shift in self.shifts)

    @property
    def ten_dice(self) -> Side | None:
        """The side that holds all ten dice, if one does."""
        return "party" if self.weal == POOL_DICE else "foes" if self.woe == POOL_DICE else None

    def system(self, roll: OpenRoll | Result) -> TableSystem:
        """A roll's system. If this table lacks it, one that refuses to play."""
        return SYSTEMS.get(roll.terms.system) or self.systems.of(roll.terms, roll.roll)

    def seat(self, name: str) -> Seat | None:
        for seat in self.seats:
            if seat.name == name:
                return seat
        return None

    def device(self, seat: str, key: bytes) -> Device | None:
        return next((d for d in self.devices if d.key == key and d.seat == seat), None)

    def sheet(self, number: int) -> Sheet | None:
        return next((sheet for sheet in self.cast if sheet.number == number), None)

    def sheets_of(self, seat: str) -> list[Sheet]:
        return [sheet for sheet in self.cast if (sheet.seat or self.gm) == seat]

    def known_as(self, name: str) -> str:
        """A player with one character goes by that character's name."""
        own = [sheet.name for sheet in self.cast if sheet.seat == name] if self.cast else ()
        return own[0] if len(own) == 1 else name

    def side_of(self, seat: str) -> Side:
        return "foes" if seat == self.gm else "party"

    def pool(self, pool: Pool) -> int:
        return self.weal if pool == "weal" else self.woe

    def open_roll(self, number: int | None) -> OpenRoll | None:
        for roll in self.open:
            if roll.roll == number:
                return roll
        return None

    def result(self, number: int | None) -> Result | None:
        """A settled roll, while it is among the latest or still has a secret."""
        return next((r for r in (*self.results, *self.unrevealed) if r.roll == number), None)

    def held_roll(self, number: int | None) -> OpenRoll | Result | None:
        return self.open_roll(number) or self.result(number)

    def group_of(self, roll: int | None) -> Group | None:
        return next((g for g in self.groups if roll and g.first <= roll <= g.last), None)

    def damage_of(self, roll: int) -> Harm | None:
        """The damage that was thrown for an attack or a save."""
        return next((harm for harm in self.damage if roll in harm.called.of), None)

    def remembered(self, number: int | None) -> Result | None:
        """As `result`, but a large group also keeps those of its own that are older."""
        group = self.group_of(number)
        own = (result for result in (group.results if group else ()) if result.roll == number)
        return next(own, None) or self.result(number)

    def contest_of(self, roll: int) -> LinkedRolls | None:
        for contest in self.contests:
            if roll in (contest.first, contest.second):
                return contest
        return None


@frozen(kw_only=True, eq=False, repr=False)
class State(Draft):
    """The game, the seats around it, and the earlier games that an undo can go back to."""
