"""The chat of a Foundry world: a LevelDB folder since version 11, and messages.db before.

The files are only read. LevelDB itself would lock the folder and write to it.
"""

import re
import shutil
import struct
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from wealwoe_adapters.bridges import archives, documents
from wealwoe_adapters.bridges.found import Skipped, Unreadable, excerpt, is_number
from wealwoe_adapters.extras import require
from wealwoe_adapters.text import open_text

Entries = Iterator[tuple[str, Any] | Skipped]

_PART = re.compile(r"\d{6,}\.(?:ldb|sst|log)|MANIFEST-\d+|CURRENT")
_ABOVE_CHAT = ("", "data/", "*/data/", "worlds/*/data/", "Data/worlds/*/data/")
_CHAT = "This chat"


def refuse_part(path: Path) -> None:
    if _PART.fullmatch(path.name) and (path.parent / "CURRENT").is_file():
        raise Unreadable(f"This file is one part of a database. Import its folder, {path.parent}.")


def in_folder(folder: Path) -> Entries:
    """The messages in a world's folder, in one above it, or in the chat's own."""
    ends = ("messages/CURRENT", "messages.db")
    found = [path for above in _ABOVE_CHAT for end in ends for path in folder.glob(above + end)]
    found += folder.glob("CURRENT")
    chat = _the_chat(PurePosixPath(path.relative_to(folder).as_posix()) for path in found)
    return _messages((folder / chat).absolute())


def in_archive(archive: zipfile.ZipFile) -> Entries:
    members = {PurePosixPath(each.filename.replace("\\", "/")): each for each in archive.infolist()}
    chat = _the_chat(path for path in members if "__MACOSX" not in path.parts)
    wanted = {}
    for path, member in members.items():
        for name, source in ("messages", chat), ("users", _beside(chat, "users")):
            if path == source and chat.suffix == ".db":
                wanted[f"{name}.db"] = member
            elif path.parent == source and _PART.fullmatch(path.name):
                wanted[f"{name}/{path.name}"] = member
    archives.refuse_past((each.file_size for each in wanted.values()), archives.MOST_BYTES, _CHAT)
    with TemporaryDirectory() as scratch:
        for name, member in wanted.items():
            Path(scratch, name).parent.mkdir(exist_ok=True)
            with archive.open(member) as packed, Path(scratch, name).open("wb") as copy:
                shutil.copyfileobj(packed, copy)
        yield from _messages(Path(scratch, "messages.db" if chat.suffix == ".db" else "messages"))


def _beside(chat: PurePosixPath, name: str) -> PurePosixPath:
    return chat.parent / f"{name}{chat.suffix}"


def _the_chat(paths: Iterable[PurePosixPath]) -> PurePosixPath:
    chats: dict[PurePosixPath, PurePosixPath] = {}
    for path in paths:
        if path.name == "CURRENT" and path.parent.name in ("messages", ""):
            chats[path.parent.parent] = path.parent
        elif path.name == "messages.db":  # a world that was migrated still has its old file
            chats.setdefault(path.parent, path)
    if not chats:
        raise Unreadable(
            "This holds no Foundry chat, which is data/messages or data/messages.db in a world. "
            "Any other file is imported by itself, unpacked."
        )
    if len(chats) > 1:
        worlds = excerpt(", ".join(sorted(str(data.parent) for data in chats)), 400)
        raise Unreadable(f"This holds several worlds. Import the folder of one: {worlds}.")
    return next(iter(chats.values()))


def _messages(chat: Path) -> Entries:
    names = _user_names(chat.parent / ("users" if chat.is_dir() else "users.db"))
    for entry in _documents(chat, "messages"):
        if not isinstance(entry, Skipped) and isinstance(message := entry[1], dict):
            user = documents.text_of(message.get("author") or message.get("user"))
            if user in names:
                message["author"] = names[user]
        yield entry


def _user_names(users: Path) -> dict[str, str]:
    try:
        found = [each[1] for each in _documents(users, "users") if not isinstance(each, Skipped)]
    except (OSError, Unreadable):
        return {}  # the ids serve as names
    people = documents.objects(found)
    return {str(each.get("_id")): each["name"] for each in people if each.get("name")}


def _documents(path: Path, kind: str) -> Entries:
    if not path.is_dir():
        with open_text(path) as text:
            yield from documents.json_lines(iter(lambda: text.read(1 << 18), ""))
        return
    values = _live_values(path)
    prefix = f"!{kind}!".encode()
    wanted = {key: value for key, value in values.items() if key.startswith(prefix)}
    if values and not wanted:
        raise Unreadable(f"This database holds no chat {kind}.")
    # Keys are random, so the order of play is that of the times.
    for key in sorted(wanted, key=lambda key: _time(wanted[key])):
        place = f"message {excerpt(key[len(prefix) :].decode(errors='replace'))}"
        document = documents.parsed(wanted[key].decode(errors="replace"))
        yield Skipped(place, "not valid JSON") if document is None else (place, document)


def _time(value: bytes) -> float:
    document = documents.parsed(value.decode(errors="replace"))
    time: Any = document.get("timestamp") if isinstance(document, dict) else None
    return time if is_number(time) else 0


def _live_values(folder: Path) -> dict[bytes, bytes]:
    """Each key's last value, unless it was deleted."""
    leveldb = require("chromium_reader.leveldb", extra="files")
    latest: dict[bytes, Any] = {}
    try:
        parts = _live_parts(folder, leveldb)
        archives.refuse_past((part.stat().st_size for part in parts), archives.MOST_BYTES, _CHAT)
        for part in parts:
            reader = leveldb.LogFile if part.suffix == ".log" else leveldb.LdbFile
            with closing(reader(part)) as records:
                for record in records:
                    if record.user_key not in latest or latest[record.user_key].seq < record.seq:
                        latest[record.user_key] = record
    except (ValueError, IndexError, OverflowError, struct.error, OSError) as error:
        raise Unreadable(
            "The chat's database is damaged or incomplete, or is being written. "
            f"Close the world in Foundry, and copy the whole folder again ({excerpt(str(error))})."
        ) from error
    return {key: each.value for key, each in latest.items() if each.state.name == "LIVE"}


def _live_parts(folder: Path, leveldb: Any) -> list[Path]:
    """The files that the manifest names. Others are left over, and may hold deleted messages."""
    current = (folder / "CURRENT").read_bytes()[:100].decode().strip()
    if not _PART.fullmatch(current):
        raise ValueError("CURRENT names no manifest")
    tables: set[int] = set()
    first_log = 0
    with closing(leveldb.ManifestFile(folder / current)) as manifest:
        for edit in manifest:
            tables -= {number for _, number in edit.deleted_files}
            tables |= {table.file_no for table in edit.new_files}
            first_log = edit.log_number or first_log
    files = [path for path in folder.iterdir() if path.suffix and _PART.fullmatch(path.name)]
    found = [path for path in files if path.suffix != ".log" and int(path.stem) in tables]
    if missing := tables - {int(path.stem) for path in found}:
        raise ValueError(f"{min(missing):06}.ldb is missing")
    return found + [path for path in files if path.suffix == ".log" and int(path.stem) >= first_log]
