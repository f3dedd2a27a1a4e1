import json
import re
import subprocess

import pytest

from support.node import JS, node, npm_package, run_node
from wealwoe import limits
from wealwoe.questions import QUESTIONS
from wealwoe.state import POOL_DICE
from wealwoe_adapters.server import live
from wealwoe_adapters.server.schemas import ANSWERS
from wealwoe_adapters.web.generate import STATIC, generated

FRONTEND = """
import { TableClient } from "STATIC/client.js";
import type { Event } from "STATIC/types.js";

const client = new TableClient({ server: "/", table: "t", token: "t" });
client.send({ do: "roll", dc: 12, kind: "attack" });
client.send({ do: "roll", dc: "12" });
client.send({ do: "rol" });
export const total = (event: Event) => (event.type === "roll-settled" ? event.total : 0);
export const none = (event: Event) => (event.type === "seat-joined" ? event.total : 0);
client.ask({ ask: "odds" }).then((reply) => reply.ok && reply.odds.expected_total.split("/"));
client.ask({ ask: "legal", by: "ann" }).then((reply) => reply.ok && reply.odds);
export const first = client.state?.results[0].effects[0].toUpperCase();
"""


@pytest.mark.parametrize("name", generated())
def test_a_generated_file_is_current(name):
    assert (STATIC / name).read_text(encoding="utf-8") == generated()[name], (
        "Run python -m wealwoe_adapters.web.generate"
    )


@pytest.mark.parametrize(
    ("file", "name", "number"),
    [
        ("connection.js", "TOKEN_REFUSED", live.BAD_TOKEN),
        ("connection.js", "ORIGIN_REFUSED", live.BAD_ORIGIN),
        ("connection.js", "PAST_THE_END", live.PAST_THE_END),
        ("admission.js", "LONGEST_NAME", limits.NAME),
        ("table/bowls.js", "DICE", POOL_DICE),
    ],
)
def test_a_number_that_a_script_copies_is_current(file, name, number):
    assert re.findall(rf"const {name} = (\d+);", (STATIC / file).read_text("utf-8")) == [
        str(number)
    ]


def test_each_question_has_a_typed_reply():
    assert ANSWERS.keys() == QUESTIONS.keys()


@pytest.mark.slow
@pytest.mark.node
def test_tsc_accepts_the_modules():
    checked = run_node(npm_package("typescript") / "bin" / "tsc", "-p", JS, "--listFiles")
    assert "static/wealwoe-table.js" in checked


@pytest.mark.slow
@pytest.mark.node
def test_the_types_catch_a_frontends_mistakes(tmp_path):
    (tmp_path / "frontend.ts").write_text(FRONTEND.replace("STATIC", STATIC.as_posix()))
    settings = {"extends": str(JS / "tsconfig.json"), "include": ["frontend.ts"]}
    (tmp_path / "tsconfig.json").write_text(json.dumps(settings))
    tsc = npm_package("typescript") / "bin" / "tsc"
    said = subprocess.run([node(), tsc], cwd=tmp_path, capture_output=True, text=True).stdout
    faults = [line.split(",")[0] for line in said.splitlines() if ": error " in line]
    assert faults == ["frontend.ts(7", "frontend.ts(8", "frontend.ts(10", "frontend.ts(12"]
