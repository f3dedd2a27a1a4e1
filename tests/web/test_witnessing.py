"""Witnessed dice in the browser. A relay stands in for a bad network or a bad host."""

import json

import pytest

from support.page import accepted, card, events, fill, form, press, state
from support.server import wait_for

pytestmark = pytest.mark.browser


class Relay:
    """`up` and `down` see each message of a page's socket, and give what to pass on, or None."""

    def __init__(self, up=lambda message: message, down=lambda message: message):
        self.up, self.down = up, down

    def __call__(self, page):
        page.route_web_socket("**/live", self._connect)

    def _connect(self, page):
        self.page, host = page, page.connect_to_server()
        page.on_message(lambda text: _pass_on(self.up(json.loads(text)), host))
        host.on_message(lambda text: _pass_on(self.down(json.loads(text)), page))


def _pass_on(message, to):
    if message is not None:
        to.send(json.dumps(message))


def until(page, condition):
    """A relay runs only while Playwright does."""
    return wait_for(lambda: page.wait_for_timeout(10) or condition())


def test_a_witnessed_game_outlives_a_reload_in_mid_roll(server, sit, expect, audit):
    table, lost = server.table("rogue", "fighter"), []
    relay = Relay(up=lambda sent: lost.append(sent) if sent.get("do") == "nonce" else sent)
    gm, fighter = sit(table, "gm"), sit(table, "fighter")
    rogue = sit(table, "rogue", prepare=relay)
    expect(rogue.get_by_label("Your own dice")).to_have_count(0)
    call = form(gm, "A roll")
    fill(call, Who_rolls="rogue", DC=12, Unfavorable=True, fighter=True)
    press(call, "Call for the roll")

    press(rogue, "Throw")
    expect(card(gm, 1)).to_contain_text("in the air, until rogue witnesses")
    until(rogue, lambda: lost)
    relay.up = lambda sent: sent
    rogue.reload()
    expect(card(rogue, 1)).to_contain_text("✓ witnessed, checked here")
    assert events(table, "throw-witnessed")[0]["nonce"] == lost[0]["nonce"]

    press(gm, "Add a Woe die")
    expect(card(rogue, 1).locator(".landed")).to_have_count(3)
    press(fighter, "Add a Weal die")
    expect(card(rogue, 1)).to_contain_text("Waiting on gm to discard")
    rogue.reload()
    gm.get_by_role("button", name="Discard").first.click()
    fighter.get_by_role("button", name="Discard").first.click()
    for page in (gm, fighter, rogue):
        expect(card(page, 1).locator(".verdict")).to_be_visible()
        expect(card(page, 1).locator(".verdict strong")).to_have_text(
            str(state(table)["last"]["total"])
        )
        expect(card(page, 1)).to_contain_text("✓ witnessed, checked here")
        expect(page.get_by_role("alert")).to_have_count(0)

    assert [event["grade"] for event in events(table, "dice-thrown")] == ["witnessed"] * 3
    verdict, kept = audit(rogue)
    assert verdict["ok"] and verdict["findings"] == []
    mine = [event["nonce"] for event in events(table, "throw-witnessed") if event["by"] == "rogue"]
    assert [line["nonce"] for line in kept if "nonce" in line] == mine
    assert kept[-1]["receipt"].startswith(f"wwr1.{table.id}.{verdict['records']}.")


def other_face(event):
    if event["type"] == "dice-thrown":
        event["faces"][0] = event["faces"][0] % 10 + 1


def other_secret(event):
    if event["type"] == "throw-witnessed":
        event["secret"] = "ab" * 32


def other_nonce(event):
    if event["type"] == "throw-witnessed":
        event["nonce"] = "ab" * 32


@pytest.mark.parametrize(
    ("change", "alarm"),
    [
        (other_face, "but the secret and nonce give"),
        (other_secret, "not the one that it committed to"),
        (other_nonce, "nonce is not this browser's"),
    ],
)
def test_a_throw_that_does_not_check_out_raises_the_alarm(server, sit, expect, change, alarm):
    def down(message):
        for event in message["record"]["events"] if message["type"] == "record" else ():
            change(event)
        return message

    rogue = sit(server.table("rogue"), "rogue", prepare=Relay(down=down))
    press(rogue, "Roll")
    expect(rogue.get_by_role("alert")).to_contain_text(alarm)
    expect(rogue.get_by_role("button", name="⚠ Warning")).to_be_visible()
    expect(card(rogue, 1).locator(".grade")).to_have_text("witnessed")


