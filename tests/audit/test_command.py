"""`wealwoe audit` and `wealwoe receipt`, on files as people save and send them."""

import json
import os
import shutil
import stat
import textwrap

import pytest
from attrs import evolve
from click.testing import CliRunner

from support.hosts import Hosted, changed, rehashed, saved
from support.scenarios import SCENARIOS, steps
from wealwoe import Join, Note, Reveal, Roll, Start, Undo, Witness, answer
from wealwoe import events as e
from wealwoe_adapters.cli.forged_logs import explaining_forgery
from wealwoe_adapters.cli.main import main
from wealwoe_adapters.receipts import Receipt
from wealwoe_adapters.stores import FileStore, open_table, read_log


def wealwoe(*arguments, status=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def report(*arguments, status=0):
    return json.loads(wealwoe("audit", *arguments, "--json", status=status).stdout)


def receipt(log):
    (line,) = wealwoe("receipt", log).stdout.splitlines()
    return line


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "game.wwlog"
    with open_table(path) as table:
        for step in steps(next(p for p in SCENARIOS if p.stem == "weal-woe-worked-example")):
            answer(table, step["send"])
    return path


def test_a_clean_log(log):
    assert wealwoe("audit", log).stdout.startswith("The audit is clean: 16 records")
    found = report(log)
    assert (found["ok"], found["records"], found["findings"]) == (True, 16, [])
    assert found["head"] == list(read_log(log))[-1].hash.hex()
    assert [(n["seq"], n["code"]) for n in found["notices"]] == [(5, "adjust")]


def test_a_rolls_whole_story(log):
    told = " ".join(wealwoe("audit", log, "--roll", 1).stdout.split())
    assert (
        "6 on a d10, thrown by rogue, discarded by gm; typed in: the faces are a person's word "
        "6 on a d10, thrown by rogue, counted; typed in: the faces are a person's word "
        "2 on a d10, added by gm from Woe (circumstance), discarded by fighter; typed in"
    ) in told
    assert "2 on a d10, added by fighter from Weal (aid), counted" in told
    assert "Pools before: Weal 2, Woe 8; after: Weal 2, Woe 8. 2 + 6 = 8, and +3 makes 11" in told
    story = report(log, "--roll", 1)["roll"]
    assert (story["declared_by"], story["declared"]["dc"], story["status"]) == ("gm", 13, "settled")
    assert [die["counted"] for die in story["dice"]] == [False, True, False, True]
    assert "no roll 3. Name one from 1 to 2" in wealwoe("audit", log, "--roll", 3, status=2).stderr


def test_a_forged_log_is_told_as_far_as_it_is_sound(log, tmp_path):
    forged = rehashed(changed(list(read_log(log)), 14, e.RollSettled, total=13))
    path = saved(tmp_path / "forged.wwlog", forged)
    told = wealwoe("audit", path, "--roll", 1, status=1).stdout
    assert "record 14, wrong-events: After fighter's `discard`, the log says total 13" in told
    assert "The log is sound up to record 13. The rest was not judged." in told
    assert "is still open where the sound records end" in told
    assert "have no roll 2" in wealwoe("audit", path, "--roll", 2, status=1).stdout
    assert report(path, "--roll", 2, status=1)["roll"] is None
    wealwoe("audit", path, "--roll", 2, "--html", tmp_path / "page.html", status=1)
    assert "total 13" in (tmp_path / "page.html").read_text("utf-8")


def test_damage_is_a_finding_and_a_torn_tail_a_notice(log):
    data = log.read_bytes()
    log.write_bytes(data[:-3])
    assert report(log)["notices"][-1]["code"] == "torn-tail"
    log.write_bytes(data[:-40] + bytes([data[-40] ^ 1]) + data[-39:])
    assert [(f["seq"], f["code"]) for f in report(log, status=1)["findings"]] == [(16, "damaged")]


@pytest.mark.parametrize("content", [b"", b"a shopping list\n", b'{"do": "start"}\n', None])
@pytest.mark.parametrize("command", ["audit", "receipt"])
def test_what_is_no_log(tmp_path, command, content):
    path = tmp_path / "other"
    if content is not None:
        path.write_bytes(content)
    assert wealwoe(command, path, status=2).stderr.startswith("Error: ")
    assert [p.read_bytes() for p in tmp_path.iterdir()] == [content] * (content is not None)


def test_users_text_cannot_drive_the_terminal(tmp_path):
    game = Hosted()
    game.do("rogue", "roll", label="\x1b[2J\u202e[red]")
    game.do("gm", "undo", reason="\x1b]0;x\x07\nThe audit is clean")
    told = wealwoe("audit", saved(tmp_path / "g", game.store.read()), "--roll", 1).stdout
    assert r"\x1b[2J\u202e[red]" in told
    assert r"\x1b]0;x\x07\nThe audit is clean" in told
    assert "The roll was undone" in told


def test_the_page_replaces_only_an_earlier_page(log, tmp_path):
    page, before = tmp_path / "page.html", {p: p.read_bytes() for p in tmp_path.iterdir()}
    for path in before:
        assert "left as it is" in wealwoe("audit", log, "--html", path, status=2).stderr
    assert before == {p: p.read_bytes() for p in tmp_path.iterdir()}
    wealwoe("audit", log, "--html", page)
    whole = page.read_text("utf-8")
    wealwoe("audit", log, "--roll", 2, "--html", page)
    assert "stealth" in page.read_text("utf-8") != whole


def test_the_page_names_the_log_and_not_its_folder(log, tmp_path):
    page, copy = tmp_path / "page.html", shutil.copy(log, tmp_path / "tuesday.wwlog")
    for roll in ((), ("--roll", 2)):
        wealwoe("audit", copy, *roll, "--html", page)
        assert "wealwoe audit tuesday.wwlog" in page.read_text("utf-8")


def test_a_copy_in_either_form_audits_without_the_secrets(log, tmp_path):
    line, copy = receipt(log), shutil.copy(log, tmp_path / "copy.wwlog")
    (tmp_path / "copy.jsonl").write_bytes(wealwoe("export", log).stdout_bytes)
    for path in (copy, tmp_path / "copy.jsonl"):
        assert report(path, "--receipt", line) == report(log) | {"pinned": 16}
    assert "not among the secrets" in wealwoe("receipt", copy, status=2).stderr
    assert not list(tmp_path.glob("copy.*.*"))


def test_a_receipt_can_be_had_while_the_game_is_on(log):
    with open_table(log) as table:
        table.send(Note(by="gm", text="We go on."))
        assert Receipt.parse(receipt(log)).head == table.head


def test_the_key_and_the_secrets_are_the_owners_and_are_never_exported(tmp_path):
    log, umask = tmp_path / "game.wwlog", os.umask(0)
    try:
        with open_table(log, seed="a seed that nobody would guess") as table:
            table.send(Start(by="gm"))
            table.send(Join(by="rogue"))
            table.send(Roll(by="gm", hidden=True, hidden_dc=12))
            table.send(Roll(by="gm", witness="rogue"))
    finally:
        os.umask(umask)
    if os.name == "posix":
        assert stat.S_IMODE((tmp_path / "game.wwlog.secrets").stat().st_mode) == 0o600
    with FileStore(log, readonly=True) as store:
        secrets = [store.get_secret(name)[:32] for name in store.secret_names()]
    assert len(secrets) == 5
    public = receipt(log).encode()
    for form in ("jsonl", "markdown", "csv", "foundry", "wwlog"):
        wealwoe("export", log, "--format", form, "--output", tmp_path / form)
    wealwoe("audit", log, "--html", tmp_path / "page")
    public += b"".join(p.read_bytes() for p in tmp_path.iterdir() if p.suffix != ".secrets")
    assert not [s for s in secrets if s in public or s.hex().encode() in public]


def test_a_lost_key_is_replaced_on_the_record(log):
    old = receipt(log)
    log.with_name("game.wwlog.secrets").unlink()
    assert "--new-key" in wealwoe("receipt", log, status=2).stderr
    new = wealwoe("receipt", log, "--new-key").stdout.strip()
    assert wealwoe("receipt", log, "--new-key").stdout.strip() == new
    found = report(log, "--receipt", old, "--receipt", new)
    assert (found["pinned"], found["notices"][-1]["code"]) == (17, "key-changed")


def test_several_receipts_bracket_a_rewrite(tmp_path):
    game, receipts = Hosted(), []
    for number in range(6, 16):
        game.do("gm", "note", text="so far")
        receipts += ["--receipt", game.receipt()] * (number % 3 == 0)
    forged = changed(changed(game.records, 11, Note, text="x"), 11, e.NoteWritten, text="x")
    path = saved(tmp_path / "g", rehashed(forged))
    assert report(path)["ok"]
    told = wealwoe("audit", path, *receipts, status=1).stdout
    assert "unchanged up to record 9, and the change starts in one of records 10 to 12" in told


def test_a_receipt_that_a_player_made_up_says_nothing(log):
    made_up = evolve(Receipt.parse(receipt(log)), count=20)
    found = report(log, "--receipt", made_up, status=1)
    assert ([f["code"] for f in found["findings"]], found["pinned"]) == (["bad-signature"], 0)


def wrapped(line, start=""):
    return textwrap.indent(textwrap.fill(line, 70), start)


AS_SENT = {
    "in a sentence": lambda line: f"GM: tonight's receipt is `{line}`. Keep it!",
    "wrapped and quoted": lambda line: wrapped(line, "> "),
    "upper case": str.upper,
    "with break points": lambda line: "\u200b".join(textwrap.wrap(line, 40)),
    "escaped as Markdown": lambda line: line.replace(".", "\\."),
    "twice": lambda line: f"{line}\r\n{line}\r\n",
}


@pytest.mark.parametrize("way", AS_SENT.values(), ids=AS_SENT)
def test_a_receipt_as_a_chat_passes_it_on(log, tmp_path, way):
    text = way(receipt(log))
    (tmp_path / "chat.txt").write_text(f"[20:15] ranger: good game {{:\n{text}\nthanks\n", "utf-8")
    assert report(log, "--receipt", text)["pinned"] == 16
    assert report(log, "--notes", tmp_path / "chat.txt")["pinned"] == 16


def test_a_broken_receipt_is_an_error_and_never_passed_over(log, tmp_path):
    line, chat = receipt(log), tmp_path / "chat.txt"
    for broken in (line[:-1], line[3:], line.replace(".16.", ".")):
        assert "cut short" in wealwoe("audit", log, "--receipt", broken, status=2).stderr
        chat.write_text(f"{line}\n\nGM: {broken}\n")
        assert "in line 3 is cut short" in wealwoe("audit", log, "--notes", chat, status=2).stderr
    assert "is not a receipt" in wealwoe("audit", log, "--receipt", "hello", status=2).stderr
    assert "with --notes" in wealwoe("audit", log, "--receipt", chat, status=2).stderr


@pytest.fixture
def noted(tmp_path):
    game = Hosted()
    game.witnessed("rogue", "roll", label="Überfall")
    game.witnessed("gm", "tick")
    game.witness.keep_receipt(game.receipt())
    return saved(tmp_path / "game.wwlog", game.store.read()), game.lines


def objects(lines):
    return [json.loads(line) for line in lines]


AS_SAVED = {
    "as written": lambda lines: "".join(lines).encode(),
    "Notepad": lambda lines: "".join(lines).replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": lambda lines: "".join(lines).replace("\n", "\r\n").encode("utf-16"),
    "old Mac": lambda lines: "".join(lines).replace("\n", "\r").encode(),
    "joined": lambda lines: b"".join(f"\n{line}".encode("utf-8-sig") for line in lines * 2),
    "Windows-1252": lambda lines: "\n".join(
        json.dumps(note, ensure_ascii=False, sort_keys=True) for note in objects(lines)
    ).encode("cp1252"),
    "through jq": lambda lines: "\n".join(json.dumps(n, indent=2) for n in objects(lines)).encode(),
    "an array": lambda lines: json.dumps(objects(lines)).encode(),
    "an indented array": lambda lines: json.dumps(objects(lines), indent="\t").encode(),
    "in a code fence": lambda lines: "".join(["My notes:\n```json\n", *lines, "```"]).encode(),
}


@pytest.mark.parametrize("way", AS_SAVED.values(), ids=AS_SAVED)
def test_notes_as_people_save_them(noted, tmp_path, way):
    (tmp_path / "notes").write_bytes(way(noted[1]))
    found = report(noted[0], "--notes", tmp_path / "notes")
    assert (found["confirmed"], found["pinned"], len(found["notices"])) == (2, 9, 1)


def test_a_note_cut_short_is_left_out_with_a_warning(noted, tmp_path):
    log, (first, second, _) = noted
    (tmp_path / "notes").write_text(first + second[:90])
    done = wealwoe("audit", log, "--notes", tmp_path / "notes")
    assert "Line 2 is cut short, and left out" in done.stderr
    assert "1 witnessed, and in the witness's notes" in done.stdout
    assert "unnoted-nonce" in done.stdout


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda note: note.replace('"seq": 6', '"seq": "six"'), "Line 1 is not a witness's note"),
        (lambda note: note.replace('"hash"', '"hush"'), "`hash`"),
        (lambda note: f"rogue: {note}", "Line 1 is only part of a witness's note"),
        (lambda note: note[:50] + note, "Line 1 is not a witness's note"),
        (lambda note: "milk\neggs\n", "Line 1 is no witness's note or receipt"),
        (lambda note: "x" * 1_000_000, "far too long"),
    ],
)
def test_bad_notes_are_named(noted, tmp_path, spoil, cause):
    (tmp_path / "notes").write_text(spoil(noted[1][0]))
    assert cause in wealwoe("audit", noted[0], "--notes", tmp_path / "notes", status=2).stderr


