"""The `odds` and `advice` questions, answered in JSON."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.log.json_form import Json, to_json
from wealwoe.odds.advice import Choice, advise
from wealwoe.odds.chances import ContestOdds, Odds, contest_odds, roll_odds
from wealwoe.play.step import find_roll
from wealwoe.questions import AskAdvice, AskOdds
from wealwoe.state import State
from wealwoe.systems.registry import system_of
from wealwoe.terms import changed_options


def answer_odds(state: State, question: AskOdds) -> Json:
    return {"odds": odds_json(odds_for(state, question))}


def odds_for(state: State, question: AskOdds) -> Odds | ContestOdds:
    """What the question leaves out comes from the table: its system, and each of its options."""
    options = changed_options(state.options, question.options)
    rival = question.against
    if not (question.system or question.formula or (rival and rival.system)):
        question = evolve(question, system=system_of(state.rules))
    if rival:
        return contest_odds(
            question,
            rival,
            options,
            adds=(question.adds, rival.adds),
            sides=(question.side, rival.side),
            shift=question.shift,
            tie=question.tie,
        )
    if question.tie:
        raise Refused("bad-command", "`tie` is for a contest. Name the other roll in `against`.")
    return roll_odds(
        question, options, adds=question.adds, side=question.side, shift=question.shift
    )


def odds_json(odds: Odds | ContestOdds) -> Json:
    if isinstance(odds, ContestOdds):
        return {
            **odds_json(odds.first),
            "success": exact(odds.winner["first"]),
            "winner": _chances(odds.winner),
            "against": odds_json(odds.second),
        }
    shown: Json = {
        "success": exact(odds.success),
        "degrees": _chances(odds.degrees),
        "expected_degree": exact(odds.expected_degree),
        "outcomes": _chances(odds.outcomes),
        "totals": _chances(odds.totals),
        "expected_total": exact(odds.expected_total),
        "doubles": _chances(odds.doubles),
    }
    if odds.crits:
        shown["crits"] = _chances(odds.crits)
        shown["total_failure"] = shown["crits"].pop("total-failure")
    return shown


def answer_advice(state: State, question: AskAdvice) -> Json:
    choices = advise(state, question.by, question.roll)
    return {
        "seq": state.seq,
        "roll": find_roll(state, question.roll).roll,
        "choices": [_choice_json(choice) for choice in choices],
    }


def _choice_json(choice: Choice) -> Json:
    weal, woe = max(choice.pools, key=choice.pools.__getitem__)
    return {
        "command": to_json(choice.command),
        "success": exact(choice.success),
        "expected_degree": exact(choice.expected_degree),
        "expected_total": exact(choice.expected_total),
        "crits": _chances(choice.crits),
        "weal": weal,
        "woe": woe,
        "pools": [
            {"weal": pools[0], "woe": pools[1], "chance": exact(chance)}
            for pools, chance in choice.pools.items()
        ],
        "spends_inspiration": choice.spends_inspiration,
        "gains_inspiration": exact(choice.gains_inspiration),
        "tenth_die": exact(choice.tenth_die),
        "warning": choice.warning,
        "best": choice.best,
    }


def exact(value: Fraction | None) -> str | None:
    """A fraction in lowest terms, with its denominator even when that is 1."""
    return None if value is None else f"{value.numerator}/{value.denominator}"


def _chances(chances: Mapping[Any, Fraction]) -> Json:
    return {str(key): exact(chance) for key, chance in chances.items()}
