"""The register of what decides each command."""

from collections.abc import Callable
from typing import Any, TypeVar

from wealwoe.events import DiceThrown
from wealwoe.play.step import Step

Handler = TypeVar("Handler", bound=Callable[..., None])

HANDLERS: dict[type, Callable[[Step, Any], None]] = {}
FINISHERS: dict[type, Callable[[Step, Any, DiceThrown], None]] = {}


def handles(kind: type) -> Callable[[Handler], Handler]:
    return lambda handler: _entered(HANDLERS, kind, handler)


def finishes(kind: type) -> Callable[[Handler], Handler]:
    """Register what follows once the dice of a command that opens no roll have landed."""
    return lambda handler: _entered(FINISHERS, kind, handler)


def _entered(register: dict[type, Any], kind: type, handler: Handler) -> Handler:
    register[kind] = handler
    return handler
