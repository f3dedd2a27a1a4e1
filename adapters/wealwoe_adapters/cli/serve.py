"""`wealwoe serve`: tables over HTTP and WebSocket, and the page that plays them."""

import os
import secrets
import socket

import click

from wealwoe.errors import StoreError
from wealwoe_adapters.cli.store_options import find_table, store_option

_EVERY_ADDRESS = ("0.0.0.0", "::", "")


@click.command("serve", short_help="Host live tables, for browsers and other programs.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes a free one.",
)
@store_option
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. 0.0.0.0 lets other machines in.",
)
@click.option(
    "--key",
    envvar="WEALWOE_KEY",
    show_envvar=True,
    help="Creating a table needs this key. If you give none, one is made for the secret link.",
)
@click.option("--tls-cert", metavar="FILE", help="Serve HTTPS, with this certificate chain (PEM).")
@click.option("--tls-key", metavar="FILE", help="The certificate's private key (PEM).")
@click.option(
    "--public-url",
    metavar="URL",
    envvar="WEALWOE_PUBLIC_URL",
    show_envvar=True,
    help="Where players reach the server, such as https://example.org/dice. "
    "Links use it, and its pages count as the server's own.",
)
@click.option(
    "--trusted-proxy",
    "proxies",
    metavar="ADDRESS",
    multiple=True,
    help="Believe the X-Forwarded headers from this address or network. Repeatable.",
)
@click.option(
    "--metrics-key",
    envvar="WEALWOE_METRICS_KEY",
    show_envvar=True,
    help="GET /metrics needs this key, and not the one for creating tables.",
)
@click.option(
    "--origin",
    "origins",
    metavar="URL",
    multiple=True,
    help="Another site whose pages may call this server or frame its page, such as "
    "https://vtt.example. Repeatable; * allows all.",
)
@click.option(
    "--limit",
    "limits",
    metavar="NAME=N",
    multiple=True,
    help="Change a limit, such as sockets=20000. Repeatable.",
)
@click.option(
    "--owlbear-sdk",
    metavar="FILE",
    help="Owlbear Rodeo's SDK as one ES module of at most 5 MB, read at the start. The extension "
    "needs none: this replaces its own calls, should Owlbear change them.",
)
@click.option(
    "--gm-link",
    metavar="TABLE",
    help="Do not serve: print a new GM's link for the table whose id starts like this.",
)
def command(
    port: int,
    store: str,
    host: str,
    key: str | None,
    tls_cert: str | None,
    tls_key: str | None,
    public_url: str | None,
    proxies: tuple[str, ...],
    metrics_key: str | None,
    origins: tuple[str, ...],
    limits: tuple[str, ...],
    owlbear_sdk: str | None,
    gm_link: str | None,
) -> None:
    """Serve tables until Ctrl+C. Open the secret link that it prints, start a table, and send
    each player the link that the page gives you.
    """
    from wealwoe_adapters.server import running
    from wealwoe_adapters.server.access import Access, is_loopback
    from wealwoe_adapters.server.app import App
    from wealwoe_adapters.server.limits import parse_limits
    from wealwoe_adapters.server.proxies import Forwarded, parse_proxies

    if tls_key and not tls_cert:
        raise click.UsageError("--tls-key needs --tls-cert.")
    made_key = None if key else secrets.token_hex(12)
    keyless = not (key or public_url or proxies) and is_loopback(host)
    try:
        access = Access(
            None if keyless else key or made_key,
            origins,
            link_key=made_key,
            metrics_key=metrics_key or None,
            public_url=public_url or None,
        )
        if gm_link is not None:
            click.echo(
                f"{access.public or direct_url(host, port, tls_cert)}{_gm_seat(store, gm_link)}"
            )
            return
        allowed, trusted = parse_limits(limits), parse_proxies(proxies)
        tls = running.load_tls(tls_cert, tls_key) if tls_cert else None
        # The port first, so that a busy one leaves no new database behind.
        listener = click.get_current_context().with_resource(running.listen(host, port))
        app = App(store, access, allowed, owlbear_sdk)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    direct = direct_url(host, listener.getsockname()[1], tls_cert)
    url = access.public or direct
    click.echo(f"Serving at {direct}")
    if access.public:
        click.echo(f"Players reach it at {url}")
    click.echo(where_kept(store))
    if made_key:
        click.echo(f"To start tables, open this secret link: {url}#key={made_key}")
    else:
        click.echo("Open that address, start a table, and send each player their link.")
    if keyless:
        click.echo(
            "It listens on this machine alone, where programs can start tables with no key.\n"
            "For players elsewhere, add --host 0.0.0.0. Behind a proxy or a tunnel, add "
            "--public-url URL."
        )
    elif made_key:
        click.echo(f"Starting a table needs this key, until the server stops: {made_key}")
    click.echo(f"In Owlbear Rodeo, add the extension {url}owlbear/manifest.json")
    click.echo("Ctrl+C stops the server.")
    running.run(Forwarded(app, trusted), listener, allowed.sockets, tls)


def _gm_seat(url: str, table: str) -> str:
    """A way back in for whoever holds the store: a GM's link was lost, or a log was copied in."""
    from wealwoe_adapters.server.tokens import Tokens, hash_of, new_token
    from wealwoe_adapters.stores import open_shelf, state_at

    table_id = find_table(url, table)
    with open_shelf(url) as shelf:
        store, token = shelf.store(table_id), new_token()
        if store is None or not (state := state_at(store)).gm:
            raise StoreError("That table was never started.")
        Tokens(store).add(state.gm, hash_of(token), seq=state.seq)
    return f"#table={table_id.hex()}&token={token}"


def direct_url(host: str, port: int, certificate: str | None) -> str:
    name = socket.gethostname() if host in _EVERY_ADDRESS else host
    return f"{'https' if certificate else 'http'}://{f'[{name}]' if ':' in name else name}:{port}/"


def where_kept(store: str) -> str:
    from wealwoe_adapters.stores.places import place_of

    kind, where = place_of(store)
    if kind == "memory":
        return "Tables are kept in memory, and are lost when the server stops."
    # A database's URL may hold a password.
    return f"Tables are kept in {'PostgreSQL' if kind == 'postgresql' else os.path.abspath(where)}."
