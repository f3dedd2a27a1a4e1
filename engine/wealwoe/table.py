"""The front door: a table takes commands, appends records and holds the state."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, Self

from wealwoe import limits
from wealwoe.commands import Command, Reveal, Start
from wealwoe.errors import Refused, StaleLog, StoreError
from wealwoe.events.secrets import ClockSecret
from wealwoe.field_types import RulesId
from wealwoe.frozen import evolve
from wealwoe.host import defaults
from wealwoe.host.dice import DiceSource, SeededDice, SystemDice
from wealwoe.host.hidden_characters import opened
from wealwoe.host.live import LiveHost
from wealwoe.host.recording import checked, is_ascii, played
from wealwoe.host.spelling import respelt
from wealwoe.log import snapshot, wire
from wealwoe.log.records import GENESIS, Record, make_record, open_records
from wealwoe.log.replay import follow
from wealwoe.log.store import MemoryStore, Store, hash_at, read_records
from wealwoe.play import hidden_clock
from wealwoe.play.legal import legal
from wealwoe.play.revealing import reveal_roll, with_secrets
from wealwoe.play.step import Step
from wealwoe.play.versions import known_rules
from wealwoe.state import OpenRoll, Result, State
from wealwoe.systems.registry import Given, systems_from
from wealwoe.terms import Options
from wealwoe.trust import signatures

_SEED = b"seed"


class Table:
    """A game in a store: a new one, or the one that the store holds. Use it from one thread.

    Dice come from `dice`, else from `seed`, which is kept beside the log for resuming, else from
    `entropy`, which also makes the secrets and the table's id. `key` is the public key that a new
    table names for its receipts. A `snapshot` that does not fit the store is ignored. `systems`
    are the outside rule systems to play with, in place of those that are installed. With no
    `verify`, such as `wealwoe_adapters.receipts.verify`, signed commands are refused.
    `clock` gives each record's time in milliseconds. A new `table_id` has 16 bytes.
    """

    def __init__(
        self,
        store: Store | None = None,
        *,
        dice: DiceSource | None = None,
        seed: int | str | None = None,
        clock: Callable[[], int] = defaults.now,
        entropy: Callable[[int], bytes] = defaults.entropy,
        table_id: bytes | None = None,
        key: bytes | None = None,
        snapshot: bytes | None = None,
        systems: Given | None = None,
        verify: signatures.Verify | None = None,
    ) -> None:
        _check_setup(store, dice, seed, table_id, key)
        self._store = MemoryStore() if store is None else store
        self._clock, self._verify = clock, verify
        self._subscribers: dict[object, Callable[[Record], object]] = {}
        self._undelivered: deque[tuple[object, Record]] = deque()
        self._delivering = False
        self._state, self._head, self._retries = _resumed(self._store, snapshot)
        self._state = evolve(self._state, systems=systems_from(systems))
        self.refresh()
        dice = dice or _seeded(self._store, seed) or SystemDice(entropy)
        self._host = LiveHost(self._store, dice, entropy, table_id, key)

    @classmethod
    def start(
        cls, gm: str, rules: RulesId = "weal-woe", options: Options | None = None, **setup: Any
    ) -> Self:
        """A table that `gm` has opened. `setup` are the constructor's arguments."""
        table = cls(**setup)
        table.send(Start(by=gm, rules=rules, options=options))
        return table

    @property
    def state(self) -> State:
        """The public state. It is immutable, and safe to show to anyone."""
        return self._state

    @property
    def head(self) -> bytes:
        """The last record's hash."""
        return self._head

    @property
    def records(self) -> tuple[Record, ...]:
        """The whole log, read from the store. For a long one, use `read`."""
        return tuple(self.read())

    def read(self, after: int = 0, limit: int | None = None) -> Iterator[Record]:
        """The records that follow record `after`, one by one."""
        return read_records(self._store, after, limit)

    def send(self, command: Command) -> Record:
        """Decide a command and append its record, or raise `Refused` and change nothing.

        A command that repeats its seat's retry key gets its first record back.
        """
        command, raw = checked(command)
        while True:
            if not is_ascii(raw):
                command, raw = checked(respelt(seen_by(self, command.by), command))
            if command.id is not None and (first := self._retried(command, command.id)):
                return first
            try:
                record = self._append(command, raw)
            except StaleLog:
                if not self.refresh():
                    raise
            else:
                break
            finally:
                self._host.fresh.clear()
        if self._undelivered:
            self._deliver()
        return record

    def refresh(self) -> int:
        """Catch up with records that another writer has appended. Returns how many there were."""
        seq = self._state.seq
        try:
            for record in open_records(self._store.read(seq), seq, self._head):
                after = follow(self._state, record)
                known_rules(after.rules_version)
                self._accept(record, after)
            return self._state.seq - seq
        finally:
            self._deliver()  # Only now, as a callback may send.

    def subscribe(self, callback: Callable[[Record], object]) -> Callable[[], None]:
        """Call back with each later record, in order, once it is durable. Returns how to stop.

        What a callback raises goes to the logger `wealwoe`, and affects nothing else. A
        callback may send. For a record that `refresh` finds, `state` may already be further on.
        """
        if not callable(callback):
            raise TypeError("`subscribe` takes a function, which it calls with each record.")
        key = object()
        self._subscribers[key] = callback

        def unsubscribe() -> None:
            self._subscribers.pop(key, None)

        return unsubscribe

    def legal(self, by: str) -> tuple[Command, ...]:
        """The ready-to-send moves that a seat has on open rolls and votes."""
        return legal(self._state, by)

    def secrets(self) -> tuple[OpenRoll | Result, ...]:
        """For the GM alone: each roll with a secret, as it would stand once revealed."""
        state = self._state
        seen = []
        for roll in with_secrets(state):
            # An old roll leaves the state once it is revealed, so it is put among the latest.
            results = (roll,) if isinstance(roll, Result) else ()
            step = Step(evolve(state, results=results), Reveal(by=state.gm), self._host)
            try:
                reveal_roll(step, state.gm, roll)
            except Refused:
                seen.append(roll)
            else:
                seen.append(step.state.open_roll(roll.roll) or step.state.results[0])
        return tuple(seen)

    def snapshot(self) -> bytes:
        """The table as it is now, for a later constructor to resume from. It holds no secret."""
        return snapshot.encode(snapshot.Snapshot(self._state, self._head, self._retries))

    def _append(self, sent: Command, raw: list[Any]) -> Record:
        host, state = self._host, self._state
        if sent.signature:
            seen = max(sent.signature.seen, state.seq - limits.SIGNED_BEHIND)
            recent = tuple(self.read(seen, state.seq - seen)) if seen < state.seq else ()
            signatures.require_good(state, self._head, recent, sent, self._verify)
        command, events, after = played(state, sent, host)
        if command is not sent:
            raw = wire.dump(command)
        if host.fresh:
            # Secrets go first: a crash may leave a secret with no record, but never the reverse.
            for commitment, secret in host.fresh.items():
                self._store.put_secret(commitment, secret)
        time = self._clock()
        if type(time) is not int or not 0 <= time <= limits.WHOLE_NUMBER:
            raise ValueError("A table's `clock` must give whole milliseconds since 1970.")
        record = make_record(after.seq, self._head, time, command, events, raw)
        self._store.append(record)
        self._accept(record, after)
        return record

    def _accept(self, record: Record, state: State) -> None:
        self._state, self._head = state, record.hash
        if record.command.id is not None:
            self._retries.setdefault(record.command.by, {})[record.command.id] = record.seq
        for key in self._subscribers:
            self._undelivered.append((key, record))

    def _deliver(self) -> None:
        if self._delivering:
            return  # A callback has sent: its record waits until all have had the one before.
        self._delivering = True
        try:
            while self._undelivered:
                key, record = self._undelivered.popleft()
                try:
                    if key in self._subscribers:
                        self._subscribers[key](record)
                except Exception:
                    # Raised from `send`, it would pass for a failure, and invite a second throw.
                    defaults.report(f"A subscriber failed on record {record.seq}, which is stored.")
        finally:
            self._delivering = False

    def _retried(self, command: Command, key: str) -> Record | None:
        seq = seq_of_key(self, command.by, key)
        if seq is None:
            return None
        (first,) = self.read(seq - 1, 1)
        # A retry may have been signed anew, or not at all.
        again = evolve(self._host.as_sent(first), at=command.at, signature=command.signature)
        if again != command:
            raise Refused(
                "conflict", f"The key {key!r} was used for another command. Choose a new `id`."
            )
        return first


