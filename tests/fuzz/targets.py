"""What is fuzzed. Each target takes any bytes, and raises only if the product misbehaves."""

import io
import json
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from support.games import fixed_table
from wealwoe import Refused, answer, entries_from_bytes
from wealwoe.auditing.audit import audit
from wealwoe.auditing.story import answer_roll
from wealwoe.errors import LogError, WealwoeError
from wealwoe.lines.completion import completions
from wealwoe.lines.line import Unclear
from wealwoe.log.json_lines import entries_from_lines, record_to_line
from wealwoe.log.records import GENESIS, open_records, record_hash
from wealwoe.log.replay import states
from wealwoe.narration import narrate_record
from wealwoe.trust.evidence import BadEvidence, Receipt, note_line, read_notes
from wealwoe.views import state_view
from wealwoe_adapters.bridges import Roll, Unreadable, exports, read_data
from wealwoe_adapters.bridges.listing import Listing
from wealwoe_adapters.bridges.saving import ImportLog
from wealwoe_adapters.cli.prompt.session import Session
from wealwoe_adapters.fairness import Untestable, examine
from wealwoe_adapters.receipts import is_signed
from wealwoe_adapters.stores import read_entries
from wealwoe_adapters.terminal.painter import Painter

BETWEEN_BODIES = b"\xc1\xc1"  # msgpack never uses this byte
_EXPORTS = (exports.as_markdown, exports.as_csv, exports.as_foundry)
_MOST_LINES = 40


def _text(data):
    return data.decode(errors="replace")


def _assert_clean(entries):
    assert audit(entries).findings == ()


def _entries(records):
    return [(record.seq, record.body, record.hash) for record in records]


def log_file(data):
    """A file in either form is audited, or refused as no log."""
    with tempfile.TemporaryDirectory() as folder, suppress(LogError):
        path = Path(folder, "log")
        path.write_bytes(data)
        audit(read_entries(path))


def chained(bodies):
    entries, head = [], GENESIS
    for seq, body in enumerate(bodies, 1):
        head = record_hash(head, seq, body)
        entries.append((seq, body, head))
    return entries


def _forged(bodies):
    """Anyone can compute the hashes again, so whatever reads a log must bear any record."""
    entries = chained(bodies)
    with suppress(LogError):
        audit(entries)
    records = []
    with suppress(LogError):
        for before, record, after in states(open_records(entries)):
            narrate_record(record, before)
            json.dumps(state_view(after))
            records.append(record)
    for form in _EXPORTS:
        with suppress(LogError):
            "".join(form(records)).encode()
    with suppress(LogError, Untestable):
        examine(records)
    with suppress(WealwoeError):
        answer_roll(records, 1)


def record_bodies(data):
    _forged(data.split(BETWEEN_BODIES)[:_MOST_LINES])


def json_lines(data):
    log_file(data)
    bodies = []
    with suppress(LogError):
        for _, body, _ in entries_from_lines(_text(data).split("\n")[:_MOST_LINES]):
            bodies.append(body)
    _forged(bodies)


def protocol(data):
    """Every message gets a reply, a refusal changes nothing, and the log audits clean."""
    table = fixed_table()
    for message in data.split(b"\n")[:_MOST_LINES]:
        before = table.state
        reply = answer(table, message)
        json.dumps(reply, allow_nan=False)
        assert reply["ok"] or table.state is before
    if entries := _entries(table.records):
        _assert_clean(entries)
        assert list(entries_from_lines(map(record_to_line, table.records))) == entries


def prompt(data):
    screen = io.StringIO()
    session = Session(fixed_table(), {}, Painter(screen), at_prompt=True)
    for line in _text(data).split("\n")[:_MOST_LINES]:
        completions(line, session.state)
        with suppress(Unclear, Refused):
            session.enter(line)
    assert "\x1b" not in screen.getvalue() or session.painter.colour


def formula(data):
    table = fixed_table()
    answer(table, {"do": "start", "by": "gm"})
    reply = answer(table, {"do": "dice", "by": "gm", "formula": _text(data)})
    if reply["ok"]:
        _assert_clean(_entries(table.records))
    else:
        assert reply["error"]["code"] == "bad-command"


def evidence(data):
    """A receipt or a note that is read is written back as the same."""
    with suppress(BadEvidence):
        receipt = Receipt.parse(_text(data))
        is_signed(receipt)
        assert Receipt.parse(str(receipt)) == receipt
    notes = []
    with suppress(BadEvidence):
        notes = list(read_notes(_text(data).split("\n")))
    assert list(read_notes(map(note_line, notes))) == notes
    if notes:
        table = fixed_table()
        answer(table, {"do": "start", "by": "gm"})
        audit(_entries(table.records), notes=notes, is_signed=is_signed)


def _told(rolls):
    return [([(die.face, die.kept) for die in roll.dice], roll.total) for roll in rolls]


def importer(data):
    """What is imported can be listed and logged, audits clean, and survives every export."""
    try:
        found = list(read_data(data))
    except Unreadable:
        return
    found = found[:200]  # one cell of a Count column can stand for a million rolls
    for as_json in (True, False):
        with ExitStack() as stack:
            listing = Listing(stack, as_json=as_json)
            for item in found:
                listing.add(item)
            shown = "".join(listing.output())
        assert "\x1b" not in shown
        if as_json:
            json.dumps(json.loads(shown), allow_nan=False)
    rolls = [item for item in found if isinstance(item, Roll)]
    if not rolls:
        return
    file = io.BytesIO()
    log = ImportLog(file)
    for roll in rolls:
        log.add(roll)
    entries = list(entries_from_bytes(file.getvalue()))
    _assert_clean(entries)
    whole = all(roll.total is not None and roll.total % 1 == 0 for roll in rolls)
    sized = all(die.sides is not None and die.thrown for roll in rolls for die in roll.dice)
    for form in _EXPORTS:
        text = "".join(form(open_records(entries)))
        if whole and sized:
            again = (item for item in read_data(text) if isinstance(item, Roll))
            assert _told(again) == _told(rolls), form.__name__


# An importer's seeds decide which reader its runs reach.
TARGETS = {
    "frames": log_file,
    "bodies": record_bodies,
    "lines": json_lines,
    "protocol": protocol,
    "prompt": prompt,
    "formula": formula,
    "evidence": evidence,
    **dict.fromkeys(("avrae", "pasted", "foundry", "roll20", "sheet", "tally"), importer),
}
