"""The example systems, installed as a package, play in a page that has never heard of them."""

import re

import pytest

from support.page import card, fill, form, press, state
from support.server import serve_command
from support.systems import install_examples
from wealwoe.systems.registry import SYSTEMS
from wealwoe_adapters.web.generate import STATIC


@pytest.mark.browser
def test_the_example_systems_are_played_from_their_own_fields(sit, expect, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", install_examples(tmp_path)["PYTHONPATH"])
    with serve_command(tmp_path) as server:
        table = server.table("ann", rules="2d6-stat", typed_dice=True)
        ann = sit(table, "ann")
        expect(ann.get_by_role("heading", name="2d6 + stat")).to_be_visible()
        roll = form(ann, "A roll")
        expect(roll.get_by_label("DC", exact=True)).to_have_count(0)
        fill(roll, Stat=1)
        press(roll, "Odds")
        expect(ann.get_by_text("to succeed")).to_have_text("72.2% to succeed (13/18)")
        fill(roll, Your_own_dice="3 4")
        press(roll, "Roll")
        expect(card(ann, 1).locator(".verdict")).to_have_text("8 ✓ Weak hit")

        fill(roll, Rules="d6 pool", Dice_in_the_pool=2, Push_for_one_more_die=True, Risk="high")
        press(roll, "Roll")
        expect(card(ann, 2)).to_contain_text("✓ witnessed, checked here")
        last = state(table)["last"]
        assert (len(last["dice"]), last["values"]) == (3, {"pool": 2, "push": True, "risk": "high"})
        expect(card(ann, 2)).to_contain_text(last["sum"])


@pytest.mark.browser
def test_the_lobby_offers_an_installed_system(visit, expect, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", install_examples(tmp_path)["PYTHONPATH"])
    with serve_command(tmp_path) as server:
        gm = visit(server.url)
        fill(gm, Rules="2d6 + stat")
        press(gm, "Open the table")
        expect(gm.get_by_role("heading", name="2d6 + stat")).to_be_visible()
        gm.get_by_role("link", name="All your tables").click()
        expect(gm.get_by_role("link", name="2d6 + stat, as GM")).to_be_visible()


def test_the_pages_modules_name_no_system():
    names = re.compile("|".join(f'"{name}"' for name in SYSTEMS))
    modules = [path for path in STATIC.rglob("*.js") if path.name != "vocabulary.js"]
    assert modules
    assert [path.name for path in modules if names.search(path.read_text(encoding="utf-8"))] == []
