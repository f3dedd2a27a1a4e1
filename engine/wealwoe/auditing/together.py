"""Auditing several files as one: copies of a log from different moments, and what players kept."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice
from typing import Any

from attrs import evolve

from wealwoe import events as e
from wealwoe.auditing.audit import Audit, audit
from wealwoe.auditing.remarks import Remark, in_order
from wealwoe.errors import DamagedLog
from wealwoe.log.records import GENESIS, Entry, open_records, record_hash
from wealwoe.trust.evidence import BadEvidence, Receipt, ThrowNote
from wealwoe.trust.evidence_file import Evidence

__all__ = ["audit_files"]

Log = Callable[[], Iterable[Entry]]


def audit_files(
    files: Sequence[Evidence],
    *,
    receipts: Iterable[Receipt] = (),
    track: Callable[[Iterable[Entry]], Iterable[Entry]] | None = None,
    run: Callable[..., Audit] | None = None,
    **how: Any,
) -> tuple[Audit, Log]:
    """One audit of all the files, and the log that it judged: the longest, of copies that agree.

    Where copies disagree, each is held against its own notes, and the one that the host's receipts
    pin furthest is judged. `track` wraps each pass, to show progress. `how` goes to `audit`.
    `run` is called in place of `audit`, with a function that reads the log.
    """
    receipts, run = list(receipts), run or _audit
    copies = [_Copy(file, file.entries) for file in files if file.entries]
    loose = [note for file in files if not file.entries for note in file.notes]
    if not copies:
        raise BadEvidence("These are only notes or receipts. Add the log, or an evidence file.")
    audited = []
    for copy in _histories(copies):
        log = partial(_Tracked, copy.log, track) if track else copy.log
        keepers: list[Any] = [c.file.keeper for c in (copy, *copy.shorter) if c.file.keeper]
        audited.append((run(log, receipts=receipts, notes=[*loose, *keepers], **how), copy))
    audited.sort(key=lambda pair: (not pair[1].damaged, pair[0].pinned), reverse=True)
    (found, judged), *others = audited
    findings, notices = list(found.findings), [*found.notices, *_older_logs(judged)]
    for other, copy in others:
        findings += (
            evolve(finding, message=f"In {copy.name}: {finding.message}")
            for finding in other.findings
            if finding not in found.findings
        )
    kept = [*receipts, *(note for file in files for note in file.notes)]
    for (_, one), (_, another) in combinations(audited, 2):
        if fork := _fork(one, another, kept, how.get("is_signed")):
            (notices if fork.code == "copies-differ" else findings).append(fork)
    found = evolve(
        found,
        findings=in_order(findings),
        notices=in_order(notices),
    )
    return found, judged.log


def _audit(log: Log, **how: Any) -> Audit:
    return audit(log(), **how)


class _Tracked:
    """Entries that show progress, and still tell the audit of a torn tail."""

    def __init__(self, log: Log, track: Callable[[Iterable[Entry]], Iterable[Entry]]) -> None:
        self._entries, self._track = log(), track

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._track(self._entries))

    @property
    def torn(self) -> int:
        return getattr(self._entries, "torn", 0)


class _Copy:
    def __init__(self, file: Evidence, log: Log) -> None:
        self.file, self.log = file, log
        seat = file.keeper.seat if file.keeper else None
        self.name = file.name or (f"{seat}'s file" if seat else "a copy of the log")
        self.hashes: list[bytes] = []
        self.damaged = False
        self.shorter: list[_Copy] = []

    def read_hashes(self) -> None:
        head = GENESIS
        try:
            for seq, (numbered, body, hashed) in enumerate(self.log(), 1):
                if (numbered, hashed) != (seq, head := record_hash(head, seq, body)):
                    self.damaged = True
                    return
                self.hashes.append(head)
        except DamagedLog:
            self.damaged = True

    def holds(self, count: int, head: bytes) -> bool:
        return self.hashes[count - 1 : count] == [head]

    def declared(self, count: int) -> tuple[bytes | None, bytes | None]:
        """The table, and the host's key, as of record `count`."""
        table = key = None
        try:
            for record in islice(open_records(self.log()), count):
                for event in record.events:
                    table = event.table if type(event) is e.TableStarted else table
                    key = event.key if type(event) is e.KeyDeclared else key
        except DamagedLog:
            pass  # which its own audit reports
        return table, key


