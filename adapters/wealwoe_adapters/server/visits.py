"""A request to a table: its token, its allowance, its body and its reply."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.log import json_form
from wealwoe.log.json_form import Json
from wealwoe.log.shapes import Malformed
from wealwoe.protocol import parse_message
from wealwoe.state import State
from wealwoe.table import Table
from wealwoe.views import View, to_text
from wealwoe.views.encoding import dumps
from wealwoe_adapters.server import bodies, messages
from wealwoe_adapters.server.given import read_query
from wealwoe_adapters.server.history import log_name
from wealwoe_adapters.server.replies import Denied, status_of
from wealwoe_adapters.server.room import Room
from wealwoe_adapters.server.rooms import Rooms
from wealwoe_adapters.server.tokens import Holder

T = TypeVar("T")


class Visit(NamedTuple):
    """A request whose token is good."""

    rooms: Rooms
    room: Room
    holder: Holder
    request: Request
    query: Any

    async def state(self) -> State:
        return await messages.current_state(self.room, self.holder)

    async def as_gm(self, job: Callable[[Table], T], deed: str = "manage this table's tokens") -> T:
        def checked(table: Table) -> T:
            if self.holder.seat != table.state.gm:
                raise Refused("not-allowed", f"Only the GM can {deed}.")
            return job(table)

        return await self.room.take_turn(checked, self.holder.hash)

    async def read(self, job: Callable[[], T]) -> T:
        return await self.rooms.read(self.room, self.holder, job)

    async def reply_to(self, message: object) -> Response:
        return respond(await messages.reply_to(self.rooms, self.room, self.holder, message))

    async def page(
        self, kind: str, job: Callable[[Path, Any, str], tuple[str, str]], asked: object
    ) -> Response:
        """What a worker makes of the whole log, sent with the policy that it needs."""
        state = await self.state()
        text, policy = await messages.on_whole_log(
            self.rooms, self.room, self.holder, state.seq, job, asked, log_name(state, "wwlog")
        )
        return Response(text, media_type=kind, headers={"content-security-policy": policy})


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


async def read_body(rooms: Rooms, request: Request) -> object:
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


async def read_object(rooms: Rooms, request: Request) -> Json:
    if not isinstance(given := await read_body(rooms, request), dict):
        raise Malformed(f"The body must be a JSON object, not {json_form.describe(given)}.")
    return given
