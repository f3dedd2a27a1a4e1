"""What the server's own routes take, read as strictly as commands are, and what they send.

Each class here gets a schema and a TypeScript type, apart from the queries.
"""

from typing import Annotated, Literal

from attrs import frozen

from wealwoe import limits
from wealwoe.field_types import Between, Count, Digest, Name, Number, RulesId, TableId
from wealwoe.terms import Options
from wealwoe.views import StateView, View
from wealwoe.views.replies import Done
from wealwoe_adapters.server.tokens import Role


@frozen(kw_only=True)
class NewTable:
    """A table, and its GM's seat. `typed_dice` is off unless `options` turns it on."""

    gm: Name
    rules: RulesId = "weal-woe"
    options: Options | None = None


@frozen(kw_only=True)
class NewToken:
    """A token for a seat, which joins if it is new, or with no seat for a spectator.

    Where a token must not pass through a shared channel, the player makes one (at least 128 random
    bits, as ASCII) and shares only its SHA-256, the `token_hash`. No token then comes back.
    """

    seat: Name | None = None
    token_hash: Digest | None = None


@frozen(kw_only=True)
class Link:
    """A link holds a token, so it travels in a body, which no proxy logs."""

    link: Annotated[str, Between(1, 500)]


@frozen(kw_only=True)
class Greeting:
    """A live client's first message. It gets the records after `after`, or those from now on."""

    token: Annotated[str, Between(0, limits.TEXT)]
    after: Count | None = None


@frozen(kw_only=True)
class Claim:
    """A bid to be the one device that answers the throw of record `claim`.

    A host with two nonces for a throw could choose between them, so a seat that is open on several
    devices claims first, and sends its nonce only if the reply is `ok`. The first device gets the
    throw and may claim it again; any other gets `conflict`. A seat's only device need not claim.
    """

    claim: Number
    device: Name


@frozen(kw_only=True)
class NoQuery:
    pass


@frozen(kw_only=True)
class RecordsQuery:
    after: Count = 0
    limit: Annotated[int, Between(0, limits.RECORDS_PER_REPLY)] = limits.RECORDS_PER_REPLY


@frozen(kw_only=True)
class StoryQuery:
    after: Count = 0
    limit: Annotated[int, Between(1, 200)] = 200


@frozen(kw_only=True)
class FoundryQuery:
    after: Count = 0


@frozen(kw_only=True)
class StateQuery:
    to: Count | None = None


@frozen(kw_only=True)
class LogQuery:
    format: Literal["wwlog", "jsonl"] = "wwlog"


@frozen(kw_only=True)
class ReportQuery:
    roll: Number | None = None


@frozen(kw_only=True)
class RecapQuery:
    """With no `evening` and no time, it is the last evening. Times are milliseconds since 1970, and
    `zone` is for those shown.
    """

    evening: Count | None = None
    since: Count | None = None
    until: Count | None = None
    zone: Name = "UTC"
    format: Literal["html", "markdown"] = "html"


@frozen(kw_only=True)
class Health(Done):
    """`needs_key` says whether this caller needs the key to start a table. No store is touched."""

    protocol: Count
    needs_key: bool
    public_url: str | None = None


@frozen(kw_only=True)
class TableMade(Done):
    table: TableId
    seat: Name
    token: str


@frozen(kw_only=True)
class Me(Done):
    seat: Name | None
    role: Role


@frozen(kw_only=True)
class TokenMade(Done):
    id: str
    seat: Name | None
    token: str | None = None


@frozen(kw_only=True)
class ListedToken(View):
    id: str
    seat: Name | None
    made: Count | None
    own: bool


@frozen(kw_only=True)
class TokenList(Done):
    tokens: tuple[ListedToken, ...]


@frozen(kw_only=True)
class QrCode(Done):
    rows: tuple[str, ...]


@frozen(kw_only=True)
class PastState(Done):
    seq: Count
    state: StateView
    lines: tuple[str, ...]


@frozen(kw_only=True)
class StoryReply(Done):
    """Each record's sentences, in order."""

    lines: tuple[tuple[str, ...], ...]


@frozen(kw_only=True)
class FoundryChange(View):
    """A roll's chat `message` as JSON text, or none if the roll is undone or hidden again.

    `settled` is the record that made its result public, if that is one of these.
    """

    roll: Number
    message: str | None
    settled: Number | None


@frozen(kw_only=True)
class FoundryReply(Done):
    """What changed up to record `seq`, which is at most 200 further on."""

    seq: Count
    changes: tuple[FoundryChange, ...]


@frozen(kw_only=True)
class ReceiptReply(Done):
    receipt: str


@frozen(kw_only=True)
class Hello(View):
    """The first message: whose token this is. It is not sent again after a `hand-over`."""

    type: Literal["hello"] = "hello"
    seat: Name | None
    role: Role
    seq: Count


@frozen(kw_only=True)
class Presence(View):
    """The seats that are connected, whenever that changes."""

    type: Literal["presence"] = "presence"
    connected: tuple[Name, ...]


@frozen(kw_only=True)
class LiveReply(View):
    """It also has all the keys of the `Reply` to the message that had this `ref`."""

    type: Literal["reply"] = "reply"
    ref: str | int | None
    ok: bool
