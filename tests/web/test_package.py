"""The npm package as its users get it: built from a fresh checkout, installed, and played."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest

from support.node import node, npm_package, run_node
from support.page import card, download, fill, press
from support.server import serving
from support.verifier import web_host

ROOT = Path(__file__).parents[2]
MANIFEST = json.loads((ROOT / "adapters/npm/package.json").read_text("utf-8"))
WEALWOE = [sys.executable, "-c", "from wealwoe_adapters.cli.main import main; main()"]
STARTING_MS = 120_000

MISTAKES = """
import { TableClient, type State } from "wealwoe";
import "wealwoe/react";
import { openLocalTable } from "wealwoe/local";
import { verifyLog } from "wealwoe/verify";

const local = await openLocalTable({ gm: "GM", options: { typed_dice: true } });
await openLocalTable({ gm: "GM", options: { typed_dice: 1 } }); // wrong
await openLocalTable({ name: "again", log: new File([], "friday.wwlog") });
await openLocalTable({ log: "friday.wwlog" }); // wrong
const seat = await local.sit("Ann"), client = new TableClient(seat);
export const state: State | null = client.state;
client.state.open; // wrong
client.send({ do: "roll", dc: "12" }); // wrong
client.ask({ ask: "odds" }).then((reply) => reply.ok && reply.odds.expected_total.split("/"));
client.addEventListener("alarm", ({ detail }) => detail.message.trim());
client.addEventListener("alarm", ({ detail }) => detail.lines); // wrong
document.addEventListener("wealwoe-record", ({ detail }) => detail.record.seq.toFixed());
document.querySelector("wealwoe-table")?.client?.seq.trim(); // wrong
(await verifyLog(new Uint8Array())).findings[0].code.toFixed(); // wrong
<wealwoe-table {...seat} theme="dark" onwealwoe-alarm={({ detail }) => detail.seq} />;
<wealwoe-table {...seat} theme="blue" />; // wrong
<wealwoe-table table="t" />; // wrong
"""
OPEN = """async (setup) => {
    const { TableClient, openLocalTable } = await import("./api.js");
    window.local = await openLocalTable(setup);
    window.sit = async (seat) => {
        const client = new TableClient(await local.sit(seat));
        return client.ready().then(() => client);
    };
    window.until = (client, holds) => new Promise((resolve) => {
        const look = () => holds() && resolve();
        client.addEventListener("change", look);
        look();
    });
    window.gm = await sit("GM");
    return local.table;
}"""


def test_the_manifest_keeps_step_and_cannot_be_published():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    example = json.loads((ROOT / "examples/react/package.json").read_text("utf-8"))
    assert (MANIFEST["version"], MANIFEST["private"]) == (version, True)
    assert example["dependencies"]["wealwoe"].endswith(f"/wealwoe-{version}.tgz")


def packaged(test):
    return pytest.mark.slow(pytest.mark.node(test))


def npm(folder, *words):
    node()
    quiet = {"npm_config_audit": "false", "npm_config_prefer_offline": "true"}
    env = os.environ | quiet | {"PYTHON": sys.executable}
    done = subprocess.run(
        ["npm", *map(str, words)], cwd=folder, env=env, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a checkout")
    made = shutil.ignore_patterns("node_modules", "dist", "*.tgz", "__pycache__")
    for part in ("engine", "adapters", "examples/react"):
        shutil.copytree(ROOT / part, folder / part, ignore=made)
    return folder


@pytest.fixture(scope="module")
def by_path(checkout, tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    (project / "package.json").write_text('{"type": "module"}')
    npm(project, "install", checkout / "adapters/npm")
    return project


@pytest.fixture(scope="module")
def app(checkout):
    """The example app, with the packed file installed."""
    npm(checkout / "adapters/npm", "pack")
    npm(checkout / "examples/react", "install")
    return checkout / "examples/react"


@pytest.fixture(scope="module")
def site(app):
    """The built app, under a path, and beside it the package's files with no bundler."""
    npm(app, "run", "build", "--", "--base=./")
    (app / "api.js").write_text(
        'export { TableClient } from "./node_modules/wealwoe/dist/static/client.js";'
        'export { openLocalTable } from "./node_modules/wealwoe/dist/local/local.js";'
    )
    (app / "bare.html").write_text("<title>No bundler</title>")
    with web_host(app) as host:
        yield host.url


def documented(imported):
    page = (ROOT / "docs/embedding.md").read_text("utf-8")
    blocks = re.findall(r"^```(?:js|ts)\n(.*?)^```", page, re.M | re.S)
    (example,) = [block for block in blocks if f'from "{imported}";' in block]
    return example


