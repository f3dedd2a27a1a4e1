"""verify.js against Python: the shared vectors, honest logs and forged ones."""

import base64
import hashlib
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from attrs import evolve

import wealwoe_adapters
from support.browser import chromium
from support.games import fixed_table
from support.hosts import Hosted, changed, rehashed, replaced
from support.node import node, run_node
from support.scenarios import SCENARIOS, steps
from support.systems import game_with
from wealwoe import MemoryStore, answer, entries_from_bytes
from wealwoe import events as e
from wealwoe.auditing.audit import audit
from wealwoe.log.frames import HEADER, frame
from wealwoe.log.records import GENESIS, make_record, record_hash
from wealwoe.trust import proofs
from wealwoe.trust.evidence import Receipt, note_line
from wealwoe.trust.witness import Witness
from wealwoe_adapters.receipts import host_key, is_signed, make_receipt

VERIFIER = Path(wealwoe_adapters.__file__).parent / "web" / "static" / "verify.js"
EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "verify-log.mjs"

# The same function runs under Node and in Chromium. A file travels as {base64}.
CALL_ALL = """async (module, calls) => {
  const results = [];
  for (const [name, ...given] of calls) {
    const bytes = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
    const values = given.map((v) => (v?.base64 === undefined ? v : bytes(v.base64)));
    try { results.push(await module[name](...values)); }
    catch (error) { results.push({ thrown: error.constructor.name, message: error.message }); }
  }
  return results;
}"""


def under_node(folder):
    shutil.copy(VERIFIER, folder / "verify.mjs")
    (folder / "call.mjs").write_text(
        'import * as module from "./verify.mjs"; import { readFileSync } from "node:fs";\n'
        f'const results = await ({CALL_ALL})(module, JSON.parse(readFileSync(0, "utf8")));\n'
        "console.log(JSON.stringify(results));"
    )
    return lambda *calls: json.loads(run_node(folder / "call.mjs", input=json.dumps(calls)))


def on_page(browser, origin):
    """Playwright answers every request itself, so nothing is sent to `origin`."""
    page = browser.new_page()
    page.route("**/*", lambda route: route.fulfill(body="", content_type="text/html"))
    page.route("**/verify.js", lambda r: r.fulfill(path=VERIFIER, content_type="text/javascript"))
    page.goto(origin)
    script = f"async (text) => ({CALL_ALL})(await import('/verify.js'), JSON.parse(text))"
    return lambda *calls: page.evaluate(script, json.dumps(calls))


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("node", marks=pytest.mark.node),
        pytest.param("chromium", marks=pytest.mark.browser),
    ],
)
def js(request, tmp_path_factory):
    if request.param == "node":
        yield under_node(tmp_path_factory.mktemp("verifier"))
    else:
        with chromium() as browser:
            call = on_page(browser, "https://table.test/")
            call.browser = browser
            yield call


def file_of(records):
    return HEADER + b"".join(frame(record.body, record.hash) for record in records)


def verifying(file, **evidence):
    return ["verifyLog", {"base64": base64.b64encode(file).decode()}, evidence]


def found(verdict):
    assert verdict["ok"] == (not verdict["findings"])
    return [(finding["seq"], finding["code"]) for finding in verdict["findings"]]


def test_it_reads_the_rolls_of_an_outside_system(js):
    game = game_with(rules="d6-pool")
    game.do("ann", "roll", values={"pool": 3, "push": True, "risk": "low"}, witness="ann")
    game.do("ann", "nonce", nonce="07" * 32)
    game.do("gm", "roll", system="duel", hidden=True, hidden_dc=9)
    game.do("gm", "reveal")
    (verdict,) = js(verifying(file_of(game.table.records)))
    assert (found(verdict), verdict["records"]) == ([], 6)


