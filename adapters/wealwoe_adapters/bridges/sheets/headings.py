"""What a column's heading suggests that it holds. Its cells have the last word, in `shape`."""

import re
from functools import lru_cache

from wealwoe_adapters.bridges.sheets import cells
from wealwoe_adapters.bridges.where import fold

# For each role, the folded headings that mean it, best first.
_EXACT = {
    "face": (
        *("natural value", "natural", "natural roll", "nat", "nat value", "nat roll"),
        *("face", "faces", "raw", "raw roll", "die roll", "dice roll", "die result", "die value"),
        *("face value", "die face", "dice face", "side", "pips", "base roll", "unmodified"),
    ),
    "total": ("total value", "total", "total roll", "roll total", "sum", "dice sum", "dice total"),
    "who": (
        *("character", "who", "player", "name", "roller", "character name", "player name", "pc"),
        *("person", "rolled by", "user", "username", "actor", "speaker", "author"),
        *("die name", "dice name", "die id", "dice id"),
    ),
    "sides": (
        *("sides", "die size", "dice size", "die type", "dice type", "size"),
        *("number of sides", "num sides", "formula"),
    ),
    "dice": ("die", "dice"),
    "modifier": ("modifier", "mod", "bonus", "modifiers"),
    "kept": ("kept",),
    "count": ("count", "frequency", "times", "tally", "occurrences"),
    "label": ("label", "type of roll", "roll type", "type", "skill", "check", "action"),
    "date": ("timestamp", "when", "datetime", "date"),
    "time": ("time",),
    # These may hold a face, a total, a count or a row's number.
    "vague": (
        *("roll", "rolled", "rolls", "result", "results", "value", "values", "throw", "throws"),
        *("outcome", "number", "roll result", "roll value", "rolled value", "number rolled"),
        *("dice rolls", "die rolls", "dice result", "dice results", "dice value", "dice values"),
    ),
    "text": ("content", "contents", "message"),
}
_ROLES = {name: (role, at) for role, names in _EXACT.items() for at, name in enumerate(names)}
_LOOSE = 100
"""The rank of a heading that only has a word of a role in it."""

_WORKED_OUT = re.compile(
    r"\b(?:expected|exp|theoretical|relative|rel|cumulative|running|percent|percentage|pct|share"
    r"|prob|probability|proportion|mean|average|avg|median|deviation|variance|diff|difference|chi"
    r"|(?:number of|no of|num|n) dice|dice count|highest|middle|lowest|streak)\b"
)
_COUNTS = re.compile(
    r"\b(?:counts?|freq|frequency|frequencies|times|tally|occurr?ences|observed|observations|qty"
    r"|quantity|how many|how often|number of|no of)\b|^n$"
)
_NOT_DICE = re.compile(
    r"\b(?:id|index|idx|no|nr|num|obs|row|trial|attempt|turn|round|session|episode|game|year|month"
    r"|day|week|level|damage|dmg|hp|dc|ac|target|kills|age|weight|seed|successes|unnamed)\b"
    r"|^(?:roll|throw|toss) number$"
)
_DIE = r"(?:die|dice|roll|throw|toss|face|result|value|würfel|wurf|dado|dé)"
_ORDINAL = r"(?:first|second|third|fourth|fifth|sixth|\d+(?:st|nd|rd|th)|left|right)"
_ONE_OF_SEVERAL = re.compile(
    rf"{_DIE}(?: ?\d+| (?:[a-f]|one|two|three|four|five|six))(?: {_DIE})?|{_ORDINAL} {_DIE}"
)
_EDGE = r"(?:(?:dis)?adv(?:antage)?|dis)"
_ADVANTAGE = re.compile(rf"(?<!no )(?<!without )\b{_EDGE}\b")
_MODE = re.compile(rf"(?:with )?{_EDGE}(?: (?:or )?{_EDGE})?|(?:roll )?mode")
_FACE_WORDS = ("ones", "twos", "threes", "fours", "fives", "sixes")


@lru_cache(maxsize=4096)
def role(heading: str) -> tuple[str, int]:
    """A role, and how well the heading names it: the lower the better."""
    key = fold(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading[:100]))
    size = cells.size(heading)
    if "#" in heading and key in ("", "roll", "throw"):
        return "ignore", 0
    if "#" in heading and key in ("rolls", "of rolls", "rolled"):
        return "count", _LOOSE
    if _WORKED_OUT.search(key) or is_mode(heading) or ("%" in heading and not size):
        return "ignore", 0
    if key in _ROLES and not size:
        return _ROLES[key]
    if _COUNTS.search(key):
        return "count", _LOOSE
    if re.search(r"\b(?:sum|total)\b", key):
        return "total", _LOOSE
    if _ONE_OF_SEVERAL.fullmatch(key):
        return "several", 0
    if _NOT_DICE.search(key):
        return "ignore", 0
    if size:
        return "sized", _LOOSE if owner(heading) else 0
    return "unknown", 0


def names_advantage(text: str) -> bool:
    return _ADVANTAGE.search(fold(text[:200])) is not None


def is_mode(heading: str) -> bool:
    """Whether the cells under it say if a roll had advantage."""
    return _MODE.fullmatch(fold(heading[:100])) is not None


def is_loose(heading: str) -> bool:
    return role(heading)[1] == _LOOSE


def owner(heading: str) -> str:
    """The die or the player that a column is named after. "d20 roll" names neither."""
    size = cells.size(heading)
    if size and re.fullmatch(r"(?:natural|nat|rolls?|results?|value| )*", fold(size.rest)):
        return ""
    return heading


def face_named(heading: str) -> int | None:
    """The face whose count stands below a heading such as 6, "6s" or "sixes"."""
    key = fold(heading)
    if key in _FACE_WORDS:
        return _FACE_WORDS.index(key) + 1
    found = re.fullmatch(r"(?:face |side )?(\d{1,3})(?: ?s| 0)?", key)
    return int(found[1]) if found else None
