"""The replies to `odds` and `advice`. They are filled in by odds/answers.py."""

from fractions import Fraction

from attrs import frozen

from wealwoe import field_types as t
from wealwoe.commands import Command
from wealwoe.views.encoding import View
from wealwoe.views.replies import Done

Chances = dict[str, Fraction]


@frozen(kw_only=True)
class RollOdds(View):
    """How a roll can end. `labels` names each key of `outcomes` and `crits`.

    With a `cutoff`, no die explodes more often than that in these odds, as `note` says.

    `success` is the chance of degree 1 or more, and null with no DC. In Actlite, `crits` has the
    chance that some pair succeeds with each crit, and `total_failure` is for the kept pair.
    """

    success: Fraction | None
    degrees: Chances
    expected_degree: Fraction | None
    outcomes: Chances
    totals: Chances
    expected_total: Fraction
    doubles: Chances
    crits: Chances | None = None
    total_failure: Fraction | None = None
    cutoff: t.Number | None = None
    note: str | None = None
    labels: dict[str, str]


@frozen(kw_only=True)
class OddsView(RollOdds):
    """In a contest, `success` is the chance to win, and `against` is the other roll."""

    winner: Chances | None = None
    against: RollOdds | None = None


@frozen(kw_only=True)
class OddsReply(Done):
    odds: OddsView


@frozen(kw_only=True)
class PoolsChance(View):
    weal: int
    woe: int
    chance: Fraction


@frozen(kw_only=True)
class ChoiceView(View):
    """What a move leads to. `weal` and `woe` are the likeliest `pools`.

    `success` is the roller's chance, whoever asks, once the roll has settled with nothing more
    added or spent. `tenth_die` is the chance that the other side comes to hold all ten dice, and
    `warning` says so if it can. `best` marks the moves that do most for the asker's side on this
    roll. Moves on equal dice have the same `label`.
    """

    command: Command
    label: str
    success: Fraction | None
    expected_degree: Fraction | None
    expected_total: Fraction
    crits: Chances
    weal: int
    woe: int
    pools: tuple[PoolsChance, ...]
    spends_inspiration: bool
    gains_inspiration: Fraction
    tenth_die: Fraction
    warning: str | None
    best: bool


@frozen(kw_only=True)
class AdviceReply(Done):
    seq: t.Count
    roll: t.Number
    choices: tuple[ChoiceView, ...]
