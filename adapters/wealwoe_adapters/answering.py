"""The engine's `answer`, under the path that once alone had odds for a `formula`."""

from wealwoe.dispatcher import answer

__all__ = ["answer"]
