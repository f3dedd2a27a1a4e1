"""One game with every kind of command and event: the kept log of format 1, played on.

A new command or event gets a step here. The narration, forgery and fuzz tests then cover it.
"""

from pathlib import Path

from support.games import Game, fixed_table
from wealwoe import MemoryStore, entries_from_bytes

_KEPT = Path(__file__).parents[1] / "formats" / "format-1.wwlog"


def every_kind():
    game = Game.at(fixed_table(MemoryStore(entries_from_bytes(_KEPT.read_bytes()))))
    for roll in game.table.state.open:
        game.do("gm", "cancel", roll=roll.roll, reason="a new evening")
    game.do("gm", "set-options", rules="2d10", options={"fumbles": True}, meta={"chat": "17"})
    game.do("gm", "roll", dc=13, bonus="1d4", faces=[3, 8, 2])
    game.do("gm", "dice", formula="2d6ro<=2", faces=[1, 5, 4], hidden=True)
    game.do("gm", "reveal", roll=game.table.state.next_roll - 1)
    return game.table
