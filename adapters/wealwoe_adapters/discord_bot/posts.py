"""What a channel is to show of its log: a message for each roll or vote, and notices between."""

import json
from hashlib import sha256
from typing import NamedTuple

from attrs import asdict, define, field

from wealwoe import events as e
from wealwoe.log.records import Record
from wealwoe.narration import labels, narrate_events
from wealwoe.play.revealing import with_secrets
from wealwoe.state import State
from wealwoe.views.rolls import Move
from wealwoe_adapters.discord_bot.buttons import MOST_BUTTONS, Button, buttons_for, moves_by_roll
from wealwoe_adapters.discord_bot.text import MarkdownPen, fitted, paged
from wealwoe_adapters.receipts import NoKey, make_receipt
from wealwoe_adapters.server.history import History
from wealwoe_adapters.stores import FullStore

_NAME = b"discord-posts"
_BATCH = 100  # records that are drawn at once
_CARDS = 200  # settled rolls whose messages are still edited
_OF_A_VOTE = (e.SpendProposed, e.VoteCast, e.VoteEnded)
_ON_CARDS, _IN_NOTICES = MarkdownPen(whole=False), MarkdownPen(whole=True)


@define
class Card:
    """The message of a roll, or of a vote. Its story runs from record `first` to `last`.

    `shown` is a digest of what the message shows, and it is `live` while it has moves.
    """

    first: int
    last: int
    message: int = 0
    shown: str = ""
    live: bool = False


class Post(NamedTuple):
    """`name` is the same when a crash has it drawn again, so that Discord posts it once."""

    name: str
    text: str
    buttons: tuple[Button, ...] = ()
    at: int = 0
    card: Card | None = None
    shown: str = ""

    def went_out(self, message: int) -> None:
        if card := self.card:
            card.message, card.shown = message, self.shown
            card.live = any(button.kind == "move" for button in self.buttons)


@define
class Ledger:
    """How far a channel has got, kept among its table's secrets.

    It shows the records up to `posted`, the last of them made at `time`. Its last receipt pins
    record `pinned`. A roll's card is under its number, and a vote's under minus its first record.
    """

    posted: int = 0
    time: int = 0
    pinned: int = 0
    cards: dict[int, Card] = field(factory=dict)

    @classmethod
    def load(cls, store: FullStore) -> "Ledger":
        kept = json.loads(store.get_secret(_NAME) or b"{}")
        cards = {int(key): Card(**card) for key, card in kept.pop("cards", {}).items()}
        return cls(**kept, cards=cards)

    def reach(self, batch: "Batch") -> None:
        self.posted, self.time, self.pinned = batch.posted, batch.time, batch.pinned

    def save(self, store: FullStore) -> None:
        store.put_secret(_NAME, json.dumps(asdict(self), separators=(",", ":")).encode())


class Batch(NamedTuple):
    """Once its posts are all out, the ledger moves on to its other fields."""

    posts: list[Post]
    posted: int
    time: int
    pinned: int


