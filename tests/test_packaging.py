import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_engine_alone_keeps_step_with_the_whole():
    whole, engine = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (ROOT, ROOT / "engine")
    )
    assert (engine["name"], engine["version"]) == (whole["name"], whole["version"] + "+engine")
    assert engine["requires-python"] == whole["requires-python"]
    needed = [each for each in whole["dependencies"] if re.match(r"(c?attrs|msgpack)\b", each)]
    assert engine["dependencies"] == needed