def _histories(copies: list[_Copy]) -> list[_Copy]:
    """The copies that are not merely the start of another, the longest first."""
    if len(copies) == 1:
        return copies
    tables: dict[bytes, str] = {}
    for copy in copies:
        copy.read_hashes()
        if table := copy.declared(1)[0]:
            tables.setdefault(table, f"{copy.name} is of table {table.hex()[:8]}")
    if len(tables) > 1:
        which = ", and ".join(tables.values())
        raise BadEvidence(f"These are different games: {which}. Give one game's files at a time.")
    longest: list[_Copy] = []
    for copy in sorted(copies, key=lambda copy: -len(copy.hashes)):
        for longer in longest:
            within = not copy.hashes or longer.holds(len(copy.hashes), copy.hashes[-1])
            if within and not (copy.damaged or longer.damaged):
                longer.shorter.append(copy)
                break
        else:
            longest.append(copy)
    return longest


def _older_logs(judged: _Copy) -> Iterator[Remark]:
    """An evidence file is old by design. A bare log may be what the host says is all there is."""
    for copy in judged.shorter:
        if not copy.file.keeper and (count := len(copy.hashes)) < len(judged.hashes):
            message = (
                f"{copy.name} ends at record {count}, and {judged.name} goes on to record "
                f"{len(judged.hashes)}. It may just be the older copy. If the host gave it out "
                "after the other was saved, the log was cut."
            )
            yield Remark(seq=count + 1, code="older-copy", message=message)


def _fork(
    one: _Copy,
    other: _Copy,
    kept: list[ThrowNote | Receipt],
    is_signed: Callable[[Receipt], bool] | None,
) -> Remark | None:
    """Anyone can write a legal ending to a log, so a fork is the host's only by its signature."""
    pairs = enumerate(zip(one.hashes, other.hashes, strict=False), 1)
    seq = next((seq for seq, (ours, theirs) in pairs if ours != theirs), None)
    if seq is None:
        return None
    # A key that was declared after they part could be a forger's own.
    (_, key), (_, others_key) = (copy.declared(max(seq - 1, 1)) for copy in (one, other))
    later = [r for r in kept if isinstance(r, Receipt) and r.count >= seq]
    hosts = [r for r in later if r.key == key == others_key and is_signed and is_signed(r)]
    signed = [copy for copy in (one, other) if any(copy.holds(r.count, r.head) for r in hosts)]
    parted = f"{one.name} and {other.name} differ from record {seq} on"
    if len(signed) == 2:
        message = (
            f"{parted}, and the host signed both: it has rewritten the log, kept two histories of "
            "this game, or gone back to a backup."
        )
        return Remark(seq=seq, code="two-histories", message=message)
    if not signed:
        message = f"{parted}. No receipt covers either, so nothing shows who changed which."
        return Remark(seq=seq, code="copies-differ", message=message)
    unsigned = other if signed == [one] else one
    if not any(copy.file.keeper for copy in (unsigned, *unsigned.shorter)):
        message = f"{parted}. A receipt shows that {unsigned.name} is not the log as it was signed."
        return Remark(seq=seq, code="rewritten", message=message, records=(seq, seq))
    message = (
        f"{parted}. The host signed only {signed[0].name}. Either it showed two games, or "
        f"{unsigned.name} was edited after it was saved: only whoever saved that one knows which."
    )
    return Remark(seq=seq, code="copies-differ", message=message)
