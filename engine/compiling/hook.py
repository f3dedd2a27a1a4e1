"""The optional compiled build: `WEALWOE_COMPILE=1 pip install .` adds modules to the wheel."""

import os
import shutil
import subprocess
import sys
import sysconfig
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_HERE = Path(__file__).resolve().parent
_IS_WANTED = os.environ.get("WEALWOE_COMPILE", "") not in ("", "0")
_INSTEAD = "Without WEALWOE_COMPILE, wealwoe installs as pure Python."
# lookups.h fits the C that this mypy writes. mypy also reads the types of what the engine imports.
_TOOLS = ["mypy>=2.5,<2.6", "setuptools>=70"]


class CompilingHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        return [*_TOOLS, "attrs>=24.2", "cattrs>=24.1"] if _IS_WANTED else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not _IS_WANTED:
            return
        if version == "editable":
            sys.exit(f"An install with -e cannot be compiled. {_INSTEAD}")
        if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
            sys.exit(f"Compiling needs CPython, with its GIL. {_INSTEAD}")
        self._scratch = TemporaryDirectory()  # which goes when the build does
        folder = Path(self._scratch.name)
        for built in _compile(folder):
            build_data["force_include"][str(built)] = built.relative_to(folder).as_posix()
        build_data |= {"infer_tag": True, "pure_python": False}


def _compile(folder: Path) -> list[Path]:
    shutil.copytree(_HERE.parent / "wealwoe", folder / "wealwoe")
    if subprocess.run([sys.executable, _HERE / "building.py"], cwd=folder).returncode:
        sys.exit(f"Compiling failed. It needs a C compiler and Python's headers. {_INSTEAD}")
    pattern = f"*{EXTENSION_SUFFIXES[0]}"
    return [*folder.glob(pattern), *(folder / "wealwoe").rglob(pattern)]
