"""Everything that the engine raises on purpose."""

from typing import Literal

Code = Literal[
    "bad-command",
    "not-allowed",
    "wrong-phase",
    "no-such-roll",
    "ambiguous-roll",
    "already-added",
    "no-ground",
    "pool-empty",
    "pool-not-full",
    "no-inspiration",
    "conflict",
    "bad-signature",
    "cannot-verify",
    "stale",
]


class WealwoeError(Exception):
    """The base of our errors. Its text is a sentence fit to show to a person."""


class Refused(WealwoeError):
    """A command or question was refused, and nothing changed."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class LogError(WealwoeError):
    """Something cannot be read as a log."""


class NewerLog(LogError):
    """The log was written by a later version, and may well be sound."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)

    def __str__(self) -> str:
        return f"{self.args[0]}: a newer version of wealwoe is needed to read this log."


class DamagedLog(LogError):
    """The records before `seq` are sound, and that one is not."""

    def __init__(self, seq: int, cause: str) -> None:
        super().__init__(seq, cause)
        self.seq = seq
        self.cause = cause

    def __str__(self) -> str:
        return f"Record {self.seq} is damaged: {self.cause}."


class StoreError(WealwoeError):
    """A store could not do its job: it is locked, full, closed or out of reach."""


class StaleLog(StoreError):
    """Another writer appended first. The table catches up and decides again."""
