"""The HTTP routes of tables. `ENDPOINTS` feeds both the router and the OpenAPI document."""

from collections.abc import AsyncIterator
from functools import partial

from attrs import asdict
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from wealwoe.commands import Join, Link
from wealwoe.errors import Refused
from wealwoe.host.spelling import spelling
from wealwoe.log import json_form
from wealwoe.table import Table
from wealwoe.views.encoding import dumps
from wealwoe.views.replies import Done
from wealwoe_adapters.extras import require
from wealwoe_adapters.server import bodies, messages, slow
from wealwoe_adapters.server.given import read_start
from wealwoe_adapters.server.history import LOG_TYPES, log_chunks, log_name
from wealwoe_adapters.server.rooms import Rooms
from wealwoe_adapters.server.tokens import Holder, hash_of, new_token, require_room
from wealwoe_adapters.server.visits import Endpoint, Visit, read_body, read_object, respond

_CHAT_PAGE = 200


async def create_table(rooms: Rooms, request: Request) -> Response:
    """Open a table, and get its GM's token."""
    start = read_start(await read_object(rooms, request))
    table, token = await rooms.create(start)
    return respond(bodies.TableMade(table=table, seat=start.by, token=token), 201)


async def delete_table(visit: Visit) -> Response:
    """GM: delete the table for good, with its log, its secrets and its tokens."""
    table = visit.request.path_params["table"]
    await visit.as_gm(lambda _: visit.rooms.delete(table, visit.room), "delete this table")
    return respond(Done())


async def me(visit: Visit) -> Response:
    """Whose token this is."""
    role = visit.holder.role((await visit.state()).gm)
    return respond(bodies.Me(seat=visit.holder.seat, role=role))


async def send_message(visit: Visit) -> Response:
    """Send a command or a question. `by` comes from the token."""
    message = await read_body(visit.rooms, visit.request)
    return await visit.reply_to(message)


async def create_token(visit: Visit) -> Response:
    """GM: make a token for a seat, or for a spectator."""
    await visit.as_gm(lambda _: None)
    given = await read_object(visit.rooms, visit.request)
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

    made = await visit.as_gm(job)
    return respond(bodies.TokenMade(id=made.id, seat=made.seat, token=token), 201)


async def list_tokens(visit: Visit) -> Response:
    """GM: list the tokens that are good, oldest first."""
    holders = await visit.as_gm(lambda _: visit.room.tokens.holders())
    tokens = tuple(
        bodies.ListedToken(id=h.id, seat=h.seat, made=h.made, own=h.id == visit.holder.id)
        for h in holders.values()
    )
    return respond(bodies.TokenList(tokens=tokens))


async def draw_qr_code(visit: Visit) -> Response:
    """A link as a QR code: its rows, in which 1 is dark, with no margin. The link is not kept."""
    given = await read_object(visit.rooms, visit.request)
    link = json_form.from_json(given, bodies.Link, "A link").link

    def draw() -> bodies.QrCode:
        code = require("segno", extra="server").make_qr(link.encode())
        return bodies.QrCode(rows=tuple("".join(map(str, row)) for row in code.matrix))

    return respond(await visit.read(draw))


async def revoke_token(visit: Visit) -> Response:
    """GM: revoke a token, and close its sockets."""
    token_id = visit.request.path_params["id"]
    await visit.as_gm(lambda table: visit.room.tokens.revoke(token_id, table.state.gm))
    return respond(Done())


async def read_records(visit: Visit) -> Response:
    """The records that follow record `after`, in the JSON Lines form."""
    question = {"ask": "records", "after": visit.query.after, "limit": visit.query.limit}
    return await visit.reply_to(question)


async def read_state(visit: Visit) -> Response:
    """The public state after record `to`, or now, with that record's sentences."""
    read = partial(visit.room.history.state, visit.query.to, (await visit.state()).seq)
    return respond(await visit.read(read))


async def read_story(visit: Visit) -> Response:
    """The sentences of the records that follow record `after`."""
    read = partial(visit.room.history.story, visit.query, (await visit.state()).seq)
    return respond(await visit.read(read))


async def read_foundry_chat(visit: Visit) -> Response:
    """The chat messages of Foundry VTT that the records after record `after` make or change."""
    after = visit.query.after
    to = min(after + _CHAT_PAGE, (await visit.state()).seq)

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

    return respond(await visit.read(read))


async def download_log(visit: Visit) -> Response:
    """The whole log, as a .wwlog file or as JSON Lines. It holds no token and no secret."""
    state, form = await visit.state(), visit.query.format
    chunks = log_chunks(visit.room.store, state.seq, form)

    async def stream() -> AsyncIterator[bytes]:
        while chunk := await visit.read(lambda: next(chunks, b"")):
            yield chunk
            await visit.rooms.sizes.pace(visit.holder.id, len(chunk))

    return StreamingResponse(
        stream(),
        media_type=LOG_TYPES[form],
        headers={"content-disposition": f'attachment; filename="{log_name(state, form)}"'},
    )


async def get_receipt(visit: Visit) -> Response:
    """A signed line that pins the log as it is now."""
    return respond(bodies.ReceiptReply(receipt=await visit.room.receipt(visit.holder)))


async def get_report(visit: Visit) -> Response:
    """The dispute report of one roll, or of the whole log, as a page that stands alone."""
    return await visit.page("text/html", slow.report, visit.query.roll)


async def get_recap(visit: Visit) -> Response:
    """The recap of an evening, or of the time between two moments, as a page or a chat post."""
    return await visit.page(f"text/{visit.query.format}", slow.recap, asdict(visit.query))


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
