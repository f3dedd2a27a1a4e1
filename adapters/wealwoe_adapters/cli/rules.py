"""The type of a flag that names some rules: ours, or a system that is installed."""

from typing import Any

import click

from wealwoe import Refused
from wealwoe.systems.registry import INSTALLED


class Rules(click.Choice[str]):
    """Packages are searched only for help, or for a name that is not ours."""

    case_sensitive = False

    def __init__(self) -> None:
        pass

    @property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(INSTALLED.rules())

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        name = str(value).lower()
        try:
            INSTALLED.named(name)
        except Refused:
            if name in INSTALLED.faults:
                self.fail(INSTALLED.faults[name], param, ctx)
            return super().convert(value, param, ctx)
        return name
