"""The app on uvicorn, with the settings that its limits rely on."""

import gc
import os
import socket
import ssl
from contextlib import suppress

from starlette.types import ASGIApp

from wealwoe import limits
from wealwoe.errors import WealwoeError
from wealwoe_adapters.extras import require

require("uvicorn", extra="server")
require("websockets", extra="server")

import uvicorn  # noqa: E402

from wealwoe_adapters.server.batching import BatchingProtocol  # noqa: E402

_BACKLOG = 2048
_HTTP_CONNECTIONS = 2000  # beside the WebSockets
_LAST_REQUESTS_SECONDS = 5
_OBJECTS_PER_COLLECTION = 20_000


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(
            host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )[0]
        listener = socket.create_server(address[:2], family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "that is not a known address"
        raise WealwoeError(
            f"Cannot listen on {host}, port {port}: {cause}. Give another --host or --port."
        ) from None
    # Accepted sockets inherit it. Without it, a second small message waits some 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def load_tls(certificate: str, key: str | None) -> ssl.SSLContext:
    """With no `key`, the certificate's file must hold it too."""

    def no_password() -> str:
        raise ValueError("The TLS key is locked with a password. Give one that is not.")

    for path in filter(None, (certificate, key)):
        open(path).close()  # OpenSSL would not say which file it is that cannot be read.
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, no_password)
    except ssl.SSLError as error:
        if "MISMATCH" in (error.reason or "") or error.reason == "NO_CERTIFICATE_ASSIGNED":
            raise ValueError(f"The TLS key is not the key of {certificate}.") from None
        raise ValueError(
            "--tls-cert must be a certificate and --tls-key its private key, both as PEM files."
        ) from None
    return context


def server_for(
    app: ASGIApp, connections: int | None = None, tls: ssl.SSLContext | None = None
) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            interface="asgi3",
            lifespan="on",
            backlog=_BACKLOG,
            limit_concurrency=connections,
            # A careless client may put its token in a URL, so no URL is ever written out.
            access_log=False,
            log_level="warning",
            server_header=False,
            proxy_headers=False,  # uvicorn would believe anything on this machine
            ssl_context_factory=(lambda *_: tls) if tls else None,
            ws=BatchingProtocol,
            ws_max_size=limits.MESSAGE_BYTES,
            # Compression would be done again for each client, and costs memory for each.
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=_LAST_REQUESTS_SECONDS,
        )
    )


def run(
    app: ASGIApp, listener: socket.socket, sockets: int, tls: ssl.SSLContext | None = None
) -> None:
    allow_many_files()
    # A full collection stops every table while it walks every socket's objects. Play makes few
    # cycles, so collections can be rare, and what is loaded by now need not be walked at all.
    gc.freeze()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    with suppress(KeyboardInterrupt):  # uvicorn raises it again, once it has shut down
        server_for(app, sockets + _HTTP_CONNECTIONS, tls).run([listener])


def allow_many_files() -> None:
    """Each socket is a file, and the usual 256 or 1,024 are fewer than the limit on sockets."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = 10_240 if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
