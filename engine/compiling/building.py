"""Compiles the copy of `wealwoe` in the current folder, in place. hook.py runs it."""

import io
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from mypyc.build import mypycify
from setuptools import Extension, setup

HERE = Path(__file__).parent

# What every roll goes through. Nothing public is here: compiled, a function would lose its
# docstring and word its own type errors, and a class could not be subclassed.
HOT = {
    "auditing": "judge notices recorded secrets",
    "host": "hidden_characters hidden_clock live recording",
    "log": "following frames records wire",
    "play": "choices decide flow helping rolls settling step throws window",
    "reducer": "changes drafts pools rolls",
    "systems": "checks common degrees",
    "trust": "proofs",
}


def translated() -> list[Extension]:
    paths = [f"wealwoe/{part}/{name}.py" for part, names in HOT.items() for name in names.split()]
    said = io.StringIO()
    try:
        with redirect_stdout(said):
            options = ["--config-file=", "--ignore-missing-imports", *paths]
            modules: list[Any] = mypycify(
                options, opt_level="3", debug_level="0", group_name="wealwoe"
            )
    finally:
        print(said.getvalue())
    if "warning" in said.getvalue():  # such as that a generator will be run at once
        sys.exit("mypyc would change what this code does.")
    return modules


def add_lookups(module: Extension) -> None:
    (source,) = map(Path, module.sources)
    head, last_include, rest = source.read_text("utf-8").partition('#include "__native_internal')
    assert last_include
    lookups = (HERE / "lookups.h").read_text("utf-8")
    source.write_text(head + lookups + last_include + rest, "utf-8")


modules = translated()
add_lookups(modules[0])
modules.append(Extension("wealwoe._quick", [str(HERE / "quick.c")]))
if sys.platform == "linux":  # so that calls go straight to their functions
    for module in modules:
        module.extra_compile_args += ["-fvisibility=hidden", "-fno-plt"]
setup(packages=[], ext_modules=modules, script_args=["-q", "build_ext", "--inplace"])
