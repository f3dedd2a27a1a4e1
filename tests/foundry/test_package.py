"""The module as Foundry gets it: a manifest, and a zip."""

import io
import json
import posixpath
import re
import zipfile

import pytest
from click.testing import CliRunner

from support.server import serving
from wealwoe_adapters.bridges.foundry_module import as_zip
from wealwoe_adapters.cli import foundry


@pytest.mark.parametrize("public", [None, "https://example.org/dice/"])
def test_the_manifest_names_itself_and_the_zip_by_whole_urls(public):
    with serving(public_url=public, key=public and "key") as server:
        manifest = server.http.get("/foundry/module.json").json()
        packed = zipfile.ZipFile(io.BytesIO(server.http.get("/foundry/wealwoe.zip").content))
    home = public or f"{server.url}/"
    assert manifest["manifest"] == f"{home}foundry/module.json"
    assert manifest["download"] == f"{home}foundry/wealwoe.zip"
    assert manifest["compatibility"] == {"minimum": "12", "maximum": "13"}
    assert json.loads(packed.read("module.json")) == manifest
    assert set(manifest["esmodules"]) <= set(packed.namelist())


def test_every_script_and_style_that_the_module_leads_to_is_in_the_zip():
    packed = zipfile.ZipFile(io.BytesIO(as_zip(None)))
    reached = json.loads(packed.read("module.json"))["esmodules"]
    for name in reached:
        code = re.sub(r"/\*.*?\*/", "", packed.read(name).decode(), flags=re.S)
        for path in re.findall(r'(?<!endsWith\()"(\.\.?/[\w./-]+\.js|[\w./-]+\.css)"', code):
            needed = posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
            if needed not in reached:
                reached.append(needed)
    assert {"static/table/dom.js", "static/play.css", "foundry/window.css"} <= set(reached)


def test_the_command_writes_the_zip_and_replaces_nothing(tmp_path):
    path = tmp_path / "module.zip"
    assert "Data/modules/wealwoe" in CliRunner().invoke(foundry.command, [str(path)]).output
    manifest = json.loads(zipfile.ZipFile(path).read("module.json"))
    assert (manifest["id"], "download" in manifest) == ("wealwoe", False)
    assert "already exists" in str(CliRunner().invoke(foundry.command, [str(path)]).exception)
