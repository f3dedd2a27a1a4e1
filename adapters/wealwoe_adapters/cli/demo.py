"""`wealwoe demo`: a short evening, played, replayed and audited."""

import os
from pathlib import Path

import click

from wealwoe.errors import WealwoeError

_CLIMB = """\
gm start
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
_PARTY = """\
gm set player-circumstances skip-when-winning
rogue character Wren: initiative +4, dex save +6, rapier +7 1d8+4, evasion
fighter character Bram: initiative +1, dex save +1
ranger character Isa: initiative +3, dex save +5
gm character Mage: initiative +2, hidden
gm initiative Mage, Goblin x2 +2 = 2 5 4 6 7 8 9 10 6 3 1 4
"""
_FIREBALL = """\
gm next
gm call all dex save dc 15 damage 8d6
rogue throw 5 6
fighter throw 3 7
ranger throw 4 8
gm damage = 6 5 4 4 3 3 2 1
"""
_ATTACK = """\
gm next
rogue roll rapier favorable ac 15 = 2 8
rogue add 8
rogue discard 2
rogue damage = 6 5
"""
_GOBLINS = """\
gm initiative remove Mage
gm roll as Goblin x2 "nerve" dc 12 = 3 4 2 6
gm end-encounter
"""
_SCENES = {
    "The rogue climbs in the dark, with help. At `wealwoe play`, the GM types:": _CLIMB,
    "A mage waits at the top. Characters keep their numbers, and one line rolls for all:": _PARTY,
    "A fireball is one line, a throw each, and one line for its damage:": _FIREBALL,
    "Wren adds a Weal die to her attack, and the critical hit doubles its dice:": _ATTACK,
    "The mage falls, and the goblins' nerve is a group check:": _GOBLINS,
}


@click.command("demo")
@click.option(
    "--log",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Keep the game in this new file, not in a temporary one.",
)
def command(log: Path | None) -> None:
    """Play a short evening into a log, then replay and audit it."""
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
    from wealwoe.table import seen_by
    from wealwoe_adapters.cli.replay import tell
    from wealwoe_adapters.stores import open_table, read_entries
    from wealwoe_adapters.terminal.painter import Painter

    painter = Painter()

    def heading(text: str) -> None:
        painter.echo(painter.text(text, bold=True, underline=True))

    heading("1. Play")
    with open_table(log) as table:
        for scene, lines in _SCENES.items():
            painter.echo(f"{scene}\n")
            for line in lines.splitlines():
                painter.echo(MARGIN + line)
                for message in parse(line, seen_by(table, "gm")):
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
