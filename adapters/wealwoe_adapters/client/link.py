"""A seat's link, and the HTTP routes behind it. No error and no `repr` here shows its token."""

import json
import re
from http.client import HTTPException
from ssl import SSLCertVerificationError, SSLContext
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import parse_qs, urlsplit
from urllib.request import HTTPRedirectHandler, HTTPSHandler, Request, build_opener

from attrs import field, frozen

from wealwoe.errors import WealwoeError

NOT_A_SEAT = (
    "This link does not open a table: it was revoked or is not whole, or the table is gone."
)
_REQUEST_SECONDS = 60


class Disconnected(WealwoeError):
    """The table cannot be reached. A command that was on its way may still have been played."""


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        return None  # it would take the token to wherever the answer points


@frozen(kw_only=True)
class SeatLink:
    server: str
    table: str
    token: str = field(repr=False)
    ssl: SSLContext | None = None

    @staticmethod
    def parse(text: str, ssl: SSLContext | None = None) -> "SeatLink":
        try:
            parts = urlsplit(text.strip())
            given = parse_qs(parts.fragment)
            (table,), (token,) = given["table"], given["token"]
            whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except (KeyError, ValueError):
            whole = False
        if not (whole and re.fullmatch("[0-9a-f]{32}", table) and re.fullmatch("[!-~]+", token)):
            raise WealwoeError(
                "This is not a seat's link, which is like https://HOST/#table=...&token=... "
                "Copy all of it, and in a shell put it in quotes."
            )
        server = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"
        return SeatLink(server=server, table=table, token=token, ssl=ssl)

    @property
    def live(self) -> str:
        return f"ws{self.server.removeprefix('http')}tables/{self.table}/live"

    def get(self, route: str) -> bytes:
        url = f"{self.server}tables/{self.table}/{route}"
        request = Request(url, headers={"Authorization": f"Bearer {self.token}"})
        opener = build_opener(_NoRedirects, HTTPSHandler(context=self.ssl))
        try:
            with opener.open(request, timeout=_REQUEST_SECONDS) as response:
                body: bytes = response.read()
                return body
        except HTTPError as error:
            with error:
                raise Disconnected(self._refusal(error)) from None
        except (OSError, HTTPException, ValueError) as error:
            raise Disconnected(self.trouble(error)) from None

    def trouble(self, error: Exception) -> str:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, SSLCertVerificationError):
            return (
                f"The certificate of {self.server} is not trusted: {cause.verify_message}. "
                "To trust a private authority, name its file in SSL_CERT_FILE."
            )
        return f"The server at {self.server} cannot be reached: {self.hide(str(cause))}."

    def hide(self, text: str) -> str:
        return text.replace(self.token, "TOKEN")

    def _refusal(self, error: HTTPError) -> str:
        if error.code == 401:
            return NOT_A_SEAT
        try:
            return self.hide(json.load(error)["error"]["message"])
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return f"{self.server} answered with status {error.code}. Is that the table's address?"
