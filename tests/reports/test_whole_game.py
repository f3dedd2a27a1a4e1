"""The report on a whole game: its chart, all that is worth a look, and its bounds."""

import re

import pytest

from support.reports import Page, Reported, eventful, worked_example
from wealwoe import MemoryStore, Table, answer
from wealwoe.commands import Adjust, Roll, Undo
from wealwoe_adapters.reports import dispute_report
from wealwoe_adapters.reports.chart import COLUMNS
from wealwoe_adapters.reports.game import MOST_ROLLS
from wealwoe_adapters.reports.remarks import MOST_OF_A_KIND


def heights(page, pool):
    (path,) = page.tree.xpath(f"//path[@class='{pool}']/@d")
    return [float(height) for height in re.findall(r"V([\d.]+)h1", path)]


def test_the_chart_follows_the_pools_record_by_record():
    page = worked_example().page()
    assert [10 - y for y in heights(page, "weal")] == [5] * 4 + [2] * 6 + [1, 1, 2, 2]
    assert heights(page, "woe") == [5] * 4 + [8] * 5 + [7] * 4 + [8]
    assert "They ended at Weal 2, Woe 8." in page["pools"]
    assert page.tree.xpath("//*[@class='marks']/path/@d") == ["M4.5 0v1"]


def test_a_game_without_pools_has_no_chart():
    game = Reported("d20")
    game.do("rogue", "roll", dc=10, faces=[12], label="jump")
    page = game.page()
    assert "pools" not in page
    assert page.headline == "The game followed the rules"
    assert "Nothing was undone" in page["notices"]
    assert page.all("//ul[@class='rolls']/li") == [
        "Roll 1, rogue: 12 against DC 10: a success. jump"
    ]


def test_everything_worth_a_look_is_there_with_the_dice_that_were_seen():
    page = eventful().page()
    assert page.headline == "The game followed the rules, but 7 things are worth a look"
    assert "Taken back: Roll 1: rogue makes a check" in page["look-undo"]
    assert "Already seen: 9 d10 8 d10" in page["look-undo"]
    assert "Already seen: 3 d10 1 d10" in page["look-cancel"]
    assert "DC from 12 to 14" in page["look-amend"]
    assert "to 8" in page["look-adjust"]
    assert "(roll 4)" in page["look-abandoned"]
    assert "hidden DC" in page["look-unrevealed"] and "hidden dice" in page["look-unrevealed"]
    assert "917" not in page["notices"] + page["rolls"]
    links = page.tree.xpath("//a/@href")
    assert len(links) == 6 and all(link[1:] in page for link in links)
    assert page.all("//ul[@class='rolls']//span") == ["undone", "changed"]


def test_throws_are_counted_by_what_they_rest_on():
    game = eventful()
    page = game.page(notes=game.witness.notes)
    assert "1 throw was witnessed, and borne out" in page["proven"]
    for claim in ("3 throws were typed in", "1 throw was hidden", "1 throw was made from"):
        assert claim in page["unproven"]


def test_a_cut_an_empty_log_and_a_damaged_first_record():
    game = worked_example()
    entries = list(game.store.read())
    cut = Page(dispute_report(lambda: entries[:9], receipts=[game.receipt()]))
    assert cut.headline == "The log fails the check, with 1 fault"
    assert "The end of the log is missing (record 10)" in cut["verdict"]
    assert "empty" in Page(dispute_report(list)).headline
    damaged = Page(dispute_report(lambda: [(1, b"", bytes(32))]))
    assert "damaged" in damaged["verdict"] and damaged["proven"] == "Proven Nothing."


def test_a_time_past_the_calendar():
    table = Table(store := MemoryStore(), clock=lambda: 2**53 - 1)
    assert answer(table, {"do": "start", "by": "gm"})["ok"]
    assert "an impossible date" in Page(dispute_report(store.read))["game"]


@pytest.mark.slow
def test_a_long_game_makes_no_longer_a_page_and_says_what_it_left_out():
    game, sizes = Reported(), []
    for _ in range(2):
        for _ in range(MOST_OF_A_KIND + 50):
            game.table.send(Roll(by="rogue", dc=10, faces=(3, 4)))
            game.table.send(Undo(by="gm", reason="again"))
            game.table.send(Adjust(by="gm", weal=5, reason="<" * 2000))
        sizes.append(len(game.html()))
    game.do("gm", "roll", hidden=True)
    page = game.page()
    assert sizes[1] < sizes[0] * 1.01 < 2_000_000
    assert len(heights(page, "weal")) == COLUMNS
    assert len(page.all("//ul[@class='rolls']/li")) == MOST_ROLLS
    assert "Undos (1,100)" in page["look-undo"]
    assert "no room for the 600 later ones" in page["look-undo"]
    assert "roll 1101's hidden dice" in page["look-unrevealed"]
