"""The front door for messages: one comes in from a seat, and its reply and updates go out."""

from collections import deque
from collections.abc import Iterable
from contextlib import closing
from typing import Any, NamedTuple

from wealwoe import questions as q
from wealwoe import views
from wealwoe.commands import Command
from wealwoe.errors import Refused
from wealwoe.host.spelling import respelt
from wealwoe.log.json_form import Json
from wealwoe.log.records import Record
from wealwoe.log.replay import follow, replay
from wealwoe.log.shapes import Malformed
from wealwoe.narration import narrate_record
from wealwoe.play.filling import filled
from wealwoe.play.sides import sides_of
from wealwoe.play.step import named_seat, no_table
from wealwoe.protocol import read_message, refusal
from wealwoe.senders import SPECTATOR
from wealwoe.slow_questions import Slow, SlowQuestion
from wealwoe.state import State
from wealwoe.table import Table, opened_for, seen_by, seq_of_key
from wealwoe.views import replies
from wealwoe.views.lines import Completion, CompletionsReply, LineReply, LinesReply, SaidReply
from wealwoe.views.state import gm_view

RECENT = 64  # records kept with the state before each; for older ones the log is read


class Played(NamedTuple):
    record: Record
    before: State

    def update(self) -> replies.RecordUpdate:
        return replies.RecordUpdate(record=self.record, lines=tuple(narrate_record(*self)))


def _with_character(table: Table, question: q.AskOdds) -> q.AskOdds:
    """Odds take a character's numbers only where they name it, or one of its rolls."""
    if question.use is None and question.as_ is None:
        return question
    return filled(seen_by(table, question.by), question.by or table.state.gm, question)


def answer(table: Table, message: object) -> Json:
    """The reply to one message, given as an object or as its JSON text. Its `by` is believed."""
    with closing(Dispatcher(table)) as dispatcher:
        return dispatcher.answer(message)


