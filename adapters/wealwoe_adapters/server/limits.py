"""What one server process allows, and the allowances that keep a caller to a rate."""

import asyncio
import math
import time
from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterable
from typing import Any

from attrs import Attribute, field, fields_dict, frozen

from wealwoe.log.json_form import suggest
from wealwoe_adapters.server.replies import Denied

_CALLERS = 20_000  # allowances remembered; the one unused for longest is forgotten
_WAITERS = 4  # requests of one caller that may wait off its debt together
_DEBT_SECONDS = 10  # well within a witness's time


def _positive(_: object, limit: "Attribute[Any]", value: object) -> None:
    if not isinstance(value, int | float) or not 0 < value < math.inf:
        raise ValueError(f"The limit `{limit.name}` must be a number above 0, not {value!r}.")


@frozen(kw_only=True)
class Limits:
    """One process's limits. Change one with `wealwoe serve --limit NAME=N`.

    Cheap questions pass dear ones. Each first gets 0.1 s of a process kept for that, then starts
    again with 1 s of another, and only then waits for the `workers`. Each of those queues, and the
    one for reading old records, goes round the tables and then round each table's tokens.
    """

    #: One token's requests and messages. A new socket, and the questions `odds`, `advice`, `roll`
    #: and `records`, count as 5.
    requests_per_second: float = field(default=50, validator=_positive)
    burst: int = field(default=500, validator=_positive)  #: How many of those may come at once.
    #: What a reply holds for free. Each further such size counts as one request against a second
    #: allowance. A token that has overdrawn it is slowed, by 10 s at most, and past four waiting
    #: requests gets a 429.
    bytes_per_request: int = field(default=16_384, validator=_positive)
    #: Attempts from one address, those with a wrong key included.
    new_tables_per_minute: int = field(default=60, validator=_positive)
    #: Open WebSockets. `wealwoe serve` takes 2,000 more connections, and then answers 503.
    sockets: int = field(default=5000, validator=_positive)
    sockets_per_token: int = field(default=50, validator=_positive)  #: One token's open WebSockets.
    tokens_per_table: int = field(default=500, validator=_positive)  #: One table's tokens.
    #: Past this, the table idle for longest is unloaded. If none is idle, the answer is 503.
    tables_in_memory: int = field(default=1000, validator=_positive)
    #: Slow questions that may wait at a table before a token with its share of them is refused.
    questions_per_table: int = field(default=16, validator=_positive)
    #: Processes for the odds, advice, stories and reports that take over a second. A table uses one
    #: at a time.
    workers: int = field(default=2, validator=_positive)
    question_seconds: float = field(default=60, validator=_positive)  #: The time for each of those.
    #: The wait for a nonce. Then the server records an `abandon` under the GM's seat and throws
    #: anew, which the audit lists as a notice.
    witness_seconds: float = field(default=30, validator=_positive)
    #: The wait for a request's body, or for a socket's first message.
    receive_seconds: float = field(default=10, validator=_positive)
    #: How long a client may leave a message unread, once the network's buffers are full.
    send_seconds: float = field(default=30, validator=_positive)
    #: How often a followed table is read, in case a notification was lost. A killed process's seats
    #: show as connected for up to 15 polls.
    poll_seconds: float = field(default=10, validator=_positive)


def parse_limits(settings: Iterable[str]) -> Limits:
    """The limits, changed by settings of the form NAME=N."""
    known = fields_dict(Limits)
    changes: dict[str, Any] = {}
    for setting in settings:
        name, _, number = setting.partition("=")
        name = name.strip().replace("-", "_")
        if name not in known:
            raise ValueError(f"There is no limit {name!r}. {suggest(name, known)}")
        whole = known[name].type is int
        try:
            changes[name] = int(number) if whole else float(number)
        except ValueError:
            kind = "a whole number" if whole else "a number"
            raise ValueError(f"The limit `{name}` needs {kind}, as in {name}=10.") from None
    return Limits(**changes)


class _Buckets:
    """A leaky bucket for each caller: `burst` at once, and `per_second` from then on."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._per_second, self._burst = per_second, burst
        self._kept: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def _left(self, caller: Hashable) -> float:
        left, then = self._kept.get(caller) or (self._burst, time.monotonic())
        return min(self._burst, left + (time.monotonic() - then) * self._per_second)

    def _keep(self, caller: Hashable, left: float) -> None:
        self._kept[caller] = (left, time.monotonic())
        self._kept.move_to_end(caller)
        if len(self._kept) > _CALLERS:
            self._kept.popitem(last=False)


class Allowances(_Buckets):
    """For costs that are known beforehand. A caller who cannot pay is refused."""

    def __init__(self, per_second: float, burst: int, what: str) -> None:
        super().__init__(per_second, burst)
        self._what = what

    def spend(self, caller: Hashable, cost: int = 1) -> None:
        left, cost = self._left(caller), min(cost, self._burst)
        self._keep(caller, left - cost if left >= cost else left)
        if left < cost:
            raise _too_many(self._what, (cost - left) / self._per_second)


class Sizes(_Buckets):
    """For the size of replies, which is known only afterwards. A caller in debt is slowed, not
    refused, so a program that pages through a long log still gets all of it."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits.requests_per_second, limits.burst)
        self._unit = limits.bytes_per_request
        self._waiting: Counter[Hashable] = Counter()

    def charge(self, caller: Hashable, size: int) -> None:
        if size > self._unit:
            left = self._left(caller) - (size / self._unit - 1)
            self._keep(caller, max(left, -_DEBT_SECONDS * self._per_second))

    def debt(self, caller: Hashable) -> float:
        """In seconds."""
        return max(0, -self._left(caller)) / self._per_second

    async def admit(self, caller: Hashable) -> None:
        """Wait off the debt. Few may, since all who wait would then set to work at once."""
        if not (seconds := self.debt(caller)):
            return
        if self._waiting[caller] >= _WAITERS:
            raise _too_many("large replies", seconds)
        self._waiting[caller] += 1
        try:
            await asyncio.sleep(seconds)
        finally:
            self._waiting -= Counter([caller])

    async def pace(self, caller: Hashable, size: int) -> None:
        """For a part of a download, which it is too late to refuse."""
        self.charge(caller, size)
        await asyncio.sleep(self.debt(caller))


def _too_many(what: str, seconds: float) -> Denied:
    wait = math.ceil(seconds)
    return Denied("rate-limited", f"Too many {what}. Try again in {wait} s.", wait)
