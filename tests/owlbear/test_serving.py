"""The manifest, the headers, and the SDK's file."""

import subprocess

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from support.node import npm_package
from support.server import SERVE, serve_command, serving
from wealwoe_adapters.server import create_app

OWLBEAR = "https://www.owlbear.rodeo"


@pytest.mark.parametrize("base", ["", "/dice"])
def test_the_manifest_leads_to_files_that_are_served(base):
    dice = create_app("memory:")
    with serving(app=Starlette(routes=[Mount(base, dice)], lifespan=dice.lifespan)) as server:
        reply = server.http.get(f"{base}/owlbear/manifest.json", headers={"origin": OWLBEAR})
        manifest = reply.json()
        assert reply.headers["access-control-allow-origin"] == "*"
        assert (manifest["name"], manifest["manifest_version"]) == ("wealwoe", 1)
        action = manifest["action"]
        paths = manifest["icon"], action["icon"], action["popover"], manifest["background_url"]
        kinds = [server.http.get(path).headers["content-type"].split(";")[0] for path in paths]
        assert kinds == ["image/svg+xml", "image/svg+xml", "text/html", "text/html"]


def test_owlbear_may_frame_the_extension_and_nothing_more():
    with serving() as server:

        def framers(path):
            policy = server.http.get(path).headers["content-security-policy"]
            return policy.partition("frame-ancestors")[2].split()

        assert OWLBEAR in framers("/owlbear/?obrref=x")
        assert OWLBEAR in framers("/owlbear/background.html?obrref=x")
        assert framers("/") == framers("/static/index.html") == ["'self'"]
        assert server.table().request("gm", "GET", "me", {"origin": OWLBEAR}).status_code == 403


@pytest.mark.node
def test_serve_takes_the_sdk_and_prints_the_manifests_address(sdk, tmp_path):
    with serve_command(tmp_path, "--owlbear-sdk", sdk) as server:
        assert f"{server.url}/owlbear/manifest.json" in server.output()
        assert server.http.get("/static/owlbear/sdk.js").content == sdk.read_bytes()


def test_a_missing_sdk_stops_serve_before_it_makes_a_store(tmp_path, bundling):
    command = [*SERVE, "--port", "0", "--owlbear-sdk", "sdk.js"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert "sdk.js cannot be used as the Owlbear Rodeo SDK: no such file" in done.stderr
    assert bundling in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.node
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_sdk_saved_by_another_program_is_served_the_same(sdk, tmp_path, encoding):
    module = sdk.read_text("utf-8")
    (tmp_path / "sdk.js").write_bytes(module.encode(encoding))
    with serving(owlbear_sdk=tmp_path / "sdk.js") as server:
        assert server.http.get("/static/owlbear/sdk.js").content == module.encode()


@pytest.mark.node
def test_a_file_that_is_not_the_bundled_sdk_is_refused(sdk, tmp_path):
    whole = sdk.read_bytes()
    unbundled = (npm_package("@owlbear-rodeo/sdk") / "lib" / "index.js").read_bytes()
    for saved, cause in (
        (b"", "not the whole SDK in one file"),
        (unbundled, "not the whole SDK in one file"),
        (whole[: whole.rindex(b"export")], "cut short, or is not an ES module"),
        (whole[: whole.rindex(b"as default") + 12], "cut short, or is not an ES module"),
        (whole.replace(b"OBR_BROADCAST", b""), "too old to broadcast"),
        (whole + b" " * 5_000_000, "over 5,000,000 bytes"),
    ):
        (tmp_path / "sdk.js").write_bytes(saved)
        with pytest.raises(ValueError, match=cause):
            create_app("memory:", owlbear_sdk=tmp_path / "sdk.js")
