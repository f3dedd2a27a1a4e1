"""The browser's key, its signatures, and what the page says of them."""

import json
from pathlib import Path

import pytest

from support.browser import WIFI_NAME
from support.node import run_node
from support.page import press
from support.server import wait_for
from wealwoe import audit, entries_from_bytes
from wealwoe_adapters import web
from wealwoe_adapters.receipts import verify

VECTORS = Path(__file__).parents[1] / "vectors" / "signatures.json"
CLIENT = "document.querySelector('wealwoe-table').client"


def checked(table):
    found = audit(entries_from_bytes(table.get("gm", "log").content), verify=verify)
    assert found.ok, found.findings
    return found


def say(page, line):
    page.get_by_role("form", name="A line").get_by_role("combobox").fill(line)
    page.keyboard.press("Enter")


def until_record(table, seq):
    wait_for(lambda: table.send("gm", ask="state")["seq"] >= seq)


@pytest.mark.node
def test_javascript_signs_the_vectors():
    signer = (Path(web.__file__).parent / "static" / "signer.js").as_uri()
    script = f"""
        import {{ sign }} from "{signer}";
        const made = [];
        for (const {{ private: byte, command, table, head, signature }} of {VECTORS.read_text()}) {{
            const b64 = (bytes) => bytes.toString("base64url");
            const jwk = {{ kty: "OKP", crv: "Ed25519", x: b64(Buffer.from(signature.key, "hex")) }};
            const take = (key, use) => crypto.subtle.importKey("jwk", key, "Ed25519", true, [use]);
            const keys = {{
                publicKey: await take(jwk, "verify"),
                privateKey: await take({{ ...jwk, d: b64(Buffer.alloc(32, byte)) }}, "sign"),
            }};
            made.push(await sign(keys, command, {{ table, head, ...signature }}, signature.salt));
        }}
        console.log(JSON.stringify(made));
    """
    made = json.loads(run_node("--input-type=module", "-e", script))
    assert made == [vector["signature"] for vector in json.loads(VECTORS.read_text())]


@pytest.mark.browser
def test_a_page_signs_with_one_key_that_no_script_can_read(server, sit):
    table = server.table("ann", rules="2d10-simple")
    page = sit(table, "ann")
    say(page, "roll +3 dc 13")
    until_record(table, 4)
    page.reload()
    say(page, "note Zoë's turn")
    until_record(table, 5)
    found = checked(table)
    assert ([found.sender(seq) for seq in (3, 4, 5)], found.notices) == (["signed"] * 3, ())
    keys = f"import('./static/signer.js').then(({{ keysFor }}) => keysFor('{table.id}'))"
    assert page.evaluate(f"{keys}.then((keys) => keys.privateKey.extractable)") is False


@pytest.mark.browser
def test_commands_sent_without_waiting_keep_their_order_and_their_secret(server, sit):
    table = server.table("ann", rules="2d10-simple")
    page = sit(table, "gm")
    replies = page.evaluate(
        f"""Promise.all([
            {CLIENT}.send({{ do: "call", seat: "gm", hidden_dc: 987, modifier: 0 }}),
            {CLIENT}.send({{ do: "throw", label: undefined }}),
            {CLIENT}.ask({{ ask: "state" }}),
        ])"""
    )
    assert [reply.get("seq") for reply in replies] == [3, 4, 4]
    found = checked(table)
    assert [found.sender(seq) for seq in (3, 4)] == ["sealed", "signed"]
    assert b"hidden_dc" not in table.get("ann", "log").content


@pytest.mark.browser
def test_the_first_device_is_asked_about_a_second(server, sit, expect):
    table = server.table("ann", rules="2d10-simple")
    phone, laptop = sit(table, "ann"), sit(table, "ann")
    say(phone, "note One")
    expect(laptop.get_by_text("New device")).to_be_visible()
    say(laptop, "note Two")
    expect(phone.get_by_text("Another device signed as you, in record 4")).to_be_visible()
    assert [notice.code for notice in checked(table).notices] == ["new-device"]
    press(phone, "It is mine")
    expect(laptop.get_by_text("New device")).to_be_hidden()
    found = checked(table)
    assert (found.sender(4), found.notices) == ("signed", ())


@pytest.mark.browser
@pytest.mark.parametrize("cause", ["HTTPS", "no Ed25519"])
def test_a_page_that_cannot_sign_says_so_and_plays(server, visit, expect, cause):
    table = server.table("ann", rules="2d10-simple")
    if cause == "HTTPS":
        page = visit(table.link("ann").replace("127.0.0.1", WIFI_NAME))
    else:
        older = "if (crypto.subtle) crypto.subtle.generateKey = () => Promise.reject(new Error())"
        page = visit(table.link("ann"), prepare=lambda page: page.add_init_script(older))
    expect(page.get_by_text("Unsigned", exact=True)).to_be_visible()
    page.get_by_role("tab", name="Proof").click()
    expect(page.get_by_text("Your commands are unsigned")).to_contain_text(cause)
    say(page, "roll")
    until_record(table, 4)
    found = checked(table)
    assert (found.commands["host"], found.notices) == (4, ())
