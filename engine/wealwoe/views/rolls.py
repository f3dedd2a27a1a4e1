"""Rolls, open and settled, and the moves that can be made on them."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve, field, frozen

from wealwoe import field_types as t
from wealwoe.commands import Abandon, Command
from wealwoe.errors import DamagedLog, Refused
from wealwoe.frozen import quick_init
from wealwoe.narration import labels, phrases
from wealwoe.play.throws import first_dice
from wealwoe.state import LinkedRolls, OpenRoll, Result, State, pool_of
from wealwoe.systems.outside import SystemFault
from wealwoe.systems.plain import as_marked
from wealwoe.terms import Options, Terms, WorkedDie
from wealwoe.views.encoding import FLAT, Reused, View
from wealwoe.views.keeping import kept


@frozen(kw_only=True)
class Origin(View):
    """Where one of a roll's dice came from. `label` goes under the die, and may be empty.

    A formula that is more than a simple sum says `why` the die counts or not, and for what `value`.
    A Fate die shows its `mark` in place of its face.
    """

    seat: t.Name
    sides: t.Face
    purpose: t.Purpose
    pool: t.Pool | None
    grade: t.Grade
    label: str
    why: t.Why | None = None
    value: int | None = None
    mark: str | None = None


@frozen(kw_only=True)
class AddedDie(View):
    seat: t.Name
    pool: t.Pool
    ground: t.Ground
    feature: t.Name | None


@frozen(kw_only=True)
class BonusDie(View):
    die: WorkedDie = field(metadata=FLAT)
    counts: bool
    label: str


@frozen(kw_only=True)
class RollView(Reused):
    roll: t.Number
    seat: t.Name
    side: t.Side
    kind: t.Kind
    dc: t.Modifier | None
    modifier: t.Modifier
    label: t.Text
    terms: Terms = field(metadata=FLAT)
    tags: tuple[str, ...]  #: Its fields in words, to draw.
    dice: t.Faces  #: The faces, without any bonus dice.
    origins: tuple[Origin, ...]  #: One for each of `dice`.
    bonus_dice: tuple[BonusDie, ...] | None = None  #: Once a bonus is thrown.
    bonus_total: int | None = None


@quick_init
@frozen(kw_only=True)
class OpenRollView(RollView):
    """A roll in play. `waiting_on_you` takes the place of `waiting` for a seat in `waiting_on`."""

    phase: t.Phase
    waiting_on: t.Names
    waiting: str  #: What it waits for, to draw.
    waiting_on_you: str | None
    discarded: tuple[t.Count, ...]  #: Indexes into `dice`, in the order removed.
    sides: t.Faces  #: The dice of its first throw.
    adds: tuple[AddedDie, ...]
    passed: t.Names
    inspired: bool
    luck_spent: t.Count
    modifier_open: bool  #: The roller may still give the modifier.
    rerolled: bool


@frozen(kw_only=True)
class ResultView(RollView):
    """A settled roll. `target` is what a target die shows, or else whom the roll is against.

    `effects` are those that fired. `bought` says that ten dice, and no throw, gave `kept`.
    """

    counted: tuple[t.Count, ...]  #: The indexes of the dice that were read.
    kept: t.Faces  #: The faces read, rising. With a target die, the check die alone.
    total: int | None
    degree: int | None
    outcome: t.Verdict | None
    double: t.Double | None
    shift: int
    sealed: bool  #: It still has a secret.
    target: t.Face | t.Name | None
    crits: tuple[t.Crit, ...]
    effects: tuple[t.Prose, ...]
    crit_damage: t.Count
    bought: bool
    good: bool | None  #: Whether it succeeded.
    verdict: str | None  #: The outcome, to draw.
    reading_tags: tuple[str, ...]
    sum: str | None  #: Its arithmetic, to draw.


@frozen(kw_only=True)
class LinkedRollsView(View):
    """A contest, with a line for each roll's card. `winner` is null until both scores are in."""

    link: LinkedRolls = field(metadata=FLAT)
    first_text: str
    second_text: str


@frozen(kw_only=True)
class Move(View):
    """A command that is ready to send, with its button's text and the roll that it is about."""

    command: Command
    label: str
    roll: t.Number | None


def moves_of(state: State, commands: Iterable[Command]) -> tuple[Move, ...]:
    def roll_of(move: Command) -> int | None:
        if isinstance(move, Abandon):
            return next(pending.roll for pending in state.throws if pending.throw == move.throw)
        return getattr(move, "roll", None)

    return tuple(
        Move(command=move, label=labels.move(state, move), roll=roll_of(move)) for move in commands
    )


