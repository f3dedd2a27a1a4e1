"""The layout of a `.wwlog` file: a header, then one frame for each record."""

import struct
from collections.abc import Callable, Iterator
from zlib import crc32

from wealwoe import limits
from wealwoe.errors import DamagedLog, LogError, NewerLog
from wealwoe.log.records import FORMAT, GENESIS, HASH_BYTES, Entry

# As in PNG, the high byte and the line ends show up a transfer that treated the file as text.
MAGIC = b"\x89WWLOG\r\n\x1a\n"
HEADER = MAGIC + FORMAT.to_bytes(2)

_PREFIX = struct.Struct(">II")  # the body's length, and the CRC-32 of those four bytes
_CHUNK = 1 << 18
_OTHER_KINDS = {
    b"SQLite format 3": "it is a SQLite database. If it is a log's .secrets file, name the log. "
    "If it is a server's, `wealwoe copy sqlite:PATH game.wwlog` takes a game out of it",
    b"PK\3\4": "it is a zip archive. Unpack it first",
    b"\x1f\x8b": "it is compressed with gzip. Unpack it first",
}


def frame(body: bytes, hashed: bytes) -> bytes:
    return _PREFIX.pack(len(body), crc32(len(body).to_bytes(4))) + body + hashed


def frame_size(body: bytes) -> int:
    return _PREFIX.size + len(body) + HASH_BYTES


def name_other_kind(start: bytes) -> None:
    """Refuse, by name, the files that are most often taken for a log."""
    for mark, cause in _OTHER_KINDS.items():
        if start.startswith(mark):
            raise LogError(f"This is not a wealwoe log: {cause}.")
    if MAGIC[1:6] in start[: len(MAGIC)] and not MAGIC.startswith(start[: len(MAGIC)]):
        raise LogError(
            "This log's header is damaged, as when a .wwlog file is saved or sent as text. "
            "Get a new copy of it."
        )


def check_header(start: bytes) -> None:
    name_other_kind(start)
    if not start:
        raise LogError("This file is empty, so it is not a wealwoe log.")
    if len(start) < len(HEADER) and HEADER.startswith(start):
        raise LogError("This log was cut off inside its header, and holds no records.")
    version = int.from_bytes(start[len(MAGIC) : len(HEADER)])
    if not start.startswith(MAGIC) or len(start) < len(HEADER) or version == 0:
        raise LogError("This is not a wealwoe log: it does not start like one.")
    if version > FORMAT:
        raise NewerLog(f"This log has format {version}")


class Frames:
    """The entries in a run of frames, which follows record `after` and is got by `read(size)`.

    Once they are exhausted, `torn` is the size of an unfinished last frame. Only a frame that
    stops short, or trails off into zeros, is torn: anything else that is wrong is damage.
    """

    def __init__(self, read: Callable[[int], bytes], after: int = 0) -> None:
        self._read, self._after = read, after
        self.torn = 0

    def __iter__(self) -> Iterator[Entry]:
        seq, data, at = self._after, b"", 0
        prefix, unpack = _PREFIX.size, _PREFIX.unpack_from
        while True:
            needed = prefix
            if len(data) - at >= prefix:
                length, check = unpack(data, at)
                if crc32(data[at : at + 4]) != check:
                    cause = "its length does not match its checksum"
                    self.torn = prefix + self._zeros(data[at + prefix :], seq + 1, cause)
                    return
                if length > limits.RECORD_BYTES:
                    raise DamagedLog(seq + 1, "it claims to be larger than any record can be")
                needed = prefix + length + HASH_BYTES
                end = at + needed
                if end <= len(data):
                    seq += 1
                    if (hashed := data[end - HASH_BYTES : end]) == GENESIS:
                        self.torn = needed + self._zeros(data[end:], seq, "its hash is blank")
                        return
                    yield seq, data[at + prefix : end - HASH_BYTES], hashed
                    at = end
                    continue
            more = self._read(max(_CHUNK, needed))
            if not more:
                self.torn = len(data) - at
                return
            data, at = data[at:] + more, 0

    def _zeros(self, rest: bytes, seq: int, cause: str) -> int:
        """After a crash, some file systems leave zeros where a write had not yet landed."""
        size = 0
        while rest := rest or self._read(_CHUNK):
            if rest.count(0) != len(rest):
                raise DamagedLog(seq, cause)
            size, rest = size + len(rest), b""
        return size
