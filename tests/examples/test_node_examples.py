"""The scripts of docs/examples, run as a user would run them."""

import json
import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from support.games import Game
from support.node import npm_package, run_node
from wealwoe import replay
from wealwoe.auditing.audit import audit
from wealwoe.log.frames import HEADER, frame
from wealwoe.log.json_lines import entries_from_lines
from wealwoe_adapters.stores import read_log

pytestmark = pytest.mark.node

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
ENVIRONMENT = os.environ | {
    "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
    "PYTHON": sys.executable,
}


def test_a_node_script_starts_a_game_and_resumes_it(tmp_path):
    log = tmp_path / "game.wwlog"
    for roll in (1, 2):
        printed = run_node(EXAMPLES / "drive.mjs", log, env=ENVIRONMENT)
        state = replay(read_log(log))
        last = state.last
        assert not state.open
        # A double in the first roll gives inspiration, and so a fourth die in the second.
        thrown = ", ".join(re.findall(r"throws (.*)", printed))
        assert [int(face) for face in thrown.split(", ")] == list(last.dice)
        assert len(last.dice) >= 3
        assert printed.splitlines()[-1] == (
            f"Roll {roll}: {last.total}, {last.outcome}. Weal {state.weal}, Woe {state.woe}."
        )


@pytest.mark.slow
def test_the_engine_under_pyodide_agrees_with_cpython(tmp_path):
    game = Game(players=("rogue", "Þórr 🎲"))
    game.do("gm", "call", seat="rogue", dc=13, modifier=-2, favorable=True, label="登る")
    game.do("rogue", "throw", witness="rogue")
    game.do("rogue", "nonce", nonce="02" * 32)
    game.do("rogue", "add")
    game.do("rogue", "discard", die=0)
    game.do("gm", "roll", hidden=True, hidden_dc=12)
    game.do("gm", "reveal")
    for system in ("d20", "dice-chain", "actlite"):
        game.do("Þórr 🎲", "roll", system=system, dc=9)
    game.do("gm", "tick")
    game.do("gm", "undo", reason="too soon")
    log = tmp_path / "game.wwlog"
    log.write_bytes(HEADER + b"".join(frame(r.body, r.hash) for r in game.table.records))
    (tmp_path / "node_modules").symlink_to(npm_package("pyodide").parent)
    script = shutil.copy(EXAMPLES / "pyodide.mjs", tmp_path)

    loaded = json.loads(run_node(script, log, env=ENVIRONMENT))
    assert loaded["platform"] == "emscripten"
    assert (loaded["head"], loaded["state"]) == (game.table.head.hex(), game.state)

    # What it goes on to write, CPython reads, hashes and audits alike.
    messages = [{"by": "gm", "say": "200d6"}, {"ask": "records", "after": 0}]
    played = json.loads(run_node(script, log, *map(json.dumps, messages), env=ENVIRONMENT))
    written = audit(entries_from_lines(map(json.dumps, played["replies"][1]["records"])))
    assert written.ok
    assert (written.records, written.head.hex()) == (loaded["seq"] + 1, played["head"])
    assert set(played["state"]["last"]["dice"]) == {1, 2, 3, 4, 5, 6}
