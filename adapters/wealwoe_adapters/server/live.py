"""The WebSocket: one client that follows a table, and may send it messages."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

from starlette.websockets import WebSocket, WebSocketDisconnect

from wealwoe.dispatcher import Played
from wealwoe.log import json_form
from wealwoe.log.json_form import Json
from wealwoe.log.shapes import Malformed
from wealwoe.protocol import parse_message
from wealwoe.slow_questions import SlowQuestion
from wealwoe.views import to_text
from wealwoe.views.encoding import dumps
from wealwoe_adapters.server import bodies, messages
from wealwoe_adapters.server.replies import EXPECTED, Denied, failure, status_of
from wealwoe_adapters.server.room import Follower, Room
from wealwoe_adapters.server.rooms import Rooms
from wealwoe_adapters.server.tokens import Holder

T = TypeVar("T")

BAD_TOKEN = 4401  #: The token is refused, or the table was deleted. Do not reconnect.
BAD_ORIGIN = 4403  #: The page's origin is refused. Do not reconnect.
TOO_SLOW = 4408  #: The client sent no token in time, or stopped reading. Reconnect.
#: `after` is past the log's end, so the host may have gone back to a backup. Compare your receipts.
PAST_THE_END = 4409
TRY_LATER = 1013  #: The server is full, or its store failed. Reconnect after a pause.

TEXTS = "wealwoe.texts"  # our ASGI extension: `websocket.send` takes several texts by this key

_UNSENT_REPLIES = 16  # past this, the client's messages are left unread until it reads its replies
_FLOOD_PAUSE = 0.02  # seconds; without it, a flood would cost as much to refuse as to answer
_CATCH_UP_PAGE = 256
_REF_LENGTH = 200
_REASON_BYTES = 123  # all that a close frame holds


class _Closing(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code, self.reason = code, reason


async def serve(rooms: Rooms, socket: WebSocket) -> None:
    """Connect to `/tables/{table}/live`, and send a greeting with the token.

    The server sends every record after `after`, in order and once each. To reconnect, give the last
    `seq` that you handled. Records are not queued: each client reads the log at its own pace, so a
    slow one cannot hold up a table, and one that is behind skips states.

    Messages go on the same socket, each with a `ref` of your choice. So does `{"ask": "receipt"}`.
    A command's reply comes after its record and state. Replies to `odds`, `advice`, `roll` and
    `records` may be overtaken.
    """
    await socket.accept()
    rooms.sockets += 1
    try:
        if rooms.sockets > rooms.limits.sockets:
            raise Denied("unavailable", "This server has as many sockets open as it allows.")
        greeting = await _greeting(rooms, socket)
        async with rooms.visit(socket.path_params["table"], greeting.token) as (room, holder):
            rooms.requests.spend(holder.id, messages.SLOW_COST)
            await rooms.sizes.admit(holder.id)
            if sum(f.holder == holder for f in room.followers) >= rooms.limits.sockets_per_token:
                raise Denied("rate-limited", "This token has as many sockets open as it may.")
            await _Client(rooms, room, holder, socket).run(greeting.after)
    except WebSocketDisconnect:
        pass
    except _Closing as closing:
        await close(socket, closing.code, closing.reason)
    except EXPECTED as error:
        reply = failure(error)
        status = status_of(reply)
        await close(socket, 4000 + status if status < 500 else TRY_LATER, reply["error"]["message"])
    finally:
        rooms.sockets -= 1


async def close(socket: WebSocket, code: int, reason: str) -> None:
    """A socket also closes with 4400 for a malformed greeting and 1009 for a message that is too
    large, which need mending; and with 4429 over a limit and 1012 when the server stops, after
    which it can reconnect.
    """
    reason = reason.encode(errors="replace")[:_REASON_BYTES].decode(errors="ignore")
    # The client may be gone already, or may have stopped reading.
    with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):
        async with asyncio.timeout(1):
            await socket.close(code, reason)


async def _receive(socket: WebSocket) -> str | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect(message.get("code", 1005))
    return message.get("text") or message.get("bytes") or ""


async def _greeting(rooms: Rooms, socket: WebSocket) -> bodies.Greeting:
    try:
        async with asyncio.timeout(rooms.limits.receive_seconds):
            given = parse_message(await _receive(socket))
    except TimeoutError:
        raise _Closing(TOO_SLOW, "No token came in time.") from None
    if not isinstance(given, dict) or type(given.get("token")) is not str:
        raise _Closing(BAD_TOKEN, 'The first message must be {"token": TOKEN}.')
    return json_form.from_json(given, bodies.Greeting, "The first message")


class _Client:
    def __init__(self, rooms: Rooms, room: Room, holder: Holder, socket: WebSocket) -> None:
        self._rooms, self._room, self._holder, self._socket = rooms, room, holder, socket
        self._follower = Follower(holder)
        self._replies: list[str] = []
        self._unsent = asyncio.Semaphore(_UNSENT_REPLIES)
        self._asking = asyncio.Semaphore(_UNSENT_REPLIES)
        self._sent = 0  # the last record sent
        self._shown, self._presence = 0, ""
        self._state_size = 0
        self._sending_since: float | None = None
        self._batches = TEXTS in (socket.scope.get("extensions") or ())

    async def run(self, after: int | None) -> None:
        room, holder = self._room, self._holder
        room.follow(self._follower)
        try:
            # From this turn on, each scene shows this seat.
            state = await messages.current_state(room, holder)
            if after is not None and after > state.seq:
                raise _Closing(PAST_THE_END, f"This log has only {state.seq} records.")
            self._sent = state.seq if after is None else after
            hello = bodies.Hello(seat=holder.seat, role=holder.role(state.gm), seq=state.seq)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._write(hello))
                tasks.create_task(self._read(tasks))
                await self._watch_sending()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            room.unfollow(self._follower)

    async def _read(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            text, ref = await _receive(self._socket), None
            began = time.perf_counter()
            try:
                try:
                    message = parse_message(text)
                    ref = _take_ref(message)
                finally:
                    self._rooms.requests.spend(self._holder.id)
                if not _answers_a_throw(message):
                    await self._rooms.sizes.admit(self._holder.id)
            except EXPECTED as error:
                await self._reply(ref, failure(error), began)
                if isinstance(error, Denied):
                    await asyncio.sleep(_FLOOD_PAUSE)
                continue
            begun = await _or_refusal(messages.begin_live(self._room, self._holder, message))
            if isinstance(begun, SlowQuestion):
                # Aside, so that a nonce never waits behind a question about odds.
                await self._asking.acquire()
                task = tasks.create_task(self._finish(ref, begun, began))
                task.add_done_callback(lambda _: self._asking.release())
            else:
                await self._reply(ref, begun, began)

    async def _finish(self, ref: object, question: SlowQuestion, began: float) -> None:
        work = messages.finish(self._rooms, self._room, self._holder, question)
        await self._reply(ref, await _or_refusal(work), began)

    async def _reply(self, ref: object, reply: Json, began: float) -> None:
        text = dumps({"type": "reply", "ref": ref, **reply})
        # Whoever makes a record pays for the state that follows it, as over HTTP.
        self._rooms.sizes.charge(self._holder.id, len(text) + self._state_size * ("hash" in reply))
        self._rooms.metrics.answered("live", status_of(reply), began)
        await self._unsent.acquire()
        self._replies.append(text)
        self._follower.wake.set()

    async def _write(self, hello: bodies.Hello) -> None:
        room, wake = self._room, self._follower.wake
        await self._send([to_text(hello)])
        while True:
            wake.clear()
            # Only the replies that are ready now: their records are in the scene that goes first.
            replies, self._replies = self._replies, []
            texts = await self._news()
            if room.presence != self._presence:
                self._presence = room.presence
                texts.append(self._presence)
            await self._send(texts + replies)
            for _ in replies:
                self._unsent.release()
            await wake.wait()

    async def _news(self) -> list[str]:
        """What brings the client up to date, once it has been sent any older records."""
        room, texts = self._room, []
        scene = room.scene
        assert scene is not None  # a room with followers has one
        self._check()
        while self._sent < scene.seq:
            if recent := room.recent(self._sent + 1):
                texts.append(recent)
                self._sent += 1
            else:
                for text in await self._older(scene.seq):
                    await self._send([text])
                    self._sent += 1
        if self._shown != scene.seq:
            texts.append(text := scene.text(self._holder.seat))
            if not self._shown:
                self._rooms.sizes.charge(self._holder.id, len(text))
            self._shown, self._state_size = scene.seq, len(text)
        return texts

    async def _older(self, last: int) -> list[str]:
        steps = self._room.history.steps(self._sent, min(last, self._sent + _CATCH_UP_PAGE))
        texts = await self._rooms.read(
            self._room, self._holder, lambda: [to_text(Played(r, b).update()) for b, r, _ in steps]
        )
        await self._rooms.sizes.pace(self._holder.id, sum(map(len, texts)))
        return texts

    def _check(self) -> None:
        if self._room.deleted:
            raise _Closing(BAD_TOKEN, "This table was deleted.")
        if self._follower.revoked and self._holder.has_left(self._room.state):
            raise _Closing(BAD_TOKEN, "You have left this table. To return, ask the GM for a link.")
        if self._follower.revoked:
            raise _Closing(BAD_TOKEN, "This token was revoked. Ask the GM for a new link.")
        if self._room.broken:
            raise _Closing(TRY_LATER, "The table is being loaded again.")

    async def _send(self, texts: list[str]) -> None:
        key, parts = (TEXTS, [texts]) if texts and self._batches else ("text", texts)
        for part in parts:
            self._check()
            self._sending_since = time.monotonic()
            try:
                await self._socket.send({"type": "websocket.send", key: part})
            except RuntimeError:  # how some servers say that the socket has closed
                raise WebSocketDisconnect(1006) from None
        self._sending_since = None

    async def _watch_sending(self) -> None:
        """One timer for all of a client's messages: one for each costs as much as sending it."""
        left = patience = self._rooms.limits.send_seconds
        while left > 0:
            await asyncio.sleep(left)
            since = self._sending_since
            left = patience if since is None else since + patience - time.monotonic()
        raise _Closing(TOO_SLOW, "This client stopped reading.")


async def _or_refusal(work: Awaitable[T]) -> T | Json:
    try:
        return await work
    except EXPECTED as error:
        reply = failure(error)
        if reply["error"]["code"] == "unauthorized":
            raise
        return reply


def _answers_a_throw(message: object) -> bool:
    """The whole table waits for these, so they never wait off a debt."""
    return isinstance(message, dict) and (
        message.get("do") == "nonce" or message.keys() == {"claim", "device"}
    )


def _take_ref(message: object) -> object:
    ref = message.pop("ref", None) if isinstance(message, dict) else None
    if ref is None or type(ref) is int or (type(ref) is str and len(ref) <= _REF_LENGTH):
        return ref
    raise Malformed(f"`ref` must be a whole number, or text of {_REF_LENGTH} characters at most.")
