"""The optional compiled build: `WEALWOE_COMPILE=1 pip install .` adds quick.c to the wheel."""

import os
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_IS_WANTED = os.environ.get("WEALWOE_COMPILE", "") not in ("", "0")
_INSTEAD = "Without WEALWOE_COMPILE, wealwoe installs as pure Python."


class CompilingHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        return ["setuptools>=70"] if _IS_WANTED else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not _IS_WANTED:
            return
        if version == "editable":
            sys.exit(f"An install with -e cannot be compiled. {_INSTEAD}")
        if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
            sys.exit(f"Compiling needs CPython, with its GIL. {_INSTEAD}")
        self._scratch = TemporaryDirectory()  # which goes when the build does
        built = _compile(self._scratch.name)
        build_data["force_include"][str(built)] = f"wealwoe/{built.name}"
        build_data |= {"infer_tag": True, "pure_python": False}


def _compile(folder: str) -> Path:
    from setuptools import Distribution, Extension
    from setuptools.errors import CCompilerError, PlatformError

    module = Extension("_quick", [str(Path(__file__).with_name("quick.c"))])
    command = Distribution({"ext_modules": [module]}).get_command_obj("build_ext")
    command.build_lib = command.build_temp = folder
    command.ensure_finalized()
    try:
        command.run()
    except (CCompilerError, PlatformError) as error:
        sys.exit(f"{error}\nCompiling needs a C compiler and Python's headers. {_INSTEAD}")
    return Path(command.get_ext_fullpath(module.name))
