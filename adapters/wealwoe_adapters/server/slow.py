"""The jobs that run in a worker. Each loads what it needs there, and never in the server."""

from pathlib import Path

from wealwoe.log.json_form import Json
from wealwoe.questions import AskAdvice, AskOdds
from wealwoe.state import State
from wealwoe_adapters.answering import answer_odds
from wealwoe_adapters.stores import read_entries, read_log


def chances(state: State, question: AskOdds | AskAdvice) -> Json:
    from wealwoe.odds.answers import answer_advice

    if isinstance(question, AskOdds):
        return answer_odds(state, question)
    return answer_advice(state, question)


def roll(log: Path, number: int) -> Json:
    from wealwoe.auditing.story import answer_roll

    return answer_roll(read_log(log), number)


def report(log: Path, number: int | None, name: str) -> tuple[str, str]:
    """The page, and the content security policy that it needs."""
    from wealwoe_adapters.reports import CONTENT_SECURITY_POLICY, dispute_report

    page = dispute_report(lambda: read_entries(log), roll=number, log_name=name)
    return page, CONTENT_SECURITY_POLICY
