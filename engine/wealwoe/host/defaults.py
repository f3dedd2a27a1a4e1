"""The engine's only impure corner: a Table's own clock and randomness, and its error log."""

import os
import time
from collections.abc import Callable


def now() -> int:
    """Milliseconds since 1970."""
    return time.time_ns() // 1_000_000


def entropy(size: int) -> bytes:
    return os.urandom(size)


def report(problem: str) -> None:
    """Log the exception that is being handled."""
    import logging  # slow to load, and seldom needed

    logging.getLogger("wealwoe").exception(problem)


def installed_systems() -> list[tuple[str, Callable[[], object]]]:
    """The name and the loader of each rule system that a package has registered."""
    from importlib.metadata import entry_points  # slow to load, and most tables never need it

    return [(point.name, point.load) for point in entry_points(group="wealwoe.systems")]
