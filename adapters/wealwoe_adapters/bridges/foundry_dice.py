"""A roll as Foundry serialises it: a tree of terms, each with its results.

Game systems and modules change rolls freely, so any trace of one puts the roll in doubt.
"""

import re
from collections.abc import Mapping
from typing import Any

from wealwoe.notation.grammar import MOST_DEPTH
from wealwoe_adapters.bridges.checks import (
    Amount,
    arithmetic_or_unknown,
    doubted,
    gather,
    term,
    unknown,
)
from wealwoe_adapters.bridges.documents import objects, parsed, text_of
from wealwoe_adapters.bridges.found import (
    MOST_DICE,
    BadRoll,
    Die,
    counting,
    excerpt,
    is_number,
    refuse_too_many,
)
from wealwoe_adapters.bridges.workings import NOT_THROWN

# Foundry's own classes, and those of dnd5e and pf2e that are known to add up as they do.
_PLAIN = (
    *("", "Roll", "BasicRoll", "D20Roll", "DamageRoll", "CheckRoll", "StrikeAttackRoll"),
    *("Die", "BasicDie", "D20Die", "FateDie", "Coin", "PoolTerm", "DicePool"),
    *("NumericTerm", "OperatorTerm", "ParentheticalTerm", "MathTerm", "FunctionTerm"),
)
_RESULT_KEYS = {
    *("result", "active", "count", "success", "failure", "discarded", "rerolled", "exploded"),
    *("hidden", "indexThrow"),  # Dice So Nice's
}
_FORCED = ("maximize", "minimize", "maximized", "minimized", "staticRoll")
# A coin shows 0 or 1 and a Fate die −1 to 1: what must be added to make a face of it.
_OFFSETS = {"Coin": 1, "FateDie": 2}


def is_roll(raw: object) -> bool:
    return '"terms"' in raw if isinstance(raw, str) else isinstance(raw, dict) and "terms" in raw


def flavor(data: Mapping[str, Any]) -> str:
    return text_of(_options(data).get("flavor"))


def _options(data: Mapping[str, Any]) -> Mapping[str, Any]:
    options = data.get("options")
    return options if isinstance(options, dict) else {}


def amount(data: Any, depth: int = 0) -> Amount:
    """The checked amount of a roll."""
    data = parsed(data) if isinstance(data, str) else data
    if not isinstance(data, dict) or not isinstance(data.get("terms"), list):
        raise BadRoll("a roll with no terms")
    if len(data["terms"]) > 4 * MOST_DICE:
        raise BadRoll(f"more than {4 * MOST_DICE:,} terms")
    found = arithmetic_or_unknown([_term(each, depth + 1) for each in data["terms"]], "foundry")
    # Older versions boil a bracket down to a number, and move its dice here.
    moved = [_term(each, depth + 1) for each in objects(data.get("dice"))]
    if inner := [part for part in moved if isinstance(part, Amount) and not _holds(found, part)]:
        why = "The dice inside brackets are not checked against the total, which hides their sum."
        found = gather([found, *inner, Amount(0, unchecked=(why,))], found.value, is_sum=False)
    return _heeding(data, found)


def _heeding(data: Mapping[str, Any], found: Amount) -> Amount:
    """An amount, with what its class and its options say of it."""
    if any(_options(data).get(key) for key in _FORCED) or flavor(data) == NOT_THROWN:
        found = found.set_by_rule()
    kind = text_of(data.get("class"))
    return found if kind in _PLAIN else doubted(found, f"{excerpt(kind)} is a game system's own")


def _holds(whole: Amount, part: Amount) -> bool:
    faces, wanted = ([(die.sides, die.face) for die in each.dice] for each in (whole, part))
    return any(faces[at : at + len(wanted)] == wanted for at in range(len(faces) + 1))


def _term(data: Any, depth: int) -> Amount | str:
    if depth > MOST_DEPTH:
        raise BadRoll(f"brackets more than {MOST_DEPTH} deep")
    if isinstance(data, str):  # before version 0.8, operators and numbers were bare
        return Amount(float(data)) if re.fullmatch(r"\d{1,15}(\.\d+)?", data) else data.strip()
    if is_number(data):
        return Amount(data)
    if not isinstance(data, dict):
        raise BadRoll("a term that is not an object")
    found = _inside(data, depth)
    return _heeding(data, found) if isinstance(found, Amount) else found


