"""`wealwoe demo`: the worked example, played, replayed and audited."""

import os
from pathlib import Path

import click

from wealwoe.errors import WealwoeError

_EXAMPLE = """\
join rogue fighter ranger
gm adjust 2 carried over from last week
gm call rogue "climb" +3 dc 13 unfavorable
fighter aid
ranger aid
rogue throw 6 6
gm add 2
fighter add 2
ranger pass
gm discard 6
fighter discard 2
ranger roll "stealth" +6 dc 10 = 3 3
"""


@click.command("demo")
@click.option(
    "--log",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Keep the game in this new file, not in a temporary one.",
)
def command(log: Path | None) -> None:
    """Play a worked example into a log, then replay and audit it."""
    from tempfile import TemporaryDirectory

    if log is None:
        with TemporaryDirectory(prefix="wealwoe-") as folder:
            _show(Path(folder, "demo.wwlog"))
    elif os.path.lexists(log):
        raise WealwoeError(f"{log} already exists, and stays as it is. Name a new file.")
    else:
        _show(log)


def _show(log: Path) -> None:
    from wealwoe.auditing.audit import audit
    from wealwoe.lines.board import MARGIN
    from wealwoe.lines.parser import parse
    from wealwoe.log.json_form import command_from_json
    from wealwoe.narration.phrases import counted
    from wealwoe_adapters.cli.replay import tell
    from wealwoe_adapters.stores import open_table, read_entries
    from wealwoe_adapters.terminal.painter import Painter

    painter = Painter()

    def heading(text: str) -> None:
        painter.echo(painter.text(text, bold=True, underline=True))

    heading("1. Play")
    painter.echo("The rogue climbs in the dark, with help. At `wealwoe play`, the GM types:\n")
    with open_table(log) as table:
        for line in ("gm start", *_EXAMPLE.splitlines()):
            painter.echo(MARGIN + line)
            for message in parse(line, table.state):
                table.send(command_from_json(message))

    painter.echo()
    heading("2. Replay")
    painter.echo("Read back from the log alone:\n")
    state = tell(log)

    painter.echo()
    heading("3. Audit")
    painter.echo("Every hash is checked, and every command is decided again.\n")
    found = audit(read_entries(log))
    for kind, remarks in (("Fault", found.findings), ("Legal, but worth a look", found.notices)):
        for remark in remarks:
            painter.echo(MARGIN + painter.text(f"{kind}: {remark.message}"))
    climb = state.results[0].kept
    verdict = f"clean: {counted(found.records, 'record')}, no faults" if found.ok else "NOT clean"
    summary = (
        f"The climb was {' + '.join(map(str, climb))} = {sum(climb)}. "
        f"The pools are Weal {state.weal} and Woe {state.woe}. The audit is {verdict}."
    )
    painter.echo("\n" + painter.text(summary, bold=True, fg="green" if found.ok else "red"))
    if not found.ok:
        raise click.exceptions.Exit(1)
