"""Each row of "Dishonest hosts" in docs/trust.md: what catches it, or that nothing can."""

import re
from functools import partial
from pathlib import Path

import pytest
from attrs import evolve

from support.devices import Device
from support.hosts import (
    Hosted,
    audit,
    changed,
    event_of,
    faults,
    notices,
    rehashed,
    replaced,
    together,
)
from wealwoe import Call, DeclareKey, Nonce, Roll, Throw
from wealwoe import events as e
from wealwoe.host.live import LiveHost
from wealwoe.notation import rolling
from wealwoe.notation.grammar import parse
from wealwoe.systems import clock, plain
from wealwoe.trust import proofs, signatures
from wealwoe.trust.witness import Dispute, Witness
from wealwoe_adapters.receipts import host_key, verify
from wealwoe_adapters.reports import dispute_report

ROWS = []


def row(title):
    ROWS.append(title)
    return lambda test: test


def test_the_docs_have_a_row_for_each():
    page = (Path(__file__).parents[2] / "docs" / "trust.md").read_text("utf-8")
    table = page.partition("## Dishonest hosts")[2].partition("\n## ")[0]
    assert set(re.findall(r"^\| ([^|]+?) \|", table, re.MULTILINE)[1:]) == set(ROWS)
    assert f"in {len(ROWS)} variations" in table


@pytest.fixture
def game():
    return Hosted("2d10", extra_dice=False, inspiration=False)


def three_rolls(game):
    """Records 6, 7 and 8, with a receipt after the first and after the last."""
    game.do("rogue", "roll", faces=[1, 2])
    early = game.receipt()
    game.do("fighter", "roll", faces=[3, 4])
    game.do("ranger", "roll", faces=[5, 6])
    return [early, game.receipt()]


@row("Edits the log so that it breaks the rules")
def test_a_changed_face(game):
    """Changes a face, and nothing else."""
    game.do("rogue", "roll", dc=10)
    a, b = event_of(game.records[-1], e.DiceThrown).faces
    forged = changed(game.records, 6, e.DiceThrown, faces=(a % 10 + 1, b))
    assert faults(audit(rehashed(forged))) == [(6, "wrong-events")]


@row("Rewrites or cuts the log within the rules")
def test_a_face_changed_with_care(game):
    """Changes a typed or host face, and all that follows from it."""
    game.do("rogue", "roll", dc=10, faces=[9, 8])
    receipt = game.receipt()
    game.rewind(5)
    game.do("rogue", "roll", dc=10, faces=[1, 2])
    assert game.audit().ok
    assert faults(game.audit(receipts=[receipt])) == [(1, "rewritten")]


@row("Falsifies a witnessed throw")
def test_a_witnessed_face(game):
    """Changes a witnessed face, and all that follows from it."""
    record = game.witnessed("rogue", "roll", dc=10)
    other = Hosted("2d10", extra_dice=False, inspiration=False)
    other.do("rogue", "roll", dc=10, faces=[10, 9])
    wanted = other.records[-1]
    events = (
        event_of(record, e.ThrowWitnessed),
        evolve(event_of(wanted, e.DiceThrown), grade="witnessed"),
        event_of(wanted, e.RollSettled),
    )
    forged = replaced(game.records, 7, events=events)
    assert faults(audit(rehashed(forged))) == [(7, "wrong-events")]
    with pytest.raises(Dispute, match=r"shows \[10, 9\], but its secret and nonce give"):
        game.witness.see(forged[-1])


@row("Falsifies a witnessed throw")
def test_another_secret(game):
    """Shows another secret than it committed to."""
    game.witnessed("rogue", "roll")
    forged = changed(game.records, 7, e.ThrowWitnessed, secret=b"\7" * 32)
    assert faults(audit(rehashed(forged))) == [(7, "against-rules")]
    with pytest.raises(Dispute, match="not those committed to"):
        game.witness.see(forged[-1])


def stopping_early(patched):
    """Make the host's dice explode only once."""
    patched.setitem(
        rolling._STEPS,
        "explode",
        lambda step, *rest: rolling._explode(step._replace(kind="explode-once"), *rest),
    )


