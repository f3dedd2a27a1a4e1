"""What a table with no server runs in its worker, here under CPython."""

import json
from pathlib import Path

import pytest

import wealwoe.table
from wealwoe import audit, entries_from_bytes, replay
from wealwoe.trust.evidence_file import read_evidence
from wealwoe_adapters.web.local.host import Host

FORMATS = Path(__file__).parents[1] / "formats"


class Tab:
    """Takes turns as worker.js does. Tabs of one browser share the `journal`."""

    def __init__(self, journal, log=None):
        self.journal, self.known, self.frames = journal, len(journal), {}
        self.host = Host(json.dumps(journal))
        new = {"gm": "GM", "rules": "d20"} if log is None else {"log": log.hex()}
        self.opened = self.do(0, open=new)

    def do(self, port, **job):
        news = json.dumps(self.journal[self.known :])
        outcome = json.loads(self.host.turn(news, json.dumps([port, job])))
        self.journal += filter(None, [outcome["entry"]])
        self.known = len(self.journal)
        for to, frame in outcome["out"]:
            self.frames.setdefault(to, []).append(frame)
        return self.frames.get(port, [None])[-1]

    def send(self, port, **message):
        return self.do(port, text=json.dumps(message))

    def sit(self, port, seat, **greeting):
        self.send(port, token=self.do(0, sit=seat)["token"], **greeting)
        return self

    def fetch(self, path, method="GET", token="seat:GM", **more):
        route, _, query = path.partition("?")
        got = self.do(0, method=method, route=route, query=query, token=token, **more)
        return got["status"], bytes.fromhex(got["hex"])

    def told(self, port, kind):
        return [frame for frame in self.frames[port] if frame.get("type") == kind]


@pytest.fixture
def tab():
    return Tab([]).sit(1, "GM").sit(2, "Ann").sit(3, None)


def test_each_seat_is_told_every_record_and_only_its_own_secrets(tab):
    assert tab.send(1, do="call", seat="Ann", hidden_dc=987, ref=7)["ref"] == 7
    assert [frame["type"] for frame in tab.frames[1][-3:]] == ["record", "state", "reply"]
    assert [told["record"]["seq"] for told in tab.told(1, "record")] == [2, 3]
    assert [tab.told(port, "hello")[0]["role"] for port in (1, 2, 3)] == [
        "gm",
        "player",
        "spectator",
    ]
    assert ['"dc": 987' in json.dumps(tab.frames[port]) for port in (1, 2, 3)] == [
        True,
        False,
        False,
    ]


def test_no_seat_speaks_for_another(tab):
    assert tab.send(2, do="note", text="x", by="GM")["error"]["code"] == "not-allowed"
    assert tab.send(3, do="note", text="x")["error"]["code"] == "not-allowed"
    assert tab.fetch("tokens", "POST", "seat:Ann", body={"seat": "Ben"})[0] == 403
    assert tab.fetch("log", token="seat:Ben")[0] == 401


def test_presence_follows_the_sockets_and_a_seat_that_leaves_is_cut_off(tab):
    assert tab.told(3, "presence")[-1]["connected"] == ["Ann", "GM"]
    tab.send(1, do="leave", seat="Ann")
    assert "left" in tab.frames[2][-1]
    assert "left" in tab.send(4, token="seat:Ann")
    tab.do(1, close=True)
    assert tab.told(3, "presence")[-1]["connected"] == []


def test_a_new_tab_has_the_records_the_secrets_and_the_retry_keys(tab):
    hidden = {"do": "dice", "formula": "1d20", "hidden": True, "id": "once"}
    first = tab.send(1, **hidden)
    other = Tab(tab.journal).sit(1, "GM", after=0)
    assert [told["record"]["seq"] for told in other.told(1, "record")] == [1, 2, 3]
    assert other.send(1, **hidden)["hash"] == first["hash"]
    revealed = other.send(1, do="reveal")
    tab.do(0)
    assert tab.told(2, "record")[-1]["record"]["hash"] == revealed["hash"]
    assert audit(entries_from_bytes(tab.fetch("log")[1])).ok
    assert len(tab.fetch("log?format=jsonl")[1].splitlines()) == 4


