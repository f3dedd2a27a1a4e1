"""Inviting, telling links apart, revoking, and passing a link round the table."""

import re

import pytest
import zxingcpp
from PIL import Image

from support.browser import PHONE
from support.page import fill, form, press, state

pytestmark = pytest.mark.browser


def linked(table):
    return [token["seat"] for token in table.get(table.gm, "tokens").json()["tokens"]]


def invite(gm, name):
    fill(form(gm, "Invite", "Seats"), **{"Player's name": name})
    press(gm, "Make a link")


def test_a_doubtful_name_makes_no_link_until_the_gm_has_answered(server, sit, expect):
    table = server.table("Ann")
    gm = sit(table, "gm")
    for name, answer in [
        ("gm", "“gm” is your own seat"),
        ("   ", "Give the player's name"),
        ("G M", "“gm” is your own seat"),
        ("\u200b", "Give the player's name"),
        ("ann", "“Ann” already has a seat"),
    ]:
        invite(gm, name)
        expect(gm.get_by_role("alert").filter(has_text=answer)).to_be_visible()
    assert linked(table) == ["gm", "Ann"]

    press(gm, "Another link for Ann")
    expect(gm.get_by_text("The others for Ann work until you revoke them.")).to_be_visible()
    invite(gm, "Änn")
    press(gm, "A new seat for Änn")
    expect(gm.get_by_role("textbox", name="Link for Änn")).to_be_visible()
    assert linked(table) == ["gm", "Ann", "Ann", "Änn"]
    assert {seat["seat"] for seat in state(table)["seats"]} == {"gm", "Ann", "Änn"}

    invite(gm, "A\u0308nn")  # The same name in other code points is no new seat.
    expect(gm.get_by_text("The others for Änn work until you revoke them.")).to_have_count(2)
    assert linked(table) == ["gm", "Ann", "Ann", "Änn", "Änn"]


def test_links_are_told_apart_and_revoked_only_when_confirmed(server, sit, expect):
    table = server.table()
    old, new = table.invite("Ann"), table.invite("Ann")
    gm = sit(table, "gm")
    form(gm, "Invite", "Seats")
    rows = gm.get_by_role("tabpanel").get_by_role("listitem")
    marks = ["in use here", f"{old['id'][:6]} · oldest", f"{new['id'][:6]} · newest"]
    expect(rows).to_contain_text(marks)
    expect(rows.last).to_contain_text(re.compile(r"\d:\d\d"))

    revoke = f"Revoke link {old['id'][:6]} of Ann"
    for button in (revoke, "Keep it", revoke):
        press(gm, button)
    assert len(linked(table)) == 3
    press(gm, "Yes, revoke it")
    expect(rows).to_have_count(2)
    assert table.get("Ann", "me").is_success


def test_a_qr_code_holds_its_link_and_no_address_does(server, sit, expect, tmp_path):
    table, asked = server.table(), []
    gm = sit(table, "gm", viewport=PHONE)
    gm.on("request", lambda request: asked.append(request.url))
    invite(gm, "Ann")
    for label in ("Link for Ann", "Your link"):
        share = gm.locator(".link", has_text=label)
        press(share, "QR code")
        share.get_by_role("img").screenshot(path=tmp_path / "code.png")
        link = share.get_by_role("textbox").input_value()
        with Image.open(tmp_path / "code.png") as picture:
            assert [code.text for code in zxingcpp.read_barcodes(picture)] == [link]
        expect(gm.get_by_role("img", name="QR code")).to_have_count(1)
        assert any(url.endswith("/qr") for url in asked)
        assert not any(link.rpartition("=")[2] in url for url in asked)


def test_the_lobby_tells_two_like_tables_apart(server, sit):
    first, second = server.table(), server.table()
    gm = sit(first, "gm")
    gm.goto(second.link("gm"))
    gm.wait_for_function("table => location.hash === `#table=${table}&seat=gm`", arg=second.id)
    gm.get_by_role("link", name="All your tables").click()
    gm.get_by_role("heading", name="Your tables").wait_for()
    names = gm.get_by_role("link", name="Weal and Woe, as gm").all_inner_texts()
    assert len(set(names)) == 2
