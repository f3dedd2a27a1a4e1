import codecs
import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.imports import dice_of, found
from wealwoe_adapters.bridges import Roll, Unreadable, documents, read_data, read_file

DIE = {"faces": 20, "number": 1, "results": [{"result": 12, "active": True}]}
ROLL = json.dumps({"formula": "1d20", "total": 12, "terms": [DIE]})
EMBED = {"title": "Rôdeur makes a check!", "description": "1d20 (12) = `12`"}
FILES = {
    "avrae": json.dumps({"embeds": [EMBED]}, ensure_ascii=False) + "\n",
    "pasted": "Rôdeur makes a check!\n1d20 (12) = `12`\n",
    "foundry": json.dumps({"speaker": {"alias": "Rôdeur"}, "rolls": [ROLL]}, ensure_ascii=False),
    "roll20": '<meta charset="utf-8">\n<div class="message"><span class="by">Rôdeur:</span>\n'
    '<span class="inlinerollresult" title="Rolling d20 = (<span class=basicdiceroll>12</span>)">'
    "12</span></div>\n",
    "sheet": "Character,Sides,Natural Value\nRôdeur,20,12\n",
    "tally": "# Rôdeur's d20\n12\n",
}
SAVED = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "empty-rows": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no-last-newline": lambda text: text.rstrip().encode(),
    "title": lambda text: f"Our game, evening 3\n\n{text}".encode(),
}


@pytest.mark.parametrize(
    ("data", "names"),
    [
        ("face,who\n12,José".encode("cp1252"), ["José"]),
        ("face,who\n12,Zoë\n7,José".encode()[:-1], ["Zoë", "Jos\ufffd"]),
    ],
)
def test_a_last_byte_is_told_from_a_cut_character(tmp_path, data, names):
    (path := tmp_path / "rolls").write_bytes(data)
    for items in read_file(path, sides=20), read_data(data, sides=20):
        assert [item.who for item in items if isinstance(item, Roll)] == names


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("kind", FILES)
def test_files_as_people_save_them(tmp_path, kind, saved):
    path = tmp_path / "rolls"
    path.write_bytes(SAVED[saved](FILES[kind]))
    for items in read_file(path, sides=20), read_data(path.read_bytes(), sides=20):
        (roll,) = (item for item in items if isinstance(item, Roll))
        assert (dice_of(roll), roll.total) == ([(12, 20, True)], 12)
        assert roll.who == ("unknown" if kind == "tally" else "Rôdeur")


@pytest.mark.parametrize("kind", ["pasted", "sheet", "tally", "roll20"])
@pytest.mark.parametrize(
    "change",
    [str.upper, str.lower, *(lambda text, d=d: text.replace(",", d) for d in (";", "\t", " , "))],
)
def test_other_letter_case_and_separators(kind, change):
    (roll,) = (item for item in found(change(FILES[kind]), sides=20) if isinstance(item, Roll))
    assert dice_of(roll) == [(12, 20, True)]
    assert roll.who.lower() == ("unknown" if kind == "tally" else "rôdeur")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x01\x02\x00\x00\x00\x07", "not text"),
        (b"%PDF-1.7", "a PDF"),
        (b"Dear table,\nsee you on Friday.\n", "No rolls were found.*starts 'Dear table,'"),
        (b"city,people\nA,12\n", "No rolls were found"),
        (b'{"name": "package", "version": 1}', "holds no chat messages"),
        (b"[1, 2]", "No rolls were found"),
        (b"[" * 5 + b"{" + b"[" * 100_000, "No rolls|not valid|cut short"),
        (b'[{"a":' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_foreign_file_gets_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        found(data)


def test_lines_and_documents_have_stated_limits(monkeypatch):
    with pytest.raises(Unreadable, match="Line 2 is longer than the limit of 1,000,000"):
        found("1d6 (2) = `2`\n" + "x" * 1_000_001)
    monkeypatch.setattr(documents, "MOST_JSON", 100)
    with pytest.raises(Unreadable, match=r"limit of 100 characters\. JSON Lines"):
        found(f"[{FILES['foundry']}]")


def test_rolls_come_before_the_file_has_been_read_to_its_end():
    items = read_data(FILES["avrae"] * 5000 + '{"cut')
    assert isinstance(next(items), Roll)
    with pytest.raises(Unreadable, match="cut short"):
        list(items)


PIECES = [*'{}[]()<>,;:"`\n\\*/+-=0 ', "~~", "d", "kh", "1e999", "NaN", "null", "²", "9" * 30]


@settings(max_examples=400, deadline=None, derandomize=True)
@given(
    st.sampled_from(sorted(FILES.values())),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), st.sampled_from(PIECES)), max_size=4),
)
def test_a_mangled_file_is_read_or_refused_and_never_crashes(text, edits):
    for where, length, piece in edits:
        at = int(where * len(text))
        text = text[:at] + piece + text[at + length :]
    with contextlib.suppress(Unreadable):
        assert all(item.place for item in found(text))


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("around", ["Evening 3\n\n{}", "```json\n{}\n```\n", "// saved\n{}"])
@pytest.mark.parametrize("kind", ["avrae", "foundry"])
def test_a_json_list_below_a_title_or_in_a_code_fence(kind, around, indent):
    title, roll = found(around.format(json.dumps([json.loads(FILES[kind])], indent=indent)))
    assert (title.place, roll.who, roll.total) == ("line 1", "Rôdeur", 12)


@pytest.mark.parametrize("kind", ["avrae", "pasted"])
def test_spaces_that_do_not_break_are_spaces(kind):
    (roll,) = found(FILES[kind].replace(" makes a ", "\u00a0makes\u00a0a\u00a0"))
    assert (roll.who, roll.label) == ("Rôdeur", "check")