def test_a_long_game_resumes_from_its_snapshot(tab, monkeypatch):
    monkeypatch.setattr("wealwoe_adapters.stores.resuming.INTERVAL", 4)
    for text in "abc":
        tab.send(1, do="note", text=text)
    followed, follow = [], wealwoe.table.follow
    monkeypatch.setattr(
        "wealwoe.table.follow",
        lambda state, record: followed.append(record.seq) or follow(state, record),
    )
    assert Tab(tab.journal).sit(1, "GM").told(1, "state") == tab.told(1, "state")[-1:]
    assert followed == [5]


def test_only_one_device_may_claim_a_throw(tab):
    seq = tab.send(1, do="dice", formula="1d6", witness="Ann")["seq"]
    assert tab.send(2, claim=seq, device="a")["ok"]
    other = Tab(tab.journal).sit(1, "Ann")
    assert other.send(1, claim=seq, device="b")["error"]["code"] == "conflict"


def test_slow_questions_are_answered(tab):
    assert tab.send(2, ask="odds", dc=11)["odds"]["expected_total"] == "21/2"
    assert tab.send(2, ask="records", after=0, limit=0)["records"] == []
    assert tab.send(2, ask="evenings")["ok"]


@pytest.mark.parametrize(
    ("path", "status"),
    [("state?to=1", 200), ("state?to=9", 404), ("story?after=x", 400), ("receipt", 404)],
)
def test_routes_answer_as_the_servers_do(tab, path, status):
    assert tab.fetch(path)[0] == status


def test_a_refused_opening_or_seat_keeps_nothing():
    outcome = json.loads(Host("[]").turn("[]", '[1, {"open": {"gm": ""}}]'))
    assert outcome["entry"] is None and outcome["out"][0][1]["error"]["code"] == "bad-command"
    tab = Tab([])
    assert not tab.do(0, sit="")["ok"] and len(tab.journal) == 1


def test_a_kept_journal_opens_with_its_secrets_and_claims():
    kept = json.loads((FORMATS / "local-table-3.json").read_text("utf-8"))
    tab = Tab([entry for _, entry in kept["rows"]]).sit(1, "GM").sit(2, "Åsa")
    assert tab.opened["table"] == kept["table"]
    assert tab.send(2, claim=5, device="b")["error"]["code"] == "conflict"
    assert tab.send(2, do="nonce", throw=5, nonce="07" * 32)["ok"]
    assert "against DC 17" in " ".join(tab.send(1, say="reveal")["lines"])
    assert audit(entries_from_bytes(tab.fetch("log")[1])).ok


@pytest.mark.parametrize("name", ["format-1.wwlog", "format-1.jsonl", "evidence-1.json"])
def test_a_saved_game_is_restored_and_played_on(name):
    file = (FORMATS / name).read_bytes()
    saved = list(read_evidence(file).entries())
    gm = replay(saved).gm
    tab = Tab([], file).sit(1, gm)
    assert tab.send(1, do="note", text="on we go")["seq"] == len(saved) + 1
    again = Tab(tab.journal, file)
    entries = list(entries_from_bytes(again.fetch("log", token="spectator")[1]))
    assert again.opened == tab.opened and entries[:-1] == saved
    assert audit(entries).ok


def test_a_restored_game_goes_on_without_its_secrets(tab):
    tab.send(1, do="dice", formula="1d20", hidden=True)
    seq = tab.send(1, do="dice", formula="1d6", witness="Ann")["seq"]
    other = Tab([], tab.fetch("log")[1]).sit(1, "GM")
    assert other.send(1, do="abandon", throw=seq, reason="restored")["ok"]
    assert other.send(1, do="reveal")["ok"]
    assert "secret-lost" in json.dumps(other.told(1, "record"))
    assert audit(entries_from_bytes(other.fetch("log")[1])).ok


def test_a_log_never_replaces_a_kept_game(tab):
    earlier = list(tab.journal)
    tab.send(1, do="note", text="later")
    for kept in (earlier, Tab([]).journal):
        other = Tab(list(kept), tab.fetch("log")[1])
        assert other.opened["error"]["code"] == "conflict" and other.journal == kept


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda log: log[:-1] + bytes([log[-1] ^ 1]), "Record 2 is damaged"),
        (lambda log: log[:11] + b"\x09" + log[12:], "newer version"),
        (lambda log: b"", "is empty"),
        (lambda log: b"Dear Ann,", "holds no game"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_kept(tab, spoil, why):
    other = Tab([], spoil(tab.fetch("log")[1]))
    assert why in other.opened["error"]["message"] and other.journal == []
