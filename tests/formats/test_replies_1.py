"""replies-1.jsonl is a session with the first release. What it was sent must still be sent."""

import json
import re
from pathlib import Path

from support.scenarios import contains
from wealwoe import Table, answer

STEPS = Path(__file__).with_name("replies-1.jsonl").read_text("utf-8").splitlines()


def without_chance(reply):
    """Ids, hashes, seals and times differ from one game to the next."""
    text = re.sub(r'"[0-9a-f]{32,}"', '"HEX"', json.dumps(reply))
    return json.loads(re.sub(r'"time": \d+', '"time": 0', text))


def test_each_reply_keeps_every_key_and_value():
    table = Table()
    for step in map(json.loads, STEPS):
        reply, wanted = without_chance(answer(table, step["send"])), step["got"]
        if step["send"].get("do") == "start":  # its first event names the latest rules
            del wanted["events"][0]["rules_version"]
        assert contains(reply, wanted), (step["send"], reply)
