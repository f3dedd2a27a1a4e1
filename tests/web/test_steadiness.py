"""A redraw loses no press, no pick and no focus, and moves nothing from under a finger."""

import pytest

from support.page import accepted, card, state

pytestmark = pytest.mark.browser

SMALL_PHONE = {"width": 360, "height": 640}


def pick(page, roll, face):
    return card(page, roll).get_by_role("button", name=f"Pick the {face}")


@pytest.fixture
def choosing(server):
    """The fighter's roll 1 is open, and the rogue must keep two dice of roll 2."""
    table = server.table("rogue", "fighter", rules="2d10", typed_dice=True)
    accepted(table, "gm", do="call", seat="fighter", dc=10)
    accepted(table, "rogue", do="roll", advantage=1, luck=1, faces=[2, 7, 9])
    return table


def test_a_pick_shows_before_the_next_frame(choosing, sit):
    rogue = sit(choosing, "rogue")
    shown = pick(rogue, 2, 7).evaluate(
        "async die => { die.click(); await null; return die.getAttribute('aria-pressed') }"
    )
    assert shown == "true"


def test_a_pick_outlives_a_new_die_and_a_quick_second_tap_counts(choosing, sit, expect):
    rogue = sit(choosing, "rogue")
    pick(rogue, 2, 7).click()
    accepted(choosing, "rogue", do="luck", roll=2, faces=[4])
    pick(rogue, 2, 4).hover()
    expect(pick(rogue, 2, 7)).to_have_attribute("aria-pressed", "true")
    rogue.mouse.down(click_count=2)
    rogue.mouse.up(click_count=2)
    expect(card(rogue, 2).locator(".verdict")).to_contain_text("11")


def test_a_press_outlives_other_rolls_on_a_phone(choosing, sit, expect):
    rogue = sit(choosing, "rogue", viewport=SMALL_PHONE)
    die = pick(rogue, 2, 7)
    die.hover()
    place = card(rogue, 2).bounding_box()["y"]
    rogue.mouse.down()
    accepted(choosing, "fighter", do="throw", roll=1, faces=[3, 5])
    accepted(choosing, "fighter", do="dice", formula="1d6")
    expect(card(rogue, 3)).to_be_attached()
    assert card(rogue, 2).bounding_box()["y"] == pytest.approx(place, abs=1)
    rogue.mouse.up()
    expect(die).to_have_attribute("aria-pressed", "true")
    expect(die).to_be_focused()
    assert [roll["roll"] for roll in state(choosing)["open"]] == [2]
