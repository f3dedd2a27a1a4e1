"""Restarts, repeats, rate limits, a slow store, and messages that cannot be edited."""

import threading
from dataclasses import replace

import pytest

from discord_bot import documented
from discord_bot.standin import CHANNEL, until
from wealwoe import Table, commands
from wealwoe.errors import StoreError
from wealwoe_adapters.discord_bot import bot as bot_module
from wealwoe_adapters.discord_bot.members import Members
from wealwoe_adapters.stores import open_shelf


def count(bot, kind):
    return [type(record.command) for record in bot.records()].count(kind)


def test_buttons_outlast_a_restart_and_every_token(chat, bot, gm, ann):
    gm.say("call ann +3 dc 30 favorable")
    ann.say("throw 2 3")
    card, shown = chat.find("Roll 1:"), chat.shown()
    for interaction in chat.interactions.values():
        interaction.sent -= documented.TOKEN_SECONDS
    bot.restart()
    ann.press(card, "Pass")
    until(lambda: "**Roll 1, ann: " in card.text)
    assert card.text.count("ann throws 2 and 3") == 1 and chat.shown() == shown


def test_a_repeated_interaction_counts_once(chat, bot, gm, ann):
    gm.say("call ann dc 30 favorable")
    card = chat.find("Roll 1:")
    sent = [ann.pressed(card, card.buttons["Throw"]), gm.typed("say", "note once")]
    sent += [chat.member("bob").typed("say", "leave")]
    for interaction in sent:
        chat.deliver(chat.deliver(interaction))
    until(lambda: "ann throws" in card.text)
    chat.find("bob leaves"), chat.find("once"), [each.answered() for each in sent[1:]]
    records = bot.records()
    bot.restart()
    for interaction in sent:
        interaction.original.deleted, interaction.original.loading = False, interaction != sent[0]
        chat.deliver(interaction)
    assert [each.answered().text for each in sent[1:]] == ["", ""]
    assert bot.records() == records and sent[0].answers == []
    assert [count(bot, kind) for kind in (commands.Throw, commands.Note, commands.Leave)] == [1] * 3


def test_an_interaction_that_discord_gave_up_on_is_not_played(chat, bot, gm):
    late = gm.typed("say", "note late")
    late.sent -= documented.ACKNOWLEDGE_SECONDS + 1
    chat.deliver(late)
    assert until(lambda: chat.faults).pop() == "an interaction was acknowledged late"
    gm.say("note on time")
    assert count(bot, commands.Note) == 1


def test_a_deleted_or_archived_message_is_posted_anew(chat, gm, ann):
    gm.say("call ann dc 30 favorable")
    chat.find("Roll 1:").deleted = True
    (own,) = ann.command("moves").answers
    ann.press(own, "Throw")
    card = chat.find("ann throws")
    assert card.text.startswith("Roll 1:")
    chat.archived.add(CHANNEL)
    ann.say("pass")
    assert chat.find("**Roll 1, ann: ") is not card


def test_a_burst_keeps_to_the_rate_limit_and_loses_nothing(chat, gm):
    chat.surprises += [429]
    gm.say("roll dc 10 as orc x14")
    cards = [chat.find(f"Roll {number}:") for number in range(1, 15)]
    assert [message for message in chat.shown() if message in cards] == cards
    assert chat.limited == 1


@pytest.mark.slow
def test_the_global_rate_limit_loses_nothing_either(chat, gm):
    chat.per_second = 4
    gm.say("roll dc 10 as orc x6")
    assert all(chat.find(f"Roll {number}:") for number in range(1, 7))


def test_a_channel_that_cannot_be_posted_in_says_so_and_catches_up(chat, bot, gm):
    chat.forbidden.add(CHANNEL)
    told = gm.say("roll 2d6")
    assert "Send Messages" in told and "private" in told
    chat.forbidden.clear()
    assert gm.say("roll 3d6") == ""
    assert [message.text[:7] for message in chat.shown()[1:]] == ["Roll 1:", "Roll 2:"]


