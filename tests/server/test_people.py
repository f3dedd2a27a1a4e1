"""Links of people who leave, and a table that changes hands."""

from support.server import serving
from wealwoe import Join, Leave
from wealwoe_adapters.stores import open_shelf, resume_table


def test_a_removed_seats_links_stop_at_once_and_for_good(server):
    table = server.table("rogue", "fighter")
    with table.live("rogue") as live:
        assert table.send("gm", say="remove rogue")["ok"]
        closing = live.closing()
    assert closing.code == 4401 and "left this table" in closing.reason
    old = table.tokens["rogue"]
    assert table.send("rogue", do="join")["error"]["code"] == "unauthorized"
    assert [each["seat"] for each in table.get("gm", "tokens").json()["tokens"]] == [
        "gm",
        "fighter",
    ]
    table.invite("rogue")
    assert table.send("fighter", do="leave")["ok"]
    assert table.get("fighter", "me").status_code == 401
    assert table.get("rogue", "me").json()["role"] == "player"
    table.tokens["rogue"] = old
    assert table.get("rogue", "me").status_code == 401


def test_a_link_is_dead_though_the_server_never_saw_its_seat_leave(tmp_path):
    url = f"sqlite:{tmp_path / 'tables.db'}"
    with serving(url) as server:
        table = server.table("rogue", "fighter")
    with open_shelf(url) as shelf:
        behind = resume_table(shelf.store(bytes.fromhex(table.id)))
        behind.send(Leave(by="rogue"))
        behind.send(Join(by="rogue"))
    with serving(url) as server:
        table = table.through(server)
        assert table.get("rogue", "me").status_code == 401
        assert table.get("fighter", "me").is_success


def test_the_secrets_and_the_gms_routes_change_hands_on_live_sockets(server):
    table = server.table("rogue")
    table.send("gm", do="roll", hidden=True)
    with table.live("gm") as old, table.live("rogue") as new:
        assert len(old.until("state")["state"]["secrets"]) == 1
        seq = old.send(do="hand-over", to="rogue")["seq"]
        (shown,) = (m for m in old.seen if m["type"] == "state" and m["seq"] == seq)
        assert "secrets" not in shown["state"]
        assert len(new.until("state", seq=seq)["state"]["secrets"]) == 1
    assert [table.get(seat, "me").json()["role"] for seat in ("gm", "rogue")] == ["player", "gm"]
    assert [table.get(seat, "tokens").status_code for seat in ("gm", "rogue")] == [403, 200]


def test_a_table_is_not_handed_to_a_seat_with_no_link(server):
    table = server.table()
    made = table.invite("rogue")
    assert table.request("gm", "DELETE", f"tokens/{made['id']}").is_success
    assert "no link" in table.send("gm", do="hand-over", to="rogue")["error"]["message"]
