"""`wealwoe foundry`: write the module for Foundry VTT as a zip."""

from pathlib import Path

import click

from wealwoe_adapters.text import printable


@click.command("foundry", short_help="Write the module for Foundry VTT 12 and 13 as a zip.")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="wealwoe.zip")
def command(file: Path) -> None:
    """Write the module for Foundry VTT 12 and 13 to FILE, by default wealwoe.zip.

    Unpack it into Data/modules/wealwoe, in Foundry's user data. If Foundry's machine can reach
    `wealwoe serve`, there is no need: install from the manifest at /foundry/module.json.
    """
    from wealwoe_adapters.bridges.foundry_module import as_zip
    from wealwoe_adapters.bridges.saving import new_file

    with new_file(file) as zipped:
        zipped.write(as_zip(None))
    click.echo(printable(f"Wrote {file}. Unpack it into Foundry's Data/modules/wealwoe."))
