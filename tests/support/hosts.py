"""A host with a key and a witness, and the means to forge what it has written."""

import random
from functools import partial

from attrs import evolve

from support.games import Game
from wealwoe import MemoryStore
from wealwoe.auditing.audit import audit as bare_audit
from wealwoe.auditing.together import audit_files
from wealwoe.log import frames
from wealwoe.log.records import GENESIS, make_record
from wealwoe.trust.evidence_file import evidence_text, read_evidence
from wealwoe.trust.witness import Witness
from wealwoe_adapters.receipts import host_key, is_signed, make_receipt

audit = partial(bare_audit, is_signed=is_signed)


class Hosted(Game):
    """Its first five records are the start, three joins and the key. `rogue` keeps notes."""

    def __init__(self, rules="weal-woe", store=None, **options):
        self.store = MemoryStore() if store is None else store
        super().__init__(rules, store=self.store, **options)
        self.do("gm", "declare-key", key=host_key(self.store).hex())
        self.lines = []
        entropy = random.Random("rogue").randbytes
        self.witness = Witness(
            "rogue", self.table.state.table, keep=self.lines.append, entropy=entropy
        )

    def witnessed(self, by, do, **fields):
        """Both records of a throw. Returns the second."""
        self.do(by, do, witness="rogue", **fields)
        (record,) = self.witness.attend(self.table)
        return record

    def receipt(self):
        return make_receipt(self.store, self.table.state, self.table.head)

    def evidence(self, witness=None, seat="rogue", *, signed=True):
        """The text of a player's evidence file, saved as a client saves it."""
        witness = witness or self.witness
        held = list(witness.notes)
        if signed:
            witness.keep_receipt(self.receipt())
        log = framed(self.store.read())
        return evidence_text(log, witness.notes, seat=seat, count=self.seq, held=held)

    @property
    def records(self):
        return list(self.table.records)

    @property
    def seq(self):
        return self.table.state.seq

    def audit(self, **evidence):
        return audit(self.store.read(), **evidence)

    def rewind(self, count):
        """Go back to the first `count` records, with all the secrets, as from a backup."""
        del self.store._entries[count:]
        self.table = type(self.table)(self.store, clock=lambda: 1_900_000_000_000)


def rehashed(records):
    """Entries that are numbered and chained anew, so that only their contents can betray them."""
    entries, head = [], GENESIS
    for seq, record in enumerate(records, 1):
        made = make_record(seq, head, record.time, record.command, record.events)
        entries.append((seq, made.body, head := made.hash))
    return entries


def changed(records, seq, kind, **fields):
    """The records, with other fields in the event or the command of that kind in record `seq`."""
    record = records[seq - 1]
    parts = [record.command, *record.events]
    assert any(type(part) is kind for part in parts)
    command, *events = (evolve(p, **fields) if type(p) is kind else p for p in parts)
    return replaced(records, seq, command=command, events=tuple(events))


def replaced(records, seq, **fields):
    return [*records[: seq - 1], evolve(records[seq - 1], **fields), *records[seq:]]


def event_of(record, kind):
    (event,) = (event for event in record.events if type(event) is kind)
    return event


def faults(found):
    return [(finding.seq, finding.code) for finding in found.findings]


def notices(found):
    """Every `Hosted` game declares its key late, which is left out here."""
    return [(n.seq, n.code) for n in found.notices if (n.seq, n.code) != (5, "key-changed")]


def together(*files):
    """One audit of these files' contents, which are named 1, 2 and so on."""
    read = [read_evidence(as_bytes(data), str(name)) for name, data in enumerate(files, 1)]
    return audit_files(read, is_signed=is_signed)[0]


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def framed(entries):
    return frames.HEADER + b"".join(frames.frame(*entry[1:]) for entry in entries)


def saved(path, entries):
    path.write_bytes(framed(entries))
    return str(path)
