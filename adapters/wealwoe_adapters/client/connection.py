"""A table's WebSocket, kept open. A message goes again on each new socket until it has a reply."""

import json
import logging
import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Literal, TypeVar

from wealwoe import limits
from wealwoe.errors import Refused, WealwoeError
from wealwoe.log.json_form import Json
from wealwoe.protocol import parse_message
from wealwoe_adapters.client.link import NOT_A_SEAT, Disconnected, SeatLink
from wealwoe_adapters.extras import require

if TYPE_CHECKING:
    from websockets.sync.client import ClientConnection

T = TypeVar("T")
Status = Literal["connecting", "live", "reconnecting", "closed"]

LEFT = "You have left this table. To return, ask the GM for a link."

RETRY_SECONDS = 1.0
_LONGEST_PAUSE = 10.0
_REASONS = {"deleted": "This table was deleted.", "have left": LEFT}
_FINAL = {
    4401: NOT_A_SEAT,
    4403: "The server refuses this client.",
    4409: "The log now ends before a record that this client saw: the host has wound it back.",
}
# At the debug level the library would log each frame, and the first holds the token.
_QUIET = logging.Logger("wealwoe.client.socket", logging.CRITICAL)


class Connection:
    """`receive` takes each frame but the replies, in a thread of its own, and holding `changed`."""

    def __init__(
        self, link: SeatLink, after: Callable[[], int], receive: Callable[[Json], None]
    ) -> None:
        self.status: Status = "connecting"
        self.trouble = ""
        self.changed = threading.Condition()
        self._link, self._after, self._receive = link, after, receive
        self._connect = require("websockets.sync.client", extra="client").connect
        self._socket: ClientConnection | None = None
        self._refs = count(1)
        self._replies: dict[int, Json | None] = {}
        self._failures = 0
        self._thread = threading.Thread(target=self._run, name="wealwoe-socket", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wait(self, look: Callable[[], T], deadline: float) -> T:
        """What `look` gives, once that is true or time is up. Raises once the connection ends."""
        with self.changed:
            self.changed.wait_for(
                lambda: look() or self.status == "closed", deadline - time.monotonic()
            )
            if not (found := look()) and self.status == "closed":
                raise Disconnected(self.trouble)
            return found

    def pause(self, seconds: float) -> None:
        """Sleep, but raise as soon as the connection ends."""
        self.wait(lambda: False, time.monotonic() + seconds)

    def live(self, deadline: float) -> "ClientConnection":
        if socket := self.wait(lambda: self.status == "live" and self._socket, deadline):
            return socket
        raise Disconnected(self.trouble or "The server does not answer.")

    def post(self, message: Json, deadline: float) -> Json:
        """The reply, or `Refused`. A busy server is asked again until the deadline."""
        while not (reply := self._exchange(message, deadline)).get("ok"):
            code, text = reply["error"]["code"], reply["error"]["message"]
            if code not in ("rate-limited", "unavailable") or time.monotonic() > deadline:
                raise Refused(code, text)
            self.pause(RETRY_SECONDS)
        return reply

    def end(self, trouble: str) -> None:
        self._become("closed", trouble)
        if socket := self._socket:
            socket.close()

    def _exchange(self, message: Json, deadline: float) -> Json:
        from websockets.exceptions import ConnectionClosed

        ref = next(self._refs)
        text = json.dumps(message | {"ref": ref})
        parse_message(text)  # The server's own refusal would have no `ref`, and so never be heard.
        self._replies[ref] = socket = None
        try:
            while not (reply := self._replies[ref]):
                if time.monotonic() > deadline:
                    raise Disconnected("No reply came in time. It may still have been played.")
                if (now := self.live(deadline)) is not socket:
                    with suppress(ConnectionClosed):
                        (socket := now).send(text)
                self.wait(lambda: self._replies[ref] or self._socket is not now, deadline)
            return reply
        finally:
            with self.changed:
                del self._replies[ref]

    def _run(self) -> None:
        from websockets.exceptions import ConnectionClosed, WebSocketException

        while self.status != "closed":
            trouble = "The connection dropped."
            try:
                self._follow()
            except ConnectionClosed as closed:
                if (last := closed.rcvd) and last.code in _FINAL:
                    said = [ours for word, ours in _REASONS.items() if word in last.reason]
                    self.end(said[0] if said else _FINAL[last.code])
            except (OSError, WebSocketException) as error:
                trouble = self._link.trouble(error)
            except WealwoeError as error:
                self.end(str(error))
            except (LookupError, TypeError, ValueError):
                self.end("The server sent something that is not wealwoe's protocol.")
            self._socket = None
            self._become("reconnecting", trouble)
            # Spread out, so that a restarted server is not met by everyone at once.
            pause = min(_LONGEST_PAUSE, 0.2 * 2 ** min(self._failures, 8)) * random.uniform(0.5, 1)
            self._failures += 1
            with suppress(Disconnected):
                self.pause(pause)

    def _follow(self) -> None:
        link = self._link
        with self._connect(
            link.live,
            ssl=link.ssl if link.live.startswith("wss") else None,
            max_size=4 * limits.RECORD_BYTES,
            close_timeout=1,
            logger=_QUIET,
        ) as socket:
            self._socket = socket
            socket.send(json.dumps({"token": link.token, "after": self._after()}))
            while self.status != "closed":
                frame = json.loads(socket.recv())
                with self.changed:
                    if frame["type"] != "reply":
                        self._receive(frame)
                    elif frame["ref"] in self._replies:
                        self._replies[frame.pop("ref")] = frame
                    if frame.pop("type") == "state":
                        self._failures = 0
                        self._become("live", "")
                    self.changed.notify_all()

    def _become(self, status: Status, trouble: str) -> None:
        with self.changed:
            if self.status != "closed":
                self.status, self.trouble = status, trouble
            self.changed.notify_all()
