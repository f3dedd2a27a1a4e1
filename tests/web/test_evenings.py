"""Starting an evening, and looking back on one."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from support.browser import PHONE
from support.page import accepted, download, fill, form, press, send

pytestmark = pytest.mark.browser


def test_the_slider_and_the_recap_take_one_evening_or_some_days(server, sit, expect):
    table = server.table("rogue")
    gm = sit(table, "gm")
    send(gm, "GM", "Start the evening", Its_name="The <b>crypt")
    expect(gm.locator("summary", has_text="Evening 1: The <b>crypt")).to_be_visible()
    accepted(table, "rogue", do="roll", dc=10)
    accepted(table, "gm", do="note", text="the end")
    rogue = sit(table, "rogue", viewport=PHONE, timezone_id="Asia/Tokyo")
    rogue.locator("summary", has_text="Evening 1").click()
    one, slider = form(rogue, "One evening"), rogue.get_by_role("slider")
    expect(one.get_by_role("option")).to_have_count(2)
    accepted(table, "gm", do="session")
    expect(one.get_by_role("option")).to_have_count(3)

    one.get_by_label("Evening").select_option("1")
    press(one, "Replay it")
    expect(rogue.get_by_text("Record 3 of 6.")).to_be_visible()
    assert [slider.get_attribute(end) for end in ("min", "max")] == ["3", "5"]
    slider.fill("4")
    press(rogue, "Play")
    expect(rogue.get_by_text("Record 5 of 6.")).to_be_visible()
    expect(rogue.get_by_role("button", name="Play", exact=True)).to_be_visible()
    page = download(one, "Download the recap").read_text()
    assert "<h1>The &lt;b&gt;crypt</h1>" in page and "JST" in page
    press(rogue, "Back to live")
    expect(slider).to_have_attribute("min", "1")

    days, today = form(rogue, "A range of dates"), datetime.now(ZoneInfo("Asia/Tokyo")).date()
    fill(days, From="2001-01-01")
    press(days, "Replay it")
    expect(rogue.get_by_text("Nothing was played then.").first).to_be_visible()
    fill(days, From=today - timedelta(2), To=today + timedelta(1))
    press(days, "Replay it")
    expect(rogue.get_by_text("Replaying: Evening 0 to Evening 2")).to_be_visible()
