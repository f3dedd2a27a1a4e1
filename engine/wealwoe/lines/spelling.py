"""A legal move, as it is typed."""

from wealwoe.commands import Command
from wealwoe.lines.line import written
from wealwoe.log.json_form import to_json
from wealwoe.state import State


def spelt(move: Command, state: State) -> str:
    fields = to_json(move)
    roll = state.open_roll(fields.get("roll"))
    words = [written(move.by), fields["do"]]
    words += [fields[name] for name in ("ground", "option") if name in fields]
    if "agree" in fields:
        words.append("yes" if fields["agree"] else "no")
    if "throw" in fields and len(state.throws) > 1:
        words += ["throw", fields["throw"]]
    words += fields.get("pair", [])
    if roll:
        dice = [fields["die"]] if "die" in fields else fields.get("dice", [])
        words += sorted(roll.dice[die] for die in dice)
        words += [f"#{roll.roll}"] if len(state.open) > 1 else []
    elif "roll" in fields:
        words.append(f"#{fields['roll']}")
    if "for" in fields:
        words += ["for", written(fields["for"])]
    return " ".join(map(str, words))