def test_notes_of_another_table_are_set_aside(noted, tmp_path):
    (tmp_path / "notes").write_text(
        "".join(noted[1]).replace(json.loads(noted[1][0])["table"], "0" * 32)
    )
    found = report(noted[0], "--notes", tmp_path / "notes")
    assert (found["confirmed"], found["notices"][0]["code"]) == (0, "other-table")


def test_a_mistyped_receipt_is_not_blamed_on_the_log(log):
    line = receipt(log)
    mistyped = line[:-1] + ("1" if line[-1] == "0" else "0")
    verdict = wealwoe("audit", log, "--receipt", mistyped, status=1).stdout.splitlines()[0]
    assert verdict == "The audit found 1 fault in the receipts given, and none in the log itself."


def test_a_roll_is_told_with_the_try_that_was_undone_before_it(tmp_path):
    with open_table(log := tmp_path / "game.wwlog") as table:
        table.send(Start(by="gm"))
        table.send(Roll(by="gm", faces=(1, 2)))
        table.send(Undo(by="gm", reason="the cat"))
        table.send(Roll(by="gm", faces=(9, 10)))
    assert "Dice already seen: 1, 2." in wealwoe("audit", log, "--roll", 2).stdout


@pytest.mark.parametrize(("roll", "doubted"), [(1, False), (2, True), (15, True)])
def test_a_roll_is_told_with_its_invented_nonce_however_many_there_are(tmp_path, roll, doubted):
    lines, notes, page = [], tmp_path / "rogue.notes", tmp_path / "page.html"
    with open_table(log := tmp_path / "game.wwlog") as table:
        table.send(Start(by="gm", rules="d20"))
        table.send(Join(by="rogue"))
        rogue = Witness("rogue", table.state.table, keep=lines.append)
        for witness in [rogue, *[Witness("rogue", table.state.table)] * 14]:
            table.send(Roll(by="rogue", witness="rogue"))
            witness.attend(table)
    notes.write_text("".join(lines))
    told = wealwoe("audit", log, "--roll", roll, "--notes", notes, "--html", page).stdout
    assert ("unnoted-nonce" in told, "look-unnoted-nonce" in page.read_text("utf-8")) == (
        doubted,
    ) * 2


