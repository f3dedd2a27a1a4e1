import json
import subprocess
import sys

import pytest

from support.commandline import terminal, wealwoe


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.wwlog"
    wealwoe("demo", "--log", path)
    return path


def test_the_story_draws_the_pools(log):
    story = wealwoe("replay", log).stdout
    assert "  12  ranger passes.\n" in story
    assert "Weal 1 ●··○○○○○○○ 7 Woe (2 in flight)" in story
    assert "After 35 records:\n      Weal 3 ●●●○○○○○○○ 7 Woe" in story


def test_it_stops_at_a_record(log):
    story = wealwoe("replay", log, "--to", 11).stdout
    assert "passes" not in story
    assert "[6] [6] [2 woe] [2 weal]  waiting on ranger to add or pass" in story
    shown = json.loads(wealwoe("replay", log, "--to", 11, "--json").stdout)
    assert (shown["seq"], shown["state"]["weal"], shown["state"]["woe"]) == (11, 1, 7)


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_record_past_the_end_is_an_error(log, flags):
    done = wealwoe("replay", log, "--to", 36, *flags)
    assert done.exit_code == 2
    assert "There is no record 36: this log has 35." in done.stderr


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_json_lines_saved_on_windows_replay_the_same(log, flags, tmp_path):
    saved = tmp_path / "game.jsonl"
    saved.write_bytes(wealwoe("export", log).stdout.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert wealwoe("replay", saved, *flags).stdout == wealwoe("replay", log, *flags).stdout


def test_damage_ends_the_story_where_it_lies(log, tmp_path):
    damaged = tmp_path / "damaged.wwlog"
    damaged.write_bytes(log.read_bytes().replace(b"climb", b"clomb", 1))
    done = wealwoe("replay", damaged)
    assert done.exit_code == 2
    assert "   5  gm sets the pools" in done.stdout
    assert "After" not in done.stdout
    assert "record 6" in done.stderr.lower()


def test_an_empty_file_is_no_log(tmp_path):
    (tmp_path / "empty.wwlog").touch()
    done = wealwoe("replay", tmp_path / "empty.wwlog")
    assert done.exit_code == 2
    assert "empty" in done.stderr.replace("empty.wwlog", "")


@pytest.mark.parametrize(
    ("env", "coloured"),
    [({}, False), ({"FORCE_COLOR": "1"}, True), ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False)],
)
def test_a_pipe_gets_colour_only_on_request(log, env, coloured):
    assert ("\x1b[" in wealwoe("replay", log, env=env).stdout) == coloured


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour_and_lines_that_fit(log, env, coloured):
    with terminal("replay", log, columns=50, **env) as screen:
        assert screen.finish() == 0
    assert (b"\x1b[" in screen.shown) == coloured
    if not coloured:
        assert max(map(len, screen.shown.decode().splitlines())) <= 50
        assert screen.shown.decode().split() == wealwoe("replay", log).stdout.split()


def test_a_stream_with_no_unicode_gets_plain_marks(log):
    assert "Weal 3 ###ooooooo 7 Woe" in wealwoe("replay", log, charset="latin-1").stdout


def test_replay_loads_no_heavy_library(log):
    script = (
        "import sys; from wealwoe_adapters.cli.main import main;"
        "main(standalone_mode=False); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "replay", log], capture_output=True, text=True, check=True
    )
    loaded = set(done.stderr.split())
    heavy = {"rich", "prompt_toolkit", "cryptography", "icepool", "lxml", "numpy", "asyncio"}
    assert "wealwoe.narration" in loaded
    assert not loaded & {*heavy, "sqlite3", "wealwoe.odds", "wealwoe.auditing.audit"}


def test_it_says_that_an_unfinished_record_is_left_out(log, tmp_path):
    (torn := tmp_path / "torn.wwlog").write_bytes(log.read_bytes()[:-1])
    done = wealwoe("replay", torn)
    assert (done.exit_code, "After 34 records" in done.stdout) == (0, True)
    assert "unfinished" in done.stderr
    assert wealwoe("replay", log).stderr == ""
