"""With popovers unloaded or never opened, so that only the background pages run."""

import json

import pytest

from owlbear.popover import ask, close_popover, open_popover, requests, seated
from support.page import accepted, card, events, press
from support.server import wait_for

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_a_request_is_seen_through(enter, gm, table, room, expect):
    close_popover(gm)
    player = enter("First")
    ask(player, "rogue")
    expect(player).to_contain_text("The GM has been told")
    wait_for(lambda: room.badges.get(gm.user) == "1")

    close_popover(player)
    open_popover(gm)
    press(gm, "Grant")
    wait_for(lambda: room.notifications[player.user] and room.badges[gm.user] is None)
    open_popover(player)
    assert seated(player) == [table.id, "rogue"]
    assert room.notifications[gm.user] == ["First asks to join the dice table."]
    assert room.notifications[player.user] == ["The GM has let you in."]


def test_a_missed_grant_and_a_refusal_arrive(enter, gm, table, room, expect):
    away, refused = enter("First"), enter("Second")
    ask(away, "rogue")
    expect(requests(gm)).to_have_count(1)
    for frame in away.page.frames[1:]:
        frame.goto("about:blank")
    press(gm, "Grant")
    expect(requests(gm)).to_have_count(0)
    ask(refused, "bard")
    close_popover(refused)
    press(gm, "Decline")
    close_popover(gm)

    away.page.reload()
    assert seated(away) == [table.id, "rogue"]
    declined = "The GM declined your request for the seat “bard”."
    assert wait_for(lambda: room.notifications[refused.user]) == [declined]
    open_popover(refused)
    expect(refused.get_by_role("alert")).to_contain_text(declined)


def test_a_gm_who_never_opened_it_is_told(enter, table, room, expect):
    room.metadata["wealwoe/table"] = table.id
    player = enter("First")
    ask(player, "rogue")
    expect(player).to_contain_text("The GM is not in the room")
    gm = enter("Host", "GM", closed=1)
    expect(player).to_contain_text("The GM has been told")
    assert wait_for(lambda: room.notifications[gm.user]) == ["First asks to join the dice table."]
    open_popover(gm)
    expect(gm).to_contain_text("You can then answer 1 request to join.")


def test_a_player_is_told_when_the_gms_extension_is_silent(enter, gm, expect):
    for frame in gm.page.frames[1:]:
        frame.goto("about:blank")
    player = enter("First")
    ask(player, "rogue")
    expect(player).to_contain_text("their browser has not answered")


def test_dice_still_land_and_the_witness_keeps_its_note(gm, rogue, table, room, expect):
    close_popover(gm)
    close_popover(rogue)
    accepted(table, "gm", do="roll", dc=12, witness="rogue")
    assert wait_for(lambda: events(table, "dice-thrown"))[0]["grade"] == "witnessed"
    accepted(table, "gm", do="call", seat="rogue", dc=12)
    wait_for(lambda: room.badges.get(rogue.user) == "!")

    open_popover(rogue)
    expect(card(rogue, 1)).to_be_visible()
    kept = rogue.locator("wealwoe-table").evaluate(
        "({client}) => [client.notebook.notes().length, client.unconfirmed, client.alarms]"
    )
    assert kept == [1, [], []]


def test_a_seat_as_the_first_release_kept_it_is_taken_up(enter, table, room):
    kept = {"table": table.id, "tokens": {table.id: table.link("fighter").rpartition("=")[2]}}
    saved = json.dumps([f"wealwoe-owlbear / {room.id} player", json.dumps(kept | {"answers": []})])
    player = enter("First", script=f"localStorage.setItem(...{saved})", closed=1)
    accepted(table, "gm", do="call", seat="fighter", dc=12)
    wait_for(lambda: room.badges.get(player.user) == "!")
