"""The examples as a built package, beside packages that are broken, in child processes."""

import json
import subprocess
import sys

import pytest

from support.commandline import COMMAND
from support.server import serve_command
from support.systems import install_examples

BROKEN = """\
[wealwoe.systems]
no-module = not_there:Dice
no-system = json:loads
d20 = impostor:Impostor
"""
IMPOSTOR = """\
from wealwoe_example_systems.d6_pool import D6Pool
class Impostor(D6Pool):
    id = "d20"
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (info := folder / "broken-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text(BROKEN)
    (folder / "impostor.py").write_text(IMPOSTOR)
    return install_examples(folder)


def run(env, *args, lines="", command=COMMAND):
    done = subprocess.run(
        [*command, *map(str, args)], input=lines, env=env, capture_output=True, encoding="utf-8"
    )
    return done.returncode, done.stdout + done.stderr


@pytest.mark.slow
def test_a_game_is_played_with_them_and_audited_without(installed, tmp_path):
    log = tmp_path / "game.wwlog"
    lines = "join ann\nann roll stat 2 = 3 4\nann roll d6-pool pool 2 = 6 6\nann roll d20 = 17\n"
    code, text = run(installed, "play", log, "--rules", "2d6-stat", lines=lines)
    assert code == 0 and "makes 9: a weak hit" in text and "a critical success" in text
    assert "unchecked" not in run(installed, "audit", log)[1]
    code, text = run(None, "audit", log)
    assert code == 0 and "apart from 2 unchecked rolls" in text
    assert "makes 9: a weak hit" in run(None, "replay", log)[1]
    assert run(None, "audit", log, "--html", tmp_path / "game.html")[0] == 0
    assert "as far as can be checked" in (tmp_path / "game.html").read_text("utf-8")


@pytest.mark.slow
def test_odds_and_simulation(installed):
    text = run(installed, "odds", "--system", "d6-pool", "--value", "push", "--json")[1]
    assert json.loads(text)["odds"]["outcomes"]["critical success"] == "1/36"
    text = run(installed, "simulate", "--rules", "d6-pool", "--rolls", 50, "--json")[1]
    assert json.loads(text)["rolls"] == 50


def test_a_broken_package_is_named_when_it_is_asked_for(installed):
    code, text = run(installed, "odds", "--system", "no-module")
    assert code and "cannot be used: ModuleNotFoundError: No module named 'not_there'" in text


def test_nothing_is_looked_for_until_it_is_wanted(installed):
    program = """
import sys
from wealwoe import Roll, Table, answer, audit, replay
table = Table.start("gm")
answer(table, {"by": "gm", "say": "roll +3 dc 13"})
assert audit(table.records).ok and "wealwoe_example_systems" not in sys.modules
assert not answer(table, {"do": "roll", "by": "gm", "system": "this"})["ok"]
assert "this" not in sys.modules
table.send(Roll(by="gm", system="2d6-stat"))
"""
    assert run(installed, "-c", program, command=[sys.executable]) == (0, "")


@pytest.mark.slow
def test_the_server_and_its_workers_have_them(installed, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", installed["PYTHONPATH"])
    with serve_command(tmp_path) as server:
        table = server.table("ann", rules="2d6-stat")
        assert table.send("ann", do="roll", values={"stat": 1})["state"]["last"]["version"] == 1
        assert table.send("ann", ask="odds")["odds"]["success"] == "7/12"
        report = table.get("ann", "report").text
        assert "followed the rules" in report
        assert "as far as can be checked" not in report
