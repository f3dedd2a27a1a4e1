"""A simulation with its seed and its log, and the report that it ends in."""

import os
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from random import Random

from attrs import asdict

from wealwoe import MemoryStore, Record, SeededDice, Table, WealwoeError
from wealwoe.log.json_form import Json
from wealwoe.narration.phrases import counted
from wealwoe.odds.pools import long_run_pools
from wealwoe.odds.simulation import Estimate, Plan, Report, simulate
from wealwoe.systems.registry import uses_pools
from wealwoe_adapters.cli.odds_tables.sheets import Cell, Column, Sheet
from wealwoe_adapters.receipts import host_key
from wealwoe_adapters.stores import FileStore, resume_table
from wealwoe_adapters.stores.snapshots import INTERVAL

_SPENDS = {
    "never": "never spends",
    "always": "always spends",
    "when-it-matters": "spends when it matters",
}


class _Forgetful(MemoryStore):
    """With no log to keep, a run of any length takes the same memory."""

    def append(self, record: Record) -> None:
        pass


class _Batched(FileStore):
    """Waits for the disk before each snapshot, not after each record: nobody is owed a reply."""

    def __init__(self, path: Path) -> None:
        self._waiting: list[Record] = []
        super().__init__(path)

    def append(self, record: Record) -> None:
        self._waiting.append(record)
        if record.seq % INTERVAL == 0:
            self.flush()

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        if waiting:
            self.extend(waiting)


def play(
    plan: Plan, seed: str, log: Path | None = None, progress: Callable[[int], None] | None = None
) -> Report:
    """Play a plan, into a new log if one is named. An interrupted run leaves a sound log."""
    # The seed is not kept beside the log, so whoever plays on in it gets unforeseeable dice.
    dice, story = SeededDice(seed), Random(seed.encode(errors="surrogatepass"))
    if log is None:
        return simulate(Table(_Forgetful(), dice=dice), plan, story, progress)
    if os.path.lexists(log) and not (log.is_file() and log.stat().st_size == 0):
        raise WealwoeError(f"{log} already exists, and stays as it is. Name a new file.")
    with _Batched(log) as store:
        try:
            table = resume_table(store, dice=dice, key=host_key(store))
            return simulate(table, plan, story, progress)
        finally:
            store.flush()


def as_json(plan: Plan, seed: str, report: Report) -> Json:
    asked = asdict(plan, filter=lambda field, _: field.name != "systems")
    return {"seed": seed, "plan": asked, **asdict(report)}


def sheets(plan: Plan, seed: str, report: Report) -> list[Sheet]:
    pools = uses_pools(plan.rules)
    sides = list(report.sides.values())
    rows: list[list[Cell]] = [
        ["rolls", *(f"{side.rolls:,}" for side in sides)],
        ["success", *(_with_error(side.success, ".1%") for side in sides)],
        ["inspiration spent", *(f"{side.inspiration_spent:,}" for side in sides)],
    ]
    if pools:
        rows += [
            ["pool dice added", *(f"{side.dice_added:,}" for side in sides)],
            ["reached ten dice", *(f"{side.tens:,}" for side in sides)],
            ["  per 100 rolls", *(_with_error(side.tens_per_100_rolls, ".2f") for side in sides)],
            ["spent ten dice", *(f"{side.tens_spent:,}" for side in sides)],
        ]
    summary = Sheet(
        name="sides",
        title=(
            f"{counted(report.rolls, 'roll')} of {plan.rules} in "
            f"{counted(report.evenings, 'evening')}, seed {seed}: "
            f"{counted(report.records, 'record')}"
        ),
        columns=[Column(name, "label") for name in ("", "party", "foes")],
        rows=rows,
        notes=[
            f"The party {_SPENDS[plan.party]}, and the GM {_SPENDS[plan.gm]}. "
            "After ± comes one standard error."
        ],
    )
    return [summary, _pools(plan, report)] if pools else [summary]


def _pools(plan: Plan, report: Report) -> Sheet:
    share = Fraction(plan.share)
    settled = long_run_pools(share)
    return Sheet(
        name="pools",
        title="Dice in the Weal pool after each roll",
        columns=[Column("weal", "label"), Column("left alone"), Column("played")],
        rows=[[n, settled[n], Fraction(seen, report.rolls)] for n, seen in enumerate(report.weal)],
        bars="played",
        sampled=True,
        notes=[
            f"Weal held {_with_error(report.mean_weal, '.2f')} dice on average. Left alone, with "
            f"no spending and no rests, it settles at "
            f"{float(sum(n * chance for n, chance in settled.items())):.2f}."
        ],
    )


def _with_error(estimate: Estimate | None, form: str) -> str:
    if estimate is None:
        return "-"
    value = format(estimate.value, form)
    return value if estimate.error is None else f"{value} ± {estimate.error:{form}}"
