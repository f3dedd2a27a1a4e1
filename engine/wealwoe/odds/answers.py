"""The `odds` and `advice` questions, answered in JSON."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.log.json_form import Json
from wealwoe.narration import labels
from wealwoe.notation.chances import cutoff_note
from wealwoe.odds.advice import Choice, advise
from wealwoe.odds.chances import ContestOdds, Odds, contest_odds, roll_odds
from wealwoe.play.step import find_roll
from wealwoe.questions import AskAdvice, AskOdds
from wealwoe.state import State
from wealwoe.systems.registry import system_of
from wealwoe.terms import changed_options
from wealwoe.views import to_json
from wealwoe.views.odds import AdviceReply, Chances, ChoiceView, OddsReply, OddsView, PoolsChance


def answer_odds(state: State, question: AskOdds) -> Json:
    return to_json(OddsReply(odds=_odds_view(odds_for(state, question))))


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
            systems=state.systems,
        )
    if question.tie:
        raise Refused("bad-command", "`tie` is for a contest. Name the other roll in `against`.")
    return roll_odds(
        question,
        options,
        adds=question.adds,
        side=question.side,
        shift=question.shift,
        systems=state.systems,
    )


def _odds_view(odds: Odds | ContestOdds) -> OddsView:
    if isinstance(odds, ContestOdds):
        first, second = _odds_view(odds.first), _odds_view(odds.second)
        winner = _chances(odds.winner)
        return evolve(first, success=winner["first"], winner=winner, against=second)
    crits = _chances(odds.crits)
    total_failure = crits.pop("total-failure", None)
    return OddsView(
        success=odds.success,
        degrees=_chances(odds.degrees),
        expected_degree=odds.expected_degree,
        outcomes=_chances(odds.outcomes),
        totals=_chances(odds.totals),
        expected_total=odds.expected_total,
        doubles=_chances(odds.doubles),
        crits=crits or None,
        total_failure=total_failure,
        cutoff=odds.cutoff,
        note=cutoff_note(odds.cutoff) if odds.cutoff else None,
        labels={key: labels.title(key) for key in (*odds.outcomes, *crits)},
    )


def odds_json(odds: Odds | ContestOdds) -> Json:
    return to_json(_odds_view(odds))


def answer_advice(state: State, question: AskAdvice) -> Json:
    choices = advise(state, question.by, question.roll)
    views = tuple(_choice_view(state, choice) for choice in choices)
    roll = find_roll(state, question.roll).roll
    return to_json(AdviceReply(seq=state.seq, roll=roll, choices=views))


def _choice_view(state: State, choice: Choice) -> ChoiceView:
    weal, woe = max(choice.pools, key=choice.pools.__getitem__)
    return ChoiceView(
        command=choice.command,
        label=labels.move(state, choice.command),
        success=choice.success,
        expected_degree=choice.expected_degree,
        expected_total=choice.expected_total,
        crits=_chances(choice.crits),
        weal=weal,
        woe=woe,
        pools=tuple(
            PoolsChance(weal=pools[0], woe=pools[1], chance=chance)
            for pools, chance in choice.pools.items()
        ),
        spends_inspiration=choice.spends_inspiration,
        gains_inspiration=choice.gains_inspiration,
        tenth_die=choice.tenth_die,
        warning=choice.warning,
        best=choice.best,
    )


def _chances(chances: Mapping[Any, Fraction]) -> Chances:
    return {str(key): chance for key, chance in chances.items()}
