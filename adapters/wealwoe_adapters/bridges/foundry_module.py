"""The Foundry VTT module: its manifest, and the zip that Foundry installs."""

import io
import json
import zipfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

_WEB = Path(__file__).parent.parent / "web"
# Whole, and each file in its place, so that every import holds.
_FOLDERS = ("foundry", "static")


def manifest(server: str | None) -> dict[str, Any]:
    """`server` ends in a slash. Foundry looks there for updates, and the module for its tables."""
    home = {"manifest": f"{server}foundry/module.json", "download": f"{server}foundry/wealwoe.zip"}
    return {
        "id": "wealwoe",
        "title": "wealwoe",
        "description": "One table of dice for your group, with every throw on the record.",
        "version": version("wealwoe"),
        "compatibility": {"minimum": "12", "maximum": "13"},
        "esmodules": ["foundry/main.js"],
        "socket": True,
        **(home if server else {}),
    }


def as_zip(server: str | None) -> bytes:
    """The same files give the same bytes."""
    files = {"module.json": json.dumps(manifest(server), indent=2).encode()} | {
        path.relative_to(_WEB).as_posix(): path.read_bytes()
        for folder in _FOLDERS
        for path in sorted((_WEB / folder).rglob("*"))
        if path.suffix in (".js", ".css", ".svg")
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
