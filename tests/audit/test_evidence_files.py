"""Evidence files: read as they are saved, audited together, and fair to the host."""

import json
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

from support.commandline import wealwoe
from support.hosts import Hosted, faults, framed, notices, together
from wealwoe import Nonce, Witness
from wealwoe.auditing.story import roll_story
from wealwoe.auditing.verdict import dice_badge, verdict_of
from wealwoe.log.json_lines import record_to_line
from wealwoe.trust.evidence import BadEvidence
from wealwoe.trust.evidence_file import evidence_text, read_evidence
from wealwoe_adapters.receipts import host_key


@pytest.fixture
def game():
    game = Hosted("2d10", extra_dice=False, inspiration=False)
    game.witnessed("rogue", "roll", dc=10)
    return game


def edited(text, **keys):
    return json.dumps(json.loads(text) | keys)


def test_one_file_proves_a_roll(game):
    found, story = together(game.evidence()), roll_story(game.records, 1)
    assert (found.ok, notices(found), found.pinned, found.confirmed) == (True, [], 7, {6})
    verdict = verdict_of(found, story)
    assert (verdict.tone, verdict.headline) == ("good", "Roll 1 followed the rules")
    assert verdict.lines[0].startswith("The dice are proven")
    assert {dice_badge(die, found) for die in story.dice} == {(True, "Proven")}
    bare = together(framed(game.store.read()))
    assert {dice_badge(die, bare) for die in story.dice} == {(False, "Witnessed, unconfirmed")}


def test_a_file_is_as_of_its_receipt_whatever_happened_while_it_was_saved(game):
    held = game.witness.notes
    game.witnessed("rogue", "roll")
    game.witness.keep_receipt(game.receipt())
    game.witnessed("rogue", "roll")
    log = framed(game.store.read())
    game.witnessed("rogue", "roll")
    found = together(evidence_text(log, game.witness.notes, seat="rogue", count=9, held=held))
    assert (found.ok, notices(found), found.records, found.pinned) == (True, [], 9, 9)
    assert found.confirmed == {6, 8}


def test_files_from_different_moments_are_audited_as_the_longest(game):
    early = game.evidence()
    game.witnessed("rogue", "roll")
    late = game.evidence(Witness("fighter", game.table.state.table), "fighter")
    for found in (together(early, late), together(late, early)):
        assert (found.ok, notices(found), found.records, found.confirmed) == (True, [], 9, {6})


def test_loose_notes_and_a_log_from_different_moments_accuse_nobody(game):
    game.witness.keep_receipt(game.receipt())
    old_log, old_notes = framed(game.store.read()), "".join(game.lines)
    game.witnessed("rogue", "roll")
    found = together(old_log, "".join(game.lines))
    assert (found.ok, notices(found)) == (True, [(8, "older-copy")])
    assert "may just be older" in found.notices[-1].message
    assert "To tell, save an evidence file" in found.notices[-1].message
    found = together(framed(game.store.read()), old_notes)
    assert (found.ok, notices(found)) == (True, [(9, "older-notes")])
    assert notices(together(old_log, game.evidence())) == [(8, "older-copy")]


def test_another_devices_throws_are_put_down_to_it(game):
    game.do("rogue", "roll", witness="rogue")
    game.table.send(Nonce(by="rogue", nonce=b"\7" * 32, id=f"web.{'a' * 12}.1"))
    text = game.evidence()
    assert notices(together(edited(text, device="b" * 12))) == [(9, "notes-elsewhere")]
    assert notices(together(edited(text, device="a" * 12))) == [(9, "unnoted-nonce")]
    cleared = edited(text, device="a" * 12, partial=True)
    assert notices(together(cleared)) == [(9, "notes-elsewhere")]


@pytest.mark.parametrize("own_key", [False, True])
def test_a_player_who_forges_an_ending_proves_nothing_against_the_host(game, own_key):
    game.do("fighter", "roll", faces=[1, 2])
    honest = game.evidence()
    game.rewind(7)
    if own_key:
        game.store.put_secret(b"key", b"\7" * 32)
        game.do("gm", "declare-key", key=host_key(game.store).hex())
    game.do("fighter", "roll", faces=[10, 9])
    forged = game.evidence(Witness("fighter", game.table.state.table), "fighter", signed=own_key)
    found = together(forged, honest)
    assert (found.ok, (8, "copies-differ") in notices(found)) == (True, True)
    assert "The host signed only 2" in found.notices[-1].message


def test_a_bare_log_is_held_against_a_files_receipt(game):
    text = game.evidence()
    game.rewind(5)
    game.do("rogue", "roll", faces=[1, 2])
    assert faults(together(framed(game.store.read()), text)) == [(6, "rewritten")]


def test_damage_in_one_file_is_named_and_spoils_no_other(game):
    text = game.evidence()
    log = bytearray(b64decode(json.loads(text)["log"]))
    log[-40] ^= 1
    found = together(edited(text, log=b64encode(log).decode()), text)
    assert (faults(found), found.checked) == ([(7, "damaged")], 7)
    assert found.findings[0].message.startswith("In 1: ")


def test_two_games_are_not_audited_together(game):
    other = Hosted()
    other.table = type(other.table).start(gm="gm", store=(store := type(other.store)()))
    with pytest.raises(BadEvidence, match="different games: 1 is of table"):
        together(game.evidence(), framed(store.read()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_kind_of_file_is_read_however_it_was_saved(game, encoding):
    evidence = json.dumps(json.loads(game.evidence()), indent=2, sort_keys=True)
    lines = "".join(f"{record_to_line(record)}\n" for record in game.records)
    chat = f"gm: here you are\n{game.receipt()}\n"
    for files in ([evidence], [lines, "".join(game.lines)], [chat, lines]):
        found = together(*(text.replace("\n", "\r\n").encode(encoding) for text in files))
        assert (found.ok, found.pinned) == (True, 7)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-50], "cut short or damaged"),
        (lambda text: edited(text, evidence=2), "format 2. Read it with a newer version"),
        (lambda text: edited(text, evidence="1"), "`evidence` must be its format's number"),
        (lambda text: edited(text, notes=None), "`notes` must be a list"),
        (lambda text: edited(text, log="?"), "not base64"),
        (lambda text: edited(text, log=json.loads(text)["log"][:-8]), "stops inside a record"),
    ],
)
def test_a_broken_file_is_an_error_and_no_finding(game, spoil, cause):
    with pytest.raises(BadEvidence, match=f"^ann.json: .*{cause}"):
        read_evidence(spoil(game.evidence()).encode(), "ann.json")


def test_the_command_takes_evidence_files(game, tmp_path):
    (early := tmp_path / "early.json").write_text(game.evidence())
    game.witnessed("rogue", "roll")
    (late := tmp_path / "late.json").write_text(game.evidence())
    (log := tmp_path / "game.wwlog").write_bytes(framed(game.store.read()))
    for files in ([late], [early, late], [log, late], [log, "--notes", late]):
        shown = json.loads(wealwoe("audit", *files, "--json").stdout)
        assert (shown["ok"], shown["records"], shown["confirmed"]) == (True, 9, 2)
    assert (
        wealwoe("audit", early, "--roll", 1, "--html", page := tmp_path / "1.html").exit_code == 0
    )
    assert "The dice are proven" in page.read_text("utf-8")
    assert wealwoe("replay", late).stdout == wealwoe("replay", log).stdout


def test_a_file_of_format_1_stays_readable():
    found = together((Path(__file__).parents[1] / "formats" / "evidence-1.json").read_bytes())
    assert (found.ok, found.pinned, found.confirmed) == (True, 8, {6})
