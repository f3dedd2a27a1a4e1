"""What a member can do at a channel's table. Each answer is for that member alone."""

from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import NamedTuple

from wealwoe import limits
from wealwoe.commands import Aid, Join, Pass
from wealwoe.errors import Refused
from wealwoe.lines import answers, saying
from wealwoe.lines.line import SEAT_A_PLAYER
from wealwoe.lines.pen import Pen
from wealwoe.log.json_form import Json, to_json
from wealwoe.log.tags import NAME_OF
from wealwoe.questions import Say
from wealwoe.slow_questions import SlowQuestion
from wealwoe.table import Table, seq_of_key
from wealwoe.trust.evidence import Receipt
from wealwoe.trust.evidence_file import evidence_text
from wealwoe_adapters.bridges.markup import escape_markdown
from wealwoe_adapters.discord_bot.buttons import (
    MOST_BUTTONS,
    Button,
    buttons_for,
    key_of,
    moves_by_roll,
)
from wealwoe_adapters.discord_bot.members import Member, Members
from wealwoe_adapters.discord_bot.text import MarkdownPen, fenced, paged
from wealwoe_adapters.receipts import make_receipt
from wealwoe_adapters.server import messages
from wealwoe_adapters.server.history import log_chunks
from wealwoe_adapters.server.room import Room
from wealwoe_adapters.server.rooms import Rooms
from wealwoe_adapters.server.tokens import Holder, hash_of, new_token

MOST_CHOICES, CHOICE = 25, 100
_MOST_PAGES = 5
_MOST_TOGETHER = 20
_DONE: Json = {"ok": True, "events": ()}


class Page(NamedTuple):
    """One message of an answer. A `file` is its name and its bytes."""

    text: str
    buttons: tuple[Button, ...] = ()
    at: int = 0
    file: tuple[str, bytes] | None = None


def prose(*lines: str) -> list[Page]:
    pen = MarkdownPen(whole=True)
    return [Page(text) for text in paged(map(pen.text, lines))[:_MOST_PAGES]]


def refusal(message: str) -> list[Page]:
    """Here, nobody can seat another."""
    return prose(message.replace(SEAT_A_PLAYER, "Have a player /join"))


def listing(lines: Iterable[str]) -> list[Page]:
    lines = list(lines)
    if len(pages := fenced(lines)) > _MOST_PAGES:
        return [Page("The answer is in this file.", file=("answer.txt", "\n".join(lines).encode()))]
    return [Page(text) for text in pages]


def choices(reply: Json, verb: str, typed: str) -> list[str]:
    """Whole lines, as a choice replaces all that was typed. Names come before keywords."""
    if not reply["ok"]:
        return []
    stem = (verb + typed).removesuffix(reply["word"]).removeprefix(verb)
    found = sorted(reply["completions"], key=lambda each: not each["note"])
    lines = [stem + each["text"] for each in found]
    # Enter takes the first choice, which must not turn a finished line into another.
    if lines and (not reply["word"] or typed in lines):
        lines.insert(0, typed.strip())
    return [line for line in dict.fromkeys(lines) if 0 < len(line) <= CHOICE][:MOST_CHOICES]


def _seen(table: Table, at: int) -> int:
    """Members press together, before an edit can reach them. A pass or an aid moves no die, so it
    does not make another's press stale."""
    since = table.read(at, _MOST_TOGETHER)
    return at + len([*takewhile(lambda record: type(record.command) in (Pass, Aid), since)])


