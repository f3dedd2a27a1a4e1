"""A dispute on a phone, from the objection to the evidence file."""

import pytest

from support.hosts import faults, together
from support.page import accepted, card, download, fill, press

pytestmark = pytest.mark.browser

PHONE = {"width": 360, "height": 740}


def test_a_cancelled_roll_is_disputed_and_answered(server, sit, expect):
    table = server.table("ann", rules="d20", require_witness=True)
    ann, gm = sit(table, "ann", viewport=PHONE), sit(table, "gm")
    accepted(table, "gm", do="call", seat="ann", dc=10)
    accepted(table, "gm", do="cancel", reason="never mind")
    accepted(table, "gm", do="roll", dc=10)
    expect(card(ann, 2)).to_contain_text("Not witnessed")
    accepted(table, "gm", do="roll", dc=10, witness="ann")
    expect(card(ann, 3)).to_contain_text("checked here")

    press(ann, "Dispute roll 1")
    dialog = ann.get_by_role("dialog")
    expect(dialog).to_contain_text("the host's word")
    fill(dialog, Your_objection="  ")
    press(dialog, "Write it in the log")
    expect(ann.get_by_role("alert")).to_contain_text("Your objection cannot be blank.")
    fill(dialog, Your_objection="I had not thrown")
    press(dialog, "Write it in the log")
    press(gm, "Read and answer")
    fill(gm.get_by_role("dialog"), Your_answer="The door was open")
    press(gm, "Write it in the log")
    expect(dialog).to_contain_text("gm answers on roll 1: “The door was open”.")
    expect(gm.get_by_text("Read and answer")).to_have_count(0)

    found = together(download(dialog, "Save my evidence file").read_bytes())
    assert (faults(found), len(found.confirmed), found.pinned) == ([], 1, found.records)
    assert {"unwitnessed", "objection", "answer"} <= {notice.code for notice in found.notices}
    press(dialog, "Close")
    ann.get_by_role("tab", name="Proof").click()
    fill(
        by_number := ann.get_by_role("form", name="Dispute a roll"),
        **{"Any roll, by its number": 2},
    )
    press(by_number, "Dispute it")
    expect(dialog).to_contain_text("Not witnessed, though this table asks for it.")


def test_a_player_who_is_shut_out_still_saves_their_notes(server, sit, expect):
    table = server.table("ann", rules="d20")
    ann = sit(table, "ann", viewport=PHONE)
    accepted(table, "gm", do="roll", dc=10, witness="ann")
    expect(card(ann, 1)).to_contain_text("checked here")
    accepted(table, "gm", do="leave", seat="ann")
    ann.get_by_role("tab", name="Proof").click()
    notes = download(ann, "Save my evidence file").read_bytes()
    expect(ann.get_by_text("Only your notes and receipts were saved")).to_be_visible()
    found = together(table.get("gm", "log").content, notes)
    assert (faults(found), len(found.confirmed)) == ([], 1)