def test_it_opens_the_seals_of_strays_and_of_the_clock(js):
    game = Hosted()
    game.do("gm", "call", seat="rogue", hidden_dc=0)
    game.do("gm", "cancel", reason="moot")
    game.witnessed("gm", "dice", formula="30d2!", hidden=True)
    game.do("gm", "undo", reason="slip")
    game.do("gm", "encounter-table", entries=[f"{n} 🐀" for n in range(20)], hidden=True)
    game.do("gm", "encounter")
    sealed = game.records
    strays, clock = (game.do("gm", "reveal", clock=clock)["seq"] for clock in (False, True))
    met = game.records[-1].events[-1]
    events = (game.records[-1].events[0], evolve(met, secret=evolve(met.secret, alarm=3)))
    logs = [
        changed(game.records, strays, e.StrayRevealed, salt=bytes(32)),
        replaced(game.records, clock, events=events),
    ]
    files = [file_of(sealed), file_of(game.records)]
    files += [HEADER + b"".join(frame(*entry[1:]) for entry in rehashed(log)) for log in logs]
    before, after, *forged = js(*map(verifying, files))
    unrevealed = [
        [doubt["code"] for doubt in v["unchecked"]].count("unrevealed") for v in (before, after)
    ]
    assert (unrevealed, found(after)) == ([4, 0], [])
    assert after["witnessed"] == len(game.records[-2].events[-1].faces) > 30
    assert list(map(found, forged)) == [[(strays, "seal")] * 2, [(clock, "seal")]]


class Played:
    """A game with every kind of proof in it, and what its witness kept."""

    def __init__(self):
        self.store = MemoryStore()
        self.table = fixed_table(self.store, key=host_key(self.store))
        self.receipts = {}
        self.do("gm", "start")
        self.witness = Witness("rogue", self.table.state.table)
        self.do("rogue", "join")
        self.do("gm", "call", seat="rogue", hidden_dc=-300, favorable=True, label="登る 🎲" * 60)
        self.do("rogue", "throw", witness="rogue")  # 4, and its nonce is 5
        self.do("rogue", "add", witness="rogue")  # 6, 7
        self.do("rogue", "discard", die=0)
        self.do("gm", "roll", hidden=True, dc=9, witness="rogue")  # 9, 10
        self.do("gm", "reveal")  # 11
        self.do("gm", "undo", reason="too soon")
        self.do("gm", "reveal")  # 13
        self.do("gm", "tick", witness="rogue")  # 14, 15
        self.do("rogue", "roll", system="dice-chain", modifier=-9, td=48, witness="rogue")
        self.do("gm", "dice", formula="20d1000", witness="rogue")  # 18, 19
        self.do("gm", "dice", formula="2d6", hidden=True, faces=[3, 4])  # 20
        self.records = self.table.records
        self.notes = [json.loads(note_line(note)) for note in self.witness.notes]

    def do(self, by, do, attend=True, **fields):
        assert answer(self.table, {"do": do, "by": by, **fields})["ok"]
        if "witness" in fields and attend:
            self.witness.attend(self.table)
        state = self.table.state
        self.receipts[state.seq] = make_receipt(self.store, state, self.table.head)

    def forged(self, seq, kind, **changes):
        """The log with one event changed, or dropped, and every hash made good again."""
        records, previous = [], GENESIS
        for record in self.records:
            command, events = record.command, record.events
            if record.seq == seq:
                if "reason" in changes:  # the rules copy it from the command
                    command = evolve(command, reason=changes["reason"])
                assert kind in map(type, events)
                events = [v for v in events if changes or type(v) is not kind]
                events = tuple(evolve(v, **changes) if type(v) is kind else v for v in events)
            records.append(make_record(record.seq, previous, record.time, command, events))
            previous = records[-1].hash
        return file_of(records)


@pytest.fixture(scope="module")
def game():
    return Played()


def test_sha256_at_every_length_around_a_block(js):
    texts = ["é" * (n % 3) + "a" * n for n in range(200)] + ["🎲" * 50_000]
    wanted = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    assert js(*[["sha256Hex", text] for text in texts]) == wanted


def test_every_die_size(js):
    secret, promise, nonce, sides = b"s" * 32, b"c" * 32, b"n" * 32, list(range(1001))
    (faces,) = js(["witnessedFaces", secret.hex(), promise.hex(), nonce.hex(), sides])
    assert faces == list(proofs.witnessed_faces(secret, promise, nonce, sides))


def test_bad_arguments_are_refused(js):
    digest = "00" * 32
    results = js(
        ["witnessedFaces", digest, digest, "00", [6]],
        ["witnessedFaces", digest, digest, "zz" * 32, [6]],
        ["witnessedFaces", digest, digest, digest, [-1]],
    )
    assert [result["thrown"] for result in results] == ["TypeError", "TypeError", "RangeError"]


