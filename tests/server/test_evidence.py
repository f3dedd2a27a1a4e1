"""The browser's client saves evidence from a real server, which is honest and never accused."""

import json
import subprocess
from urllib.parse import urlsplit

import pytest

from support.hosts import together
from support.node import JS, node
from support.server import PATIENCE, serving
from wealwoe_adapters.server import Limits

DOUBTS = {"unnoted-nonce", "older-copy", "copies-differ", "abandoned"}


@pytest.mark.node
def test_files_saved_at_any_moment_accuse_nobody(tmp_path):
    (folder := tmp_path / "saved").mkdir()
    store, limits = (
        f"sqlite:{tmp_path / 'tables.db'}",
        Limits(witness_seconds=10 * PATIENCE, burst=100_000),
    )
    with serving(store, limits=limits) as server:
        table = server.table("ann", "bo")
        setup = {"server": server.url, "table": table.id, "tokens": table.tokens}
        players = subprocess.Popen(
            [
                node(),
                "--experimental-websocket",
                JS / "honest-evening.mjs",
                json.dumps(setup | {"folder": str(folder)}),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert players.stdout.readline() == "restart\n"
    try:
        with serving(store, port=urlsplit(server.url).port, limits=limits):
            assert players.communicate("\n", timeout=4 * PATIENCE)[0] == "[]\n"
    finally:
        players.kill()
    files = [path.read_text("utf-8") for path in folder.iterdir()]
    assert len(files) > 12
    assert not any(token in text for token in table.tokens.values() for text in files)
    for chosen in (*([text] for text in files), files):
        found = together(*chosen)
        assert found.findings == ()
        assert not DOUBTS & {notice.code for notice in found.notices}
    assert len(found.confirmed) == found.throws["witnessed"] > 20
    assert found.pinned == found.records
