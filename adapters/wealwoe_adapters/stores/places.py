"""What a store's URL means."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from wealwoe.errors import StoreError


class Place(NamedTuple):
    """`where` is a path, or PostgreSQL's URL, which may hold a password."""

    kind: Literal["memory", "file", "sqlite", "postgresql"]
    where: str = ""


def place_of(url: str) -> Place:
    scheme, colon, rest = url.partition(":")
    path = rest.removeprefix("//")
    match scheme.lower() + colon:
        case "memory:" if not path:
            return Place("memory")
        case "file:" if path:
            return Place("file", os.path.expanduser(path))  # A shell leaves `~` after a colon.
        case "sqlite:" if path:
            if rest.startswith("///") and _is_relative(path):
                path = path[1:]
            if path == ":memory:" and not os.path.exists(path):
                return Place("memory")
            return Place("sqlite", os.path.expanduser(path))
        case "postgresql:" | "postgres:" if rest.startswith("//"):
            return Place("postgresql", f"postgresql:{rest}")
    # The URL is not repeated, since it may hold a password.
    raise StoreError(
        "That is not a store's URL. "
        "Give memory:, file:FOLDER, sqlite:PATH or postgresql://USER@HOST/DATABASE."
    )


def _is_relative(path: str) -> bool:
    """After `sqlite://`, SQLAlchemy reads `/games.db` as relative, and a file URL as absolute.

    A database that exists settles it. A new one is absolute if its first folder is in the root.
    """
    if os.path.exists(path):
        return False
    first, _, more = path[1:].partition("/")
    in_root = bool(more) and first not in (".", "..") and Path("/", first).is_dir()
    return os.path.exists(path[1:]) or not in_root