class Dispatcher:
    """Answers a table's messages, and says what each seat is to be told. It has no transport.

    A message is an object or its JSON text: a command, a question, or a typed line. Whatever is
    wrong with it is in the reply; only a store that fails raises. A seat of `None` is a spectator.
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self._updated = self._latest = table.state
        self._recent: deque[Played] = deque(maxlen=RECENT)
        self._unsubscribe = table.subscribe(self._remember)

    def answer(self, message: object) -> Json:
        """The reply to a message whose `by` is believed."""
        return self._finish(self._begin(message, None, brief=False))

    def answer_for(self, seat: str | None, message: object) -> Json:
        """The reply to a seat, which can neither act as another nor see what is not for it."""
        return self._finish(self.begin(seat, message))

    def begin(
        self, seat: str | None, message: object, *, brief: bool = False
    ) -> Json | SlowQuestion:
        """As `answer_for`, but a slow question comes back unanswered, to be worked on elsewhere.

        A `brief` reply to a command has no `state`, for a seat that gets `updates`.
        """
        return self._begin(message, seat or SPECTATOR, brief)

    def updates(self, seats: Iterable[str | None] | None = None) -> dict[str | None, list[Json]]:
        """What is new since the last call, for each of these seats, or for all and a spectator.

        That is each record with its sentences, whoever sent it, and then the state as the seat may
        see it, with its legal moves.
        """
        state = self._table.state
        seats = [*(seat.name for seat in state.seats), None] if seats is None else list(seats)
        if state.seq == self._updated.seq:
            return {seat: [] for seat in seats}
        records = [views.to_json(played.update()) for played in self._since(self._updated)]
        states = replies.state_updates(self._table, seats)
        self._updated = state
        return {seat: [*records, views.to_json(states[seat])] for seat in seats}

    def close(self) -> None:
        """Stop following the table, so that the table no longer keeps this alive."""
        self._unsubscribe()

    def _vet(self, command: Command) -> None:
        """A front end may refuse commands that the rules allow."""

    def _state_at(self, seq: int) -> State:
        """A front end may know a quicker way."""
        return replay(self._table.read(0, seq))

    def _begin(self, given: object, sender: str | None, brief: bool) -> Json | SlowQuestion:
        reply: views.View | SlowQuestion
        try:
            message = read_message(given, sender)
            if isinstance(message, Command):
                self._vet(message)
                reply = replies.CommandReply(**self._made([self._table.send(message)], brief))
            elif isinstance(message, q.Say):
                reply = self._say(respelt(self._table.state, message), brief)
            else:
                reply = self._ask(respelt(self._table.state, message))
        except (Refused, Malformed) as error:
            return refusal(error)
        return reply if isinstance(reply, SlowQuestion) else views.to_json(reply)

    def _finish(self, begun: Json | SlowQuestion) -> Json:
        if not isinstance(begun, SlowQuestion):
            return begun
        after, limit = begun.span
        return begun.answer(self._table.read(after, limit) if limit else ())

    def _made(self, records: list[Record], brief: bool) -> dict[str, Any]:
        last = records[-1]
        return {
            "seq": last.seq,
            "hash": last.hash,
            "events": tuple(event for record in records for event in record.events),
            "state": None if brief else self._view(last.command.by),
        }

    def _view(self, seat: str | None) -> views.StateView:
        view = views.view_of(self._table.state)
        return gm_view(view, self._table) if seat == self._table.state.gm else view

    def _ask(self, question: Any) -> views.View | SlowQuestion:
        state = self._table.state
        if not state.gm and isinstance(question, q.AskLegal | q.AskAdvice):
            raise no_table()
        if isinstance(question, q.AskOdds):
            return SlowQuestion(state, _with_character(self._table, question))
        if isinstance(question, Slow):
            return SlowQuestion(state, question)
        seen = seen_by(self._table, question.by)
        match question:
            case q.AskState():
                return replies.StateReply(seq=state.seq, state=self._view(question.by))
            case q.AskLegal():
                named_seat(state, question.by)
                legal = self._table.legal(question.by)
                moves = views.moves_of(state, legal)
                return replies.LegalReply(seq=state.seq, commands=legal, moves=moves)
            case q.AskSides():
                return replies.SidesReply(sides=sides_of(seen, question.command))
            case q.AskSystems():
                from wealwoe.views.systems import systems_reply

                return systems_reply(state.systems)
            case q.AskParty():
                from wealwoe.lines import saying

                return saying.party(question, seen)
            case q.AskLine():
                from wealwoe.lines import saying

                commands, _ = saying.read(q.Say(say=question.line, by=question.by), seen)
                return LineReply(seq=state.seq, commands=tuple(commands))
            case _:
                from wealwoe.lines.completion import completions

                word, offered = completions(question.line, seen, question.by or SPECTATOR)
                found = (Completion(text=k, note=note) for k, note in offered.items())
                return CompletionsReply(seq=state.seq, word=word, completions=tuple(found))

    def _say(self, said: q.Say, brief: bool) -> views.View | SlowQuestion:
        from wealwoe.lines import answers, saying
        from wealwoe.lines.pen import Pen

        table, seat = self._table, said.by or SPECTATOR
        # What a line means depends on the table, so a retry is read as it was the first time.
        first = seq_of_key(table, seat, said.id) if said.id else None
        state = self._before(first) if first else table.state
        seen = opened_for(table, seat, state)
        commands, question = saying.read(said, seen)
        if not commands:
            if first:
                raise Refused("conflict", f"The key {said.id!r} was used for another line.")
            lines = answers.answer(table, question, Pen()) if question else []
            if question and lines is None:
                return SlowQuestion(state, question)
            return LinesReply(seq=state.seq, lines=tuple(lines or ()))
        for command in commands:
            self._vet(command)
        if len(commands) > 1 and not first:
            saying.rehearse(commands, seen)
        played = [self._play(command) for command in commands]
        made = self._made([each.record for each in played], brief)
        return SaidReply(**made, lines=tuple(saying.told(table, seat, played)))

    def _play(self, command: Command) -> Played:
        """Send a command that was typed."""
        state = self._table.state
        try:
            record = self._table.send(command)
        except Refused as error:
            if error.code == "ambiguous-roll" and not hasattr(command, "throw"):
                rolls = " or ".join(f"#{roll.roll}" for roll in state.open)
                raise Refused(error.code, f"Several rolls are open. Say which: {rolls}.") from None
            raise
        return Played(record, state if record.seq == state.seq + 1 else self._before(record.seq))

    def _remember(self, record: Record) -> None:
        self._recent.append(Played(record, self._latest))
        state = self._table.state  # ahead of the record, while the table catches up
        self._latest = state if state.seq == record.seq else follow(self._latest, record)

    def _before(self, seq: int) -> State:
        known = (played.before for played in self._recent if played.record.seq == seq)
        return next(known, None) or self._state_at(seq - 1)

    def _since(self, state: State) -> list[Played]:
        played = [each for each in self._recent if each.record.seq > state.seq]
        if len(played) < (count := self._table.state.seq - state.seq):
            played = []
            for record in self._table.read(state.seq, count):
                played.append(Played(record, state))
                state = follow(state, record)
        return played
