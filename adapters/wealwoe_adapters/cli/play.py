"""`wealwoe play`: a prompt or a script, at a table in a file or as one seat of a served one."""

import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wealwoe import limits
from wealwoe.errors import Refused, WealwoeError
from wealwoe_adapters.cli.forged_logs import explaining_forgery
from wealwoe_adapters.cli.rules import Rules

if TYPE_CHECKING:
    from wealwoe_adapters.cli.prompt.remote import RemoteSession
    from wealwoe_adapters.cli.prompt.session import Session


class _LogOrLink(click.Path):
    """Whatever looks like a link stays text, so that no file is named after a token."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, str) and re.search(r"^\s*https?://|[#&]token=|#table=", value):
            return value
        return super().convert(value, param, ctx)


@click.command("play")
@click.argument("log", type=_LogOrLink(dir_okay=False, path_type=Path))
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
    log: Path | str,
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

    In place of LOG, give a seat's link, in quotes, to play as that seat at a served table. Its
    key and notes are kept in $WEALWOE_HOME, or else among your settings.
    The link is a password, which your shell's history may keep. On leaving, an evidence file is
    saved for `audit`. `party` then reads and writes no files.

    If standard input is not a terminal, it is read as a script. The first line that fails ends
    it, with exit status 2; the lines before it stay in the log.

    Letter case and spacing do not matter, and a typo only gets a suggestion. A character's name
    stands for its seat. Faces alone answer a called throw, a discard or a keep; 00 is a d100's 100.
    Quote a name of several words when it joins. A # that names no roll starts a comment, except in
    a note or a reason, and a line that starts with { is a command in JSON. `join a b` makes a
    record for each seat, and those before a refused one stand.

    Up and Ctrl-R recall earlier lines, which are kept in LOG.history, readable by its owner alone.
    Ctrl-C drops a line or stops a long question. A script may be UTF-8, UTF-16 or Windows-1252.
    """
    at_prompt = sys.stdin is not None and sys.stdin.isatty()
    if isinstance(log, str):
        if rules or options or gm or seed:
            raise click.UsageError("A link's table has begun, so it takes only --keep-going.")
        _join(log, at_prompt, keep_going)
        return

    from wealwoe_adapters.cli.prompt.opening import opening, require_same_table
    from wealwoe_adapters.cli.prompt.session import Session
    from wealwoe_adapters.stores import open_table
    from wealwoe_adapters.terminal.painter import Painter, busy

    start = opening(gm, rules, options)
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


def _join(link: str, at_prompt: bool, keep_going: bool) -> None:
    from wealwoe_adapters.cli.prompt.remote import RemoteSession
    from wealwoe_adapters.client import Client
    from wealwoe_adapters.terminal.painter import Painter, busy

    painter = Painter()
    with busy("Taking your seat"):
        client = Client(link)
    with client:
        session = RemoteSession(client, painter, at_prompt=at_prompt)
        try:
            if at_prompt:
                from wealwoe_adapters.cli.prompt.keyboard import converse_from_afar

                converse_from_afar(session)
            elif not _follow_script(session, keep_going):
                raise click.exceptions.Exit(2)
        finally:
            saved = client.save_evidence()
            painter.echo(painter.text(f"Your evidence, for `wealwoe audit`: {saved}", dim=True))


def _follow_script(session: "Session | RemoteSession", keep_going: bool) -> bool:
    from wealwoe.lines.line import Unclear
    from wealwoe_adapters.cli.lines import input_lines
    from wealwoe_adapters.cli.prompt.session import Session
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
                held = session.table.state if isinstance(session, Session) else session.state
                errors.echo(f"Stopped there. The log holds {held.seq:,} records.")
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
