"""`wealwoe run`: the protocol over standard input and output."""

import json
import sys
from pathlib import Path

import click

from wealwoe import limits
from wealwoe.errors import WealwoeError
from wealwoe.log.json_form import Json
from wealwoe_adapters.cli.forged_logs import explaining_forgery
from wealwoe_adapters.cli.lines import input_lines
from wealwoe_adapters.text import sentence


@click.command("run")
@click.argument("log", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--seed",
    metavar="S",
    help="Throw dice from this seed, for tests and demos. It is kept beside the log for resuming, "
    "and the log marks each such die as seeded.",
)
def command(log: Path, seed: str | None) -> None:
    """Answer JSON messages, one a line, for another program.

    Each line of standard input is a command, a question or a `say`, and gets one line in reply.
    Blank lines get none. LOG is created, or resumed. A record is on disk before its reply.
    Input is UTF-8, UTF-16 or UTF-32, with any line ending, and replies are ASCII.

    \b
    echo '{"do": "start", "by": "gm"}' | wealwoe run game.wwlog

    A refused message does not change the exit status. If the log cannot be opened or written, the
    last reply has the code `store-failed`, and the status is 2.
    """
    from wealwoe.dispatcher import Dispatcher
    from wealwoe_adapters.stores import open_table

    try:
        with explaining_forgery(log), open_table(log, seed=seed) as table:
            dispatcher = Dispatcher(table)
            for line in input_lines(limits.MESSAGE_BYTES):
                if line.strip() or len(line) > limits.MESSAGE_BYTES:
                    _reply(dispatcher.answer(line))
    except BrokenPipeError:
        raise
    except (WealwoeError, OSError) as error:
        _reply({"ok": False, "error": {"code": "store-failed", "message": sentence(error)}})
        raise


def _reply(reply: Json) -> None:
    # ASCII reads the same in every locale, and holds nothing that could split a line.
    sys.stdout.write(json.dumps(reply) + "\n")
    sys.stdout.flush()
