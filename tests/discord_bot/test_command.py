"""`wealwoe discord` as a process of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from discord_bot import offline
from discord_bot.standin import PATIENCE, TOKEN, until
from support.commandline import wealwoe

VARIABLE = "WEALWOE_DISCORD_TOKEN"


@contextmanager
def process(chat, folder, *args, token=TOKEN):
    env = {name: value for name, value in os.environ.items() if not name.startswith("WEALWOE_")}
    sessions, output = chat.sessions, folder / "output.txt"
    with (
        output.open("a") as file,
        subprocess.Popen(
            [sys.executable, "-P", offline.__file__, str(chat.port), "discord", *args],
            cwd=folder,
            env=env | {VARIABLE: token},
            stdout=file,
            stderr=file,
        ) as running,
    ):
        try:
            until(lambda: chat.sessions > sessions or running.poll() is not None)
            assert running.poll() is None, output.read_text()
            yield running
        finally:
            running.kill()
    assert TOKEN not in output.read_text() and "Traceback" not in output.read_text()


def stop(running):
    running.terminate()
    assert running.wait(PATIENCE) == 0


@pytest.mark.slow
def test_a_crash_on_either_side_of_a_post_loses_and_doubles_nothing(chat, tmp_path):
    gm, ann = chat.member("gwen"), chat.member("ann")

    def crash(running, hold, interaction):
        chat.hold, held = hold, chat.held
        chat.deliver(interaction)
        until(lambda: chat.held > held)
        running.kill()
        chat.hold = None

    with process(chat, tmp_path) as running:
        gm.command("start")
        ann.command("join")
        crash(running, "after", gm.typed("call", "ann dc 30 favorable"))
    card = chat.find("Roll 1:")
    (tmp_path / "token").write_text(f"{TOKEN}\r\n", encoding="utf-8-sig")
    with process(chat, tmp_path, "--token-file", "token", token="") as running:
        assert gm.say("note awake") == ""
        crash(running, "before", ann.pressed(card, card.buttons["Throw"]))
    assert "ann throws" not in card.text
    with process(chat, tmp_path) as running:
        ann.press(card, "Pass")
        until(lambda: "**Roll 1, ann: " in card.text)
        assert chat.find("Roll 1:") is card and card.text.count("ann throws") == 1
        stop(running)
    said = (tmp_path / "output.txt").read_text()
    assert "client_id=100" in said and "Serving" not in said


@pytest.mark.slow
def test_with_a_port_it_serves_the_page_that_its_links_name(chat, tmp_path):
    with process(chat, tmp_path, "--port", "0", "--store", "file:tables") as running:
        gm = chat.member("gwen")
        gm.command("start")
        url = re.search("<(.*)#", gm.command("link").text)[1]
        assert "<html" in httpx.get(url, trust_env=False).text
        assert httpx.post(f"{url}tables", json={"gm": "x"}, trust_env=False).status_code == 401
        stop(running)


@pytest.mark.parametrize(
    ("token", "args", "why"),
    [
        (None, [], f"Give the bot's token in {VARIABLE}"),
        ("two words", [], "not a bot's token"),
        ("wrong.token", [], "Discord refused the token"),
        (TOKEN, ["--public-url", "https://dice.example"], "needs --port"),
        (TOKEN, ["--port", "0", "--public-url", "dice"], "The public URL must be like"),
    ],
)
def test_a_bad_start_says_why_and_never_repeats_the_token(token, args, why):
    ran = wealwoe("discord", "--store", "memory:", *args, env={VARIABLE: token})
    assert ran.exit_code == 2 and why in ran.output
    assert not token or token not in ran.output


def test_an_outage_at_the_start_is_one_line(chat):
    chat.down = True
    ran = wealwoe("discord", "--store", "memory:", env={VARIABLE: TOKEN})
    assert ran.exit_code == 2 and "Cannot work with Discord" in ran.output


def test_an_application_that_is_in_other_use_keeps_its_commands(chat):
    chat.endpoint_url = "https://other.example/interactions"
    ran = wealwoe("discord", "--store", "memory:", env={VARIABLE: TOKEN})
    assert ran.exit_code == 2 and "Interactions Endpoint URL" in ran.output
    assert chat.commands == {}


def test_without_the_library_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "discord", None)
    monkeypatch.delitem(sys.modules, "wealwoe_adapters.discord_bot")
    ran = wealwoe("discord", "--store", "memory:", env={VARIABLE: TOKEN})
    assert ran.exit_code == 2 and "pip install '.[discord]'" in ran.output


def test_no_test_can_look_up_another_host():
    looked_up = []
    resolve = offline.local_only(lambda host, port: looked_up.append(host))
    with pytest.raises(AssertionError):
        resolve("elsewhere.invalid", 443)
    resolve(offline.HERE, 443)
    assert looked_up == [offline.HERE]