def test_a_seat_on_two_devices_sends_one_nonce_a_throw(server, sit, expect, audit):
    table, nonces = server.table("rogue", rules="d20"), []

    def count(sent):
        nonces.extend([sent["throw"]] if sent.get("do") == "nonce" else [])
        return sent

    laptop, phone = (sit(table, "rogue", prepare=Relay(up=count)) for _ in range(2))
    for roll, (here, there) in enumerate([(laptop, phone), (phone, laptop)], 1):
        press(here, "Roll")
        expect(card(here, roll)).to_contain_text("✓ witnessed, checked here")
        expect(card(there, roll)).to_contain_text("unconfirmed here")
        press(there, "That was my other device")
    press(laptop, "It is mine")
    for roll in range(3, 7):
        accepted(table, "gm", do="roll", witness="rogue")
        for page in (laptop, phone):
            expect(card(page, roll).locator(".grade")).to_contain_text("here")
        grades = [card(page, roll).locator(".grade").inner_text() for page in (laptop, phone)]
        assert sum("checked here" in grade for grade in grades) == 1
    assert nonces == [event["throw"] for event in events(table, "throw-witnessed")]

    noted = []
    for page in (laptop, phone):
        expect(page.locator(".banner")).to_have_count(0)
        verdict, kept = audit(page)
        assert verdict["findings"] == []
        assert [notice["code"] for notice in verdict["notices"]] == ["unnoted-nonce"]
        noted += [line["seq"] for line in kept if "nonce" in line]
    assert sorted(noted) == nonces


def test_two_tabs_of_one_browser_are_one_witness(server, sit, expect):
    table = server.table("rogue", rules="d20")
    first = sit(table, "rogue")
    second = first.context.new_page()
    second.goto(table.link("rogue"))
    press(second, "Roll")
    expect(card(second, 1).locator(".verdict")).to_be_visible()
    accepted(table, "gm", do="roll", witness="rogue")
    for page in (first, second):
        page.bring_to_front()
        expect(page.locator(".grade")).to_have_text(["✓ witnessed, checked here"] * 2)
        expect(page.locator(".banner")).to_have_count(0)


def test_a_nonce_that_the_host_invents_is_never_confirmed(server, sit, expect):
    table = server.table("rogue", rules="d20")
    accepted(table, "gm", do="roll", witness="rogue")
    accepted(table, "rogue", do="nonce", nonce="ab" * 32)
    relay = Relay()
    rogue = sit(table, "rogue", prepare=relay)
    expect(card(rogue, 1)).to_contain_text("unconfirmed here")
    expect(rogue.locator(".banner")).to_contain_text("the host could have chosen those dice")
    press(rogue, "That was my other device")

    # No other device answers a throw that this one asked for, so that excuse does not serve.
    relay.down = lambda message: None if message.get("state", {}).get("throws") else message
    press(rogue, "Roll")
    until(rogue, lambda: state(table)["throws"])
    accepted(table, "rogue", do="nonce", nonce="cd" * 32)
    expect(rogue.get_by_role("alert")).to_contain_text("nonce is not this browser's")


def test_a_nonce_swapped_after_a_claim_raises_the_alarm(server, sit, expect):
    def swap(sent):
        return sent | {"nonce": "ab" * 32, "signature": None} if sent.get("do") == "nonce" else sent

    table = server.table("rogue", rules="d20")
    rogue = sit(table, "rogue", prepare=Relay(up=swap))
    accepted(table, "gm", do="roll", witness="rogue")
    expect(rogue.get_by_role("alert")).to_contain_text("nonce is not this browser's")


