"""Tokens: who may do what, and where a token must never appear."""

import json
from hashlib import sha256

import pytest

from support.server import bearer, serve_command
from wealwoe_adapters.server.routes import ENDPOINTS


def code(reply):
    return reply.get("error", {}).get("code")


@pytest.fixture(scope="module")
def guarded(server):
    """A table, and tokens that are no good at it."""
    table, other = server.table("rogue"), server.table("rogue")
    revoked = table.invite("rogue")
    assert table.request("gm", "DELETE", f"tokens/{revoked['id']}").is_success
    return table, {
        "missing": None,
        "wrong": "0" * 48,
        "another table's": other.tokens["gm"],
        "revoked": revoked["token"],
        "a good one's hash": sha256(table.tokens["gm"].encode()).hexdigest(),
    }


def test_the_tested_routes_are_all_the_documented_ones(server):
    paths = server.http.get("/openapi.json").json()["paths"]
    documented = {(method.upper(), path) for path in paths for method in paths[path]}
    tested = {(route.method, route.template) for route in ENDPOINTS}
    tableless = {("GET", f"/{name}") for name in ("health", "ready", "metrics", "systems")}
    assert documented - tested == {("POST", "/tables"), *tableless}


@pytest.mark.parametrize("route", ENDPOINTS, ids=lambda route: route.handler.__name__)
def test_every_route_refuses_a_bad_token(server, guarded, route):
    table, bad = guarded
    before = table.get("gm", "tokens").json(), table.get("gm", "records").json()
    path = route.path.format(id=before[0]["tokens"][1]["id"])
    body = {"do": "rest"} if route.body == "Message" else {}

    def attempt(table_id, token, **more):
        url = f"/tables/{table_id}/{path}".rstrip("/")
        return server.http.request(route.method, url, headers=bearer(token), json=body, **more)

    replies = [attempt(table.id, token) for token in bad.values()]
    replies += [attempt(table_id, table.tokens["gm"]) for table_id in ("0" * 32, "nonsense")]
    replies += [attempt(table.id, None, params={"token": table.tokens["gm"]})]
    assert {(reply.status_code, code(reply.json())) for reply in replies} == {(401, "unauthorized")}
    assert len({reply.text for reply in replies}) == 1  # nothing tells which tables exist
    assert (table.get("gm", "tokens").json(), table.get("gm", "records").json()) == before


def test_the_socket_refuses_a_bad_token(guarded):
    table, bad = guarded
    for token in bad.values():
        with table.socket() as client:
            client.say(token=token, after=0)
            assert (client.closing().code, client.seen) == (4401, [])


GM_COMMANDS = [
    {"do": "call", "seat": "rogue"},
    {"do": "contest", "first": {"seat": "rogue"}, "second": {"seat": "gm"}},
    {"do": "cancel", "roll": 1, "reason": "x"},
    {"do": "amend", "roll": 1, "dc": 1, "reason": "x"},
    {"do": "close", "roll": 1},
    {"do": "throw", "roll": 1, "for": "fighter"},
    {"do": "grant", "seat": "rogue", "feature": "x"},
    {"do": "revoke", "seat": "rogue", "feature": "x"},
    {"do": "away", "seat": "fighter"},
    {"do": "turn", "of": "rogue"},
    {"do": "end-encounter"},
    {"do": "rest"},
    {"do": "award", "to": "rogue"},
    {"do": "adjust", "weal": 10, "reason": "x"},
    {"do": "undo", "reason": "x"},
    {"do": "tick"},
    {"do": "timer", "name": "x", "turns": 1},
    {"do": "travel", "terrain": "plains"},
    {"do": "encounter-check"},
    {"do": "encounter-table", "entries": ["x"]},
    {"do": "encounter"},
    {"do": "abandon", "reason": "x"},
    {"do": "reveal"},
    {"do": "declare-key", "key": "00" * 32},
    {"do": "import", "imported": {"who": "x", "source": "x"}},
]


def test_a_player_cannot_send_a_gms_command(table):
    seq = table.send("gm", do="call", seat="fighter", hidden_dc=17)["seq"]
    with table.live("rogue") as client:
        for command in GM_COMMANDS:
            for message in command, command | {"by": "gm"}:
                assert code(table.send("rogue", **message)) == "not-allowed", message
                assert code(client.send(**message)) == "not-allowed", message
    assert table.send("gm", ask="state")["seq"] == seq


def test_by_comes_from_the_token(table):
    for named in {}, {"by": "rogue"}:
        assert table.send("rogue", do="note", text="hi", **named)["events"][0]["by"] == "rogue"
    for seat in "rogue", "gm":
        assert code(table.send(seat, do="note", text="hi", by="fighter")) == "not-allowed"
    assert code(table.send("rogue", do="join", by="newcomer")) == "not-allowed"


