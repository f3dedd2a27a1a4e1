"""The OpenAPI document, made from the table of routes and from the schemas."""

import inspect
import json
from functools import cache

from wealwoe.field_types import TableId
from wealwoe.log.json_form import Json
from wealwoe.log.shapes import fields_of
from wealwoe.views import PROTOCOL
from wealwoe_adapters.server import routes
from wealwoe_adapters.server.classes import ref
from wealwoe_adapters.server.schemas import definitions, needed_by
from wealwoe_adapters.server.visits import Endpoint

_ABOUT = (
    "Tables of dice, kept as logs. To follow one live, open a WebSocket at /tables/{table}/live "
    "and send a `Greeting`; each message that comes back is a `LiveMessage`. "
    "Ignore events, fields, phases and error codes that you do not know."
)
_REFUSALS = {
    400: "The request is malformed.",
    401: "The token or key is missing, wrong, revoked or another table's, or the table is gone.",
    403: "It is not this seat's to do, or the page's origin is not allowed.",
    404: "There is no such route, token or record.",
    409: "The game refuses it as things stand.",
    413: "The message is too large, or the question too hard.",
    429: "Too many requests. `Retry-After` says how long to wait.",
    503: "The store is out of reach, or the server is full. Send it again with the same `id`.",
}
_NOT_JSON: dict[str, Json] = {
    "log": {"application/octet-stream": {}, "application/jsonl": {}},
    "page": {"text/html": {}},
    "text": {"text/plain": {}},
}


@cache
def document() -> Json:
    health = {
        "operationId": "health",
        "summary": "Whether the server is up.",
        "security": [],
        "responses": {"200": _response("It is.", "Health")},
    }
    systems = {
        "operationId": "systems",
        "summary": "The systems that are installed, and the rules that a table can start with.",
        "security": [],
        "responses": {"200": _response("Here.", "SystemsReply")},
    }
    ready = {
        "operationId": "ready",
        "summary": "Whether the server can use its store.",
        "security": [],
        "responses": {"200": _response("It can.", "Done"), **_refusals(403, 503)},
    }
    metrics = {
        "operationId": "metrics",
        "summary": "This process's figures, for Prometheus. A metrics key, if set, is the key.",
        "security": [{"key": []}],
        "responses": {"200": _response("Here.", "text"), **_refusals(401, 403, 429)},
    }
    create = _operation(routes.create_table, "TableMade", "NewTable", 201)
    paths: dict[str, Json] = {
        "/health": {"get": health},
        "/systems": {"get": systems},
        "/ready": {"get": ready},
        "/metrics": {"get": metrics},
        "/tables": {"post": create | {"security": [{"key": []}, {}]}},
    }
    for route in routes.ENDPOINTS:
        operation = _operation(route.handler, route.reply, route.body, route.status)
        operation["parameters"] = _parameters(route)
        paths.setdefault(route.template, {})[route.method.lower()] = operation
    bearer = {"type": "http", "scheme": "bearer"}
    whole = {
        "openapi": "3.1.0",
        "info": {"title": "wealwoe", "version": str(PROTOCOL), "description": _ABOUT},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": needed_by({"roots": [paths, ref("Greeting"), ref("LiveMessage")]}),
            "responses": {str(n): _response(about, "Refusal") for n, about in _REFUSALS.items()},
            "securitySchemes": {
                "token": bearer | {"description": "A seat's or a spectator's token."},
                "key": bearer | {"description": "The server's key, if /health says it needs one."},
            },
        },
    }
    moved: Json = json.loads(json.dumps(whole).replace('"#/$defs/', '"#/components/schemas/'))
    return moved


def _operation(handler: object, reply: str, body: str | None, status: int) -> Json:
    assert inspect.isfunction(handler)
    operation: Json = {
        "operationId": handler.__name__,
        "summary": inspect.getdoc(handler) or "",
        "responses": {str(status): _response("Done.", reply), **_refusals(*_REFUSALS)},
    }
    if body:
        may_be_empty = definitions()[body].get("required") == []
        operation["requestBody"] = {"required": not may_be_empty, "content": _content(body)}
    return operation


def _refusals(*statuses: int) -> Json:
    return {str(n): {"$ref": f"#/components/responses/{n}"} for n in statuses}


def _parameters(route: Endpoint) -> list[Json]:
    known = definitions()
    in_path = {"table": known.of(TableId)} | ({"id": known.of(str)} if "{id}" in route.path else {})
    return [
        *({"name": k, "in": "path", "required": True, "schema": v} for k, v in in_path.items()),
        *(
            {
                "name": f.key,
                "in": "query",
                "schema": known.of_shape(f.shape._replace(optional=False)),
            }
            for f in fields_of(route.query)
        ),
    ]


def _response(about: str, schema: str) -> Json:
    return {"description": about, "content": _content(schema)}


def _content(schema: str) -> Json:
    return _NOT_JSON.get(schema) or {"application/json": {"schema": ref(schema)}}
