"""Whole evenings played through a real table. The table and the randomness are handed in."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar, get_args

from attrs import frozen

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.field_types import Kind, Side, Terrain, Value
from wealwoe.odds.habits import Habit, next_move
from wealwoe.odds.tallies import Estimate, Ratio, Report, SideReport, rate
from wealwoe.state import POOL_DICE
from wealwoe.systems.common import succeeds
from wealwoe.systems.fields import Field
from wealwoe.systems.registry import DEFAULT, OURS, Given, systems_from
from wealwoe.table import Table

__all__ = ["Estimate", "Habit", "Plan", "Randomness", "Report", "SideReport", "simulate"]

T = TypeVar("T")

GM = "gm"
PLAYERS = ("rogue", "fighter", "ranger", "cleric", "wizard", "bard", "druid", "monk")
BLOCK_WITHOUT_RESTS = 1000  # the pools forget where they were within a few hundred rolls

_SIDES: tuple[Side, ...] = get_args(Side)
_FOES = ("goblin", "wolf", "ogre")
_SKILLS = ("climb", "sneak", "search", "persuade", "recall", "track")
_DAMAGE = ("1d6 + 2", "1d8 + 3", "2d6 + 3", "1d10 + 1", "1d12 + 4", "2d4", "3d6")
_TERRAINS: tuple[Terrain, ...] = get_args(Terrain)


class Randomness(Protocol):
    """What decides the story, such as a `random.Random`. The dice are the table's own."""

    def random(self) -> float: ...


@frozen(kw_only=True)
class Plan:
    """`rolls` counts checks, attacks and saves. An `evening` of them ends with a long rest.

    With an `evening` of 0 nobody ever rests. `share` is the players' share of the rolls.
    `systems` are those that were handed to the table, if `rules` names one of them. An outside
    system's numbers are picked within 2 of their defaults.
    """

    rolls: int
    party: Habit = "when-it-matters"
    gm: Habit = "when-it-matters"
    players: int = 4
    share: float = 2 / 3
    evening: int = 60
    rules: str = DEFAULT.id
    systems: Given | None = None

    def __attrs_post_init__(self) -> None:
        habits = get_args(Habit)
        for sound, cause in (
            (self.rolls >= 1, "`rolls` must be 1 or more"),
            (self.party in habits and self.gm in habits, f"A habit is one of {', '.join(habits)}"),
            (1 <= self.players <= len(PLAYERS), f"`players` must be from 1 to {len(PLAYERS)}"),
            (0 <= self.share <= 1, "`share` must be from 0 to 1"),
            (self.evening >= 0, "`evening` must be 0 or more"),
        ):
            if not sound:
                raise Refused("bad-command", f"{cause}.")
        if self.rules not in OURS.rules() and self.rules not in (
            known := systems_from(self.systems).rules()
        ):
            raise Refused("bad-command", f"`rules` must be one of {', '.join(known)}.")


def simulate(
    table: Table, plan: Plan, randomness: Randomness, progress: Callable[[int], None] | None = None
) -> Report:
    """Start a new table and play the plan at it. `progress` hears the count after every roll."""
    game = _Game(table, plan, randomness)
    for done in game.play():
        if progress:
            progress(done)
    return game.report()


