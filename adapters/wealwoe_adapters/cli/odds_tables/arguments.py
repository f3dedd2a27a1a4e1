"""What people write on the command lines of `odds` and `simulate`, read as click callbacks."""

import re
from fractions import Fraction
from typing import Any, cast, get_args

import click
from attrs import fields

from wealwoe import Options
from wealwoe.field_types import Terrain
from wealwoe.systems import System

MOST_HEXES = 200

_SHARE = re.compile(r"([0-9]{1,6}/[1-9][0-9]{0,5}|[0-9]{0,6}\.?[0-9]{1,20})\s*(%?)")
_HEXES = re.compile(r"([a-z]+)([+-]road)?(?::([0-9]{1,6}))?")
_SWITCH = {"": True, "on": True, "true": True, "off": False, "false": False}


def read_share(ctx: click.Context, param: click.Parameter, text: str) -> Fraction:
    if written := _SHARE.fullmatch(text.strip()):
        share = Fraction(written[1]) / (100 if written[2] else 1)
        if share <= 1:
            return share
    raise click.BadParameter(f"{text!r} is not a share from 0 to 1, such as 2/3, 0.75 or 60%.")


def read_list(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    return [word for text in texts for word in text.lower().replace(",", " ").split()]


def read_die(text: str) -> int:
    if not (written := re.fullmatch(r"[dD]?([0-9]{1,6})", text)):
        raise click.BadParameter(f"{text!r} is not a die, such as d14.")
    return int(written[1])


def read_options(
    ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]
) -> dict[str, Any]:
    """`fumbles`, `no-degrees`, `degrees=off` and `chain=2,4,6`, as the protocol's `options`."""
    names = [field.name for field in fields(Options)]
    options: dict[str, Any] = {}
    for text in texts:
        name, _, value = text.lower().partition("=")
        name = name.replace("-", "_")
        if name.startswith("no_") and name[3:] in names and name != "no_chain" and not value:
            name, value = name[3:], "off"
        if name not in names:
            raise click.BadParameter(f"There is no option {name!r}. Use: {', '.join(names)}.")
        if name == "chain":
            options[name] = list(map(read_die, value.replace(",", " ").split()))
        elif name == "dialect":
            options[name] = None if value == "off" else value
        elif value in _SWITCH:
            options[name] = _SWITCH[value]
        else:
            raise click.BadParameter(f"{name} is on or off, not {value!r}.")
    return options


def read_values(
    ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]
) -> dict[str, str] | None:
    """`stat=2`, or a flag's name alone. The system's declaration says what each text means."""
    return {
        name.replace("-", "_"): value for name, _, value in (t.partition("=") for t in texts)
    } or None


def typed_values(system: System, texts: dict[str, str]) -> dict[str, Any]:
    """A text that does not fit its field stays text, for the engine to refuse."""
    values: dict[str, Any] = dict(texts)
    for field in system.fields:
        text = texts.get(field.name)
        if text is not None and field.type == "flag":
            values[field.name] = _SWITCH.get(text.lower(), text)
        elif text and field.type == "number" and re.fullmatch(r"[-+]?[0-9]{1,15}", text):
            values[field.name] = int(text)
    return values


def read_route(
    ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]
) -> list[tuple[Terrain, bool]]:
    """`forest plains+road:2`, as each hex's terrain and whether it has a road."""
    terrains, hexes = get_args(Terrain), list[tuple[Terrain, bool]]()
    for word in read_list(ctx, param, texts):
        written = _HEXES.fullmatch(word)
        if not written or written[1] not in terrains or int(written[3] or 1) == 0:
            raise click.BadParameter(
                f"{word!r} is not a hex. Name one of {', '.join(terrains)}, then +road if it has "
                "one, then :N for several."
            )
        hexes += [(cast(Terrain, written[1]), bool(written[2]))] * int(written[3] or 1)
        if len(hexes) > MOST_HEXES:
            raise click.BadParameter(f"A route can have {MOST_HEXES} hexes at most.")
    if not hexes:
        raise click.BadParameter("Name at least one hex, such as plains.")
    return hexes