class Visit(NamedTuple):
    """One interaction, whose id is the retry key of whatever it sends."""

    rooms: Rooms
    room: Room
    members: Members
    member: Member
    key: str

    async def say(self, line: str) -> list[Page]:
        """A command that will work seats its sender first. A question does not."""

        def begin(table: Table, seat: str) -> Json | SlowQuestion:
            state = table.state
            said = self.members.with_names(line, state)
            if not state.seat(seat) and not seq_of_key(table, seat, self.key):
                commands, _ = saying.read(Say(say=said, by=seat), state)
                rest = [command for command in commands if type(command) is not Join]
                if commands:
                    saying.rehearse([Join(by=seat), *rest], state)
                    self.members.seat(self.member, table, self.room.tokens, self.key)
                    if not rest:
                        return _DONE
            return self.room.dispatcher.begin(seat, {"say": said, "id": self.key}, brief=True)

        return await self._answer(begin)

    async def join(self) -> list[Page]:
        if seat := await self.room.take_turn(lambda table: table.state.seat(self._seat(table))):
            return prose(f"You have a seat already, as {seat.name}.")
        return await self.say("join")

    async def verb(self, name: str, rest: str) -> list[Page]:
        pages = await self.say(f"{name} {rest}")
        if name == "help" and not rest:
            pages += prose("Give any such line to /say, as in: /say undo")
        return pages

    async def move(self, key: str, at: int) -> list[Page]:
        def begin(table: Table, seat: str) -> Json | SlowQuestion:
            if seq_of_key(table, seat, self.key):
                return _DONE  # and so it is no longer among the moves
            if not table.state.seat(seat):
                raise Refused("not-allowed", "You have no seat at this table. Take one with /join.")
            own = (move for each in moves_by_roll(table.state, [seat]).values() for move in each)
            move = next((move for move in own if key_of(move) == key), None)
            if move is None:
                raise Refused(
                    "not-allowed", "That move is not yours now. /moves has those that are."
                )
            command = {"do": NAME_OF[type(move.command)], **to_json(move.command)}
            command |= {"id": self.key, "at": _seen(table, at)}
            return self.room.dispatcher.begin(seat, command, brief=True)

        return await self._answer(begin)

    async def moves(self, only: int | None = None) -> list[Page]:
        def job(table: Table) -> list[Page]:
            state, pages = table.state, []
            for roll, moves in moves_by_roll(state, [self._seat(table)]).items():
                buttons = tuple(buttons_for(moves)) if only in (None, roll) else ()
                title = f"Your moves on roll {roll}:" if roll else "Your moves on the vote:"
                for first in range(0, len(buttons), MOST_BUTTONS):
                    pages.append(Page(title, buttons[first : first + MOST_BUTTONS], state.seq))
            return pages[:_MOST_PAGES]

        return await self.room.take_turn(job) or await self.say("moves")

    async def complete(self, verb: str, typed: str) -> list[str]:
        def job(table: Table) -> Json:
            question = {"ask": "completions", "line": (verb + typed)[: limits.LINE]}
            return self.room.dispatcher.answer_for(self._seat(table), question)

        return choices(await self.room.take_turn(job), verb, typed)

    async def receipt(self) -> list[Page]:
        return listing([await self._receipt()])

    async def evidence(self, most_bytes: int) -> list[Page]:
        store, holder = self.room.store, self._holder
        self.rooms.requests.spend(holder.id, messages.SLOW_COST)
        receipt = Receipt.parse(await self._receipt())

        def read() -> bytes:
            log = bytearray()
            for chunk in log_chunks(store, receipt.count):
                log += chunk
                if len(log) > most_bytes:
                    return bytes(log)
            # It names no seat, since it has none of the notes that a seat's browser may have.
            return evidence_text(bytes(log), [receipt], seat=None).encode()

        data = await self.rooms.read(self.room, holder, read)
        if len(data) > most_bytes:
            raise Refused(
                "not-allowed",
                f"This table's evidence is more than the {most_bytes:,} bytes that Discord takes. "
                "Get it in the browser, by /link, or ask whoever runs the bot for the log.",
            )
        name = f"table-{receipt.table.hex()[:8]}-{receipt.count}.evidence.json"
        text = f"The log, and a receipt for it. Check them with `wealwoe audit {name}`."
        return [Page(text, file=(name, data))]

    async def link(self, public_url: str | None) -> list[Page]:
        if public_url is None:
            raise Refused(
                "not-allowed", "This bot serves no browsers. Whoever runs it can add --port."
            )

        def job(table: Table) -> str:
            tokens, token = self.room.tokens, new_token()
            seat = self.members.seat(self.member, table, tokens, self.key)
            old = [holder for holder in tokens.holders().values() if holder.seat == seat]
            tokens.add(seat, hash_of(token), seq=table.state.seq)
            for holder in old:
                tokens.revoke(holder.id, table.state.gm)
            return (
                f"Whoever has this link plays as {escape_markdown(seat)}, so keep it to yourself. "
                "Your earlier links have stopped working.\n"
                f"<{public_url}#table={table.state.table.hex()}&token={token}>"
            )

        return [Page(await self.room.take_turn(job))]

    async def is_gm(self) -> bool:
        return await self.room.take_turn(lambda table: self._seat(table) == table.state.gm)

    @property
    def _holder(self) -> Holder:
        return Holder(f"discord {self.member.id}", None, "")

    def _seat(self, table: Table) -> str:
        return self.members.name_of(self.member, table.state)

    async def _receipt(self) -> str:
        return await self.room.take_turn(lambda t: make_receipt(self.room.store, t.state, t.head))

    async def _answer(self, begin: Callable[[Table, str], Json | SlowQuestion]) -> list[Page]:
        """Of a command, only what the channel is not told."""

        def job(table: Table) -> Json | SlowQuestion:
            seat, before = self._seat(table), table.state
            first = seq_of_key(table, seat, self.key)
            reply = begin(table, seat)
            if isinstance(reply, SlowQuestion) or "events" not in reply:
                return reply
            made = table.read(first - 1, 1) if first else table.read(before.seq)
            records = made if seat == table.state.gm else ()
            lines = [line for each in records for line in answers.secrets_in(each, table, Pen())]
            return {"ok": True, "lines": list(dict.fromkeys(lines))}

        self.rooms.requests.spend(self._holder.id)
        reply = await self.room.take_turn(job)
        if isinstance(reply, SlowQuestion):
            reply = await messages.finish(self.rooms, self.room, self._holder, reply)
        return listing(reply["lines"]) if reply["ok"] else refusal(reply["error"]["message"])
