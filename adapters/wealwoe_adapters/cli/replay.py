"""`wealwoe replay`: the story of a game, or its state."""

import sys
from itertools import islice
from pathlib import Path

import click

from wealwoe import limits
from wealwoe.errors import LogError
from wealwoe.history.stretch import WHOLE, Stretch
from wealwoe.lines import board
from wealwoe.log.records import open_records
from wealwoe.log.replay import states
from wealwoe.narration.phrases import counted
from wealwoe.state import State
from wealwoe_adapters.cli.forged_logs import explaining_forgery
from wealwoe_adapters.cli.stretches import stretch_options
from wealwoe_adapters.picking import Asked
from wealwoe_adapters.stores import read_entries, state_at
from wealwoe_adapters.terminal.painter import Painter, Progress, busy
from wealwoe_adapters.text import printable

_SEQ = click.IntRange(0, limits.WHOLE_NUMBER)


@click.command("replay")
@click.argument("log", type=click.Path(path_type=Path))
@click.option("--to", type=_SEQ, metavar="SEQ", help="Stop at this record.")
@stretch_options
@click.option("--json", "as_json", is_flag=True, help='Print {"seq", "state"}, not the story.')
def command(log: Path, to: int | None, asked: Asked, as_json: bool) -> None:
    """Tell the story of a game, with the pools drawn.

    LOG is a .wwlog file or its JSON Lines form, and may be in play. In the pools, ● is a Weal die,
    ○ a Woe die and · a die in flight; without Unicode, they are #, o and a dot.

    No die is thrown, no rule is checked, and no secret is shown before its reveal. A damaged record
    stops it with status 2, but --json starts from the nearest snapshot, so use `audit` to check a
    whole log. With --json, an evening or dates give the state at their end.
    """
    stretch = WHOLE
    if asked:
        stretch, _, _, title = asked.pick(log)
        if to is not None and to < stretch.first:
            raise click.UsageError(f"That stretch starts at record {stretch.first}, after --to.")
        to = min(to or limits.WHOLE_NUMBER, stretch.last or limits.WHOLE_NUMBER)
        if not as_json:
            Painter().echo(printable(f"{title}."))
    with explaining_forgery(log):
        if as_json:
            _show_state(log, to)
        else:
            tell(log, to, stretch)


def _show_state(log: Path, to: int | None) -> None:
    import json

    from wealwoe.views import state_view

    with busy("Replaying"):
        state = state_at(log, to)
    click.echo(json.dumps({"seq": state.seq, "state": state_view(state)}))


def tell(log: Path, to: int | None = None, stretch: Stretch = WHOLE) -> State:
    """Print the story as the log is read, so that one of any length fits in memory."""
    painter, state, entries = Painter(), State(), read_entries(log)
    # On a terminal the story is its own sign of progress.
    with Progress("Replaying", "records", to, shown=not sys.stdout.isatty()) as progress:
        try:
            records = islice(open_records(entries), to)
            for before, record, state in states(progress.track(records)):
                if not stretch.holds(record):
                    continue
                lines = board.told(painter, record, before, state)
                gap = "\n" if board.opens_a_paragraph(record, before) else ""
                painter.stream.write(gap + painter.fit("\n".join(lines)) + "\n")
        finally:
            painter.stream.flush()
    if entries.torn:
        click.echo("The log's last record is unfinished, and is left out.", err=True)
    if to is not None and to > state.seq:
        raise LogError(f"There is no record {to}: this log has {state.seq}.")
    if not state.seq:
        painter.echo("Nothing has happened yet.")
        return state
    painter.echo(f"\nAfter {counted(state.seq, 'record')}:")
    painter.indent(board.standing(painter, state))
    return state
