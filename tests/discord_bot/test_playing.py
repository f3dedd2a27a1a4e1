"""A group plays in a channel, through the real discord.py."""

import re
from dataclasses import replace

import discord
import pytest

from discord_bot import documented
from discord_bot.standin import until
from wealwoe import audit, commands
from wealwoe_adapters.bridges.markup import unescape_markdown


def refusal(pressed):
    (answer,) = pressed.answered().answers
    assert answer.only_for == pressed.user
    return answer.text


def test_a_called_roll_is_one_message_from_its_call_to_its_result(chat, bot, gm, ann):
    before = len(chat.shown())
    gm.command("call", f"<@{ann.id}> climb +3 dc 30 favorable")
    card = chat.find("Roll 1: gwen calls on ann")
    assert "Waiting on ann to throw." in card.text
    ann.press(card, "Throw")
    ann.press(card, "Add a Weal die")
    ann.press(card, until(lambda: next((b for b in card.buttons if "Discard" in b), None)))
    until(lambda: "**Roll 1, ann: " in card.text)
    assert "a failure" in card.text and "Waiting" not in card.text and not card.buttons
    assert chat.shown()[before:] == [card]
    assert audit(bot.records()).ok


def test_a_button_works_only_for_a_seat_that_has_its_move(chat, bot, gm, ann):
    bob, passer_by = chat.member("bob"), chat.member("eve")
    bob.command("join")
    gm.say("call ann +3 dc 13")
    card, count = chat.find("Roll 1"), len(bot.records())
    assert "not yours" in refusal(bob.press(card, "Throw"))
    assert "/join" in refusal(passer_by.press(card, "Throw"))
    assert len(bot.records()) == count
    bob.press(card, "Aid")
    until(lambda: "bob helps ann" in card.text)


def test_a_second_click_does_not_spend_a_second_luck_point(chat, bot, gm, ann):
    gm.say("set rules 2d10")
    ann.say("roll +0 dc 30 luck 3 = 1 2")
    card = chat.find("Roll 1")
    clicks = [ann.pressed(card, card.buttons["Spend a luck point"]) for _ in range(2)]
    chat.deliver(clicks[0])
    until(lambda: "spends a luck point" in card.text)
    assert re.search("has changed since|not yours", refusal(chat.deliver(clicks[1])))
    assert [type(record.command) for record in bot.records()].count(commands.Luck) == 1


def test_each_roll_of_a_group_has_its_message_and_its_roller(chat, gm, ann):
    bob = chat.member("bob")
    bob.command("join")
    gm.command("call", "all dc 40")
    for member, number in ((bob, 2), (ann, 1)):
        card = chat.find(f"Roll {number}: gwen calls on {member.username}")
        member.press(card, "Throw")
        until(lambda card=card, member=member: f"{member.username} throws" in card.text)
    assert "bob throws" not in chat.find("Roll 1:").text
    gm.say("roll +1 dc 12 as orc x3")
    assert [chat.find(f"Roll {n}:").text.count("throws") for n in (3, 4, 5)] == [1, 1, 1]


def test_a_vote_has_a_message_and_buttons(chat, gm, ann):
    bob = chat.member("bob")
    bob.command("join")
    gm.say("adjust 10 0")
    ann.say("spend lucky-break a rope")
    card = chat.find("Waiting on bob")
    assert list(card.buttons) == ["Agree", "Refuse"]
    bob.press(card, "Agree")
    until(lambda: not card.buttons)
    assert "Waiting" not in card.text and "bob" in card.text
    chat.find("Weal 5")


def test_voters_who_press_together_all_count(chat, gm, ann):
    voters = [chat.member("bob"), chat.member("cy")]
    for voter in voters:
        voter.command("join")
    gm.say("adjust 10 0")
    ann.say("spend lucky-break a rope")
    card = chat.find("Waiting on bob")
    for pressed in [voter.pressed(card, card.buttons["Agree"]) for voter in voters]:
        chat.deliver(pressed)
    chat.find("Weal 5")


def test_a_pass_or_an_aid_spoils_no_press_but_an_added_die_does(chat, gm, ann):
    bob, cy = chat.member("bob"), chat.member("cy")
    bob.command("join"), cy.command("join")
    gm.say("call ann dc 30 favorable")
    card = chat.find("Roll 1:")

    def together(*presses):
        """Each presses what the message showed before the first did."""
        shown = card.buttons
        for member, label, told in presses:
            chat.deliver(member.pressed(card, shown[label]))
            until(lambda told=told: told in card.text)
        return shown

    together((bob, "Aid", "bob helps"), (cy, "Aid", "cy helps"), (ann, "Throw", "ann throws"))
    shown = together((bob, "Pass", "bob passes"), (cy, "Add a Weal die", "cy throws"))
    assert "has changed since" in refusal(chat.deliver(ann.pressed(card, shown["Pass"])))


