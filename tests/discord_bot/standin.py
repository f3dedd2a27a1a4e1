"""Discord's gateway and REST API on this machine, and members who use the bot through them.

It refuses what Discord documents that it refuses, and lists in `faults` whatever a good bot
would never have sent. A route's rate limit is our own, since Discord publishes none: it gives
each in headers, as this does.
"""

import asyncio
import itertools
import json
import threading
import time
from dataclasses import dataclass, field

import discord
from aiohttp import WSMsgType, web

from discord_bot import documented
from discord_bot.offline import HERE

TOKEN = "MTAw.stand-in.n0t-a-real-t0ken"
APP, GUILD, CHANNEL = "100", "200", "300"
BOT = {"id": APP, "username": "dice", "discriminator": "0", "avatar": None, "bot": True}
PATIENCE = 60
_PRIVILEGED = 1 << 1 | 1 << 8 | 1 << 15
_LONG_AGO = "2020-01-01T00:00:00+00:00"


def until(found):
    deadline = time.monotonic() + PATIENCE
    while not (value := found()):
        assert time.monotonic() < deadline, "This never came about."
        time.sleep(0.005)
    return value


class Refusal(Exception):
    def __init__(self, status, code, text):
        self.reply = _json({"code": code, "message": text}, status)


def _json(value, status=200):
    # discord.py reads JSON only under exactly this type, and heeds only a 429 that has a Via.
    headers = {"Content-Type": "application/json", "Via": "1.1 google"}
    return web.Response(body=json.dumps(value).encode(), status=status, headers=headers)


@dataclass(eq=False)
class Message:
    id: str
    channel: str
    only_for: str | None = None
    text: str = ""
    rows: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    loading: bool = False
    deleted: bool = False
    edits: int = 0
    flags: int = 0

    @property
    def buttons(self):
        return {b["label"]: b["custom_id"] for row in self.rows for b in row["components"]}

    def take(self, body, files):
        self.text = body.get("content", self.text).strip()
        self.flags = body.get("flags", self.flags)
        self.rows, self.files, self.loading = body.get("components", self.rows), files, False

    def payload(self):
        flags = documented.EPHEMERAL if self.only_for else 0
        return {"id": self.id, "channel_id": self.channel, "type": 0, "author": BOT} | {
            "content": self.text,
            "components": self.rows,
            "flags": flags,
        }


@dataclass(eq=False)
class Interaction:
    payload: dict
    user: str
    sent: float = field(default_factory=time.monotonic)
    acknowledged: bool = False
    original: Message | None = None
    answers: list = field(default_factory=list)
    choices: list | None = None

    @property
    def text(self):
        return "\n".join(each.text for each in self.answers if not each.deleted)

    def answered(self):
        """A press that works has no answer, so wait for its message to change instead."""
        until(lambda: self.answers and (self.answers[0].deleted or not self.answers[0].loading))
        return self


