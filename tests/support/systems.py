"""Outside systems for tests: the examples, one with choices, and packages on a child's path."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from attrs import evolve
from wealwoe_example_systems.d6_pool import D6Pool
from wealwoe_example_systems.two_d6_stat import TwoD6Stat

from support.games import Game, fixed_table
from wealwoe.systems import Reading, System

EXAMPLES = Path(__file__).parents[2] / "examples" / "systems"


class Duel(System):
    """Keep any two of 3d8, against a DC or a rival. It uses every hook."""

    id, title = "duel", "Duel"
    uses = ("dc", "modifier", "kind")

    def sides(self, terms, options):
        return (8, 8, 8)

    def keepable(self, terms, options, dice):
        return [(0, 1), (0, 2), (1, 2)]

    def read(self, terms, options, faces):
        total = sum(faces) + terms.modifier
        degree = None if terms.dc is None else int(total >= terms.dc)
        outcome = None if degree is None else ("failure", "touch")[degree]
        return Reading(kept=faces, total=total, degree=degree, outcome=outcome)

    def contested(self, terms, options, read, won):
        return evolve(read, outcome="riposte") if won else None

    def word(self, terms, options, read):
        return f"{read.total}, {read.outcome or 'so far'}"


ALL = [TwoD6Stat, D6Pool, Duel]


def game_with(systems=ALL, rules="weal-woe", store=None):
    game = Game.at(fixed_table(store, systems=systems))
    game.do("gm", "start", rules=rules)
    game.do("ann", "join")
    return game


def install_examples(folder):
    """Build their wheel and unpack it. Returns the environment of a child that has it."""
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(folder)]
    subprocess.run(build, cwd=EXAMPLES, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as packed:
        packed.extractall(folder)
    return {**os.environ, "PYTHONPATH": str(folder)}
