"""Forged records that give the audit no dice to decide with, or more than they should show."""

import hmac

import pytest

from support.hosts import Hosted, audit, changed, event_of, faults, rehashed, replaced
from wealwoe import Note, Roll
from wealwoe import events as e
from wealwoe.trust import proofs


@pytest.fixture
def game():
    return Hosted("d20")


def test_a_throw_with_no_dice_or_too_many(game):
    game.do("rogue", "roll")
    called, _, settled = game.records[-1].events
    for forged in (
        replaced(game.records, 6, events=(called, settled)),
        changed(game.records, 6, e.DiceThrown, sides=(20, 20), faces=(1, 20)),
    ):
        assert faults(audit(rehashed(forged))) == [(6, "wrong-events")]


def test_a_hidden_roll_that_shows_typed_faces(game):
    game.do("gm", "roll", hidden=True, faces=[3])
    found = audit(rehashed(changed(game.records, 6, Roll, faces=(20,))))
    assert faults(found) == [(6, "against-rules")]
    assert "typed faces for a hidden roll" in found.findings[0].message


def test_dice_revealed_for_a_roll_that_hid_only_its_dc(game):
    game.do("gm", "roll", hidden_dc=10)
    game.do("gm", "roll", hidden=True)
    game.do("gm", "reveal", roll=2)
    forged = changed(game.records, 8, e.DiceRevealed, roll=1)
    assert faults(audit(rehashed(forged))) == [(8, "wrong-events")]


def test_a_retry_key_that_is_used_again_names_its_first_record(game):
    game.do("rogue", "note", text="Hm.", id="one")
    game.do("rogue", "note", text="Hm.")
    (finding,) = audit(rehashed(changed(game.records, 7, Note, id="one"))).findings
    assert (finding.seq, "record 6" in finding.message) == (7, True)


def test_notes_are_held_against_every_event_of_a_bad_record(game):
    game.do("rogue", "roll", witness="rogue")
    game.witness.see(game.records[-1])
    game.do("gm", "abandon", reason="silent")
    total = event_of(game.records[-1], e.RollSettled).total
    forged = changed(game.records, 7, e.RollSettled, total=total + 1)
    found = audit(rehashed(forged), notes=game.witness.notes)
    assert (faults(found), found.notices[-1].code) == (
        [(7, "wrong-events")],
        "abandoned-after-nonce",
    )


def test_a_value_past_the_last_whole_round_of_faces_is_drawn_again(monkeypatch):
    first_rejected = 2**32 - 6  # 2**32 leaves 6 when divided by 10
    values, attempts = iter([first_rejected, 2**32 - 1, first_rejected - 1]), []

    def digest(key, message, name):
        attempts.append(int.from_bytes(message[-4:]))
        return next(values).to_bytes(4) + bytes(28)

    monkeypatch.setattr(hmac, "digest", digest)
    assert (proofs.derive_faces(b"key", b"", [10]), attempts) == ((10,), [0, 1, 2])
