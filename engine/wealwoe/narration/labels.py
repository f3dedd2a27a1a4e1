"""Short texts for how things stand: on a roll's card, a button or a dial. The views carry them."""

from collections.abc import Iterator

from wealwoe import commands as c
from wealwoe.events import ThrowRequested
from wealwoe.events.grades import is_unwitnessed
from wealwoe.field_types import Pool, Purpose, Side
from wealwoe.narration import phrases as say
from wealwoe.narration.phrases import SIDES, counted, listed
from wealwoe.play.helping import held_up_by
from wealwoe.state import POOL_OF, Clock, LinkedRolls, OpenRoll, Proposal, Result, State
from wealwoe.systems.clock import D20
from wealwoe.systems.registry import OURS, system_of, uses_pools
from wealwoe.systems.table_system import TableSystem
from wealwoe.systems.wording import face_note, own_values
from wealwoe.terms import Terms, WorkedDie

TEN_DICE: dict[Side, str] = {
    "party": "The party holds all ten dice",
    "foes": "The foes hold all ten dice",
}
_WAITING_TO = {"called": "throw", "adding": "add a die or pass", "discarding": "discard"}
_OPTIONS = {
    "typed_dice": "Allow typed physical dice",
    "require_witness": "Mark every throw that nobody witnessed",
    "player_rolls": "Players can roll uncalled",
    "player_circumstances": "Players set their own circumstances",
    "skip_when_winning": "A success does not wait for inspiration or luck",
    "degrees": "Degrees of success",
    "extra_dice": "Advantage adds one die",
    "degree_cap": "Cap degrees at −2 and 3",
    "ones_match": "Two 1s are a matching crit",
    "roll_low": "Encounters on a low roll",
    "rest_resets_alarm": "Resting resets the alarm",
    "auto_verdicts": "Tell the outcome of hidden rolls at once",
}
_MOVES: dict[type, str] = {
    c.Spend: "Spend ten dice on a double 10",
    c.Inspire: "Spend inspiration",
    c.Luck: "Spend a luck point",
    c.Withdraw: "Take back my aid",
    c.Close: "Close the window",
    c.Abandon: "Abandon and throw anew",
}


def title(word: str) -> str:
    """`Critical success`, for `critical-success`."""
    return word[:1].upper() + word[1:].replace("-", " ").replace("_", " ")


def signed(number: int) -> str:
    return say.signed(number).replace("-", "−")


def rules(system: TableSystem, preset: str = "") -> str:
    """A system's title at the head of a line. One such as `d20` is never given a capital."""
    text = system.presets.get(preset, system).title
    return text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text


def option(name: str) -> str:
    return _OPTIONS.get(name) or title(name)


def terms(state: State, roll: OpenRoll | Result) -> tuple[str, ...]:
    given, system = roll.terms, state.system(roll)
    public = state.held_roll(roll.roll) or roll  # the GM's may be opened
    dc = "Hidden DC" if public.terms.dc_seal else system.dc_label
    return _those(
        system.attempts and system.id != system_of(state.rules) and rules(system),
        *map(title, own_values(given)),
        given.formula,
        given.kind != "check" and title(given.kind),
        given.dc_seal and dc if given.dc is None else f"{dc} {given.dc}",
        given.td is not None and f"Target d{given.td}",
        given.modifier and signed(given.modifier),
        given.bonus and f"Bonus {given.bonus}",
        given.damage and f"Damage {given.damage}",
        given.degrees is not None and ("By degrees" if given.degrees else "Pass or fail"),
        given.hidden and "Hidden",
        _lacks_a_witness(state, roll) and "Not witnessed",
        given.favorable and "Favorable",
        given.unfavorable and "Unfavorable",
        given.advantage and f"Advantage {given.advantage}",
        given.disadvantage and f"Disadvantage {given.disadvantage}",
        given.luck and f"Luck {given.luck}",
        given.halfling and "Halfling",
        given.evasion and "Evasion",
        given.target and f"Against {given.target}",
        given.helpers and f"Aided by {listed(given.helpers)}",
        *(f"{seat}: {feature}" for seat, feature in given.features),
        given.as_ not in (None, roll.seat) and f"Rolled by {roll.seat}",
    )


def _lacks_a_witness(state: State, roll: OpenRoll | Result) -> bool:
    options = roll.options if isinstance(roll, Result) else state.options
    hidden = roll.sealed.thrown if roll.sealed else None
    return options.require_witness and any(map(is_unwitnessed, (*roll.throws, hidden)))


def reading(result: Result) -> tuple[str, ...]:
    graded = OURS.of(result.terms).by_degrees(result.terms, result.options)
    graded = graded and result.terms.kind == "check" and result.degree is not None
    return _those(
        graded and f"Degree {result.degree}".replace("-", "−"),
        result.double and f"{title(result.double)} double",
        result.shift and f"Shift {signed(result.shift)}",
        result.target is not None and f"The target die shows {result.target}",
        *(title(say.crit_name(crit).removeprefix("a ")) for crit in result.crits),
        *result.effects,
        result.crit_damage and f"Crit damage {signed(result.crit_damage)}",
    )


def die(given: Terms, sides: int, purpose: Purpose, pool: Pool | None) -> str:
    """A system's usual pair needs no label."""
    if purpose != "base":
        return title(pool) if pool else purpose
    return "" if OURS.of(given).doubles else f"d{sides}"


def worked(face: WorkedDie, mark: int | str = 0) -> str:
    return f"d{'F' if isinstance(mark, str) else face.sides} {face_note(face, mark)}".rstrip()


