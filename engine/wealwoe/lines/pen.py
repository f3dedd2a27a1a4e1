"""Pools, dice and sentences as lines of text, which a terminal may colour."""

import re
from collections.abc import Collection, Sequence
from typing import Any
from unicodedata import combining, east_asian_width

from wealwoe import events as e
from wealwoe.printable import printable
from wealwoe.state import POOL_DICE, OpenRoll, State

MARGIN = " " * 6
POOL_COLOURS = {"weal": "cyan", "woe": "magenta"}
_STYLE = re.compile(r"\x1b\[[0-9;]*m")
_TEN_DICE = (e.TenDiceReached, e.ShiftBegan, e.DoubleTenTaken, e.LuckyBreakTaken)
_MENDING = (e.CommandUndone, e.RollCancelled, e.RollAmended, e.PoolsAdjusted, e.ThrowAbandoned)
_VERDICTS = (e.ContestDecided, e.EncounterRolled, e.TimerEnded)


def width(drawn: str) -> int:
    """How many columns of a terminal this takes."""
    return sum(
        0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1
        for letter in _STYLE.sub("", drawn)
    )


class Pen:
    """Draws in plain text. Every line goes through `text`, so that no name can forge another."""

    colour = False

    def text(self, text: str, **style: Any) -> str:
        return printable(text)

    def pools(self, state: State) -> str:
        """`Weal 2 ●●·○○○○○○○ 7 Woe`: the ten dice in a row, with a dot for each in flight."""
        weal = self.text(f"Weal {state.weal} {'●' * state.weal}", fg=POOL_COLOURS["weal"])
        woe = self.text(f"{'○' * state.woe} {state.woe} Woe", fg=POOL_COLOURS["woe"])
        flying = POOL_DICE - state.weal - state.woe
        drawn = weal + self.text("·" * flying, dim=True) + woe
        return drawn + self.text(f" ({flying} in flight)", dim=True) if flying else drawn

    def dice(
        self, faces: Sequence[int], out: Collection[int] = (), pools: Sequence[str | None] = ()
    ) -> str:
        """`[6] (6) [2 woe]`: the dice at the indexes `out` are in round brackets."""
        drawn = []
        for index, face in enumerate(faces):
            pool = pools[index] if index < len(pools) else None
            shown = f"{face} {pool}" if pool else str(face)
            if index in out:
                drawn.append(self.text(f"({shown})", dim=True, strikethrough=True))
            else:
                drawn.append(self.text(f"[{shown}]", bold=True, fg=POOL_COLOURS.get(pool or "")))
        return " ".join(drawn)

    def roll(self, roll: OpenRoll) -> str:
        """An open roll's dice, each added one marked with the pool that it came from."""
        lent = iter(roll.adds)
        pools: list[str | None] = []
        for thrown in roll.throws:
            added = next(lent, None) if thrown.purpose == "pool" else None
            pools += [added.pool if added else None] * len(thrown.faces)
        bonus = f" bonus {roll.worked.total:+}" if roll.worked and roll.worked.bonus else ""
        return self.dice(roll.dice, roll.discarded, pools) + bonus

    def sentence(self, event: e.Event, sentence: str) -> str:
        """An event's sentence, with results and mended mistakes standing out."""
        return self.text(sentence, **_style_of(event)) if self.colour else self.text(sentence)


def _style_of(event: e.Event) -> dict[str, Any]:
    if isinstance(event, e.RollSettled | e.RollReread):
        colour = None if event.degree is None else "green" if event.degree > 0 else "red"
        return {"bold": True, "fg": colour}
    if isinstance(event, e.VerdictGiven):
        return {"bold": True, "fg": {True: "green", False: "red", None: None}[event.good]}
    if isinstance(event, _TEN_DICE) or (isinstance(event, e.EncounterChecked) and event.encounter):
        return {"bold": True, "fg": "yellow"}
    if isinstance(event, _MENDING):
        return {"fg": "yellow"}
    return {"bold": True} if isinstance(event, _VERDICTS) else {}
