import io
import time

import click
import pytest

from wealwoe.lines.pen import width
from wealwoe_adapters.cli.lines import read_lines
from wealwoe_adapters.terminal.painter import Progress, busy, wrapped


class Screen(io.StringIO):
    def isatty(self):
        return True


def test_lines_break_between_words_under_their_margin():
    assert wrapped("   7  the rogue climbs the wall", 24) == (
        "   7  the rogue climbs\n        the wall"
    )


def test_colour_takes_no_room_and_a_wide_letter_takes_two():
    assert width(click.style("盗賊 Zoe\u0308", fg="red")) == 8
    assert wrapped("盗賊 盗賊 盗賊", 10) == "盗賊 盗賊\n盗賊"


@pytest.mark.parametrize(("stream", "shown"), [(Screen, True), (io.StringIO, False)])
def test_progress_is_for_a_terminal_and_is_wiped(stream, shown, monkeypatch):
    monkeypatch.setattr("sys.stderr", errors := stream())
    with Progress("Replaying", "records", 2, patience=0) as progress:
        assert list(progress.track("ab")) == ["a", "b"]
    assert ("Replaying [##########          ] 1 of 2 records" in errors.getvalue()) == shown
    assert errors.getvalue().endswith(" \r") == shown


def test_short_work_shows_nothing(monkeypatch):
    monkeypatch.setattr("sys.stderr", errors := Screen())
    with busy("Opening", second=600), Progress("Replaying", "records", patience=600) as progress:
        progress.advance()
    assert errors.getvalue() == ""


def test_work_with_no_steps_counts_its_seconds(monkeypatch):
    monkeypatch.setattr("sys.stderr", errors := Screen())
    deadline = time.monotonic() + 60
    with busy("Opening", second=0.01):
        while not errors.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
    assert errors.getvalue().startswith("\rOpening: 1 s")
    assert errors.getvalue().endswith(" \r")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("size", [1, 2, 3, 5, 100])
def test_lines_do_not_depend_on_how_the_bytes_arrive(encoding, size):
    data = io.BytesIO(f"Zoë\r\n\r\n{'x' * 50}\r盗賊".encode(encoding))
    lines = list(read_lines(lambda _: data.read(size), 10))
    assert lines == ["Zoë".encode(), b"", b"x" * 11, "盗賊".encode()]
