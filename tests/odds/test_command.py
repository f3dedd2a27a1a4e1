"""`wealwoe odds`, as people type it."""

import csv
import io
import json
import shlex
import sys
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from wealwoe_adapters.cli.main import main
from wealwoe_adapters.cli.odds_tables.screen import percent

VIEWS = [
    "--dc 13 -m 3 --adds woe,weal",
    "--system actlite --dc 7 --advantage",
    "--system d20 --vs 2",
    "4d6kh3",
    "compare",
    "target-dice --dc 10 --dc 15",
    "crits",
    "encounters",
    "route plains+road:2 forest",
    "pools",
]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def odds(line, status=0, **env):
    done = CliRunner().invoke(main, ["odds", *shlex.split(line)], env=env, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.stderr if status else done.stdout


@pytest.mark.parametrize(
    ("line", "success"),
    [
        ("--dc 15 --adds woe,weal", "2339/10000"),
        ("roll --dc 15 --adds Weal --adds woe", "463/2000"),
        ("--dc 15 --adds woe --side foes", "467/1000"),
        ("--dc 20 --shift 1", "23/100"),
        ("--system 2d10-simple --dc 15", "21/100"),
        ("--system 2d10-simple --dc 15 --option degrees", "23/100"),
        ("--system 2d10 --dc 15 --option degrees=off", "21/100"),
        ("--system 2d10 --advantage 2 --dc 15", "6519/10000"),
        ("--system d20 --advantage --dc 11", "3/4"),
        ("--system d20 --dc 10 --modifier -1", "1/2"),
        ("--system d20 --modifier +2 --vs 3", "19/40"),
        ("--system d20 -m -1 --vs 4 --tie second", "21/80"),
        ("--system dice-chain --td d2 -m 2 --option chain=2,6,8,120", "239/240"),
        ("3d6 --dc 11", "1/2"),
        ("3d6 -m -2 --dc 9", "1/2"),
        ("d20 -m 5 --dc 16 --advantage", "3/4"),
        ("Actlite --dc 7", "7/12"),
        ("2d10 --dc 13", "37/100"),
        ("2d10+0 --dc 13", "9/25"),
        ("2d10 --vs 3d6", "691/1200"),
        ("--rules 2D10 --dc 13 -o no-degrees", "9/25"),
        ("2d6 + 3 --dc 10", "7/12"),
        ("d6 --vs d6", "7/12"),
    ],
)
def test_one_roll(line, success):
    assert json.loads(odds(f"{line} --json"))["odds"]["success"] == success
    assert success in odds(line)


def test_the_other_roll_of_a_contest_takes_its_own_dice():
    def wins(flags):
        return Fraction(json.loads(odds(f"--json {flags}"))["odds"]["success"])

    assert wins("--vs 0 --vs-adds woe") < wins("--vs 0") < wins("--vs 0 --vs-adds weal")
    assert wins("--system d20 --vs-advantage") < wins("--system d20 --vs-disadvantage")


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("width", [50, 100])
def test_every_view_fits_the_terminal(view, width):
    lines = odds(view, COLUMNS=str(width)).splitlines()
    assert any("%" in line for line in lines)
    assert max(map(len, lines)) <= width
    assert "\x1b" not in "".join(lines)


@pytest.mark.parametrize("view", VIEWS[4:])
def test_csv_and_json_hold_the_same_fractions(view):
    in_json = [
        Fraction(cell)
        for rows in json.loads(odds(f"{view} --json")).values()
        for row in rows
        for cell in row.values()
        if "/" in str(cell)
    ]
    rows = [row for row in csv.DictReader(io.StringIO(odds(f"{view} --csv"))) if row["numerator"]]
    assert in_json
    assert [Fraction(int(row["numerator"]), int(row["denominator"])) for row in rows] == in_json
    assert [float(row["value"]) for row in rows] == pytest.approx(list(map(float, in_json)))


def test_the_views_figures():
    def table(view, name):
        return json.loads(odds(f"{view} --json"))[name]

    assert table("compare 3d6 d20 -m 2", "at_least")[10] == {"dc": 13, "3d6": "1/2", "d20": "1/2"}
    row = {"dc": 15, "target die": "d12", "d8 (+2)": "3/8"}
    assert table("target-dice --dc 15 -m 2", "target_dice") == [row]
    assert table("crits", "crits")[4]["matching"] == "2/9"
    assert table("encounters", "within")[1]["rising alarm"] == "29/200"
    assert table("encounters -m -1", "checks")[2]["turns"] is None
    assert table("route plains+road:2", "route")[-1]["so far"] == "111/400"
    assert table("route plains --option roll_low", "route")[0]["so far"] == "3/20"
    assert table("pools --share 50%", "pools")[5] == {"weal": 5, "chance": "63/256"}


def test_a_view_may_follow_its_flags():
    assert odds("--json -m 2 compare 3d6") == odds("compare 3d6 -m 2 --json")


def test_how_to_throw():
    assert odds("throw d7").split(maxsplit=1) == ["d7", "Throw a d8 (again on 8).\n"]
    assert list(json.loads(odds("throw --json"))) == [
        f"d{n}" for n in (0, 1, 2, 3, 5, 7, 14, 16, 24, 30, 48)
    ]


@pytest.mark.parametrize("view", VIEWS[1::2])
def test_a_plot_as_svg(view, tmp_path):
    odds(f"{view} --plot odds.svg")
    picture = ElementTree.parse(tmp_path / "odds.svg")
    assert picture.find(".//*[@id='axes_1']") is not None


@pytest.mark.parametrize("name", ["odds.PNG", "odds.svg"])
def test_a_plot_replaces_an_earlier_plot_but_no_other_file(name, tmp_path):
    file = tmp_path / name
    assert json.loads(odds(f"compare --plot {name} --json"))
    first = file.read_bytes()
    assert first.startswith(b"\x89PNG" if name.endswith("PNG") else b"<?xml")
    odds(f"d4 --plot {name}")
    assert file.read_bytes() != first
    file.write_bytes(b"a map")
    assert "already exists" in odds(f"d4 --plot {name}", status=2)
    assert file.read_bytes() == b"a map"


def test_without_matplotlib_the_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "'plot'" in odds("pools --plot pools.png", status=2)
    assert list(tmp_path.iterdir()) == []


def test_a_formulas_note_stays_text():
    formula = shlex.quote("+d4 [$\\frac{$ \x1bc 火]")
    assert "\x1b" not in odds(f"compare {formula} --plot note.png")
    columns = {row["column"] for row in csv.DictReader(io.StringIO(odds("compare +d4 --csv")))}
    assert "'+d4" in columns
    assert "[a;'=1]" in odds("compare 'd4 [a;=1]' --csv")  # some spreadsheets split at semicolons


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--dc 12 --advantage", "circumstances"),
        ("--vs 0 --vs-advantage", "--system 2d10"),
        ("d20 --dc 12 --shift 1", "Leave out --shift"),
        ("d20 --system actlite", "one system"),
        ("--dc 12 --adds wail", "adds"),
        ("--dc 12 --option fumble", "fumbles"),
        ("--dc 12 --option fumbles=maybe", "on or off"),
        ("--system d20 --vs d20", "modifier"),
        ("--system dice-chain --td big", "not a die"),
        ("+3", "--modifier +3"),
        ("2d6?", "cannot be read"),
        ("1000d1000", "100 plain dice at most"),
        ("route swamp", "plains, forest, mountains"),
        ("route", "at least one hex"),
        ("route forest:999", "200 hexes"),
        ("crits --option chain=4,8", "includes 6"),
        ("pools --json --csv", "not both"),
        ("pools --plot pools.gif", ".png or an .svg"),
        ("pools --plot nowhere/pools.png", "no folder"),
        ("throw d1001", "1,000 sides"),
        ("comprae", "No such command"),
    ],
)
def test_a_mistake_is_named(line, words):
    assert words in odds(line, status=2)


def test_a_percentage_never_rounds_to_certainty():
    chances = [0, Fraction(1, 10**6), Fraction(9, 16), 1 - Fraction(1, 10**6), 1]
    assert list(map(percent, chances)) == ["0%", "<0.1%", "56.3%", ">99.9%", "100%"]
