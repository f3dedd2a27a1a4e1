"""The odds of one roll or one contest, as sheets."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate

from wealwoe.notation.chances import cutoff_note
from wealwoe.odds import ContestOdds, Odds
from wealwoe.questions import AskOdds, Rival
from wealwoe.systems.wording import own_values
from wealwoe_adapters.cli.odds_tables.screen import decimal, percent
from wealwoe_adapters.cli.odds_tables.sheets import Chart, Column, Sheet, bar_sheet

_LONGEST_HEADLINE_FRACTION = 40
_CRITS = {
    "half": "half crit",
    "matching": "matching crit",
    "full": "full crit",
    "total-failure": "total failure",
}
_WINNERS = {"first": "the first wins", "second": "the second wins", "draw": "a draw"}


def at_least(totals: Mapping[int, Fraction], targets: Iterable[int]) -> list[Fraction]:
    """The chance to meet or beat each target."""
    rising = sorted(totals)
    below = list(accumulate((totals[total] for total in rising), initial=Fraction(0)))
    return [1 - below[bisect_left(rising, target)] for target in targets]


def sheets(question: AskOdds, odds: Odds | ContestOdds) -> list[Sheet]:
    if isinstance(odds, ContestOdds):
        return [_contest(question, odds), *([_contest_crits(odds)] if odds.first.crits else [])]
    found = [_totals(odds)]
    if odds.degrees and not question.formula:
        found.insert(0, _degrees(odds))
    if odds.crits:
        found.append(_crits(odds))
    return [_headline(question, odds), *found]


def _headline(question: AskOdds, odds: Odds) -> Sheet:
    title = _described(question)
    if odds.success is not None:
        exactly = str(odds.success)
        short = odds.success.denominator > 1 and len(exactly) <= _LONGEST_HEADLINE_FRACTION
        title += f": succeeds {percent(odds.success)}{f' ({exactly})' if short else ''}"
    return Sheet(
        name="summary",
        title=title,
        columns=[Column("figure", "label"), Column("value")],
        rows=[
            ["success", odds.success],
            ["expected degree", odds.expected_degree],
            ["expected total", odds.expected_total],
        ],
        title_only=True,
    )


def _degrees(odds: Odds) -> Sheet:
    outcomes = ", ".join(f"{name} {percent(chance)}" for name, chance in odds.outcomes.items())
    average = decimal(odds.expected_degree or Fraction(0))
    note = f"On average {average}. By outcome: {outcomes}."
    title = "Degrees (1 or more succeeds)"
    return bar_sheet("degrees", title, "degree", odds.degrees.items(), [note])


def _totals(odds: Odds) -> Sheet:
    tails = at_least(odds.totals, odds.totals)
    doubles = "".join(f" A {kind} double: {percent(p)}." for kind, p in odds.doubles.items())
    return Sheet(
        name="totals",
        title="Totals",
        columns=[Column("total", "label"), Column("at least"), Column("chance")],
        rows=[
            [total, tail, chance]
            for (total, chance), tail in zip(odds.totals.items(), tails, strict=True)
        ],
        notes=[f"On average {decimal(odds.expected_total)}.{doubles}", *_cutoffs(odds)],
        bars="chance",
        charts=[Chart(style="bars", series=["chance"])],
    )


def _cutoffs(*rolls: Odds) -> list[str]:
    return list(dict.fromkeys(cutoff_note(odds.cutoff) for odds in rolls if odds.cutoff))


def _crits(odds: Odds) -> Sheet:
    rows = [(_CRITS[crit], chance) for crit, chance in odds.crits.items()]
    return bar_sheet("crits", "Crits that some pair offers on a success", "crit", rows)


def _contest(question: AskOdds, odds: ContestOdds) -> Sheet:
    title = f"{_described(question)}, against {_described(question.against or Rival())}"
    rows = [(_WINNERS[who], p) for who, p in odds.winner.items() if p or who != "draw"]
    return bar_sheet("winner", title, "result", rows, _cutoffs(odds.first, odds.second))


def _contest_crits(odds: ContestOdds) -> Sheet:
    return Sheet(
        name="crits",
        title="Crits, if each side keeps its highest pair",
        columns=[Column("crit", "label"), Column("first"), Column("second")],
        rows=[[_CRITS[crit], p, odds.second.crits[crit]] for crit, p in odds.first.crits.items()],
    )


def _described(roll: AskOdds | Rival) -> str:
    kind = None if roll.kind == "check" else roll.kind
    words = [roll.formula or " ".join(filter(None, (roll.system, kind, f"{roll.modifier:+}")))]
    if roll.dc is not None:
        words.append(f"against DC {roll.dc}")
    if roll.td is not None:
        words.append(f"against a d{roll.td}")
    counts = {"advantage": roll.advantage, "disadvantage": roll.disadvantage, "luck": roll.luck}
    extras = [f"{name} {count}" for name, count in counts.items() if count]
    extras += [f"a bonus of {roll.bonus}"] if roll.bonus else []
    extras += own_values(roll)
    extras += ["a halfling's reroll"] * roll.halfling + ["evasion"] * roll.evasion
    if roll.adds:
        extras.append(f"{' then '.join(pool.title() for pool in roll.adds)} added")
    if isinstance(roll, AskOdds) and roll.shift:
        extras.append(f"a shift {'for' if roll.shift > 0 else 'against'} the party")
    return " ".join([*words, f"with {', '.join(extras)}"] if extras else words)