@row("Falsifies a witnessed throw")
@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("cheat", ["stops", "changes"])
def test_a_formula_not_thrown_to_its_end(game, monkeypatch, hidden, cheat):
    """Stops a formula's dice from exploding, or changes the formula."""
    game.do("gm", "dice", formula="40d2!", witness="rogue", hidden=hidden)
    nonce = game.witness.see(game.records[-1])
    with monkeypatch.context() as dishonest:
        if cheat == "stops":
            stopping_early(dishonest)
        else:
            dishonest.setattr(plain, "_parsed", lambda text, dialect: parse("40d2!=1"))
        game.table.send(nonce)
        if hidden:
            game.do("gm", "reveal")
    plain._worked.cache_clear()
    with pytest.raises(Dispute, match="its secret and nonce give"):
        game.witness.see(game.records[-1])
    assert faults(game.audit()) == [(game.seq, "against-rules" if hidden else "wrong-events")]


@row("Picks unwitnessed dice")
def test_loaded_dice_cannot_be_seen(game):
    """Picks its own dice before it writes them down."""
    game.do("rogue", "roll", faces=[10, 9])
    forged = changed(changed(game.records, 6, Roll, faces=None), 6, e.DiceThrown, grade="host")
    found = audit(rehashed(forged))
    assert (found.ok, found.throws["host"], found.throws["witnessed"]) == (True, 1, 0)


@row("Corrects or repeats a throw that it has seen")
def test_an_amended_dc(game):
    """Moves the DC after the throw, with `amend`."""
    game.do("rogue", "roll", dc=10, faces=[5, 6])
    game.do("gm", "amend", roll=1, dc=12, reason="it is raining")
    found = game.audit()
    assert (found.ok, notices(found)) == (True, [(7, "amend")])
    assert found.notices[-1].message == (
        "gm changed roll 1's DC from 10 to 12: “it is raining”. Dice already seen: 5, 6. "
        "Its outcome went from success to failure."
    )


@row("Rewrites or cuts the log within the rules")
def test_a_rewritten_dc(game):
    """Moves an open DC by rewriting the call."""
    game.do("gm", "call", seat="rogue", dc=10)
    game.witnessed("rogue", "throw")
    honest, receipt = game.records, game.receipt()
    forged = changed(honest, 6, Call, dc=30)
    forged = changed(forged, 6, e.RollCalled, terms=evolve(honest[5].events[0].terms, dc=30))
    assert faults(audit(rehashed(forged))) == [(8, "wrong-events")]
    forged = changed(forged, 8, e.RollSettled, **reading_at(30, honest[7]))
    assert audit(rehashed(forged)).ok
    assert faults(audit(rehashed(forged), receipts=[receipt])) == [(1, "rewritten")]
    assert faults(audit(rehashed(forged), notes=game.witness.notes)) == [(1, "rewritten")]


def reading_at(dc, record):
    other = Hosted("2d10", extra_dice=False, inspiration=False)
    other.do("rogue", "roll", dc=dc, faces=list(event_of(record, e.DiceThrown).faces))
    return {"degree": other.table.state.last.degree, "outcome": other.table.state.last.outcome}


@row("Lies about a secret")
def test_a_moved_secret(game):
    """Reveals another DC or other faces than it sealed."""
    game.do("gm", "roll", hidden=True, hidden_dc=10, faces=[5, 6])
    game.do("gm", "reveal")
    assert game.audit().ok
    for kind, fields in ((e.DcRevealed, {"dc": 12}), (e.DiceRevealed, {"faces": (6, 5)})):
        found = audit(rehashed(changed(game.records, 7, kind, **fields)))
        assert faults(found) == [(7, "against-rules")]
        assert "not what was sealed" in found.findings[0].message


@row("Lies about a secret")
def test_a_false_seal(game):
    """Seals other faces than a hidden, witnessed throw gave."""
    game.witnessed("gm", "roll", hidden=True)
    game.do("gm", "reveal")
    salt = event_of(game.records[7], e.DiceRevealed).salt
    seal = proofs.seal(game.table.state.table, salt, proofs.faces_content((10, 9)))
    forged = changed(game.records, 7, e.DiceSealed, seal=seal)
    forged = changed(forged, 8, e.DiceRevealed, faces=(10, 9))
    found = audit(rehashed(forged))
    assert faults(found) == [(8, "against-rules")]
    assert "do not follow from the secret and the nonce" in found.findings[0].message
    with pytest.raises(Dispute, match="but its secret and nonce give"):
        game.witness.see(forged[-1])


