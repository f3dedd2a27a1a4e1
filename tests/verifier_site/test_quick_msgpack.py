"""The verifier's short cuts give what msgpack gives, or it could judge a log differently."""

import msgpack
from hypothesis import given
from hypothesis import strategies as st

from wealwoe_adapters.web.verifier import quick_msgpack

EDGES = [
    *(sign * 2**bits + near for bits in range(63) for near in (-1, 0, 1) for sign in (1, -1)),
    *(one * n for one in ("a", "é", b"a", [None]) for n in (0, 15, 16, 31, 32, 255, 256, 2**16)),
    2**64 - 1,
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.text() | st.binary(),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple),
)


def read(module, body):
    try:
        return repr(module.unpackb(body, use_list=False, max_map_len=0, max_ext_len=0))
    except (ValueError, msgpack.UnpackException) as error:
        return type(error)


def agrees(value):
    body = msgpack.packb(value)
    assert quick_msgpack.Packer().pack(value) == body
    assert read(quick_msgpack, body) == read(msgpack, body)
    return body


def test_each_change_of_width_and_each_first_byte():
    for value in EDGES:
        agrees([value, True])
    for body in (bytes([first]) + b"\1" * n for first in range(256) for n in range(10)):
        assert read(quick_msgpack, body) == read(msgpack, body)
    deep = b"\x91" * 5000 + b"\1"
    assert read(quick_msgpack, deep) == read(msgpack, deep) == msgpack.StackError


@given(VALUES, st.integers(0), st.binary(max_size=2), st.integers(0, 3))
def test_any_value_whole_or_damaged(value, place, put, dropped):
    body = agrees(value)
    place %= len(body)
    damaged = body[:place] + put + body[place + dropped :]
    assert read(quick_msgpack, damaged) == read(msgpack, damaged)
