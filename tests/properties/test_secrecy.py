"""Two games that differ only in their secrets look the same to every player, commitments aside."""

import json
import random
import re
from collections import Counter

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from support.hosts import saved
from support.secret_games import PLAYERS, clock_move, next_message
from wealwoe import MemoryStore, Table, answer
from wealwoe import events as e
from wealwoe_adapters.cli.main import main

reached = Counter()
HEX = re.compile("[0-9a-f]{8,}")
SHOWN = (32, 8, 4)  # bytes; a page may show only the start of a hash


class World:
    """A table whose chance depends on the record's number, and on `twist` for a secret."""

    grade = "host"

    def __init__(self, seed):
        self.seed, self.twist, self.store = seed, "", MemoryStore()
        self.table = Table(self.store, dice=self, entropy=self.entropy, clock=lambda: 0)

    def chance(self):
        return random.Random(f"{self.seed} {self.table.state.seq} {self.twist}")

    def entropy(self, size):
        return self.chance().randbytes(size)

    def throw(self, seq, sides):
        chance = random.Random(f"{self.chance().random()} {seq}")
        return tuple(chance.randint(min(1, n), n) for n in sides)


class Twins:
    """Sends each command to two worlds. The second has other hidden DCs and other hidden dice."""

    def __init__(self, rng):
        seed = rng.random()
        self.rng, self.one, self.two = rng, World(seed), World(seed)
        self.digests, self.in_hex = {}, {}
        self.send({"do": "start", "by": "gm", "options": {"skip_when_winning": seed < 0.5}})
        for player in PLAYERS:
            self.send({"do": "join", "by": player})
            wait = rng.choice(("always", "when-losing"))
            self.send({"do": "prefer", "by": player, "wait": wait})

    def send(self, message):
        reply = answer(self.one.table, message)
        events = {event["type"]: event for event in reply.get("events", ())}
        twin, state = dict(message), self.one.table.state
        asked = state.open_roll(events.get("throw-requested", {}).get("roll"))
        self.two.twist = "twist" * bool("dice-sealed" in events or (asked and asked.terms.hidden))
        if "hidden_dc" in message:
            twin["hidden_dc"] = self.rng.choice((-5, 2, 9, 14, 21, 300))
        if message["do"] == "character":
            # The second monster has one more roll, which it never uses.
            twin["rolls"] = message["rolls"] | {"breath": {"modifier": self.rng.randint(-99, 99)}}
        if "dice-sealed" in events and "faces" in message:
            # No die that can explode shows its top face, which would need one more.
            sides = [n for v in reply["events"] if v["type"] == "dice-sealed" for n in v["sides"]]
            twin["faces"] = list(self.two.throw(0, [n - (n <= 4) * (n > 1) for n in sides]))
        other = answer(self.two.table, twin)
        if reply["ok"] and other["ok"]:
            self.pair_digests(reply["seq"])
            reached.update(events.keys())
            if sealed := events.get("dice-sealed"):
                reached[f"sealed {sealed['source']}"] += 1
            if message["by"] == "gm":
                reached["the GM sees a difference"] += self.differ(reply, other)
                for state in (reply["state"], other["state"]):
                    del state["secrets"], state["characters"]
        assert not self.differ(reply, other), (message, reply, other)

    def pair_digests(self, seq):
        (one,), (two,) = (world.table.read(seq - 1, 1) for world in (self.one, self.two))
        for theirs, ours in zip(digests(two), digests(one), strict=True):
            self.digests[theirs] = ours
            self.in_hex |= {theirs[:size].hex(): ours[:size].hex() for size in SHOWN}

    def differ(self, one, two):
        return json.dumps(one) != HEX.sub(lambda m: self.in_hex.get(m[0], m[0]), json.dumps(two))

    def masked(self, data):
        """The second world's bytes, with the first's commitments and hashes in place of its own."""
        for two, one in self.digests.items():
            data = data.replace(two, one)
            for size in SHOWN:
                data = data.replace(two[:size].hex().encode(), one[:size].hex().encode())
        return data

    def ask(self, question):
        one, two = (answer(world.table, question) for world in (self.one, self.two))
        assert not self.differ(one, two), (question, one, two)
        reached[question["ask"]] += one["ok"]

    def look(self):
        state, player = self.one.table.state, self.rng.choice(PLAYERS)
        self.ask({"ask": "state", "by": player})
        self.ask({"ask": "legal", "by": player})
        for roll in state.open:
            self.ask({"ask": "advice", "by": player, "roll": roll.roll})
        self.ask({"ask": "roll", "by": player, "roll": self.rng.randint(1, state.next_roll)})

    def play(self, turns):
        for _ in range(turns):
            self.send(next_message(self.rng, self.one.table))
            if self.rng.random() < 0.1:
                self.play_a_monster()
            self.look()

    def play_a_monster(self):
        rolls = {"claw": {"kind": "attack", "modifier": 4}}
        self.send({"do": "character", "by": "gm", "name": "Wyrm", "hidden": True, "rolls": rolls})
        self.send({"do": "roll", "by": "gm", "use": "claw"})
        self.ask({"ask": "party", "by": "rogue"})
        self.ask({"ask": "completions", "by": "rogue", "line": "roll as Wyrm "})
        self.ask({"ask": "odds", "by": "rogue", "as": "Wyrm", "use": "breath"})