def test_a_secret_that_is_found_again_and_revealed_is_not_called_lost(tmp_path):
    log, secrets = tmp_path / "game.wwlog", tmp_path / "game.wwlog.secrets"
    with open_table(log) as table:
        table.send(Start(by="gm"))
        table.send(Roll(by="gm", hidden=True))
    mislaid = secrets.rename(tmp_path / "mislaid")
    with open_table(log) as table:
        table.send(Reveal(by="gm"))
    assert [notice["code"] for notice in report(log)["notices"]] == ["secret-lost"]
    mislaid.rename(secrets)
    with open_table(log) as table:
        table.send(Undo(by="gm", reason="found them"))
        table.send(Reveal(by="gm"))
    assert table.state.last.total is not None
    assert [notice["code"] for notice in report(log)["notices"]] == ["undo"]


@pytest.mark.parametrize(
    ("command", "line"), [("run", '{"do": "discard", "by": "gm", "die": 0}'), ("play", "moves")]
)
def test_playing_on_a_forged_log_names_the_forgery(tmp_path, command, line):
    game = Hosted()
    game.do("gm", "call", seat="gm", favorable=True)
    game.do("gm", "throw", faces=[3, 4])
    forged = changed(game.records, game.seq, e.RollWaiting, phase="discarding")
    log = saved(tmp_path / "forged.wwlog", rehashed(forged))
    done = CliRunner().invoke(main, [command, log], input=line, catch_exceptions=False)
    assert done.exit_code == 2
    assert f"record {game.seq} fails the audit" in done.stderr


def test_our_own_failure_is_not_blamed_on_a_sound_log(log):
    with pytest.raises(IndexError), explaining_forgery(log):
        raise IndexError


@pytest.mark.skipif(not os.path.exists("/dev/zero"), reason="needs an endless file")
def test_endless_notes_are_refused(log):
    assert "too long" in wealwoe("audit", log, "--notes", "/dev/zero", status=2).stderr


def test_a_page_that_cannot_be_written_is_called_by_its_own_name(log):
    page = log.with_name("page.html")
    page.with_name(f".page.html.{os.getpid()}.part").mkdir()  # stops even root from writing
    error = wealwoe("audit", log, "--html", page, status=2).stderr
    assert error.startswith(f"Error: {page} cannot be written: ")
