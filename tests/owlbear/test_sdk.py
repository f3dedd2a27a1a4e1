"""Our own calls to Owlbear, held to those of its real SDK."""

import json
import re

import pytest

from owlbear.popover import act, ask, seated
from support.page import press
from support.server import serving, wait_for
from wealwoe_adapters.server.pages import STATIC

pytestmark = [pytest.mark.browser, pytest.mark.node, pytest.mark.slow]


def test_a_session_posts_the_same_with_either(enter, owlbear, server, sdk, room, expect):
    def session(server):
        start = len(room.traffic)
        room.metadata.clear()
        gm, player = enter("Host", "GM", server), enter("First", server=server)
        room.refused["OBR_ROOM_SET_METADATA"] = "The room is full."
        press(gm, "Open a new table")
        expect(gm.get_by_role("alert")).to_contain_text("The room is full.")
        room.refused.clear()
        press(gm, "Put it back")
        ask(player, "rogue")
        expect(player).to_contain_text("The GM has been told")
        press(gm, "Grant")
        assert seated(player) == [room.metadata["wealwoe/table"], "rogue"]
        wait_for(lambda: room.notifications[player.user] and room.badges[gm.user] is None)
        act(player, "CHANGE_ROLE", role="GM")
        expect(player).to_contain_text("this browser holds no GM's link")
        for popover in (gm, player):
            popover.page.close()
        return {shape(message) for message in room.traffic[start:] if message["ref"] != "console"}

    with serving(origins=[owlbear.url], owlbear_sdk=sdk) as bundled:
        assert bundled.http.get("/static/owlbear/sdk.js").content == sdk.read_bytes()
        real = session(bundled)
    assert session(server) == real
    # So the session left none of our calls out.
    ours = (STATIC / "owlbear" / "sdk.js").read_text("utf-8")
    calls = re.findall(r'call\("(\w+)"', ours)
    calls += [f"OBR_{topic}_SUBSCRIBE" for topic in re.findall(r'subscribe\("(\w+)"', ours)]
    assert {json.loads(message)["id"] for message in real} == set(calls)


def shape(message):
    """Without what is random, or depends on which frame was first."""
    message = message | {"ref": message["ref"] in ("popover", "background")}
    if "nonce" in message:
        message["nonce"] = message["nonce"][0]
    if message["id"] == "OBR_BROADCAST_SEND_MESSAGE":
        message["data"] = message["data"] | {"data": "say" in message["data"]["data"]}
    return re.sub("[0-9a-f]{32}", "TABLE", json.dumps(message, sort_keys=True))


def test_another_origins_messages_are_not_owlbears(rogue, table, expect):
    promotion = {"id": "OBR_PLAYER_EVENT_CHANGE", "data": {"player": {"role": "GM", "name": "x"}}}
    rogue.evaluate(
        "(_, said) => new Promise((done) => { onmessage = () => done(); postMessage(said); })",
        promotion,
    )
    expect(rogue.locator("wealwoe-table")).to_have_attribute("table", table.id)


@pytest.mark.parametrize("query", ["obrref=%25%25", "obrref=b25l"])
def test_a_garbled_address_is_taken_for_no_room(browser, server, expect, query):
    with browser.new_page() as page:
        page.goto(f"{server.url}/owlbear/?{query}")
        expect(page.locator("main")).to_contain_text("This page belongs inside Owlbear Rodeo")
