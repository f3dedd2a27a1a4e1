"""A game over HTTP, and all that can be read of it."""

import json

import pytest

from support.scenarios import SCENARIOS, contains, expected, steps
from support.server import serving
from wealwoe.auditing.audit import audit
from wealwoe.log.json_lines import record_to_json
from wealwoe.trust.evidence import Receipt
from wealwoe.trust.witness import Witness
from wealwoe_adapters.receipts import is_signed
from wealwoe_adapters.stores import read_entries, read_log

WORKED_EXAMPLE = next(path for path in SCENARIOS if "worked-example" in path.name)


def test_the_worked_example_plays_over_http(server):
    table = server.table("rogue", "fighter", "ranger", typed_dice=True)
    for step in steps(WORKED_EXAMPLE)[4:]:
        message = dict(step["send"])
        reply = table.send(message.pop("by"), **message)
        assert contains(reply, expected(step)), (step, reply)
    assert table.send("rogue", ask="roll", roll=1)["result"]["total"] == 11


def test_health(server):
    assert server.http.get("/health").json() == {"ok": True, "protocol": 1, "needs_key": False}


def test_typed_dice_are_off_unless_the_gm_turns_them_on(server, table):
    for closed in server.table("rogue"), server.table("rogue", fumbles=True):
        assert closed.send("rogue", do="roll", faces=[9, 9])["error"]["code"] == "not-allowed"
    assert table.send("rogue", do="roll", faces=[9, 8])["state"]["last"]["total"] == 17


@pytest.mark.parametrize("form", ["wwlog", "jsonl"])
def test_a_witnessed_game_downloads_and_audits_clean(table, form, tmp_path):
    witness = Witness("rogue", table.id)
    for _ in range(3):
        nonce = witness.see_json(table.send("rogue", do="dice", formula="3d6", witness="rogue"))
        landed = table.send("rogue", **nonce)
        witness.see_json(landed)
        assert landed["state"]["last"]["origins"][0]["grade"] == "witnessed"
    receipt = Receipt.parse(table.get("rogue", "receipt").json()["receipt"])
    download = table.get(None, "log", format=form)
    assert download.headers["content-disposition"].endswith(f'.{form}"')
    (path := tmp_path / "download").write_bytes(download.content)

    records = [record_to_json(record) for record in read_log(path)]
    assert records == table.get("rogue", "records").json()["records"]
    assert (receipt.count, receipt.head.hex()) == (9, records[-1]["hash"])
    assert is_signed(receipt)
    verdict = audit(read_entries(path), notes=witness.notes)
    assert (verdict.ok, verdict.records) == (True, 9)


def test_records_and_past_states_from_any_seq(table):
    states = {}
    for weal in (1, 2, 3, 4):
        reply = table.send("gm", do="adjust", weal=weal, reason="test")
        states[reply["seq"]] = table.send(None, ask="state")["state"]
    page = table.get(None, "records", after=4, limit=2).json()
    assert (page["seq"], [record["seq"] for record in page["records"]]) == (7, [5, 6])
    assert table.get(None, "records", after=99).json()["records"] == []
    for seq in (6, 4, 7, 5):
        assert table.get(None, "state", to=seq).json()["state"] == states[seq]
    assert table.get(None, "state", to=0).json()["state"]["seats"] == []
    assert table.get(None, "state", to=8).status_code == 404


@pytest.mark.slow
def test_a_long_log_is_paged_and_can_be_sought_in(table, tmp_path):
    with table.live("gm") as client:
        for n in range(4, 1104):
            client.say(do="timer", name="seq", turns=n, ref=n)
        client.until("reply", ref=1103)
    assert len(table.get(None, "records").json()["records"]) == 1000
    for seq in (1050, 130, 1103):
        assert table.get(None, "state", to=seq).json()["state"]["clock"]["timers"] == {"seq": seq}
    for form in ("wwlog", "jsonl"):
        (path := tmp_path / form).write_bytes(table.get(None, "log", format=form).content)
        assert [record.seq for record in read_log(path)] == list(range(1, 1104))
    with table.live(None, after=0) as late:
        late.until("state")
    assert [record["seq"] for record in late.records] == list(range(1, 1104))


