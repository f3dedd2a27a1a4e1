"""The HTTP routes of tables. `ENDPOINTS` feeds both the router and the OpenAPI document."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeVar

from attrs import asdict
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response, StreamingResponse

from wealwoe import limits
from wealwoe.commands import Join, Link
from wealwoe.errors import Refused
from wealwoe.host.spelling import spelling
from wealwoe.log import json_form
from wealwoe.log.json_form import Json
from wealwoe.log.json_lines import record_to_line
from wealwoe.log.records import GENESIS, open_records
from wealwoe.log.shapes import Malformed
from wealwoe.log.store import Store
from wealwoe.protocol import parse_message
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe.views import View, to_text
from wealwoe.views.replies import Done
from wealwoe_adapters.extras import require
from wealwoe_adapters.server import bodies, messages, slow
from wealwoe_adapters.server.given import read_query, read_start
from wealwoe_adapters.server.history import log_name
from wealwoe_adapters.server.replies import Denied, dumps, status_of
from wealwoe_adapters.server.room import Room
from wealwoe_adapters.server.rooms import Rooms
from wealwoe_adapters.server.tokens import Holder, hash_of, new_token, require_room

T = TypeVar("T")
_CHAT_PAGE = 200


class Visit(NamedTuple):
    """A request whose token is good."""

    rooms: Rooms
    room: Room
    holder: Holder
    request: Request
    query: Any


class Endpoint(NamedTuple):
    """`body` and `reply` name schemas. `cost` is taken from the token's allowance."""

    method: str
    path: str
    handler: Callable[[Visit], Awaitable[Response]]
    reply: str
    body: str | None = None
    query: type = bodies.NoQuery
    status: int = 200
    cost: int = 1

    @property
    def template(self) -> str:
        return f"/tables/{{table}}/{self.path}".rstrip("/")


def respond(reply: View | Json, status: int | None = None) -> Response:
    if isinstance(reply, View):
        return Response(to_text(reply), status or 200, media_type="application/json")
    return Response(dumps(reply), status or status_of(reply), media_type="application/json")


