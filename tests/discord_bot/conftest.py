import asyncio
import threading

import pytest

pytest.importorskip("discord.http")

from discord_bot import offline
from discord_bot.standin import TOKEN, Discord, until
from wealwoe.log.store import read_records
from wealwoe_adapters.discord_bot.running import run
from wealwoe_adapters.server import create_app
from wealwoe_adapters.stores import open_shelf


@pytest.fixture(autouse=True)
def chat(monkeypatch):
    """Every test here has a stand-in, so that none can reach the real Discord."""
    with Discord() as standin:
        offline.aim(standin.port, monkeypatch.setattr)
        yield standin
    assert standin.faults == []


class Running:
    """The bot, in a thread of this process."""

    def __init__(self, chat, store):
        self.chat, self.store, self._thread = chat, store, None

    def start(self, **settings):
        sessions, settings = self.chat.sessions, {"quiet_seconds": 3600} | settings

        async def main():
            stop, loop = asyncio.Event(), asyncio.get_running_loop()
            self._stop = lambda: loop.call_soon_threadsafe(stop.set)
            await run(TOKEN, create_app(self.store, key="k"), stop, lambda _: None, **settings)

        self._thread = threading.Thread(target=lambda: asyncio.run(main()), daemon=True)
        self._thread.start()
        until(lambda: self.chat.sessions > sessions or not self._thread.is_alive())
        assert self._thread.is_alive()

    def stop(self):
        if self._thread:
            self._stop()
            until(lambda: not self._thread.is_alive())
            self._thread = None

    def restart(self, **settings):
        self.stop()
        self.start(**settings)

    def records(self):
        with open_shelf(self.store, readonly=True) as shelf:
            (table,) = shelf.tables()
            return list(read_records(shelf.store(table)))


@pytest.fixture
def bot(chat, tmp_path, caplog):
    running = Running(chat, f"sqlite:{tmp_path / 'tables.db'}")
    running.start()
    yield running
    running.stop()
    assert [each.getMessage() for each in caplog.get_records("call") if each.exc_info] == []


@pytest.fixture
def gm(chat, bot):
    member = chat.member("gwen")
    assert "You are the GM" in member.command("start", "typed-dice").text
    return member


@pytest.fixture
def ann(chat, gm):
    member = chat.member("ann", "Annie")
    assert member.command("join").text == ""
    return member
