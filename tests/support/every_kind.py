"""One game with every kind of command and event: the kept log of format 1, played on.

A new command or event gets a step here. The narration, forgery and fuzz tests then cover it.
"""

from pathlib import Path

from support.devices import Device
from support.games import Game, fixed_table
from wealwoe import Call, MemoryStore, Note, Vouch, entries_from_bytes
from wealwoe_adapters.receipts import verify

_KEPT = Path(__file__).parents[1] / "formats" / "format-1.wwlog"


def every_kind():
    game = Game.at(fixed_table(MemoryStore(entries_from_bytes(_KEPT.read_bytes())), verify=verify))
    for roll in game.table.state.open:
        game.do("gm", "cancel", roll=roll.roll, reason="a new evening")
    game.do("gm", "set-options", rules="2d10", options={"fumbles": True}, meta={"chat": "17"})
    game.do("gm", "roll", dc=13, bonus="1d4", faces=[3, 8, 2])
    game.do("gm", "dice", formula="2d6ro<=2", faces=[1, 5, 4], hidden=True)
    game.do("gm", "reveal", roll=game.table.state.next_roll - 1)
    rapier = {"kind": "attack", "modifier": 7, "damage": "1d8+4"}
    game.do("wren", "join")
    game.do("wren", "character", name="Wren", luck=1, rolls={"rapier": rapier, "gone": None})
    game.do("gm", "character", name="Ogre", hidden=True, rolls={"club": {"modifier": 6}})
    game.do("gm", "character", name="Ogre", remove=True)
    game.do("gm", "call", seat="wren", dc=15)
    game.do("moss", "join")
    game.do("moss", "aid")
    game.do("moss", "withdraw")
    game.do("wren", "throw", use="rapier", faces=[2, 3])
    game.do("wren", "luck", faces=[9])
    game.do("wren", "keep")
    game.do("gm", "rest", long=True)
    game.do("guest", "join")
    game.do("guest", "rename", name="A guest")
    game.do("gm", "hand-over", to="guest")
    game.do("guest", "hand-over", to="gm")
    game.do("guest", "leave")
    game.do("gm", "session", name="The crypt")
    game.do("gm", "initiative", foes=[{"name": "Goblin", "count": 2, "modifier": 2}])
    game.do("gm", "next")
    game.do("gm", "initiative", remove=["Goblin 2"])
    game.do("gm", "call", seats=["wren", "moss"], kind="save", dc=11, damage="2d6", luck=0)
    game.do("wren", "throw", faces=[2, 3])
    game.do("moss", "throw", faces=[7, 8])
    game.do("gm", "damage", faces=[3, 4])
    game.do("gm", "roll", count=2, kind="attack", dc=12, faces=[9, 9, 2, 3])
    game.do("gm", "damage", formula="1d6+2", faces=[1, 6])
    game.do("gm", "end-encounter")
    _secrets(game)
    phone, laptop = Device("gm", 1), Device("gm", 2)
    phone.send(game.table, Note(by="gm", text="Signed."))
    laptop.send(game.table, Call(by="gm", seat="gm", hidden_dc=12))
    phone.send(game.table, Vouch(by="gm", key=laptop.key))
    game.do("gm", "link", seat="gm")
    game.do("gm", "object", roll=1, text="That was a 9.")
    game.do("gm", "answer", roll=1, text="It was a 6, upside down.")
    return game.table


def _secrets(game):
    game.do("gm", "roll", kind="attack", hidden_dc=12, hidden=True, faces=[4, 9])
    game.do("gm", "verdict")
    game.do("gm", "roll", hidden=True, faces=[2, 5])
    game.do("gm", "undo", reason="too soon")
    game.do("gm", "reveal")
    game.do("gm", "encounter-table", entries=["rats", "a troll"], hidden=True)
    game.do("gm", "timer", name="patrol", turns=3, hidden=True)
    game.do("gm", "tick", faces=[20], hidden=True)
    game.do("gm", "encounter")
    game.do("gm", "reveal", clock=True)
    (sealed,) = game.do("gm", "timer", name="flood", turns=9, hidden=True)["events"]
    game.table._store.put_secret(bytes.fromhex(sealed["seal"]), b"")
    game.do("gm", "reveal", clock=True)
