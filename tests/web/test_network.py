"""How a page reaches its server: over plain HTTP, by a secret link, or by another transport."""

import re
import shutil

import pytest

from support.browser import PHONE, WIFI_NAME
from support.node import npm_package, run_node
from support.page import card, events, fill, form, press
from support.server import bearer, serving
from wealwoe_adapters.web.generate import STATIC

pytestmark = pytest.mark.browser


def test_phones_on_plain_http_play_with_no_clipboard_or_webcrypto(visit, expect, audit):
    with serving(key="ses&ame") as server:
        address = server.url.replace("127.0.0.1", WIFI_NAME)
        gm = visit(f"{address}/#key=ses%26ame")
        missing = "[isSecureContext, !!navigator.clipboard, !!crypto.subtle, !!crypto.randomUUID]"
        assert gm.evaluate(missing) == [False] * 4
        press(gm, "Open the table")
        fill(gm, **{"Player's name": "Ann"})
        press(gm, "Make a link")
        share = gm.locator(".link", has_text="Link for Ann")
        press(share, "Copy")
        expect(gm.get_by_text("Copied.")).to_be_visible()
        note = gm.get_by_label("A note for the log")
        note.press("ControlOrMeta+V")
        expect(note).to_have_value(share.get_by_role("textbox").input_value())
        assert note.input_value().startswith(f"{address}/#table=")

        ann = visit(note.input_value(), viewport=PHONE)
        press(form(ann, "A roll", "Roll"), "Roll")
        for page in (ann, gm):
            expect(card(page, 1)).to_contain_text("✓ witnessed, checked here")
        verdict, kept = audit(ann)
        assert verdict["ok"] and "nonce" in kept[0]


def test_the_secret_link_is_kept_out_of_sight_until_it_is_refused(visit, expect):
    with serving(key="sesame") as server:
        gm = visit(f"{server.url}/#key=barley")
        gm.get_by_label("Rules").wait_for()
        assert gm.evaluate("location.hash") == ""
        gm.reload()
        press(gm, "Open the table")
        expect(gm.get_by_role("alert")).to_contain_text("no longer works")
        expect(gm.get_by_label("The server's key")).to_be_visible()
        gm.goto(f"{server.url}/#key=sesame")
        expect(gm.get_by_label("The server's key")).to_have_count(0)
        press(gm, "Open the table")
        expect(gm.get_by_role("tab", name="GM")).to_be_visible()


# A client whose sockets are counted, and may be given a lower limit, as a proxy might have.
SEND_TOO_MUCH = """async ({ table, token, limit, text }) => {
    const { TableClient } = await import("/static/client.js");
    let sockets = 0, fetches = 0;
    const transport = {
        fetch: (url, init) => (fetches++, fetch(url, init)),
        socket(url) {
            const real = new WebSocket(url);
            const send = real.send.bind(real);
            real.send = text => text.length > limit ? real.onclose({ code: 1009 }) : send(text);
            return sockets++, real;
        },
    };
    const client = new TableClient({ server: "/", table, token, transport });
    const refused = await client.send({ do: "note", text });
    const later = await client.send({ do: "note", text: "short" });
    client.close();
    return [refused.error.code, later.ok, sockets, fetches];
}"""


@pytest.mark.parametrize(
    ("limit", "text", "sockets"),
    [(10**6, "é" * 140_000, 1), (999, "e" * 999, 2)],
    ids=["ours", "a proxy's"],
)
def test_a_message_over_the_limit_is_refused_once(server, visit, limit, text, sockets):
    table = server.table()
    given = {"table": table.id, "token": table.tokens["gm"], "limit": limit, "text": text}
    assert visit(server.url).evaluate(SEND_TOO_MUCH, given) == ["too-large", True, sockets, 1]
    assert [note["text"] for note in events(table, "note-written")] == ["short"]


