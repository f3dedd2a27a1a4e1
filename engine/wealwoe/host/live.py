"""The live host: its dice, and the secrets that stay beside the log and never enter it."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

from wealwoe import commands as c
from wealwoe import limits
from wealwoe.errors import Refused
from wealwoe.events import DiceSealed, Event, VerdictGiven
from wealwoe.field_types import Grade
from wealwoe.frozen import evolve
from wealwoe.host.dice import DiceSource
from wealwoe.log import wire
from wealwoe.log.records import Record
from wealwoe.log.store import Store
from wealwoe.notation import Draw
from wealwoe.play.throws import check_faces, sealer
from wealwoe.play.verdicts import true_verdict
from wealwoe.play.versions import RULES_VERSION
from wealwoe.state import Result, State
from wealwoe.trust import proofs

_CHECK_BYTES = 8


class LiveHost:
    """New secrets wait in `fresh` until their command is accepted, so a refusal stores nothing."""

    def __init__(
        self,
        store: Store,
        dice: DiceSource,
        entropy: Callable[[int], bytes],
        table: bytes | None,
        key: bytes | None,
    ) -> None:
        self._store, self._entropy = store, entropy
        self._dice: Any = dice  # Typed, the compiled build would refuse one that gives a list.
        self._table, self._key = table, key
        self.fresh: dict[bytes, bytes] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled, it has no other way to be copied or pickled with its table."""
        return LiveHost, (self._store, self._dice, self._entropy, self._table, self._key)

    def rules_version(self) -> int:
        return RULES_VERSION

    def founding(self) -> tuple[bytes, bytes | None]:
        return self._table or self._entropy(16), self._key

    def throw(self, seq: int, sides: tuple[int, ...]) -> tuple[tuple[int, ...], Grade]:
        return tuple(self._dice.throw(seq, sides)), self._dice.grade

    def throw_on(self, seq: int, first: tuple[int, ...]) -> tuple[Draw, Grade]:
        faces, grade = self.throw(seq, first)
        check_faces(first, faces)

        def draw(index: int, sides: int) -> int:
            if index < len(faces):
                return faces[index]
            # A number that no record has, or a source that goes by it would repeat itself.
            return self.throw(seq + index * (limits.WHOLE_NUMBER + 1), (sides,))[0][0]

        return draw, grade

    def commit(
        self, digest: Callable[[bytes], bytes], content: bytes = b"", salt: bytes | None = None
    ) -> bytes:
        salt = salt or self._entropy(proofs.SECRET_BYTES)
        commitment = digest(salt)
        self.fresh[commitment] = salt + content + _check(commitment, salt + content)
        return commitment

    def opening(self, commitment: bytes) -> tuple[bytes, bytes] | None:
        kept = self.fresh.get(commitment) or self._store.get_secret(commitment) or b""
        secret, check = kept[:-_CHECK_BYTES], kept[-_CHECK_BYTES:]
        # A damaged secret counts as lost. Used, it would put a false proof in the log.
        if check != _check(commitment, secret):
            return None
        return secret[: proofs.SECRET_BYTES], secret[proofs.SECRET_BYTES :]

    def verdict(self, state: State, result: Result) -> VerdictGiven | None:
        return true_verdict(state, result, self)

    def seal_dc(self, table: bytes, command: c.Command) -> c.Command:
        """The command with its hidden DC, if it has one, swapped for a seal."""
        if type(command) is c.Contest:
            if command.first.hidden_dc is not None or command.second.hidden_dc is not None:
                raise Refused("not-allowed", "A contest has no DC to hide. Leave out `hidden_dc`.")
        elif type(command) is c.Roll or type(command) is c.Call:
            if command.dc_seal is not None:
                raise Refused("bad-command", "The table makes `dc_seal` itself. Send `hidden_dc`.")
            if command.hidden_dc is not None:
                content = proofs.dc_content(command.hidden_dc)
                seal = self.commit(sealer(table, content), content)
                return evolve(command, hidden_dc=None, dc_seal=seal)
        return command

    def keep_as_sent(self, recorded: c.Command, sent: c.Command) -> None:
        """For a command that was rewritten, so that its retry can be known."""
        self.commit(lambda _: _name_for(recorded), wire.packed(sent))

    def as_sent(self, record: Record) -> c.Command:
        """A record's command with its secrets put back, as far as they are still held."""
        command = record.command
        if sent := self._content(_name_for(command)):
            return wire.load_command(wire.unpacked(sent))
        if isinstance(command, c.Call | c.Roll) and (dc := self._content(command.dc_seal)):
            command = evolve(command, hidden_dc=proofs.dc_in(dc), dc_seal=None)
        typed = [e.seal for e in record.events if type(e) is DiceSealed and e.source == "typed"]
        held = [proofs.faces_in(faces) for faces in map(self._content, typed) if faces]
        if held and isinstance(command, c.Throwing):
            command = evolve(command, faces=tuple(face for faces in held for face in faces))
        return command

    def _content(self, seal: bytes | None) -> bytes | None:
        opening = self.opening(seal) if seal else None
        return opening[1] if opening else None


def without_hidden_faces(command: c.Command, events: tuple[Event, ...]) -> c.Command:
    """The command as it is recorded: dice typed for a hidden roll are only in their seal."""
    if isinstance(command, c.Throwing) and any(type(event) is DiceSealed for event in events):
        return evolve(command, faces=None)
    return command


def _name_for(command: c.Command) -> bytes:
    return sha256(b"ww1/sent\0" + wire.packed(command)).digest()


def _check(commitment: bytes, secret: bytes) -> bytes:
    return sha256(b"ww1/kept\0" + commitment + secret).digest()[:_CHECK_BYTES]
