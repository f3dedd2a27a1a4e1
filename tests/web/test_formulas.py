"""Formulas and bonus dice at the browser's table."""

import re

import pytest

from support.page import card, fill, form, press, send

pytestmark = pytest.mark.browser


def test_exploding_and_bonus_dice_are_drawn_and_checked(server, sit, expect):
    table = server.table("rogue")
    gm, rogue = sit(table, "gm"), sit(table, "rogue")
    send(gm, "GM", "Change the rules", Whose_dice_notation="Roll20's")
    dice = form(rogue, "Plain dice")
    fill(dice, Formula="20d2!>2")
    press(dice, "Throw the dice")
    for page in (gm, rogue):
        expect(card(page, 1)).to_contain_text("witnessed, checked here")
        expect(card(page, 1)).to_contain_text("d2 exploded")
    roll = form(rogue, "A roll")
    fill(roll, Bonus_dice="1d4")
    press(roll, "Roll")
    expect(card(gm, 2)).to_contain_text("from 1d4 makes")
    expect(card(gm, 2)).to_contain_text("witnessed, checked here")
    expect(gm.get_by_role("alert").filter(has_text="secret")).to_have_count(0)


def test_fate_dice_show_their_marks(server, sit, expect):
    gm = sit(server.table("rogue"), "gm")
    dice = form(gm, "Plain dice")
    fill(dice, Formula="4dF")
    press(dice, "Throw the dice")
    marked = re.compile("^[−0+], gm's dF$")
    expect(card(gm, 1).get_by_role("img", name=marked)).to_have_count(4)