class _Game:
    def __init__(self, table: Table, plan: Plan, randomness: Randomness) -> None:
        self._table, self._plan, self._random = table, plan, randomness.random
        self._players = PLAYERS[: plan.players]
        self._system = table.state.systems.named(plan.rules)
        self._fields = self._system.uses
        self._habits: dict[Side, Habit] = {"party": plan.party, "foes": plan.gm}
        self._counts: Counter[tuple[Side, str]] = Counter()
        self._weal = [0] * (POOL_DICE + 1)
        self._mean_weal = Ratio()
        self._tens = {side: Ratio() for side in _SIDES}
        self._evenings = 0

    def play(self) -> Iterator[int]:
        plan = self._plan
        self._send(c.Start(by=GM, rules=plan.rules))
        for player in self._players:
            self._send(c.Join(by=player))
        if "features" in self._fields:
            self._send(c.Grant(by=GM, seat=self._players[-1], feature="guidance", on="own"))
        done = 0
        while done < plan.rolls:
            self._evenings += 1
            self._send(c.Note(by=GM, text=f"Evening {self._evenings}"))
            end = min(plan.rolls, done + (plan.evening or plan.rolls))
            while done < end:
                scene = self._fight if self._happens(0.4) else self._explore
                for _ in scene(min(end - done, self._between(6, 14))):
                    done += 1
                    self._count_roll(last=done == end or self._ends_block(done))
                    yield done
            if plan.evening:
                self._send(c.Rest(by=GM, long=True))

    def report(self) -> Report:
        return Report(
            rolls=self._plan.rolls,
            evenings=self._evenings,
            records=self._table.state.seq,
            weal=tuple(self._weal),
            mean_weal=self._mean_weal.estimate(),
            sides={side: self._side_report(side) for side in _SIDES},
        )

    def _side_report(self, side: Side) -> SideReport:
        counts = self._counts
        return SideReport(
            rolls=counts[side, "rolls"],
            success=rate(counts[side, "successes"], counts[side, "rolls"]),
            dice_added=counts[side, "adds"],
            inspiration_spent=counts[side, "inspiration"],
            tens=self._tens[side].total,
            tens_spent=counts[side, "tens spent"],
            tens_per_100_rolls=self._tens[side].estimate(100),
        )

    def _ends_block(self, done: int) -> bool:
        return not self._plan.evening and done % BLOCK_WITHOUT_RESTS == 0

    def _count_roll(self, *, last: bool) -> None:
        weal = self._table.state.weal
        self._weal[weal] += 1
        self._mean_weal.add(weal)
        for tens in self._tens.values():
            tens.add(0)
        if last:
            for ratio in (self._mean_weal, *self._tens.values()):
                ratio.end_block()

    def _explore(self, rolls: int) -> Iterator[None]:
        if self._happens(0.3):
            self._send(c.Travel(by=GM, terrain=self._one_of(_TERRAINS), road=self._happens(0.5)))
        elif not self._table.state.clock.timers:
            self._send(c.Timer(by=GM, name="torch", turns=6))
        for _ in range(rolls):
            if self._happens(0.25):
                self._send(c.Tick(by=GM, resting=self._happens(0.1)))
            self._roll(*self._roller(), "check", self._one_of(_SKILLS))
            yield

    def _fight(self, rolls: int) -> Iterator[None]:
        for left in range(rolls, 0, -1):
            seat, character = self._roller()
            kind: Kind = "save" if self._happens(0.2) else "attack"
            if kind == "attack":
                self._send(c.Turn(by=GM, of=character))
                self._spend_on_a_shift()
            if self._roll(seat, character, kind, "") and kind == "attack":
                self._send(c.Dice(by=seat, formula=self._one_of(_DAMAGE), label="damage"))
            if left == 1:
                self._send(c.EndEncounter(by=GM))
            yield

    def _roller(self) -> tuple[str, str]:
        if self._happens(self._plan.share):
            return (player := self._one_of(self._players)), player
        return GM, self._one_of(_FOES)

    def _roll(self, seat: str, character: str, kind: Kind, label: str) -> bool:
        """Play one roll to its end, and say whether it succeeded."""
        fields = {"label": label, **self._difficulty(), **self._circumstances(seat)}
        if "kind" in self._fields:
            fields["kind"] = kind
        if seat == GM:
            self._send(c.Roll(by=GM, as_=character, **fields))
        else:
            others = [player for player in self._players if player != seat]
            aided = bool(others) and kind == "check" and "helpers" in self._fields
            aided = aided and self._happens(0.25)
            if aided or fields.keys() & {"favorable", "unfavorable"} or self._happens(0.3):
                self._send(c.Call(by=GM, seat=seat, **fields))
                if aided:
                    self._send(c.Aid(by=self._one_of(others)))
                self._send(c.Throw(by=seat))
            else:
                self._send(c.Roll(by=seat, **fields))
        while (state := self._table.state).open:
            (roll,) = state.open
            mover = self._one_of(roll.waiting_on)
            self._send(next_move(state, roll, mover, self._habits[state.side_of(mover)]))
        result = state.results[-1]
        success = succeeds(result.degree or 0)
        self._counts[result.side, "rolls"] += 1
        self._counts[result.side, "successes"] += success
        return success

    def _difficulty(self) -> dict[str, Any]:
        system = self._system
        usual = {name: span for name, span in system.usual.items() if name in system.uses}
        fields: dict[str, Any] = {name: self._between(*span) for name, span in usual.items()}
        values = tuple(sorted((field.name, self._value(field)) for field in system.fields))
        return fields | {"values": values}

    def _value(self, field: Field) -> Value:
        if field.type == "number":
            usual = int(field.default)
            return self._between(max(field.low, usual - 2), min(field.high, usual + 2))
        return (
            self._happens(0.2) != field.default
            if field.type == "flag"
            else self._one_of(field.choices)
        )

    def _circumstances(self, seat: str) -> dict[str, Any]:
        good, bad = self._happens(0.2), self._happens(0.2)
        fields: dict[str, Any] = {}
        if "favorable" in self._fields:
            fields = {"favorable": good, "unfavorable": bad}
        elif "advantage" in self._fields:
            fields = {"advantage": int(good), "disadvantage": int(bad)}
        if "luck" in self._fields and seat == self._players[0]:
            fields |= {"halfling": True, "luck": int(self._happens(0.1))}
        return {name: value for name, value in fields.items() if value and name in self._fields}

    def _spend_on_a_shift(self) -> None:
        side = self._table.state.ten_dice
        if side and self._habits[side] != "never":
            spender = GM if side == "foes" else self._one_of(self._players)
            self._send(c.Spend(by=spender, option="shift"))

    def _send(self, command: c.Command) -> None:
        table = self._table
        for event in table.send(command).events:
            if type(event) is e.DieAdded:
                self._counts[table.state.side_of(event.by), "adds"] += 1
            elif type(event) is e.InspirationSpent:
                self._counts[table.state.side_of(event.by), "inspiration"] += 1
            elif type(event) is e.TenDiceReached:
                self._tens[event.side].add(1, count=0)
            elif type(event) is e.ShiftBegan or type(event) is e.DoubleTenTaken:
                self._counts[event.side, "tens spent"] += 1
        if proposal := table.state.proposal:
            self._send(c.Vote(by=proposal.waiting_on[0], agree=True))

    def _happens(self, chance: float) -> bool:
        return self._random() < chance

    def _between(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def _one_of(self, things: Sequence[T]) -> T:
        return things[self._between(0, len(things) - 1)]
