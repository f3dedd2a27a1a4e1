"""From a line and a state to messages of the protocol. Nothing here has an effect."""

from wealwoe.errors import Refused
from wealwoe.lines.formulas import starts_formula
from wealwoe.lines.guessing import completed
from wealwoe.lines.line import Line, Unclear, brief, fold, nearest, no_seat, written
from wealwoe.lines.verbs import SPELLINGS, VERBS, Verb
from wealwoe.log.json_form import Json
from wealwoe.protocol import parse_message
from wealwoe.senders import SPECTATOR, signed
from wealwoe.state import State

_BY_PHASE = {"called": "throw", "discarding": "discard", "choosing": "keep"}


def parse(
    text: str, state: State, sender: str | None = None, *, scripted: bool = False
) -> list[Json]:
    """A line's messages: none for a comment, and several for `join a b`.

    Each has a `do` or an `ask` of the protocol, or a `show` that only lines have. With a `sender`,
    all are that seat's. Without, the line comes from the prompt, which speaks for every seat.
    """
    if text.lstrip().startswith("{"):
        return [_json(text) if sender is None else signed(_json(text), sender)]
    line = Line(text, state)
    line.scripted = scripted
    if not line:
        return []
    character, played_by = _character(line, sender)
    seat, verb = _opening(line, played_by, sender)
    if verb.name == "help" and seat not in (None, state.gm) and state.open:
        verb = VERBS["aid"]
    line.roller, line.character = seat or sender or state.gm, character or ""
    try:
        read = verb.read(line)
        if line:
            line.unknown([*verb.words, *(seat.name for seat in state.seats)])
    except Unclear as error:
        if "Did you mean" in str(error):
            raise
        raise Unclear(f"{error} Usage: {verb.usage}") from None
    actor = {"by": seat} if seat is not None else {}
    if character and verb.name in ("roll", "dice"):
        actor["as"] = character
    if actor and verb.name == "join" and read != [{}]:
        actor = {}  # `gm join rogue` seats the rogue
    messages = [verb.sends | actor | each for each in (read if isinstance(read, list) else [read])]
    if sender is not None:
        messages = [_as_sender(message, sender, state) for message in messages]
    return [completed(message, state) for message in messages]


def _as_sender(message: Json, sender: str, state: State) -> Json:
    named = message.get("by", sender)
    if not state.seat(named) and fold(named) == fold(sender):
        named = sender  # one who is about to join
    if named != sender and sender != SPECTATOR:
        advice = "Leave out the name."
        if sender == state.gm and "do" in message and message["do"] != "join":
            advice = f"Say `call {written(named)}`, or end a move with `for {written(named)}`."
        raise Refused("not-allowed", f"You are {sender}, and cannot speak for {named}. {advice}")
    return signed(message | {"by": None}, sender)


def _json(text: str) -> Json:
    try:
        message = parse_message(text)
    except Refused as error:
        raise Unclear(error.message) from None
    if not isinstance(message, dict) or not isinstance(message.get("do"), str):
        raise Unclear("A line of JSON must be a command, with a `do`.")
    return message


def _character(line: Line, sender: str | None) -> tuple[str | None, str | None]:
    """A character stands for its seat, as in `ogre roll +4`."""
    state, words = line.state, list(line.words)
    played = [(result.terms.as_, result.seat) for result in state.results if result.terms.as_]
    played += [(roll.character, roll.seat) for roll in state.open]
    played += [(sheet.name, sheet.seat or state.gm) for sheet in state.cast if sheet.name]
    seats = dict(played) | {name: seat for name, seat in played if seat == sender}
    if not line.maybe_seat() and not line.keyword(SPELLINGS) and (name := line.known(list(seats))):
        return name, seats[name]
    line.words = words
    return None, None


def _opening(line: Line, seat: str | None, sender: str | None) -> tuple[str | None, Verb]:
    """Who acts, if that is said, and the verb. A seat may be called `luck` or `rest`."""
    words = list(line.words)
    seat = seat or line.maybe_seat()
    line.take(":")
    after_seat = line.words
    if seat is not None and sender in (None, seat) and (verb := _verb(line)):
        return seat, verb
    line.words = list(words)
    # Before another seat, or a player called `roll` would stop everyone's `roll d20`.
    if (words != after_seat or seat is None) and (verb := _verb(line)):
        return None, verb
    if seat is not None:
        line.words = after_seat
        if verb := _verb(line):
            return seat, verb
        if not line:
            raise Unclear(f"Say what {seat} does, as in `{written(seat)} roll +3 dc 13`.")
        raise Unclear(_no_verb(line.words[0].text))
    line.words = words[1:]
    name, verb = words[0].text, _verb(line)
    if verb and verb.name in ("join", "start"):
        return name, verb
    if verb and not nearest(name, VERBS, cutoff=0.8):
        raise Unclear(no_seat(name, line.state))
    if nearest(name, [*VERBS, *(seat.name for seat in line.state.seats)]) in (None, *VERBS):
        raise Unclear(_no_verb(name))
    raise Unclear(no_seat(name, line.state))


def _verb(line: Line) -> Verb | None:
    if verb := line.keyword(SPELLINGS):
        return verb
    if starts_formula(line):
        return VERBS["dice"]
    if line.at_number():
        # Faces alone answer the one thing that the table is waiting for.
        awaited = {_BY_PHASE.get(roll.phase) for roll in line.state.open}
        name = awaited.pop() if len(awaited) == 1 else None
        return VERBS[name] if name else None
    words = list(line.words)
    if line.unglue() and (verb := line.keyword(SPELLINGS)):
        return verb
    line.words = words
    return None


def _no_verb(word: str) -> str:
    if word.isdigit():
        return f"Say what {brief(word)} is for, as in `rogue add 6` or `tick 12`."
    close = nearest(word, [name for verb in VERBS.values() for name in (verb.name, *verb.aliases)])
    advice = f"Did you mean `{close}`?" if close else "`help` lists them."
    return f"There is no command {brief(word)}. {advice}"
