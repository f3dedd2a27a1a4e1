import os
from pathlib import Path

import pytest

collect_ignore = ["test_compiled.py"]  # It needs that build, and `.ci/compiled` names it.

# With a real token, a test that ran `wealwoe discord` would reach Discord.
os.environ.pop("WEALWOE_DISCORD_TOKEN", None)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Run the tests marked `slow` too.")


def pytest_configure():
    # Without bytecode, each of the many processes that the tests start would compile us anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Folders get every core. Files alone get no worker, so that `-s` shows what they print."""
    return None if _names_a_folder(config) else 0


def pytest_itemcollected(item):
    if item.get_closest_marker("browser"):
        item.add_marker("slow")


def pytest_collection_modifyitems(config, items):
    if config.getoption("slow"):
        return
    named = set(_named(config))
    left_out = {
        item for item in items if item.get_closest_marker("slow") and item.path not in named
    }
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def pytest_terminal_summary(config, terminalreporter):
    if not config.getoption("slow") and _names_a_folder(config):
        terminalreporter.write_line("Slow tests were left out. Add --slow, or name their files.")


def _names_a_folder(config):
    return any(path.is_dir() for path in _named(config))


def _named(config):
    """The files and folders that pytest was asked to run."""
    here = config.invocation_params.dir
    return [Path(os.path.abspath(here / argument.partition("::")[0])) for argument in config.args]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _never_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _never_skipped((yield))


def _never_skipped(report):
    """CI installs all that the tests need, so there a skip means that something went untested."""
    if report.skipped and os.environ.get("WEALWOE_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, and WEALWOE_NO_SKIPS is set: {report.longrepr}"
    return report
