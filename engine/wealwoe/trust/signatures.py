"""What a signature on a command covers, and when it holds. The host and the audit both ask here.

The command's JSON is signed as its sender wrote it, and kept. So a client needs to know no
defaults, and the bytes stay the same whatever fields later versions add.
"""

import json
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any, NamedTuple, TypeAlias
from unicodedata import normalize

from wealwoe import commands as c
from wealwoe import limits
from wealwoe.commands.base import NOT_UNDONE
from wealwoe.commands.signature import Signature
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.log.json_form import command_from_json, to_json
from wealwoe.log.json_lines import strict_json
from wealwoe.log.records import Record
from wealwoe.log.shapes import Malformed
from wealwoe.log.tags import NAME_OF
from wealwoe.state import State

_BESIDE_THE_TEXT = ("by", "id", "signature")
_PRIME = 2**255 - 19
_ORDER_8 = 0x7A03AC9277FDC74EC6CC392CFA53202A0F67100D760B3CBA4FD84D3D706A17C7
_SMALL_ORDER = (0, 1, _PRIME - 1, _ORDER_8, _PRIME - _ORDER_8)  # the y of each such point


class Signed(NamedTuple):
    """What Ed25519 has to check for record `seq`. The engine cannot."""

    seq: int
    key: bytes
    message: bytes
    signature: bytes


Verify: TypeAlias = Callable[[Signed], bool | None]
"""Says whether a signature is good, or None if it cannot tell."""


def sign(
    command: c.Command,
    *,
    table: bytes,
    seen: int,
    head: bytes,
    key: bytes,
    salt: bytes,
    signer: Callable[[bytes], bytes],
) -> c.Command:
    """The command, signed after record `seen`, whose hash is `head`. It must have an `id`."""
    fields = {k: v for k, v in to_json(command).items() if k not in _BESIDE_THE_TEXT}
    text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    value = signer(_message(table, head, _digest(salt, text), command))
    signature = Signature(key=key, seen=seen, value=value, text=text, salt=salt)
    return evolve(command, signature=signature)


def unsigned(command: c.Command) -> c.Command:
    return evolve(command, signature=None) if command.signature else command


def as_recorded(recorded: c.Command, sent: c.Command) -> c.Command:
    """A command that was rewritten to keep a secret, with no more of its text than a digest."""
    signature = sent.signature
    if signature is None:
        return recorded
    if unsigned(recorded) == unsigned(sent):
        return evolve(recorded, signature=signature)
    digest = _digest(signature.salt or b"", signature.text or "")
    return evolve(recorded, signature=evolve(signature, text=None, salt=None, digest=digest))


def to_check(state: State, head: bytes, recent: Sequence[Record], command: c.Command) -> Signed:
    """All that is left to check of a signed command that is to follow `state`, or `Refused`.

    `recent` are the latest records: those after the one that was seen, or all that are allowed.
    """
    signature = command.signature
    assert signature is not None
    behind = state.seq - signature.seen
    if command.id is None:
        raise _bad("A signed command needs an `id`, or it could be played twice.")
    if not state.seq or behind < 0:
        raise _bad(f"It was signed after record {signature.seen}, which this log does not have.")
    if _is_weak(signature.key) or _is_weak(signature.value[:32]):
        raise _bad("Its key or its signature is one that anyone could have made.")
    since = [record for record in recent if record.seq > signature.seen]
    if behind > limits.SIGNED_BEHIND or _has_moved_on(state, command, signature.seen, since):
        raise Refused(
            "stale",
            f"The game has moved on since this was signed, after record {signature.seen}. "
            "Look again, then decide.",
        )
    match signature:
        case Signature(text=str(text), salt=bytes(salt), digest=None):
            digest = _digest(salt, text)
        case Signature(text=None, salt=None, digest=bytes(digest)):
            pass
        case _:
            raise _bad("A signature needs its `text` and its `salt`.")
    message = _message(state.table, since[0].previous if since else head, digest, command)
    return Signed(state.seq + 1, signature.key, message, signature.value)


def says(text: str, command: c.Command) -> bool:
    """Whether a signed text is this command. Raises `Malformed` if it is no command at all."""
    fields = strict_json(text)
    if not isinstance(fields, dict):
        raise Malformed("The signed text must be a JSON object.")
    read, bare = command_from_json(fields | {"by": command.by, "id": command.id}), unsigned(command)
    # The host respells a name the way that the table first had it.
    return read == bare or _composed(to_json(read)) == _composed(to_json(bare))


def require_good(
    state: State, head: bytes, recent: Sequence[Record], command: c.Command, verify: Verify | None
) -> None:
    """A host records no signature that an audit would hold against it."""
    if verify is None:
        raise _cannot_verify()
    signed = to_check(state, head, recent, command)
    text = command.signature and command.signature.text
    try:
        if not text or not says(text, command):
            raise _bad("The signed `text` is not this command.")
    except Malformed as error:
        raise _bad(f"The signed `text` is no command: {error}") from None
    good = verify(signed)
    if good is None:
        raise _cannot_verify()
    if not good:
        raise _bad("The signature does not fit this command, this table and the record seen.")


def _has_moved_on(state: State, command: c.Command, seen: int, since: list[Record]) -> bool:
    """Whether a host could have gained by holding the command back. Players may act at once."""
    played = [record.command for record in since if _is_play(record.command)]
    if not played or not _is_play(command):
        return False
    if isinstance(command, c.Nonce | c.Abandon):
        return command.throw is None
    if any(isinstance(other, c.Undo) for other in (command, *played)):
        return True
    if isinstance(command, c.Vote):
        return state.proposal is not None and state.proposal.changed > seen
    if hasattr(command, "roll"):
        roll = state.held_roll(command.roll)
        return command.roll is None or (roll is not None and roll.changed > seen)
    return command.by != state.gm and any(other.by == state.gm for other in played)


def _is_play(command: c.Command) -> bool:
    return type(command) not in NOT_UNDONE or isinstance(command, c.Nonce | c.Abandon | c.Undo)


def _digest(salt: bytes, text: str) -> bytes:
    return sha256(b"ww1/text\0" + salt + text.encode()).digest()


def _message(table: bytes, head: bytes, digest: bytes, command: c.Command) -> bytes:
    names = (name.encode() for name in (NAME_OF[type(command)], command.by, command.id or ""))
    return b"".join(
        [b"ww1/command\0", table, head, digest, *(len(n).to_bytes(2) + n for n in names)]
    )


def _is_weak(point: bytes) -> bool:
    """Libraries disagree on these, so a player could get one past the host and then accuse it."""
    y = int.from_bytes(point, "little") % 2**255
    return y >= _PRIME or y in _SMALL_ORDER


def _composed(value: Any) -> Any:
    if isinstance(value, dict):
        return {_composed(key): _composed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_composed(item) for item in value]
    return normalize("NFC", value) if isinstance(value, str) else value


def _bad(why: str) -> Refused:
    return Refused("bad-signature", why)


def _cannot_verify() -> Refused:
    return Refused("cannot-verify", "This host cannot check signatures. Send the command unsigned.")
