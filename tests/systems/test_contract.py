"""The contract that every system keeps, and the one that all other code keeps."""

import ast
import inspect
from itertools import count
from pathlib import Path

import pytest

from support.systems import ALL, Duel, TwoD6Stat
from wealwoe.systems import Reading, check_system
from wealwoe.systems.registry import OURS, SYSTEMS

ROOT = Path(__file__).parents[2]
_calls = count()


@pytest.mark.parametrize("system", [*OURS, *ALL], ids=lambda system: system.id)
def test_it_keeps_the_contract(system):
    check_system(system)


@pytest.mark.parametrize(
    ("base", "changes", "message"),
    [
        (TwoD6Stat, {"word": lambda *_: str(next(_calls))}, "another game"),
        (TwoD6Stat, {"read": lambda *_: Reading(kept=(1, 1), total=next(_calls))}, "order"),
        (TwoD6Stat, {"keepable": lambda *_: [(0, 1)]}, "another order"),
        (TwoD6Stat, {"score": lambda *_: "high"}, "at fault in `score`"),
        (TwoD6Stat, {"title": ""}, "`title`"),
        (Duel, {"keepable": lambda *_: [(0, 1), (0, 3)]}, "at fault in `keepable`"),
        (Duel, {"contested": lambda *_: 1}, "at fault in `contested`"),
    ],
)
def test_the_contract_finds_a_fault(base, changes, message):
    with pytest.raises(AssertionError, match=message):
        check_system(type("Faulty", (base,), changes))


def branches_on_names(source):
    """The lines that compare something with a system's name, or keep a table by such names."""
    names = {*OURS.rules(), *SYSTEMS}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare | ast.MatchValue):
            parts = ast.walk(node)
        elif isinstance(node, ast.Dict):
            # A die is no system, so a table of dice may have a key `d20`.
            parts = [key for key in node.keys if getattr(key, "value", "") not in ("d20", "2d10")]
        else:
            continue
        if any(isinstance(part, ast.Constant) and part.value in names for part in parts):
            yield node.lineno


def test_no_code_branches_on_a_systems_name():
    assert list(branches_on_names('a == "d20"\nb in ("plain",)\n{"actlite": 1}')) == [1, 2, 3]
    files = [path for root in ("engine", "adapters") for path in (ROOT / root).rglob("*.py")]
    own = {Path(inspect.getfile(type(system))).name for system in OURS}
    files = [path for path in files if path.parent.name != "systems" or path.name not in own]
    found = [f"{p}:{line}" for p in files for line in branches_on_names(p.read_text("utf-8"))]
    assert files and found == []
