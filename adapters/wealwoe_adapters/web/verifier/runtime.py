"""Getting Pyodide's files from its npm package."""

import json
import shutil
import subprocess
import tarfile
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

from wealwoe.errors import WealwoeError

SERIES = "0.28."
PACKAGE = f"pyodide@{SERIES}3"
_NEEDED = (
    "package.json",
    "pyodide.mjs",
    "pyodide.asm.js",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
_LARGEST = 100_000_000
_NPM_SECONDS = 300
_BY_HAND = (
    f"Run `npm pack {PACKAGE}` on any machine that has Node, or download that npm package, "
    "and name its .tgz file with --pyodide."
)


class NoPyodide(WealwoeError):
    """Pyodide's package is not where it was looked for."""


def read_pyodide(path: Path) -> dict[str, bytes]:
    """The files that a site needs, from the package's folder or tarball."""
    try:
        files = _from_folder(path) if path.is_dir() else _from_tarball(path)
        version = str(json.loads(files["package.json"])["version"])
    except (tarfile.TarError, zlib.error, EOFError, ValueError, LookupError, TypeError):
        raise NoPyodide(f"{path} is not Pyodide's npm package. {_BY_HAND}") from None
    missing = [name for name in _NEEDED if name not in files]
    if "pyodide.mjs" in files and not version.startswith(SERIES):
        raise NoPyodide(f"{path} is Pyodide {version}, and this needs {SERIES}x. {_BY_HAND}")
    if missing:
        raise NoPyodide(f"{path} is not all of Pyodide: it has no {missing[0]}. {_BY_HAND}")
    return files


def find_pyodide(tell: Callable[[str], object]) -> dict[str, bytes]:
    """From a node_modules in or above the current folder, or else fetched by npm."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (installed := folder / "node_modules" / "pyodide").is_dir():
            try:
                files = read_pyodide(installed)
            except NoPyodide:
                continue
            tell(f"Using the Pyodide in {installed}.")
            return files
    npm = shutil.which("npm")
    if npm is None:
        raise NoPyodide(f"The site needs Pyodide, and there is no npm to fetch it. {_BY_HAND}")
    tell(f"Fetching {PACKAGE} with npm…")
    with tempfile.TemporaryDirectory() as name:
        command = [npm, "pack", PACKAGE, "--loglevel=error", "--pack-destination", name]
        try:
            done = subprocess.run(
                command, capture_output=True, errors="replace", timeout=_NPM_SECONDS
            )
            cause = " ".join(done.stderr.strip().splitlines()[:2]) or "it gave no file"
        except subprocess.TimeoutExpired:
            cause = "it took too long"
        for tarball in Path(name).glob("*.tgz"):
            return read_pyodide(tarball)
    raise NoPyodide(f"npm could not fetch Pyodide ({cause}). {_BY_HAND}")


def _from_folder(folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in _NEEDED if (folder / name).is_file()}


def _from_tarball(path: Path) -> dict[str, bytes]:
    files = {}
    with tarfile.open(path) as tarball:
        for member in tarball:
            name = member.name.partition("/")[2]
            if name in _NEEDED and member.isfile() and member.size < _LARGEST:
                file = tarball.extractfile(member)
                files[name] = file.read() if file else b""
    return files
