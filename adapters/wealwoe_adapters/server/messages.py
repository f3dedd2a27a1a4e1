"""The protocol's commands and questions, on behalf of a token's holder."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from wealwoe.log import json_form
from wealwoe.log.json_form import Json
from wealwoe.log.store import Store, read_records
from wealwoe.questions import AskRecords
from wealwoe.slow_questions import SlowQuestion, only_reads
from wealwoe.state import State
from wealwoe.views import to_json
from wealwoe_adapters.server import bodies, claims, slow
from wealwoe_adapters.server.history import log_chunks
from wealwoe_adapters.server.replies import Denied
from wealwoe_adapters.server.room import Room
from wealwoe_adapters.server.rooms import Rooms
from wealwoe_adapters.server.sharing import Asker
from wealwoe_adapters.server.tokens import Holder

T = TypeVar("T")

SLOW_COST = 5  # what a slow request takes from its token's allowance
_HEARTBEAT = {"ask": "records", "limit": 0}  # what every page sends, to see that we are there


async def reply_to(rooms: Rooms, room: Room, holder: Holder, message: object) -> Json:
    """The protocol's reply, once the message is paid for. The server's own refusals are raised."""
    begun = await _begin(room, holder, message, brief=False)
    return await finish(rooms, room, holder, begun) if isinstance(begun, SlowQuestion) else begun


async def begin_live(room: Room, holder: Holder, message: object) -> Json | SlowQuestion:
    """A WebSocket also takes claims and gives receipts, and sends the state by itself."""
    if message == {"ask": "receipt"}:
        return to_json(bodies.ReceiptReply(receipt=await room.receipt(holder)))
    if not isinstance(message, dict) or "claim" not in message or "do" in message:
        return await _begin(room, holder, message, brief=True)
    claim = json_form.from_json(message, bodies.Claim, "A claim")
    await room.take_turn(
        lambda table: claims.grant(room.store, table.state, holder.seat, claim), holder.hash
    )
    return {"ok": True}


async def finish(rooms: Rooms, room: Room, holder: Holder, question: SlowQuestion) -> Json:
    rooms.requests.spend(holder.id, SLOW_COST - 1)
    after, count = question.span
    if only_reads(question):
        if not count:
            return question.answer()
        return await rooms.read(
            room, holder, lambda: question.answer(read_records(room.store, after, count))
        )
    if count:
        return await on_whole_log(rooms, room, holder, count, slow.answer, question)
    with _queued(rooms, room, holder):
        return await rooms.workers.run(Asker(room, holder.id), question.answer)


async def current_state(room: Room, holder: Holder) -> State:
    return await room.take_turn(lambda table: table.state, holder.hash)


async def on_whole_log(
    rooms: Rooms, room: Room, holder: Holder, seq: int, job: Callable[..., T], *args: object
) -> T:
    """Have a worker run a job on a copy of the log up to `seq`, which keeps memory flat."""
    with (
        _queued(rooms, room, holder),
        TemporaryDirectory(prefix="wealwoe-", ignore_cleanup_errors=True) as folder,
    ):
        path = Path(folder, "table.wwlog")
        await rooms.read(room, holder, lambda: _write_log(path, room.store, seq))
        return await rooms.workers.run(Asker(room, holder.id), job, path, *args)


def _write_log(path: Path, store: Store, seq: int) -> None:
    with path.open("wb") as file:
        file.writelines(log_chunks(store, seq))


async def _begin(room: Room, holder: Holder, message: object, brief: bool) -> Json | SlowQuestion:
    given = message if isinstance(message, dict) else {}  # a JSON string is not read twice
    if given == _HEARTBEAT and type(given["limit"]) is int and room.known_holder(holder.hash):
        return SlowQuestion(room.state, AskRecords(limit=0))
    return await room.take_turn(
        lambda _: room.dispatcher.begin(holder.seat, given, brief=brief),
        holder.hash,
        appends=brief and "do" in given,
    )


@contextmanager
def _queued(rooms: Rooms, room: Room, holder: Holder) -> Iterator[None]:
    """A full queue turns away only those who have their share of it."""
    most, own = rooms.limits.questions_per_table, room.questions[holder.id]
    if room.questions.total() >= most and own * len(room.questions) >= most:
        raise Denied("rate-limited", "Too many of your questions are waiting.", 1)
    room.questions[holder.id] += 1
    try:
        yield
    finally:
        room.questions -= Counter([holder.id])
