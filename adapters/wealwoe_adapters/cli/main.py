"""The `wealwoe` command: finds a subcommand, and turns failures into one plain line."""

import gc
import importlib
import io
import os
import sys
from types import ModuleType
from typing import Any

import click

_MODULES = {
    "demo": "demo",
    "play": "play",
    "run": "run",
    "replay": "replay",
    "evenings": "evenings",
    "recap": "recap",
    "rolls": "rolls",
    "audit": "audit",
    "verifier": "verifier",
    "foundry": "foundry",
    "receipt": "receipt",
    "export": "export",
    "import": "import_",
    "copy": "copy",
    "fairness": "fairness",
    "odds": "odds",
    "simulate": "simulate",
    "serve": "serve",
    "discord": "discord",
    "tables": "tables",
    "backup": "backup",
    "restore": "restore",
}


def _loaded(name: str) -> ModuleType:
    """What a module defines lasts as long as the process, so the collector need never walk it."""
    if name not in sys.modules:
        gc.disable()
        try:
            importlib.import_module(name)
        finally:
            gc.freeze()
            gc.enable()
    return sys.modules[name]


def _flush() -> None:
    """Output that cannot be written fails here, and not again as Python exits."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = _loaded(f"{__package__}.{_MODULES[cmd_name]}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for close in get_close_matches(args[0].lower(), _MODULES, n=1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {close!r}?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                _flush()
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except Exception as error:
            # Late, so that `_loaded` loads the engine.
            from wealwoe.errors import WealwoeError
            from wealwoe_adapters.text import printable, sentence

            if isinstance(error, OSError | WealwoeError):
                raise _Failure(printable(sentence(error))) from error
            raise


_EPILOG = """\
LOG is a game's .wwlog file. The commands that only read it also take its JSON Lines form, and can
read a game that is in play.

The exit status is 0 when all is well; 1 when an audit finds a fault, after Ctrl+C, or when the
reader of a pipe has gone; and 2 for bad usage, a file that cannot be read or written as a log, or
a failed line in a script. Errors go to standard error.

A terminal gets colour (unless TERM is dumb), lines broken between words, and the progress of long
work. NO_COLOR turns colour off, and FORCE_COLOR=1 turns it on in a pipe. Control characters in a
name are spelt out.
"""


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]}, epilog=_EPILOG
)
@click.version_option(package_name="wealwoe", prog_name="wealwoe")
def main() -> None:
    """Play tabletop dice rules into a log, replay it, and audit it."""
    sys.stdout = sys.stdout or io.TextIOWrapper(io.FileIO(os.devnull, "w"))
    sys.stderr = sys.stderr or io.TextIOWrapper(io.FileIO(os.devnull, "w"))
    for stream in (sys.stdout, sys.stderr):
        # A name in a script that the terminal lacks must not end the game.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
