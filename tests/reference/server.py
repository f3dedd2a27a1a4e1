"""The page of the server: its routes, from the OpenAPI document, and its WebSocket."""

import asyncio
import re

import attrs
import httpx

from reference.markdown import about, blocks, listed, notes, prose, table
from wealwoe.views import replies as views
from wealwoe_adapters.server import (
    bodies,
    create_app,
    live,
    metrics,
    openapi,
    replies,
    routes,
    schemas,
)

_CLASSES = vars(bodies) | {cls.__name__: cls for cls in schemas.ANSWERS.values()}
_ELSEWHERE = {"Message": "a [message](protocol.md)", "Reply": "its reply", "Done": ""}


def page(objects):
    yield "# The server's API"
    yield (
        "The routes, WebSocket messages and metrics of `wealwoe serve`. "
        "[Embedding](../embedding.md) shows them in use, and [Hosting](../hosting.md) sets one up."
    )
    yield "## Routes"
    yield (
        "Send a seat's token, or the server's key, as `Authorization: Bearer TOKEN`. A route's "
        "cost counts against the token's [allowance](limits.md#a-server)."
    )
    yield table(("Route", "Needs", "Does", "Takes", "Gives"), _routes(objects))
    yield (
        "Anyone can also get the page at `/`, its scripts under `/static/`, OpenAPI 3.1 at "
        "`/openapi.json`, and at `/schemas/NAME.json` the JSON Schema of "
        f"{listed(schemas.PUBLISHED)}."
    )
    yield "## Refusals"
    yield "A refusal has [the protocol's form](protocol.md#errors), and one of these statuses."
    codes = {status: f"`{code}`" for code, status in replies._STATUS.items()}
    rows = ((n, codes.get(n, "any other"), prose(why)) for n, why in openapi._REFUSALS.items())
    yield table(("Status", "`code`", "When"), rows)
    yield from _websocket(objects)
    yield "## Metrics"
    yield from blocks(metrics.__doc__)
    yield table(("Metric", "Is"), _metrics())


def _routes(objects):
    own = {(route.method, route.template): route for route in routes.ENDPOINTS}
    for path, operations in openapi.document()["paths"].items():
        for method, operation in operations.items():
            route = own.get((method.upper(), path))
            security = operation.get("security", [{"token": []}])
            needs = "".join(name for scheme in security for name in scheme) or "nothing"
            does = prose(operation["summary"])
            takes = _content(objects, operation.get("requestBody", {}))
            if route and route.cost > 1:
                does += f" It costs {route.cost} requests."
            if route and attrs.fields(route.query):
                does, takes = f"{does} {about(route.query)}".strip(), objects.cell(route.query)
            gives = _content(objects, next(iter(operation["responses"].values())))
            yield f"`{method.upper()} {path}`", needs, does, takes, gives


def _content(objects, part):
    content = part.get("content", {})
    if "application/json" not in content:
        return listed(content)
    name = content["application/json"]["schema"]["$ref"].rpartition("/")[2]
    return _ELSEWHERE[name] if name in _ELSEWHERE else objects.link(_CLASSES[name])


def _websocket(objects):
    yield "## WebSocket"
    yield from blocks(live.serve.__doc__)
    sent = (objects.row(cls.__name__, cls) for cls in (bodies.Greeting, bodies.Claim))
    yield table(("The client sends a", "Meaning", "Fields"), ((n[1:-1], *row) for n, *row in sent))
    kinds = (bodies.Hello, views.RecordUpdate, views.StateUpdate, bodies.Presence, bodies.LiveReply)
    rows = (objects.row(attrs.fields(cls).type.default, cls, ["type"]) for cls in kinds)
    yield table(("The server sends the `type`", "Meaning", "Fields"), rows)
    rows = ((getattr(live, name), why) for name, why in notes(live).items())
    yield table(("Close code", "Meaning"), sorted(rows))
    yield from blocks(live.close.__doc__)


def _metrics():
    async def served():
        app = create_app("memory:", key="key")
        async with app.lifespan(app), httpx.AsyncClient(transport=httpx.ASGITransport(app)) as web:
            return await web.get(
                "http://localhost/metrics", headers={"Authorization": "Bearer key"}
            )

    text = asyncio.run(served()).raise_for_status().text
    found = re.findall(r"^# HELP (wealwoe_\w+)(?<!_created) (.*)", text, re.MULTILINE)
    return ((f"`{name}`", prose(meaning)) for name, meaning in found)
