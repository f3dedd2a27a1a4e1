"""HTTPS, the public URL and proxies, with the very recipes of docs/hosting.md."""

import re
import shlex
import ssl
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption

from support.proxies import caddy, certificate, free_port, nginx, program
from support.server import SERVE, Server, bearer, serve_command, serving
from wealwoe.auditing.audit import audit
from wealwoe.trust.witness import Witness
from wealwoe_adapters.server import create_app
from wealwoe_adapters.server.address import parse_public_url
from wealwoe_adapters.stores import read_entries

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "hosting.md").read_text("utf-8")
NEW = {"gm": "gm"}


def recipe(language, having, changes):
    """A block of the page, with this test's addresses and files in it."""
    blocks = re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    (text,) = [block for block in blocks if having in block]
    return changed(text, changes)


def example(name, changes):
    assert f"(examples/{name})" in PAGE
    return changed((DOCS / "examples" / name).read_text("utf-8"), changes)


def changed(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def secret_link(server):
    return re.search(r"secret link: (\S+)#key=(\w+)$", server.output(), re.MULTILINE).groups()


def play_a_witnessed_roll(server, trust, folder):
    """As the page does: with an Origin, over a socket."""
    origin = "https://" + urlsplit(server.url).netloc
    server.http.headers["origin"] = origin
    table = server.table("rogue")
    with table.live("rogue", ssl=trust, origin=origin) as rogue:
        witness = Witness("rogue", table.id)
        landed = rogue.send(
            **witness.see_json(rogue.send(do="dice", formula="2d6", witness="rogue"))
        )
        witness.see_json(landed)
    assert "witnessed" in [event.get("grade") for event in landed["events"]]
    (folder / "game.wwlog").write_bytes(table.get("rogue", "log").content)
    verdict = audit(read_entries(folder / "game.wwlog"))
    assert (verdict.ok, verdict.records) == (True, landed["seq"])


@pytest.mark.slow
@pytest.mark.parametrize("proxy", ["caddy", "nginx"])
def test_a_witnessed_roll_through_a_real_proxy(proxy, tmp_path):
    port, (cert, key) = free_port(), certificate(tmp_path)
    here, trust = f"127.0.0.1:{port}", ssl.create_default_context(cafile=cert)
    arguments = shlex.split(recipe("sh", "--trusted-proxy", {"example.org": here}))[2:]
    with serve_command(tmp_path, *arguments, "--limit", "new_tables_per_minute=1") as direct:
        behind = {"127.0.0.1:8000": urlsplit(direct.url).netloc}
        if proxy == "caddy":
            site = {"example.org {": f"https://{here} {{\n\ttls {cert} {key}"}
            front = caddy(tmp_path, port, recipe("caddyfile", "", behind | site))
        else:
            live = "/etc/letsencrypt/live/example.org"
            site = {"443": here, f"{live}/fullchain.pem": cert, f"{live}/privkey.pem": key}
            front = nginx(tmp_path, port, example("nginx.conf", site | behind))
        base, made_key = secret_link(direct)
        assert base == f"https://{here}/dice/"
        server = Server(base, made_key, trust)
        with front, server.http:
            play_a_witnessed_roll(server, trust, tmp_path)

            manifest = server.http.get("owlbear/manifest.json").json()
            for path in "/dice", "/dice/owlbear", manifest["icon"], manifest["action"]["popover"]:
                page = server.http.get(f"https://{here}{path}", follow_redirects=True)
                assert page.is_success and str(page.url).startswith(base)
            assert server.http.get("metrics").status_code == 401
            if sys.platform == "linux":  # where every 127.x.x.x is this machine
                transport = httpx.HTTPTransport(verify=trust, local_address="127.0.0.2")
                with httpx.Client(transport=transport, trust_env=False) as other:
                    lies = [{"x-forwarded-for": f"192.0.2.{n}"} for n in (1, 2)]
                    tries = [other.post(f"{base}tables", json=NEW, headers=lie) for lie in lies]
                # Its allowance is its own, and a header of its own making gets it no other.
                assert [reply.status_code for reply in tries] == [401, 429]
        assert "Warning" not in direct.output()


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        "",
        "proxy_set_header Host $host;",
        "proxy_http_version 1.1; proxy_set_header Connection upgrade;",
    ],
)
def test_a_keyless_server_behind_a_plain_nginx_needs_its_secret_link(settings, tmp_path):
    port = free_port()
    with serve_command(tmp_path) as direct:
        location = f"location / {{ proxy_pass {direct.url}; {settings} }}"
        site = f"server {{ listen 127.0.0.1:{port}; {location} }}"
        server = Server(f"http://127.0.0.1:{port}")
        assert "Warning" not in direct.output()
        with nginx(tmp_path, port, site), server.http:
            for headers in {}, {"host": "localhost"}, bearer("a-guess"):
                refused = server.http.post("/tables", json=NEW, headers=headers)
                assert refused.status_code == 403 and "secret link" in refused.text
            assert server.http.get("/health").json()["needs_key"]
            _, server.key = secret_link(direct)
            table = server.table()
            own_page = table.request("gm", "GET", "me", {"origin": server.url})
            assert own_page.status_code == 403 and "--public-url" in own_page.text
        assert direct.output().count("seems to have come through a proxy") == 1
        assert not direct.http.get("/health").json()["needs_key"]
        assert direct.table().get("gm", "me").is_success


