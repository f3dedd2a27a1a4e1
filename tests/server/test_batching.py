import asyncio
from unittest.mock import Mock, call

from wealwoe_adapters.server.batching import _Batching


def test_what_is_written_together_leaves_together_and_before_a_close():
    transport = Mock(**{"is_closing.return_value": False})

    async def send():
        batching = _Batching(transport)
        batching.write(b"record ")
        batching.write(b"state")
        await asyncio.sleep(0)
        batching.write(b"goodbye")
        batching.close()
        await asyncio.sleep(0)

    asyncio.run(send())
    done = [each for each in transport.mock_calls if each != call.is_closing()]
    assert done == [call.write(b"record state"), call.write(b"goodbye"), call.close()]
