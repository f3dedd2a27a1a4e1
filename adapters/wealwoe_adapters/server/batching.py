"""A record and the state after it reach a client in one write, and wake it once."""

from struct import pack
from typing import Any

from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request
from websockets.protocol import State

from wealwoe_adapters.server.live import TEXTS

_WHOLE_TEXT = 0x81


class BatchingProtocol(WebSocketsSansIOProtocol):
    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if self.response.status_code == 101:
            self.scope["extensions"][TEXTS] = {}

    async def send(self, message: Any) -> None:
        if TEXTS not in message:
            return await super().send(message)
        await self.writable.wait()
        if self.conn.state is not State.OPEN or self.transport.is_closing():
            raise ClientDisconnected
        parts: list[bytes] = []
        for text in message[TEXTS]:
            data = text.encode()
            parts += _header(len(data)), data
        return self.transport.write(b"".join(parts))


def _header(size: int) -> bytes:
    """Of a frame with no mask: RFC 6455, 5.2. The library's way costs as much as the write."""
    if size < 126:
        return pack("!BB", _WHOLE_TEXT, size)
    if size < 2**16:
        return pack("!BBH", _WHOLE_TEXT, 126, size)
    return pack("!BBQ", _WHOLE_TEXT, 127, size)
