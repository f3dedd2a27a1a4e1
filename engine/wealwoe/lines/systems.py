"""The words that rule systems bring to a line: their names, and an outside one's own fields."""

from collections.abc import Iterator

from wealwoe.lines.line import Line, fold
from wealwoe.state import State
from wealwoe.systems.fields import Field, wanted
from wealwoe.systems.registry import SYSTEMS, system_of
from wealwoe.systems.table_system import TableSystem

OUR_WORDS = {
    word: system
    for system in SYSTEMS.values()
    for word in (system.id, *system.aliases)
    if system.attempts
}


def outside_words(state: State) -> dict[str, TableSystem]:
    """The first call looks for installed systems, which a line of known words need not wait for."""
    return {system.id: system for system in state.systems if system.id not in SYSTEMS}


def fields_for(line: Line) -> dict[str, Field]:
    """The own fields of the system that a line names anywhere, or else of the table's."""
    known = outside_words(line.state) | OUR_WORDS
    words = [word.key for word in Line(line.text, line.state).words]
    name = next((word for word in words if word in known), system_of(line.state.rules))
    return {fold(field.name): field for field in known[name].fields} if name in known else {}


def described(state: State) -> Iterator[str]:
    """Lines of help."""
    for system in outside_words(state).values():
        yield f"  {system.id:<41}{system.title}, for this roll"
        for field in system.fields:
            takes = "" if field.type == "flag" else f": {wanted(field)}"
            yield f"    {fold(field.name):<39}{field.label}{takes}"
