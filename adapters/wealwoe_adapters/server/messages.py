"""The protocol's commands and questions, on behalf of a token's holder."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from wealwoe import questions as q
from wealwoe.errors import Refused
from wealwoe.log import frames, json_form
from wealwoe.log.json_form import Json
from wealwoe.log.json_lines import record_to_json
from wealwoe.log.records import Entry
from wealwoe.log.store import Store, read_records
from wealwoe.protocol import answer
from wealwoe.state import State
from wealwoe_adapters.server import bodies, claims, slow
from wealwoe_adapters.server.replies import Denied
from wealwoe_adapters.server.room import Room
from wealwoe_adapters.server.rooms import Rooms
from wealwoe_adapters.server.tokens import Holder

T = TypeVar("T")

SLOW_COST = 5  # what a slow request takes from its token's allowance
_SLOW_QUESTIONS = ("records", "roll", "odds", "advice")
_PAGE = 1000


def is_slow(message: object) -> bool:
    return (
        isinstance(message, dict) and "do" not in message and message.get("ask") in _SLOW_QUESTIONS
    )


async def reply_to(rooms: Rooms, room: Room, holder: Holder, message: object) -> Json:
    """The protocol's reply, once the message is paid for. The server's own refusals are raised."""
    message = _signed(message, holder)
    if is_slow(message):
        rooms.requests.spend(holder.id, SLOW_COST - 1)
        return {"ok": True, **await _answer_slowly(rooms, room, holder, message)}
    return await room.take_turn(lambda table: answer(table, message), holder.hash)


async def reply_live(rooms: Rooms, room: Room, holder: Holder, message: object) -> Json:
    """The same on a WebSocket, which also takes claims, and sends the state by itself."""
    if isinstance(message, dict) and "do" in message:
        command = json_form.command_from_json(_signed(message, holder))
        record = await room.take_turn(lambda table: table.send(command), holder.hash, appends=True)
        events = [json_form.to_json(event) for event in record.events]
        return {"ok": True, "seq": record.seq, "hash": record.hash.hex(), "events": events}
    if isinstance(message, dict) and "claim" in message:
        claim = json_form.from_json(message, bodies.Claim, "A claim")
        await room.take_turn(
            lambda table: claims.grant(room.store, table.state, holder.seat, claim), holder.hash
        )
        return {"ok": True}
    return await reply_to(rooms, room, holder, message)


async def current_state(room: Room, holder: Holder) -> State:
    return await room.take_turn(lambda table: table.state, holder.hash)


async def on_whole_log(
    rooms: Rooms, room: Room, seq: int, job: Callable[..., T], *args: object
) -> T:
    """Have a worker run a job on a copy of the log up to `seq`, which keeps memory flat."""
    async with _thinking(rooms, room):
        with TemporaryDirectory(prefix="wealwoe-", ignore_cleanup_errors=True) as folder:
            path = Path(folder, "table.wwlog")
            await rooms.read(lambda: _write_log(path, room.store, seq))
            return await rooms.workers.run(job, path, *args)


async def read_past(rooms: Rooms, room: Room, job: Callable[[], T]) -> T:
    """A table's long reads go one at a time, which leaves threads for the other tables."""
    async with room.reading:
        return await rooms.read(job)


def pages(store: Store, seq: int) -> Iterator[list[Entry]]:
    for after in range(0, seq, _PAGE):
        yield list(store.read(after, min(_PAGE, seq - after)))


def log_chunks(store: Store, seq: int) -> Iterator[bytes]:
    """The log up to `seq`, as a .wwlog file."""
    yield frames.HEADER
    for page in pages(store, seq):
        yield b"".join(frames.frame(body, hashed) for _, body, hashed in page)


def _write_log(path: Path, store: Store, seq: int) -> None:
    with path.open("wb") as file:
        file.writelines(log_chunks(store, seq))


def _signed(message: object, holder: Holder) -> object:
    """The message with the token's seat as `by`. The protocol refuses what is not a message."""
    if not isinstance(message, dict) or not ("do" in message or "ask" in message):
        return {}
    if message.get("by") not in (None, holder.seat):
        who = "a spectator's" if holder.seat is None else f"for the seat {holder.seat}"
        raise Refused("not-allowed", f"This token is {who}. Leave out `by`.")
    if holder.seat is None and ("do" in message or message["ask"] in ("legal", "advice")):
        raise Refused("not-allowed", "A spectator can only watch. Ask the GM for a seat.")
    if message.get("do") == "declare-key":
        raise Refused("not-allowed", "The server signs this table's receipts, with its own key.")
    return {**message, "by": holder.seat}


async def _answer_slowly(rooms: Rooms, room: Room, holder: Holder, message: object) -> Json:
    question = json_form.tagged_from_json(message, "ask", q.QUESTIONS, "question")
    state = await current_state(room, holder)
    if isinstance(question, q.AskRecords):
        count = max(0, min(question.limit, state.seq - question.after))
        after = min(question.after, state.seq)

        def read() -> list[Json]:
            return [record_to_json(record) for record in read_records(room.store, after, count)]

        return {"seq": state.seq, "records": await read_past(rooms, room, read)}
    if isinstance(question, q.AskRoll):
        return await on_whole_log(rooms, room, state.seq, slow.roll, question.roll)
    async with _thinking(rooms, room):
        return await rooms.workers.run(slow.chances, state, question)


@asynccontextmanager
async def _thinking(rooms: Rooms, room: Room) -> AsyncIterator[None]:
    """A table has one worker at a time, which leaves the rest to the other tables."""
    if room.questions >= rooms.limits.questions_per_table:
        raise Denied("rate-limited", "Too many questions are waiting at this table.", 1)
    room.questions += 1
    try:
        async with room.thinking:
            yield
    finally:
        room.questions -= 1
