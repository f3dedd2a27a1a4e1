"""Every figure of docs/performance.md, each beside its peer: `python tests/benchmarks [PART…]`."""

import argparse
import platform
import tempfile
from pathlib import Path

import against
import knee
import logs
import playing

import odds
import server
import verifier
from wealwoe.frozen import IS_COMPILED

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help="logs, playing, odds, server, knee, verifier, or all")
parser.add_argument("--folder", help="where to write, since a temporary folder may be in memory")
parser.add_argument("--small", action="store_true", help="only show that the benchmarks run")
parser.add_argument(
    "--against",
    type=Path,
    metavar="PATH",
    help="time this checkout beside the one at PATH, in place of the peers. Its parts are "
    "logs, playing, odds and server",
)
given = parser.parse_args()

with tempfile.TemporaryDirectory(dir=given.folder) as name:
    folder, small = Path(name), given.small
    parts = {
        "logs": lambda: logs.main(folder, 5_000 if small else 1_000_000),
        "playing": lambda: playing.main(folder, 200 if small else 20_000),
        "odds": odds.main,
        "server": lambda: server.main(folder, *((2, 2) if small else (200, 30))),
        "knee": lambda: knee.main(folder, *(({"sqlite": [3]}, 5, 2) if small else ())),
        "verifier": lambda: verifier.main(folder, 200 if small else 20_000),
    }
    columns = "wealwoe | Peer"
    if given.against:
        if not (given.against / "engine" / "wealwoe").is_dir():
            parser.error(f"{given.against} is not a checkout of wealwoe")
        parts = against.parts(folder, given.against.resolve(), small)
        columns = "This checkout | The other"
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()!r}")
    build = "compiled" if IS_COMPILED else "pure"
    print(f"The {build} build, with Python {platform.python_version()} on {platform.platform()}\n")
    print(f"| Measure | {columns} | Ratio | Aim |\n|---|---|---|---|---|")
    for part in given.parts or parts:
        parts[part]()
