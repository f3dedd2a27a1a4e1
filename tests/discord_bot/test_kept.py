"""A game as a released bot kept it, and its channel. The files are never regenerated."""

import json
import shutil
from pathlib import Path

from discord_bot.standin import CHANNEL, Member, Message, until
from wealwoe.auditing.audit import audit
from wealwoe_adapters.stores import open_shelf

KEPT = Path(__file__).parents[1] / "formats" / "discord-3"


def test_a_kept_game_goes_on_in_its_channel_with_its_seats_and_buttons(chat, bot, tmp_path):
    kept = json.loads((KEPT / "channel.json").read_text("utf-8"))
    chat.messages = {each["id"]: Message(channel=CHANNEL, **each) for each in kept["messages"]}
    # Under other usernames, so that only the kept ids can give them their seats.
    gm, ann = (Member(chat, kept["members"][name], f"new-{name}") for name in ("gwen", "ann"))
    bot.stop()
    bot.store = f"sqlite:{shutil.copy(KEPT / 'tables.sqlite', tmp_path)}"
    bot.start(quiet_seconds=10**10)  # or the game's age would bring a receipt

    card, shown = chat.find("Roll 2:"), chat.shown()
    ann.press(card, "Pass")
    until(lambda: "**Roll 2, ann: " in card.text)
    assert card.text.count("ann throws 2 and 3") == 1
    gm.say("call ann dc 10")
    new = chat.find("Roll 3:")
    assert chat.shown() == [*shown, chat.find("From this record on"), new]

    bot.stop()
    with open_shelf(bot.store) as shelf:
        (table,) = shelf.tables()
        assert not audit(shelf.store(table).read()).findings
