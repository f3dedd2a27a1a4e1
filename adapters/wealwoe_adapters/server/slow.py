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

    page = dispute_report(lambda: read_entries(log), roll=number, log_name=name, by_host=True)
    return page, CONTENT_SECURITY_POLICY


def recap(log: Path, query: Json, name: str) -> tuple[str, str]:
    """The page or the post, and the content security policy."""
    from wealwoe.history.stretch import Stretch
    from wealwoe_adapters.bridges.post import as_post
    from wealwoe_adapters.dates import zone_named
    from wealwoe_adapters.picking import Asked
    from wealwoe_adapters.reports import CONTENT_SECURITY_POLICY
    from wealwoe_adapters.reports.recap import RecapPage

    dates = Stretch(since=query["since"], until=query["until"])
    zone = zone_named(query["zone"]) if query["zone"] else None
    evening = None if query["evening"] is None else str(query["evening"])
    picked = Asked(evening, dates, zone).or_last().pick(log)
    page = RecapPage(read_log(log), picked.stretch, picked.evenings, zone)
    if query["format"] == "html":
        return page.html(name), CONTENT_SECURITY_POLICY
    return as_post(page.recap, page.title, page.played, page.chart.weal), CONTENT_SECURITY_POLICY
