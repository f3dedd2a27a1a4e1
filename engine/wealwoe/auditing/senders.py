"""Who really sent each command: a device of its seat, or whoever the host says."""

from collections import defaultdict, deque
from collections.abc import Mapping
from typing import Literal, get_args

from attrs import evolve

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe import limits
from wealwoe.auditing.differences import rolls_in, sent
from wealwoe.auditing.remarks import Remark, remark
from wealwoe.errors import Refused
from wealwoe.log.records import Record
from wealwoe.log.shapes import Malformed, Unknown
from wealwoe.state import State
from wealwoe.trust import signatures

Sender = Literal["host", "signed", "sealed", "unvouched", "unchecked"]
SENDERS: tuple[Sender, ...] = get_args(Sender)
WORDS: dict[Sender, str] = {
    "signed": "signed by the seat's own device",
    "sealed": "signed, but with a secret in what was signed, so the terms are the host's word",
    "unvouched": "signed by a later device, which the seat has not vouched for",
    "unchecked": "with a signature that was not checked",
    "host": "unsigned: the host's word",
}

_UNCHECKED = 0x80  # a flag on the grade that a record has if its signature is good
_HOST, _SIGNED, _SEALED, _UNVOUCHED = range(4)
_FROM_THE_SERVER = (c.Join, c.Link, c.DeclareKey)


def grade_at(marks: bytes, seq: int) -> Sender:
    mark = marks[seq - 1] if 0 < seq <= len(marks) else _HOST
    return "unchecked" if mark & _UNCHECKED else SENDERS[mark]


def counts(marks: bytes, records: int) -> dict[Sender, int]:
    signed = {SENDERS[mark]: marks.count(mark) for mark in (_SIGNED, _SEALED, _UNVOUCHED)}
    signed["unchecked"] = sum(mark >= _UNCHECKED for mark in marks)
    return signed | {"host": records - sum(signed.values())}


def settled(marks: bytes, good: Mapping[int, bool | None]) -> tuple[bytes, list[Remark]]:
    """The marks, once signatures that were left unchecked have been checked, and the findings."""
    new, findings = bytearray(marks), []
    for seq, is_good in good.items():
        if is_good is not None and grade_at(marks, seq) == "unchecked":
            new[seq - 1] = new[seq - 1] & ~_UNCHECKED if is_good else _HOST
            findings += [] if is_good else [_forged(seq)]
    return bytes(new), findings


