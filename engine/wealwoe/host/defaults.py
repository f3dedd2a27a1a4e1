"""The engine's only impure corner: a Table's own clock and randomness, and its error log."""

import secrets
import time


def now() -> int:
    """Milliseconds since 1970."""
    return time.time_ns() // 1_000_000


def entropy(size: int) -> bytes:
    return secrets.token_bytes(size)


def report(problem: str) -> None:
    """Log the exception that is being handled."""
    import logging  # slow to load, and seldom needed

    logging.getLogger("wealwoe").exception(problem)