def test_a_message_that_discord_blocks_does_not_stop_the_rest(chat, gm):
    chat.surprises += [400, 400]
    gm.say("note blocked")
    gm.say("note allowed")
    assert chat.shown()[1:] == [chat.find("allowed")]


def test_a_roll_that_discord_blocks_still_has_a_message_and_buttons(chat, bot, gm, ann):
    chat.filtered += ["scam"]
    gm.say("call ann scam dc 30 favorable")
    card = chat.find("would not take")
    ann.press(card, "Throw")
    until(lambda: "Pass" in card.buttons)
    assert chat.find("would not take") is card


def test_an_answer_that_discord_blocks_is_not_left_thinking(chat, gm):
    gm.say("note scam")
    chat.filtered += ["scam"]
    (answer,) = gm.command("say", "log").answers
    assert "would not take my answer" in answer.text and answer.only_for == gm.id


@pytest.mark.slow
def test_a_table_closed_in_a_backlog_posts_it_all_and_stalls_no_other(chat, bot, gm, monkeypatch):
    other = replace(gm, channel="301")
    other.command("start")
    chat.find("opens a table", "301"), chat.find("opens a table")
    monkeypatch.setattr(bot_module, "_POSTING_SECONDS", 0)
    chat.throttle(3)
    gm.say("roll d6")
    gm.say("roll d8")
    assert "free" in gm.command("close-table", "yes").text
    other.say("note still here")
    chat.find("still here", "301"), chat.find("Roll 2:"), chat.find("wwr1.")


@pytest.mark.parametrize("kind", ["CHANNEL", "THREAD"])
def test_a_deleted_channel_lets_go_of_its_table(chat, bot, gm, kind):
    channel = {"id": CHANNEL, "type": 0, "name": "dice", "position": 0}
    if kind == "CHANNEL":
        chat.announce("CHANNEL_CREATE", channel)
    else:
        channel |= {"type": 11, "parent_id": "299"}
    chat.announce(f"{kind}_DELETE", channel)
    until(lambda: "no table here" in gm.say("state"))
    with open_shelf(bot.store, readonly=True) as shelf:
        assert [Members(shelf.store(table)).channel for table in shelf.tables()] == [None]


@pytest.mark.slow
def test_a_stuck_store_stops_neither_acknowledgements_nor_heartbeats(chat, bot, gm, monkeypatch):
    chat.heartbeat_ms = 50
    bot.restart()
    stuck, free, send = threading.Event(), threading.Event(), Table.send

    def slowly(table, command):
        stuck.set()
        free.wait()
        return send(table, command)

    monkeypatch.setattr(Table, "send", slowly)
    try:
        first = chat.deliver(gm.typed("roll", "d6"))
        until(stuck.is_set)
        second, beats = chat.deliver(gm.typed("roll", "d8")), chat.heartbeats
        completing = chat.deliver(gm.typed("say", "un", focused=True))
        until(lambda: second.acknowledged and completing.acknowledged and chat.heartbeats > beats)
        assert first.original.loading and completing.choices == []
    finally:
        free.set()
    chat.find("Roll 2: gwen rolls")


def test_a_failing_store_is_named_only_to_the_operator(chat, gm, monkeypatch, caplog):
    def fail(*_):
        raise StoreError("postgresql://somewhere is full")

    with monkeypatch.context() as patch:
        patch.setattr(Table, "send", fail)
        told = gm.say("roll d6")
    assert "failed" in told and "somewhere" not in told and "somewhere" in caplog.text
    assert gm.say("roll d6") == ""


def test_play_goes_on_after_the_gateway_reconnects(chat, gm):
    chat.ask_to_reconnect()
    until(lambda: chat.resumes)
    gm.say("roll d6")
    chat.find("Roll 1:")


def test_tables_do_not_share_their_channels(chat, bot, gm):
    other = replace(gm, channel="301")
    other.command("start")
    bot.restart()
    other.say("note there")
    gm.say("note here")
    assert "“there”" in chat.shown("301")[-1].text and "“here”" in chat.shown()[-1].text
