"""The browser's witness and verify.js check throws whose number of dice was not known."""

import base64
import json
import random
import shutil
from pathlib import Path

import pytest

import wealwoe_adapters
from support import expressions
from support.hosts import Hosted, changed, event_of, rehashed, replaced
from support.node import run_node
from wealwoe import MemoryStore, Reveal
from wealwoe import events as e
from wealwoe.log import frames
from wealwoe.log.json_lines import record_to_json
from wealwoe.log.store import read_records

pytestmark = pytest.mark.node

STATIC = Path(wealwoe_adapters.__file__).parent / "web" / "static"
CHECK = """
import { readFileSync } from "node:fs";
import { verifyLog } from "./verify.js";
import { Witness } from "./witness.js";

const { file, table, records } = JSON.parse(readFileSync(0, "utf8"));
const alarms = [];
const onlooker = { notes: () => [], note: () => undefined, nonceFor: () => "" };
const witness = new Witness(table, onlooker, async () => undefined, ({ seq }) => alarms.push(seq));
for (const record of records) await witness.see(record, null);
const verdict = await verifyLog(Uint8Array.from(Buffer.from(file, "base64")));
const checked = [...witness.checked.values()].flat().length;
console.log(JSON.stringify({ ...verdict, alarms, checked }));
"""


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    folder = tmp_path_factory.mktemp("static")
    shutil.copytree(STATIC, folder, dirs_exist_ok=True)
    (folder / "package.json").write_text('{"type": "module"}')
    (folder / "check.js").write_text(CHECK)

    def checked(records):
        entries = rehashed(records)
        file = frames.HEADER + b"".join(frames.frame(*entry[1:]) for entry in entries)
        given = {
            "file": base64.b64encode(file).decode(),
            "table": records[0].events[0].table.hex(),
            "records": [record_to_json(record) for record in read_records(MemoryStore(entries))],
        }
        return json.loads(run_node(folder / "check.js", input=json.dumps(given)))

    return checked


def test_an_honest_host_raises_no_alarm_and_every_die_is_checked(check):
    game, rng, dice = Hosted("d20", dialect="roll20"), random.Random(1), 0
    while game.table.state.next_roll < 150:
        fields = {"formula": expressions.roller(rng), "system": "plain"}
        if rng.random() < 0.2:
            fields = {"bonus": rng.choice(["2d2!", "1d4ro<2 + 1d2!!"]), "advantage": 1}
        hidden, label = rng.random() < 0.3, rng.choice(["", "x\nformula: 1d2!\n[]"])
        if game.send("gm", "roll", **fields, witness="rogue", hidden=hidden, label=label)["ok"]:
            game.witness.attend(game.table)
            if hidden:
                game.witness.see(game.table.send(Reveal(by="gm")))
    for record in game.records:
        shown = (e.DiceThrown, e.DiceRevealed, e.DiceContinued)
        dice += sum(len(event.faces) for event in record.events if isinstance(event, shown))
    found = check(game.records)
    assert (found["findings"], found["alarms"]) == ([], [])
    assert found["witnessed"] == found["checked"] == dice
    assert game.audit(notes=game.witness.notes).ok


@pytest.mark.parametrize("formula", ["12d2!", "12d2ro1 + 1d6", "12d2!!kh3", "(1d2+6)d6"])
def test_a_changed_missing_or_added_die_is_caught(check, formula):
    game = Hosted()
    record = game.witnessed("gm", "dice", formula=formula)
    more = event_of(record, e.DiceContinued)
    sides, faces = more.sides, more.faces
    other = (*faces[:-1], faces[-1] % sides[-1] + 1)
    forgeries = [changed(game.records, 7, e.DiceContinued, faces=other)]
    if "(" not in formula:
        kept = tuple(event for event in record.events if event is not more)
        forgeries += [
            changed(game.records, 7, e.DiceContinued, sides=sides[:-1], faces=faces[:-1]),
            replaced(game.records, 7, events=kept),
            *(
                changed(game.records, 7, e.DiceContinued, sides=(*sides, 2), faces=(*faces, face))
                for face in (1, 2)
            ),
        ]
    for forged in forgeries:
        found = check(forged)
        assert ([fault["seq"] for fault in found["findings"]], found["alarms"]) == ([7], [7])
    unchecked = [each["code"] for each in check(game.records)["unchecked"]]
    assert ("formula" in unchecked) == ("(" in formula)


def test_a_formula_changed_after_the_commitment_is_caught(check):
    game = Hosted()
    game.witnessed("gm", "dice", formula="3d6!")
    label = event_of(game.records[5], e.ThrowRequested).label.replace("6", "5", 1)
    found = check(changed(game.records, 6, e.ThrowRequested, label=label))
    assert ([fault["code"] for fault in found["findings"]], found["alarms"]) == (
        ["commitment"],
        [7],
    )
