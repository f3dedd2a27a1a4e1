"""Receipts, evidence files and links."""

import json
import re
import socket

import httpx
import pytest

from discord_bot.standin import until
from support.commandline import wealwoe
from support.postgres import running_postgres
from support.server import bearer, serving
from wealwoe import commands
from wealwoe_adapters.receipts import Receipt, is_signed


def receipts(chat):
    found = re.findall(r"wwr1\S+", " ".join(message.text for message in chat.shown()))
    return [Receipt.parse(line) for line in found]


def test_a_new_evening_brings_the_last_ones_receipt(chat, bot, gm):
    gm.say("session One")
    gm.say("roll d20")
    gm.say("session Two")
    (receipt,) = receipts(chat)
    assert is_signed(receipt) and (receipt.count, receipt.head) == (3, bot.records()[2].hash)
    assert "Two" in chat.shown()[-1].text


def test_an_evening_that_falls_quiet_gets_one_receipt_though_the_bot_was_down(chat, bot, gm):
    gm.say("roll d20")
    bot.restart(quiet_seconds=0.05)
    until(lambda: receipts(chat))
    bot.restart(quiet_seconds=0.05)
    gm.say("session Two")
    until(lambda: len(receipts(chat)) > 1)
    assert [receipt.count for receipt in receipts(chat)] == [2, 3]
    assert receipts(chat)[-1].head == bot.records()[-1].hash


@pytest.mark.slow
def test_an_evidence_file_audits_with_the_channels_receipt(chat, gm, ann, tmp_path):
    ann.say("roll +3 dc 12")
    gm.say("roll hidden dc 12")
    gm.say("session Two")
    (answer,) = ann.command("evidence").answers
    ((name, data),) = answer.files.items()
    (tmp_path / name).write_bytes(data)
    (tmp_path / "kept.txt").write_text(f"{receipts(chat)[0]}\n")
    verdict = wealwoe("audit", tmp_path / name, tmp_path / "kept.txt")
    assert verdict.exit_code == 0, verdict.output
    assert json.loads(data)["receipts"][0] in ann.command("receipt").text
    chat.file_bytes = len(data) - 1
    assert "that Discord takes" in ann.command("evidence").text


@pytest.fixture
def browser(bot):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        bot.restart(listener=listener, public_url=url)

        def opened(member):
            (answer,) = member.command("link").answers
            assert answer.only_for == member.id
            table, token = re.search(rf"<{url}#table=(\w+)&token=(\w+)>", answer.text).groups()

            def request(method, path, body=None):
                whole = f"{url}tables/{table}/{path}".rstrip("/")
                headers = {"Authorization": f"Bearer {token}"}
                return httpx.request(method, whole, json=body, headers=headers, trust_env=False)

            return request

        yield opened
        bot.stop()


def test_with_no_port_there_is_no_link(gm):
    assert "--port" in gm.command("link").text


def test_a_link_plays_as_its_member_and_the_channel_shows_it(chat, browser, gm, ann):
    first = browser(ann)
    assert first("GET", "me").json()["seat"] == "ann"
    gm.say("call ann dc 30 favorable")
    assert first("POST", "messages", {"say": "throw 2 3"}).json()["ok"]
    ann.press(chat.find("ann throws 2 and 3"), "Pass")
    chat.find("**Roll 1, ann: ")
    second = browser(ann)
    assert second("GET", "state").json()["state"]["last"]["total"] == 5
    assert first("GET", "me").status_code == 401


def test_a_link_that_the_gm_makes_to_a_members_seat_is_on_record(chat, bot, browser, gm, ann):
    as_gm = browser(gm)
    assert as_gm("POST", "tokens", {"seat": "ann"}).status_code == 201
    assert type(bot.records()[-1].command) is commands.Link
    assert as_gm("POST", "tokens", {"seat": "bob"}).status_code == 201
    chat.member("bob").say("note mine")
    assert bot.records()[-1].command.by == "bob-2"


def test_a_table_that_is_deleted_in_the_browser_frees_its_channel(browser, gm):
    assert browser(gm)("DELETE", "").status_code == 200
    until(lambda: "You are the GM" in gm.command("start").text)


@pytest.mark.slow
@pytest.mark.postgres
def test_a_server_of_its_own_shares_the_tables_through_postgresql(chat, bot):
    with running_postgres() as database:
        bot.store = database.new_database()
        with serving(bot.store) as server:
            bot.restart(public_url=f"{server.url}/")
            gm = chat.member("gwen")
            gm.command("start")
            table, token = re.search(r"#table=(\w+)&token=(\w+)", gm.command("link").text).groups()
            url, headers = f"{server.url}/tables/{table}/messages", bearer(token)
            httpx.post(url, json={"say": "roll 2d6"}, headers=headers, trust_env=False)
            chat.find("Roll 1: gwen rolls 2d6")
            bot.stop()
