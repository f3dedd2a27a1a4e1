"""Which dice a command would throw, for whoever is to type their faces."""

from wealwoe import commands as c
from wealwoe.field_types import Grade
from wealwoe.frozen import evolve
from wealwoe.play.decide import attempt
from wealwoe.play.legal import Rehearsal
from wealwoe.state import State


class _Thrown(Exception):
    """Ends a rehearsal at its first throw, whose sides it holds."""


class _UntilThrown(Rehearsal):
    def throw(self, seq: int, sides: tuple[int, ...]) -> tuple[tuple[int, ...], Grade]:
        raise _Thrown(*sides)


def sides_of(state: State, command: c.Command) -> tuple[int, ...]:
    """In the order that `faces` gives them, or `Refused` as the command itself would be."""
    if not isinstance(command, c.Throwing):
        return ()
    if isinstance(command, c.Roll):
        command = evolve(command, hidden_dc=None)
    if isinstance(command, c.Tick | c.Travel | c.EncounterCheck | c.Encounter):
        command = evolve(command, hidden=False)
    try:
        attempt(state, evolve(command, faces=None, witness=None), _UntilThrown())
    except _Thrown as thrown:
        return thrown.args
    return ()