def tsc(folder, *words):
    command = [node(), npm_package("typescript") / "bin/tsc", "--strict", "--noEmit", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def audit(*files):
    done = subprocess.run([*WEALWOE, "audit", *files, "--json"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


@packaged
@pytest.mark.parametrize("installed", ["by_path", "app"])
def test_the_documented_example_runs_on_node(installed, request):
    project = request.getfixturevalue(installed)
    with serving() as server:
        example = documented("wealwoe").replace("http://127.0.0.1:8000", server.url)
        (project / "example.mjs").write_text(example)
        said = run_node("example.mjs", cwd=project).splitlines()
    assert "Climb" in said[0] and said[-1] == "called"


@packaged
def test_the_documented_examples_pass_strict_tsc(by_path):
    (by_path / "client.ts").write_text(documented("wealwoe"))
    (by_path / "local.ts").write_text(documented("wealwoe/local"))
    assert tsc(by_path, "--module", "nodenext", "client.ts", "local.ts") == ""


@packaged
def test_the_types_catch_each_mistake_and_no_more(app):
    (app / "mistakes.tsx").write_text(MISTAKES)
    said = tsc(app, "--module", "nodenext", "--jsx", "react-jsx", "mistakes.tsx")
    wrong = [n for n, line in enumerate(MISTAKES.splitlines(), 1) if line.endswith("// wrong")]
    assert re.findall(r"^(\S+\(\d+),", said, re.M) == [f"mistakes.tsx({n}" for n in wrong]


@packaged
def test_every_entry_imports_where_there_is_no_browser(app):
    script = """
        import { createElement } from "react";
        import { renderToString } from "react-dom/server";
        import "wealwoe/element";
        import "wealwoe/react";
        import { openLocalTable } from "wealwoe/local";
        import { verifyLog } from "wealwoe/verify";
        import { readFileSync } from "node:fs";
        console.log(renderToString(createElement("wealwoe-table", { table: "t" })));
        console.log(await openLocalTable({ gm: "GM" }).catch((error) => error.code));
        console.log((await verifyLog(readFileSync(process.argv[1]))).ok);"""
    log = ROOT / "tests/formats/format-1.wwlog"
    said = run_node("--input-type=module", "-e", script, log, cwd=app).splitlines()
    assert said == ['<wealwoe-table table="t"></wealwoe-table>', "unavailable", "true"]


@packaged
def test_the_packed_file_holds_only_what_was_built(app, checkout):
    (packed,) = (checkout / "adapters/npm").glob("*.tgz")
    with tarfile.open(packed) as tarball:
        names = {name.removeprefix("package/") for name in tarball.getnames()}
        contents = [tarball.extractfile(member).read() for member in tarball]
        with zipfile.ZipFile(tarball.extractfile("package/dist/engine.zip")) as python:
            contents += map(python.read, python.namelist())
    assert not any(bytes(checkout) in content for content in contents)
    assert {name for name in names if not name.startswith("dist/")} == {"package.json", "README.md"}
    assert "dist/licences.txt" in names
    assert list(checkout.rglob("package-lock.json")) == []


def seat_of(page, name):
    seat = page.get_by_role("region", name=name, exact=True)
    seat.get_by_role("tablist").wait_for(timeout=STARTING_MS)
    return seat


def say(seat, line):
    box = seat.get_by_role("form", name="A line").get_by_role("combobox")
    box.fill(line)
    box.press("Enter")


@packaged
@pytest.mark.browser
def test_the_react_app_plays_with_no_server(site, visit, expect):
    page = visit(f"{site}dist/")
    gm = seat_of(page, "GM")
    expect(gm.get_by_role("tablist")).to_have_css("display", re.compile("flex|grid"))
    gm.get_by_role("tab", name="Seats").click()
    fill(gm.get_by_role("form", name="Add a player"), **{"Player's name": "Åsa"})
    press(gm, "Add a player")
    player = seat_of(page, "Åsa")
    expect(gm.get_by_text("Your own link")).to_have_count(0)

    press(player, "Climb the wall")
    expect(card(gm, 1)).to_contain_text("Climb")
    expect(card(player, 1)).to_contain_text("witnessed, checked here")
    say(gm, "dice 1d1000 hidden")
    expect(card(gm, 2).locator(".verdict")).to_contain_text(re.compile(r"\d"))
    secret = card(gm, 2).locator(".verdict").text_content()
    expect(card(player, 2)).to_be_visible()
    expect(card(player, 2).get_by_text(secret)).to_have_count(0)

    page.reload()
    gm, player = seat_of(page, "GM"), seat_of(page, "Åsa")
    press(card(gm, 2), "Reveal")
    expect(card(player, 2).locator(".verdict")).to_have_text(secret)
    expect(player.locator("output").first).to_contain_text("reveal")

    gm.get_by_role("slider").fill("2")
    expect(gm.get_by_text(re.compile("Record 2 of"))).to_be_visible()
    gm.locator("summary", has_text=re.compile("^Evenings$")).click()
    recap = download(gm.get_by_role("form", name="One evening"), "Download the recap")
    assert "Åsa" in recap.read_text("utf-8")
    press(gm, "Back to live")

    for seat in (gm, player):
        seat.get_by_role("tab", name="Proof").click()
    log = download(gm, "Download the log")
    verdict = audit(log)
    assert verdict["ok"] and verdict["findings"] == []
    assert audit(*(download(seat, "Save my evidence file") for seat in (gm, player)))["ok"]
    expect(page.get_by_role("alert").filter(has_text=re.compile(r"\w"))).to_have_count(0)

    page.get_by_label("Open a saved log").set_input_files(log)
    page.wait_for_url("**/?game=*", timeout=STARTING_MS)
    gm, player = seat_of(page, "GM"), seat_of(page, "Åsa")
    press(player, "Climb the wall")
    expect(card(gm, 3)).to_contain_text("Climb")
    expect(card(player, 3)).to_contain_text("witnessed, checked here")
    expect(page.get_by_role("alert").filter(has_text=re.compile(r"\w"))).to_have_count(0)


@packaged
@pytest.mark.browser
def test_the_react_app_plays_at_a_server(site, visit, expect):
    with serving(origins=[site.rstrip("/")]) as server:
        table = server.table("ann")
        page = visit(
            f"{site}dist/?server={server.url}#table={table.id}&token={table.tokens['ann']}"
        )
        press(seat_of(page, "ann"), "Climb the wall")
        expect(card(page, 1)).to_contain_text("witnessed, checked here")
        page.close()


@packaged
@pytest.mark.browser
def test_two_tabs_share_a_table_and_lose_nothing(site, visit):
    one = visit(f"{site}bare.html")
    two = one.context.new_page()
    two.goto(one.url)
    assert one.evaluate(OPEN, {"gm": "GM", "rules": "d20"}) == two.evaluate(OPEN, {"gm": "other"})
    burst = """() => { window.sent = Promise.all(
        Array.from({ length: 20 }, () => gm.send({ do: "dice", formula: "1d6" }))) }"""
    for page in (one, two):
        page.evaluate(burst)
    made = [reply["seq"] for page in (one, two) for reply in page.evaluate("sent")]
    assert sorted(made) == list(range(2, 42))
    last = "until(gm, () => gm.seq === 41).then(() => gm.story.at(-1).record.hash)"
    assert one.evaluate(last) == two.evaluate(last)

    # A full disk: the command is refused, no record is told, and play goes on from what was kept.
    (worker,) = one.workers
    worker.evaluate("""() => {
        const { add } = IDBObjectStore.prototype;
        IDBObjectStore.prototype.add = () => {
            IDBObjectStore.prototype.add = add;
            throw new DOMException("The disk is full.", "QuotaExceededError");
        };
    }""")
    refused = one.evaluate("gm.send({ do: 'note', text: 'lost' })")["error"]
    assert refused["code"] == "unavailable" and "The disk is full." in refused["message"]
    assert one.evaluate("gm.send({ do: 'note', text: 'kept' })")["seq"] == 42
    assert one.evaluate("gm.alarms") == []
    report = one.evaluate("gm.fetch('report?roll=1').then((response) => response.text())")
    assert "1d6" in report

    one.evaluate("local.erase()")
    ended = "until(gm, () => gm.status === 'refused').then(() => gm.trouble)"
    assert [page.evaluate(ended) for page in (one, two)] == ["This table was deleted."] * 2
    with pytest.raises(Exception, match="dnd9"):
        one.evaluate(OPEN, {"gm": "GM", "rules": "dnd9"})


@packaged
@pytest.mark.browser
def test_a_game_that_a_browser_has_kept_still_opens(site, visit):
    kept = json.loads((ROOT / "tests/formats/local-table-3.json").read_text("utf-8"))
    page = visit(f"{site}bare.html")
    page.evaluate(
        """({ database, version, store, rows }) => new Promise((resolve) => {
            const opening = indexedDB.open(database, version);
            opening.onupgradeneeded = () => {
                const shelf = opening.result.createObjectStore(store);
                for (const [key, entry] of rows) shelf.add(entry, key);
            };
            opening.onsuccess = () => resolve(opening.result.close());
        })""",
        kept,
    )
    with pytest.raises(Exception, match="must be a File or a Blob"):
        page.evaluate(OPEN, {"name": "friday", "log": "friday.wwlog"})
    assert page.evaluate(OPEN, {"name": "friday", "gm": "GM"}) == kept["table"]
    assert page.evaluate("gm.send({ do: 'note', text: 'on we go' })")["seq"] == 6
