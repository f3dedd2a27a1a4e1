import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from support.commandline import wealwoe
from wealwoe.events import RollImported
from wealwoe_adapters.cli.main import main
from wealwoe_adapters.stores import read_log

CHAT = """\
rogue: 2d20kh1 (~~4~~, 18) + 5 = `23`
fighter: 1d8 (3) + 2 = `9`
gm: 4 = `4`
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("chat.txt").write_text(CHAT, encoding="utf-8")


def run(*words, status=0):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_json_has_the_rolls_and_what_was_skipped():
    shown = json.loads(run("import", "chat.txt", "--json").stdout)
    assert [(r["who"], r["total"], len(r["faults"])) for r in shown["rolls"]] == [
        ("rogue", 23, 0),
        ("fighter", 9, 1),
    ]
    assert shown["rolls"][0]["dice"] == [
        {"sides": 20, "face": 4, "kept": False},
        {"sides": 20, "face": 18, "kept": True},
    ]
    assert shown["skipped"] == [{"place": "line 3", "reason": "a sum without dice: 4 = `4`"}]
    assert shown["counts"] == {"rolls": 2, "failed": 1, "unchecked": 0, "skipped": 1}


def test_the_text_says_which_rolls_fail():
    text = run("import", "chat.txt").stdout
    assert "line 1  rogue  2d20kh1 + 5 (4 dropped, 18) = 23\n" in text
    assert "line 2, fighter: The total is 9, but the roll comes to 5." in text
    assert "2 rolls read (avrae): 1 failed a check" in text


def test_a_name_cannot_drive_the_terminal():
    Path("a.csv").write_text("Who,Face\n\x1b[2Jgm,3\n", encoding="utf-8")
    assert "\\x1b[2Jgm" in run("import", "a.csv").stdout


def test_the_log_holds_imported_rolls_and_is_replayed_and_audited():
    run("import", "chat.txt", "--log", "a.wwlog")
    events = [e for record in read_log(Path("a.wwlog")) for e in record.events]
    imported = [e for e in events if isinstance(e, RollImported)]
    assert [(e.grade, e.imported.total, e.imported.sum) for e in imported] == [
        ("imported", 23, 23),
        ("imported", 9, 5),
    ]
    assert "rogue" in run("replay", "a.wwlog").stdout
    audit = json.loads(run("audit", "a.wwlog", "--json").stdout)
    assert (audit["ok"], {notice["seq"] for notice in audit["notices"]}) == (True, {3})


def test_awkward_values_still_fit_a_log():
    die = {"faces": 20, "number": 1, "results": [{"result": 5, "active": True}]}
    roll = {"formula": "x" * 5000, "total": 7.14, "terms": [die, "+", 2.14]}
    Path("a.db").write_text(json.dumps({"speaker": {"alias": "\ud800"}, "rolls": [roll]}))
    assert "rounded down" in run("import", "a.db", "--log", "a.wwlog").stdout
    (back,) = json.loads(run("import", "a.wwlog", "--json").stdout)["rolls"]
    assert (back["who"], back["total"], back["modifier"]) == ("?", 7, 2)


@pytest.mark.parametrize(
    "words",
    [
        ("import", "chat.txt", "--log"),
        ("export", "a.wwlog", "--output"),
        ("fairness", "chat.txt", "--html"),
    ],
)
@pytest.mark.parametrize("name", ["chat.txt", "a.wwlog"])
def test_no_file_is_overwritten(words, name):
    run("import", "chat.txt", "--log", "a.wwlog")
    before = Path(name).read_bytes()
    assert "already exists" in run(*words, name, status=2).stderr
    assert Path(name).read_bytes() == before


def test_a_cut_file_prints_one_error_and_leaves_no_log():
    Path("cut.jsonl").write_text('{"content": "1d6 (2) = `2`"}\n{"content": "1d6')
    result = run("import", "cut.jsonl", "--json", "--log", "a.wwlog", status=2)
    assert (result.stdout, "cut short" in result.stderr) == ("", True)
    assert sorted(path.name for path in Path().iterdir()) == ["chat.txt", "cut.jsonl"]


def test_json_lines_convert_back_to_the_same_bytes():
    run("import", "chat.txt", "--log", "a.wwlog")
    lines = run("export", "a.wwlog").stdout
    assert [json.loads(line)["seq"] for line in lines.splitlines()] == [1, 2, 3]
    Path("a.jsonl").write_bytes(lines.replace("\n", "\r\n\r\n").encode("utf-16"))
    run("export", "a.jsonl", "--format", "wwlog", "--output", "b.wwlog")
    assert Path("b.wwlog").read_bytes() == Path("a.wwlog").read_bytes()
    assert "--output" in run("export", "a.jsonl", "--format", "wwlog", status=2).stderr


@pytest.mark.parametrize("form", ["jsonl", "markdown", "csv", "foundry"])
def test_every_export_is_imported_again(form):
    def essentials(name):
        rolls = json.loads(run("import", name, "--json").stdout)["rolls"]
        return [(roll["who"], roll["dice"], roll["total"], roll["faults"]) for roll in rolls]

    run("import", "chat.txt", "--log", "a.wwlog")
    run("export", "a.wwlog", "--format", form, "--output", "out")
    assert essentials("out") == essentials("chat.txt")
    assert run("export", "chat.txt", "--format", form, status=2).stdout == ""


@pytest.mark.parametrize("command", ["import", "export", "fairness"])
def test_a_cut_log_is_never_passed_over_in_silence(command):
    run("import", "chat.txt", "--log", "a.wwlog")
    Path("a.jsonl").write_text(run("export", "a.wwlog").stdout[:-9])
    Path("a.wwlog").write_bytes(Path("a.wwlog").read_bytes()[:-9])
    assert "cut short" in run(command, "a.jsonl", status=2).stderr
    assert "last record is unfinished" in run(command, "a.wwlog").output


@pytest.mark.parametrize(
    ("name", "form"), [("a.md", "markdown"), ("a.CSV", "csv"), ("a.wwlog", "wwlog"), ("a", "jsonl")]
)
def test_an_exports_name_gives_its_format_unless_one_is_named(name, form):
    run("import", "chat.txt", "--log", "chat.wwlog")
    run("export", "chat.wwlog", "--output", name)
    run("export", "chat.wwlog", "--output", "named.md", "--format", form)
    assert Path(name).read_bytes() == Path("named.md").read_bytes()


@pytest.mark.parametrize("command", ["import", "fairness"])
def test_sides_may_be_written_as_a_die(command):
    Path("tally.txt").write_text("3\n5\n", encoding="utf-8")
    assert '"sides": 6' in run(command, "tally.txt", "--sides", "D6", "--json").stdout


@pytest.mark.parametrize(("form", "kind"), [("foundry", None), ("foundry-11", 5)])
def test_only_foundry_10_and_11_get_the_type_of_a_roll(tmp_path, form, kind):
    (tmp_path / "chat.txt").write_text("1d6 (2) = `2`\n")
    wealwoe("import", tmp_path / "chat.txt", "--log", tmp_path / "game.wwlog")
    (message,) = json.loads(wealwoe("export", tmp_path / "game.wwlog", "--format", form).stdout)
    assert message.get("type") == kind


def test_the_flags_that_choose_a_reading(tmp_path):
    (tmp_path / "rolls.csv").write_text("Roll,Value\n4,2\n1,6\n")
    for command in "import", "fairness":
        stopped = wealwoe(command, tmp_path / "rolls.csv", "--sides", 6)
        assert (stopped.exit_code, "--column Value=face" in stopped.stderr) == (2, True)
        read = wealwoe(command, tmp_path / "rolls.csv", "--sides", 6, "--column", "b=face")
        assert "'Value': the face" in " ".join(read.stdout.split())