def seen_by(table: Table, seat: str | None) -> State:
    """The state to read a seat's words by. The GM's has hidden things in it, so never show it."""
    return opened_for(table, seat, table.state)


def opened_for(table: Table, seat: str | None, state: State) -> State:
    """As `seen_by`, for any of the table's states."""
    host = table._host
    return hidden_clock.opened(opened(state, host), host) if seat == state.gm else state


def hidden_timers(table: Table) -> tuple[tuple[str, int], ...]:
    """For the GM alone."""
    return hidden_clock.hidden_timers(table.state, table._host)


def clock_secret(table: Table, seal: bytes) -> ClockSecret | None:
    """For the GM alone."""
    opening = table._host.opening(seal)
    return hidden_clock.secret_in(opening[1]) if opening else None


def seq_of_key(table: Table, by: str, key: str) -> int | None:
    """The record that a seat's retry key has made, if any."""
    return table._retries.get(by, {}).get(key)


def _check_setup(store: object, dice: object, seed: object, table_id: object, key: object) -> None:
    if store is not None and not hasattr(store, "put_secret"):
        raise TypeError(
            "`store` must be a `Store`. For a log file use `wealwoe_adapters.stores.open_table`, "
            "for records `MemoryStore(records)`, and for a new game `Table.start(gm=...)`."
        )
    if dice is not None and seed is not None:
        raise ValueError("Give a table either `dice` or a `seed`, not both.")
    # Any other grade would claim a proof that the log lacks, and fail its audit.
    if dice is not None and getattr(dice, "grade", None) not in ("host", "seeded"):
        raise ValueError("`dice` must be a `DiceSource`, whose `grade` is 'host' or 'seeded'.")
    for value, size in ((table_id, 16), (key, 32)):
        if value is not None and (type(value) is not bytes or len(value) != size):
            raise ValueError("A `table_id` is 16 bytes, and a `key` 32.")


def _resumed(store: Store, saved: bytes | None) -> snapshot.Snapshot:
    found = snapshot.decode(saved) if saved else None
    if found and hash_at(store, found.state.seq) == found.head:
        known_rules(found.state.rules_version)
        return found
    return snapshot.Snapshot(State(), GENESIS, {})


def _seeded(store: Store, seed: int | str | None) -> SeededDice | None:
    kept = store.get_secret(_SEED)
    if seed is None:
        try:
            return None if kept is None else SeededDice(kept.decode(errors="surrogatepass"))
        except UnicodeDecodeError:
            raise StoreError("The seed kept beside this log is damaged. Give it again.") from None
    if kept != (text := str(seed).encode(errors="surrogatepass")):
        store.put_secret(_SEED, text)
    return SeededDice(seed)