@row("Lies about a secret")
@pytest.mark.parametrize("secret", [{"hidden_dc": 12}, {"hidden": True, "dc": 12}])
@pytest.mark.parametrize("undone", [False, True])
def test_a_false_verdict(game, monkeypatch, secret, undone):
    """Gives a false verdict."""
    game.do("gm", "roll", kind="attack", faces=[6, 7], **secret)
    with monkeypatch.context() as dishonest:
        miss = e.VerdictGiven(roll=1, outcome="miss", good=False)
        dishonest.setattr(LiveHost, "verdict", lambda *_: miss)
        game.do("gm", "verdict")
    assert game.audit().ok and (7, "unchecked-verdict") in notices(game.audit())
    if undone:
        game.do("gm", "undo", reason="slip")
    else:  # it is a miss now, but it was none when that was said
        game.do("gm", "amend", roll=1, modifier=-5, reason="cover")
    game.do("gm", "reveal")
    (finding,) = game.audit().findings
    assert (finding.seq, finding.code, finding.records) == (9, "false-verdict", (7,))
    assert "verdict of a miss" in finding.message and "it was a hit" in finding.message


@row("Lies about a secret")
def test_a_hidden_check_that_is_misread(game, monkeypatch):
    """Breaks the rules on the hidden clock."""
    with monkeypatch.context() as dishonest:
        dishonest.setattr(clock, "meets", lambda *_, **__: True)
        game.do("gm", "tick", hidden=True, faces=[3])
    assert game.audit().ok and notices(game.audit()) == [(6, "unchecked-clock")]
    game.do("gm", "reveal", clock=True)
    assert faults(game.audit()) == [(7, "false-clock")]


@row("Lies about a secret")
def test_another_hidden_move(game):
    """Reveals another move on the clock than it sealed."""
    game.do("gm", "timer", name="patrol", turns=3, hidden=True)
    game.do("gm", "reveal", clock=True)
    secret = evolve(event_of(game.records[-1], e.ClockRevealed).secret, timers=(("patrol", 1),))
    forged = changed(game.records, 7, e.ClockRevealed, secret=secret)
    assert faults(audit(rehashed(forged))) == [(7, "against-rules")]


@row("Never reveals a secret")
def test_a_secret_kept_for_ever(game):
    """Never reveals a secret, or says that it is lost."""
    game.do("gm", "call", seat="rogue", hidden_dc=10)
    game.do("rogue", "throw")
    assert notices(game.audit()) == [(6, "unrevealed")]
    del game.store._secrets[game.table.state.last.terms.dc_seal]
    game.do("gm", "reveal")
    assert (game.audit().ok, notices(game.audit())) == (True, [(8, "secret-lost")])


@row("Edits the log so that it breaks the rules")
@pytest.mark.parametrize("order", [(0, 2), (0, 2, 1), (0, 0, 1, 2)], ids=str)
def test_records_out_of_place(game, order):
    """Drops, reorders or inserts a record that others depend on, and re-hashes."""
    three_rolls(game)
    forged = game.records[:5] + [game.records[5 + n] for n in order]
    assert faults(audit(rehashed(forged))) == [(7, "wrong-events")]


@row("Rewrites or cuts the log within the rules")
@pytest.mark.parametrize("texts", ["b", "ba", "axb"])
def test_records_out_of_place_in_a_legal_game(game, texts):
    """Drops, reorders or inserts a record so that the game stays legal."""
    receipts = [game.receipt()]
    for text in "abcd":
        game.do("rogue", "note", text=text)
        receipts += [game.receipt()] * (text in "bd")
    a, b, *rest = game.records[5:]
    x = changed(changed([a], 1, type(a.command), text="x"), 1, e.NoteWritten, text="x")[0]
    forged = game.records[:5] + [{"a": a, "b": b, "x": x}[text] for text in texts] + rest
    assert audit(rehashed(forged)).ok
    finding = audit(rehashed(forged), receipts=receipts).findings[0]
    assert (finding.code, finding.records) == ("rewritten", (6, 7))
    assert "unchanged up to record 5, and the change starts in one of records 6 to 7" in (
        finding.message
    )


@row("Rewrites or cuts the log within the rules")
def test_a_cut_tail(game):
    """Cuts the tail."""
    receipts = three_rolls(game)
    game.witnessed("rogue", "roll")
    cut = rehashed(game.records[:6])
    assert audit(cut).ok
    found = audit(cut, receipts=receipts)
    assert (faults(found), found.findings[0].records, found.pinned) == ([(7, "cut")], (7, 8), 6)
    loose = audit(cut, notes=game.witness.notes)
    assert (loose.ok, notices(loose), loose.notices[-1].records) == (
        True,
        [(7, "older-copy")],
        (7, 9),
    )
    game.rewind(6)
    found = together(game.evidence())
    assert (faults(found), found.findings[0].records) == ([(7, "cut")], (7, 9))


