"""Every example in the docs runs, every link leads somewhere, and the manual stays short."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from support.server import serving

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = sorted((ROOT / "docs" / "reference").glob("*.md"))
USUAL_SERVER = "http://127.0.0.1:8000"
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# A command runs on after a backslash, and takes in its here-document.
COMMAND = re.compile(
    r"^\$ ((?:[^\n]*\\\n)*[^\n]*<<-?'?(\w+)'?[^\n]*\n.*?^\2|(?:[^\n]*\\\n)*[^\n]*)\n"
    r"(.*?)(?=^\$ |\Z)",
    re.MULTILINE | re.DOTALL,
)


def examples(page):
    return BLOCK.findall(page.read_text("utf-8"))


def run_console(block, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    commands = COMMAND.findall(block)
    assert commands, block
    for command, _, shown in commands:
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=folder,
            env={**os.environ, "PATH": path, "COLUMNS": "100"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == 0, (command, done.stdout)
        for line in filter(None, map(str.strip, shown.splitlines())):
            pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
            assert re.search(pattern, " ".join(done.stdout.split())), (command, line, done.stdout)


@pytest.mark.parametrize(
    "page",
    [PAGES[0], *(pytest.param(p, marks=pytest.mark.slow) for p in PAGES[1:] if examples(p))],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEALWOE_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    names = {"__name__": "__main__"}
    for language, block in examples(page):
        if language == "console":
            run_console(block, tmp_path)
            continue
        with ExitStack() as held:
            if USUAL_SERVER in block:
                block = block.replace(USUAL_SERVER, held.enter_context(serving()).url)
            exec(compile(block, page.name, "exec"), names)


@pytest.mark.parametrize("page", PAGES + REFERENCE, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, _, heading in (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", text)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
            assert heading in anchors, f"{path}#{heading}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_written_pages_stay_under_20_000_words():
    words = {page.name: len(page.read_text("utf-8").split()) for page in PAGES}
    assert sum(words.values()) < 20_000, words