def test_odds_advice_and_reports(table):
    assert table.send(None, ask="odds", system="d20", dc=11)["odds"]["success"] == "1/2"
    assert table.send(None, ask="odds", formula="2d6")["odds"]["totals"]["7"] == "1/6"
    table.send("gm", do="call", seat="rogue", dc=13, unfavorable=True, label="<b>climb</b>")
    table.send("rogue", do="throw", faces=[7, 6])
    choices = table.send("gm", ask="advice")["choices"]
    assert {"add", "pass"} <= {choice["command"]["do"] for choice in choices}
    assert table.send("gm", ask="advice", roll=9)["error"]["code"] == "no-such-roll"

    report = table.get("rogue", "report", roll=1)
    assert report.headers["content-type"].startswith("text/html")
    assert "default-src 'none'" in report.headers["content-security-policy"]
    assert "&lt;b&gt;climb" in report.text
    assert "<b>climb" not in report.text
    assert table.get("rogue", "report", roll=9).json()["error"]["code"] == "no-such-roll"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "`do` or an `ask`"),
        (b"[1]", "`do` or an `ask`"),
        (b"{", "not JSON"),
        (b"\xff", "not UTF-8"),
        (b'{"do": "rol"}', "Did you mean `roll`"),
        (b'{"do": "roll", "dc": "3"}', "`dc` must be"),
        (b'{"ask": ["odds"]}', "needs a `ask`"),
        (b'{"do": "note", "text": "\\ud800"}', "valid Unicode"),
        (b"[" * 100_000, "nested"),
    ],
    ids=range(9),
)
def test_a_bad_message_is_told_its_cause(table, body, cause):
    reply = table.request("gm", "POST", "messages", content=body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, "bad-command")
    assert cause in reply.json()["error"]["message"]


def test_bad_queries_and_paths_get_json(server, table):
    assert "Did you mean `after`" in table.get("gm", "records", afterr=1).text
    assert table.get("gm", "records", after=-1).status_code == 400
    assert server.http.get("/nowhere").json()["error"]["code"] == "not-found"
    assert server.http.put("/tables").status_code == 405
    assert server.http.post("/tables", json={"gm": ""}).status_code == 400


def test_the_page_and_its_scripts_are_served(server):
    page, script = server.http.get("/"), server.http.get("/static/client.js")
    assert page.headers["content-type"].startswith("text/html")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert script.headers["content-type"].startswith("text/javascript")
    assert script.headers["access-control-allow-origin"] == "*"
    assert server.http.get("/static/%2e%2e/generate.py").status_code == 404


@pytest.mark.parametrize("store", ["sqlite:{}/tables.db", "file:{}/tables"])
def test_a_restart_keeps_tokens_secrets_and_retry_keys(store, tmp_path):
    with serving(store.format(tmp_path)) as first:
        table = first.table("rogue")
        rolled = table.send("rogue", do="dice", formula="9d20", id="once")
        table.send("gm", do="call", seat="rogue", hidden_dc=17)
        asked = table.send("rogue", do="throw", witness="rogue")
        receipt = table.get("gm", "receipt").json()
    with serving(store.format(tmp_path)) as second:
        table = table.through(second)
        again = table.send("rogue", do="dice", formula="9d20", id="once")
        assert (again["seq"], again["events"]) == (rolled["seq"], rolled["events"])
        assert table.get("gm", "receipt").json() == receipt
        landed = table.send("rogue", **Witness("rogue", table.id).see_json(asked))
        assert '"witnessed"' in json.dumps(landed["events"])
        assert table.send("gm", ask="state")["state"]["secrets"][0]["dc"] == 17
