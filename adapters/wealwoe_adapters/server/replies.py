"""The refusals that the server adds to the protocol's, and the status of each reply."""

import logging
from typing import Literal

from wealwoe.errors import LogError, Refused, StoreError, WealwoeError
from wealwoe.log.json_form import Json
from wealwoe.log.shapes import Malformed
from wealwoe.views.encoding import to_json
from wealwoe.views.replies import Refusal

log = logging.getLogger("wealwoe.server")

ServerCode = Literal["unauthorized", "not-found", "too-large", "rate-limited", "unavailable"]

_STATUS = {
    "bad-command": 400,
    "unauthorized": 401,
    "not-allowed": 403,
    "not-found": 404,
    "too-large": 413,
    "rate-limited": 429,
    "unavailable": 503,
}
_REFUSED_BY_THE_GAME = 409


class Denied(WealwoeError):
    """The server's own refusal. `wait` is how many seconds to leave before trying again."""

    def __init__(self, code: ServerCode, message: str, wait: int | None = None) -> None:
        super().__init__(message)
        self.code, self.wait = code, wait


EXPECTED = (WealwoeError, Malformed)


def unauthorized() -> Denied:
    """The same for a table that does not exist, so that nobody can probe for tables."""
    return Denied(
        "unauthorized",
        "This needs a token for this table, as `Authorization: Bearer TOKEN`. "
        "If yours was revoked, ask the GM for a new link.",
    )


def failure(error: Exception) -> Json:
    """The reply for one of the `EXPECTED` errors."""
    code: str
    code, message = "not-allowed", str(error)
    if isinstance(error, Refused | Denied):
        code = error.code
    elif isinstance(error, Malformed):
        code = "bad-command"
    elif isinstance(error, StoreError | LogError):
        # The cause may name the database or a path, so it goes to the operator alone.
        log.warning("The store failed: %s", error)
        code = "unavailable"
        message = (
            "The server's store failed, so a command may or may not have been recorded. "
            "Send it again with the same `id`."
            if isinstance(error, StoreError)
            else "The server cannot read this table's log. Its output says why."
        )
    return to_json(Refusal.of(code, message))


def status_of(reply: Json) -> int:
    return 200 if reply["ok"] else _STATUS.get(reply["error"]["code"], _REFUSED_BY_THE_GAME)
