"""`hint` and `odds`, drawn for a person."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from wealwoe.lines.line import Unclear
from wealwoe.lines.pen import Pen, width
from wealwoe.lines.spelling import spelt
from wealwoe.log.json_form import Json, tagged_from_json
from wealwoe.log.shapes import Malformed
from wealwoe.notation.chances import cutoff_note
from wealwoe.odds.advice import Choice, advise
from wealwoe.odds.answers import odds_for
from wealwoe.odds.chances import ContestOdds, Odds
from wealwoe.play.step import find_roll
from wealwoe.questions import QUESTIONS
from wealwoe.state import State

_BAR = 24
_ROWS = 21
_GROUNDS = ("favorable", "unfavorable", "features")


def answer(state: State, question: Json, pen: Pen) -> list[str]:
    if question["ask"] == "advice":
        return list(_hints(state, question, pen)) or ["There is no move to weigh."]
    try:
        odds = odds_for(state, tagged_from_json(question, "ask", QUESTIONS, "question"))
    except Malformed as error:
        raise Unclear(str(error)) from None
    rolls = (odds.first, odds.second) if isinstance(odds, ContestOdds) else (odds,)
    notes = dict.fromkeys(cutoff_note(roll.cutoff) for roll in rolls if roll.cutoff)
    return [*_drawn(odds, question, pen), *(pen.text(note, dim=True) for note in notes)]


def _drawn(odds: Odds | ContestOdds, question: Json, pen: Pen) -> list[str]:
    if isinstance(odds, ContestOdds):
        names = {"first": "first wins", "second": "second wins", "draw": "draw"}
        chances = {names[winner]: p for winner, p in odds.winner.items() if p}
        for side, own in (("first", odds.first), ("second", odds.second)):
            chances |= {f"{side}'s {name}": p for name, p in _crits(own.crits).items() if p}
        return _bars(chances, pen)
    if odds.success is None:
        mean = f"With no DC, the total is {float(odds.expected_total):.2f} on average."
        return [mean, *_totals(odds.totals, pen)]
    by_degree = len(odds.degrees) > len(odds.outcomes)
    spread = {f"degree {n}": p for n, p in odds.degrees.items()} if by_degree else odds.outcomes
    headline = pen.text(f"Success: {_chance(odds.success)}", bold=True)
    if not question.get("adds") and any(question.get(ground) for ground in _GROUNDS):
        headline += pen.text(", if nobody adds. To count added dice: `adds woe weal`", dim=True)
    return [headline, *_bars({**spread, **_crits(odds.crits)}, pen)]


def _crits(crits: Mapping[Any, Fraction]) -> dict[str, Fraction]:
    return {crit if "-" in crit else f"{crit} crit": p for crit, p in crits.items()}


def _percent(chance: Fraction) -> str:
    """It is 0 or 100 only when it is exactly so."""
    if chance in (0, 1):
        return f"{chance * 100}%"
    percent = f"{float(chance):.1%}".replace(".0%", "%")
    return {"0%": "<0.1%", "100%": ">99.9%"}.get(percent, percent)


def _chance(chance: Fraction) -> str:
    """A percentage, and the fraction while that is short."""
    return _percent(chance) + (f" ({chance})" if 1 < chance.denominator <= 100_000 else "")


def _totals(totals: Mapping[int, Fraction], pen: Pen) -> list[str]:
    """A wide spread is drawn in bands, so that it fits on a screen."""
    lowest, highest = min(totals), max(totals)
    step = (highest - lowest) // _ROWS + 1
    bands, or_more, left = {}, [], Fraction(1)
    for low in range(lowest, highest + 1, step):
        high = min(low + step - 1, highest)
        chance = sum((p for total, p in totals.items() if low <= total <= high), Fraction(0))
        bands[f"{low} to {high}" if high > low else low] = chance
        or_more.append(pen.text(f"  {low} or more: {_percent(left)}", dim=True))
        left -= chance
    bars = _bars(bands, pen, lambda chance: f"{_percent(chance):>6}")
    return [bar + note for bar, note in zip(bars, or_more, strict=True)]


def _bars(
    chances: Mapping[Any, Fraction], pen: Pen, shown: Callable[[Fraction], str] = _chance
) -> list[str]:
    longest, most = max(len(str(name)) for name in chances), max(chances.values())
    bars = {name: f"{'█' * round(_BAR * p / most):<{_BAR}}" for name, p in chances.items()}
    return [
        f"{pen.text(f'{name!s:>{longest}}')}  {pen.text(bars[name], fg='cyan')} {shown(p)}"
        for name, p in chances.items()
    ]


def _hints(state: State, question: Json, pen: Pen) -> Iterator[str]:
    named = question.get("roll")
    rolls = state.open if named is None and state.open else [find_roll(state, named)]
    for roll in rolls:
        goal = "wins" if state.contest_of(roll.roll) else "succeeds"
        seats = [question["by"]] if "by" in question else roll.waiting_on
        seats = [state.gm if (seat := state.seat(name)) and seat.away else name for name in seats]
        choices = {
            pen.text(spelt(choice.command, state)): choice
            for seat in seats
            for choice in advise(state, seat, roll.roll)
        }
        if not choices:
            continue
        what = f"how often {roll.character} {goal}"
        if all(choice.success is None for choice in choices.values()):
            what = f"{roll.character}'s total on average"
        title = f"#{roll.roll}: {what}, if nobody else adds"
        yield pen.text(title, bold=True) + pen.text("  (* best for that seat)", dim=True)
        by_degree = any(c.expected_degree not in (None, c.success) for c in choices.values())
        longest = max(map(width, choices))
        for move, choice in choices.items():
            outlook = pen.text(_outlook(state, choice, by_degree), bold=choice.best)
            yield f"{'*' if choice.best else ' '} {move}{' ' * (longest - width(move))}  {outlook}"
            if choice.warning:
                yield " " * (longest + 4) + pen.text(choice.warning, fg="red")


def _outlook(state: State, choice: Choice, by_degree: bool) -> str:
    if choice.success is None:
        parts = [f"total {float(choice.expected_total):.1f}"]
    else:
        parts = [f"{_chance(choice.success):<14}"]
    if by_degree:
        parts.append(f"degree {float(choice.expected_degree or 0):+.2f}")
    parts += [f"{crit} {_chance(chance)}" for crit, chance in choice.crits.items()]
    (weal, woe), chance = max(choice.pools.items(), key=lambda pools: pools[1])
    if (weal, woe) != (state.weal, state.woe) or chance < 1:
        parts.append(f"pools {weal}/{woe}" + ("" if chance == 1 else f" ({_percent(chance)})"))
    if choice.spends_inspiration:
        parts.append("spends inspiration")
    if choice.gains_inspiration:
        gain = "regains it" if choice.spends_inspiration else "inspiration"
        parts.append(f"{gain} {_percent(choice.gains_inspiration)}")
    return "  ".join(parts).rstrip()
