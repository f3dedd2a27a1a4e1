"""`wealwoe play`: a prompt for a GM with dice on the table, or a script of its lines."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wealwoe import limits
from wealwoe.errors import Refused, WealwoeError
from wealwoe_adapters.cli.forged_logs import explaining_forgery
from wealwoe_adapters.cli.rules import Rules

if TYPE_CHECKING:
    from wealwoe_adapters.cli.prompt.session import Session


@click.command("play")
@click.argument("log", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--rules",
    type=Rules(),
    help="The rules of a new table.  [default: weal-woe]",
)
@click.option(
    "--option",
    "-o",
    "options",
    multiple=True,
    metavar="OPTION",
    help="An option of a new table, such as fumbles, no-inspiration or chain=4,6,8. Repeatable.",
)
@click.option("--gm", metavar="NAME", help="The GM's seat at a new table.  [default: gm]")
@click.option("--seed", metavar="S", help="Throw dice from this seed, for tests and demos.")
@click.option("--keep-going", is_flag=True, help="Carry on with a script after a line fails.")
def command(
    log: Path,
    rules: str | None,
    options: tuple[str, ...],
    gm: str | None,
    seed: str | None,
    keep_going: bool,
) -> None:
    """Play at a prompt, with real dice or the engine's.

    LOG is created, or resumed. Type `help` at the prompt for every word.

    \b
      join rogue fighter
      rogue roll +3 dc 13          the engine throws
      rogue roll +3 dc 13 = 6 0    your own dice; 0 is a d10's 10

    If standard input is not a terminal, it is read as a script. The first line that fails ends
    it, with exit status 2; the lines before it stay in the log.
    """
    from wealwoe_adapters.cli.prompt.opening import opening, require_same_table
    from wealwoe_adapters.cli.prompt.session import Session
    from wealwoe_adapters.stores import open_table
    from wealwoe_adapters.terminal.painter import Painter, busy

    start = opening(gm, rules, options)
    at_prompt = sys.stdin is not None and sys.stdin.isatty()
    with explaining_forgery(log), ExitStack() as stack:
        with busy("Opening the game"):
            table = stack.enter_context(open_table(log, seed=seed))
        require_same_table(table.state, start)
        session = Session(table, start, Painter(), at_prompt=at_prompt)
        if at_prompt:
            from wealwoe_adapters.cli.prompt.keyboard import converse

            converse(session, log)
        elif not _follow_script(session, keep_going):
            raise click.exceptions.Exit(2)


def _follow_script(session: "Session", keep_going: bool) -> bool:
    from wealwoe.lines.line import Unclear
    from wealwoe_adapters.cli.lines import input_lines
    from wealwoe_adapters.terminal.painter import Painter

    errors, sound = Painter(sys.stderr), True
    for number, line in enumerate(input_lines(limits.MESSAGE_BYTES), 1):
        try:
            if len(line) > limits.MESSAGE_BYTES:
                raise Unclear(f"A line can be {limits.MESSAGE_BYTES:,} bytes at most.")
            session.enter(_decoded(line))
        except WealwoeError as error:
            sound = False
            errors.echo(errors.text(f"Line {number}: {error}", fg="red"))
            if not (keep_going and isinstance(error, Unclear | Refused)):
                errors.echo(f"Stopped there. The log holds {session.table.state.seq:,} records.")
                return False
        if session.over:
            break
    session.take_stock()
    return sound


def _decoded(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")  # what an older Windows editor saves
