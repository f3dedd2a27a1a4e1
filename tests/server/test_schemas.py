"""The published schemas say what the server takes and sends."""

import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from support.scenarios import SCENARIOS, steps
from support.server import serve_command
from wealwoe import Table
from wealwoe.dispatcher import answer
from wealwoe.log.json_lines import record_to_json
from wealwoe_adapters.server.schemas import PUBLISHED, standalone


def closed(schema):
    """The schema with no room for later keys, so that a key which it lacks is an error."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    shut = {"additionalProperties": False} if schema.get("type") == "object" else {}
    return shut | {key: closed(value) for key, value in schema.items()}


@pytest.mark.parametrize("name", PUBLISHED)
def test_each_schema_is_served_and_sound(server, name):
    schema = server.http.get(f"/schemas/{name}.json").json()
    Draft202012Validator.check_schema(schema)
    assert not Draft202012Validator(schema).is_valid({"nonsense": 1})


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_every_scenarios_records_and_states_fit_exactly(path):
    record, state = (Draft202012Validator(closed(standalone(n))) for n in ("record", "state"))
    table = Table()
    for step in steps(path):
        if (reply := answer(table, step["send"]))["ok"]:
            state.validate(reply["state"] | {"results": []})  # each was `last` once
    for written in table.records:
        record.validate(record_to_json(written))


@pytest.mark.parametrize(
    "message",
    [
        {"do": "roll", "dc": "3"},
        {"do": "roll", "dc": 1001},
        {"do": "roll", "dice": 3},
        {"do": "roll", "effects": {"quarter": "x"}},
        {"do": "timer", "name": "torch"},
        {"do": "nonce", "nonce": "ab"},
        {"do": "keep", "dice": [1]},
    ],
)
def test_the_schema_refuses_what_the_server_calls_malformed(table, message):
    assert table.send("gm", **message)["error"]["code"] == "bad-command"
    assert not Draft202012Validator(standalone("command")).is_valid(message)


def test_live_messages_and_replies_fit(table):
    live, reply = (
        Draft202012Validator(schema) for schema in (standalone("live"), closed(standalone("reply")))
    )
    with table.live("gm", after=0) as gm:
        gm.send(do="call", seat="rogue", hidden_dc=12)
        gm.send(do="dice", formula="1d6", hidden=True)
        gm.send(do="tick", witness="rogue")
        gm.send(do="nonsense")
    Draft202012Validator(closed(standalone("state"))).validate(
        table.send("gm", ask="state")["state"]
    )
    exactly = Draft202012Validator(closed(standalone("live")))
    for message in gm.seen:
        (live if message["type"] == "reply" else exactly).validate(message)
    table.send("gm", do="call", seat="fighter", dc=9)
    for question in (
        *({"ask": ask} for ask in ("state", "records", "legal", "systems")),
        {"ask": "roll", "roll": 1},
        {"ask": "odds", "dc": 10},
        {"ask": "odds", "system": "actlite", "against": {}},
        {"ask": "advice", "roll": 3},
    ):
        reply.validate(answered := table.send("fighter", **question))
        assert answered["ok"], answered


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(tmp_path):
    roomy = ["--limit", "burst=1000000", "--limit", "new_tables_per_minute=100000"]
    with serve_command(tmp_path, "--store", "memory:", *roomy) as server:
        table = server.table("rogue", typed_dice=True)
        table.send("gm", do="call", seat="rogue", dc=10)
        (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.table" = "{table.id}"\n')
        checks = (
            "not_a_server_error,status_code_conformance,content_type_conformance,"
            "response_schema_conformance"
        )
        done = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
                *("--header", f"Authorization: Bearer {table.tokens['gm']}", "--checks", checks),
                *("--exclude-operation-id", "delete_table"),  # or the rest would find no table
                *("--phases", "fuzzing", "--max-examples", "25", "--seed", "1"),
                *("--suppress-health-check", "all", "--no-color", "--request-timeout", "60"),
            ],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert table.send("gm", ask="state")["seq"] > 3  # it got past the token
    assert "Traceback" not in server.output()