def waiting(state: State, roll: OpenRoll) -> tuple[str, str | None]:
    """What a roll waits for, and the same as it is said to a seat that has a choice to make."""
    if state.proposal and state.proposal.roll == roll.roll:
        return "Waiting on the vote.", None
    if pending := next((p for p in state.throws if p.roll == roll.roll), None):
        return in_the_air(pending), None
    if roll.phase == "called" and (aided := held_up_by(state, roll)):
        return f"Waiting on roll {aided.roll}, which {roll.seat} is helping with.", None
    if not roll.waiting_on:
        return "", None
    to, others = _WAITING_TO.get(roll.phase, "choose"), len(roll.waiting_on) - 1
    you = f"you and {counted(others, 'other')}" if others else "you"
    return f"Waiting on {listed(roll.waiting_on)} to {to}.", f"Waiting on {you} to {to}."


def in_the_air(pending: ThrowRequested) -> str:
    whose = "The" if pending.roll else f"{pending.by}'s"
    return f"{whose} dice are in the air, until {pending.witness} witnesses them."


def contest(state: State, link: LinkedRolls) -> tuple[str, str]:
    """The line for each of a contest's rolls."""

    def line(place: str, rival: int, own: int | None, other: int | None) -> str:
        end = {"draw": "a draw", place: "won"}.get(link.winner or "", "lost")
        score = f": {end}, {own} to {other}" if link.winner else ""
        return f"Contest with {say.roller(state, rival)}{score}."

    return (
        line("first", link.second, link.first_score, link.second_score),
        line("second", link.first, link.second_score, link.first_score),
    )


def move(state: State, command: c.Command) -> str:
    """A command that has no text of its own here is labelled by its name."""
    roll = state.open_roll(getattr(command, "roll", None))
    match command:
        case c.Add():
            text = f"Add a {title(POOL_OF[state.side_of(command.by)])} die"
            text += f" ({command.ground})" if command.ground else ""
        case c.Discard() if roll and command.die is not None:
            text = f"Discard the {roll.dice[command.die]}"
        case c.Keep() if roll and command.dice:
            text = f"Keep {listed(roll.dice[place] for place in command.dice)}"
        case c.Portent() if command.pair:
            text = f"Use the portent {listed(command.pair)}"
        case c.Damage() if hit := state.remembered(command.roll):
            text = f"Throw damage ({hit.terms.damage})" if hit.terms.damage else "Throw damage"
        case c.Vote():
            text = "Agree" if command.agree else "Refuse"
        case _:
            text = _MOVES.get(type(command), type(command).__name__)
    for_ = getattr(command, "for_", None)
    return f"{text} for {for_}" if for_ else text


def shows_pools(state: State) -> bool:
    """Under other rules the bowls come out once a roll is made that takes their dice."""
    if state.weal != state.woe or uses_pools(system_of(state.rules)):
        return True
    rolls: tuple[OpenRoll | Result, ...] = (*state.open, *state.results)
    return any(map(uses_pools, {roll.terms.system for roll in rolls}))


def in_effect(state: State) -> tuple[str, ...]:
    return _those(
        state.turn and f"{state.turn}'s turn",
        *(f"★ {name} is inspired" for name in state.inspiration if not state.seat(name)),
        *(f"Shift for {SIDES[s.side]}, until {s.until}'s next turn" for s in state.shifts),
        *(f"Lucky break for {SIDES[luck.side]}: {luck.text}" for luck in state.lucky_breaks),
        *(f"{held.by} holds a portent: {listed(held.pair)}" for held in state.portents),
        *(f"{grant.seat}: {grant.feature} ({grant.on} rolls)" for grant in state.grants),
    )


def vote(proposal: Proposal) -> tuple[str, str]:
    """What is proposed, and how the vote stands."""
    what = proposal.option.replace("-ten", " 10").replace("-", " ")
    what += f" on roll {proposal.roll}" if proposal.roll else ""
    return (
        f"{proposal.by} would spend the ten dice on a {what}",
        f"Agreed: {listed(proposal.agreed)}. Waiting on {listed(proposal.waiting_on)}.",
    )


def alarm(clock: Clock) -> str:
    return "hidden" if "alarm" in dict(clock.hidden) else str(clock.alarm)


def dials(clock: Clock) -> Iterator[tuple[str, str]]:
    if clock.turn or clock.last or clock.met or clock.timers or clock.hidden:
        yield "Turn", str(clock.turn)
        yield "Alarm", alarm(clock)
        if clock.hours:
            yield "Travelled", f"{clock.hours} h"
        yield from ((name, counted(turns, "turn")) for name, turns in clock.timers)


def hidden_timers(timers: tuple[tuple[str, int], ...]) -> Iterator[tuple[str, str]]:
    for name, turns in timers:
        if turns >= 0:
            yield f"{name} (hidden)", counted(turns, "turn") if turns else "runs out"


def encounter(clock: Clock) -> tuple[str | None, str | None]:
    """The last check, and what the encounter table made of it."""
    if clock.over:
        return None, None
    last, met, banner = clock.last, clock.met, None
    if last:
        if last.check == "d6":
            needs = "a 1"
        elif last.check != "flat" and clock.roll_low:
            needs = f"{last.modifier} or less"
        else:
            needs = f"{D20 - last.modifier} or more"
        news = "An encounter!" if last.encounter else "All quiet."
        banner = f"{news} The check: {last.face}, where {needs} brings one."
    return banner, f"Met: {met.entry}" if met else None


def _those(*texts: object) -> tuple[str, ...]:
    return tuple([text for text in texts if text and isinstance(text, str)])