def test_a_hit_offers_its_damage(chat, gm, ann):
    gm.say("set rules d20")
    ann.command("character", "Vex: sword +4 1d8+2")
    ann.command("roll", "sword ac 10 = 15")
    hit = chat.find("Roll 1:")
    ann.press(hit, "Throw damage (1d8+2)")
    chat.find("Roll 2:")
    until(lambda: not hit.buttons)


def test_an_undo_brings_a_rolls_buttons_back(chat, gm, ann):
    gm.say("call ann +3 dc 13")
    ann.command("throw", "9 9")
    card = chat.find("Roll 1:")
    assert "Throw" not in card.buttons
    gm.say("undo a slip")
    assert "a slip" in card.text
    ann.press(card, "Throw")
    until(lambda: card.text.count("ann throws") == 2)


def test_moves_past_twenty_five_are_all_within_reach(chat, bot, gm, ann):
    gm.say("set rules 2d10")
    ann.say("roll dc 13 advantage 9 = 1 2 3 4 5 6 7 8 9 10 10")
    card = chat.find("Roll 1:")
    assert len(card.buttons) == 25
    listed = ann.press(card, "All my moves")
    until(lambda: len(listed.answers) == 2)
    assert sum(len(page.buttons) for page in listed.answers) == 46
    assert "Keep 10 and 10" not in card.buttons
    ann.press(listed.answers[1], "Keep 10 and 10")
    until(lambda: "ann keeps 10 and 10" in card.text)


def test_commands_complete_a_characters_rolls(chat, gm, ann):
    ann.command("character", "Vex: stealth +5, sleight of hand +3, sword +4 1d8")
    assert ann.complete("roll", "")[:3] == ['"sleight of hand"', "stealth", "sword"]
    assert ann.complete("roll", "dc 12 ste") == ["dc 12 stealth"]
    assert ann.complete("roll", "stealth ")[0] == "stealth"
    assert "undo" in gm.complete("say", "un")
    assert "2d10" in replace(gm, channel="301").complete("start", "2")
    ann.command("roll", '"sleight of hand" dc 12')
    assert "at +3" in chat.find("Roll 1:").text


@pytest.mark.slow
def test_secrets_and_advice_go_to_one_member(chat, gm, ann):
    assert "DC 27" in gm.say("call ann +1 hidden-dc 27 favorable")
    assert "rolled 7 + 9" in gm.say("roll +2 dc 12 hidden = 7 9")
    gm.say("character Strahd: hidden, bite +9")
    assert "bite" in gm.complete("roll", "as Strahd bi")[0]
    assert "bite" not in str(ann.complete("roll", "as Strahd "))
    card = chat.find("Roll 1:")
    assert "DC 27" in refusal(gm.press(card, "Secrets (GM)"))
    assert "Only the GM" in refusal(ann.press(card, "Secrets (GM)"))
    ann.say("throw 3 4")
    assert "ann add" in refusal(ann.press(card, "Hint"))
    for message in chat.messages.values():
        if message.only_for != gm.id:
            assert not re.search(r"DC 27|7 \+ 9|7 and 9|bite", message.text + str(message.buttons))
        assert message.only_for == ann.id or "ann add " not in message.text
    gm.say("reveal #2")
    assert "7 and 9" in chat.find("Roll 2:").text and "7 and 9" in chat.shown()[-1].text


def test_a_seat_follows_the_users_id_and_not_their_name(chat, bot, gm, ann):
    replace(ann, username="anne").say("note one")
    impostor = chat.member("ann", "gwen")
    impostor.say("note two")
    ann.say("leave")
    chat.member("ann").say("note three")
    ann.say("note four")
    sent = [record.command for record in bot.records()]
    assert [c.by for c in sent if type(c) is commands.Note] == ["ann", "ann-2", "ann-3", "ann"]
    assert [c.name for c in sent if type(c) is commands.Rename] == ["Annie", "Annie"]
    assert sent[1].meta == (("discord", ann.id),)
    ann.say("leave")
    impostor.say("rename ann")
    assert ann.say("note five") == "" and bot.records()[-1].command.by == "ann-4"


@pytest.mark.slow
def test_only_a_command_that_works_takes_a_seat(chat, bot, gm):
    bob = chat.member("all")
    assert "Success: 71%" in bob.command("odds", "+3 dc 12").text
    assert "Only the GM" in bob.say("undo")
    assert "no command" in bob.say("xyzzy")
    assert len(bot.records()) == 1
    bob.command("roll", "2d6+3")
    chat.find("Roll 1: all-2 rolls 2d6+3")


def test_a_gm_who_is_alone_is_told_how_players_join(gm):
    assert gm.say("call all dc 10").startswith("No player is present. Have a player /join.")


