"""The phrases that systems and the narration share."""

from collections.abc import Iterable, Iterator

from wealwoe.terms import Reading, Terms, WorkedDie

_OUTCOMES = {
    "critical": "a critical hit",
    "critical-success": "a critical success",
    "critical-failure": "a critical failure",
}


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


def crit_name(crit: str) -> str:
    return "a total failure" if crit == "total-failure" else f"a {crit} crit"


def deed(terms: Terms) -> str:
    """`a check “climb” at +3 against DC 13`."""
    kind = f"hidden {terms.kind}" if terms.hidden else terms.kind
    text = f"an {kind}" if kind == "attack" else f"a {kind}"
    text += f" {quoted(terms.label)}" if terms.label else ""
    text += f" on {terms.target}" if terms.target else ""
    text += f" at {signed(terms.modifier)}" if terms.modifier else ""
    return text + _against(terms)


def conditions(terms: Terms) -> Iterator[str]:
    """`with advantage`, `aided by ann`."""
    if luck := [word for word in ("favorable", "unfavorable") if getattr(terms, word)]:
        yield f"in {listed(luck)} circumstances"
    edges = [("advantage", terms.advantage), ("disadvantage", terms.disadvantage)]
    having = [word if n == 1 else f"{word} {n}" for word, n in edges if n]
    having += [counted(terms.luck, "luck point")] if terms.luck else []
    having += ["a halfling's luck"] if terms.halfling else []
    having += ["evasion"] if terms.evasion else []
    having += [f"{seat}'s {feature}" for seat, feature in terms.features]
    having += [f"{quoted(text)} on {crit_name(crit)}" for crit, text in terms.effects]
    having += [f"a bonus of {terms.bonus}"] if terms.bonus else []
    having += own_values(terms)
    if having:
        yield f"with {listed(having)}"
    if terms.damage:
        yield f"for {terms.damage} damage"
    if terms.degrees is not None:
        yield "by degrees" if terms.degrees else "as pass or fail"
    if terms.helpers:
        yield f"aided by {listed(terms.helpers)}"


def own_values(terms: Terms) -> list[str]:
    """`stat 2`, `pushed`: from the log alone, so they read the same without their system."""
    named = [(name.replace("_", " "), value) for name, value in terms.values if value is not False]
    return [name if value is True else f"{name} {value}" for name, value in named]


def arithmetic(read: Reading, terms: Terms) -> str:
    """`2 + 6 = 8, and +3 makes 11 against DC 13`."""
    text = " + ".join(map(str, read.kept))
    text += f" = {sum(read.kept)}" if len(read.kept) > 1 else ""
    added = [signed(terms.modifier)] if terms.modifier else []
    if terms.bonus and read.total is not None:
        added.append(f"{signed(read.total - sum(read.kept) - terms.modifier)} from {terms.bonus}")
    text += f", and {' with '.join(added)} makes {read.total}" if added else ""
    return text + _against(terms)


def verdict(read: Reading) -> str:
    """`: a failure`, or nothing."""
    return f": {_OUTCOMES.get(read.outcome, f'a {read.outcome}')}" if read.outcome else ""


def _against(terms: Terms) -> str:
    if terms.dc_seal:
        return " against a hidden DC"
    return "" if terms.dc is None else f" against DC {terms.dc}"


def face_note(die: WorkedDie, mark: int | str = 0) -> str:
    """`rerolled`, `exploded, success`, or nothing for a face that simply counts.

    A `mark` such as + says what the face stands for.
    """
    notes = ["exploded"] * die.exploded
    if die.why in ("raised", "lowered"):
        notes.append(f"{die.why} to {die.value}")
    elif die.why == "kept" and die.value != die.face and not isinstance(mark, str):
        notes.append(f"as {die.value}")
    elif die.why != "kept":
        notes.append({"miss": "no success"}.get(die.why, die.why))
    return ", ".join(notes)
