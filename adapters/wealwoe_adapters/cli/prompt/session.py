"""A sitting at one table: each line is parsed, sent, and answered in words."""

from wealwoe.commands import Command
from wealwoe.dispatcher import Dispatcher
from wealwoe.lines import answers, board, saying
from wealwoe.lines.line import Unclear
from wealwoe.lines.parser import parse
from wealwoe.lines.party import party_text, read_party
from wealwoe.log.json_form import Json, command_from_json
from wealwoe.log.shapes import Malformed
from wealwoe.state import State
from wealwoe.table import Table, seen_by
from wealwoe.views.systems import BETTER_DEFAULTS
from wealwoe_adapters.cli.prompt import party_files
from wealwoe_adapters.terminal.painter import Painter, busy

_DEFAULT_START = {"do": "start", "by": "gm"}


def rehearsal(start: Json) -> Table:
    """A table that is started in memory only."""
    table = Table()
    table.send(_command(_DEFAULT_START | start))
    return table


def _command(message: Json) -> Command:
    try:
        return command_from_json(message)
    except Malformed as error:
        raise Unclear(str(error)) from None


class Session(Dispatcher):
    """A new log's table starts with its first command, so that this can be a `start` of its own.

    A line that is not understood raises `Unclear`, and one that the rules forbid `Refused`.
    """

    def __init__(self, table: Table, start: Json, painter: Painter, *, at_prompt: bool) -> None:
        super().__init__(table)
        self.table, self.painter = table, painter
        self.over = False
        if at_prompt:  # a script keeps the defaults that it was written for
            start = start | {"options": BETTER_DEFAULTS | start.get("options", {})}
        self._start, self._at_prompt = start, at_prompt
        self._unstarted = rehearsal(start)

    @property
    def state(self) -> State:
        """As the GM sees it, who is at the keyboard."""
        return seen_by(self._shown, self._shown.state.gm)

    @property
    def _shown(self) -> Table:
        return self.table if self.table.state.seq else self._unstarted

    def enter(self, line: str) -> None:
        before = self.table.state
        try:
            for message in parse(line, self.state, scripted=not self._at_prompt):
                if "do" in message:
                    self._do(message)
                elif message.get("show") == "quit":
                    self.over = True
                elif message.get("show") == "party" and "file" in message:
                    self.seat_party(party_files.read(message["file"]))
                elif message.get("show") == "party" and "save" in message:
                    party_files.save(message["save"], party_text(self.state))
                    self.painter.indent(
                        [self.painter.text(f"The party is saved in {message['save']}.")]
                    )
                else:
                    self._show(message)
        finally:
            if self._at_prompt and self.table.state is not before:
                self.painter.indent(answers.next_up(self.table, self.painter))

    def seat_party(self, text: str) -> None:
        """Make a spreadsheet's characters and seat their players: all of them, or none."""
        state = self.state
        messages, left_out = read_party(text, state, state.gm)
        seats = dict.fromkeys(each["seat"] for each in messages if "seat" in each)
        messages[:0] = [{"do": "join", "by": seat} for seat in seats if not state.seat(seat)]
        saying.rehearse(map(_command, messages), state)
        for message in messages:
            self._do(message)
        if left_out:
            self.painter.indent([self.painter.text(f"Left out: {', '.join(left_out)}.", dim=True)])

    def take_stock(self) -> None:
        """Show the whole table, if there is one."""
        if self.table.state.seq:
            self.painter.echo()
            self.painter.indent(board.standing(self.painter, self.table.state))

    def _show(self, question: Json) -> None:
        try:
            with busy("Working it out"):
                table, pen = self._shown, self.painter
                lines = answers.answer(table, question, pen, at_prompt=True)
                if lines is None:
                    lines = answers.slow_answer(table.state, question, table.read(), pen)
        except KeyboardInterrupt:
            if not self._at_prompt:
                raise
            lines = ["", "Stopped."]
        self.painter.indent(lines)

    def _do(self, message: Json) -> None:
        if not self.table.state.seq:
            if message["do"] == "start":
                options = self._start.get("options", {}), message.get("options", {})
                if all(isinstance(each, dict) and each for each in options):
                    message = message | {"options": options[0] | options[1]}
                self._append(self._start | message)
                return
            rehearsal(self._start).send(_command(message))  # a refused first line starts nothing
            self._append(_DEFAULT_START | self._start)
        self._append(message)

    def _append(self, message: Json) -> None:
        seq = self.table.state.seq
        record, before = self._play(_command(message))
        if record.seq <= seq:
            self.painter.indent([f"That is already record {record.seq}."])
            return
        self.painter.echo("\n".join(board.told(self.painter, record, before, self.table.state)))
        self.painter.indent(answers.secrets_in(record, self.table, self.painter))
