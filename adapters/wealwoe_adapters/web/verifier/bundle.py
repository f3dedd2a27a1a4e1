"""The Python that a browser runs, as one zip of the installed sources."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import Distribution, distribution, entry_points
from importlib.util import find_spec
from pathlib import Path

from attrs import frozen

_LIBRARIES = {
    "attrs": ("attr", "attrs"),
    "cattrs": ("cattrs",),
    "msgpack": ("msgpack",),  # which falls back on pure Python
    "typing_extensions": ("typing_extensions",),
}
_SYSTEMS = "wealwoe.systems"
_UNWANTED = (*EXTENSION_SUFFIXES, ".pyc", ".pyi", ".pyx", ".h")


@frozen(kw_only=True)
class Bundle:
    """`systems` are the outside rule systems in it, and `left_out` those that cannot be."""

    zipped: bytes
    licences: str
    systems: tuple[str, ...]
    left_out: tuple[str, ...]


def bundle(more: Mapping[str, bytes] | None = None) -> Bundle:
    """`more` are further files, by their names in the zip."""
    files = dict(sources_of("wealwoe")) | dict(more or {})
    for name in ("case.py", "quick_msgpack.py"):
        files[name] = Path(__file__).with_name(name).read_bytes()
    licences = {}
    for name, modules in _LIBRARIES.items():
        licences[name] = _licence(distribution(name))
        for module in modules:
            files.update(sources_of(module))
    systems, left_out = {}, []
    for point in entry_points(group=_SYSTEMS):
        sources = dict(sources_of(point.module.partition(".")[0]))
        if sources and point.dist:
            files.update(sources)
            systems[point.name] = point.value
            licences[point.dist.name] = _licence(point.dist)
        else:
            left_out.append(point.name)
    # The engine finds them there as it does here.
    declared = "".join(f"{name} = {value}\n" for name, value in sorted(systems.items()))
    files["systems-1.dist-info/METADATA"] = b"Name: systems\nVersion: 1\n"
    files["systems-1.dist-info/entry_points.txt"] = f"[{_SYSTEMS}]\n{declared}".encode()
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for name, content in sorted(files.items()):
            # With no date, the same sources give the same site.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return Bundle(
        zipped=zipped.getvalue(),
        licences="\n\n".join(licences.values()),
        systems=tuple(sorted(systems)),
        left_out=tuple(sorted(left_out)),
    )


def sources_of(module: str) -> Iterator[tuple[str, bytes]]:
    """A package's files, less what is compiled or hidden. Finding them runs none."""
    spec = find_spec(module)
    if spec is None:
        return
    if spec.submodule_search_locations is None and (spec.origin or "").endswith(".py"):
        yield f"{module}.py", Path(spec.origin or "").read_bytes()
    for folder in map(Path, spec.submodule_search_locations or ()):
        for path in folder.rglob("*"):
            name = f"{module}/{path.relative_to(folder).as_posix()}"
            if path.is_file() and "/." not in name and not name.endswith(_UNWANTED):
                yield name, path.read_bytes()


def _licence(package: Distribution) -> str:
    texts = [
        path.read_text("utf-8")
        for path in package.files or ()
        if path.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))
        and path.parts[0].endswith("-info")
    ]
    stated = package.metadata.get_all("License-Expression") or package.metadata.get_all("License")
    text = "\n".join(texts or stated or ["Its package states no licence."])
    return f"== {package.name} {package.version} ==\n\n{text.strip()}"
