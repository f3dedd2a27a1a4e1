"""Whatever is played, and whenever the bot restarts, the channel shows the table."""

import random

import pytest
from attrs import evolve

from discord_bot import documented
from support.every_kind import every_kind
from support.games import Game
from support.secret_games import next_message
from wealwoe import answer
from wealwoe.log.replay import follow
from wealwoe.narration import narrate_record
from wealwoe.play.decide import attempt
from wealwoe.play.legal import Rehearsal
from wealwoe.state import State
from wealwoe_adapters.bridges.markup import unescape_markdown
from wealwoe_adapters.discord_bot.buttons import key_of, moves_by_roll
from wealwoe_adapters.discord_bot.posts import Drafter
from wealwoe_adapters.server.history import History
from wealwoe_adapters.stores import open_shelf


class Shown:
    """A channel's messages by their names, with no Discord between."""

    def __init__(self, table):
        self.table, self.posts = table, {}
        self.store = open_shelf("memory:").create(bytes(16))
        self.restart()

    def restart(self):
        self.drafter = Drafter(self.store, History(self.store))

    def catch_up(self):
        ledger = self.drafter.ledger
        self.store.extend(list(self.table.read(ledger.posted)))
        while ledger.posted < self.table.state.seq:
            batch = self.drafter.batch(self.table.state)
            for post in batch.posts:
                assert post.card or post.name not in self.posts
                assert not list(documented.message({"content": post.text}))
                self.posts[post.name] = post
                post.went_out(1)
            ledger.reach(batch)
            ledger.save(self.store)

    @property
    def texts(self):
        return {name: post.text for name, post in self.posts.items()}

    def check_buttons(self):
        """They are just the legal moves, and the engine would find none of them stale."""
        state = self.table.state
        moves = moves_by_roll(state, [seat.name for seat in state.seats]).values()
        legal = [move for each in moves for move in each]
        posts = self.posts.values()
        at = {b.what: post.at for post in posts for b in post.buttons if b.kind == "move"}
        assert at.keys() == set(map(key_of, legal))
        for move in legal:
            attempt(state, evolve(move.command, at=at[key_of(move)]), Rehearsal())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_any_game_has_just_its_legal_moves_and_a_restart_changes_nothing(seed):
    rng, table = random.Random(seed), Game().table
    steady, crashing = Shown(table), Shown(table)
    for _ in range(150):
        answer(table, next_message(rng, table))
        steady.catch_up()
        steady.check_buttons()
        if rng.random() < 0.3:
            crashing.restart()
            crashing.catch_up()
            crashing.check_buttons()
            assert crashing.texts == steady.texts
    assert table.state.next_roll > 15


def test_every_kind_of_event_is_told():
    table = every_kind()
    shown = Shown(table)
    shown.catch_up()
    told, state = unescape_markdown("\n".join(shown.texts.values())), State()
    for record in table.read():
        for sentence in narrate_record(record, state):
            assert sentence in told
        state = follow(state, record)
