"""A log held against receipts and notes: where each finding points, and what is confirmed."""

import pytest
from attrs import evolve

from support.hosts import Hosted, audit, faults, notices, rehashed
from wealwoe import events as e
from wealwoe.auditing.audit import audit as bare_audit
from wealwoe.auditing.story import roll_story
from wealwoe.auditing.verdict import dice_badge
from wealwoe.trust.evidence import Receipt

OTHER = b"\7" * 32


@pytest.fixture
def game():
    return Hosted("d20")


def only(remarks):
    (remark,) = remarks
    return remark


def receipts_after_notes(game, count):
    """A receipt for each of the records from 6 on."""
    return [game.do("rogue", "note", text="Hm.") and game.receipt() for _ in range(count)]


def test_receipts_cannot_be_checked_without_signatures(game):
    receipt = Receipt.parse(str(game.receipt()))
    for evidence in ({"receipts": [receipt]}, {"notes": [receipt]}):
        with pytest.raises(ValueError, match="is_signed"):
            bare_audit(game.store.read(), **evidence)
    game.witnessed("rogue", "roll")
    assert bare_audit(game.store.read(), notes=game.witness.notes).confirmed == {6}


def test_receipts_come_as_one_text_as_texts_or_among_the_notes(game):
    first, second = map(str, receipts_after_notes(game, 2))
    assert game.audit(receipts=f"{first}\n{second}").pinned == 7
    assert game.audit(receipts=[second, first]).pinned == 7
    assert game.audit(notes=[Receipt.parse(first)]).pinned == 6
    assert game.audit().pinned == 0


def test_a_false_signature_pins_nothing(game):
    receipt = evolve(Receipt.parse(str(game.receipt())), signature=bytes(64))
    found = game.audit(receipts=[receipt])
    assert (faults(found), found.pinned) == ([(5, "bad-signature")], 0)
    assert (found.findings[0].rolls, "for 5 records" in found.findings[0].message) == ((), True)


def test_another_tables_notes_are_left_out_and_the_rest_are_used(game):
    game.witnessed("rogue", "roll")
    (note,) = game.witness.notes
    strangers = [evolve(note, table=bytes(16), hash=OTHER, seq=seq) for seq in (6, 9)]
    found = game.audit(notes=[*strangers, note])
    assert (found.ok, found.confirmed, notices(found)) == (True, {6}, [(1, "other-table")])
    assert "2 belong to another table" in found.notices[0].message


def test_a_log_cut_to_nothing_is_cut(game):
    game.witnessed("rogue", "roll")
    found = audit([], receipts=[game.receipt()])
    assert (faults(found), found.findings[0].records) == ([(1, "cut")], (1, 7))
    assert (found.records, found.notices) == (0, ())
    assert notices(audit([], notes=game.witness.notes)) == [(1, "older-copy")]


@pytest.mark.parametrize(("left", "said"), [(7, "record 8 was"), (6, "records 7 to 8 were")])
def test_a_cut_names_what_is_missing(game, left, said):
    found = audit(rehashed(game.records[:5]), receipts=[game.receipt()])
    assert found.ok
    receipts = receipts_after_notes(game, 3)
    finding = only(audit(rehashed(game.records[:left]), receipts=receipts).findings)
    assert finding.message.startswith(
        f"A receipt shows that the log once had 8 records, and it now has {left}: {said} cut off"
    )


@pytest.mark.parametrize("at", [0, 6])
def test_a_damaged_log_is_not_called_cut_as_well(game, at):
    receipts = receipts_after_notes(game, 3)
    entries = list(game.store.read())
    entries[at] = (*entries[at][:2], OTHER)
    found = audit(entries, receipts=receipts)
    assert (faults(found), found.records) == ([(at + 1, "damaged")], at)
    assert found.findings[0].message.startswith("This record is damaged: ")


@pytest.mark.parametrize(
    ("kept", "records", "said"),
    [
        ((0, 1, 2), (7, 7), "it is unchanged up to record 6, and the change starts in record 7."),
        ((0, 2), (7, 8), "it is unchanged up to record 6, and the change starts in one of records"),
        ((1, 2), (1, 7), "the change starts in one of records 1 to 7."),
    ],
)
def test_a_rewrite_lies_between_the_receipt_that_holds_and_the_first_that_fails(
    game, kept, records, said
):
    receipts = receipts_after_notes(game, 3)
    game.rewind(6)
    receipts_after_notes(game, 2)
    finding = only(game.audit(receipts=[receipts[n] for n in kept]).findings)
    assert (finding.seq, finding.code, finding.records) == (records[0], "rewritten", records)
    assert finding.message.startswith(f"A receipt shows that the log was rewritten: {said}")


def test_a_receipt_from_after_a_restore_does_not_settle_where_the_change_starts(game):
    old = receipts_after_notes(game, 3)[-1]
    game.rewind(5)
    new = [game.do("rogue", "note", text="Ha.") and game.receipt() for _ in range(4)]
    said = only(game.audit(receipts=[old, new[1], new[3]]).findings).message
    assert "It may start earlier, if record 7 was pinned afterwards. Going back to a backup" in said


def test_a_receipt_is_held_against_the_chain_even_past_a_bad_record(game):
    early = game.receipt()
    game.witnessed("rogue", "roll")
    game.do("rogue", "note", text="Hm.")
    forged = rehashed([*game.records[:6], game.records[1], game.records[6]])
    found = audit(forged, receipts=[early, game.receipt()], notes=game.witness.notes)
    assert faults(found) == [(7, "against-rules"), (7, "rewritten")]
    assert (found.records, found.checked, found.pinned, found.confirmed) == (8, 6, 5, frozenset())