class Discord:
    def __init__(self):
        self.messages, self.interactions, self.commands = {}, {}, {}
        self.faults = []
        self.window, self.heartbeat_ms, self.heartbeats, self.limited = 0.1, 41_250, 0, 0
        self.app_permissions = discord.Permissions.text().value | 1 << 10
        self.file_bytes = documented.FILE_BYTES
        self.forbidden, self.archived, self.threads = set(), set(), set()
        self.filtered = []  # words for which a message is blocked
        self.endpoint_url = None
        self.surprises = []  # the next requests to a channel get these, whatever their bucket says
        self.hold = None  # "before" or "after" doing them, requests to a channel go unanswered
        self.down, self.per_second, self._recent = False, documented.REQUESTS_PER_SECOND, []
        self.held = self.sessions = self.resumes = 0
        self._nonces, self._buckets, self._socket, self._seq = {}, {}, None, 0
        self._ids = itertools.count(int(time.time() * 1000 - 1_420_070_400_000) << 22)

    def __enter__(self):
        app = web.Application(middlewares=[self._guard], client_max_size=2 * self.file_bytes)
        one, hook = "/api/v10/channels/{channel}/messages", "/api/v10/webhooks/100/{token}"
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/api/v10/users/@me", self._me),
                web.get("/api/v10/oauth2/applications/@me", self._application),
                web.put("/api/v10/applications/100/commands", self._declare),
                web.post(one, self._create),
                web.patch(one + "/{message}", self._edit),
                web.post("/api/v10/interactions/{id}/{token}/callback", self._callback),
                web.post(hook, self._follow_up),
                web.patch(hook + "/messages/@original", self._original),
                web.delete(hook + "/messages/@original", self._original),
            ]
        )
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

        async def start():
            self._runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
            await self._runner.setup()
            await web.TCPSite(self._runner, HERE, 0).start()
            return self._runner.addresses[0][1]

        self.port = self._run(start())
        return self

    def __exit__(self, *_):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def member(self, username, nick=None, **more):
        return Member(self, str(next(self._ids)), username, nick, **more)

    def shown(self, channel=CHANNEL):
        """What everyone in a channel sees."""
        every = list(self.messages.values())
        return [m for m in every if m.channel == channel and not (m.only_for or m.deleted)]

    def find(self, text, channel=CHANNEL):
        """The one message that comes to have this text."""
        (found,) = until(lambda: [each for each in self.shown(channel) if text in each.text])
        return found

    def deliver(self, interaction):
        self.interactions[interaction.payload["token"]] = interaction
        self._run(self._dispatch("INTERACTION_CREATE", interaction.payload))
        return interaction

    def ask_to_reconnect(self):
        self._run(self._socket.send_json({"op": 7, "d": None}))

    def throttle(self, seconds):
        """As if the global rate limit were used up for so long."""
        self._recent = [time.monotonic() + seconds - 1] * self.per_second

    def announce(self, event, data):
        self._run(self._dispatch(event, data | {"guild_id": GUILD}))

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(PATIENCE)

    async def _dispatch(self, name, data):
        self._seq += 1
        await self._socket.send_json({"op": 0, "t": name, "s": self._seq, "d": data})

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": self.heartbeat_ms}})
        async for frame in socket:
            sent = json.loads(frame.data) if frame.type is WSMsgType.TEXT else {"op": None}
            if sent["op"] == 1:
                self.heartbeats += 1
                await socket.send_json({"op": 11})
            elif sent["op"] in (2, 6) and sent["d"]["token"] != TOKEN:
                await socket.close(code=4004)
            elif sent["op"] == 2 and sent["d"]["intents"] & _PRIVILEGED:
                await socket.close(code=4014)
            elif sent["op"] == 2:
                self._socket, guild = socket, {"id": GUILD, "unavailable": True}
                ready = {"v": 10, "user": BOT, "guilds": [guild], "session_id": "s"}
                ready |= {"resume_gateway_url": f"ws://{HERE}:{self.port}/gateway"}
                await self._dispatch("READY", ready | {"application": {"id": APP, "flags": 0}})
                await self._dispatch("GUILD_CREATE", guild | {"unavailable": False, "name": "Club"})
                self.sessions += 1
            elif sent["op"] == 6:
                self._socket = socket
                await self._dispatch("RESUMED", {})
                self.resumes += 1
        return socket

    @web.middleware
    async def _guard(self, request, handler):
        given = request.match_info
        if given.http_exception:
            self.faults.append(f"{request.method} {request.path} is no route")
        if request.path == "/gateway":
            return await handler(request)
        try:
            if self.down:
                raise Refusal(503, 0, "Service Unavailable")
            if "token" not in given and request.headers.get("Authorization") != f"Bot {TOKEN}":
                raise Refusal(401, 0, "401: Unauthorized")
            if "channel" in given:
                return await self._in_channel(request, handler)
            if "token" in given and "id" not in given:
                return await self._limited(request, handler, given["token"])
            return await handler(request)
        except Refusal as refusal:
            return refusal.reply

    async def _in_channel(self, request, handler):
        channel = request.match_info["channel"]
        if channel in self.forbidden:
            raise Refusal(403, 50013, "Missing Permissions")
        now = time.monotonic()
        self._recent = [then for then in self._recent if then > now - 1]
        if len(self._recent) >= self.per_second:
            return self._too_many(self._recent[0] + 1 - now, everywhere=True)
        self._recent.append(now)
        if self.surprises:
            status = self.surprises.pop(0)
            return self._too_many(0.05) if status == 429 else _json({"code": 0}, status)
        hold = self.hold
        reply = None if hold == "before" else await self._limited(request, handler, channel)
        if hold:
            self.held += 1
            await asyncio.Event().wait()
        return reply

    async def _limited(self, request, handler, major):
        """Five requests of one kind in a window, for each channel or token."""
        now, key = time.monotonic(), (request.method, major)
        ends, left = self._buckets.get(key, (0, 0))
        ends, left = (now + self.window, 5) if ends <= now else (ends, left)
        self._buckets[key] = ends, max(0, left - 1)
        try:
            reply = await handler(request) if left else self._too_many(ends - now)
        except Refusal as refusal:
            reply = refusal.reply
        numbers = {"Limit": 5, "Remaining": max(0, left - 1), "Bucket": request.method}
        numbers |= {"Reset": time.time() + ends - now, "Reset-After": f"{ends - now + 0.001:.3f}"}
        reply.headers.update({f"X-RateLimit-{name}": str(n) for name, n in numbers.items()})
        return reply

    def _too_many(self, seconds, everywhere=False):
        self.limited += 1
        return _json(
            {"message": "Rate limited.", "retry_after": seconds, "global": everywhere}, 429
        )

    def _require(self, faults):
        if faults := list(faults):
            self.faults += faults
            raise Refusal(400, 50035, f"Invalid Form Body: {faults}")

    async def _body(self, request):
        files = {}
        if request.content_type == "application/json":
            body = await request.json()
        else:
            form = dict(await request.post())
            body = json.loads(form.pop("payload_json"))
            files = {file.filename: file.file.read() for file in form.values()}
        if any(len(data) > self.file_bytes for data in files.values()):
            self.faults.append("a file is too large")
            raise Refusal(413, 40005, "Request entity too large")
        self._require(documented.message(body, files))
        if any(word in body.get("content", "") for word in self.filtered):
            raise Refusal(400, 240000, "Message blocked by harmful links filter")
        self.faults += [f"a message could ping {whom}" for whom in documented.pings(body)]
        return body, files

    def _new(self, channel, only_for=None):
        message = Message(str(next(self._ids)), channel, only_for)
        self.messages[message.id] = message
        return message

    async def _me(self, request):
        return _json(BOT)

    async def _application(self, request):
        app = {"id": APP, "name": "dice", "description": "", "icon": None, "verify_key": ""}
        app["interactions_endpoint_url"] = self.endpoint_url
        return _json(app | {"bot_public": False, "bot_require_code_grant": False, "owner": BOT})

    async def _declare(self, request):
        declared = await request.json()
        self._require(documented.commands(declared))
        made = [each | {"id": str(next(self._ids)), "application_id": APP} for each in declared]
        self.commands = {each["name"]: each for each in made}
        return _json(made)

    async def _create(self, request):
        body, files = await self._body(request)
        message = self._nonces.get(body.get("nonce")) if body.get("enforce_nonce") else None
        if message is None:
            message = self._nonces[body.get("nonce")] = self._new(request.match_info["channel"])
            message.take(body, files)
            self.archived.discard(message.channel)
        return _json(message.payload())

    async def _edit(self, request):
        message = self.messages.get(request.match_info["message"])
        if message not in self.shown(request.match_info["channel"]):
            raise Refusal(404, 10008, "Unknown Message")
        if message.channel in self.archived:
            raise Refusal(400, 50083, "Thread is archived")
        message.take(*await self._body(request))
        message.edits += 1
        return _json(message.payload())

    async def _callback(self, request):
        interaction, body = self.interactions[request.match_info["token"]], await request.json()
        kind, data = body["type"], body.get("data") or {}
        if interaction.acknowledged:
            raise Refusal(400, 40060, "Interaction has already been acknowledged.")
        if time.monotonic() - interaction.sent > documented.ACKNOWLEDGE_SECONDS:
            self.faults.append("an interaction was acknowledged late")
            raise Refusal(404, 10062, "Unknown interaction")
        if kind not in {2: (5,), 3: (5, 6), 4: (8,)}[interaction.payload["type"]]:
            self._require([f"a response of type {kind} does not fit, or is not in this stand-in"])
        if kind == 8:
            self._require(documented.choices(data["choices"]))
            interaction.choices = [choice["value"] for choice in data["choices"]]
        elif kind == 6:
            interaction.original = self.messages[interaction.payload["message"]["id"]]
        else:
            interaction.original = self._answer(interaction, data)
            interaction.original.loading = True
            interaction.answers.append(interaction.original)
        interaction.acknowledged = True
        about = {"id": interaction.payload["id"], "type": interaction.payload["type"]}
        return _json({"interaction": about, "resource": {"type": kind}})

    def _answer(self, interaction, body):
        only_for = interaction.user if body.get("flags", 0) & documented.EPHEMERAL else None
        return self._new(interaction.payload["channel_id"], only_for)

    def _live(self, request):
        interaction = self.interactions[request.match_info["token"]]
        if not interaction.acknowledged:
            self.faults.append("a token was used before its interaction was acknowledged")
            raise Refusal(404, 10015, "Unknown Webhook")
        if time.monotonic() - interaction.sent > documented.TOKEN_SECONDS:
            self.faults.append("a token was used after 15 minutes")
            raise Refusal(401, 50027, "Invalid Webhook Token")
        return interaction

    async def _follow_up(self, request):
        interaction, (body, files) = self._live(request), await self._body(request)
        # The first after a deferral takes its place, and is as public as that was.
        original = interaction.original
        message = original if original.loading else self._answer(interaction, body)
        message.take(body, files)
        if message is not original:
            interaction.answers.append(message)
        return _json(message.payload())

    async def _original(self, request):
        message = self._live(request).original
        if message.deleted:
            raise Refusal(404, 10008, "Unknown Message")
        if request.method == "DELETE":
            message.deleted = True
            return web.Response(status=204)
        message.take(*await self._body(request))
        return _json(message.payload())


