"""Holding a log against what was kept outside it: receipts, and witnesses' notes."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from wealwoe import events as e
from wealwoe.auditing.remarks import Remark, listed, remark, some, span
from wealwoe.log.records import Record
from wealwoe.trust.evidence import Keeper, Receipt, ThrowNote, reach

_DEVICE = re.compile(r"web\.([0-9a-f]{12})\.")  # how a browser begins its retry keys
_LACKS = {
    "unnoted-nonce": (
        "Unless another of their devices answered, or the notes were saved before then, the host "
        "invented the nonce."
    ),
    "notes-elsewhere": (
        "They are put down to another device, or to notes that were cleared. Add that file to "
        "confirm them. If the player knows of no other, ask the host where the nonce came from."
    ),
    "older-notes": "Those came after the notes were saved. Newer notes would confirm them.",
}
_HOW_TO_TELL = (
    "To tell, save an evidence file at the table now, or download the log again: if that is "
    "short too, the log was cut."
)


class Corroboration:
    """Takes each record of an unbroken chain in turn, whether or not it follows the rules."""

    def __init__(
        self,
        receipts: Iterable[Receipt],
        notes: Iterable[ThrowNote | Receipt | Keeper],
        is_signed: Callable[[Receipt], bool] | None,
    ) -> None:
        self.findings: list[Remark] = []
        self.notices: list[Remark] = []
        self.pinned = 0
        self.confirmed: dict[int, int] = {}  # by request, the record that shows its faces
        notes = list(notes)
        self._keepers = [item for item in notes if isinstance(item, Keeper)]
        self._loose = dict.fromkeys(item for item in notes if not isinstance(item, Keeper))
        filed = [note for keeper in self._keepers for note in keeper.notes]
        self._given = list(dict.fromkeys(receipts))
        self._kept = list(dict.fromkeys([*self._loose, *filed]))
        # These were held before the log was asked for, so no honest copy falls short of them.
        self._earlier = {*self._given, *filed}
        if is_signed is None and any(type(item) is Receipt for item in self._given + self._kept):
            raise ValueError("To check receipts, hand the audit an `is_signed` as well.")
        self._is_signed = is_signed
        self._receipts: list[Receipt] = []
        self._notes: dict[int, list[ThrowNote]] = {}
        self._hashes: dict[int, bytes | None] = {}
        self._keys: list[tuple[int, bytes]] = []
        self._asked: dict[int, list[ThrowNote]] = {}
        self._hidden: dict[int, int] = {}
        self._seals: dict[bytes, int | None] = {}  # the noted request behind each, if there is one
        self._noting: set[str] = set()
        self._unnoted: defaultdict[tuple[str, str | None], array[int]] = defaultdict(
            lambda: array("Q")
        )

    def __bool__(self) -> bool:
        return bool(self._given or self._kept or self._keepers)

    def take(self, record: Record) -> None:
        if record.seq == 1:
            started = record.events[0]
            self._sort(started.table if type(started) is e.TableStarted else b"")
        if record.seq in self._hashes:
            self._hashes[record.seq] = record.hash
        notes = [note for note in self._notes.get(record.seq, ()) if note.hash == record.hash]
        if notes:
            self._requested(record, notes)
        for event in record.events:
            if type(event) is e.KeyDeclared:
                self._keys.append((record.seq, event.key))
            elif type(event) is e.ThrowWitnessed:
                self._witnessed(record, event)
            elif type(event) is e.ThrowAbandoned:
                self._abandoned(record, event)
            elif type(event) is e.DiceSealed:
                if event.source != "witnessed":
                    self._hidden.pop(event.roll, None)  # that throw was undone
                self._seals[event.seal] = self._hidden.get(event.roll)
            elif type(event) is e.StrayRevealed:
                if throw := self._seals.pop(event.seal, None):
                    self.confirmed.setdefault(throw, record.seq)
            elif type(event) is e.DiceRevealed and event.roll in self._hidden:
                self.confirmed[self._hidden.pop(event.roll)] = record.seq

    def finish(self, records: int, *, whole: bool) -> None:
        """`whole` says that the log ended after `records`, and was not merely unreadable."""
        if not records and whole:
            self._sort(None)
        hosts = self._hosts_receipts(records)
        pins = [(r.count, r.head, "A receipt") for r in hosts]
        self._two_histories(pins)
        self.pinned = max((n for n, head, _ in pins if self._hashes[n] == head), default=0)
        noted = [note for notes in self._notes.values() for note in notes]
        pins += [(note.seq, note.hash, "A witness's note") for note in noted]
        self._bracket(pins, records)
        if whole:
            self._past_the_end(records, [*hosts, *noted])
        self._lacking()

    def _fault(self, seq: int, code: str, message: str, roll: int | None = None) -> None:
        self.findings.append(Remark(seq=seq, code=code, message=message, rolls=some(roll)))

    def _sort(self, table: bytes | None) -> None:
        """Pick out what bears on this table. An empty log might be any table's."""
        for receipt in self._given:
            if table not in (None, receipt.table):
                message = (
                    f"A receipt is for table {receipt.table.hex()}, and this log is not that "
                    "table's. It is another game, or was written anew from its first record."
                )
                self._fault(1, "other-table", message)
        if others := sum(table not in (None, item.table) for item in self._kept):
            message = f"Of the notes given, {others:,} belong to another table and were not used."
            self.notices.append(Remark(seq=1, code="other-table", message=message))
        for item in dict.fromkeys([*self._given, *self._kept]):
            if table not in (None, item.table):
                continue
            if isinstance(item, ThrowNote):
                self._notes.setdefault(item.seq, []).append(item)
                self._hashes[item.seq] = None
            elif self._is_signed and self._is_signed(item):
                self._receipts.append(item)
                self._hashes[item.count] = None
            else:
                message = (
                    f"The receipt for {item.count} records has a false signature. It was mistyped "
                    "or altered, and says nothing about this log."
                )
                self._fault(item.count, "bad-signature", message)

    def _hosts_receipts(self, records: int) -> list[Receipt]:
        """The receipts whose key the log names. Anyone can sign any claim with another."""
        good = []
        for receipt in self._receipts:
            keys = [key for seq, key in self._keys if seq <= receipt.count]
            if keys[-1:] == [receipt.key] or not records:
                good.append(receipt)
                continue
            if receipt.count > records and receipt not in self._earlier:
                continue  # a newer log may well name its key
            named = f"names the key {keys[-1].hex()[:16]}…" if keys else "names no key"
            message = (
                f"The receipt for {receipt.count} records is signed by the key "
                f"{receipt.key.hex()[:16]}…, but by then the log {named}. If the host gave that "
                "receipt, the log was since rewritten or cut, and its key with it."
            )
            self._fault(min(receipt.count, records), "other-key", message)
        return good

    def _two_histories(self, pins: list[tuple[int, bytes, str]]) -> None:
        for count, heads in sorted(Counter(n for n, _ in {pin[:2] for pin in pins}).items()):
            if heads > 1:
                message = (
                    f"The host signed {heads} different logs of {count} records: it has kept more "
                    "than one history of this game, or went back to a backup."
                )
                self._fault(count, "two-histories", message)

    def _bracket(self, pins: list[tuple[int, bytes, str]], records: int) -> None:
        """Name the records between the last pin that holds and the first that does not."""
        held = [n for n, head, _ in pins if self._hashes[n] == head]
        broken = [(n, by) for n, head, by in pins if n <= records and self._hashes[n] != head]
        first, first_by = min(broken, default=(0, ""))
        good = max((n for n in held if n < first), default=0)
        if broken:
            sound = f"it is unchanged up to record {good}, and " if good else ""
            message = (
                f"{first_by} shows that the log was rewritten: {sound}the change starts in "
                f"{'' if good + 1 == first else 'one of '}{span(good + 1, first)}."
            )
            if max(held, default=0) >= first:
                # Pins have no dates, so one that holds may be younger than the change.
                if good:
                    message += f" It may start earlier, if record {good} was pinned afterwards."
                message += " Going back to a backup has the same effect."
            about = (good + 1, first)
            self.findings.append(
                Remark(seq=good + 1, code="rewritten", message=message, records=about)
            )

    def _past_the_end(self, records: int, pins: list[ThrowNote | Receipt]) -> None:
        """Loose notes may have been saved after the log, so only the others show a cut."""
        unnamed = [r for r in self._receipts if r not in self._earlier]
        past = [pin for pin in (*pins, *unnamed) if reach(pin) > records]
        if not past:
            return
        earlier = [pin for pin in past if pin in self._earlier]
        pin = max(earlier or past, key=reach)
        by, last = "A receipt" if isinstance(pin, Receipt) else "A witness's note", reach(pin)
        gone = f"{span(records + 1, last)} {'was' if last == records + 1 else 'were'} cut off"
        shows = f"{by} shows that the log once had {last} records, and it now has {records}: {gone}"
        if not earlier:
            message = (
                f"{by} is for record {last}, and this log ends at record {records}. This copy may "
                f"just be older than the notes. {_HOW_TO_TELL}"
            )
        elif pin in self._given:
            message = f"{shows}, unless this is an older copy. {_HOW_TO_TELL}"
        else:
            message = f"{shows}. The player held it before they asked the host for this log."
        (self.findings if earlier else self.notices).append(
            Remark(
                seq=records + 1,
                code="cut" if earlier else "older-copy",
                message=message,
                records=(records + 1, last),
            )
        )

    def _lacking(self) -> None:
        """The throws in a witness's name that their notes lack, by what may explain it."""
        lacking: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        # A browser takes a receipt as it saves its notes, so one among them says how old they are.
        dated = any(isinstance(item, Receipt) and item in self._loose for item in self._receipts)
        saved = max(reach(i) for i in self._loose if reach(i) in self._hashes) if dated else None
        for (seat, device), seqs in self._unnoted.items():
            keepers = [keeper for keeper in self._keepers if keeper.seat == seat]
            for seq in seqs:
                own = [k for k in keepers if seq <= k.records and device in (None, k.device)]
                if any(not keeper.partial for keeper in own):
                    lacking[seat, "unnoted-nonce"].append(seq)
                elif any(seq <= keeper.records for keeper in keepers):
                    lacking[seat, "notes-elsewhere"].append(seq)
                elif seat in self._noting:
                    late = saved is not None and seq > saved
                    lacking[seat, "older-notes" if late else "unnoted-nonce"].append(seq)
        for (seat, code), missing in sorted(lacking.items()):
            missing.sort()
            message = (
                f"The notes of {seat} lack {len(missing):,} of the throws that name them as "
                f"witness (record {listed(missing)}). {_LACKS[code]}"
            )
            self.notices.append(
                Remark(seq=missing[0], code=code, message=message, records=tuple(missing))
            )

    def _requested(self, record: Record, notes: list[ThrowNote]) -> None:
        request = next((event for event in record.events if type(event) is e.ThrowRequested), None)
        if request and all(note.commitment == request.commitment for note in notes):
            self._asked[record.seq] = notes
            if any(note in self._loose for note in notes):
                self._noting.add(request.witness)
        else:
            message = "The witness was shown another commitment than the one in this record."
            self._fault(record.seq, "other-commitment", message, request.roll if request else None)

    def _witnessed(self, record: Record, event: e.ThrowWitnessed) -> None:
        notes = self._asked.pop(event.throw, None)
        if event.roll is not None:
            self._hidden.pop(event.roll, None)
        if notes is None:
            if (self._notes or self._keepers) and event.throw not in self._notes:
                device = _DEVICE.match(record.command.id or "")
                self._unnoted[event.by, device[1] if device else None].append(record.seq)
        elif all(note.nonce != event.nonce for note in notes):
            message = (
                f"The nonce in the log is not the one in {event.by}'s notes. Unless another of "
                "their devices answered first, the host swapped it, and could choose the dice."
            )
            self._fault(record.seq, "other-nonce", message, event.roll)
        elif event.secret is None and event.roll is not None:
            self._hidden[event.roll] = event.throw
        else:
            self.confirmed[event.throw] = record.seq

    def _abandoned(self, record: Record, event: e.ThrowAbandoned) -> None:
        if self._asked.pop(event.throw, None):
            message = (
                f"The witness's notes show that they had answered the throw of record "
                f"{event.throw}, so the host may well have seen its dice before abandoning it."
            )
            about = {"rolls": some(event.roll), "records": (event.throw,)}
            self.notices.append(remark(record, "abandoned-after-nonce", message, **about))
