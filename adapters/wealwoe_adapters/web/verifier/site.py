"""Writing the site: index.html, a service worker, and one folder named after all that it holds.

So no cache can mix the files of two versions.
"""

import json
import re
import shutil
from hashlib import sha256
from pathlib import Path

from wealwoe.errors import WealwoeError
from wealwoe_adapters.web.verifier.bundle import Bundle

_HERE = Path(__file__).parent
_MARK = "wealwoe-verifier.txt"
_MARK_TEXT = "`wealwoe verifier` wrote index.html, offline.js and site-*, and may replace them.\n"
_PYODIDE = """== Pyodide {version} ==

Pyodide is included unchanged, under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide/tree/{version}
It holds CPython and its library, copyright the Python Software Foundation, under the PSF License:
https://docs.python.org/3/license.html

"""


def check_folder(folder: Path) -> None:
    """It must be new, an earlier site, or empty but for such as `.git`."""
    if not folder.exists() or (folder / _MARK).is_file():
        return
    if not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir()):
        raise WealwoeError(
            f"{folder} is not an earlier verifier, and is left as it is. Name a new folder."
        )


def write_site(folder: Path, pyodide: dict[str, bytes], python: Bundle) -> int:
    """Gives its size in bytes. Whatever else has been put in an earlier site stays."""
    check_folder(folder)
    assets = _assets(pyodide, python)
    pages = {name: (_HERE / name).read_text("utf-8") for name in ("offline.js", "index.html")}
    digests = [(name, sha256(content).hexdigest()) for name, content in sorted(assets.items())]
    version = f"site-{sha256(json.dumps([digests, pages]).encode()).hexdigest()[:12]}"
    files = {f"{version}/{name}": content for name, content in assets.items()}
    listed = json.dumps(sorted(files))
    for name, text in pages.items():  # last, so that they never name what is not yet there
        files[name] = text.replace("SITE-FOLDER", version).replace('["FILES"]', listed).encode()
    for name, content in ({_MARK: _MARK_TEXT.encode()} | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for path in folder.iterdir():
        if path.name != version and re.fullmatch("site-[0-9a-f]{12}", path.name):
            shutil.rmtree(path)
    return sum(map(len, files.values()))


def _assets(pyodide: dict[str, bytes], python: Bundle) -> dict[str, bytes]:
    own = [
        path
        for folder in (_HERE, _HERE.parent / "static", _HERE.parent / "static" / "table")
        for path in folder.iterdir()
        if path.suffix in (".js", ".css", ".svg") and path != _HERE / "offline.js"
    ]
    assets = {path.relative_to(_HERE.parent).as_posix(): path.read_bytes() for path in own}
    return assets | python_files(pyodide, python)


def python_files(pyodide: dict[str, bytes], python: Bundle) -> dict[str, bytes]:
    """What python.js loads, by the names that it uses, and the licences of it all."""
    # Many web hosts do not know that .mjs is JavaScript.
    files = {f"pyodide/{name.replace('.mjs', '.js')}": data for name, data in pyodide.items()}
    version = json.loads(files.pop("pyodide/package.json"))["version"]
    files["licences.txt"] = (_PYODIDE.format(version=version) + python.licences + "\n").encode()
    return files | {"engine.zip": python.zipped}
