"""The folder beside a long log that makes it quick to open. Deleting it loses nothing."""

import os
import struct
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from wealwoe.log.frames import HEADER
from wealwoe_adapters.stores.disk import beside

STRIDE = 100  # records from one known offset to the next
_SAVED_EVERY = 10  # strides
_CHUNK = 1 << 18


class Cache:
    """Small files by name. Whatever goes wrong here costs only time, so nothing is raised."""

    def __init__(self, log: Path) -> None:
        self._folder = beside(log, ".cache")

    def exists(self) -> bool:
        return os.path.isdir(self._folder)

    def get(self, name: str) -> bytes | None:
        try:
            return (self._folder / name).read_bytes()
        except OSError:
            return None

    def put(self, name: str, data: bytes) -> None:
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            (draft := self._folder / "draft").write_bytes(data)
            os.replace(draft, self._folder / name)


class Index:
    """Where every hundredth record ends, in a stretch of the log whose chain has been checked.

    It is saved with a checksum of that whole stretch, so a log that has changed is checked anew.
    """

    def __init__(self, log: Path, cache: Cache) -> None:
        self._log, self._cache = log, cache
        self.offsets = [len(HEADER)]
        self._saved, self._summed, self._sum = 0, 0, 0

    def nearest(self, seq: int) -> tuple[int, int]:
        """The last known record at or before `seq`, and the offset at which it ends."""
        stride = min(seq // STRIDE, len(self.offsets) - 1)
        return stride * STRIDE, self.offsets[stride]

    def load(self, file: BinaryIO) -> None:
        data = self._cache.get("index") or b""
        if len(data) < 20 or len(data) % 8 != 4 or crc32(data[4:]).to_bytes(4) != data[:4]:
            return
        expected, *offsets = struct.unpack(f">{len(data) // 8}Q", data[4:])
        if _checksum(file, 0, offsets[-1], 0) == expected:
            self.offsets, self._saved = offsets, len(offsets) - 1
            self._summed, self._sum = offsets[-1], expected

    def save_if_due(self) -> None:
        if len(self.offsets) - 1 < self._saved + _SAVED_EVERY:
            return
        self._saved = len(self.offsets) - 1
        with suppress(OSError), self._log.open("rb") as file:
            total = _checksum(file, self._summed, self.offsets[-1], self._sum)
            if total is not None:
                self._summed, self._sum = self.offsets[-1], total
                body = struct.pack(f">{len(self.offsets) + 1}Q", total, *self.offsets)
                self._cache.put("index", crc32(body).to_bytes(4) + body)


def _checksum(file: BinaryIO, start: int, end: int, total: int) -> int | None:
    file.seek(start)
    while start < end:
        if not (chunk := file.read(min(_CHUNK, end - start))):
            return None
        total, start = crc32(chunk, total), start + len(chunk)
    return total
