"""How a new table is to start, and whether a resumed one is the table that was asked for."""

from collections.abc import Iterable

from attrs import asdict

from wealwoe.lines.fields import read_fields
from wealwoe.lines.line import Line, Unclear, fold
from wealwoe.lines.options import OPTIONS, SWITCHES
from wealwoe.log.json_form import Json
from wealwoe.state import State
from wealwoe_adapters.cli.prompt.session import rehearsal


def opening(gm: str | None, rules: str | None, options: Iterable[str]) -> Json:
    """The fields of `start` that the command line gives. They are tried before a file is made."""
    try:
        given = read_fields(Line(" ".join(options), State()), OPTIONS)
    except Unclear as error:
        raise Unclear(f"--option: {error} The options are {', '.join(SWITCHES)}, chain.") from None
    given |= {key: value for key, value in (("by", gm), ("rules", rules)) if value is not None}
    rehearsal(given)
    return given


def require_same_table(state: State, given: Json) -> None:
    if not state.seq:
        return
    held = {"gm": fold(state.gm), "rules": state.rules, **asdict(state.options)}
    held |= {"chain": list(state.options.chain), "dialect": state.options.dialect or "none"}
    asked = {"gm": fold(given.get("by", state.gm)), "rules": given.get("rules", state.rules)}
    for name, value in (asked | given.get("options", {})).items():
        if value != held[name]:
            now = {"True": "on", "False": "off"}.get(str(held[name]), held[name])
            raise Unclear(
                f"This game has begun, with {name.replace('_', '-')} {now}. "
                "Leave the flag out to resume it, where `set` changes rules and options."
            )