def test_an_honest_game(js, game):
    receipts = list(game.receipts.values())
    full, bare = js(
        verifying(file_of(game.records), receipts=receipts, notes=game.notes),
        verifying(file_of(game.records)),
    )
    assert found(full) == found(bare) == []
    assert (full["records"], full["head"]) == (20, game.table.head.hex())
    assert full["table"] == game.table.state.table.hex()
    assert full["witnessed"] == 2 + 1 + 2 + 1 + 2 + 20
    assert [(u["seq"], u["code"]) for u in full["unchecked"]] == [(20, "unrevealed")]
    assert [u["code"] for u in bare["unchecked"]] == ["unnoted-nonce", "unrevealed"]


def test_every_scenario_has_the_same_head(js):
    tables = [fixed_table() for _ in SCENARIOS]
    for table, scenario in zip(tables, SCENARIOS, strict=True):
        for step in steps(scenario):
            answer(table, step["send"])
    verdicts = js(*[verifying(file_of(table.records)) for table in tables])
    assert [(v["ok"], v["head"]) for v in verdicts] == [(True, t.head.hex()) for t in tables]


def test_abandoned_and_pending_throws_and_a_new_key_are_no_faults(js):
    game = Played()
    game.do("gm", "tick", witness="rogue", attend=False)
    game.do("gm", "abandon", reason="silent", witness="rogue", attend=False)
    old = game.receipts[22]
    game.store.put_secret(b"key", b"k" * 32)
    game.do("gm", "declare-key", key=host_key(game.store).hex())
    (verdict,) = js(
        verifying(file_of(game.table.records), receipts=[old, game.receipts[23]], notes=game.notes)
    )
    assert found(verdict) == []
    assert {(u["seq"], u["code"]) for u in verdict["unchecked"]} == {
        (20, "unrevealed"),
        (22, "abandoned"),
        (22, "pending-throw"),
        (23, "key-changed"),
    }


