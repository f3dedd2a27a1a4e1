"""A stand-in for Foundry VTT's server: one world, with one module installed from its zip."""

import io
import json
import zipfile
from contextlib import suppress
from mimetypes import guess_type
from pathlib import Path

from starlette.applications import Starlette
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocketDisconnect

SCRIPT = Path(__file__).parents[1] / "foundry" / "stand_in.js"
ROLES = {"Gail": "GAMEMASTER", "Gus": "GAMEMASTER", "Ann": "PLAYER", "Bo": "PLAYER"}
# Styles of the kind that Foundry has, which must not reach the table.
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Stand-in</title>
<link rel="icon" href="data:,">
<style>
  body { user-select: none; color: red; font: 11px serif; text-shadow: 0 0 4px red; }
  button { width: 100%; text-transform: uppercase; }
  .application { position: fixed; top: 60px; right: 9px; display: flex; flex-direction: column; }
  .window-content { flex: 1; display: flex; flex-direction: column; padding: 1em; overflow: hidden }
</style>
<ol id="log"></ol><input id="chat" aria-label="Chat" disabled>
<script type="module" src="/stand_in.js"></script>"""


class World:
    """`heard` is all that any page sent. `created` counts an id that is used twice, twice."""

    def __init__(self):
        self.pages = {}
        self.reset()
        self.app = Starlette(
            routes=[
                Route("/game", lambda _: HTMLResponse(PAGE)),
                Route("/stand_in.js", lambda _: _file(SCRIPT.name, SCRIPT.read_bytes())),
                Route("/modules/wealwoe/{path:path}", self._module_file),
                WebSocketRoute("/socket", self._socket),
            ]
        )

    def reset(self):
        self.settings, self.messages, self.created, self.heard = {}, {}, [], []

    def install(self, zipped):
        with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}

    def _module_file(self, request):
        name = request.path_params["path"]
        return _file(name, self.files[name])

    async def _socket(self, socket):
        user = socket.query_params["user"]
        await socket.accept()
        self.pages[socket] = user
        world = {"roles": ROLES, "active": [*self.pages.values()], "settings": self.settings}
        module = json.loads(self.files["module.json"])
        await socket.send_json({"op": "world", "messages": self.messages, "module": module} | world)
        await self._tell({"op": "presence", "user": user, "active": True}, but=socket)
        async for message in socket.iter_json():
            self.heard.append(json.dumps(message))
            self._do(message)
            await self._tell(message | {"user": user}, but=message["op"] == "emit" and socket)
        del self.pages[socket]
        await self._tell({"op": "presence", "user": user, "active": user in self.pages.values()})

    def _do(self, message):
        match message:
            case {"op": "setting", "key": key, "value": value}:
                self.settings[key] = value
            case {"op": "create", "data": data}:
                self.messages[data["_id"]] = data
                self.created.append(data["flags"]["wealwoe"]["roll"])
            case {"op": "update", "id": name, "data": data}:
                message["data"] = self.messages[name] = _merged(self.messages[name], data)
            case {"op": "delete", "id": name}:
                del self.messages[name]

    async def _tell(self, message, but=None):
        for socket in [page for page in self.pages if page is not but]:
            with suppress(WebSocketDisconnect, RuntimeError):
                await socket.send_json(message)


def _file(name, content):
    return Response(content, media_type=guess_type(name)[0])


def _merged(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}
