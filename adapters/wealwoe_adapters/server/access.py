"""Who may come in: allowed origins, the key for new tables, and the headers on what goes out."""

import ipaddress
import re
from collections.abc import Iterable
from hmac import compare_digest
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from wealwoe.errors import Refused
from wealwoe_adapters.server.replies import Denied
from wealwoe_adapters.server.tokens import hash_of

OWLBEAR = ("https://www.owlbear.rodeo", "https://*.owlbear.rodeo", "https://*.owlbear.app")

_HOST = re.compile(r"(?:[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?")
_DEFAULT_PORT = {"http": ":80", "https": ":443"}


class Access:
    def __init__(self, key: str | None, origins: Iterable[str]) -> None:
        if key is not None and not re.fullmatch(r"[!-~]+", key):
            raise ValueError("A key must be ASCII letters, digits or signs, with no spaces.")
        if isinstance(origins, str):
            origins = [origins]
        self._key = key and hash_of(key)
        self.origins = tuple(map(_tidy_origin, origins))

    @property
    def needs_key(self) -> bool:
        return self._key is not None

    def check_origin(self, connection: HTTPConnection) -> None:
        if "*" not in self.origins and not self._is_known(connection):
            raise Refused(
                "not-allowed", "Pages of this origin are not allowed. Name it with --origin."
            )

    def check_creator(self, connection: HTTPConnection, key: str | None) -> None:
        if self._key is not None:
            if not compare_digest(hash_of(key or ""), self._key):
                raise Denied(
                    "unauthorized",
                    "Creating a table here needs the server's key, as `Authorization: Bearer KEY`.",
                )
            return
        # A site can point its own name at this machine, but cannot forge Host or Origin.
        host = connection.headers.get("host", "").lower()
        name = re.sub(r":[0-9]+$", "", host).strip("[]")
        near = connection.client is not None and is_loopback(connection.client.host)
        if not (near and is_loopback(name) and self._is_known(connection)):
            raise Refused(
                "not-allowed",
                "This server has no key, so tables are created only from its own machine, "
                "at localhost. Give it a key to create them from elsewhere.",
            )

    def page_policy(self, connection: HTTPConnection, framers: Iterable[str] = ()) -> str:
        """A page loads nothing from elsewhere, and only allowed origins may frame it."""
        host = connection.headers.get("host", "").lower()
        # Older browsers do not count a page's own WebSocket as 'self'.
        sockets = f" ws://{host} wss://{host}" if _HOST.fullmatch(host) and "[" not in host else ""
        ancestors = " ".join(["'self'", *framers, *self.origins])
        return (
            "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
            f"connect-src 'self' blob:{sockets}; object-src 'none'; base-uri 'none'; "
            f"form-action 'self'; frame-ancestors {ancestors}"
        )

    def _is_known(self, connection: HTTPConnection) -> bool:
        """No Origin means that the caller is not another site's page."""
        headers = connection.headers
        origin = headers.get("origin")
        return (
            origin is None
            or (origin != "*" and origin in self.origins)
            or origin.lower().partition("://")[2] == headers.get("host", "?").lower()
        )


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _tidy_origin(given: str) -> str:
    """An origin as a browser sends it."""
    if given == "*":
        return given
    parts = urlsplit(given.strip().lower())
    if not (parts.scheme and _HOST.fullmatch(parts.netloc)) or parts.path.strip("/") or parts.query:
        raise ValueError(
            f"{given!r} is not an origin. Give a scheme and a host, such as https://vtt.example."
        )
    return f"{parts.scheme}://{parts.netloc.removesuffix(_DEFAULT_PORT.get(parts.scheme, ''))}"
