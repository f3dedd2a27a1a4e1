import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent


def printed(*arguments):
    command = [sys.executable, HERE, "--small", *arguments]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def ratios(*arguments):
    rows = [line.split("|") for line in printed(*arguments).splitlines() if "×" in line]
    return [float(row[4].strip(" ×").replace(",", "")) for row in rows]


def test_the_benchmarks_still_run():
    found = ratios("logs", "playing", "server")
    assert len(found) == 23
    assert min(found) > 0


def test_the_other_checkout_is_the_one_that_runs(tmp_path):
    for root in "engine", "adapters":
        shutil.copytree(HERE.parents[1] / root, tmp_path / root)
    with (tmp_path / "engine/wealwoe/__init__.py").open("a") as source:
        source.write(f"\nopen({str(tmp_path / 'ran')!r}, 'a').write('.')\n")
    assert len(ratios("--against", tmp_path, "odds")) == 3
    assert (tmp_path / "ran").read_text() == "..."


def test_two_servers_take_turns():
    assert min(found := ratios("--against", HERE.parents[1], "server")) > 0
    assert len(found) == 3


def test_the_knee_is_sought_with_commands_that_the_server_takes():
    assert printed("knee").count("none lost") == 2
