from pathlib import Path

import pytest

from support.node import run_node

TYPES = Path(__file__).parent / "types"


@pytest.mark.slow
@pytest.mark.node
@pytest.mark.parametrize("version", [12, 13])
def test_the_module_fits_foundrys_published_types(version):
    tsc = TYPES / "node_modules" / "typescript" / "bin" / "tsc"
    if not tsc.exists():
        pytest.skip("Foundry's types are missing: run `npm install` in tests/foundry/types")
    checked = run_node(tsc, "-p", TYPES / f"tsconfig.{version}.json", "--listFiles", timeout=900)
    assert "foundry/main.js" in checked
