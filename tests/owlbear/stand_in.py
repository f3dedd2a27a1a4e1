"""A stand-in for Owlbear Rodeo: a parent window, and rooms that answer what the SDK posts."""

import secrets
from collections import defaultdict
from contextlib import suppress

from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocketDisconnect

# Owlbear does not publish its sandbox, so this is the least that an extension could run in.
SANDBOX = "allow-scripts allow-same-origin"

# It passes on all that the frames post. `act` makes a call as its user could, from a console.
# A closed popover is unloaded, which is harder on it than being hidden.
PARENT = """<!doctype html>
<link rel="icon" href="data:,">
<body style="background: #445">
<script type="module">
  const query = new URLSearchParams(location.search);
  const { room, user, server, sandbox, closed } = Object.fromEntries(query);
  const manifest = await (await fetch(`${server}/owlbear/manifest.json`)).json();
  const socket = new WebSocket(`ws://${location.host}/${room}/${user}`);
  await new Promise((resolve) => (socket.onopen = resolve));
  const { origin } = new URL(server);
  const frameOf = (name) => document.querySelector(`[name=${name}]`);
  const post = (name, message) => frameOf(name)?.contentWindow.postMessage(message, origin);
  const load = (name, path, looks) => {
    const src = `${origin}${path}?obrref=${btoa(`${location.origin} ${room}`)}`;
    const frame = Object.assign(document.createElement("iframe"), { name, sandbox, src, ...looks });
    frame.onload = () => post(name, { id: "OBR_READY", data: { ref: name, userId: user } });
    document.body.append(frame);
  };
  socket.onmessage = ({ data }) => post(...JSON.parse(data));
  onmessage = ({ data }) => socket.send(JSON.stringify(data));
  window.act = (id, data) => socket.send(JSON.stringify({ id, data, ref: "console" }));
  const { popover, width, height } = manifest.action;
  window.openPopover = () => load("popover", popover, { width, height, style: "border: none" });
  window.closePopover = () => frameOf("popover").remove();
  if (!closed) openPopover();
  load("background", manifest.background_url, { hidden: true });
</script>
"""


class Room:
    """`traffic` is every message that any frame has posted. `refused` has a reason by call."""

    def __init__(self):
        self.id = secrets.token_hex(6)
        self.metadata, self.traffic, self.users, self.badges = {}, [], {}, {}
        self.notifications = defaultdict(list)
        self.refused, self._here = {}, {}

    def add_user(self, name, role):
        user = secrets.token_hex(6)
        self.users[user] = {"id": user, "name": name, "role": role}
        return user

    def said(self, say):
        sent = [m["data"]["data"] for m in self.traffic if m["id"] == "OBR_BROADCAST_SEND_MESSAGE"]
        return [data for data in sent if isinstance(data, dict) and data.get("say") == say]

    async def host(self, socket, user):
        await socket.accept()
        connection = secrets.token_hex(6)
        self._here[connection] = socket, user, set()
        await self._party_changed()
        try:
            async for message in socket.iter_json():
                self.traffic.append(message)
                call, ref = message["id"], message["ref"]
                if call in self.refused:
                    outcome, data = "ERROR", {"error": {"message": self.refused[call]}}
                else:
                    outcome = "RESPONSE"
                    data = await self._answer(connection, ref, call, message["data"])
                if nonce := message.get("nonce"):
                    await _post((socket, ref), f"{call}_{outcome}{nonce}", data or {})
        finally:
            del self._here[connection]
            await self._party_changed()

    async def _answer(self, connection, ref, call, data):
        _, user, subscribed = self._here[connection]
        match call.removeprefix("OBR_"):
            case "BROADCAST_SUBSCRIBE":
                subscribed.add((ref, data["channel"]))
            case "ROOM_METADATA_SUBSCRIBE" | "PARTY_SUBSCRIBE" | "PLAYER_SUBSCRIBE":
                subscribed.add((ref, call))
            case "PLAYER_GET_ROLE" | "PLAYER_GET_NAME" | "PLAYER_GET_CONNECTION_ID":
                return self.users[user] | {"connectionId": connection}
            case "PARTY_GET_PLAYERS":
                return self._party(connection)
            case "ROOM_GET_METADATA":
                return {"metadata": self.metadata}
            case "ROOM_SET_METADATA":
                self.metadata |= data["update"]
                for _, other in self._listening("OBR_ROOM_METADATA_SUBSCRIBE"):
                    changed = {"metadata": self.metadata}
                    await _post(other, "OBR_ROOM_METADATA_EVENT_CHANGE", changed)
            case "BROADCAST_SEND_MESSAGE":
                event = {"data": data["data"], "connectionId": connection}
                for hearer, other in self._listening(data["channel"]):
                    if hearer != connection or data.get("options") == {"destination": "ALL"}:
                        await _post(other, f"OBR_BROADCAST_MESSAGE_{data['channel']}", event)
            case "NOTIFICATION_SHOW":
                self.notifications[user].append(data["message"])
            case "ACTION_SET_BADGE_TEXT":
                self.badges[user] = data.get("badgeText")
            case "CHANGE_ROLE":  # the stand-in's own: Owlbear does this in its menus
                self.users[user] |= data
                for hearer, frame in self._listening("OBR_PLAYER_SUBSCRIBE"):
                    if hearer == connection:
                        await _post(frame, "OBR_PLAYER_EVENT_CHANGE", {"player": self.users[user]})
                await self._party_changed()
            case _:
                raise AssertionError(f"The stand-in does not know {call}.")
        return None

    def _listening(self, topic):
        return [
            (key, (socket, ref))
            for key, (socket, _, heard) in self._here.items()
            for ref, wanted in heard
            if wanted == topic
        ]

    def _party(self, of):
        here = [
            self.users[user] | {"connectionId": key} for key, (_, user, _) in self._here.items()
        ]
        return {"players": [player for player in here if player["connectionId"] != of]}

    async def _party_changed(self):
        for connection, frame in self._listening("OBR_PARTY_SUBSCRIBE"):
            await _post(frame, "OBR_PARTY_EVENT_CHANGE", self._party(connection))


async def _post(frame, name, data):
    socket, ref = frame
    with suppress(WebSocketDisconnect, RuntimeError):
        await socket.send_json([ref, {"id": name, "data": data}])


class StandIn:
    def __init__(self):
        self._rooms = {}
        self.app = Starlette(
            routes=[
                Route("/", lambda request: HTMLResponse(PARENT)),
                WebSocketRoute("/{room}/{user}", self._host),
            ]
        )

    def new_room(self):
        room = Room()
        self._rooms[room.id] = room
        return room

    async def _host(self, socket):
        await self._rooms[socket.path_params["room"]].host(socket, socket.path_params["user"])
