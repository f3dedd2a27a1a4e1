"""`wealwoe simulate` plays a real game, and reports what its log holds."""

import json
import statistics
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner
from wealwoe_example_systems.two_d6_stat import TwoD6Stat

from wealwoe import Dice, Refused, Table, events, replay
from wealwoe.odds.simulation import Plan, simulate
from wealwoe.odds.tallies import Ratio
from wealwoe_adapters.cli.main import main
from wealwoe_adapters.cli.odds_tables import evenings
from wealwoe_adapters.stores import open_table, read_log


def run(line, *more, status=0):
    done = CliRunner().invoke(main, [*line.split(), *map(str, more)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def report(flags, *more):
    return json.loads(run(f"simulate --json {flags}", *more))


@pytest.mark.parametrize(
    "flags",
    [
        "--rolls 400",
        "--rolls 300 --party never --gm always --evening 0",
        "--rolls 100 --party always --gm never --players 1",
        *(
            f"--rolls 80 --rules {r}"
            for r in ("2d10", "2d10-simple", "d20", "dice-chain", "actlite")
        ),
    ],
)
def test_the_log_audits_clean_and_holds_what_is_reported(flags, tmp_path):
    log = tmp_path / "evenings.wwlog"
    told = report(f"--seed 3 {flags} --log", log)
    audit = json.loads(run("audit --json", log))
    assert (audit["ok"], audit["findings"], audit["records"]) == (True, [], told["records"])

    happened = [event for record in read_log(log) for event in record.events]
    rolls = [e for e in happened if isinstance(e, events.RollSettled) and e.degree is not None]
    assert len(rolls) == told["rolls"] == sum(told["weal"]) == int(flags.split()[1])
    tens = Counter(e.side for e in happened if isinstance(e, events.TenDiceReached))
    added = Counter(e.pool for e in happened if isinstance(e, events.DieAdded))
    for side, pool in (("party", "weal"), ("foes", "woe")):
        own = [roll.degree >= 1 for roll in rolls if (roll.seat == "gm") == (side == "foes")]
        figures = told["sides"][side]
        assert figures["success"]["value"] == pytest.approx(statistics.mean(own))
        assert (figures["tens"], figures["dice_added"]) == (tens[side], added[pool])


def test_the_log_can_be_played_on_and_signed_for(tmp_path):
    log = tmp_path / "evenings.wwlog"
    records = report("--rolls 20 --seed 1 --log", log)["records"]
    with open_table(log) as table:
        record = table.send(Dice(by="gm", formula="d6"))
    assert record.seq == records + 1
    assert [e.grade for e in record.events if isinstance(e, events.DiceThrown)] == ["host"]
    assert run("receipt", log).startswith("wwr1.")


def test_an_interrupted_run_leaves_a_sound_log(tmp_path):
    def interrupt(done):
        if done == 30:
            raise KeyboardInterrupt

    log = tmp_path / "evenings.wwlog"
    with pytest.raises(KeyboardInterrupt):
        evenings.play(Plan(rolls=100), "1", log, interrupt)
    assert replay(read_log(log)).seq > 30
    run("audit", log)


def test_an_existing_file_is_left_alone(tmp_path):
    log = tmp_path / "campaign.wwlog"
    log.write_bytes(b"precious")
    assert "already exists" in run("simulate --log", log, status=2)
    assert log.read_bytes() == b"precious"


def test_a_seed_plays_the_same_game_and_a_new_seed_is_told():
    first = report("--rolls 60")
    assert report(f"--rolls 60 --seed {first['seed']}") == first
    assert report("--rolls 60 --seed other")["sides"] != report("--rolls 60 --seed 1")["sides"]


def test_habits_differ_in_how_much_they_spend():
    def spent(habit):
        party = evenings.play(Plan(rolls=300, party=habit, gm="always"), "1").sides["party"]
        return party.dice_added + party.inspiration_spent

    assert 0 == spent("never") < spent("when-it-matters") < spent("always")


@pytest.mark.slow
def test_left_alone_the_pools_settle_at_the_players_share():
    plan = Plan(rolls=10_000, party="never", gm="never", evening=0, share=0.75)
    weal = evenings.play(plan, "1").mean_weal
    assert 0.05 < weal.error < 0.4
    assert abs(weal.value - 7.5) < 3 * weal.error


def test_the_error_comes_from_how_whole_blocks_differ():
    ratio, means = Ratio(), [3, 9, 4, 4, 7, 1]
    for mean in means:
        for _ in range(50):
            ratio.add(mean)
        ratio.end_block()
    estimate = ratio.estimate()
    assert estimate.value == pytest.approx(statistics.mean(means))
    assert estimate.error == pytest.approx(statistics.stdev(means) / len(means) ** 0.5)


def test_the_report_for_people():
    text = run("simulate --rolls 300 --seed 1")
    for words in ("300 rolls of weal-woe in 5 evenings, seed 1", "reached ten dice", "% ± ", "█"):
        assert words in text
    assert "foes" in run("simulate --rolls 1 --share 100%")


def test_progress_hears_of_every_roll():
    heard = []
    simulate(Table(seed=1), Plan(rolls=12), Random(1), heard.append)
    assert heard == list(range(1, 13))


@pytest.mark.parametrize(
    "flags",
    ["--rolls 0", "--share 3/2", "--share 1/0", "--share most", "--players 9", "--gm often"],
)
def test_a_bad_flag_is_named(flags):
    assert flags.split()[0] in run(f"simulate {flags}", status=2).splitlines()[-1]


@pytest.mark.parametrize("bad", [{"rolls": 0}, {"party": "often"}, {"share": 2}, {"players": 0}])
def test_a_bad_plan_is_refused(bad):
    with pytest.raises(Refused):
        Plan(**{"rolls": 10, **bad})


def test_a_plan_names_rules_that_it_does_not_know():
    with pytest.raises(Refused, match="`rules` must be one of weal-woe"):
        Plan(rolls=1, rules="d12")


def test_a_plan_may_name_a_system_that_is_handed_in():
    plan = Plan(rolls=20, rules="2d6-stat", systems=[TwoD6Stat])
    assert simulate(Table(seed=1, systems=plan.systems), plan, Random(1)).rolls == 20


@pytest.mark.slow
@pytest.mark.parametrize("habit", ["never", "when-it-matters"])
def test_the_docs_give_the_figures_of_a_run(habit):
    got = report(f"--rolls 12000 --seed 1 --party {habit} --gm {habit}")
    party, foes = (got["sides"][side]["success"]["value"] for side in ("party", "foes"))
    row = f"| {habit} | {habit} | {got['mean_weal']['value']:.2f} | {party:.1%} | {foes:.1%} |"
    assert row in (Path(__file__).parents[2] / "docs" / "odds.md").read_text("utf-8")