def test_it_speaks_https_itself(tmp_path):
    cert, key = certificate(tmp_path)
    trust = ssl.create_default_context(cafile=cert)
    with serve_command(tmp_path, "--tls-cert", cert, "--tls-key", key, trust=trust) as server:
        assert server.url.startswith("https://")
        play_a_witnessed_roll(server, trust, tmp_path)


@pytest.mark.parametrize(
    ("cert", "key", "cause"),
    [
        ("host.crt", "missing.key", "missing.key: No such file"),
        ("host.key", "host.crt", "both as PEM files"),
        ("host.crt", "other.key", "not the key of host.crt"),
        ("locked.crt", "locked.key", "locked with a password"),
    ],
)
def test_a_bad_certificate_is_told_its_cause_and_leaves_no_store(cert, key, cause, tmp_path):
    certificate(tmp_path), certificate(tmp_path, "other")
    certificate(tmp_path, "locked", BestAvailableEncryption(b"sesame"))
    command = [*SERVE, "--port", "0", "--tls-cert", cert, "--tls-key", key]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and cause in done.stderr
    assert not (tmp_path / "wealwoe.db").exists()


@pytest.mark.parametrize(("named", "second"), [("127.0.0.0/8", 201), ("192.0.2.1", 429)])
def test_forwarded_headers_count_only_from_a_named_proxy(named, second, tmp_path):
    arguments = "--trusted-proxy", named, "--limit", "new_tables_per_minute=1"
    with serve_command(tmp_path, *arguments, key="sesame") as server:
        sent = [bearer("sesame") | {"x-forwarded-for": f"198.51.100.{n}"} for n in (1, 2)]
        tries = [server.http.post("/tables", json=NEW, headers=headers) for headers in sent]
        assert [reply.status_code for reply in tries] == [201, second]
        page = {"origin": "https://example.org", "x-forwarded-host": "example.org"}
        assert server.http.get("/ready", headers=page).is_success == (second == 201)
        assert ("--trusted-proxy 127.0.0.1" in server.output()) == (second == 429)


@pytest.mark.parametrize("passed_on", ["", "/games/dice"])
def test_a_public_path_works_whether_or_not_the_proxy_takes_it_off(passed_on):
    with serving(key="sesame", public_url="HTTPS://Example.org:443/games/dice/") as outer:
        server = Server(outer.url + passed_on, "sesame")
        with server.http, server.table().live("gm", origin="https://example.org"):
            action = server.http.get("/owlbear/manifest.json").json()["action"]
            assert action["popover"] == "/games/dice/owlbear/"
            health = server.http.get("/health").json()
            assert health["public_url"] == "https://example.org/games/dice/"
            assert server.http.get("/openapi.json").json()["servers"] == [{"url": "/games/dice"}]
            assert server.http.get("/owlbear").headers["location"] == "/games/dice/owlbear/"
            assert "wss://example.org" in server.http.get("/").headers["content-security-policy"]


@pytest.mark.parametrize(
    "url",
    [
        *("example.org", "ftp://example.org", "https://me:pw@example.org", "https://e.org/a b"),
        *("https://e.org/?a", "https://e.org/#key=a", "https://e.org/../a", "https://e.org/tables"),
    ],
)
def test_a_bad_public_url_is_refused(url):
    with pytest.raises(ValueError, match=r"public URL must be|own routes"):
        create_app("memory:", key="sesame", public_url=url)


ROUTES = [route.path for route in create_app("memory:")._routes() if "{path" not in route.path]


@pytest.mark.parametrize("first", sorted({path.split("/")[1] for path in ROUTES} - {""}))
def test_a_public_url_that_begins_like_a_route_is_refused_or_hides_no_route(first):
    try:
        public = parse_public_url(f"https://example.org/{first}")
    except ValueError as error:
        assert "own routes" in str(error) and first not in ("foundry", "openapi.json")
        return
    for route in ROUTES:
        for path in route, f"/{first}{route}":  # as a proxy may or may not take the prefix off
            assert public.place({"path": path})["path"] == f"/{first}{route}"


def test_an_app_with_a_public_url_must_have_a_key():
    with pytest.raises(ValueError, match="needs a key"):
        create_app("memory:", public_url="https://example.org")


def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    unit = tmp_path / "wealwoe.service"
    unit.write_text(example(unit.name, {"/opt/wealwoe/bin": Path(sys.executable).parent}))
    command = [program("systemd-analyze"), "verify", unit]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    # A setting that it does not know is only remarked on.
    assert done.returncode == 0 and unit.name not in done.stdout + done.stderr, done.stderr
