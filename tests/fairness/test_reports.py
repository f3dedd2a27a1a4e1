import json
import sys
from pathlib import Path

import lxml.html
import pytest
from click.testing import CliRunner

from support.games import Game
from wealwoe.log.json_lines import record_to_line
from wealwoe_adapters.cli.main import main
from wealwoe_adapters.fairness import examine


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words, status=0):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def groups(*words):
    shown = json.loads(run("fairness", *words, "--json").stdout)["groups"]
    return [(g["who"], g["sides"], g["count"], g["suspect"]) for g in shown]


def counted(game, **options):
    report = examine(game.table.records, **options)
    return {(g.who, g.sides, g.origin): g.count for g in report.groups}


def test_every_raw_face_counts_for_whoever_threw_it():
    game = Game()
    game.do("gm", "call", seat="rogue", unfavorable=True, label="climb")
    game.do("gm", "throw", for_="rogue", faces=[6, 5])
    game.do("gm", "add", faces=[2])
    game.do("gm", "discard", face=6)
    game.do("rogue", "dice", formula="3d10kh1 + 1d1")
    game.do("gm", "undo", reason="it still was thrown")
    assert counted(game) == {
        ("gm", 10, "typed"): 1,
        ("rogue", 10, "typed"): 2,
        ("rogue", 10, "engine"): 3,
    }
    assert counted(game, where=["label=climb", "who=rogue"]) == {("rogue", 10, "typed"): 2}
    assert counted(game, where=["grade=seeded"]) == {("rogue", 10, "engine"): 3}


def test_a_hidden_roll_counts_once_and_only_when_revealed():
    game = Game("d20")
    game.do("gm", "roll", hidden=True, faces=[17])
    report = examine(game.table.records)
    assert (report.groups, list(report.notes.values())) == ((), [1])
    game.do("gm", "reveal")
    game.send("gm", "undo", reason="too soon")
    game.send("gm", "reveal")
    assert counted(game) == {("gm", 20, "typed"): 1}


def test_both_forms_of_a_log_and_every_export_give_the_same_groups():
    game = Game("d20")
    for turn in range(40):
        game.do("rogue", "roll", faces=[17 + turn % 4])
        game.do("gm", "roll", advantage=1, faces=[turn % 20 + 1, 20 - turn % 20])
    Path("a.jsonl").write_text("".join(f"{record_to_line(r)}\n" for r in game.table.records))
    expected = [("rogue", 20, 40, True), ("gm", 20, 80, False)]
    assert groups("a.jsonl") == expected
    for form in "wwlog", "markdown", "csv", "foundry":
        run("export", "a.jsonl", "--format", form, "--output", form)
        assert groups(form) == expected


@pytest.fixture
def sheet():
    rows = [f"<b>rogue</b>,Attack,{face}" for face in [*range(1, 7), 6, 6, 6] * 20]
    rows += [f"gm,Save,{face}" for face in range(1, 7)] * 5
    Path("a.csv").write_text("\n".join(["Character,Type of Roll,Natural Value", *rows, ""]))
    return "a.csv"


def test_a_file_with_no_size_asks_for_it(sheet):
    assert "--sides N (the highest face is 6)" in run("fairness", sheet, status=2).stderr
    run("import", sheet, "--log", "a.wwlog")
    assert "--sides N" in run("fairness", "a.wwlog", status=2).stderr
    assert groups("a.wwlog", "--sides", "6") == groups(sheet, "--sides", "6")


def test_a_wrong_size_is_questioned(sheet):
    assert "do not fit a d4" in run("fairness", sheet, "--sides", "4", status=2).stderr
    assert "really a d20?" in " ".join(run("fairness", sheet, "--sides", "20").stdout.split())


def test_where_picks_rows(sheet):
    assert groups(sheet, "--sides", "6", "--where", "type of roll=save") == [("gm", 6, 30, False)]


def test_words_come_first_and_never_call_a_die_fair(sheet):
    text = run("fairness", sheet, "--sides", "6").stdout
    assert text.startswith("1 of 2 groups stands out, in 210 throws.")
    assert text.index("Runs high and uneven") < text.index("No bias found") < text.index("#")
    assert "twice as often" in " ".join(text.split())
    assert "fair" not in text.lower()
    assert f"  6  80  {'#' * 15}|{'#' * 25}\n" in text


def test_the_page_keeps_names_as_text_and_replaces_only_itself(sheet):
    for _ in range(2):
        run("fairness", sheet, "--sides", "6", "--html", "a.html")
    page = lxml.html.fromstring(Path("a.html").read_bytes())
    assert page.xpath("//caption/text()") == ["<b>rogue</b>, d6", "gm, d6"]
    assert page.xpath("(//table)[1]//td[1]/text()") == ["20"] * 5 + ["80"]
    assert not page.xpath("//script | //*[@src or @href]")


def test_without_scipy_it_says_what_to_install(sheet, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.fft", None)
    assert "[stats]" in run("fairness", sheet, "--sides", "6", status=2).stderr


def test_a_name_typed_in_another_letter_case_is_the_same_person():
    Path("typed.csv").write_text("Player,d20\nBo,3\nbo,4\nBO,5\nAl,6\n", encoding="utf-8")
    assert groups("typed.csv") == [("Al", 20, 1, False), ("Bo", 20, 3, False)]
