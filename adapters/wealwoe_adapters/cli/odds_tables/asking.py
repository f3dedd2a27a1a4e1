"""The flags of `wealwoe odds`, as the protocol's `odds` question and with its checks."""

import re
from typing import Any

import click
from attrs import asdict

from wealwoe import Options, Refused
from wealwoe.log import json_form
from wealwoe.log.json_form import Json
from wealwoe.log.shapes import Malformed
from wealwoe.notation.grammar import parse
from wealwoe.questions import QUESTIONS, AskOdds
from wealwoe.systems.registry import DEFAULT, INSTALLED, resolve_options, system_of
from wealwoe_adapters.cli.odds_tables.arguments import read_die, typed_values

_MODIFIER = re.compile(r"[-+]?[0-9]{1,6}")


def formula_of(words: str, flags: dict[str, Any]) -> str:
    """The plain dice that the words name, if any. A system's name moves into the flags."""
    if _MODIFIER.fullmatch(words):
        raise click.UsageError(f"{words} has no dice. For a modifier, give --modifier {words}.")
    against_dice = flags["vs"] is not None and not _MODIFIER.fullmatch(flags["vs"])
    if words.lower() in INSTALLED.rules() and not against_dice:
        if flags["system"] not in (None, words.lower()):
            raise click.UsageError(f"Name one system, not both {words} and {flags['system']}.")
        flags["system"] = words.lower()
        return ""
    if words and flags["modifier"] is not None:
        # Brackets, or it would join a comment or one side of a comparison.
        formula = parse(words, flags["dialect"] or flags["options"].get("dialect"))
        dice = words.removesuffix(formula.comment).rstrip(" #/")
        return f"{dice if formula.simple else f'({dice})'} {flags.pop('modifier'):+}"
    return words


def question_of(formula: str, flags: dict[str, Any]) -> AskOdds:
    asked = {name: value for name, value in flags.items() if value not in (None, [])}
    rules = asked.pop("system", None)
    if formula:
        asked["formula"] = formula
    if rules or not formula:
        asked["system"] = system_of(rules or DEFAULT.id)
    _refuse_stray_flags(asked)
    preset = resolve_options(rules or DEFAULT.id, None)
    asked["options"] = {**asdict(preset), "chain": list(preset.chain), **asked["options"]}
    if "dialect" in asked:
        asked["options"]["dialect"] = asked.pop("dialect")
    if "td" in asked:
        asked["td"] = read_die(asked["td"])
    for name in asked.keys() & {"values", "vs_values"}:
        asked[name] = typed_values(INSTALLED.named(rules or DEFAULT.id), asked[name])
    if any(name.startswith("vs") for name in asked):
        asked["against"] = _rival(asked)
    return _read(asked)


def options_of(given: Json) -> Options:
    changes = asdict(_read({"options": given}).options or Options(), recurse=False)
    return resolve_options(DEFAULT.id, Options(**{name: changes[name] for name in given}))


def _refuse_stray_flags(asked: Json) -> None:
    """What the engine would pass over, or would refuse in words that name no flag."""
    has_pools = "system" in asked and INSTALLED.named(asked["system"]).pools
    if asked.get("shift") and not has_pools:
        raise click.UsageError("A shift counts only for Weal and Woe rolls. Leave out --shift.")
    if has_pools and any(value for name, value in asked.items() if name.endswith("advantage")):
        raise click.UsageError(
            "Weal and Woe has no advantage: circumstances add a die. Give --adds weal or "
            "--adds woe, or name another system, as in --system 2d10."
        )


def _rival(asked: Json) -> Json:
    """Moves the `--vs` flags into a roll of their own."""
    rival = {name[3:]: asked.pop(name) for name in list(asked) if name.startswith("vs_")}
    rival["side"] = "party" if asked.get("side") == "foes" else "foes"
    versus = asked.pop("vs", "0")
    if "formula" in asked:
        return {**rival, "formula": versus}
    if not _MODIFIER.fullmatch(versus):
        raise click.UsageError(f"--vs takes the other roll's modifier, such as 3, not {versus!r}.")
    return {**rival, "modifier": int(versus), "system": asked["system"]}


def _read(asked: Json) -> AskOdds:
    try:
        question: AskOdds = json_form.tagged_from_json(
            {"ask": "odds", **asked}, "ask", QUESTIONS, "question"
        )
    except Malformed as error:
        raise Refused("bad-command", str(error)) from None
    return question
