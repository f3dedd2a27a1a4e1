"""Random commands for a game that is full of secrets and witnessed throws."""

from wealwoe.log.json_form import to_json

PLAYERS = ("rogue", "fighter")
SEATS = ("gm", *PLAYERS)
SYSTEMS = ("weal-woe", "weal-woe", "2d10", "d20", "dice-chain", "actlite")


def secret_roll(rng):
    system = rng.choice(SYSTEMS)
    fields = {"system": system, "modifier": rng.randint(0, 3)}
    fields |= rng.choice(
        [
            {"hidden": True, "dc": 11},
            {"hidden_dc": 11},
            {"hidden": True, "hidden_dc": 11},
            {"dc": 11},
        ]
    )
    fields |= rng.choice(({}, *({"kind": kind, "damage": "1d8"} for kind in ("attack", "save"))))
    if system == "weal-woe":
        fields |= {"favorable": rng.random() < 0.7, "unfavorable": rng.random() < 0.5}
    elif system != "dice-chain":
        fields |= {rng.choice(("advantage", "disadvantage")): rng.randint(0, 1)}
    if system == "2d10":
        fields |= {"luck": rng.randint(0, 1), "halfling": True}
    if system != "dice-chain" and rng.random() < 0.3:
        fields["bonus"] = "1d4!"
    return fields


def clock_move(rng, hidden=0.6):
    entries = rng.sample(["rats", "wolves", "a troll", "a dragon", "fog"], rng.randint(1, 5))
    do, fields = rng.choice(
        [
            *[("tick", {"resting": rng.random() < 0.3})] * 3,
            ("timer", {"name": rng.choice(("patrol", "flood")), "turns": rng.randint(0, 3)}),
            ("travel", {"terrain": "forest"}),
            ("encounter-check", rng.choice(({}, {"hex": True}, {"modifier": 9}))),
            ("encounter-table", {"entries": entries}),
            ("encounter", {}),
        ]
    )
    return do, fields | {"hidden": rng.random() < hidden}


def next_message(rng, table):
    state, seat, pick = table.state, rng.choice(SEATS), rng.random()
    if state.throws and pick < 0.8:
        pending = state.throws[0]
        nonce = {"throw": pending.throw, "nonce": rng.randbytes(32).hex()}
        return {"do": "nonce", "by": pending.witness, **nonce}
    moves = [to_json(move) for seat in SEATS for move in table.legal(seat)]
    if moves and pick < 0.6:
        move = rng.choice(moves)
        return move | {"witness": "rogue"} if move["do"] == "throw" and pick < 0.2 else move
    roll = {"roll": rng.randint(max(1, state.next_roll - 3), state.next_roll)}
    how = rng.choice(({}, {"witness": "fighter"}, {"faces": [4, 4]}))
    by, do, fields = rng.choice(
        [
            *[("gm", "call", {"seat": seat, **secret_roll(rng)})] * 6,
            *[("gm", "roll", secret_roll(rng) | how)] * 4,
            (
                "gm",
                "dice",
                {"formula": rng.choice(("2d6 + 1", "2d2! + 1d6")), "hidden": True} | how,
            ),
            ("gm", "call", {"seats": list(PLAYERS), **secret_roll(rng)}),
            ("gm", "roll", {"count": 2, **secret_roll(rng)} | how),
            (seat, "damage", {"formula": "2d6", "hidden": seat == "gm"} | how),
            ("gm", "contest", {"first": {"seat": seat}, "second": {"seat": "gm", "hidden": True}}),
            ("gm", "amend", roll | {"reason": "slip", rng.choice(("dc", "modifier")): 5}),
            ("gm", rng.choice(("cancel", "undo")), {"reason": "slip"}),
            ("gm", "adjust", {"weal": rng.choice((0, 1, 10)), "reason": "carried over"}),
            ("gm", "award", {"to": "rogue"}),
            (seat, "spend", roll | {"option": "double-ten"}),
            # A player probes with what they may not do, or not now.
            *(("rogue", do, roll) for do in ("add", "inspire", "reroll", "keep", "reveal")),
            ("rogue", "discard", roll | {"face": rng.randint(1, 10)}),
        ]
    )
    return {"do": do, "by": by, **fields}