def contest_view(state: State, link: LinkedRolls) -> LinkedRollsView:
    first, second = labels.contest(state, link)
    return LinkedRollsView(link=link, first_text=first, second_text=second)


def open_view(state: State, roll: OpenRoll) -> OpenRollView:
    waiting, on_you = labels.waiting(state, roll)
    return OpenRollView(
        **_of_any_roll(state, roll, state.options),
        phase=roll.phase,
        modifier_open=roll.modifier_open and "modifier" in state.system(roll).uses,
        waiting_on=roll.waiting_on,
        waiting=waiting,
        waiting_on_you=on_you,
        discarded=roll.discarded,
        sides=_sides(state, roll),
        adds=tuple(
            AddedDie(seat=add.by, pool=add.pool, ground=add.ground, feature=add.feature)
            for add in roll.adds
        ),
        passed=roll.passed,
        inspired=roll.inspired,
        luck_spent=roll.luck_spent,
        rerolled=roll.rerolled,
    )


def result_view(state: State, result: Result) -> ResultView:
    return result_views(state, [result])[0]


def result_views(state: State, results: Iterable[Result]) -> tuple[ResultView, ...]:
    basis = state.gm, state.rules, state.systems
    return tuple([kept(result, basis, _result_view, state, result) for result in results])


def _result_view(state: State, result: Result) -> ResultView:
    terms, is_read = result.terms, result.total is not None
    return ResultView(
        **_of_any_roll(state, result, result.options),
        counted=result.counted,
        kept=result.kept,
        total=result.total,
        degree=result.degree,
        outcome=result.outcome,
        double=result.double,
        shift=result.shift,
        sealed=result.sealed is not None,
        target=terms.target if result.target is None else result.target,
        crits=result.crits,
        effects=result.effects,
        crit_damage=result.crit_damage,
        bought=bool(result.kept) and not result.counted,
        good=result.good,
        verdict=result.outcome and labels.title(result.outcome),
        reading_tags=labels.reading(result),
        sum=phrases.summed(result) if is_read else None,
    )


def _origins(roll: OpenRoll | Result, options: Options) -> tuple[Origin, ...]:
    origins: list[Origin] = []
    for thrown in roll.throws:
        seat, purpose = thrown.for_ or thrown.by, thrown.purpose
        pool = pool_of(roll, thrown)
        of_size = {
            sides: Origin(
                seat=seat,
                sides=sides,
                purpose=purpose,
                pool=pool,
                grade=thrown.grade,
                label=labels.die(roll.terms, sides, purpose, pool),
            )
            for sides in set(thrown.sides)
        }
        origins += [of_size[sides] for sides in thrown.sides]
    if roll.worked and not roll.worked.bonus:
        marks = as_marked(roll.terms, options, tuple(o.sides for o in origins), roll.dice)
        origins = [
            evolve(
                origin,
                label=labels.worked(die, mark),
                why=die.why,
                value=die.value,
                mark=mark if isinstance(mark, str) else None,
            )
            for origin, die, mark in zip(origins, roll.worked.dice, marks, strict=False)
        ]
    return tuple(origins)


def _of_any_roll(state: State, roll: OpenRoll | Result, options: Options) -> dict[str, Any]:
    terms, worked = roll.terms, roll.worked
    shown: dict[str, Any] = {
        "roll": roll.roll,
        "seat": roll.seat,
        "side": roll.side,
        "kind": terms.kind,
        "dc": terms.dc,
        "modifier": terms.modifier,
        "label": terms.label,
        "terms": terms,
        "tags": labels.terms(state, roll),
        "dice": roll.dice,
        "origins": _origins(roll, options),
    }
    if worked and worked.bonus:
        dice = (BonusDie(die=d, counts=d.counts, label=labels.worked(d)) for d in worked.dice)
        shown |= {"bonus_dice": tuple(dice), "bonus_total": worked.total}
    return shown


def _sides(state: State, roll: OpenRoll) -> tuple[int, ...]:
    try:
        return first_dice(state, roll)
    except SystemFault:
        return ()
    except (Refused, LookupError, ValueError) as error:  # Replay lets a forged call through.
        cause = f"no table could have called roll {roll.roll} as it stands there"
        raise DamagedLog(roll.changed, cause) from error
