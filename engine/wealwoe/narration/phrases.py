"""The parts that sentences are made of."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from wealwoe.events import Event
from wealwoe.field_types import Grade, Side
from wealwoe.state import State
from wealwoe.systems.dice_chain import check_die, target_die
from wealwoe.systems.registry import SYSTEMS, TWO_D10, system_of
from wealwoe.terms import Options, Reading, Terms

Tellers = dict[type, Callable[[Any, State], str | None]]
Teller = TypeVar("Teller", bound=Callable[..., str | None])

SIDES: dict[Side, str] = {"party": "the party", "foes": "the foes"}
RULES: dict[str | None, str] = {
    "weal-woe": "Weal and Woe",
    "2d10": "2d10",
    "2d10-simple": "simple 2d10",
    "d20": "d20",
    "dice-chain": "target dice",
    "actlite": "Actlite",
}
_SOURCES: dict[Grade, str] = {
    "typed": " (typed in)",
    "seeded": " (seeded)",
    "witnessed": " (witnessed)",
}
_OUTCOMES = {
    "critical": "a critical hit",
    "critical-success": "a critical success",
    "critical-failure": "a critical failure",
}
_CRITS = {"total-failure": "a total failure"}
_MOST_FACES = 30


def teller_of(tellers: Tellers) -> Callable[[type[Event]], Callable[[Teller], Teller]]:
    """A decorator that files a function under the kind of event that it tells."""

    def tells(kind: type[Event]) -> Callable[[Teller], Teller]:
        def register(teller: Teller) -> Teller:
            tellers[kind] = teller
            return teller

        return register

    return tells


def listed(items: Iterable[object]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def quoted(text: str) -> str:
    return f"“{text}”"


def signed(number: int) -> str:
    return f"{number:+}"


def a_face(face: int) -> str:
    """`a 6`, `an 8`."""
    return f"{'an' if str(face)[0] == '8' or face in (11, 18) else 'a'} {face}"


def faces(shown: Sequence[int]) -> str:
    if len(shown) > _MOST_FACES:
        return listed([*shown[:_MOST_FACES], f"{len(shown) - _MOST_FACES:,} more"])
    return a_face(shown[0]) if len(shown) == 1 else listed(shown) or "no dice"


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
    roll = state.open_roll(number) or state.result(number)
    return (roll.terms.as_ or roll.seat) if roll else f"roll {number}"


def attempt(terms: Terms, state: State) -> str:
    """What a roll is: `a check, “climb”, at +3 against DC 13, with advantage`."""
    if terms.system == "plain":
        text = terms.formula or ""
        text += f" for {quoted(terms.label)}" if terms.label else ""
        return text + (", hidden" if terms.hidden else "")
    kind = f"hidden {terms.kind}" if terms.hidden else terms.kind
    text = f"an {kind}" if kind == "attack" else f"a {kind}"
    text += f" {quoted(terms.label)}" if terms.label else ""
    text += f" on {terms.target}" if terms.target else ""
    text += f" at {signed(terms.modifier)}" if terms.modifier else ""
    if terms.dc is not None or terms.dc_seal:
        text += " against a hidden DC" if terms.dc_seal else f" against DC {terms.dc}"
    return ", ".join([text, *_conditions(terms, state)])


def _conditions(terms: Terms, state: State) -> Iterable[str]:
    if terms.system != system_of(state.rules):
        yield f"by {RULES.get(terms.system, terms.system)} rules"
    if terms.system == "dice-chain":
        die = target_die(terms)
        own = f"a d{check_die(terms.modifier, state.options.chain)}"
        yield f"with {own}" if die is None else f"{own} against a d{die}"
    if luck := [word for word in ("favorable", "unfavorable") if getattr(terms, word)]:
        yield f"in {listed(luck)} circumstances"
    edges = [("advantage", terms.advantage), ("disadvantage", terms.disadvantage)]
    having = [word if n == 1 else f"{word} {n}" for word, n in edges if n]
    having += [counted(terms.luck, "luck point")] if terms.luck else []
    having += ["a halfling's luck"] if terms.halfling else []
    having += ["evasion"] if terms.evasion else []
    having += [f"{seat}'s {feature}" for seat, feature in terms.features]
    having += [f"{quoted(text)} on {crit_name(crit)}" for crit, text in terms.effects]
    if having:
        yield f"with {listed(having)}"
    if terms.helpers:
        yield f"aided by {listed(terms.helpers)}"


def crit_name(crit: str) -> str:
    return _CRITS.get(crit, f"a {crit} crit")


def result(read: Reading, terms: Terms, options: Options, shift: int = 0) -> str:
    """What a roll came to: `2 + 6 = 8, and +3 makes 11 against DC 13: a failure`."""
    if terms.system == "plain":
        return f"{terms.formula} comes to {read.total}"
    text = _arithmetic(read, terms)
    if read.double:
        text += f", on a {read.double} double"
    if shift and read.degree is not None:
        text += f", shifted {'up' if shift > 0 else 'down'}"
    if read.outcome:
        text += f": {_OUTCOMES.get(read.outcome, f'a {read.outcome}')}"
        text += _degree(read, terms, options)
    gains = [crit_name(crit) for crit in read.crits]
    gains += [f"{read.crit_damage} crit damage"] if read.crit_damage else []
    gains += [quoted(effect) for effect in read.effects]
    return f"{text}, with {listed(gains)}" if gains else text


def _arithmetic(read: Reading, terms: Terms) -> str:
    text = " + ".join(map(str, read.kept))
    if terms.system == "dice-chain":
        return text if read.target is None else f"{text} against the target die's {read.target}"
    text += f" = {sum(read.kept)}" if len(read.kept) > 1 else ""
    text += f", and {signed(terms.modifier)} makes {read.total}" if terms.modifier else ""
    if terms.dc_seal:
        return f"{text} against a hidden DC"
    return text if terms.dc is None else f"{text} against DC {terms.dc}"


def _degree(read: Reading, terms: Terms, options: Options) -> str:
    system = SYSTEMS.get(terms.system)
    graded = isinstance(system, type(TWO_D10)) and system.by_degrees(options)
    if not graded or terms.kind != "check":
        return ""
    return " (degree 0, a near miss)" if read.degree == 0 else f" (degree {read.degree})"