@row("Rewrites or cuts the log within the rules")
def test_a_change_after_the_last_receipt_cannot_be_seen(game):
    """Rewrites or cuts only what came after the last receipt and note."""
    early, _ = three_rolls(game)
    game.rewind(6)
    game.do("fighter", "roll", faces=[10, 9])
    found = game.audit(receipts=[early])
    assert (found.ok, found.pinned, found.records) == (True, 6, 7)


@row("Swaps, invents or reuses a nonce")
def test_a_swapped_nonce(game):
    """Swaps the witness's nonce."""
    game.do("rogue", "roll", witness="rogue")
    sent = game.witness.see(game.records[-1])
    record = game.table.send(evolve(sent, nonce=b"\7" * 32))
    with pytest.raises(Dispute, match="a nonce that this witness did not send"):
        game.witness.see(record)
    assert (game.audit().ok, game.audit().confirmed) == (True, frozenset())
    assert faults(game.audit(notes=game.witness.notes)) == [(7, "other-nonce")]


@row("Swaps, invents or reuses a nonce")
def test_an_invented_nonce(game):
    """Invents a nonce, and never asks the witness."""
    game.witnessed("rogue", "roll")
    game.do("gm", "roll", witness="rogue")
    record = game.table.send(Nonce(by="rogue", nonce=b"\7" * 32))
    with pytest.raises(Dispute, match="a nonce that this witness did not send"):
        game.witness.see(record)
    found = game.audit(notes=game.witness.notes)
    assert (found.confirmed, notices(found)) == ({6}, [(9, "unnoted-nonce")])


@row("Falsifies a witnessed throw")
def test_a_commitment_made_after_the_nonce(game):
    """Commits anew once it knows the nonce."""
    game.do("rogue", "roll", witness="rogue")
    sent = game.witness.see(game.records[-1])
    game.rewind(5)
    game.do("rogue", "roll", witness="rogue")
    with pytest.raises(Dispute, match="not those committed to in record 6"):
        game.witness.see(game.table.send(sent))
    found = game.audit(notes=game.witness.notes)
    assert (faults(found), found.confirmed) == ([(1, "rewritten")], frozenset())


@row("Swaps, invents or reuses a nonce")
def test_a_nonce_used_twice(game):
    """Uses a nonce that it already knows."""
    known = game.witnessed("rogue", "roll").command.nonce
    game.do("rogue", "roll", witness="rogue")
    game.table.send(Nonce(by="rogue", nonce=known))
    assert notices(game.audit()) == [(9, "reused-nonce")]


@row("Witnesses itself from a second seat")
def test_a_witness_in_league_with_the_host_cannot_be_seen(game):
    """Is its own witness, from a second seat."""
    game.do("crony", "join")
    game.do("gm", "roll", witness="crony")
    game.do("crony", "nonce", nonce="07" * 32)
    found = game.audit(notes=game.witness.notes)
    assert (found.ok, notices(found), found.confirmed) == (True, [], frozenset())


@row("Corrects or repeats a throw that it has seen")
def test_a_second_throw_after_an_abandonment(game):
    """Abandons a throw whose dice it has seen, and throws again."""
    game.do("rogue", "roll", witness="rogue")
    game.witness.see(game.records[-1])
    game.do("gm", "abandon", reason="no answer")
    assert notices(game.audit()) == [(7, "abandoned")]
    found = game.audit(notes=game.witness.notes)
    assert notices(found) == [(7, "abandoned"), (7, "abandoned-after-nonce")]
    assert (found.ok, found.throws["witnessed"], found.throws["seeded"]) == (True, 0, 1)


@row("Holds a nonce back and plays on")
def test_a_move_made_with_the_dice_in_sight():
    """Holds a nonce back, and plays on what it has seen."""
    game = Hosted()
    game.do("gm", "adjust", weal=0, reason="carried over")
    game.do("gm", "turn", of="ogre")
    game.do("rogue", "roll", dc=10, witness="rogue")
    nonce = game.witness.see(game.records[-1])
    game.do("gm", "timer", name="torch", turns=6)
    game.do("gm", "spend", option="shift")
    game.table.send(nonce)
    found = game.audit(notes=game.witness.notes)
    assert (found.ok, notices(found)) == (True, [(6, "adjust"), (10, "while-pending")])