class Senders:
    """Takes sound records in turn, and keeps a byte for each. Its caller keeps `recent` filled."""

    def __init__(self, verify: signatures.Verify | None) -> None:
        self.recent: deque[Record] = deque(maxlen=limits.SIGNED_BEHIND)
        self.signing: set[str] = set()  # the state forgets keys, when it has too many
        self.marks = bytearray()
        self.findings: list[Remark] = []
        self._notices: list[Remark] = []
        self._verify = verify
        self._new: dict[tuple[str, bytes], Remark] = {}
        self._rolls: defaultdict[tuple[str, bytes], dict[int, None]] = defaultdict(dict)
        self._waiting: defaultdict[tuple[str, bytes], list[tuple[int, int]]] = defaultdict(list)

    def notices(self) -> list[Remark]:
        """A new device's notice bears on every roll that it signed for."""
        new = (evolve(notice, rolls=tuple(self._rolls[name])) for name, notice in self._new.items())
        return [*self._notices, *new]

    def take(self, before: State, record: Record, well_signed: bool = False) -> None:
        command = record.command
        if command.signature:
            mark = _best_mark(command) if well_signed else self._mark(before, record)
            self._signed(before, record, command.signature.key, mark)
        elif command.by in self.signing and not _is_the_servers(command):
            self._unsigned(record, "has no signature")
        if isinstance(command, c.Link):
            message = (
                f"{command.by} made another link for {command.seat}, who already had one. "
                f"Whoever holds it can act as {command.seat}."
            )
            self._notices.append(remark(record, "second-link", message))

    def is_well_signed(self, before: State, record: Record) -> bool:
        return self._mark(before, record) == _best_mark(record.command)

    def _signed(self, before: State, record: Record, key: bytes, mark: int) -> None:
        by = record.command.by
        device = before.device(by, key)
        if device is None and by in self.signing:
            message = (
                f"A new device began to sign as {by}, and no earlier one has vouched for it. "
                f"It may be {by}'s new phone, or someone else with a link: ask {by}."
            )
            self._new.setdefault((by, key), remark(record, "new-device", message))
        self.signing.add(by)
        trusted = (by, key) not in self._new and (device is None or device.standing == "own")
        if mark and not trusted:
            self._waiting[by, key].append((record.seq, mark))
            self._rolls[by, key].update(dict.fromkeys(rolls_in(record)))
            mark = mark & _UNCHECKED | _UNVOUCHED
        self.marks += bytes(record.seq - 1 - len(self.marks)) + bytes([mark])
        if isinstance(record.command, c.Vouch) and trusted and mark:
            self._vouched(before, record.seq, record.command)

    def _mark(self, before: State, record: Record) -> int:
        command = record.command
        text = command.signature and command.signature.text
        try:
            signed = signatures.to_check(before, record.previous, self.recent, command)
            if text and not signatures.says(text, command):
                raise Malformed("What was signed is another command.")
        except Unknown:
            return _HOST  # a later version's field, at its default
        except (Refused, Malformed) as error:
            why = str(error).removesuffix(" Look again, then decide.")
            message = f"The host should have refused the signature on {sent(command)}. {why}"
            self.findings.append(remark(record, "false-signature", message, rolls=rolls_in(record)))
            return _HOST
        if not text and not _may_have_a_secret(before, record):
            self._unsigned(record, "withholds what was signed, and has no secret to keep")
            return _HOST
        good = self._verify(signed) if self._verify else None
        if good is False:
            self.findings.append(_forged(record.seq))
            return _HOST
        return _best_mark(command) | (0 if good else _UNCHECKED)

    def _vouched(self, before: State, seq: int, vouch: c.Vouch) -> None:
        name = vouch.by, vouch.key
        if vouch.mine:
            self._new.pop(name, None)
            for signed, mark in self._waiting.pop(name, ()):
                self.marks[signed - 1] = mark
        elif device := before.device(*name):
            message = (
                f"{vouch.by} says that the device which first signed as them in record "
                f"{device.since} is not theirs."
            )
            self._notices.append(
                Remark(seq=seq, code="disowned", message=message, records=(device.since,))
            )

    def _unsigned(self, record: Record, what: str) -> None:
        by = record.command.by
        message = (
            f"{sent(record.command)} {what}, though {by} has a key. That {by} sent it is the "
            f"host's word: it may be from a client that cannot sign. Ask {by}."
        )
        self._notices.append(remark(record, "unsigned", message, rolls=rolls_in(record)))


def _best_mark(command: c.Command) -> int:
    return _SIGNED if command.signature and command.signature.text else _SEALED


def _is_the_servers(command: c.Command) -> bool:
    """What an honest server sends in a seat's name. None of it plays that seat's part."""
    if isinstance(command, c.Abandon):
        return command.faces is None and command.witness is None
    return isinstance(command, _FROM_THE_SERVER)


def _may_have_a_secret(before: State, record: Record) -> bool:
    command = record.command
    if any(type(event) is e.DiceSealed and event.source == "typed" for event in record.events):
        return True
    return command.by == before.gm and (
        isinstance(command, c.Character)
        or getattr(command, "dc_seal", None) is not None
        or getattr(command, "seal", None) is not None
        or any(sheet.seal for sheet in before.cast)
    )


def _forged(seq: int) -> Remark:
    message = "Its signature was not made for this command, at this table and this moment."
    return Remark(seq=seq, code="false-signature", message=message)