def bearer(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


async def serve(rooms: Rooms, endpoint: Endpoint, request: Request) -> Response:
    async with rooms.visit(request.path_params["table"], bearer(request)) as (room, holder):
        rooms.requests.spend(holder.id, endpoint.cost)
        await rooms.sizes.admit(holder.id)
        query: Any = read_query(request.query_params.items(), endpoint.query)
        response = await endpoint.handler(Visit(rooms, room, holder, request, query))
        if not isinstance(response, StreamingResponse):
            rooms.sizes.charge(holder.id, len(response.body))
        return response


async def create_table(rooms: Rooms, request: Request) -> Response:
    """Open a table, and get its GM's token."""
    start = read_start(_object(await _body(rooms, request)))
    table, token = await rooms.create(start)
    return respond(bodies.TableMade(table=table, seat=start.by, token=token), 201)


async def delete_table(visit: Visit) -> Response:
    """GM: delete the table for good, with its log, its secrets and its tokens."""
    table = visit.request.path_params["table"]
    await _as_gm(visit, lambda _: visit.rooms.delete(table, visit.room), "delete this table")
    return respond(Done())


async def me(visit: Visit) -> Response:
    """Whose token this is."""
    role = visit.holder.role((await _state(visit)).gm)
    return respond(bodies.Me(seat=visit.holder.seat, role=role))


async def send_message(visit: Visit) -> Response:
    """Send a command or a question. `by` comes from the token."""
    message = await _body(visit.rooms, visit.request)
    return respond(await messages.reply_to(visit.rooms, visit.room, visit.holder, message))


async def create_token(visit: Visit) -> Response:
    """GM: make a token for a seat, or for a spectator."""
    await _as_gm(visit, lambda _: None)
    given = _object(await _body(visit.rooms, visit.request))
    new = json_form.from_json(given, bodies.NewToken, "A new token")
    token = None if new.token_hash else new_token()
    hashed = new.token_hash.hex() if new.token_hash else hash_of(token or "")
    tokens, limit = visit.room.tokens, visit.rooms.limits.tokens_per_table

    def job(table: Table) -> Holder:
        seat = new.seat and spelling(table.state, new.seat)
        require_room(tokens.holders(), seat, hashed, limit)  # before a seat is joined in vain
        state = table.state
        had_one = seat and (tokens.has_had(seat) or any(d.seat == seat for d in state.devices))
        if seat is not None and not state.seat(seat):
            try:
                table.send(Join(by=seat))
            except Refused:
                if not table.state.seat(seat):  # else another process has just joined it
                    raise
        if seat and had_one and seat != state.gm and hashed not in tokens.holders():
            table.send(Link(by=state.gm, seat=seat))  # first, so that no link goes unrecorded
        return tokens.add(seat, hashed, limit, table.state.seq)

    made = await _as_gm(visit, job)
    return respond(bodies.TokenMade(id=made.id, seat=made.seat, token=token), 201)


async def list_tokens(visit: Visit) -> Response:
    """GM: list the tokens that are good, oldest first."""
    holders = await _as_gm(visit, lambda _: visit.room.tokens.holders())
    tokens = tuple(
        bodies.ListedToken(id=h.id, seat=h.seat, made=h.made, own=h.id == visit.holder.id)
        for h in holders.values()
    )
    return respond(bodies.TokenList(tokens=tokens))


async def draw_qr_code(visit: Visit) -> Response:
    """A link as a QR code: its rows, in which 1 is dark, with no margin. The link is not kept."""
    given = _object(await _body(visit.rooms, visit.request))
    link = json_form.from_json(given, bodies.Link, "A link").link

    def draw() -> bodies.QrCode:
        code = require("segno", extra="server").make_qr(link.encode())
        return bodies.QrCode(rows=tuple("".join(map(str, row)) for row in code.matrix))

    return respond(await visit.rooms.read(visit.room, visit.holder, draw))


async def revoke_token(visit: Visit) -> Response:
    """GM: revoke a token, and close its sockets."""
    token_id = visit.request.path_params["id"]
    await _as_gm(visit, lambda table: visit.room.tokens.revoke(token_id, table.state.gm))
    return respond(Done())


async def read_records(visit: Visit) -> Response:
    """The records that follow record `after`, in the JSON Lines form."""
    question = {"ask": "records", "after": visit.query.after, "limit": visit.query.limit}
    return respond(await messages.reply_to(visit.rooms, visit.room, visit.holder, question))


async def read_state(visit: Visit) -> Response:
    """The public state after record `to`, or now, with that record's sentences."""
    read = partial(visit.room.history.state, visit.query.to, (await _state(visit)).seq)
    return respond(await visit.rooms.read(visit.room, visit.holder, read))


async def read_story(visit: Visit) -> Response:
    """The sentences of the records that follow record `after`."""
    read = partial(visit.room.history.story, visit.query, (await _state(visit)).seq)
    return respond(await visit.rooms.read(visit.room, visit.holder, read))


async def read_foundry_chat(visit: Visit) -> Response:
    """The chat messages of Foundry VTT that the records after record `after` make or change."""
    after = visit.query.after
    to = min(after + _CHAT_PAGE, (await _state(visit)).seq)

    def read() -> bodies.FoundryReply:
        from wealwoe_adapters.bridges import foundry_chat

        found = foundry_chat.changes(visit.room.history.steps, after, to) if after < to else {}
        changes = tuple(
            bodies.FoundryChange(
                roll=roll, message=None if data is None else dumps(data), settled=settled
            )
            for roll, (data, settled) in found.items()
        )
        return bodies.FoundryReply(seq=to, changes=changes)

    return respond(await visit.rooms.read(visit.room, visit.holder, read))


async def download_log(visit: Visit) -> Response:
    """The whole log, as a .wwlog file or as JSON Lines. It holds no token and no secret."""
    state, form = await _state(visit), visit.query.format
    chunks = (_line_chunks if form == "jsonl" else messages.log_chunks)(visit.room.store, state.seq)

    async def stream() -> AsyncIterator[bytes]:
        while chunk := await visit.rooms.read(visit.room, visit.holder, lambda: next(chunks, b"")):
            yield chunk
            await visit.rooms.sizes.pace(visit.holder.id, len(chunk))

    return StreamingResponse(
        stream(),
        media_type="application/jsonl" if form == "jsonl" else "application/octet-stream",
        headers={"content-disposition": f'attachment; filename="{log_name(state, form)}"'},
    )


async def get_receipt(visit: Visit) -> Response:
    """A signed line that pins the log as it is now."""
    return respond(bodies.ReceiptReply(receipt=await visit.room.receipt(visit.holder)))


async def get_report(visit: Visit) -> Response:
    """The dispute report of one roll, or of the whole log, as a page that stands alone."""
    state = await _state(visit)
    page, policy = await messages.on_whole_log(
        visit.rooms,
        visit.room,
        visit.holder,
        state.seq,
        slow.report,
        visit.query.roll,
        log_name(state, "wwlog"),
    )
    return HTMLResponse(page, headers={"content-security-policy": policy})


async def get_recap(visit: Visit) -> Response:
    """The recap of an evening, or of the time between two moments, as a page or a chat post."""
    state = await _state(visit)
    name = log_name(state, "wwlog")
    text, policy = await messages.on_whole_log(
        visit.rooms, visit.room, visit.holder, state.seq, slow.recap, asdict(visit.query), name
    )
    kind = f"text/{visit.query.format}"
    return Response(text, media_type=kind, headers={"content-security-policy": policy})


_SLOW = messages.SLOW_COST
ENDPOINTS = (
    Endpoint("DELETE", "", delete_table, "Done"),
    Endpoint("GET", "me", me, "Me"),
    Endpoint("POST", "messages", send_message, "Reply", body="Message"),
    Endpoint("POST", "tokens", create_token, "TokenMade", body="NewToken", status=201),
    Endpoint("GET", "tokens", list_tokens, "TokenList"),
    Endpoint("DELETE", "tokens/{id}", revoke_token, "Done"),
    Endpoint("POST", "qr", draw_qr_code, "QrCode", body="Link", cost=_SLOW),
    Endpoint("GET", "records", read_records, "RecordsReply", query=bodies.RecordsQuery),
    Endpoint("GET", "state", read_state, "PastState", query=bodies.StateQuery),
    Endpoint("GET", "story", read_story, "StoryReply", query=bodies.StoryQuery, cost=_SLOW),
    Endpoint("GET", "foundry", read_foundry_chat, "FoundryReply", query=bodies.FoundryQuery),
    Endpoint("GET", "log", download_log, "log", query=bodies.LogQuery, cost=_SLOW),
    Endpoint("GET", "receipt", get_receipt, "ReceiptReply"),
    Endpoint("GET", "report", get_report, "page", query=bodies.ReportQuery, cost=_SLOW),
    Endpoint("GET", "recap", get_recap, "page", query=bodies.RecapQuery, cost=_SLOW),
)


async def _state(visit: Visit) -> State:
    return await messages.current_state(visit.room, visit.holder)


async def _as_gm(
    visit: Visit, job: Callable[[Table], T], deed: str = "manage this table's tokens"
) -> T:
    def checked(table: Table) -> T:
        if visit.holder.seat != table.state.gm:
            raise Refused("not-allowed", f"Only the GM can {deed}.")
        return job(table)

    return await visit.room.take_turn(checked, visit.holder.hash)


async def _body(rooms: Rooms, request: Request) -> object:
    body = bytearray()
    try:
        async with asyncio.timeout(rooms.limits.receive_seconds):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.MESSAGE_BYTES:
                    raise Denied(
                        "too-large", f"A message can be {limits.MESSAGE_BYTES:,} bytes at most."
                    )
    except (TimeoutError, ClientDisconnect):
        raise Malformed("The request's body did not all arrive. Send it again.") from None
    return parse_message(bytes(body) or b"{}")


def _object(given: object) -> Json:
    if not isinstance(given, dict):
        raise Malformed(f"The body must be a JSON object, not {json_form.describe(given)}.")
    return given


def _line_chunks(store: Store, seq: int) -> Iterator[bytes]:
    after, previous = 0, GENESIS
    for page in messages.pages(store, seq):
        records = list(open_records(page, after, previous))
        yield "".join(f"{record_to_line(record)}\n" for record in records).encode()
        after, previous = records[-1].seq, records[-1].hash
