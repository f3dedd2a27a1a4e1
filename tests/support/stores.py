"""A game to put in stores, with open rolls, secrets, retry keys and undo."""

from functools import cache

from support.games import fixed_table
from wealwoe import Call, Dice, Join, Note, Pass, Roll, Start, Throw, Undo
from wealwoe.log.frames import HEADER, frame
from wealwoe.log.json_lines import record_to_line

TABLE, OTHER = bytes(range(16)), bytes(range(16, 32))


def next_command(table):
    """It depends only on the state, so a resumed game goes on as an unbroken one would."""
    seq = table.state.seq
    opening = [Start(by="gm"), Join(by="rogue"), Join(by="盗賊")]
    if seq < len(opening):
        return opening[seq]
    if seq % 17 == 4:
        return Dice(by="gm", formula="3d6", hidden=True)
    if seq % 17 == 6:
        return Note(by="gm", text=f"Scene {seq} 🎲", id=f"note {seq}")
    if seq % 34 == 7:
        return Undo(by="gm", reason="a slip")
    moves = [move for seat in ("rogue", "盗賊", "gm") for move in table.legal(seat)]
    moves = [move for move in moves if isinstance(move, Throw | Pass)] or moves
    if table.state.open:
        return moves[0]
    if seq % 2:
        return Call(by="gm", seat="rogue", hidden_dc=13)
    return Roll(by="盗賊", dc=11, id=f"roll {seq}")


def play(table, to):
    while table.state.seq < to:
        table.send(next_command(table))
    return table


@cache
def sample(count, seed=1):
    return play(fixed_table(seed=seed, table_id=TABLE), count).records


def entries(records):
    return [(record.seq, record.body, record.hash) for record in records]


def framed(records):
    return HEADER + b"".join(frame(record.body, record.hash) for record in records)


def lines(records):
    return "".join(record_to_line(record) + "\n" for record in records)


def flipped(data, at, bit=0):
    return data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]
