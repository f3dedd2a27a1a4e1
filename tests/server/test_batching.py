"""What a turn costs a busy server: its writes, and what it leaves for the garbage collector."""

import asyncio
import gc
from unittest.mock import AsyncMock, Mock

import pytest
from websockets.frames import Frame, Opcode
from websockets.protocol import State as SocketState

from support.server import serving
from wealwoe.state import State
from wealwoe_adapters.server import create_app
from wealwoe_adapters.server.batching import BatchingProtocol
from wealwoe_adapters.server.live import TEXTS


def connection(state=SocketState.OPEN, closing=False):
    transport = Mock(**{"is_closing.return_value": closing})
    return Mock(transport=transport, writable=AsyncMock(), **{"conn.state": state})


def test_texts_leave_in_one_write_and_framed_as_the_library_would():
    texts = ["é" * 63, *("x" * size for size in (0, 125, 126, 2**16 - 1, 2**16))]
    asyncio.run(BatchingProtocol.send(own := connection(), {TEXTS: texts}))
    frames = (Frame(Opcode.TEXT, text.encode()).serialize(mask=False) for text in texts)
    own.transport.write.assert_called_once_with(b"".join(frames))


@pytest.mark.parametrize("how", [{"state": SocketState.CLOSING}, {"closing": True}])
def test_no_text_follows_a_close(how):
    with pytest.raises(OSError):
        asyncio.run(BatchingProtocol.send(own := connection(**how), {TEXTS: ["late"]}))
    own.transport.write.assert_not_called()


@pytest.mark.parametrize("batches", [True, False])
def test_texts_are_sent_together_only_to_a_server_that_takes_them_so(batches):
    app, sent = create_app("memory:"), []

    async def watched(scope, receive, send):
        def note(message):
            sent.append(message)
            return send(message)

        await app(scope if batches else scope | {"extensions": None}, receive, note)

    with serving(app=watched) as server, server.table().live("gm") as gm:
        gm.until("presence")
        gm.seen.clear(), sent.clear()
        gm.send(do="rest")
        assert [message["type"] for message in gm.seen] == ["record", "state", "reply"]
        assert [len(each.get(TEXTS, ())) for each in sent] == ([2, 1] if batches else [0, 0, 0])


def test_no_state_is_left_for_the_garbage_collector(table):
    """A collection stops every table, for as long as it takes to walk and free such states."""
    with table.live("gm") as gm, table.live("rogue") as rogue:
        gc.collect()
        gc.set_debug(gc.DEBUG_SAVEALL)
        try:
            for _ in range(3):
                assert gm.send(say="roll 1d6")["ok"] and table.send("rogue", say="roll 1d6")["ok"]
                assert rogue.send(ask="receipt")["ok"] and rogue.send(ask="records")["ok"]
                assert not rogue.send(do="rest")["ok"]
                assert not rogue.send(claim=1, device="0" * 12)["ok"]
                assert table.get("rogue", "tokens").status_code == 403
            for _ in range(60):  # until an undo can reach none of those states
                assert gm.send(do="rest")["ok"]
            gc.collect()
            left = [each.table.hex() for each in gc.garbage if isinstance(each, State)]
        finally:
            gc.set_debug(0)
            gc.garbage.clear()
    assert table.id not in left
