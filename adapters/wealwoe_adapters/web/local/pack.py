"""Writes the Python of the npm package into a folder. adapters/npm/build.js runs this."""

import sys
from pathlib import Path

from wealwoe_adapters.web.verifier.bundle import bundle, sources_of
from wealwoe_adapters.web.verifier.runtime import read_pyodide
from wealwoe_adapters.web.verifier.site import python_files

_ROOT = "wealwoe_adapters/"
_FOLDERS = ("", "bridges", "reports", "server", "stores", "web", "web/local")
_EMPTIED = ("bridges/__init__.py", "server/__init__.py")  # they import what Pyodide lacks


def write(folder: Path, pyodide: Path) -> None:
    adapters = {
        name: b"" if name.removeprefix(_ROOT) in _EMPTIED else content
        for name, content in sources_of(_ROOT.rstrip("/"))
        if name.removeprefix(_ROOT).rpartition("/")[0] in _FOLDERS and not name.endswith(".js")
    }
    python = bundle(adapters)
    for name, content in python_files(read_pyodide(pyodide), python).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    if python.systems:
        print(f"It holds these outside rule systems: {', '.join(python.systems)}.", file=sys.stderr)


if __name__ == "__main__":
    write(*map(Path, sys.argv[1:]))