def test_a_receipt_by_a_key_that_the_log_does_not_name(game):
    receipt = receipts_after_notes(game, 2)[-1]
    finding = only(audit(rehashed(game.records[:4]), receipts=[receipt]).findings)
    assert (finding.seq, finding.code) == (4, "other-key")
    key = game.state["key"][:16]
    assert f"signed by the key {key}…, but by then the log names no key." in finding.message
    game.rewind(5)
    game.do("gm", "declare-key", key=OTHER.hex())
    game.do("rogue", "note", text="Hm.")
    game.do("gm", "declare-key", key=game.records[4].command.key.hex())
    found = game.audit(receipts=[receipt, game.receipt()])
    assert (faults(found), found.pinned) == ([(7, "other-key")], 8)
    assert f"names the key {'07' * 8}…." in found.findings[0].message


@pytest.mark.parametrize(("do", "rolls"), [("roll", (1,)), ("tick", ())])
@pytest.mark.parametrize(("field", "seq"), [("commitment", 6), ("nonce", 7)])
def test_a_note_that_differs_names_the_roll_and_confirms_nothing(game, do, rolls, field, seq):
    game.witnessed("gm", do)
    found = game.audit(notes=[evolve(game.witness.notes[0], **{field: OTHER})])
    finding = only(found.findings)
    assert (finding.seq, finding.code, finding.rolls) == (seq, f"other-{field}", rolls)
    assert (field in finding.message, found.confirmed, notices(found)) == (True, frozenset(), [])


def test_a_note_of_a_record_that_asked_for_no_throw(game):
    game.witnessed("rogue", "roll")
    note = evolve(game.witness.notes[0], seq=5, hash=game.records[4].hash)
    assert faults(game.audit(notes=[note])) == [(5, "other-commitment")]


def test_of_two_devices_that_answered_either_confirms_the_throw(game):
    game.witnessed("rogue", "roll")
    (note,) = game.witness.notes
    found = game.audit(notes=[evolve(note, nonce=OTHER), note])
    assert (found.ok, found.confirmed) == (True, {6})


@pytest.mark.parametrize(("count", "said"), [(2, "(record 9, 11)."), (13, ", 31 and 1 more).")])
def test_nonces_that_a_noting_witness_lacks_are_one_notice(game, count, said):
    game.witnessed("rogue", "roll")
    for byte in range(count):
        game.do("gm", "tick", witness="rogue")
        game.do("rogue", "nonce", nonce=f"{byte:02}" * 32)
    notice = only(game.audit(notes=game.witness.notes).notices[1:])
    seqs = tuple(range(9, 9 + 2 * count, 2))
    assert (notice.seq, notice.code, notice.records) == (9, "unnoted-nonce", seqs)
    assert notice.message.startswith(f"The notes of rogue lack {count} of the throws")
    assert said in notice.message


@pytest.mark.parametrize("again", [{}, {"witness": "ranger"}], ids=["by the host", "unnoted"])
@pytest.mark.parametrize("lost", [True, False])
def test_a_hidden_throw_that_was_undone_is_not_confirmed_by_its_successor(game, again, lost):
    game.do("gm", "call", seat="gm", hidden=True)
    game.witnessed("gm", "throw")
    if lost:
        del game.store._secrets[game.records[-1].events[1].seal]
    game.do("gm", "undo", reason="again")
    game.do("gm", "throw", **again)
    if again:
        game.do("ranger", "nonce", nonce=OTHER.hex())
    game.do("gm", "reveal")
    assert any(type(event) is e.DiceRevealed for event in game.records[-1].events)
    found = game.audit(notes=game.witness.notes)
    assert (found.ok, found.confirmed) == (True, set() if lost else {7})
    assert dice_badge(roll_story(game.records, 1).dice[-1], found)[0] is False


def test_an_undone_hidden_throw_is_confirmed_by_its_own_reveal(game):
    game.do("gm", "call", seat="gm", hidden=True)
    game.witnessed("gm", "throw")
    game.do("gm", "undo", reason="again")
    game.do("gm", "cancel", reason="never mind")
    assert not game.audit(notes=game.witness.notes).confirmed
    game.do("gm", "reveal")
    found = game.audit(notes=game.witness.notes)
    assert (found.throws["witnessed"], found.confirmed) == (1, {7})


def test_a_torn_tail_is_a_notice_after_the_last_record(game):
    class Torn(list):
        torn = 1234

    found = audit(Torn(game.store.read()))
    assert (found.ok, notices(found)) == (True, [(6, "torn-tail")])
    assert "1,234 bytes" in found.notices[-1].message


def test_a_log_that_lacks_its_start_is_no_tables(game):
    found = audit(rehashed(game.records[1:]), receipts=[game.receipt()])
    assert faults(found)[-1] == (1, "other-table")
    assert f"for table {game.state['table']}" in found.findings[-1].message


def test_two_receipts_for_one_count_are_two_histories(game):
    receipts = receipts_after_notes(game, 1)
    game.rewind(5)
    receipts += receipts_after_notes(game, 1)
    assert (
        "signed 2 different logs of 6 records" in game.audit(receipts=receipts).findings[-1].message
    )


def test_a_throw_that_was_noted_in_another_history_is_not_called_unnoted(game):
    game.witnessed("rogue", "roll")
    game.do("gm", "roll", hidden=True)
    game.witnessed("rogue", "roll")
    first, second = game.witness.notes
    found = game.audit(notes=[first, evolve(second, hash=OTHER)])
    assert (faults(found), notices(found)) == ([(7, "rewritten")], [(8, "unrevealed")])
