"""Commitments, and the faces that follow from a secret. All integers are big-endian."""

import hmac
import struct
from collections.abc import Callable, Sequence
from functools import cache, partial
from hashlib import sha256
from itertools import starmap

SECRET_BYTES = 32
_SPAN = 2**32


def commitment(table: bytes, seq: int, secret: bytes, label: str, sides: Sequence[int]) -> bytes:
    """What binds the host to a secret, for one throw, before it knows the nonce."""
    text = label.encode()
    spec = struct.pack(">H", len(text)) + text + _counted(sides)
    return sha256(b"ww1/commit\0" + table + struct.pack(">Q", seq) + secret + spec).digest()


def witnessed_faces(
    secret: bytes, commitment: bytes, nonce: bytes, sides: Sequence[int]
) -> tuple[int, ...]:
    return tuple(starmap(witnessed_draw(secret, commitment, nonce), enumerate(sides)))


def witnessed_draw(secret: bytes, commitment: bytes, nonce: bytes) -> Callable[[int, int], int]:
    """Gives the face of any die of a throw, from its index and its sides."""
    return partial(derive_face, secret, b"ww1/die\0" + commitment + nonce)


def derive_faces(key: bytes, context: bytes, sides: Sequence[int]) -> tuple[int, ...]:
    """One even face for each die, from HMAC-SHA256. A d0 shows 0."""
    return tuple([derive_face(key, context, die, n) for die, n in enumerate(sides)])


def derive_face(key: bytes, context: bytes, die: int, sides: int) -> int:
    attempt = 0
    while sides:
        digest = hmac.digest(key, context + struct.pack(">II", die, attempt), "sha256")
        if (face := face_of(int.from_bytes(digest[:4]), sides)) is not None:
            return face
        attempt += 1
    return 0


def random_faces(entropy: Callable[[int], bytes], sides: Sequence[int]) -> tuple[int, ...]:
    """One even face for each die, from four random bytes each. A d0 shows 0."""
    faces: list[int] = []
    for draw in _draws(len(sides))(entropy(4 * len(sides))):
        n = sides[len(faces)]
        face = face_of(draw, n) if n else 0
        while face is None:
            face = face_of(int.from_bytes(entropy(4)), n)
        faces.append(face)
    return tuple(faces)


@cache
def _draws(count: int) -> Callable[[bytes], tuple[int, ...]]:
    return struct.Struct(f">{count}I").unpack


def face_of(value: int, sides: int) -> int | None:
    """The face that a 32-bit value gives, or None for the few that would favour low faces."""
    return value % sides + 1 if value < _SPAN - _SPAN % sides else None


def seal(table: bytes, salt: bytes, content: bytes) -> bytes:
    """The public stand-in for a hidden DC or hidden faces."""
    return sha256(b"ww1/seal\0" + table + salt + content).digest()


def dc_content(dc: int) -> bytes:
    return b"D" + struct.pack(">i", dc)


def faces_content(faces: Sequence[int]) -> bytes:
    return b"F" + _counted(faces)


def dc_in(content: bytes) -> int:
    return int.from_bytes(content[1:], signed=True)


def faces_in(content: bytes) -> tuple[int, ...]:
    return tuple(face for (face,) in struct.iter_unpack(">H", content[3:]))


def _counted(numbers: Sequence[int]) -> bytes:
    return struct.pack(f">H{len(numbers)}H", len(numbers), *numbers)
