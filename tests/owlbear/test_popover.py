"""The popover in Chromium, in a sandboxed frame of a stand-in for Owlbear Rodeo."""

import json
from hashlib import sha256

import pytest

from owlbear.popover import act, ask, broadcast, holders, requests, seated, use_link
from support.browser import scrolls_sideways, violations
from support.page import accepted, card, events, fill, form, press, state
from support.server import HostedTable, serving, wait_for

pytestmark = [pytest.mark.browser, pytest.mark.node, pytest.mark.slow]

TABLE = "wealwoe/table"


def test_from_an_empty_room_to_a_roll(enter, room, expect):
    player = enter("First")
    expect(player).to_contain_text("The GM has not tied this room to a table.")
    gm = enter("Host", "GM")
    fill(gm, Rules="d20")
    press(gm, "Open a new table")
    table, _ = seated(gm)

    expect(player.get_by_label("Your name at the table")).to_have_value("First")
    ask(player, "rogue")
    expect(requests(gm)).to_contain_text(["First asks for the seat “rogue”."])
    wait_for(lambda: room.badges.get(gm.user) == "1")
    assert room.notifications[gm.user] == ["First asks to join the dice table."]
    press(gm, "Grant")
    assert seated(player) == [table, "rogue"]
    wait_for(lambda: room.badges[gm.user] is None)

    roll = form(player, "A roll", "Roll")
    fill(roll, DC=12)
    press(roll, "Roll")
    verdict = card(player, 1).locator(".verdict")
    expect(card(gm, 1).locator(".verdict")).to_have_text(verdict.text_content())
    assert not scrolls_sideways(player.page.frame("popover"))

    for popover, seat in ((gm, "GM"), (player, "rogue")):
        popover.page.reload()
        assert seated(popover) == [table, seat]
    assert room.metadata == {TABLE: table}
    tokens = [p.locator("wealwoe-table").get_attribute("token") for p in (gm, player)]
    assert enter.tokens == set(tokens)  # so the check after each test looks for the right ones
    passed = json.dumps(room.traffic)
    assert [token in passed for token in tokens] == [False, False]
    assert sha256(tokens[1].encode()).hexdigest() in passed


def test_axe_finds_nothing_in_the_popover(enter, expect):
    gm, player = enter("Host", "GM"), enter("First")
    gm.get_by_label("Rules").wait_for()
    found = violations(gm.page.frame("popover"))
    press(gm, "Open a new table")
    player.get_by_label("Your name at the table").wait_for()
    found += violations(player.page.frame("popover"))
    ask(player, "gm")
    expect(requests(gm)).to_have_count(1)
    gm.page.emulate_media(color_scheme="dark")
    assert found + violations(gm.page.frame("popover")) == []


def test_only_a_gms_link_to_this_server_ties_a_room(enter, room, table, server, expect):
    gm = enter("Host", "GM")
    for link, cause in (
        (table.link("gm").partition("&")[0], "Paste all of it."),
        (table.link("gm")[:-1], "it was revoked, or is not whole"),
        (table.link("fighter"), "That is a player's link."),
        (table.link("gm").replace(server.url, "https://dice.example"), "is for dice.example"),
    ):
        use_link(gm, link)
        expect(gm.get_by_role("alert")).to_contain_text(cause)
    assert room.metadata == {}
    use_link(gm, f" <{table.link('gm')}>.")
    assert seated(gm) == [table.id, "gm"]


def test_a_request_waits_for_a_gm_who_is_away(enter, gm, table, room, expect):
    address = gm.page.url
    gm.page.goto("about:blank")
    player = enter("First")
    ask(player, "rogue")
    player.page.reload()
    expect(player).to_contain_text("The GM is not in the room")
    gm.page.goto(address)
    press(gm, "Grant")
    assert seated(player) == [table.id, "rogue"]
    assert len({said["hash"] for said in room.said("ask")}) == 1


def test_an_answer_is_repeated_to_a_player_who_missed_it(enter, gm, table, room, expect):
    player = enter("First")
    ask(player, "rogue")
    wait_for(lambda: room.said("heard"))
    for frame in player.page.frames[1:]:
        frame.goto("about:blank")
    press(gm, "Grant")
    expect(requests(gm)).to_have_count(0)
    gm.page.reload()
    player.page.reload()
    assert seated(player) == [table.id, "rogue"]
    assert holders(table) == ["gm", "fighter", "rogue"]


