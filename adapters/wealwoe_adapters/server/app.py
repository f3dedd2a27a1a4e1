"""The ASGI app: its routes, its headers, and its start and end."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.types import Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from wealwoe.errors import Refused
from wealwoe.log.shapes import Malformed
from wealwoe.systems.registry import INSTALLED
from wealwoe.views import PROTOCOL
from wealwoe.views.replies import Done
from wealwoe.views.systems import systems_reply
from wealwoe_adapters.server import foundry, live, metrics, owlbear, routes
from wealwoe_adapters.server.access import Access
from wealwoe_adapters.server.bodies import Health
from wealwoe_adapters.server.limits import Limits
from wealwoe_adapters.server.pages import Pages
from wealwoe_adapters.server.replies import EXPECTED, Denied, failure
from wealwoe_adapters.server.rooms import Rooms
from wealwoe_adapters.server.visits import Endpoint, bearer, respond, serve
from wealwoe_adapters.stores import open_shelf
from wealwoe_adapters.stores.places import place_of

_HEADERS = {
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
    "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
}


def create_app(
    store: str,
    *,
    key: str | None = None,
    origins: Iterable[str] = (),
    limits: Limits | None = None,
    owlbear_sdk: str | os.PathLike[str] | None = None,
    public_url: str | None = None,
    metrics_key: str | None = None,
) -> "App":
    """An ASGI app that serves the tables of the store at a URL.

    Creating a table needs `key`; without one, it works only from this machine. `origins` are the
    other sites whose pages may call the app. `owlbear_sdk` is a bundle of Owlbear Rodeo's SDK, to
    replace the extension's own calls. `public_url` is where players reach the app, if a proxy hides
    that from it. `/metrics` needs `metrics_key`, or else `key`.
    """
    access = Access(key, origins, metrics_key=metrics_key, public_url=public_url)
    return App(store, access, limits or Limits(), owlbear_sdk)


class App:
    """An app that mounts this one passes `lifespan` on, so that it closes cleanly."""

    def __init__(
        self, store: str, access: Access, limits: Limits, sdk: str | os.PathLike[str] | None
    ) -> None:
        self._access, self._limits, self._extension = access, limits, owlbear.routes(access, sdk)
        self._shared = place_of(store).kind == "postgresql"
        self._rooms: Rooms | None = None
        self._url, self._shelf = store, open_shelf(store)
        self._shelf.watch(self._written_elsewhere)
        self._closed = False
        self._pages = Pages(access)
        starlette = Starlette(
            routes=self._routes(),
            lifespan=self.lifespan,
            exception_handlers={HTTPException: _no_such_route},
        )
        self._inner = CORSMiddleware(
            starlette,
            allow_origins=access.origins,
            allow_methods=("GET", "POST", "DELETE"),
            allow_headers=("authorization", "content-type"),
            expose_headers=("content-disposition", "retry-after"),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if moved := headers.get("location"):  # A proxy may have hidden our scheme and host.
                    headers["location"] = urlsplit(moved)._replace(scheme="", netloc="").geturl()
            await send(message)

        if scope["type"] != "lifespan":
            self._access.watch_for_proxy(HTTPConnection(scope))
            scope = self._access.public.place(scope) if self._access.public else scope
        await self._inner(scope, receive, send_with_headers if scope["type"] == "http" else send)

    @asynccontextmanager
    async def lifespan(self, app: object = None) -> AsyncIterator[None]:
        """On leaving, finish the writes under way, end the workers and close the store."""
        if self._closed:
            self._shelf, self._closed = await asyncio.to_thread(open_shelf, self._url), False
            self._shelf.watch(self._written_elsewhere)
        try:
            yield
        finally:
            if self._rooms:
                await self._rooms.close()
            self._rooms, self._closed = None, True
            await asyncio.to_thread(self._shelf.close)

    def _open_rooms(self) -> Rooms:
        """Made on first use, since a mounted app is not told when its host starts."""
        if self._rooms and self._rooms.loop.is_closed():  # test clients use a loop for each request
            self._rooms.release()
            self._rooms = None
        self._rooms = self._rooms or Rooms(self._shelf, self._limits, shared=self._shared)
        return self._rooms

    def _written_elsewhere(self, table_id: bytes) -> None:
        if rooms := self._rooms:
            rooms.written_elsewhere(table_id)

    def _routes(self) -> list[BaseRoute]:
        paths: dict[str, dict[str, Endpoint]] = {}
        for endpoint in routes.ENDPOINTS:
            paths.setdefault(endpoint.template, {})[endpoint.method] = endpoint
        return [
            *(
                self._guarded(path, partial(self._at_table, found), *found)
                for path, found in paths.items()
            ),
            WebSocketRoute("/tables/{table}/live", self._live),
            WebSocketRoute("/{path:path}", _no_such_socket),
            self._guarded("/tables", self._create_table, "POST"),
            self._guarded("/ready", self._ready, "GET"),
            self._guarded("/metrics", self._metrics, "GET"),
            Route("/health", self._health),
            Route("/systems", _systems),
            Route("/openapi.json", _openapi),
            Route("/schemas/{name}.json", _schema),
            Route("/", self._index),
            *foundry.routes(self._access),
            *self._extension,
            Mount("/static", self._pages),
        ]

    def _guarded(
        self, path: str, handler: Callable[[Request], Awaitable[Response]], *methods: str
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            began = time.perf_counter()
            try:
                self._access.check_origin(request)
                response = await handler(request)
            except EXPECTED as error:
                response = respond(failure(error))
                if response.status_code == 401:
                    response.headers["www-authenticate"] = "Bearer"
                if isinstance(error, Denied) and error.wait:
                    response.headers["retry-after"] = str(error.wait)
            except Exception:
                self._open_rooms().metrics.answered(path, 500, began)
                raise
            self._open_rooms().metrics.answered(path, response.status_code, began)
            return response

        return Route(path, endpoint, methods=methods)

    async def _at_table(self, endpoints: dict[str, Endpoint], request: Request) -> Response:
        endpoint = endpoints["GET" if request.method == "HEAD" else request.method]
        return await serve(self._open_rooms(), endpoint, request)

    async def _create_table(self, request: Request) -> Response:
        rooms = self._open_rooms()
        # Before the key is checked, so that guesses at it are slowed too.
        rooms.new_tables.spend(request.client and request.client.host)
        self._access.check_creator(request, bearer(request))
        return await routes.create_table(rooms, request)

    async def _live(self, socket: WebSocket) -> None:
        try:
            self._access.check_origin(socket)
        except Refused as error:
            await socket.accept()  # a page learns nothing from a refused handshake
            await live.close(socket, live.BAD_ORIGIN, error.message)
        else:
            await live.serve(self._open_rooms(), socket)

    async def _health(self, request: Request) -> Response:
        needs_key, public = self._access.needs_key(request), self._access.public
        url = str(public) if public else None
        return respond(Health(protocol=PROTOCOL, needs_key=needs_key, public_url=url))

    async def _ready(self, request: Request) -> Response:
        await self._open_rooms().check_store()
        return respond(Done())

    async def _metrics(self, request: Request) -> Response:
        rooms = self._open_rooms()
        rooms.scrapes.spend(request.client and request.client.host)  # so that guesses are slowed
        self._access.check_operator(bearer(request))
        return Response(rooms.metrics.text(), media_type=metrics.MEDIA_TYPE)

    async def _index(self, request: Request) -> Response:
        return await self._pages.get_response("index.html", request.scope)


def rooms_of(app: App) -> Rooms:
    """For another front end in the app's event loop."""
    return app._open_rooms()


def _openapi(request: Request) -> Response:
    from wealwoe_adapters.server.openapi import document

    mounted_at = request.scope.get("root_path") or "/"
    return _public(respond({**document(), "servers": [{"url": mounted_at}]}, 200))


def _systems(request: Request) -> Response:
    return _public(respond(systems_reply(INSTALLED)))


def _schema(request: Request) -> Response:
    from wealwoe_adapters.server.schemas import PUBLISHED, standalone

    if request.path_params["name"] not in PUBLISHED:
        raise HTTPException(404)
    return _public(respond(standalone(request.path_params["name"]), 200))


def _public(response: Response) -> Response:
    response.headers["access-control-allow-origin"] = "*"
    return response


async def _no_such_socket(socket: WebSocket) -> None:
    await socket.close()


def _no_such_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    cause: Exception = Malformed(f"{error.detail}. /openapi.json lists the routes.")
    if error.status_code == 404:
        cause = Denied("not-found", "There is nothing here. /openapi.json lists the routes.")
    response = respond(failure(cause), error.status_code)
    response.headers.update(error.headers or {})
    return response
