"""Who may come in: allowed origins, the keys, and the policy on the pages that go out."""

import ipaddress
import re
from collections.abc import Iterable
from hmac import compare_digest

from starlette.requests import HTTPConnection

from wealwoe.errors import Refused
from wealwoe_adapters.server.address import HOST, parse_public_url, tidy_origin
from wealwoe_adapters.server.replies import Denied, log
from wealwoe_adapters.server.tokens import hash_of

OWLBEAR = ("https://www.owlbear.rodeo", "https://*.owlbear.rodeo", "https://*.owlbear.app")

_PROXY_HEADERS = (
    *("Forwarded", "Via", "X-Real-IP"),
    *("X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"),
)


class Access:
    """With no `key`, this machine's programs may create tables, as may whoever has `link_key`."""

    def __init__(
        self,
        key: str | None,
        origins: Iterable[str],
        *,
        link_key: str | None = None,
        metrics_key: str | None = None,
        public_url: str | None = None,
    ) -> None:
        self._keyless, self._warned = key is None, False
        self._key = _hashed(link_key if key is None else key)
        self._metrics_key = _hashed(metrics_key) or self._key
        self.origins = tuple(map(tidy_origin, [origins] if isinstance(origins, str) else origins))
        self.public = None if public_url is None else parse_public_url(public_url)
        if self.public and self._keyless:
            raise ValueError("A server with a public URL needs a key.")

    def needs_key(self, connection: HTTPConnection) -> bool:
        return self._key is not None and not (self._keyless and self._is_local(connection))

    def watch_for_proxy(self, connection: HTTPConnection) -> None:
        if self._keyless and not self._warned and (sign := _sign_of_proxy(connection)):
            self._warned = True
            log.warning(
                "Warning: a request seems to have come through a proxy, as %s. This server has no "
                "key, and cannot always tell a proxy from a program on this machine, so strangers "
                "may be able to start tables. Start it with --public-url URL or --key KEY.",
                sign,
            )

    def check_origin(self, connection: HTTPConnection) -> None:
        if "*" in self.origins or self._is_known(connection):
            return
        # A socket's closing reason holds 123 bytes.
        why = (
            "Pages of this origin are not allowed. Name it with --origin, "
            "or with --public-url if it is this server behind a proxy."
        )
        if _name(connection.headers["origin"].partition("://")[2]) == _host(connection):
            why = (
                "This page's port is not the one in the Host header. If a proxy dropped it, "
                "give --public-url. Otherwise give --origin."
            )
        raise Refused("not-allowed", why)

    def check_creator(self, connection: HTTPConnection, key: str | None) -> None:
        if _fits(key, self._key):
            return
        if not self._keyless:
            raise Denied(
                "unauthorized",
                "Creating a table here needs the server's key, as `Authorization: Bearer KEY`.",
            )
        if not self._is_local(connection):
            cure = (
                "From elsewhere, or through a proxy, open the secret link that the server printed."
                if self._key
                else "Give the server a key to create them from elsewhere, or through a proxy."
            )
            raise Refused(
                "not-allowed",
                "With no key, tables are created only from the server's own machine, "
                f"at localhost. {cure}",
            )

    def check_operator(self, key: str | None) -> None:
        """Being local is not enough, since a proxy is local too."""
        if not _fits(key, self._metrics_key):
            raise Denied(
                "unauthorized",
                "Metrics need the metrics key, or if there is none the server's key, "
                "as `Authorization: Bearer KEY`.",
            )

    def page_policy(self, connection: HTTPConnection, framers: Iterable[str] = ()) -> str:
        """A page loads nothing from elsewhere, and only allowed origins may frame it."""
        hosts = {
            connection.headers.get("host", "").lower(),
            self.public.host if self.public else "",
        }
        # Older browsers do not count a page's own WebSocket as 'self'.
        named = sorted(host for host in hosts if HOST.fullmatch(host) and "[" not in host)
        sockets = "".join(f" ws://{host} wss://{host}" for host in named)
        ancestors = " ".join(["'self'", *framers, *self.origins])
        return (
            "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
            f"connect-src 'self' blob:{sockets}; object-src 'none'; base-uri 'none'; "
            f"form-action 'self'; frame-ancestors {ancestors}"
        )

    def _is_local(self, connection: HTTPConnection) -> bool:
        # A site can point its own name at this machine, but cannot forge Host or Origin.
        return (
            _is_near(connection) and not _sign_of_proxy(connection) and self._is_known(connection)
        )

    def _is_known(self, connection: HTTPConnection) -> bool:
        """No Origin means that the caller is not another site's page."""
        headers = connection.headers
        origin = headers.get("origin")
        return (
            origin is None
            or (origin != "*" and origin in self.origins)
            or (self.public is not None and origin == self.public.origin)
            or origin.lower().partition("://")[2] == headers.get("host", "?").lower()
        )


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _sign_of_proxy(connection: HTTPConnection) -> str | None:
    """A proxy need not leave one. These quote nothing that the caller wrote."""
    headers = connection.headers
    if found := next((name for name in _PROXY_HEADERS if name in headers), None):
        return f"it has the header {found}"
    asked = headers.get("connection", "").lower()
    if connection.scope.get("http_version") == "1.0" and asked in ("close", "upgrade"):
        return "it is HTTP/1.0 as nginx writes it"
    if asked == "upgrade" and "upgrade" not in headers:
        return "it asks for an upgrade to nothing, as nginx does when set up for WebSockets"
    if _is_near(connection) and not is_loopback(_host(connection)):
        return "it is from this machine but for another host"
    return None


def _is_near(connection: HTTPConnection) -> bool:
    return connection.client is not None and is_loopback(connection.client.host)


def _host(connection: HTTPConnection) -> str:
    return _name(connection.headers.get("host", ""))


def _name(host: str) -> str:
    return re.sub(r":[0-9]+$", "", host.lower()).strip("[]")


def _hashed(key: str | None) -> str | None:
    if key is not None and not re.fullmatch(r"[!-~]+", key):
        raise ValueError("A key must be ASCII letters, digits or signs, with no spaces.")
    return key and hash_of(key)


def _fits(key: str | None, hashed: str | None) -> bool:
    return hashed is not None and compare_digest(hash_of(key or ""), hashed)