class Drafter:
    """Turns records into posts. It reads the store, so it is for a thread, one at a time."""

    def __init__(self, store: FullStore, history: History) -> None:
        self.ledger = Ledger.load(store)
        self._store, self._history = store, history
        self._stories: dict[int, dict[int, list[str]]] = {}  # by card, and then by record

    def batch(self, state: State) -> Batch:
        """The next records' posts, and those of any other card whose moves have changed."""
        ledger = self.ledger
        to, time, pinned = min(state.seq, ledger.posted + _BATCH), ledger.time, ledger.pinned
        self._forget(state)
        order: list[int | Post] = []
        for before, record, after in self._history.steps(ledger.posted, to):
            ended = _has(record, e.EveningStarted)
            if ended and pinned < before.seq and (before.evening or before.next_roll > 1):
                order += self.receipt(before, record.previous)
                pinned = before.seq
            order += self._take(before, record, after)
            time = record.time
        moves = moves_by_roll(state, (seat.name for seat in state.seats))
        order += [
            key
            for key, card in ledger.cards.items()
            if card.live or key in moves or state.open_roll(key)
        ]
        posts: list[Post] = []
        for each in dict.fromkeys(order):
            if isinstance(each, Post):
                posts.append(each)
            elif (post := self._draw(each, state, moves)).shown != ledger.cards[each].shown:
                posts.append(post)
        return Batch(posts, to, time, pinned)

    def receipt(self, state: State, head: bytes) -> list[Post]:
        try:
            receipt = make_receipt(self._store, state, head)
        except NoKey:
            return []
        text = (
            f"A receipt for this table, up to record {state.seq:,}. Keep a copy: it proves "
            f"any later change to those records.\n```\n{receipt}\n```"
        )
        return [Post(f"receipt {state.seq}", text)]

    def _take(self, before: State, record: Record, after: State) -> list[int | Post]:
        cards, order, notice = self.ledger.cards, list[int | Post](), list[str]()
        told = self._told(before, record, after)
        called = {event.roll for event in record.events if type(event) is e.RollCalled}
        for key, event, sentence in told:
            in_play = key < 0 or key in called or before.open_roll(key) or after.open_roll(key)
            if in_play and key not in cards:
                cards[key], self._stories[key] = Card(record.seq, record.seq), {}
            if key in cards:
                cards[key].last = max(cards[key].last, record.seq)
                order.append(key)
            # Nobody would see an edit to a roll that is over. An undo has a notice already.
            if not key or not (in_play or type(event) is e.CommandUndone):
                notice.append(_IN_NOTICES.sentence(event, sentence))
        if _moved_pools(before, after) and not _last_card(told):
            notice.append(_IN_NOTICES.pools(after))
        for key in self._stories.keys() & {key for key, _, _ in told}:
            self._stories[key][record.seq] = _lines(key, told, before, after)
        pages = enumerate(paged(notice))
        return [*order, *(Post(f"notice {record.seq} {n}", page) for n, page in pages)]

    def _told(self, before: State, record: Record, after: State) -> list[tuple[int, e.Event, str]]:
        """Each sentence with its card's key, or with 0."""
        told = []
        for event, sentence in narrate_events(record, before):
            keys = [getattr(event, "roll", None) or 0]
            if isinstance(event, _OF_A_VOTE):
                keys = [-record.seq if _has(record, e.SpendProposed) else self._vote(record.seq)]
            elif type(event) is e.CommandUndone:
                keys = [*_taken_back(before, after), 0]
                if before.proposal != after.proposal:
                    keys.insert(0, self._vote(record.seq))
            told += [(key, event, sentence) for key in keys]
        return told

    def _vote(self, seq: int) -> int:
        """The card of the latest vote, as of a record."""
        return min((key for key in self.ledger.cards if -seq <= key < 0), default=0)

    def _story(self, key: int) -> list[str]:
        if key not in self._stories:
            card = self.ledger.cards[key]
            self._stories[key] = {
                record.seq: _lines(key, self._told(before, record, after), before, after)
                for before, record, after in self._history.steps(card.first - 1, card.last)
            }
        return [line for _, lines in sorted(self._stories[key].items()) for line in lines]

    def _draw(self, key: int, state: State, moves: dict[int | None, list[Move]]) -> Post:
        pen, lines, extras = _ON_CARDS, self._story(key), list[Button]()
        buttons, changed = buttons_for(moves.get(key, ())), 0
        if roll := state.open_roll(key):
            lines += filter(None, [pen.roll(roll), pen.text(labels.waiting(state, roll)[0])])
            extras += [Button("Hint", "say", f"hint #{key}")] if roll.dice else []
        if proposal := key == self._vote(state.seq) and state.proposal:
            lines.append(pen.text(labels.vote(proposal)[1]))
            buttons, changed = buttons_for(moves.get(None, ())), proposal.changed
        elif buttons and (found := roll or state.remembered(key)):
            changed = found.changed
        if any(hiding.roll == key for hiding in with_secrets(state)):
            extras.append(Button("Secrets (GM)", "say", "secrets"))
        if len(buttons) + len(extras) > MOST_BUTTONS:
            extras.insert(0, Button("All my moves", "moves", str(key)))
        buttons = buttons[: MOST_BUTTONS - len(extras)] + extras
        text = fitted(lines, f"… `/say story #{key}` has it all." if key > 0 else "…")
        # A button's id names a record, so it is made anew when the engine would find it stale.
        shown = sha256(repr((text, buttons, changed)).encode()).hexdigest()[:12]
        return Post(f"card {key}", text, tuple(buttons), state.seq, self.ledger.cards[key], shown)

    def _forget(self, state: State) -> None:
        cards = self.ledger.cards
        hiding = {roll.roll for roll in with_secrets(state)}
        for key in list(cards)[:-_CARDS]:
            if not (cards[key].live or key in hiding or state.open_roll(key)):
                del cards[key]
                self._stories.pop(key, None)


def _lines(
    key: int, told: list[tuple[int, e.Event, str]], before: State, after: State
) -> list[str]:
    lines = [_ON_CARDS.sentence(event, sentence) for own, event, sentence in told if own == key]
    if _moved_pools(before, after) and _last_card(told) == key:
        lines.append(_ON_CARDS.pools(after))
    return lines


def _moved_pools(before: State, after: State) -> bool:
    return (before.weal, before.woe) != (after.weal, after.woe)


def _last_card(told: list[tuple[int, e.Event, str]]) -> int:
    """Where a record's pools are drawn. An undo's go with its notice."""
    keys = (key for key, event, _ in reversed(told) if key and type(event) is not e.CommandUndone)
    return next(keys, 0)


def _has(record: Record, kind: type[e.Event]) -> bool:
    return any(type(event) is kind for event in record.events)


def _taken_back(before: State, after: State) -> list[int]:
    """The rolls that an undo has changed. An old result that only comes back in view is not one."""
    rolls = {roll.roll for roll in before.open + after.open} | {r.roll for r in before.results}
    return [
        number
        for number in sorted(rolls)
        if (before.open_roll(number) or before.result(number))
        != (after.open_roll(number) or after.result(number))
    ]