def test_declining_withdrawing_leaving_and_watching(enter, gm, table, expect):
    player = enter("<b>First</b>")
    ask(player, "<img src=x>")
    expect(requests(gm)).to_contain_text(["<b>First</b> asks for the seat “<img src=x>”."])
    press(gm, "Decline")
    expect(player.get_by_role("alert")).to_contain_text("The GM declined your request")
    ask(player, "rogue")
    expect(requests(gm)).to_have_count(1)
    press(player, "Withdraw")
    expect(requests(gm)).to_have_count(0)

    press(player, "Ask to watch")
    expect(requests(gm)).to_contain_text(["asks to watch."])
    address = player.page.url
    player.page.goto("about:blank")
    expect(requests(gm)).to_have_count(0)
    player.page.goto(address)
    press(gm, "Grant")
    assert seated(player) == [table.id, None]
    assert holders(table) == ["gm", "fighter", None]


def test_a_taken_seat_needs_a_second_look_and_the_gms_is_never_granted(enter, gm, table, expect):
    player = enter("First")
    for seat, warning, grants in (
        ("gm", "That is your own seat", 0),
        ("Fígh\u200bter", "easily mistaken for “fighter”", 1),
        ("fighter", "That seat is taken.", 1),
    ):
        ask(player, seat)
        expect(requests(gm)).to_contain_text([warning])
        expect(requests(gm).get_by_role("button")).to_have_text(["Decline"])
        expect(requests(gm).locator("button.primary")).to_have_count(grants)
        if seat != "fighter":
            press(gm, "Decline")
    gm.get_by_text("I know who this is").click()
    press(gm, "Grant it anyway")
    assert seated(player) == [table.id, "fighter"]
    assert len(events(table, "seat-joined")) == 1


def test_a_name_in_other_code_points_is_the_same_seat(enter, server, expect):
    made = server.http.post("/tables", json={"gm": "Zo\u00eb", "rules": "d20"}).json()
    table = HostedTable(server, made["table"], {"gm": made["token"]})
    table.request("gm", "POST", "tokens", json={"seat": "Ren\u00e9"})
    gm, player = enter("Host", "GM"), enter("First")
    use_link(gm, table.link("gm"))
    for seat, warning, grants in (("Zoe\u0308", "your own seat", 0), ("Rene\u0301", "is taken", 1)):
        ask(player, seat)
        expect(requests(gm)).to_contain_text([warning])
        expect(requests(gm).locator("button.primary")).to_have_count(grants)
        press(gm, "Decline")


def test_a_rewritten_room_moves_nobody(enter, gm, rogue, table, server, room, expect):
    other = server.table()
    act(rogue, "OBR_ROOM_SET_METADATA", update={TABLE: other.id})
    expect(gm).to_contain_text("The room no longer names your table")
    expect(rogue).to_contain_text("The room names another table")
    rogue.page.reload()
    assert seated(rogue) == [table.id, "rogue"]

    # The other table's owner takes the newcomer's hash, and answers as if they were the GM.
    newcomer = enter("Second")
    ask(newcomer, "bard")
    hashed = wait_for(lambda: [s["hash"] for s in room.said("ask") if s["seat"] == "bard"])[0]
    made = other.request("gm", "POST", "tokens", json={"seat": "bard", "token_hash": hashed})
    assert made.status_code == 201
    for say in ("granted", "declined"):
        broadcast(rogue, {"say": say, "to": newcomer.user, "hash": hashed, "table": other.id})
    wait_for(lambda: room.said("declined"))
    press(gm, "Grant")
    assert seated(newcomer) == [table.id, "bard"]

    act(rogue, "OBR_ROOM_SET_METADATA", update={TABLE: {"not": "a table"}})
    expect(rogue).not_to_contain_text("The room names another table")
    press(gm, "Put it back")
    expect(gm).not_to_contain_text("The room no longer names your table")
    assert room.metadata == {TABLE: table.id}


