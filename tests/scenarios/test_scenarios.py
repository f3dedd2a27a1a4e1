import json

import pytest

from support.scenarios import SCENARIOS, contains, expected, steps
from wealwoe import Table, answer, replay
from wealwoe.log.json_lines import entries_from_lines, record_to_line
from wealwoe.log.records import open_records


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_scenario(path):
    table = Table()
    for step in steps(path):
        reply = json.loads(json.dumps(answer(table, json.dumps(step["send"]))))
        assert contains(reply, expected(step)), (step, reply)
    assert replay(table.records) == table.state
    lines = map(record_to_line, table.records)
    assert tuple(open_records(entries_from_lines(lines))) == table.records
