"""The audit: check the chain, decide every command again, and name the first bad record."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from attrs import evolve, field, frozen

from wealwoe.auditing import senders
from wealwoe.auditing.corroboration import Corroboration
from wealwoe.auditing.judge import Judge
from wealwoe.auditing.recorded import FROM_THE_HOST
from wealwoe.auditing.remarks import Remark, in_order
from wealwoe.auditing.stretches import stretches
from wealwoe.errors import DamagedLog, NewerLog
from wealwoe.field_types import Grade
from wealwoe.log.json_form import Json, to_json
from wealwoe.log.records import GENESIS, Entry, Record, open_records, reopened
from wealwoe.systems.registry import Given
from wealwoe.trust.evidence import Receipt, ThrowNote, as_notes, receipts_in
from wealwoe.trust.signatures import Verify

__all__ = ["Audit", "Remark", "audit"]


class _Counts(Mapping[Grade, int]):
    """Read-only, and unlike a mapping proxy it can be pickled, as a process pool needs."""

    def __init__(self, counts: Mapping[Grade, int]) -> None:
        self._counts = dict(counts)

    def __getitem__(self, grade: Grade) -> int:
        return self._counts[grade]

    def __iter__(self) -> Iterator[Grade]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __repr__(self) -> str:
        return repr(self._counts)


@frozen(kw_only=True)
class Audit:
    """What an audit found. `records` and `head` are those of the unbroken chain.

    The first `checked` records follow the rules, and `notices` and `throws` cover only those.
    `throws` counts throws by grade: a hidden one is `sealed` until it is revealed. `confirmed`
    holds the requesting seq of each witnessed throw whose nonce a witness's notes bear out, and
    `pinned` is the count of the latest receipt that the log matches.
    """

    records: int
    head: bytes
    checked: int
    findings: tuple[Remark, ...]
    notices: tuple[Remark, ...]
    throws: Mapping[Grade, int] = field(converter=_Counts)
    confirmed: frozenset[int]
    pinned: int
    _marks: bytes = field(default=b"", repr=False)

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def commands(self) -> Mapping[senders.Sender, int]:
        """The checked records, counted by `sender`."""
        return senders.counts(self._marks, self.checked)

    def sender(self, seq: int) -> senders.Sender:
        """Whose word it is that a record's command came from its seat."""
        return senders.grade_at(self._marks, seq)

    def with_signatures(self, good: Mapping[int, bool | None]) -> "Audit":
        """This audit, once the signatures that `verify` left unchecked have been checked."""
        marks, forged = senders.settled(self._marks, good)
        findings = in_order((*self.findings, *forged))
        return evolve(self, marks=marks, findings=findings)

    def to_json(self) -> Json:
        return {
            "ok": self.ok,
            "records": self.records,
            "head": self.head.hex(),
            "findings": [to_json(finding) for finding in self.findings],
            "notices": [to_json(notice) for notice in self.notices],
            "checked": self.checked,
            "throws": dict(self.throws),
            "confirmed": len(self.confirmed),
            "pinned": self.pinned,
            "commands": dict(self.commands),
        }


def audit(
    entries: Iterable[Entry] | Iterable[Record],
    *,
    receipts: Iterable[Receipt | str] = (),
    notes: Iterable[ThrowNote | Receipt | str] = (),
    is_signed: Callable[[Receipt], bool] | None = None,
    systems: Given | None = None,
    verify: Verify | None = None,
) -> Audit:
    """Audit a log in one pass, as from `table.read()` or `store.read()`. It needs no secret.

    Receipts need `is_signed`, since the engine has no Ed25519. If `entries` has a `torn` once it
    is exhausted, that is the size of an unfinished last record. Raises `LogError` only for what
    is no log, or is a newer version's. `systems` are the outside rule systems to judge by, in place
    of those that are installed; the rolls of any other are noticed as `unchecked`. So is a
    command's signature, unless `verify` says whether it is good.
    """
    given = [
        receipt
        for text in ([receipts] if isinstance(receipts, str) else receipts)
        for receipt in (receipts_in(text) if isinstance(text, str) else [text])
    ]
    judge, outside = Judge(systems, verify), Corroboration(given, as_notes(notes), is_signed)
    corroborate = bool(outside)
    findings: list[Remark] = []
    count, head, whole = 0, GENESIS, False
    try:
        for stretch, vouched in stretches(entries, judge):
            only = None if vouched else FROM_THE_HOST
            for record in open_records(stretch, count, head, only=only):
                # Past a bad record there is no true state to judge by, but a receipt can still be
                # held against the chain.
                verdict = reopened(record) if findings else judge.take(record, vouched)
                if isinstance(verdict, Remark):
                    findings.append(verdict)
                count, head = record.seq, record.hash
                if corroborate:
                    outside.take(reopened(record) if isinstance(verdict, Remark) else verdict)
        whole = True
    except DamagedLog as damage:
        message = f"This record is damaged: {damage.cause}."
        findings.append(Remark(seq=damage.seq, code="damaged", message=message))
    except NewerLog:
        if not findings:
            raise
    outside.finish(count, whole=whole)
    checked = judge.state.seq
    noted = {throw for throw, shown in outside.confirmed.items() if shown <= checked}
    notices = judge.notices.finish(judge.state) + outside.notices
    notices += [*judge.systems.notices(checked), *judge.senders.notices()]
    notices += judge.claims.notices(checked)
    findings += judge.senders.findings
    if whole and (torn := getattr(entries, "torn", 0)):
        message = (
            f"The log ends in {torn:,} bytes of an unfinished record, as after a crash or while "
            "one is being written. They were left out."
        )
        notices.append(Remark(seq=count + 1, code="torn-tail", message=message))
    return Audit(
        records=count,
        head=head,
        checked=checked,
        findings=in_order(findings + outside.findings),
        notices=in_order(notices),
        throws=judge.notices.throws,
        confirmed=frozenset(noted - judge.notices.foreseeable),
        pinned=outside.pinned,
        marks=bytes(judge.senders.marks),
    )
