"""Origins, and the key for new tables."""

import asyncio

import httpx
import pytest

from support.server import bearer, serving
from wealwoe_adapters.server import create_app

NEW = {"gm": "gm"}


def test_an_allowed_origin_and_the_servers_own_may_call(server, table):
    for origin in "https://vtt.example", server.url:
        assert table.request("gm", "GET", "me", headers={"origin": origin}).is_success
        with table.live("gm", origin=origin) as client:
            assert client.hello["role"] == "gm"
    asking = {
        "origin": "https://vtt.example",
        "access-control-request-method": "POST",
        "access-control-request-headers": "authorization, content-type",
    }
    preflight = server.http.options(f"/tables/{table.id}/messages", headers=asking)
    assert preflight.headers["access-control-allow-origin"] == "https://vtt.example"


@pytest.mark.parametrize(
    "origin", ["https://other.example", "http://vtt.example", "https://vtt.example.test", "null"]
)
def test_another_origin_is_refused_even_with_a_good_token(server, table, origin):
    headers = {"origin": origin}
    refused = table.request("gm", "POST", "messages", json={"do": "rest"}, headers=headers)
    assert refused.status_code == 403
    assert "access-control-allow-origin" not in refused.headers
    assert server.http.post("/tables", json=NEW, headers=headers).status_code == 403
    with table.socket(origin=origin) as client:
        assert client.closing().code == 4403
    assert table.send("gm", ask="state")["seq"] == 3


def test_origins_are_read_as_people_write_them():
    with serving(origins=["HTTPS://VTT.example:443/"]) as server:
        headers = {"origin": "https://vtt.example"}
        assert server.http.post("/tables", json=NEW, headers=headers).status_code == 201
    for bad in "vtt.example", "https://vtt.example/page", "":
        with pytest.raises(ValueError, match="is not an origin"):
            create_app("memory:", origins=[bad])


def test_any_origin_may_play_but_not_create_tables_without_a_key():
    with serving(origins=["*"]) as server:
        headers = {"origin": "https://other.example"}
        assert server.table().request("gm", "GET", "me", headers=headers).is_success
        assert server.http.post("/tables", json=NEW, headers=headers).status_code == 403


def created(*, caller, host="localhost", key=None, sent=None):
    """The status of a new table, with the app called directly as if from an address."""

    async def call():
        app = create_app("memory:", key=key)
        transport = httpx.ASGITransport(app, client=(caller, 1234))
        async with app.lifespan(), httpx.AsyncClient(transport=transport) as http:
            return await http.post(f"http://{host}/tables", json=NEW, headers=bearer(sent))

    return asyncio.run(call()).status_code


def test_without_a_key_tables_are_created_only_from_this_machine():
    assert created(caller="127.0.0.1") == created(caller="::1", host="[::1]:8000") == 201
    assert created(caller="192.0.2.7") == 403
    assert created(caller="127.0.0.1", host="rebound.example") == 403


def test_a_caller_behind_a_local_proxy_is_not_taken_for_local(server):
    forwarded = {"x-forwarded-for": "192.0.2.7"}
    assert server.http.post("/tables", json=NEW, headers=forwarded).status_code == 403


@pytest.mark.parametrize("caller", ["127.0.0.1", "192.0.2.7"])
def test_with_a_key_everyone_needs_it(caller):
    statuses = [created(caller=caller, key="sesame", sent=s) for s in (None, "sesam", "sesame")]
    assert statuses == [401, 401, 201]


def test_the_key_opens_no_table():
    with serving(key="sesame") as server:
        assert server.http.get("/health").json()["needs_key"]
        table = server.table()
        assert server.http.get(f"/tables/{table.id}/me", headers=bearer("sesame")).is_error