def test_a_seat_is_told_that_its_table_was_deleted(server, sit, expect):
    table = server.table("rogue")
    rogue = sit(table, "rogue")
    assert server.http.delete(f"/tables/{table.id}", headers=bearer(table.tokens["gm"])).is_success
    expect(rogue.get_by_role("alert")).to_contain_text("This table was deleted.")


def test_links_name_the_public_url(sit, expect):
    with serving(key="sesame", public_url=f"https://{WIFI_NAME}/dice") as server:
        table = server.table()
        gm = sit(table, "gm")
        press(form(gm, "Invite", "Seats"), "Link for spectators")
        start = re.compile(re.escape(f"https://{WIFI_NAME}/dice/#table={table.id}&token="))
        for label in ("Link for spectators", "Your link"):
            expect(gm.get_by_role("textbox", name=label)).to_have_value(start)


# The first socket goes deaf once it has brought the state, as a phone's does on a new network.
GO_DEAF = """async ({ table, token }) => {
    const { TableClient } = await import("/static/client.js");
    const sockets = [];
    const socket = url => sockets[sockets.push(new WebSocket(url)) - 1];
    const client = new TableClient({ server: "/", table, token, transport: { socket } });
    await client.ready();
    sockets[0].onmessage = null;
    const reply = client.send({ do: "note", text: "once" });
    dispatchEvent(new Event("offline"));
    const { status } = client;
    return [status, (await reply).ok, sockets.length];
}"""


def test_a_change_of_network_gets_a_new_socket_and_no_second_command(server, visit):
    table = server.table()
    given = {"table": table.id, "token": table.tokens["gm"]}
    assert visit(server.url).evaluate(GO_DEAF, given) == ["reconnecting", True, 2]
    assert len(events(table, "note-written")) == 1


# The client's clock is turned by hand. No event says that these sockets have gone deaf.
FALL_SILENT = """async ({ table, token, command }) => {
    const { TableClient } = await import("/static/client.js");
    const sockets = [], timers = new Map(), { setTimeout: soon, clearTimeout: clear } = window;
    window.setTimeout = (run, ms) => ms < 1000 ? soon(run, ms) : (timers.set(ms, run), -ms);
    window.clearTimeout = id => id < 0 ? timers.delete(-id) : clear(id);
    const socket = url => sockets[sockets.push(new WebSocket(url)) - 1];
    const transport = { socket };
    const client = new TableClient({ server: "/", table, token, history: 1, transport });
    await client.ready();
    await client.ask({ ask: "state" });
    sockets[0].onmessage = null;
    const note = () => client.send({ do: "note", text: "once" });
    const written = new Promise(resolve => (sockets[0].send = resolve));
    const sent = command && note();
    if (command) await written;
    const waits = command ? [10_000] : [25_000, 25_000];
    const seen = waits.map(ms => (timers.get(ms)(), client.status));
    return [seen, (await (sent || note())).ok, sockets.length];
}"""


@pytest.mark.parametrize(
    ("command", "statuses"), [(True, ["reconnecting"]), (False, ["live", "reconnecting"])]
)
def test_a_silent_socket_is_dropped(server, visit, command, statuses):
    table = server.table()
    given = {"table": table.id, "token": table.tokens["gm"], "command": command}
    assert visit(server.url).evaluate(FALL_SILENT, given) == [statuses, True, 2]
    assert len(events(table, "note-written")) == 1


@pytest.mark.node
def test_node_plays_through_a_transport(server, tmp_path):
    table, script = server.table(), tmp_path / "play.mjs"
    script.write_text(f"""
        import WebSocket from "{(npm_package("ws") / "wrapper.mjs").as_uri()}";
        import {{ TableClient }} from "./static/client.js";
        const [server, table, token] = process.argv.slice(2);
        const transport = {{ socket: (url) => new WebSocket(url) }};
        const client = new TableClient({{ server, table, token, transport }});
        console.log((await client.send({{ do: "note", text: "from Node" }})).ok);
        client.close();""")
    shutil.copytree(STATIC, tmp_path / "static")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    assert run_node(script, server.url, table.id, table.tokens["gm"]) == "true\n"
