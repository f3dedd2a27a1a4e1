"""The one dice grammar and evaluator, for play, the odds and the importers.

Play reaches it through the names here, which load when first used: most programs start, and many
games are played, with no formula.
"""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

Draw = Callable[[int, int], int]
"""Gives the face of a throw's die, from its index and its sides."""

if TYPE_CHECKING:
    from wealwoe.notation import chances as chances
    from wealwoe.notation import doubling as doubling
    from wealwoe.notation import grammar as grammar
    from wealwoe.notation import rolling as rolling
    from wealwoe.notation import tree as tree
else:

    def __getattr__(name):
        if name not in ("chances", "doubling", "grammar", "rolling", "tree"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