def test_a_newcomer_is_told_what_works_in_discord(chat, gm, ann):
    assert ann.command("join").text == "You have a seat already, as ann."
    told = gm.command("call", f"<@{chat.member('bob').id}> dc 10").text
    assert "/join" in told and "join NAME" not in told
    asked = ann.command("help")
    until(lambda: "/say" in asked.text)


def test_a_name_can_be_typed_with_an_at_sign(chat, gm, ann):
    assert gm.command("call", '@ann "ask @bob" dc 10').text == ""
    chat.find("gwen calls on ann for a check “ask @\u200bbob”")


def test_enter_alone_throws_no_dice(chat, bot):
    needed = {n for n, c in chat.commands.items() if any(o["required"] for o in c["options"])}
    assert needed == {"roll", "call", "character", "say", "close-table"}


def test_the_gm_can_hand_over(chat, gm, ann):
    assert gm.say(f"hand-over <@{ann.id}>") == ""
    assert "Only the GM" in gm.say("secrets") and "Nothing is hidden" in ann.say("secrets")


def test_a_channel_or_a_thread_has_one_table_and_a_dm_has_none(chat, gm, ann):
    assert "There is a table here" in ann.command("start").text
    chat.threads.add("301")
    aside = replace(ann, channel="301")
    assert "/start" in aside.say("roll d6")
    assert "does not belong" in aside.command("start", "chess").text
    aside.command("start", "d20")
    assert "typed" in aside.say("roll dc 10 = 20").lower()
    chat.find("ann opens a table", "301")
    assert "server's channel" in replace(ann, channel="302", in_guild=False).command("start").text
    chat.app_permissions = discord.Permissions(view_channel=True).value
    assert "Send Messages" in replace(ann, channel="303").command("start").text


def test_the_gm_or_a_moderator_frees_a_channel(chat, bot, gm, ann):
    gm.say("call ann dc 10")
    old = chat.find("Roll 1:")
    assert "Only the GM" in ann.command("close-table", "yes").text
    moderator = chat.member("mo", permissions=discord.Permissions(manage_channels=True).value)
    assert "free" in moderator.command("close-table", "yes").text
    assert "wwr1." in chat.shown()[-1].text
    bot.restart()
    assert "You are the GM" in ann.command("start").text
    assert "earlier table" in refusal(ann.press(old, "Throw"))


def test_who_may_manage_threads_frees_a_thread_but_no_channel(chat, gm):
    chat.threads.add("301")
    replace(gm, channel="301").command("start")
    moderator = chat.member("mo", permissions=discord.Permissions(manage_threads=True).value)
    assert "Only the GM" in moderator.command("close-table", "yes").text
    assert "free" in replace(moderator, channel="301").command("close-table", "yes").text


TRICKS = "@everyone <@&12> <@34> **b** ||s|| [a](https://x.example) ```"


@pytest.mark.slow
def test_users_text_stays_text(chat, gm):
    mallory = chat.member("m_a_l_", "@here # *x*")
    mallory.say(f"note {TRICKS}")
    mallory.say(f'roll "{TRICKS}" dc 5')
    told = [mallory.say(line) for line in ("log", "state", TRICKS, "story")]
    for text in [*told, *(message.text for message in chat.shown())]:
        assert not re.search("@(everyone|here|&?[0-9])", text)
    assert {message.flags for message in chat.shown()} == {documented.SUPPRESS_EMBEDS}
    assert [text.count("```") for text in told[:2]] == [2, 2]
    written = [
        message.text for message in chat.shown() if TRICKS in unescape_markdown(message.text)
    ]
    assert len(written) == 2
    for text in written:
        assert not re.search(r"[*_|`\[<]", re.sub(r"\\.", "", text.split("\n")[0]))


@pytest.mark.parametrize("letter", ["*", "🎲", "\x01"])
@pytest.mark.slow
def test_long_text_fits(chat, gm, ann, letter):
    ann.say(f"note {letter * 2000}")
    spelt = "x01" if letter == "\x01" else letter
    assert sum(message.text.count(spelt) for message in chat.shown()) > 1980
    gm.say(f'call ann "{letter * 2000}" dc 10')
    for dc in range(11, 15):
        gm.say(f"amend dc {dc} {letter * 1000}")
    card = chat.find("Roll 1:")
    assert "story #1" in card.text and "DC 14" in card.text and "Throw" in card.buttons
    assert ann.say("story")


@pytest.mark.slow
def test_a_long_answer_comes_in_pages_or_as_a_file(chat, gm):
    gm.say(f"note {'word ' * 399}")
    asked = gm.command("say", "log")
    until(lambda: asked.text.count("word") == 399)
    assert len(asked.answers) == 2 and all(page.only_for == gm.id for page in asked.answers)
    for _ in range(5):
        gm.say(f"note {'word ' * 399}")
    (answer,) = gm.command("say", "log").answers
    assert answer.files["answer.txt"].count(b"word") == 6 * 399
