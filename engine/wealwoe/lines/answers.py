"""The answers to typed questions, as lines. Nothing here changes the table."""

from collections.abc import Collection, Iterable, Iterator

from wealwoe import events as e
from wealwoe.lines import board, hidden_clock, history
from wealwoe.lines.characters import listing
from wealwoe.lines.manual import manual
from wealwoe.lines.pen import Pen
from wealwoe.lines.spelling import spelt
from wealwoe.log.json_form import Json
from wealwoe.log.records import Record
from wealwoe.log.replay import follow, replay
from wealwoe.narration import narrate_record
from wealwoe.narration import phrases as say
from wealwoe.play.revealing import with_secrets
from wealwoe.play.throws import first_dice
from wealwoe.state import OpenRoll, Result, State
from wealwoe.systems.dice_chain import check_die, target_die
from wealwoe.systems.outside import SystemFault
from wealwoe.table import Table, seen_by

_OF_SECRETS = (e.RollCalled, e.RollSettled, e.RollAmended)


def answer(table: Table, question: Json, pen: Pen, *, at_prompt: bool = False) -> list[str] | None:
    """The answer to a question that takes no time. The others are for `slow_answer`."""
    match question.get("ask") or question["show"]:
        case "state":
            return board.standing(pen, table.state)
        case "secrets":
            clock = _gm_only(pen, hidden_clock.standing(table))
            return [*_secrets(table, pen), *clock] or ["Nothing is hidden."]
        case "party":
            seen = seen_by(table, question.get("by", table.state.gm if at_prompt else None))
            return [*listing(seen, pen)] or ["There are no characters. Make one with `character`."]
        case "legal":
            moves = [pen.text(line) for line in _moves(table, question)]
            return moves or ["There is no move to make on a roll or a vote."]
        case "help":
            return manual(question["topic"], pen, at_prompt, table.state)
    return None


def slow_answer(state: State, question: Json, log: Iterable[Record], pen: Pen) -> list[str]:
    # Stories and odds take a moment to load.
    match question.get("ask") or question["show"]:
        case "how":
            from wealwoe.odds.stand_ins import how_to_throw

            return [how_to_throw(question["sides"])]
        case "roll":
            from wealwoe.auditing.story import answer_roll

            return list(map(pen.text, answer_roll(log, question["roll"])["lines"]))
        case "evenings" | "rolls":
            return list(map(pen.text, history.answer(question, log)))
        case "records":
            return list(map(pen.text, _latest(iter(log), question["after"])))
    from wealwoe.lines import chances

    return chances.answer(state, question, pen)


def next_up(table: Table, pen: Pen) -> list[str]:
    """What the table now waits for, with the dice that are to be picked up."""
    state = table.state
    lines = board.waiting(pen, state)
    advice = [line for roll in state.open for line in _dice_to_throw(state, roll)]
    advice += [f"Commitment of throw {p.throw}: {p.commitment.hex()}" for p in state.throws]
    return lines + [pen.text(line, dim=True) for line in dict.fromkeys(advice)]


def secrets_in(record: Record, table: Table, pen: Pen) -> list[str]:
    touched = {event.roll for event in record.events if isinstance(event, _OF_SECRETS)}
    return [*_secrets(table, pen, touched), *_gm_only(pen, hidden_clock.news(record, table))]


def _gm_only(pen: Pen, texts: Iterable[str]) -> list[str]:
    return [pen.text(f"GM only: {text}", italic=True, fg="blue") for text in texts]


def _secrets(table: Table, pen: Pen, only: Collection[int] | None = None) -> list[str]:
    """What the GM alone may see, of these rolls or of all."""
    wanted = {roll.roll for roll in with_secrets(table.state) if only is None or roll.roll in only}
    rolls = [roll for roll in table.secrets() if roll.roll in wanted] if wanted else []
    return _gm_only(pen, (f"#{roll.roll} {roll.terms.as_} {_secret(roll)}." for roll in rolls))


def _secret(roll: OpenRoll | Result) -> str:
    if isinstance(roll, Result) and roll.total is not None:
        return f"rolled {say.summed(roll)}"
    if isinstance(roll, OpenRoll) and roll.terms.dc is not None:
        return f"is against DC {roll.terms.dc}"
    return "has a secret that is not beside this log"


def _dice_to_throw(state: State, roll: OpenRoll) -> Iterator[str]:
    terms, system = roll.terms, state.system(roll)
    try:
        sides = first_dice(state, roll)
    except SystemFault as fault:
        yield f"#{roll.roll} cannot be played. {fault}"
        return
    if roll.phase != "called" or sides == (10, 10):
        return
    check, target = check_die(terms.modifier, state.options.chain), target_die(terms)
    if system.target_dice and target is not None:
        dice = [f"the target d{target}", f"the check d{check}"]
        yield f"#{roll.roll} throws {', then '.join(dice[::-1] if check < target else dice)}."
    else:
        yield f"#{roll.roll} throws {say.dice(sides)}."
    from wealwoe.odds.stand_ins import ORDINARY, how_to_throw

    for size in dict.fromkeys(sides):
        if size not in ORDINARY:
            yield f"d{size}: {how_to_throw(size)}"


def _moves(table: Table, question: Json) -> Iterator[str]:
    state = table.state
    for seat in state.seats:
        if question.get("by", seat.name) == seat.name:
            moves = table.legal(seat.name)
            if "roll" in question:
                moves = tuple(m for m in moves if getattr(m, "roll", None) == question["roll"])
            yield from dict.fromkeys(spelt(move, state) for move in moves)


def _latest(log: Iterator[Record], after: int) -> Iterator[str]:
    state = replay(log, after)
    for record in log:
        for place, sentence in enumerate(narrate_record(record, state)):
            yield f"{'' if place else record.seq:>4}  {sentence}"
        state = follow(state, record)
