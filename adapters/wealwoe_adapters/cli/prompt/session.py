"""A sitting at one table: each line is parsed, sent, and answered in words."""

from collections.abc import Iterable

from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.lines import answers, board
from wealwoe.lines.line import Unclear
from wealwoe.lines.parser import parse
from wealwoe.log.json_form import Json, command_from_json
from wealwoe.log.records import Record
from wealwoe.log.shapes import Malformed
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe_adapters.terminal.painter import Painter, busy

_DEFAULT_START = {"do": "start", "by": "gm"}
_OF_SECRETS = (e.RollCalled, e.RollSettled, e.RollAmended)


def rehearsal(start: Json) -> Table:
    """A table that is started in memory only."""
    table = Table()
    _send(table, _DEFAULT_START | start)
    return table


def _send(table: Table, message: Json) -> Record:
    try:
        return table.send(command_from_json(message))
    except Malformed as error:
        raise Unclear(str(error)) from None


class Session:
    """A new log's table starts with its first command, so that this can be a `start` of its own.

    A line that is not understood raises `Unclear`, and one that the rules forbid `Refused`.
    """

    def __init__(self, table: Table, start: Json, painter: Painter, *, at_prompt: bool) -> None:
        self.table, self.painter = table, painter
        self.over = False
        self._start, self._at_prompt = start, at_prompt
        self._unstarted = rehearsal(start)

    @property
    def state(self) -> State:
        return self._shown.state

    @property
    def _shown(self) -> Table:
        return self.table if self.table.state.seq else self._unstarted

    def enter(self, line: str) -> None:
        before = self.table.state
        try:
            for message in parse(line, self.state):
                if "do" in message:
                    self._do(message)
                elif message.get("show") == "quit":
                    self.over = True
                else:
                    self._ask(message)
        finally:
            if self._at_prompt and self.table.state is not before:
                self._print(answers.next_up(self.table, self.painter))

    def take_stock(self) -> None:
        """Show the whole table, if there is one."""
        if self.table.state.seq:
            self.painter.echo()
            self._print(answers.answer(self.table, {"ask": "state"}, self.painter))

    def _ask(self, question: Json) -> None:
        try:
            with busy("Working it out"):
                if question.get("ask") == "odds" and "formula" in question:
                    from wealwoe.lines import chances
                    from wealwoe_adapters.answering import odds_for

                    lines = chances.answer(self.state, question, self.painter, odds_for)
                else:
                    lines = answers.answer(self._shown, question, self.painter)
        except KeyboardInterrupt:
            if not self._at_prompt:
                raise
            lines = ["", "Stopped."]
        self._print(lines)

    def _do(self, message: Json) -> None:
        if not self.table.state.seq:
            if message["do"] == "start":
                options = self._start.get("options", {}), message.get("options", {})
                if all(isinstance(each, dict) and each for each in options):
                    message = message | {"options": options[0] | options[1]}
                self._append(self._start | message)
                return
            _send(rehearsal(self._start), message)  # a refused first line starts nothing
            self._append(_DEFAULT_START | self._start)
        self._append(message)

    def _append(self, message: Json) -> None:
        before = self.table.state
        try:
            record = _send(self.table, message)
        except Refused as error:
            if error.code == "ambiguous-roll" and message["do"] not in ("nonce", "abandon"):
                rolls = " or ".join(f"#{roll.roll}" for roll in before.open)
                raise Refused(error.code, f"Several rolls are open. Say which: {rolls}.") from None
            raise
        if record.seq <= before.seq:
            self._print([f"That is already record {record.seq}."])
            return
        after = self.table.state
        self.painter.echo("\n".join(board.told(self.painter, record, before, after)))
        touched = {event.roll for event in record.events if isinstance(event, _OF_SECRETS)}
        self._print(answers.secrets(self.table, self.painter, touched))

    def _print(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.painter.echo(board.MARGIN + line if line else "")
