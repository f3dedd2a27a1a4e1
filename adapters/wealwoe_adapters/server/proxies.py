"""The real client behind a proxy. Anyone can write the headers, so only a named proxy's count."""

import ipaddress
from collections.abc import Iterable
from typing import Any

from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from wealwoe_adapters.server.access import is_loopback
from wealwoe_adapters.server.replies import log


def parse_proxies(given: Iterable[str]) -> list[str]:
    networks = []
    for text in given:
        try:
            networks.append(str(ipaddress.ip_network(text.strip(), strict=False)))
        except ValueError:
            raise ValueError(
                f"{text!r} is not a proxy's address. Give one such as 127.0.0.1 or 10.0.0.0/24."
            ) from None
    return networks


class Forwarded:
    """Takes the client, the scheme and the host from the `X-Forwarded-` headers of `proxies`."""

    def __init__(self, app: ASGIApp, proxies: list[str]) -> None:
        inner: Any = app  # uvicorn types ASGI in its own way
        self._app: Any = ProxyHeadersMiddleware(inner, proxies)
        self._warned = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        peer, _ = scope.get("client") or ("", 0)
        if peer in self._app.trusted_hosts:
            headers = scope["headers"]
            if host := dict(headers).get(b"x-forwarded-host"):
                others = [header for header in headers if header[0] != b"host"]
                scope["headers"] = [(b"host", host.partition(b",")[0].strip()), *others]
        elif peer and not self._warned and b"x-forwarded-for" in dict(scope["headers"]):
            # A stranger's header must not talk the operator into trusting the stranger.
            self._warned = is_loopback(peer)
            if self._warned:
                log.warning(
                    "Warning: forwarded headers from %s are ignored, so all who come through it "
                    "share one allowance of new tables. If it is yours, add --trusted-proxy %s.",
                    *(peer, peer),
                )
        await self._app(scope, receive, send)
