"""A browser's storage that fills up, or is wiped."""

import json
import shutil
from pathlib import Path

import pytest

from support.page import card, download, fill, form, press
from support.server import serving

pytestmark = pytest.mark.browser

OLD = "ab" * 16
# Finished notes of another table, and then whatever else fits.
FILL_UP = """table => {
    const label = "x".repeat(20_000);
    try {
        for (let seq = 1; ; seq++) {
            const note = { seq, hash: "0", commitment: `${seq}`, nonce: "0", label, done: true };
            localStorage.setItem(`wealwoe/${table}/note/${seq}`, JSON.stringify(note));
        }
    } catch {}
    for (let size = 16_384, n = 0; size >= 1; size >>= 1) {
        try {
            for (;;) localStorage.setItem(`${n++}`, "x".repeat(size));
        } catch {}
    }
}"""
NOTES = "table => Object.keys(localStorage).filter(key => key.includes(`${table}/note/`)).length"


def test_a_full_storage_is_told_of_and_room_is_made(server, visit, expect):
    table = server.table("rogue", rules="d20")
    rogue = visit(server.url)
    rogue.evaluate(FILL_UP, OLD)
    held = rogue.evaluate(NOTES, OLD)
    rogue.goto(table.link("rogue"))
    press(rogue, "Roll")
    expect(card(rogue, 1)).to_contain_text("✓ witnessed, checked here")
    expect(rogue.get_by_text("storage is full")).to_be_visible()
    expect(rogue.get_by_text("cannot remember your seat")).to_be_visible()
    assert rogue.url == table.link("rogue")

    clear = rogue.get_by_role("button", name="Clear the saved notes")
    expect(clear).to_be_disabled()
    saved = download(rogue, f"Save the notes of table {OLD[:8]}").read_text().splitlines()
    assert [json.loads(line)["seq"] for line in saved] == list(range(1, held + 1))
    clear.click()
    expect(rogue.locator(".banner")).to_have_count(0)
    assert [rogue.evaluate(NOTES, name) for name in (OLD, table.id)] == [0, 1]
    assert table.tokens["rogue"] not in rogue.evaluate("location.href")


def test_forgetting_a_seat_offers_its_notes_and_frees_them(server, sit, expect):
    table = server.table("rogue", rules="d20")
    rogue = sit(table, "rogue")
    press(rogue, "Roll")
    expect(card(rogue, 1)).to_contain_text("checked here")
    rogue.get_by_role("link", name="All your tables").click()
    rogue.get_by_role("button", name="Forget").click()
    expect(rogue.get_by_role("alert")).to_contain_text("Its 1 note will go too")
    assert (
        json.loads(download(rogue, "Save the notes").read_text().splitlines()[0])["table"]
        == table.id
    )
    press(rogue, "Yes, forget it")
    expect(rogue.get_by_role("heading", name="Your tables")).to_have_count(0)
    assert rogue.evaluate(NOTES, table.id) == 0


def test_a_gm_is_warned_of_a_wipe_and_gets_back_in(server, sit, expect):
    gm = sit(server.table(), "gm")
    warning = gm.get_by_text("A browser may forget your seat")
    expect(warning).to_be_visible()
    link = download(gm, "Save it as a file").read_text()
    expect(warning).to_have_count(0)
    address = gm.evaluate("location.href")
    gm.goto(f"{server.url}/?away")
    gm.evaluate("localStorage.clear()")
    gm.goto(address)
    expect(gm.get_by_role("alert")).to_contain_text("storage was wiped")
    fill(gm, The_link_that_your_GM_sent_you=link.strip())
    press(gm, "Join")
    expect(gm.get_by_role("tab", name="GM")).to_be_visible()


def test_a_wipe_in_mid_game_loses_neither_the_seat_nor_the_witness(server, sit, expect):
    rogue = sit(server.table("rogue", rules="d20"), "rogue")
    for roll in (1, 2):
        rogue.evaluate("localStorage.clear()")
        form(rogue, "", "Roll")
        press(rogue, "Roll")
        expect(card(rogue, roll)).to_contain_text("checked here")
    rogue.reload()
    expect(card(rogue, 1)).to_contain_text("checked here")
    expect(rogue.locator(".banner")).to_have_count(0)


def test_what_release_1_kept_in_a_browser_is_played_on(visit, expect, audit, tmp_path):
    kept = Path(__file__).parents[1] / "formats" / "browser-1"
    with serving(f"sqlite:{shutil.copy(kept / 'tables.sqlite', tmp_path)}") as server:
        rogue = visit(server.url)
        stored = json.loads((kept / "local-storage.json").read_text("utf-8"))
        rogue.evaluate("stored => void Object.assign(localStorage, stored)", stored)
        rogue.reload()
        rogue.get_by_role("link", name="d20, as rogue").click()
        press(rogue, "Roll")
        expect(rogue.locator(".grade")).to_have_text(["✓ witnessed, checked here"] * 2)
        verdict, lines = audit(rogue)
    assert verdict["ok"] and sum("nonce" in line for line in lines) == 2
