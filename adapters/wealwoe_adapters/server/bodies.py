"""What the server's own routes take. These classes are read as strictly as commands are."""

from typing import Annotated, Literal

from attrs import frozen

from wealwoe import limits
from wealwoe.field_types import Between, Count, Digest, Name, Number, RulesName
from wealwoe.terms import Options


@frozen(kw_only=True)
class NewTable:
    """A table, and its GM's seat. `typed_dice` is off unless `options` turns it on."""

    gm: Name
    rules: RulesName = "weal-woe"
    options: Options | None = None


@frozen(kw_only=True)
class NewToken:
    """A token for a seat, which joins if it is new, or with no seat for a spectator.

    `token_hash` is the SHA-256 of a token that the player made, and then no token comes back.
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
    """A live client's bid to be the one device that answers the throw of record `claim`."""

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
class StateQuery:
    to: Count | None = None


@frozen(kw_only=True)
class LogQuery:
    format: Literal["wwlog", "jsonl"] = "wwlog"


@frozen(kw_only=True)
class ReportQuery:
    roll: Number | None = None