@dataclass
class Member:
    discord: Discord
    id: str
    username: str
    nick: str | None = None
    channel: str = CHANNEL
    permissions: int = 0
    in_guild: bool = True

    def command(self, name, value=None):
        return self.discord.deliver(self.typed(name, value)).answered()

    def say(self, line):
        """What the member alone is told."""
        return self.command("say", line).text

    def complete(self, name, value):
        """Discord asks again at each key, so choices that came too late are no failure."""
        for _ in range(5):
            asked = self.discord.deliver(self.typed(name, value, focused=True))
            until(lambda asked=asked: asked.choices is not None)
            if asked.choices:
                break
        return asked.choices

    def press(self, message, label):
        until(lambda: label in message.buttons)
        return self.discord.deliver(self.pressed(message, message.buttons[label]))

    def pressed(self, message, custom_id):
        assert message.only_for in (None, self.id)
        data = {"custom_id": custom_id, "component_type": 2}
        return self._interaction(3, data, message=message.payload())

    def typed(self, name, value=None, focused=False):
        command = self.discord.commands[name]
        data = {"id": command["id"], "name": name, "type": 1}
        assert value is not None or not any(each["required"] for each in command["options"])
        if value is not None:
            (option,) = command["options"]
            assert len(value) <= option.get("max_length", 6000)
            assert option.get("autocomplete") or not focused
            given = {"name": option["name"], "type": 3, "value": value, "focused": focused}
            data["options"] = [given]
        return self._interaction(4 if focused else 2, data)

    def _interaction(self, kind, data, **more):
        number = str(next(self.discord._ids))
        user = {"id": self.id, "username": self.username, "discriminator": "0", "avatar": None}
        channel = {"id": self.channel, "type": 0, "name": "dice", "position": 0}
        if self.channel in self.discord.threads:
            kept = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _LONG_AGO}
            channel |= {"type": 11, "parent_id": CHANNEL, "owner_id": self.id}
            channel |= {"message_count": 0, "member_count": 1, "thread_metadata": kept}
        member = {"user": user, "nick": self.nick, "roles": [], "flags": 0}
        member["permissions"] = str(self.permissions)
        where = {"guild_id": GUILD, "member": member, "channel": channel, "context": 0}
        if not self.in_guild:
            where = {"user": user, "channel": {"id": self.channel, "type": 1}, "context": 1}
        payload = {"id": number, "application_id": APP, "type": kind, "token": f"t{number}"}
        payload |= {"version": 1, "data": data, "channel_id": self.channel}
        payload |= {"app_permissions": str(self.discord.app_permissions)}
        payload |= {"attachment_size_limit": self.discord.file_bytes}
        return Interaction(payload | where | more, self.id)
