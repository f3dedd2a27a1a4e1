"""What one server process allows, and the allowances that keep a caller to a rate."""

import math
import time
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from typing import Any

from attrs import Attribute, field, fields_dict, frozen

from wealwoe.log.json_form import suggest
from wealwoe_adapters.server.replies import Denied

_CALLERS = 20_000  # allowances remembered; the one unused for longest is forgotten


def _positive(_: object, limit: "Attribute[Any]", value: object) -> None:
    if not isinstance(value, int | float) or not 0 < value < math.inf:
        raise ValueError(f"The limit `{limit.name}` must be a number above 0, not {value!r}.")


@frozen(kw_only=True)
class Limits:
    """One process's limits. docs/server.md says what happens past each."""

    requests_per_second: float = field(default=50, validator=_positive)
    burst: int = field(default=500, validator=_positive)
    new_tables_per_minute: int = field(default=60, validator=_positive)
    sockets: int = field(default=5000, validator=_positive)
    sockets_per_token: int = field(default=50, validator=_positive)
    tokens_per_table: int = field(default=500, validator=_positive)
    tables_in_memory: int = field(default=1000, validator=_positive)
    questions_per_table: int = field(default=16, validator=_positive)
    workers: int = field(default=2, validator=_positive)
    question_seconds: float = field(default=60, validator=_positive)
    witness_seconds: float = field(default=30, validator=_positive)
    receive_seconds: float = field(default=10, validator=_positive)
    send_seconds: float = field(default=30, validator=_positive)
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


class Allowances:
    """A leaky bucket for each caller: `burst` at once, and `per_second` from then on."""

    def __init__(self, per_second: float, burst: int, what: str) -> None:
        self._per_second, self._burst, self._what = per_second, burst, what
        self._left: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def spend(self, caller: Hashable, cost: int = 1) -> None:
        now, cost = time.monotonic(), min(cost, self._burst)
        left, then = self._left.pop(caller, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._per_second)
        self._left[caller] = (left - cost if left >= cost else left, now)
        if len(self._left) > _CALLERS:
            self._left.popitem(last=False)
        if left < cost:
            wait = math.ceil((cost - left) / self._per_second)
            raise Denied("rate-limited", f"Too many {self._what}. Try again in {wait} s.", wait)
