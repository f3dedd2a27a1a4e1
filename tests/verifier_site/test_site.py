"""`wealwoe verifier`: where it gets Pyodide, and what it writes. Here a stand-in will do."""

import json
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest

from support.commandline import COMMAND, wealwoe
from support.systems import install_examples

PARTS = "pyodide.mjs pyodide.asm.js pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"


def package(folder, version="0.28.3"):
    folder.mkdir(parents=True)
    (folder / "package.json").write_text(json.dumps({"name": "pyodide", "version": version}))
    for name in PARTS.split():
        (folder / name).write_text(f"{name} {version}")
    return folder


def tarball(folder):
    with tarfile.open(path := folder.with_name("pyodide.tgz"), "w:gz") as packed:
        packed.add(folder, "package")
    return path


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def npm(folder, script):
    folder.mkdir()
    (folder / "npm").write_text(f"#!{sys.executable}\nimport shutil, sys\n{script}\n")
    (folder / "npm").chmod(0o755)
    return {"PATH": str(folder)}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for npm is a script")
def test_a_folder_a_tarball_npm_and_node_modules_all_give_the_same_site(tmp_path):
    packed = tarball(package(tmp_path / "given"))
    fetch = f"assert sys.argv[1:3] == ['pack', 'pyodide@0.28.3']; shutil.copy({str(packed)!r}, "
    wealwoe("verifier", "a", "--pyodide", "given")
    wealwoe("verifier", "b", "--pyodide", packed)
    wealwoe("verifier", "c", env=npm(tmp_path / "bin", f"{fetch}sys.argv[-1])"))
    package(tmp_path / "node_modules" / "pyodide")
    wealwoe("verifier", "d", env={"PATH": ""})
    first, *others = (files(tmp_path / name) for name in "abcd")
    assert others == [first] * 3
    (licences,) = (text.decode() for name, text in first.items() if name.endswith("licences.txt"))
    for name in ("Pyodide", "attrs", "cattrs", "msgpack", "typing_extensions"):
        assert f"== {name} " in licences
    assert "Permission is hereby granted" in licences


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for npm is a script")
def test_with_no_pyodide_it_says_how_to_get_it_and_writes_nothing(tmp_path):
    package(tmp_path / "newer", "314.0.8")
    (package(tmp_path / "part") / "python_stdlib.zip").unlink()
    (tmp_path / "text").write_text("hello")
    (tmp_path / "cut").write_bytes(tarball(package(tmp_path / "whole")).read_bytes()[:150])
    for arguments, env, cause in [
        ([], {"PATH": ""}, "there is no npm"),
        ([], npm(tmp_path / "bin", "sys.exit('code ENOTFOUND')"), "(code ENOTFOUND)"),
        (["--pyodide", "newer"], {}, "is Pyodide 314.0.8, and this needs 0.28.x"),
        (["--pyodide", "part"], {}, "it has no python_stdlib.zip"),
        (["--pyodide", "text"], {}, "is not Pyodide's npm package"),
        (["--pyodide", "cut"], {}, "is not Pyodide's npm package"),
    ]:
        done = wealwoe("verifier", "site", *arguments, env=env)
        assert done.exit_code == 2 and cause in done.stderr
        assert "npm pack pyodide@0.28.3" in done.stderr
        assert not (tmp_path / "site").exists()


def test_only_an_earlier_site_is_replaced_and_what_was_added_to_it_stays(tmp_path):
    package(tmp_path / "old", "0.28.2"), package(tmp_path / "new")
    (mine := tmp_path / "mine").mkdir()
    (mine / "index.html").write_text("my own page")
    for taken in (mine, mine / "index.html"):
        done = wealwoe("verifier", taken, "--pyodide", "new")
        assert done.exit_code == 2 and "is left as it is" in done.stderr
    assert files(mine) == {"index.html": b"my own page"}

    (tmp_path / "site" / ".git").mkdir(parents=True)
    wealwoe("verifier", "site", "--pyodide", "old")
    (tmp_path / "site" / "CNAME").write_text("dice.example")
    wealwoe("verifier", "site", "--pyodide", "new")
    wealwoe("verifier", "fresh", "--pyodide", "new")
    assert files(tmp_path / "site") == files(tmp_path / "fresh") | {"CNAME": b"dice.example"}


@pytest.mark.slow
def test_the_bundle_runs_on_its_own_with_the_installed_rule_systems(tmp_path):
    package(tmp_path / "given")
    (tmp_path / "installed").mkdir()
    command = [*COMMAND, "verifier", "site", "--pyodide", "given"]
    env = install_examples(tmp_path / "installed")
    assert b"2d6-stat, d6-pool" in subprocess.check_output(command, env=env)
    with zipfile.ZipFile(next(tmp_path.glob("site/*/engine.zip"))) as bundled:
        bundled.extractall(tmp_path / "engine")
    script = (
        "import case, msgpack, wealwoe; "
        "print(wealwoe.Table().state.systems.named('d6-pool').id, msgpack.Packer)"
    )
    alone = [sys.executable, "-S", "-E", "-c", script]
    said = subprocess.check_output(alone, cwd=tmp_path / "engine", text=True)
    assert said == "d6-pool <class 'msgpack.fallback.Packer'>\n"
