"""`wealwoe verifier`: write a web site that audits logs in the browser."""

from pathlib import Path

import click

from wealwoe_adapters.text import printable


@click.command("verifier", short_help="Write a static web site that audits logs in the browser.")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--pyodide",
    type=click.Path(exists=True, path_type=Path),
    metavar="FOLDER|TARBALL",
    help="Pyodide's npm package. By default it is taken from node_modules, or fetched with npm.",
)
def command(folder: Path, pyodide: Path | None) -> None:
    """Write a site into FOLDER that runs the full audit on a visitor's own phone or computer.

    Put it on any static web host that the game's host does not control. It sends nothing
    anywhere. FOLDER must be new, empty, or an earlier verifier.

    Your own files in an earlier verifier are kept. The site includes each installed rule system,
    unless that needs another library or compiled code: its rolls are then unchecked. Once loaded
    over HTTPS or from localhost, the site also opens offline.
    """
    from wealwoe_adapters.web.verifier.bundle import bundle
    from wealwoe_adapters.web.verifier.runtime import find_pyodide, read_pyodide
    from wealwoe_adapters.web.verifier.site import check_folder, write_site

    def tell(text: str) -> None:
        click.echo(printable(text))

    check_folder(folder)
    runtime = read_pyodide(pyodide) if pyodide else find_pyodide(tell)
    python = bundle()
    size = write_site(folder, runtime, python)
    if python.systems:
        tell(f"It holds the source of these outside rule systems: {', '.join(python.systems)}.")
    if python.left_out:
        tell(f"No source was found for {', '.join(python.left_out)}: such rolls will be unchecked.")
    tell(f"The verifier is in {folder} ({size / 1e6:.0f} MB). Put it on any static web host.")
    tell("To try it, run `python -m http.server` there, and open http://localhost:8000/")
