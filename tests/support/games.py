"""Small ways to set a table up and play at it."""

import itertools
import random

import pytest

from wealwoe import Table, answer


def fixed_table(store=None, seed=1, **setup):
    """A table whose clock, id, secrets and dice are the same on every run."""
    times = itertools.count(1_800_000_000_000, 1000)
    entropy = random.Random(seed).randbytes
    return Table(store, seed=seed, clock=lambda: next(times), entropy=entropy, **setup)


class Game:
    """A started table that takes JSON commands: `game.do("rogue", "roll", dc=13, faces=[6, 6])`."""

    def __init__(
        self, rules="weal-woe", players=("rogue", "fighter", "ranger"), store=None, **opts
    ):
        self.table = fixed_table(store)
        self.do("gm", "start", rules=rules, options=opts)
        for player in players:
            self.do(player, "join")

    @classmethod
    def at(cls, table):
        game = cls.__new__(cls)
        game.table = table
        return game

    def send(self, by, do, **fields):
        named = {key.removesuffix("_"): value for key, value in fields.items()}
        return answer(self.table, {"do": do, "by": by, **named})

    def do(self, by, do, **fields):
        reply = self.send(by, do, **fields)
        if not reply["ok"]:
            pytest.fail(f"{by} {do} {fields} was refused: {reply['error']}")
        return reply

    def refused(self, by, do, **fields):
        """The code of a refusal that changed nothing."""
        before = self.table.state
        reply = self.send(by, do, **fields)
        assert not reply["ok"], f"{by} {do} {fields} was accepted"
        assert self.table.state is before
        return reply["error"]["code"]

    def ask(self, question, **fields):
        return answer(self.table, {"ask": question, **fields})

    @property
    def state(self):
        return self.ask("state")["state"]

    @property
    def pools(self):
        return self.table.state.weal, self.table.state.woe


def event_types(reply):
    return [event["type"] for event in reply["events"]]
