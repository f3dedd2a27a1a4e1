"""The jobs that run in a worker. Each loads what it needs there, and never in the server."""

from pathlib import Path

from wealwoe.log.json_form import Json
from wealwoe.slow_questions import SlowQuestion
from wealwoe_adapters.stores import read_entries, read_log


def answer(log: Path, question: SlowQuestion) -> Json:
    return question.answer(read_log(log))


def report(log: Path, number: int | None, name: str) -> tuple[str, str]:
    """The page, and the content security policy that it needs."""
    from wealwoe_adapters.reports import CONTENT_SECURITY_POLICY, dispute_report

    page = dispute_report(lambda: read_entries(log), roll=number, log_name=name)
    return page, CONTENT_SECURITY_POLICY
