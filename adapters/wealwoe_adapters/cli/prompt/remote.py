"""A sitting at a served table: the prompt as one seat, with the others' moves as they come."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from wealwoe.errors import Refused
from wealwoe.lines import board
from wealwoe.lines.parser import parse
from wealwoe.log.replay import follow
from wealwoe.log.shapes import Malformed
from wealwoe.play.revealing import with_secrets
from wealwoe.senders import SPECTATOR
from wealwoe.state import State
from wealwoe_adapters.client import Client, Disconnected
from wealwoe_adapters.client.connection import LEFT
from wealwoe_adapters.terminal.painter import Painter


class RemoteSession:
    """A line that is not understood, or is forbidden, raises `Refused`."""

    def __init__(self, client: Client, painter: Painter, *, at_prompt: bool) -> None:
        self.client, self.painter = client, painter
        self.sender = client.seat or SPECTATOR
        self.over = False
        self._at_prompt = at_prompt
        self._told = client.state
        self._news = (0, "live")  # how many alarms were told, and the last status
        self._asked: set[bytes] = set()
        self._telling = threading.Lock()

    @property
    def state(self) -> State:
        return self.client.state

    def enter(self, line: str) -> None:
        shown = self._shown(line)
        if shown == "quit":
            self.over = True
        elif shown == "state":
            self.painter.indent(board.standing(self.painter, self.state))
        else:
            try:
                lines = self.client.say(line)
            except (Disconnected, KeyboardInterrupt) as error:
                if shown == "leave" and str(error) == LEFT:  # the host hangs up before it replies
                    self.over = True
                elif self.client.status == "closed" or not self._at_prompt:
                    raise
                lines = [str(error) or "Stopped waiting. It may still be played."]
            self.tell_news()
            self.painter.indent(map(self.painter.text, lines))

    def take_stock(self) -> None:
        self.tell_news()
        if self.client.status == "closed":
            return  # the copy here may lack the last records
        if self.client.seat and not self.client.key:
            self._warn("Your commands are unsigned, as this host takes no signatures.")
        self.painter.echo()
        self.painter.indent(board.standing(self.painter, self.state))

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Tell what happens at the table, while the player types."""
        done = threading.Event()

        def listen() -> None:
            with suppress(Disconnected):
                while not done.is_set():
                    self.client.wait(lambda state: state.seq > self._told.seq, 0.2)
                    self.tell_news()
            if self.client.status == "closed":
                self._warn("The table is closed to this link. Press Enter to see why.")

        thread = threading.Thread(target=listen, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join(1)

    def tell_news(self) -> None:
        with self._telling:
            self._tell_records()
            (told, was), alarms, status = self._news, self.client.alarms, self.client.status
            self._news = len(alarms), status
            for seq, message in alarms[told:]:
                self._warn(f"Record {seq}: {message}")
            if status != was and status != "closed":
                news = "Connected again." if status == "live" else "The connection dropped."
                self.painter.indent([self.painter.text(news, dim=True)])
            self._tell_devices()

    def _tell_records(self) -> None:
        pen, first, touched = self.painter, self._told, set()
        for record in self.client.read(first.seq):
            before, self._told = self._told, follow(self._told, record)
            if lines := board.told(pen, record, before, self._told):
                pen.echo("\n".join(lines))
            touched |= {getattr(event, "roll", None) for event in record.events}
        if self._told is first or self._told.throws:
            return
        hidden = [f"GM only: #{r.roll} " for r in with_secrets(self._told) if r.roll in touched]
        if hidden and self.sender == self._told.gm:
            secrets = (line for line in self.client.say("secrets") if line.startswith((*hidden,)))
            self.painter.indent(pen.text(line, italic=True, fg="blue") for line in secrets)
        if self._at_prompt:
            self.painter.indent(board.waiting(pen, self._told))

    def _tell_devices(self) -> None:
        own = self.state.device(self.sender, self.client.key or b"")
        for device in self.state.devices if own else ():
            if device.seat != self.sender or device.standing != "new" or device.key in self._asked:
                continue
            if device is own:
                self._warn(
                    "Another device signed for your seat first. If it is yours, confirm this one "
                    "there. If it is lost, play on. If you never had another, tell the table."
                )
            elif own and own.standing == "own":
                self._warn(
                    f"Another device signed as you, in record {device.since}. If it is yours, "
                    f"type `vouch {device.key.hex()}`. If not, add `mine no` to that."
                )
            self._asked.add(device.key)

    def _shown(self, line: str) -> str | None:
        """What a line asks to be shown or done."""
        if self.client.status == "closed":
            self.client.wait(lambda _: False)  # which says why
        with suppress(Refused, Malformed):
            for message in parse(line, self.state, self.sender):
                return message.get("show") or message.get("ask") or message.get("do")
        return None

    def _warn(self, text: str) -> None:
        self.painter.indent([self.painter.text(text, fg="yellow")])
