"""Short cuts through msgpack's pure-Python form, which takes half of an audit under Pyodide.

They know only what records mostly hold. All else, and every error, is left to the library.
"""

from typing import Any

import msgpack
from msgpack import UnpackException, packb

__all__ = ["Packer", "UnpackException", "unpackb"]

_CONSTANTS = {0xC0: None, 0xC2: False, 0xC3: True} | {n: n - 256 for n in range(0xE0, 0x100)}
_UNSIGNED = {0xCC: 1, 0xCD: 2, 0xCE: 4, 0xCF: 8}


def unpackb(body: bytes, **options: Any) -> Any:
    """Arrays come as tuples, so `options` must have `use_list=False`."""
    try:
        (value,), end = _read(body, 0, 1)
        if end == len(body):
            return value
    except (LookupError, ValueError, RecursionError):
        pass
    return msgpack.unpackb(body, **options)


def _read(body: bytes, at: int, count: int) -> tuple[tuple[Any, ...], int]:
    items: list[Any] = []
    value: Any
    for _ in range(count):
        kind = body[at]
        at += 1
        if kind < 0x80:
            value = kind
        elif kind in _CONSTANTS:
            value = _CONSTANTS[kind]
        elif 0x90 <= kind < 0xA0:
            value, at = _read(body, at, kind - 0x90)
        elif 0xA0 <= kind < 0xC0:
            value = body[at : (at := at + kind - 0xA0)].decode()
        elif kind == 0xC4:
            value = body[at + 1 : (at := at + 1 + body[at])]
        elif kind == 0xD9:
            value = body[at + 1 : (at := at + 1 + body[at])].decode()
        elif kind == 0xDC:
            value, at = _read(body, at + 2, body[at] << 8 | body[at + 1])
        else:
            value = int.from_bytes(body[at : (at := at + _UNSIGNED[kind])])
        items.append(value)
    return tuple(items), at


class Packer:
    def pack(self, value: Any) -> bytes:
        _write(out := bytearray(), (value,))
        return bytes(out)


def _write(out: bytearray, items: list[Any] | tuple[Any, ...]) -> None:
    for item in items:
        if item is None:
            out.append(0xC0)
        elif (kind := type(item)) is int and -32 <= item < 0x80:
            out.append(item & 0xFF)
        elif (kind is list or kind is tuple) and len(item) < 0x10000:
            size = len(item)
            out += (0x90 + size).to_bytes() if size < 16 else (0xDC0000 + size).to_bytes(3)
            _write(out, item)
        elif kind is int and 0 < item < 0x10000:
            out += (0xCC00 + item).to_bytes(2) if item < 0x100 else (0xCD0000 + item).to_bytes(3)
        elif kind is int and 1 << 32 <= item < 1 << 64:
            out += b"\xcf" + item.to_bytes(8)
        elif kind is bool:
            out.append(0xC2 + item)
        elif kind is bytes and len(item) < 0x100:
            out += (0xC400 + len(item)).to_bytes(2) + item
        elif kind is str and (size := len(text := item.encode())) < 0x100:
            out += ((0xA0 + size).to_bytes() if size < 32 else (0xD900 + size).to_bytes(2)) + text
        else:
            out += packb(item)