def test_a_witness_who_was_away_answers_once_back(server, sit, expect):
    table, refused = server.table("rogue", rules="d20"), []
    accepted(table, "gm", do="roll", witness="rogue")
    accepted(table, "rogue", do="away")

    def down(message):
        refused.extend([message] if message.get("ok") is False else [])
        return message

    rogue = sit(table, "rogue", prepare=Relay(down=down))
    until(rogue, lambda: refused)
    press(rogue, "Come back")
    expect(card(rogue, 1)).to_contain_text("✓ witnessed, checked here")


def test_a_command_whose_reply_is_lost_counts_once(server, sit, expect):
    table, relay = server.table("rogue"), Relay()
    rogue = sit(table, "rogue", prepare=relay)
    relay.down = lambda _: None
    fill(rogue, A_note_for_the_log="only once")
    press(rogue, "Write")
    until(rogue, lambda: events(table, "note-written"))
    accepted(table, "gm", do="note", text="while you were gone")
    relay.down = lambda message: message
    relay.page.close()

    expect(rogue.get_by_label("A note for the log")).to_be_empty()
    expect(rogue.get_by_role("log").locator("small")).to_have_text(["1", "2", "3", "4"])
    assert [note["text"] for note in events(table, "note-written")] == [
        "only once",
        "while you were gone",
    ]


def test_the_gm_can_abandon_a_throw_whose_witness_is_silent(server, sit, expect):
    table = server.table("rogue", "fighter")
    gm, _ = sit(table, "gm"), sit(table, "fighter")
    accepted(table, "rogue", do="roll", witness="rogue")
    press(card(gm, 1), "Abandon and throw anew")
    expect(card(gm, 1)).to_contain_text("✓ witnessed, checked here")
    assert [event["by"] for event in events(table, "throw-witnessed")] == ["fighter"]


def test_a_witness_is_told_when_its_answer_is_passed_over(server, sit, expect):
    table, lost = server.table("rogue"), []
    relay = Relay(up=lambda sent: lost.append(sent) if sent.get("do") == "nonce" else sent)
    rogue = sit(table, "rogue", prepare=relay)
    press(rogue, "Roll")
    until(rogue, lambda: lost)
    accepted(table, "gm", do="abandon", reason="no answer")
    expect(rogue.get_by_role("alert")).to_contain_text("this browser answered was abandoned")
    expect(card(rogue, 1).locator(".grade")).to_have_text("thrown by the host")


def test_a_hidden_roll_is_the_gms_until_it_is_revealed(server, sit, expect):
    table = server.table("rogue")
    rogue, gm = sit(table, "rogue"), sit(table, "gm")
    roll = form(gm, "A roll")
    fill(roll, Who_rolls="gm (the foes)", DC=14, Hidden_roll=True, Hidden_DC=True)
    press(roll, "Roll")
    expect(card(gm, 1)).to_contain_text("Only you can see this")
    expect(card(gm, 1)).to_contain_text("Hidden DC 14")
    expect(card(rogue, 1)).to_contain_text("sealed until the GM reveals")
    expect(card(rogue, 1)).not_to_contain_text("14")
    expect(card(rogue, 1).locator(".die")).to_have_count(0)
    verdict = card(gm, 1).locator(".verdict").text_content()

    press(card(gm, 1), "Reveal")
    expect(card(rogue, 1).locator(".verdict")).to_have_text(verdict)
    expect(card(rogue, 1)).to_contain_text("DC 14")
    expect(card(rogue, 1)).to_contain_text("✓ witnessed, checked here")


@pytest.mark.parametrize("older_host", [False, True])
def test_a_page_gets_a_receipt_by_itself(server, sit, older_host):
    def up(message):
        unknown = older_host and message.get("ask") == "receipt"
        return message | {"ask": "unheard-of"} if unknown else message

    table, fetched = server.table("rogue"), []

    def prepare(page):
        Relay(up=up)(page)
        page.on("request", lambda request: fetched.append(request.url))

    rogue = sit(table, "rogue", prepare=prepare)
    until(rogue, lambda: f"wwr1.{table.id}." in rogue.evaluate("JSON.stringify(localStorage)"))
    assert any(url.endswith("/receipt") for url in fetched) == older_host
