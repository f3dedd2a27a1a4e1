"""The engine's only impure corner: what a Table uses when it is handed no clock or randomness."""

import secrets
import time


def now() -> int:
    """Milliseconds since 1970."""
    return time.time_ns() // 1_000_000


def entropy(size: int) -> bytes:
    return secrets.token_bytes(size)