def _inside(data: Mapping[str, Any], depth: int) -> Amount | str:
    if "faces" in data and "results" in data:
        return _dice(data, depth)
    if isinstance(data.get("rolls"), list):
        members = [amount(each, depth) for each in data["rolls"]]
        if "fn" in data:
            return _bracket(f"{text_of(data['fn'])}(", members, ")")
        return _pool(data, members)
    if data.get("roll"):
        return amount(data["roll"], depth)
    if isinstance(data.get("operands"), list):  # a game system's own tree of arithmetic
        parts = [_term(each, depth + 1) for each in data["operands"]]
        pieces = [*parts[:1], text_of(data.get("operator")), *parts[1:]]
        return arithmetic_or_unknown(pieces, "foundry")
    if isinstance(data.get("term"), dict):
        return _term(data["term"], depth + 1)
    if isinstance(data.get("operator"), str):
        return str(data["operator"]).strip()
    if is_number(data.get("number")):
        return Amount(data["number"])
    return unknown([], f"it has a {excerpt(text_of(data.get('class'))) or 'term'} with no value")


def _bracket(opening: str, members: list[Amount], closing: str) -> Amount:
    listed = [piece for member in members for piece in (",", member)][1:]
    return arithmetic_or_unknown([opening, *listed, closing], "foundry")


def _pool(data: Mapping[str, Any], members: list[Amount]) -> Amount:
    results = objects(data.get("results"))
    if len(results) != len(members):
        return unknown(members, "a pool does not list its results")
    pairs = zip(members, results, strict=True)
    parts = [part if _is_kept(result) else part.struck() for part, result in pairs]
    found = _bracket("{", parts, "}" + _modifiers(data))
    changed = any(
        ("count" in result or not _is_kept(result)) and not _modifiers(data) for result in results
    )
    return doubted(found, "a pool was changed after it was thrown") if changed else found


def _is_kept(result: Mapping[str, Any]) -> bool:
    # Some modules leave a discarded die active.
    return bool(result.get("active", not result.get("rerolled")) and not result.get("discarded"))


def _whole(value: Any) -> int | None:
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,9}", value):
        return int(value)
    return int(value) if is_number(value) and value == int(value) and abs(value) < 1e9 else None


def _size(value: Any) -> int | None:
    value = parsed(value) if isinstance(value, str) else value
    size = _whole(value.get("total") if isinstance(value, dict) else value)
    return size if size is not None and size >= 0 else None


def _modifiers(data: Mapping[str, Any]) -> str:
    modifiers = data.get("modifiers")
    return "".join(map(text_of, modifiers)).lower() if isinstance(modifiers, list) else ""


def _dice(data: Mapping[str, Any], depth: int) -> Amount:
    # In (1d4)d6 the number of dice is a roll of its own.
    sizes = [data.get(f"_{key}") or data.get(key) for key in ("number", "faces")]
    inner = [amount(size, depth) for size in sizes if is_roll(size)]
    count, sides = map(_size, sizes)
    kind, modifiers = text_of(data.get("class")), _modifiers(data)
    results = objects(data["results"])
    if count and not results:
        raise BadRoll("dice that were never thrown")
    refuse_too_many(results)
    dice = []
    for result in results:
        shown, counted = _whole(result.get("result")), _whole(result.get("count"))
        if shown is None:
            raise BadRoll("a face is not a whole number")
        die = Die(shown + _OFFSETS.get(kind, 0), sides, _is_kept(result))
        dice.append(counting(die, shown if counted is None else counted))
    text = f"{'?' if count is None else count}d{'f' if kind == 'FateDie' else sides}{modifiers}"
    found = term(text, "foundry", dice)
    if reason := _changed(results, modifiers):
        found = doubted(found, reason)
    return gather([*inner, found], found.value, is_sum=False) if inner else found


def _changed(results: list[dict[str, Any]], modifiers: str) -> str:
    """The mark, if any, that no modifier of the term accounts for."""
    for result in results:
        if result.get("rerolled") and ("r" not in modifiers or _is_kept(result)):
            return "its game system rerolled a die"
        if result.get("exploded") and "x" not in modifiers.replace("max", ""):
            return "its game system added a die"
        if ("success" in result or "failure" in result) and not modifiers:
            return "its game system counted successes"
        if own := result.keys() - _RESULT_KEYS:
            return f"a die has the mark '{excerpt(min(own))}' of a game system or a module"
    return ""