def test_junk_is_ignored_and_a_copied_hash_blocks_nobody(enter, gm, table, room, expect):
    player, copier = enter("First"), enter("Second")
    ask(player, "rogue")
    hashed = wait_for(lambda: room.said("ask"))[0]["hash"]
    expect(copier).to_contain_text("Take a seat")
    broadcast(copier, {"say": "ask", "seat": "bard", "hash": hashed})
    for seat in (7, "", "x" * 101, ["x"]):
        broadcast(copier, {"say": "ask", "seat": seat, "hash": hashed})
    for junk in (None, "ask", [], {"say": "ask", "seat": "x", "hash": "../"}, {"say": "granted"}):
        broadcast(copier, junk)
    wait_for(lambda: room.said("granted"))
    expect(requests(gm)).to_contain_text(["“rogue”", "“bard”"])
    press(requests(gm).last, "Grant")
    expect(requests(gm)).to_have_count(1)
    press(gm, "Grant")
    expect(gm.get_by_role("alert")).to_contain_text("Someone copied First's request")
    press(gm, "Grant")
    assert seated(player) == [table.id, "rogue"]


def test_a_revoked_player_can_ask_again_or_use_a_link(gm, rogue, table, expect):
    token = table.get("gm", "tokens").json()["tokens"][-1]
    table.request("gm", "DELETE", f"tokens/{token['id']}")
    expect(rogue.get_by_role("button", name="Ask for a seat")).to_be_visible()
    rogue.get_by_text("I have a link").click()
    use_link(rogue, table.link("fighter"))
    expect(rogue).not_to_contain_text("Take a seat")
    assert seated(rogue) == [table.id, "fighter"]


def test_changing_tables_and_back_loses_no_seat(gm, rogue, table, room, expect):
    gm.get_by_text("Tie this room to another table").click()
    press(gm, "Open a new table")
    rogue.get_by_text("Ask for a new seat").click()
    ask(rogue, "wizard")
    press(gm, "Grant")
    expect(rogue.locator("wealwoe-table")).to_have_attribute("table", room.metadata[TABLE])
    assert seated(rogue) == [room.metadata[TABLE], "wizard"]
    assert {seat["seat"] for seat in state(table)["seats"]} == {"gm", "fighter", "rogue"}

    gm.get_by_text("Tie this room to another table").click()
    press(gm, f"Back to table {table.id[:8]}")
    press(rogue, "Go back to your seat there")
    expect(rogue.locator("wealwoe-table")).to_have_attribute("table", table.id)
    assert seated(rogue) == [table.id, "rogue"]


def test_owlbears_gm_role_alone_opens_no_table(rogue, table, expect):
    act(rogue, "CHANGE_ROLE", role="GM")
    expect(rogue).to_contain_text("this browser holds no GM's link")
    expect(rogue.locator("wealwoe-table")).to_have_count(0)
    act(rogue, "CHANGE_ROLE", role="PLAYER")
    assert seated(rogue) == [table.id, "rogue"]


def test_a_hidden_popover_shows_a_badge_on_your_move(rogue, table, room):
    rogue.page.locator("[name=popover]").evaluate("frame => frame.hidden = true")
    accepted(table, "gm", do="call", seat="rogue", dc=12)
    wait_for(lambda: room.badges.get(rogue.user) == "!")


def test_a_server_with_a_key(enter, owlbear, expect):
    with serving(origins=[owlbear.url], key="open-sesame") as server:
        gm = enter("Host", "GM", server)
        gm.get_by_label("The server's key").fill("guess-at-it")
        press(gm, "Open a new table")
        expect(gm.get_by_role("alert")).to_contain_text("That is not the server's key.")
        gm.get_by_label("The server's key").fill("open-sesame")
        press(gm, "Open a new table")
        assert seated(gm)[1] == "GM"
        gm.page.close()


def test_a_watcher_takes_a_seat_later(enter, gm, table, expect):
    player = enter("First")
    press(player, "Ask to watch")
    press(gm, "Grant")
    assert seated(player) == [table.id, None]
    for answer in ("Decline", "Grant"):
        assert seated(player) == [table.id, None]
        player.get_by_text("You are watching. Take a seat").click()
        ask(player, "rogue")
        press(gm, answer)
        expect(player).not_to_contain_text("Waiting for the GM")
    assert seated(player) == [table.id, "rogue"]
    expect(player).not_to_contain_text("You are watching")
    expect(player).not_to_contain_text("declined")


def test_outside_owlbear_it_gives_the_manifests_address(browser, server, expect):
    with browser.new_page() as page:
        page.goto(f"{server.url}/owlbear")
        expect(page.locator("pre")).to_have_text(f"{server.url}/owlbear/manifest.json")
