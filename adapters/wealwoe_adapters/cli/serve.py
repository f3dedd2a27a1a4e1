"""`wealwoe serve`: tables over HTTP and WebSocket, and the page that plays them."""

import secrets
import socket

import click

_EVERY_ADDRESS = ("0.0.0.0", "::", "")


@click.command("serve", short_help="Host live tables, for browsers and other programs.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes a free one.",
)
@click.option(
    "--store",
    metavar="URL",
    default="sqlite:wealwoe.db",
    show_default=True,
    envvar="WEALWOE_STORE",
    show_envvar=True,
    help="sqlite:PATH, file:FOLDER, memory: or postgresql://USER@HOST/DATABASE.",
)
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
    help="Creating a table needs this key. Off loopback, one is made if you give none.",
)
@click.option(
    "--origin",
    "origins",
    metavar="URL",
    multiple=True,
    help="Another site whose pages may use this server, such as https://vtt.example. Repeatable.",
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
    help="The Owlbear Rodeo SDK, bundled into one file. The extension needs it.",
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
    origins: tuple[str, ...],
    limits: tuple[str, ...],
    owlbear_sdk: str | None,
    gm_link: str | None,
) -> None:
    """Serve tables until Ctrl+C. Open the address that it prints, start a table, and send each
    player the link that the page gives you.
    """
    from wealwoe_adapters.server import create_app, running
    from wealwoe_adapters.server.access import is_loopback
    from wealwoe_adapters.server.limits import parse_limits
    from wealwoe_adapters.server.recovery import new_gm_token

    if gm_link is not None:
        table, token = new_gm_token(store, gm_link)
        click.echo(f"{_url(host, port)}#table={table.hex()}&token={token}")
        return
    made_key = None if key or is_loopback(host) else secrets.token_hex(12)
    # The port first, so that a busy one leaves no new database behind.
    with running.listen(host, port) as listener:
        try:
            allowed = parse_limits(limits)
            app = create_app(
                store, key=key or made_key, origins=origins, limits=allowed, owlbear_sdk=owlbear_sdk
            )
        except ValueError as error:
            raise click.UsageError(str(error)) from None
        url = _url(host, listener.getsockname()[1])
        click.echo(f"Serving at {url}")
        click.echo(_where_kept(store))
        click.echo("Open that address, start a table, and send each player their link.")
        if is_loopback(host):
            click.echo("Only this machine can reach it. For players elsewhere, add --host 0.0.0.0.")
        if owlbear_sdk:
            click.echo(f"In Owlbear Rodeo, add the extension {url}owlbear/manifest.json")
        if made_key:
            click.echo(f"Starting a table needs this key, until the server stops: {made_key}")
        click.echo("Ctrl+C stops the server.")
        running.run(app, listener, allowed.sockets)


def _url(host: str, port: int) -> str:
    name = socket.gethostname() if host in _EVERY_ADDRESS else host
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"


def _where_kept(store: str) -> str:
    scheme, _, place = store.partition(":")
    if scheme.lower() == "memory":
        return "Tables are kept in memory, and are lost when the server stops."
    # A database's URL may hold a password.
    return f"Tables are kept in {'PostgreSQL' if scheme.lower().startswith('postgres') else place}."
