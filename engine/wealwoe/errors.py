"""Everything that the engine raises on purpose."""

from typing import Literal

Code = Literal[
    "bad-command",  #: It is malformed, a value is out of range, or the faces do not fit the dice.
    "not-allowed",  #: It is not this seat's to do, not in these rules, or past a limit.
    "wrong-phase",  #: It cannot be done at this point of the roll or the game.
    "no-such-roll",  #: No such roll is open.
    "ambiguous-roll",  #: Several rolls are open, and none is named.
    "already-added",  #: The seat has already added to this roll. An `add` tests this first.
    "no-ground",  #: The seat has no ground to add. An `add` tests this second.
    "pool-empty",  #: The side's pool has no die to add.
    "pool-not-full",  #: The side does not hold all ten dice.
    "no-inspiration",  #: The character has no inspiration to spend.
    "conflict",  #: The command's `id`, `at` or `record` does not fit the game.
    "bad-signature",  #: The command's signature is false.
    "cannot-verify",  #: This host checks no signatures.
    "stale",  #: The game has moved on since the command was signed.
]


class WealwoeError(Exception):
    """The base of our errors. Its text is a sentence fit to show to a person.

    A path that cannot be opened raises `OSError`, and a wrong argument `TypeError` or `ValueError`.
    """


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
