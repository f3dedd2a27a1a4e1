"""What a simulation counts, in constant memory, and how sure each figure is."""

from collections.abc import Mapping
from math import sqrt

from attrs import frozen

from wealwoe.field_types import Side

FEWEST_BLOCKS = 5


@frozen
class Estimate:
    """A mean and its standard error, which is None when there is too little to judge it by."""

    value: float
    error: float | None


@frozen(kw_only=True)
class SideReport:
    """`tens` counts the times that the side came to hold all ten dice."""

    rolls: int
    success: Estimate | None
    dice_added: int
    inspiration_spent: int
    tens: int
    tens_spent: int
    tens_per_100_rolls: Estimate


@frozen(kw_only=True)
class Report:
    """`weal[n]` counts the rolls after which the Weal pool held n dice."""

    rolls: int
    evenings: int
    records: int
    weal: tuple[int, ...]
    mean_weal: Estimate
    sides: Mapping[Side, SideReport]


class Ratio:
    """A mean over rolls that are not independent, since the pools carry over from one to the next.

    Whole blocks of rolls are, so the error comes from how the blocks differ.
    """

    def __init__(self) -> None:
        self.total = self.count = 0
        self._block_total = self._block_count = 0
        self._blocks = self._totals_squared = self._counts_squared = self._crossed = 0

    def add(self, value: int, count: int = 1) -> None:
        self._block_total += value
        self._block_count += count

    def end_block(self) -> None:
        total, count = self._block_total, self._block_count
        self._block_total = self._block_count = 0
        self.total += total
        self.count += count
        self._blocks += count > 0
        self._totals_squared += total * total
        self._counts_squared += count * count
        self._crossed += total * count

    def estimate(self, scale: int = 1) -> Estimate:
        total, count, blocks = self.total, self.count, self._blocks
        if blocks < FEWEST_BLOCKS or not total:
            return Estimate(scale * total / count, None)
        # The sum over blocks of (total − mean × count)², times the whole count squared.
        misses = (
            self._totals_squared * count**2
            - 2 * self._crossed * total * count
            + self._counts_squared * total**2
        )
        error = sqrt(misses * blocks / (blocks - 1)) / count**2
        return Estimate(scale * total / count, scale * error)


def rate(successes: int, rolls: int) -> Estimate | None:
    """A success rate. Each roll has fresh dice, so its error is the binomial one."""
    if not rolls:
        return None
    share = successes / rolls
    return Estimate(share, sqrt(share * (1 - share) / rolls) if 0 < share < 1 else None)