@row("Corrects or repeats a throw that it has seen")
@pytest.mark.parametrize("way", ["undo", "cancel"])
def test_a_second_throw_after_an_undo(way):
    """Undoes or cancels a throw, and throws again."""
    game = Hosted()
    game.do("gm", "call", seat="rogue", dc=10, favorable=True)
    first = event_of(game.witnessed("rogue", "throw"), e.DiceThrown)
    game.do("gm", way, reason="a slip")
    game.witnessed("rogue", "throw" if way == "undo" else "roll")
    found = game.audit(notes=game.witness.notes)
    assert (found.ok, notices(found), found.notices[-1].dice) == (True, [(9, way)], (first,))
    assert found.notices[-1].message.endswith("Dice already seen: {}, {}.".format(*first.faces))


@row("Changes its key")
def test_a_swapped_key(game):
    """Swaps its key, to disown a receipt."""
    receipt = three_rolls(game)[-1]
    forged = changed(game.records, 5, DeclareKey, key=b"\7" * 32)
    forged = rehashed(changed(forged, 5, e.KeyDeclared, key=b"\7" * 32))
    assert audit(forged).ok
    assert faults(audit(forged, receipts=[receipt])) == [(8, "other-key")]


@row("Changes its key")
def test_a_new_key_leaves_old_receipts_good(game):
    """Declares a new key in the open."""
    receipts = three_rolls(game)
    game.store.put_secret(b"key", b"\7" * 32)
    game.do("gm", "declare-key", key=host_key(game.store).hex())
    found = game.audit(receipts=[*receipts, game.receipt()])
    assert (found.ok, found.pinned, notices(found)) == (True, 9, [(9, "key-changed")])


@row("Rewrites or cuts the log within the rules")
def test_another_table(game):
    """Writes the whole game anew, as another table."""
    receipt = three_rolls(game)[-1]
    forged = rehashed(changed(game.records, 1, e.TableStarted, table=b"\7" * 16))
    assert audit(forged).ok
    assert faults(audit(forged, receipts=[receipt])) == [(1, "other-table")]


@row("Shows players different games")
def test_two_histories(game):
    """Keeps two histories, and shows each player one."""
    shared, first = three_rolls(game)
    game.rewind(7)
    game.do("ranger", "roll", faces=[10, 9])
    second = game.receipt()
    assert game.audit(receipts=[shared, second]).ok
    found = game.audit(receipts=[shared, first, second])
    assert faults(found) == [(7, "rewritten"), (8, "two-histories")]


@row("Shows players different games")
def test_two_evidence_files_that_fork(game):
    """Shows two players different games."""
    game.do("ranger", "roll", faces=[1, 2])
    first = game.evidence()
    game.rewind(5)
    game.do("ranger", "roll", faces=[10, 9])
    fighter = partial(Witness, "fighter", game.table.state.table)
    assert faults(together(first, game.evidence(fighter(), "fighter"))) == [(6, "two-histories")]
    found = together(first, game.evidence(fighter(), "fighter", signed=False))
    assert (found.ok, notices(found)) == (True, [(6, "copies-differ")])


@row("Rewrites or cuts the log within the rules")
def test_the_hosts_own_report(game):
    """Rewrites a roll, and serves a report that passes it."""
    game.do("rogue", "roll", dc=10, faces=[9, 8])
    game.witness.keep_receipt(game.receipt())
    game.rewind(5)
    game.do("rogue", "roll", dc=10, faces=[1, 2])
    page = dispute_report(game.store.read, roll=1, by_host=True)
    assert ("✓" in page, "all of it is the host's word" in page) == (False, True)
    assert faults(together(game.evidence())) == [(1, "rewritten"), (6, "two-histories")]


@row("Swaps, invents or reuses a nonce")
def test_a_witness_who_was_never_asked(game):
    """Invents every nonce of a player, who then has no notes."""
    game.do("gm", "roll", witness="rogue")
    game.table.send(Nonce(by="rogue", nonce=b"\7" * 32))
    assert notices(together(game.evidence())) == [(7, "unnoted-nonce")]


@row("Swaps, invents or reuses a nonce")
def test_a_device_that_never_was(game):
    """Puts an invented nonce down to another device."""
    game.do("gm", "roll", witness="rogue")
    game.table.send(Nonce(by="rogue", nonce=b"\7" * 32, id=f"web.{'7' * 12}.1"))
    found = together(game.evidence())
    assert (found.confirmed, notices(found)) == (frozenset(), [(7, "notes-elsewhere")])


@row("Picks unwitnessed dice")
def test_a_throw_with_no_witness(game):
    """Leaves out the witness."""
    game.do("gm", "roll")
    game.do("gm", "set-options", options={"require_witness": True})
    game.do("gm", "roll")
    assert notices(game.audit()) == [(8, "unwitnessed")]


