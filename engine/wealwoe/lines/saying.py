"""A line that one seat says: its commands, and what the seat is told of them."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from wealwoe import limits
from wealwoe.commands import Character, Command, Throwing
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.lines import answers, board
from wealwoe.lines.line import Unclear
from wealwoe.lines.parser import parse
from wealwoe.lines.party import party_text, read_party
from wealwoe.lines.pen import Pen
from wealwoe.log.json_form import Json, command_from_json
from wealwoe.log.records import Record
from wealwoe.log.replay import follow
from wealwoe.play.characters import addressed, require_hideable
from wealwoe.play.decide import decide
from wealwoe.play.legal import Rehearsal
from wealwoe.questions import AskParty, Say
from wealwoe.senders import SPECTATOR
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe.terms import Terms
from wealwoe.views.lines import PartyReply


def read(said: Say, state: State) -> tuple[list[Command], Json | None]:
    """A line's commands, or else its question. A comment has neither."""
    if len(said.say.strip().splitlines()) > 1:
        raise Unclear("Say one line at a time.")
    messages = parse(said.say, state, said.by or SPECTATOR)
    if messages and "do" not in messages[0]:
        _check_question(messages[0], state)
        return [], messages[0]
    return [_command(message, said, place) for place, message in enumerate(messages)], None


def rehearse(commands: Iterable[Command], state: State) -> None:
    """Raise what any of these would be refused with, so that a line is done whole or not at all."""
    for command in commands:
        if isinstance(command, Terms):
            command = evolve(command, hidden_dc=None)  # only a real host can seal it
        elif isinstance(command, Character) and command.hidden and command.by == state.gm:
            require_hideable(addressed(state, command))
            command = evolve(command, hidden=None)
        _, state = decide(state, command, Rehearsal())


def party(question: AskParty, state: State) -> PartyReply:
    """Its commands have been tried, so that a party is taken whole or not at all."""
    if question.text is None:
        return PartyReply(csv=party_text(state))
    if question.by in (None, SPECTATOR):
        raise Refused("not-allowed", "Only a seat can bring characters. Say who, with `by`.")
    messages, left_out = read_party(question.text, state, question.by)
    commands = tuple(map(command_from_json, messages))
    rehearse(commands, state)
    return PartyReply(csv=party_text(state), commands=commands, left_out=tuple(left_out))


def told(table: Table, seat: str, steps: Iterable[tuple[Record, State]]) -> Iterator[str]:
    """What the prompt would show of these records, less what is not this seat's to see."""
    pen = Pen()
    for record, before in steps:
        after = table.state if table.state.seq == record.seq else follow(before, record)
        yield from board.sentences(pen, record, before, after)
        if seat == table.state.gm:
            yield from answers.secrets_in(record, table, pen)
    yield from answers.next_up(table, pen)


def _check_question(question: Json, state: State) -> None:
    if question.get("show") == "quit":
        raise Unclear("There is nothing to quit here. `away` steps away from the table.")
    if question.get("show") == "party" and question.keys() & {"file", "save"}:
        raise Unclear("There are no files here. `party` alone lists the characters.")
    if question.get("show") == "secrets" and question["by"] != state.gm:
        raise Refused("not-allowed", "Only the GM can see the secrets.")
    if state.seq - question.get("after", state.seq) > limits.RECORDS_PER_REPLY:
        raise Unclear(f"Ask for {limits.RECORDS_PER_REPLY:,} records at most.")


def _command(message: Json, said: Say, place: int) -> Command:
    # The first command changes the game, so `at` would refuse the rest.
    given = {"id": said.id and _key(said.id, place), "at": None if place else said.at}
    command = command_from_json(given | {"meta": said.meta} | message)
    if isinstance(command, Throwing) and command.faces is None and command.witness is None:
        return evolve(command, witness=said.witness)
    return command


def _key(key: str, place: int) -> str:
    """A line's first command has its retry key, and the next ones `KEY#2` and so on."""
    if not place:
        return key
    suffix = f"#{place + 1}"
    return (key if len(key + suffix) <= limits.NAME else sha256(key.encode()).hexdigest()) + suffix
