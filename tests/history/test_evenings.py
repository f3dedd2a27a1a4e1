"""Evenings, and picking one of them or some days on the command line."""

import csv
import io
import json
from datetime import datetime

import pytest

from support.commandline import wealwoe
from support.games import Game
from wealwoe import Table, answer
from wealwoe.auditing.audit import audit
from wealwoe_adapters.stores import FileStore


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Two evenings in Paris. The first passes midnight, and the second mends and reveals it."""
    path, now = tmp_path_factory.mktemp("evenings") / "game.wwlog", [0]

    def at(text):
        now[0] = int(datetime.fromisoformat(f"2026-03-{text}+01:00").timestamp() * 1000)

    with FileStore(path) as store:
        game = Game.at(Table(store, seed=1, clock=lambda: now[0]))
        at("01T12:00")
        game.do("gm", "start", rules="d20")
        game.do("ann", "join")
        at("14T20:00")
        game.do("gm", "session", name="The crypt")
        game.do("ann", "roll", label="climb", dc=10, faces=[12])
        at("15T00:30")
        game.do("gm", "roll", label="sneak", dc=10, hidden=True, faces=[3])
        at("21T20:00")
        game.do("gm", "session", name="The tower")
        game.do("gm", "reveal", roll=2)
        game.do("gm", "amend", roll=1, dc=15, reason="rain")
        game.do("ann", "roll", label="swim", dc=10, faces=[20])
    return path


def listed(game, **dates):
    return [(e["title"], e["first"], e["last"]) for e in game.ask("evenings", **dates)["evenings"]]


def test_what_comes_before_the_first_session_is_an_evening():
    game = Game(players=["ann"])
    assert (listed(game), game.state["evening"]) == ([("Evening 1", 1, 2)], None)
    game.do("gm", "session", name="The crypt")
    assert listed(game) == [("Evening 0", 1, 2), ("Evening 1: The crypt", 3, 3)]
    game.do("gm", "undo", reason="too soon")
    game.do("ann", "roll")
    assert (listed(game), game.state["evening"]) == ([("Evening 1", 1, 5)], None)
    assert game.refused("ann", "session") == "not-allowed"
    assert answer(game.table, {"say": "session The crypt, again", "by": "gm"})["ok"]
    assert listed(game) == [("Evening 1", 1, 5), ("Evening 2: The crypt, again", 6, 6)]
    assert game.state["evening"]["number"] == 2
    assert answer(game.table, {"say": "evenings"})["lines"][0] == "Evening 1 (records 1 to 5)"
    assert audit(game.table.read()).ok


def test_times_cut_the_evenings_down():
    game = Game(players=["ann", "ben", "cy"])
    times = [record.time for record in game.table.read()]
    assert listed(game, since=times[1], until=times[3]) == [("Evening 1", 2, 3)]
    assert listed(game, until=times[0]) == []


def labels(log, *options):
    lines = wealwoe("rolls", log, "--json", *options).stdout.splitlines()
    sheet = csv.DictReader(io.StringIO(wealwoe("export", log, "--format", "csv", *options).stdout))
    found = [json.loads(line)["label"] for line in lines]
    assert found == [row["Label"] for row in sheet]
    return found


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--evening 1", ["climb", "sneak"]),
        ("--evening CRYPT", ["climb", "sneak"]),
        ("--evening last", ["swim"]),
        ("--evening all", ["climb", "sneak", "swim"]),
        ("--date 2026-03-14 --zone Europe/Paris", ["climb", "sneak"]),
        ("--date 2026-03-14 --zone Asia/Tokyo", ["climb"]),
        ("--since 2026-03-15 --zone Europe/Paris", ["swim"]),
        ("--since 2026-03-15T00:00 --until 2026-03-20 --zone Europe/Paris", ["sneak"]),
        ("--evening 1 --until 2026-03-14T23:00Z", ["climb"]),
    ],
)
def test_picking(log, options, expected):
    assert labels(log, *options.split()) == expected


@pytest.mark.parametrize("command", ["replay", "export", "fairness", "recap", "rolls", "evenings"])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--evening 9", "This log has evenings 0 to 2."),
        ("--evening the", "Evenings 1 and 2 all fit"),
        ("--since yesterday", "not a date"),
        ("--until 9999-12-31", "not a date"),
        ("--since 2026-03-20 --until 2026-03-10", "no time at all"),
        ("--zone ../Mars", "no time zone"),
    ],
)
def test_a_bad_pick_names_its_cause(log, command, options, cause):
    done = wealwoe(command, log, *options.split())
    assert (done.exit_code, done.stdout) == (2, "") and cause in done.stderr


def test_replay_tells_one_evening(log):
    story = wealwoe("replay", log, "--evening", "1").stdout
    assert "climb" in story and "joins" not in story and "tower" not in story
    assert json.loads(wealwoe("replay", log, "--evening", "1", "--json").stdout)["seq"] == 5
    empty = wealwoe("replay", log, "--date", "2026-03-15", "--zone", "Europe/Paris")
    assert "No record is dated from 15 Mar 2026, 06:00 CET until 16 Mar" in empty.stderr


def test_hidden_dice_count_in_the_evening_of_their_throw(log):
    def seats(evening):
        report = json.loads(wealwoe("fairness", log, "--evening", evening, "--json").stdout)
        return {group["who"] for group in report["groups"]} & {"ann", "gm"}

    assert (seats("1"), seats("2")) == ({"ann", "gm"}, {"ann"})


@pytest.mark.parametrize("evening", ["0", "1"])
def test_an_excerpt_never_passes_for_a_log(log, evening, tmp_path):
    part = tmp_path / "part.jsonl"
    assert "excerpt" in wealwoe("export", log, "--evening", evening, "-o", part).stderr
    head, *records = map(json.loads, part.read_text().splitlines())
    assert [r["seq"] for r in records] == {"0": [1, 2], "1": [3, 4, 5]}[evening]
    assert head["excerpt"]["whole_log"] == 9
    for command in ("audit", "replay", "fairness", "export"):
        done = wealwoe(command, part)
        assert done.exit_code == 2 and "not a whole log" in done.stderr
    framed = tmp_path / "part.wwlog"
    assert wealwoe("export", log, "--evening", evening, "-o", framed).exit_code == 2
    assert not framed.exists()


def test_a_recap_is_of_the_last_evening_and_replaces_only_a_recap(log, tmp_path):
    for _ in range(2):
        assert wealwoe("recap", log).stdout.startswith("## 🎲 Evening 2: The tower")
    assert "<h1>The tower</h1>" in log.with_name("game-recap-2.html").read_text()
    before = log.read_bytes()
    assert wealwoe("recap", log, "--html", log).exit_code == 2 and log.read_bytes() == before


def test_an_imported_roll_has_its_own_date(tmp_path):
    with FileStore(path := tmp_path / "old.wwlog") as store:
        game = Game(store=store)
        for label, when in [("old", 1_000_000_000_000), ("new", None)]:
            roll = {"who": "ann", "source": "avrae", "total": 4, "label": label, "when": when}
            game.do("gm", "import", imported=roll)
    assert labels(path, "--until", "2002-01-01") == ["old"]
    assert labels(path, "--since", "2002-01-01") == ["new"]


def test_fairness_picks_another_file_by_its_dates(tmp_path):
    rows = [
        f"2026-03-{day}T20:00Z,{who},d6,{face}"
        for day, who in [(14, "ann"), (21, "ben")]
        for face in range(1, 7)
    ]
    (sheet := tmp_path / "rolls.csv").write_text("\n".join(["Timestamp,Player,Die,Face", *rows]))
    done = wealwoe("fairness", sheet, "--since", "2026-03-20", "--json")
    assert {group["who"] for group in json.loads(done.stdout)["groups"]} & {"ann", "ben"} == {"ben"}
    assert "Only a log has evenings" in wealwoe("fairness", sheet, "--evening", "1").stderr
