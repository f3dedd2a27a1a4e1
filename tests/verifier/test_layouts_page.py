"""The page of layouts is enough to decode logs with."""

import json
import re

import msgpack
import pytest

from reference.pages import FOLDER
from support.games import fixed_table
from support.scenarios import SCENARIOS, steps
from wealwoe import answer
from wealwoe.log.json_lines import record_to_json

PAGE = FOLDER / "layouts.md"


class PageReader:
    """Turns stored arrays into the JSON form, knowing only the page's tables."""

    def __init__(self):
        self.rows = {}
        for section in PAGE.read_text("utf-8").split("\n## ")[1:]:
            title, _, _, _, *rows = section.strip().split("\n")
            cells = [row.strip("| ").split(" | ") for row in rows if row.startswith("|")]
            self.rows[title] = {first: rest for first, *rest in cells}

    def tagged(self, raw, title):
        name, fields = self.rows[title][str(raw[0])]
        key = "do" if title == "Commands" else "type"
        return {key: name.split("`")[1]} | self.fields(raw, fields, defaults=title == "Events")

    def fields(self, raw, cell, defaults):
        shown = {}
        found = re.findall(r"(\d+) `(\w+)`: ([^<=]+)(?:= `(.*?)`( †)?)?", cell)
        for index, key, kind, default, later in found:
            if int(index) < len(raw) and raw[int(index)] is not None:
                shown[key] = self.value(raw[int(index)], kind.strip())
            elif defaults and not later:
                shown[key] = json.loads(default)
        return shown

    def value(self, raw, kind):
        if kind.startswith(("list", "pair")):
            return [self.value(item, kind.split(" of ", 1)[1]) for item in raw]
        if kind.startswith("object"):
            keys, values = kind.split(" of ", 1)[1].split(" → ")
            return {self.value(key, keys): self.value(item, values) for key, item in raw}
        if " or text" in kind:
            return raw if isinstance(raw, str) else self.value(raw, kind.split(" or ")[0])
        if kind in self.rows["Choices"]:
            return re.search(rf"\b{raw} `(.*?)`", self.rows["Choices"][kind][0])[1]
        if kind in self.rows["Values"]:
            return self.fields(
                raw, self.rows["Values"][kind][0], kind not in ("Terms", "Contestant")
            )
        if kind == "command":
            return self.tagged(raw, "Commands")
        return raw.hex() if kind.startswith("bytes") else raw


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_a_reader_made_from_the_page_agrees_with_the_export(scenario):
    reader, table = PageReader(), fixed_table()
    for step in steps(scenario):
        answer(table, step["send"])
    assert table.records
    for record in table.records:
        time, command, *events = msgpack.unpackb(record.body)
        shown = record_to_json(record)
        assert time == shown["time"]
        assert reader.tagged(command, "Commands") == shown["command"]
        assert [reader.tagged(event, "Events") for event in events] == shown["events"]