FORGERIES = {
    "a face": (19, e.DiceThrown, {"faces": (1000,) * 20}, 19, "dice"),
    "a die's size": (15, e.DiceThrown, {"sides": (100,)}, 15, "dice"),
    "a lower grade": (5, e.DiceThrown, {"grade": "host"}, 5, "dice"),
    "no dice after a nonce": (15, e.DiceThrown, {}, 15, "dice"),
    "no witness": (5, e.ThrowWitnessed, {}, 5, "dice"),
    "another witness": (5, e.ThrowWitnessed, {"by": "gm"}, 5, "dice"),
    "a request answered twice": (7, e.ThrowWitnessed, {"throw": 4}, 7, "dice"),
    "a nonce": (19, e.ThrowWitnessed, {"nonce": b"n" * 32}, 19, "dice"),
    "a secret": (5, e.ThrowWitnessed, {"secret": b"s" * 32}, 5, "commitment"),
    "no secret": (5, e.ThrowWitnessed, {"secret": None}, 5, "commitment"),
    "a label": (4, e.ThrowRequested, {"label": "jump"}, 5, "commitment"),
    "a hidden DC": (11, e.DcRevealed, {"dc": 5}, 11, "seal"),
    "hidden faces": (13, e.DiceRevealed, {"faces": (0, 0)}, 13, "seal"),
    "a hidden roll's nonce": (10, e.ThrowWitnessed, {"nonce": b"n" * 32}, 11, "dice"),
    "typed dice called witnessed": (20, e.DiceSealed, {"source": "witnessed"}, 20, "dice"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forgery_with_good_hashes_is_found_where_python_finds_it(js, game, forgery):
    seq, kind, changes, at, code = FORGERIES[forgery]
    file = game.forged(seq, kind, **changes)
    (verdict,) = js(verifying(file))
    assert found(verdict)[0] == (at, code)
    assert seq <= audit(entries_from_bytes(file)).findings[0].seq <= at


def test_what_only_a_receipt_or_a_note_shows(js, game):
    receipts, honest = game.receipts, file_of(game.records)
    rewritten = game.forged(12, e.CommandUndone, reason="another reason")
    twin = Played()  # the same table id, under another key
    signed = Receipt.parse(receipts[20])
    cases = [
        (rewritten, [], []),
        (rewritten, [receipts[8], receipts[13]], [(9, "rewritten")]),
        (file_of(game.records[:13]), [receipts[15]], [(14, "cut")]),
        (honest, [str(evolve(signed, count=19))], [(19, "bad-signature")]),
        (honest, [twin.receipts[20]], [(20, "other-key")]),
        (
            honest,
            [make_receipt(game.store, game.table.state, bytes(32)), receipts[20]],
            [(20, "two-histories")],
        ),
        (
            honest,
            [make_receipt(game.store, evolve(game.table.state, table=bytes(16)), signed.head)],
            [(1, "other-table")],
        ),
    ]
    verdicts = js(*[verifying(file, receipts=given) for file, given, _ in cases])
    assert list(map(found, verdicts)) == [wanted for *_, wanted in cases]
    for file, given, wanted in cases:
        parsed = map(Receipt.parse, given)
        python = audit(entries_from_bytes(file), receipts=parsed, is_signed=is_signed)
        assert python.ok == (not wanted)
        assert set(wanted) <= {(finding.seq, finding.code) for finding in python.findings}

    swapped, moved, kept = js(
        verifying(honest, notes=[game.notes[0] | {"nonce": "ab" * 32}]),
        verifying(rewritten, notes=game.notes[:4]),
        verifying(file_of(game.records[:19]), notes=[{"receipt": receipts[20]}]),
    )
    assert found(swapped) == [(5, "other-nonce")]
    assert found(moved) == [(14, "rewritten")]
    assert found(kept) == [(20, "cut")]


def test_a_flipped_bit_is_damage_and_a_cut_is_a_torn_tail(js, game):
    file, first = file_of(game.records[:2]), len(file_of(game.records[:1]))
    places = range(len(HEADER), len(file))
    flips = [file[:at] + bytes([file[at] ^ 1 << at % 8]) + file[at + 1 :] for at in places]
    verdicts = js(*map(verifying, flips))
    assert list(map(found, verdicts)) == [[(1 + (at >= first), "damaged")] for at in places]
    cuts = [file[:at] for at in range(first + 1, len(file))] + [file[:first] + bytes(50)]
    for verdict in js(*map(verifying, cuts)):
        assert (verdict["ok"], verdict["records"]) == (True, 1)
        assert [u["code"] for u in verdict["unchecked"]] == ["torn-tail"]


def test_files_that_cannot_be_judged(js, game):
    def then(body):
        start = game.records[0]
        return file_of([start]) + frame(body, record_hash(start.hash, 2, body))

    unknown = then(b"\x93\x00\x91\x02\x91\x7f")
    for result in js(*map(verifying, [b"", b"{}" * 9, HEADER, HEADER[:-1] + b"\2", unknown])):
        assert result["thrown"] == "Unreadable"
    bodies = [b"", b"\x80", b"\xdd\xff\xff\xff\xff", b"\x91" * 9999, b"\x93\x00\x91\x02\x91\x38"]
    assert list(map(found, js(*map(verifying, map(then, bodies))))) == [[(2, "damaged")]] * 5


@pytest.mark.browser
@pytest.mark.parametrize("js", ["chromium"], indirect=True)
def test_over_plain_http_it_says_that_a_signature_went_unchecked(js, game):
    insecure = on_page(js.browser, "http://table.test/")
    (verdict,) = insecure(verifying(file_of(game.records), receipts=[game.receipts[20]]))
    assert (verdict["ok"], verdict["witnessed"]) == (True, 28)
    assert "no-ed25519" in [u["code"] for u in verdict["unchecked"]]


@pytest.mark.node
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_the_example_script(tmp_path, game, encoding):
    shutil.copy(VERIFIER, tmp_path / "verify.mjs")
    notes = "\ufeff" + "".join(json.dumps(note) + "\r\n" for note in game.notes)
    (tmp_path / "notes.jsonl").write_bytes((notes + game.receipts[13]).encode(encoding))
    command = [node(), shutil.copy(EXAMPLE, tmp_path), "game.wwlog", "notes.jsonl"]
    for file, status in [(file_of(game.records), 0), (file_of(game.records[:-1]), 1), (b"no", 2)]:
        (tmp_path / "game.wwlog").write_bytes(file)
        done = subprocess.run([*command, game.receipts[20]], cwd=tmp_path, capture_output=True)
        assert done.returncode == status
        assert status == 2 or json.loads(done.stdout)["witnessed"] == 28
        assert b"unnoted-nonce" not in done.stdout
