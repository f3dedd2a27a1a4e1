"""Mutation testing of the rules and the audit, with mutmut, on a copy of the checkout.

python tests/mutation/run.py FOLDER [PATTERN ...]
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
# mutmut names a module by its path, so the packages must lie at the top of its folder.
COPIED = {
    "engine/wealwoe": "wealwoe",
    "adapters/wealwoe_adapters": "wealwoe_adapters",
    "tests": "tests",
}


def stage(folder):
    leftovers = shutil.ignore_patterns("__pycache__", "node_modules")
    for source, name in COPIED.items():
        shutil.rmtree(folder / name, ignore_errors=True)
        shutil.copytree(ROOT / source, folder / name, ignore=leftovers)
    # mutmut passes over a decorated function, and a filled cache would hide those below it.
    plain = folder / "wealwoe" / "systems" / "plain.py"
    plain.write_text(re.sub(r"(?m)^@lru_cache.*\n", "", plain.read_text("utf-8")), "utf-8")
    shutil.copy(Path(__file__).with_name("mutmut.toml"), folder / "pyproject.toml")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="new, or that of an earlier run")
    parser.add_argument("patterns", nargs="*", help="such as 'wealwoe.systems.*'; default: all")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    given = parser.parse_intermixed_args()
    folder = given.folder.resolve()
    if folder.is_relative_to(ROOT):
        parser.error("The folder must lie outside the checkout.")
    if any(folder.glob("*")) and not (folder / "mutants").is_dir():
        parser.error(f"{folder} holds other files. Name a new folder.")
    (folder / "mutants").mkdir(parents=True, exist_ok=True)
    stage(folder)
    # pytest starts once for each mutant, so it needs cached bytecode and no plugins.
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": ""}
    run = ["run", "--max-children", str(given.workers), *given.patterns]
    for command in (run, ["results"]):
        if status := subprocess.call(
            [sys.executable, "-m", "mutmut", *command], cwd=folder, env=env
        ):
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
