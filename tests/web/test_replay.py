"""Looking back: the replay, and a roll's dispute."""

import re

import pytest

from support.browser import PHONE
from support.page import accepted, card, download, press

pytestmark = pytest.mark.browser


def test_a_phone_steps_back_with_controls_that_stay_put(server, sit, expect):
    table = server.table("rogue")
    accepted(table, "gm", do="timer", name="Torch", turns=6)
    accepted(table, "gm", do="roll")
    gm = sit(table, "gm", viewport=PHONE)
    controls = gm.get_by_role("region", name="Replay").locator("button, input")

    def places():
        return [control.bounding_box() for control in controls.all()]

    controls.first.wait_for()
    before = places()
    gm.get_by_role("button", name="Previous record").dblclick()
    for record, button in [(2, "Previous record"), (1, "Next record"), (2, "Back to live")]:
        expect(gm.get_by_text(f"Record {record} of 4.")).to_be_visible()
        assert places() == before
        press(gm, button)
    expect(card(gm, 1)).to_be_visible()


def test_the_story_is_told_up_to_any_record(server, sit, expect):
    table = server.table()
    for seq in range(2, 131):
        accepted(table, "gm", do="note", text=f"note {seq}")
    gm = sit(table, "gm")
    told = gm.get_by_role("log").locator("small")
    for to in (5, 110):
        gm.get_by_role("slider").fill(str(to))
        expect(told).to_have_text([str(seq) for seq in range(1, to + 1)][-100:])
        expect(gm.get_by_role("log").get_by_role("listitem").last).to_contain_text(f"note {to}")


def test_a_dispute_follows_its_roll_and_its_report_names_the_log(server, sit, expect):
    table = server.table("rogue", rules="d20")
    accepted(table, "gm", do="roll", dc=10)
    rogue = sit(table, "rogue")
    press(card(rogue, 1), "Dispute this roll")
    dialog = rogue.get_by_role("dialog")
    expect(dialog.get_by_role("listitem").first).to_be_visible()
    accepted(table, "gm", do="amend", roll=1, dc=15, reason="it was raining")
    expect(dialog).to_contain_text("it was raining")
    accepted(table, "gm", do="undo", reason="it was not")
    expect(dialog).to_contain_text("Undone in record")

    report, log = download(dialog, "Download the report"), download(dialog, "Download the log")
    command = re.search(r"wealwoe audit (\S+) --roll 1", report.read_text())
    assert command[1] == log.name
