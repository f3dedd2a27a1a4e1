"""Damage: plain dice, tied to an attack or to saves. It goes only by what is public."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits, notation
from wealwoe.errors import Refused
from wealwoe.events.combat import Part
from wealwoe.play.handlers import handles
from wealwoe.play.rolls import open_roll
from wealwoe.play.step import Step, acting_seat, still_open
from wealwoe.play.throws import base_toss, throw
from wealwoe.state import Harm, OpenRoll, Result, State
from wealwoe.systems.plain import PLAIN
from wealwoe.systems.registry import OURS
from wealwoe.terms import Reading, Terms

_HALVES: dict[Part, int] = {"none": 0, "half": 1, "full": 2, "double": 4}


@handles(c.Damage)
def damage(step: Step, command: c.Damage) -> None:
    state, by = step.state, command.by
    seat = acting_seat(state, by, command.for_)
    targets = targets_of(state, seat, command.roll, with_formula=bool(command.formula))
    first, dialect = targets[0], state.options.dialect
    formula = command.formula or next(filter(None, (t.terms.damage for t in targets)), None)
    if formula is None:
        raise Refused(
            "bad-command", f"Roll {first.roll} names no damage. Give a `formula`, such as 1d8+4."
        )
    shared = is_shared(state, first)
    double, extra = (False, 0) if shared else crit_of(first)
    if command.critical is not None:
        if by != state.gm or shared:
            raise Refused("not-allowed", "Only the GM sets `critical`, and only for an attack.")
        double = command.critical
    formula = notation.doubling.doubled(formula, dialect) if double else formula
    formula = notation.doubling.plus(formula, extra, dialect) if extra else formula
    terms = Terms(
        system=PLAIN.id,
        as_=None if shared else first.terms.as_,
        formula=formula,
        label=command.label or "damage",
        hidden=command.hidden,
    )
    roll = open_roll(step, by, seat, terms, at_once=True)
    step.emit(
        e.DamageCalled(
            by=by,
            roll=roll.roll,
            of=tuple(target.roll for target in targets),
            shared=shared,
            doubled=double,
            crit_damage=extra,
            ruled=command.critical is not None,
        )
    )
    throw(step, command, base_toss(state, by, roll, command.for_))


def targets_of(
    state: State, seat: str, number: int | None, *, with_formula: bool = False
) -> tuple[Result, ...]:
    """The attack, or the saves, that a seat may throw damage for now."""
    if number is None and (number := latest_for(state, seat, with_formula=with_formula)) is None:
        raise Refused(
            "no-such-roll", f"{seat} has made no attack. Name a `roll`, or throw plain `dice`."
        )
    roll = state.open_roll(number) or state.remembered(number)
    if roll is None:
        raise Refused(
            "no-such-roll",
            f"Roll {number} is not among the last {limits.RESULTS} settled. Throw plain `dice`.",
        )
    if not OURS.of(roll.terms).attempts:
        raise Refused("not-allowed", f"Roll {number} is plain dice. Name an attack or a save.")
    shared = is_shared(state, roll)
    if not shared:
        if seat != (owner := _attacker(state, roll)):
            raise Refused("not-allowed", f"Attack {number} is {owner}'s. Leave it to them.")
    elif not _inflicts(state, seat, roll):
        raise Refused("not-allowed", f"The party's damage is the GM's to throw. Ask {state.gm}.")
    group = state.group_of(number) if shared else None
    for waited in state.open:
        if waited.roll in (group.rolls if group else (number,)):
            raise still_open(waited)
    assert isinstance(roll, Result)  # it is not open
    if harm := state.damage_of(number):
        raise Refused(
            "not-allowed",
            f"Roll {number} has had its damage, as roll {harm.called.roll}. `undo` that first.",
        )
    if not shared and roll.good is False:
        raise Refused("not-allowed", f"Roll {number} missed, so it does no damage.")
    return group.results if group else (roll,)


def latest_for(state: State, seat: str, *, with_formula: bool = False) -> int | None:
    """A seat's last attack, or a later save that calls for damage. Of a volley, the next hit."""

    def fits(roll: OpenRoll | Result) -> bool:
        terms = roll.terms
        if not is_shared(state, roll):
            return _attacker(state, roll) == seat and bool(terms.kind == "attack" or terms.damage)
        likely = terms.kind == "save" and (seat == state.gm or state.group_of(roll.roll))
        return _inflicts(state, seat, roll) and bool(terms.damage or (with_formula and likely))

    rolls: tuple[OpenRoll | Result, ...] = (*state.open, *state.results)
    latest = max((roll.roll for roll in rolls if fits(roll)), default=None)
    group = state.group_of(latest) if latest else None
    for result in group.results if group else ():
        if fits(result) and result.good is not False and not state.damage_of(result.roll):
            return result.roll
    return latest


def is_shared(state: State, roll: OpenRoll | Result) -> bool:
    """Whether its roller takes the damage, and does not deal it."""
    kind = roll.terms.kind
    return kind == "save" or (kind == "check" and state.group_of(roll.roll) is not None)


def crit_of(attack: Result) -> tuple[bool, int]:
    """Whether its dice double, and what is added to them."""
    read: Reading = attack
    if attack.outcome is None and attack.kept and attack.terms.kind == "attack":
        read = (
            OURS.of(attack.terms)
            .shifted(attack.shift)
            .as_a_hit(attack.terms, attack.options, attack)
        )
    return read.outcome == "critical", read.crit_damage


def deal(step: Step, harm: Harm) -> None:
    if harm.total is None:
        return
    called, total = harm.called, max(0, harm.total)
    shares = tuple(_share(save, total) for save in harm.targets) if called.shared else ()
    dealt = e.DamageDealt(roll=called.roll, of=called.of, total=total, shares=shares)
    if dealt != harm.dealt:
        step.emit(dealt)


def _attacker(state: State, attack: OpenRoll | Result) -> str:
    """The foes go with the table, when it changes hands."""
    return state.gm if attack.side == "foes" else attack.seat


def _inflicts(state: State, seat: str, save: OpenRoll | Result) -> bool:
    return seat == state.gm or save.side == "foes"


def _share(save: Result, total: int) -> e.Share:
    part = _part(save)
    amount = part and min(limits.WHOLE_NUMBER, total * _HALVES[part] // 2)
    return e.Share(roll=save.roll, name=save.character, part=part, amount=amount)


def _part(save: Result) -> Part | None:
    terms, options, saved = save.terms, save.options, save.good
    if saved is None:
        return None
    if save.outcome in ("critical-success", "critical-failure"):
        return "none" if saved else "double"
    # With critical saves, evasion has already raised the degree.
    if terms.evasion and not (options.critical_saves and OURS.of(terms).by_degrees(terms, options)):
        return "none" if saved else "half"
    return "half" if saved else "full"
