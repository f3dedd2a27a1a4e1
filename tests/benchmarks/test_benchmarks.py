import subprocess
import sys
from pathlib import Path


def test_the_benchmarks_still_run():
    command = [sys.executable, Path(__file__).parent, "--small", "logs", "playing", "server"]
    printed = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    rows = [line.split("|") for line in printed.splitlines() if "×" in line]
    assert len(rows) == 16
    assert all(float(row[4].strip(" ×").replace(",", "")) > 0 for row in rows)


def test_the_knee_is_sought_with_commands_that_the_server_takes():
    command = [sys.executable, Path(__file__).parent, "--small", "knee"]
    printed = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    assert printed.count("none lost") == 2
