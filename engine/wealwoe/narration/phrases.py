"""The parts that sentences are made of, and the register of what tells each event."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from wealwoe.events import Event
from wealwoe.field_types import Grade, Side
from wealwoe.state import Result, State
from wealwoe.systems.registry import OURS, system_of
from wealwoe.systems.wording import counted as counted
from wealwoe.systems.wording import crit_name as crit_name
from wealwoe.systems.wording import listed as listed
from wealwoe.systems.wording import quoted as quoted
from wealwoe.systems.wording import signed as signed
from wealwoe.terms import Options, Reading, Terms

TELLERS: dict[type, Callable[[Any, State], str | None]] = {}
Teller = TypeVar("Teller", bound=Callable[..., str | None])

SIDES: dict[Side, str] = {"party": "the party", "foes": "the foes"}
_SOURCES: dict[Grade, str] = {
    "typed": " (typed in)",
    "seeded": " (seeded)",
    "witnessed": " (witnessed)",
}
_MOST_FACES = 30


def tells(*kinds: type[Event]) -> Callable[[Teller], Teller]:
    def register(teller: Teller) -> Teller:
        TELLERS.update(dict.fromkeys(kinds, teller))
        return teller

    return register


def a_face(face: int) -> str:
    """`a 6`, `an 8`."""
    return f"{'an' if str(face)[0] == '8' or face in (11, 18) else 'a'} {face}"


def faces(shown: Sequence[int]) -> str:
    return a_face(shown[0]) if len(shown) == 1 else some(shown) or "no dice"


def some(shown: Sequence[object]) -> str:
    if len(shown) > _MOST_FACES:
        return listed([*shown[:_MOST_FACES], f"{len(shown) - _MOST_FACES:,} more"])
    return listed(shown)


def dice(sides: Sequence[int]) -> str:
    """`2d10`, `a d6 and a d20`."""
    sizes = {size: sides.count(size) for size in dict.fromkeys(sides)}
    return listed(f"{'a ' if n == 1 else n}d{size}" for size, n in sizes.items()) or "no dice"


def source(grade: Grade) -> str:
    """Where dice came from, unless it was the host's own generator."""
    return _SOURCES.get(grade, "")


def actor(by: str, for_: str | None) -> str:
    return f"{by}, for {for_}," if for_ else by


def on_roll(state: State, number: int | None, joint: str = "on") -> str:
    """Which roll is meant, where several are open."""
    return f" {joint} roll {number}" if number is not None and len(state.open) > 1 else ""


def roller(state: State, number: int) -> str:
    roll = state.held_roll(number)
    return roll.character if roll else f"roll {number}"


def attempt(terms: Terms, state: State) -> str:
    """What a roll is: `a check “climb” at +3 against DC 13, with advantage`."""
    named = terms.system != system_of(state.rules)
    return OURS.of(terms).attempt(terms, state.options, named=named)


def result(read: Reading, terms: Terms, options: Options, shift: int = 0) -> str:
    """What a roll came to: `2 + 6 = 8, and +3 makes 11 against DC 13: a failure`."""
    return read.words or OURS.of(terms).shifted(shift).word(terms, options, read)


def summed(settled: Result) -> str:
    return result(settled, settled.terms, settled.options, settled.shift)


def evening_title(number: int, name: str | None) -> str:
    return f"Evening {number}: {name}" if name else f"Evening {number}"


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