def test_only_the_gm_sees_secrets(table):
    with table.live("gm") as gm, table.live("rogue") as rogue, table.live(None) as spectator:
        seq = gm.send(do="call", seat="rogue", hidden_dc=-987)["seq"]
        last = table.send("rogue", do="note", text="what is it?")
        for client in gm, rogue, spectator:
            client.until("state", seq=seq + 1)
    assert gm.seen[-1]["state"]["secrets"][0]["dc"] == -987
    shown = [last, rogue.seen, spectator.seen]
    for seat in "rogue", None:
        assert code(table.send(seat, ask="state", by="gm")) == "not-allowed"
        shown += [table.send(seat, ask=ask) for ask in ("state", "records", "legal", "advice")]
        shown += [table.send(seat, ask="roll", roll=1)]
        shown += [table.get(seat, "state").json(), table.get(seat, "log", format="jsonl").text]
    assert "-987" not in json.dumps(shown)
    assert '"secrets"' not in json.dumps(shown)


def test_a_spectator_only_watches(table):
    assert table.get(None, "me").json() == {"ok": True, "seat": None, "role": "spectator"}
    with table.live(None) as client:
        for message in {"do": "join"}, {"do": "join", "by": "x"}, {"do": "note", "text": "x"}:
            assert code(table.send(None, **message)) == "not-allowed"
            assert code(client.send(**message)) == "not-allowed"
        table.send("gm", do="call", seat="rogue")
        assert client.until("state", seq=4)["legal"] == []


@pytest.mark.parametrize("seat", ["rogue", None])
def test_only_the_gm_manages_tokens(table, seat):
    listed = table.get("gm", "tokens").json()["tokens"]
    assert [token["seat"] for token in listed] == ["gm", "rogue", "fighter", None]
    assert table.get(seat, "tokens").status_code == 403
    assert table.request(seat, "POST", "tokens", json={"seat": "gm"}).status_code == 403
    assert table.request(seat, "DELETE", f"tokens/{listed[2]['id']}").status_code == 403
    assert table.get("gm", "tokens").json()["tokens"] == listed


def test_revoking_closes_that_tokens_sockets_and_no_others(table):
    first, made = table.tokens["rogue"], table.invite("rogue")
    with table.live("rogue") as revoked, table.live("fighter") as other:
        assert table.request("gm", "DELETE", f"tokens/{made['id']}").is_success
        assert revoked.closing().code == 4401
        assert other.send(do="note", text="still here")["ok"]
    table.tokens["rogue"] = first
    assert table.get("rogue", "me").json()["role"] == "player"
    assert table.request("gm", "DELETE", f"tokens/{made['id']}").status_code == 404


def test_the_gm_cannot_lock_themselves_out(table):
    own = table.get("gm", "tokens").json()["tokens"][0]["id"]
    assert table.request("gm", "DELETE", f"tokens/{own}").status_code == 409
    table.invite("gm")
    assert table.request("gm", "DELETE", f"tokens/{own}").is_success


def test_a_token_is_registered_by_its_hash(table):
    table.tokens["bard"] = "made in the player's own browser".replace(" ", "-")
    body = {"seat": "bard", "token_hash": sha256(table.tokens["bard"].encode()).hexdigest()}
    made = table.request("gm", "POST", "tokens", json=body).json()
    assert "token" not in made
    assert table.request("gm", "POST", "tokens", json=body).json() == made
    assert table.request("gm", "POST", "tokens", json=body | {"seat": "gm"}).status_code == 409
    assert table.send("bard", do="note", text="hi")["events"][0]["by"] == "bard"


def test_no_token_or_key_reaches_the_store_the_output_or_an_export(tmp_path):
    key = "a-key-for-new-tables"
    with serve_command(tmp_path, key=key) as server:
        table = server.table("rogue", None)
        token = table.tokens["rogue"]
        with table.live("rogue") as client:
            client.send(do="roll", dc=10)
        server.http.get(f"/tables/{table.id}/me?token={token}")
        server.http.get(f"/{token}")
        paths = ["log", "log?format=jsonl", "records", "state", "tokens", "receipt", "report"]
        exports = [table.request("gm", "GET", path).raise_for_status().content for path in paths]
        kept = [path.read_bytes() for path in tmp_path.glob("wealwoe.db*")]
    hashes = [sha256(token.encode()).hexdigest().encode() for token in table.tokens.values()]
    assert all(hashed in b"".join(kept) for hashed in hashes)
    assert not any(hashed in b"".join(exports) for hashed in hashes)
    everything = b"".join([*exports, *kept, server.output().encode()])
    assert key.encode() not in everything
    for token in table.tokens.values():
        assert token.encode() not in everything
        assert bytes.fromhex(token) not in everything


def test_a_link_for_a_name_in_another_unicode_form_is_for_the_same_seat(server):
    table = server.table("Jos\u00e9")
    assert table.invite("Jose\u0301")["seat"] == "Jos\u00e9"
