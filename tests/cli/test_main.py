import os
import resource
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest

from support.commandline import COMMAND, state_of, wealwoe
from wealwoe_adapters.cli.main import main

NAMES = main.list_commands(None)


def test_version():
    assert wealwoe("--version").stdout == f"wealwoe, version {version('wealwoe')}\n"


@pytest.mark.parametrize("name", NAMES)
def test_every_command_is_listed_has_help_and_is_in_the_manual(name):
    assert f"\n  {name} " in wealwoe("--help").stdout
    assert f" {name} [OPTIONS]" in wealwoe(name, "-h").stdout
    manual = (Path(__file__).parents[2] / "docs/reference/command-line.md").read_text("utf-8")
    assert f"\n## wealwoe {name}\n" in manual


def test_a_mistyped_command_gets_the_nearest():
    done = wealwoe("replya")
    assert done.exit_code == 2
    assert "Did you mean 'replay'?" in done.stderr


def test_the_demo_ends_as_the_worked_example_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = wealwoe("demo")
    assert done.exit_code == 0
    assert done.stdout.splitlines()[-1] == (
        "The climb was 2 + 6 = 8. The pools are Weal 3 and Woe 7. "
        "The audit is clean: 35 records, no faults."
    )
    assert "Bram takes 28, Isa takes 14 (half) and Wren takes none." in done.stdout
    assert "Wren deals 15 damage." in done.stdout
    assert list(tmp_path.iterdir()) == []


def test_the_demo_keeps_a_real_log_and_overwrites_none(tmp_path):
    log = tmp_path / "demo.wwlog"
    wealwoe("demo", "--log", log)
    state, kept = state_of(log), log.read_bytes()
    assert (state["weal"], state["woe"], state["results"][0]["kept"]) == (3, 7, [2, 6])
    assert wealwoe("audit", log).exit_code == 0
    again = wealwoe("demo", "--log", log)
    assert (again.exit_code, log.read_bytes()) == (2, kept)
    assert "already exists" in again.stderr


@pytest.mark.parametrize("name", ["play", "run", "replay"])
def test_a_foreign_file_is_refused_and_left_alone(name, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("The dragon sleeps.\n")
    done = wealwoe(name, notes, input="join rogue\n")
    assert done.exit_code == 2
    assert "not a wealwoe log" in done.stderr
    assert notes.read_text() == "The dragon sleeps.\n"
    assert list(tmp_path.iterdir()) == [notes]


@pytest.mark.parametrize("name", ["play", "run", "replay"])
def test_a_missing_folder_is_named(name, tmp_path):
    done = wealwoe(name, tmp_path / "nowhere" / "game.wwlog")
    assert done.exit_code == 2
    assert "nowhere" in done.stderr


def child(*args, before, **streams):
    env = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    env["PYTHONDONTWRITEBYTECODE"] = "1"  # a size limit would cut the cached modules short
    return subprocess.run(
        [*COMMAND, *args], preexec_fn=before, env=env, stderr=subprocess.PIPE, text=True, **streams
    )


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize(
    ("name", "line", "accepted"),
    [("play", "note {}", " notes"), ("run", '{{"do":"note","by":"gm","text":"{}"}}', '"ok": true')],
)
def test_a_full_disk_ends_the_game_and_loses_no_answered_line(name, line, accepted, tmp_path):
    log = tmp_path / "game.wwlog"
    wealwoe("play", log, input="start")
    script = (line.format("x" * 1000) + "\n") * 200
    done = child(name, log, input=script, before=room_for(100_000), stdout=subprocess.PIPE)
    answered = done.stdout.count(accepted)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert 10 < answered < 200
    assert f"After {answered + 1} records" in wealwoe("replay", log).stdout


def test_output_that_cannot_be_written(tmp_path):
    log = tmp_path / "demo.wwlog"
    wealwoe("demo", "--log", log)
    with open(tmp_path / "story.txt", "w") as story:
        full = child("replay", log, before=room_for(100), stdout=story)
    assert (full.returncode, full.stderr) == (2, "Error: File too large.\n")
    closed = child("replay", log, before=lambda: os.close(1))
    assert (closed.returncode, closed.stderr) == (0, "")
    reader, writer = os.pipe()
    os.close(reader)
    gone = child("replay", log, before=None, stdout=writer)
    os.close(writer)
    assert (gone.returncode, gone.stderr) == (1, "")
