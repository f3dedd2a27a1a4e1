"""What the GM marks as hidden stays hidden, and can always be found and revealed."""

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from support.page import accepted, card, events, fill, form, press, state

pytestmark = pytest.mark.browser

DC = 787


def by_form(gm, roller, button):
    fill(form(gm, "A roll"), Who_rolls=roller)
    press(form(gm, "A roll"), button)


def by_formula(gm):
    fill(form(gm, "Plain dice"), Formula="3d6")
    press(gm, "Throw the dice")


def by_line(gm, line):
    gm.get_by_label("Type a line").fill(line)
    press(gm, "Send")


def switch_rules(gm, *titles):
    for title in titles:
        fill(form(gm, "A roll"), Rules=title)


def switch_tabs(gm):
    form(gm, "", "GM")
    form(gm, "", "Roll")


# Each way of rolling, how many rolls it makes, and whether they have the DC.
WAYS = [
    (lambda gm: by_form(gm, "gm (the foes)", "Roll"), 1, True),
    (lambda gm: by_form(gm, "rogue", "Call for the roll"), 1, True),
    (lambda gm: by_form(gm, "Every player", "Call for the roll"), 2, True),
    (lambda gm: by_line(gm, f"roll dc {DC}"), 1, True),
    (lambda gm: by_line(gm, "dice 2d8"), 1, False),
    (lambda gm: press(gm, "d20"), 1, False),
    (by_formula, 1, False),
    (lambda gm: press(gm, "Call the contest"), 2, False),
]
FIDGETS = [
    lambda gm: switch_rules(gm, "Target dice", "d20"),
    lambda gm: switch_rules(gm, "Plain dice", "d20"),
    lambda gm: fill(form(gm, "A roll"), Who_rolls="fighter"),
    switch_tabs,
]


def leaks(value, hidden):
    """The parts of a message that hold the DC, or the faces or total of a hidden roll."""
    if isinstance(value, list):
        return [leak for item in value for leak in leaks(item, hidden)]
    if not isinstance(value, dict):
        return [value] if value == DC or f"DC {DC}" in str(value) else []
    shown = value.get("roll") in hidden and any(map(value.get, ("faces", "dice", "total")))
    return [value] * shown + leaks(list(value.values()), hidden)


@settings(
    max_examples=2,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(data=st.data())
def test_nothing_marked_hidden_reaches_another_seat(server, sit, expect, data):
    table = server.table("rogue", "fighter", rules="d20")
    table.invite(None)
    gm, watcher = sit(table, "gm"), sit(table, None)
    hidden, count = set(), 0
    with table.live(None, after=0) as socket:
        for way, rolls, has_dc in data.draw(st.permutations(WAYS)):
            hide_dice = not has_dc or data.draw(st.sampled_from([True, False]))
            fill(form(gm, "A roll"), DC=DC, Hidden_DC=True)
            box = form(gm, data.draw(st.sampled_from(["A roll", "Plain dice", "A contest"])))
            box.get_by_label("Hidden roll").uncheck()
            box.get_by_label("Hidden roll").set_checked(hide_dice)
            data.draw(st.sampled_from(FIDGETS))(gm)
            way(gm)
            hidden |= set(range(count + 1, count + rolls + 1)) if hide_dice else set()
            count += rolls
            expect(card(gm, count)).to_be_attached()
            for roll in state(table)["open"]:
                accepted(table, roll["seat"], do="throw", roll=roll["roll"])
        socket.until("state", seq=accepted(table, "gm", do="note", text="done")["seq"])
        assert leaks(socket.seen, hidden) == []
        assert leaks(table.get("rogue", "state").json(), hidden) == []
        expect(watcher.get_by_role("log")).to_contain_text("done")
        expect(watcher.locator(".verdict")).to_have_count(count - len(hidden))
        expect(watcher.locator(".table")).not_to_contain_text(str(DC))

        socket.until("state", seq=accepted(table, "gm", do="reveal")["seq"])
        found = leaks(socket.seen, hidden)
        assert DC in found and {leak["roll"] for leak in found if isinstance(leak, dict)} == hidden
    for page in (gm, watcher):
        page.close()


def test_a_dc_that_cannot_be_hidden_is_refused(server, sit, expect):
    table = server.table()
    gm = sit(table, "gm")
    fill(form(gm, "A roll", "Roll"), DC=12, Hidden_DC=True, Rules="Target dice")
    press(form(gm, "A roll"), "Roll")
    expect(gm.get_by_role("alert")).to_contain_text("A target die shows its DC.")
    assert events(table, "roll-called") == []


def test_every_secret_can_be_seen_and_revealed_alone(server, sit, expect):
    table = server.table("rogue", typed_dice=True)
    accepted(table, "gm", do="dice", formula="1d100", hidden=True, faces=[73])
    accepted(table, "gm", do="dice", formula="1d6", hidden=True)
    for _ in range(21):
        accepted(table, "gm", do="dice", formula="1d6")
    accepted(table, "gm", do="call", seat="rogue", hidden_dc=14)
    gm = sit(table, "gm")
    gm.get_by_text("2 older secrets").click()
    expect(card(gm, 1).locator(".verdict")).to_have_text("73 Total")
    press(card(gm, 1), "Reveal")
    press(card(gm, 24), "Reveal")
    expect(card(gm, 24).get_by_role("button", name="Reveal")).to_have_count(0)
    assert (state(table)["unrevealed"], state(table)["open"][0]["dc"]) == ([2], 14)

    form(gm, "", "GM")
    press(gm, "Reveal all")
    expect(gm.get_by_text("Show everyone the secrets of #2?")).to_be_visible()
    accepted(table, "gm", do="dice", formula="1d6", hidden=True)
    expect(card(gm, 25)).to_be_attached()
    press(gm, "Reveal them")
    expect(gm.get_by_role("button", name="Reveal them")).to_have_count(0)
    assert state(table)["unrevealed"] == [25]
    press(gm, "Reveal all")
    press(gm, "Reveal them")
    expect(gm.get_by_role("button", name="Reveal all")).to_have_count(0)


def test_the_gm_alone_is_told_what_the_hidden_clock_did(server, sit, expect):
    table = server.table("rogue", typed_dice=True)
    accepted(table, "gm", do="timer", name="Patrol", turns=1, hidden=True)
    gm, rogue = sit(table, "gm"), sit(table, "rogue")
    accepted(table, "gm", do="tick", hidden=True, faces=[20])
    expect(gm.get_by_role("region", name="News")).to_contain_text(
        "Patrol (hidden) runs out. GM only"
    )
    expect(rogue.get_by_role("log")).to_contain_text("in secret")
    expect(rogue.get_by_role("region", name="News")).to_have_count(0)


def test_the_form_outlasts_a_leaver_and_its_secrets_end_with_a_hand_over(server, sit, expect):
    table = server.table("rogue", "fighter")
    gm = sit(table, "gm")
    roll = form(gm, "A roll", "Roll")
    fill(roll, Who_rolls="fighter", DC=12, Hidden_DC=True, Hidden_roll=True)
    accepted(table, "fighter", do="leave")
    expect(roll.get_by_label("Who rolls").locator(":checked")).to_have_text("fighter (has left)")
    accepted(table, "gm", do="hand-over", to="rogue")
    press(roll, "Roll")
    expect(card(gm, 1)).to_contain_text("witnessed")