@row("Picks unwitnessed dice")
@pytest.mark.parametrize("way", ["set-options", "undo"])
def test_a_witness_waived(game, way):
    """Turns `require_witness` off for one throw."""
    game.do("gm", "set-options", options={"require_witness": True})
    game.do(
        "gm", way, **{"reason": "no"} if way == "undo" else {"options": {"require_witness": False}}
    )
    game.do("gm", "roll")
    assert (7, "witness-waived") in notices(game.audit())


@row("Rewrites or cuts the log within the rules")
def test_an_objection_removed(game):
    """Takes an objection out of the log."""
    game.do("rogue", "roll")
    game.do("rogue", "object", roll=1, text="That was not my roll.")
    game.witness.keep_receipt(game.receipt())
    game.do("gm", "undo", reason="enough")
    assert (7, "objection") in notices(game.audit())
    game.rewind(6)
    assert faults(together(game.evidence())) == [(7, "cut")]


@pytest.fixture
def phone(game, monkeypatch):
    """The rogue's, at a host that takes any signature."""
    monkeypatch.setattr(signatures, "require_good", lambda *_: None)
    return Device("rogue", 1)


@row("Acts in a player's name")
def test_an_unsigned_command(game, phone):
    """Sends a command in a player's name."""
    game.do("rogue", "roll")
    phone.send(game.table, Roll(by="rogue"))
    game.do("rogue", "roll")
    found = game.audit(verify=verify)
    assert [found.sender(seq) for seq in (6, 7, 8)] == ["host", "signed", "host"]
    assert (found.ok, notices(found)) == (True, [(8, "unsigned")])


@row("Acts in a player's name")
def test_a_key_of_the_hosts(game, phone):
    """Makes a second link for a player, and signs with a key of its own."""
    phone.send(game.table, Roll(by="rogue"))
    game.do("gm", "link", seat="rogue")
    Device("rogue", 2).send(game.table, Roll(by="rogue"))
    found = game.audit(verify=verify)
    assert notices(found) == [(7, "second-link"), (8, "new-device")]
    assert found.sender(8) == "unvouched"


@row("Acts in a player's name")
def test_a_first_key_of_the_hosts(game, phone):
    """Signs for a seat before its player has."""
    Device("rogue", 2).send(game.table, Roll(by="rogue"))
    phone.send(game.table, Roll(by="rogue"))
    assert game.table.state.device("rogue", phone.key).standing == "new"
    assert notices(game.audit(verify=verify)) == [(7, "new-device")]


@row("Alters, repeats or delays a signed command")
@pytest.mark.parametrize("change", [{"modifier": -5}, {"by": "fighter"}, {"id": "another"}])
def test_a_changed_command(game, phone, change):
    """Changes a signed command, or gives its signature to another."""
    game.table.send(evolve(phone.sign(game.table, Roll(by="rogue")), **change))
    found = game.audit(verify=verify)
    assert (faults(found), found.sender(6)) == ([(6, "false-signature")], "host")


@row("Alters, repeats or delays a signed command")
def test_a_signed_command_twice(game, phone):
    """Plays a signed command twice."""
    record = phone.send(game.table, Roll(by="rogue"))
    forged = rehashed([*game.records, record])
    assert faults(audit(forged, verify=verify)) == [(7, "repeated-key")]


@row("Alters, repeats or delays a signed command")
def test_a_command_held_back(game, phone):
    """Holds a signed command back, for another roll or moment."""
    game.do("gm", "call", seat="rogue", dc=5)
    held = phone.sign(game.table, Throw(by="rogue"))
    game.do("gm", "cancel", reason="a harder one")
    game.do("gm", "call", seat="rogue", dc=20)
    game.table.send(held)
    assert faults(game.audit(verify=verify)) == [(9, "false-signature")]
    game.rewind(8)
    game.table.send(evolve(held, signature=evolve(held.signature, seen=8)))
    assert faults(game.audit(verify=verify)) == [(9, "false-signature")]


@row("Acts in a player's name")
def test_a_text_withheld(game, phone):
    """Withholds what was signed, and records other terms."""
    signed = phone.sign(game.table, Roll(by="rogue", modifier=5))
    game.table.send(signatures.as_recorded(evolve(signed, modifier=-5), signed))
    found = game.audit(verify=verify)
    assert (found.sender(6), notices(found)) == ("host", [(6, "unsigned")])
