"""docs/reference is what the code gives, and leaves nothing out."""

import re

import attrs
import pytest

from reference.markdown import notes, notes_in
from reference.pages import FOLDER, pages
from surface.facts import scripts
from wealwoe import Options, limits
from wealwoe.log.shapes import fields_of
from wealwoe.log.tags import COMMANDS, EVENTS
from wealwoe_adapters.server import Limits


def test_the_pages_are_current():
    written, kept = pages(), {path.name: path.read_text("utf-8") for path in FOLDER.iterdir()}
    stale = [name for name in {*written, *kept} if written.get(name) != kept.get(name)]
    assert stale == [], "Run: python tests/reference"


@pytest.mark.parametrize(("page", "kinds"), [("protocol.md", COMMANDS), ("events.md", EVENTS)])
def test_every_command_and_event_has_its_row(page, kinds):
    text = (FOLDER / page).read_text("utf-8")
    rows = dict(re.findall(r"^\| `([\w-]+)` \| ([A-Z`].*\|.*)", text, re.MULTILINE))
    for _, name, cls in kinds:
        assert name in rows
        if kinds is EVENTS:
            assert [f.key for f in fields_of(cls) if f"`{f.key}`" not in rows[name]] == [], name


def test_every_export_of_the_scripts_is_listed():
    text = (FOLDER / "javascript.md").read_text("utf-8")
    listed = re.findall(r"^(?:\| `|### )(\w+)", text, re.MULTILINE)
    assert [fact for fact in scripts() if fact.split()[-1] not in listed] == []


def test_every_limit_and_option_has_its_words():
    assert {name for name in vars(limits) if name.isupper()} == set(notes(limits))
    for cls in (Limits, Options):
        assert set(attrs.fields_dict(cls)) == set(notes(cls))


def test_a_note_belongs_to_the_line_below_it_or_to_its_own():
    source = '#: One\n#: <two>\nA = 1\nB = 2  # why\n    "c-d": 3,  #: Three\n'
    assert notes_in(source) == {"A": r"One \<two>", "c-d": "Three"}