def digests(record):
    yield record.hash
    for event in record.events:
        if type(event) is e.RollCalled and event.terms.dc_seal:
            yield event.terms.dc_seal
        elif type(event) in (e.DiceSealed, e.ClockSealed):
            yield event.seal
        elif type(event) is e.CharacterSet:
            yield event.sheet.seal
        elif type(event) is e.ThrowRequested:
            yield event.commitment


def play(seed):
    twins = Twins(random.Random(seed))
    twins.play(40)
    twins.ask({"ask": "records", "by": "rogue"})
    one, two = (b"".join(b + h for _, b, h in w.store.read()) for w in (twins.one, twins.two))
    assert one == twins.masked(two)


def test_no_reply_to_a_player_gives_a_secret_away():
    reached.clear()
    for seed in range(12):  # Hypothesis's own games change with the source, and may miss a corner.
        play(seed)
    wanted = ["sealed host", "sealed typed", "sealed witnessed", "the GM sees a difference"]
    wanted += ["advice", "roll", "die-discarded", "roll-amended", "command-undone", "dice-kept"]
    wanted += ["character-set"]
    wanted += ["group-opened", "damage-called", "damage-dealt"]
    assert [corner for corner in wanted if not reached[corner]] == []


@pytest.mark.slow
@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2**32))
def test_nor_does_any_reply_in_further_games(seed):
    play(seed)


@pytest.mark.parametrize("seed", range(8))
def test_two_hidden_clocks_look_the_same_to_a_player(seed):
    """The second GM has other tables, timers, modifiers and dice."""
    rng = random.Random(seed)
    twins = Twins(rng)
    twins.two.twist = "twist"
    first = [("encounter-table", {"entries": ["bats"], "hidden": True})]
    for do, fields in first + [clock_move(rng, hidden=1) for _ in range(40)]:
        message = {"do": do, "by": "gm", **fields}
        other = {
            "timer": {"name": "The ritual ends", "turns": rng.randint(1, 4)},
            "encounter-table": {"entries": ["an army"] * 40, "die": 100},
            "encounter-check": {"hex": False, "modifier": 19},
        }.get(do, {})
        if answer(twins.one.table, message)["ok"]:
            assert answer(twins.two.table, message | other)["ok"]
            twins.pair_digests(twins.one.table.state.seq)
            twins.look()
    twins.ask({"ask": "records", "by": "rogue"})
    one, two = (b"".join(b + h for _, b, h in w.store.read()) for w in (twins.one, twins.two))
    assert one == twins.masked(two)
    gms = [answer(w.table, {"ask": "state", "by": "gm"}) for w in (twins.one, twins.two)]
    assert twins.differ(*gms)


READERS = [
    *(f"export --format {form}" for form in ("jsonl", "markdown", "csv", "foundry")),
    "export --format wwlog --output out",
    "replay",
    "fairness --json",
    "audit",
    "audit --json --roll 1",
    "audit --html out",
    "audit --roll 1 --html out",
]


def read_by(reader, world, folder, monkeypatch):
    folder.mkdir()
    monkeypatch.chdir(folder)
    saved(folder / "game.wwlog", world.store.read())
    command, *options = reader.split()
    done = CliRunner().invoke(main, [command, "game.wwlog", *options], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout_bytes + ((folder / "out").read_bytes() if "out" in options else b"")


@pytest.mark.parametrize("reader", READERS)
def test_nothing_made_from_the_log_gives_a_secret_away_until_the_reveal(
    reader, tmp_path, monkeypatch
):
    twins = Twins(random.Random(reader))
    twins.send({"do": "roll", "by": "gm", "hidden": True, "hidden_dc": 11})
    twins.send({"do": "roll", "by": "gm", "hidden": True, "faces": [4, 4]})
    twins.play_a_monster()
    for _ in range(60):
        message = next_message(twins.rng, twins.one.table)
        if message["do"] != "undo":
            twins.send(message)

    def same(when):
        one, two = (
            read_by(reader, world, tmp_path / f"{when} {n}", monkeypatch)
            for n, world in enumerate((twins.one, twins.two))
        )
        return one == twins.masked(two)

    assert same("before")
    for world in (twins.one, twins.two):
        assert answer(world.table, {"do": "reveal", "by": "gm", "roll": 1})["ok"]
    # That the comparison can fail: all but the bare audit tell of the faces once they are out.
    twins.pair_digests(twins.one.table.state.seq)
    assert reader in ("audit", "audit --html out") or not same("after")
