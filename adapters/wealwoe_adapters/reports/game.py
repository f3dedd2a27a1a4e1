"""The report on a whole game."""

from collections import deque
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from wealwoe import events as e
from wealwoe.auditing.audit import Audit
from wealwoe.auditing.verdict import Kind, verdict_of
from wealwoe.log.records import Record
from wealwoe.log.replay import states
from wealwoe.narration import narrate_events, narrate_record
from wealwoe.narration.phrases import clipped, counted, listed
from wealwoe.state import State
from wealwoe.systems.registry import title_of, uses_pools
from wealwoe_adapters.dates import when
from wealwoe_adapters.reports import remarks, trust
from wealwoe_adapters.reports.chart import PoolChart
from wealwoe_adapters.reports.page import aside, page, section, tag

MOST_ROLLS = 200  #: Latest results listed
_TOLD_OF_AN_UNDO = 3
_SENTENCE = 300


class _Survey:
    """One pass over a log, keeping only what the page shows."""

    def __init__(self, records: Iterable[Record], count: int, kinds: Iterable[Kind]) -> None:
        shown = [notice for kind in kinds for notice in remarks.fitting(kind)]
        timed = {1, count, *(notice.seq for notice in shown)}
        undone = {seq for n in shown if n.code == "undo" for seq in n.records[:_TOLD_OF_AN_UNDO]}
        self.chart, self.state = PoolChart(count), State()
        self.times: dict[int, int] = {}
        self.told: dict[int, list[str]] = {}
        self.settling: deque[tuple[State, Record]] = deque(maxlen=MOST_ROLLS)
        for before, record, after in states(records):
            self.state = after
            self.chart.take(after)
            if record.seq in timed:
                self.times[record.seq] = record.time
            if record.seq in undone:
                self.told[record.seq] = [
                    clipped(" ".join(narrate_record(record, before)), _SENTENCE)
                ]
            if any(type(event) is e.RollSettled for event in record.events):
                self.settling.append((before, record))


def game_page(records: Iterable[Record], found: Audit, log: str, by_host: bool) -> str:
    verdict = verdict_of(found)
    survey = _Survey(records, found.checked, verdict.notices)
    state = survey.state
    pooled = state.seq and (uses_pools(state.rules) or survey.chart.moved)
    notices = remarks.notice_groups(verdict.notices, survey.times, survey.told)
    nothing = (
        "Nothing was undone, cancelled, changed, adjusted or abandoned, and no secret is kept."
    )
    return page(
        "Dispute report: the whole game",
        found,
        log,
        trust.verdict_header(verdict, by_host),
        remarks.faults_section(verdict),
        _summary(survey, found) if state.seq else None,
        survey.chart.section(state, (notice.seq for notice in found.notices)) if pooled else None,
        trust.trust_section(verdict, by_host),
        section(
            "notices",
            "Worth a look",
            tag("p", "", "None of these breaks a rule of the game." if notices else nothing),
            notices,
        )
        if notices or state.seq
        else None,
        _rolls(survey, found),
    )


def _summary(survey: _Survey, found: Audit) -> Element:
    state = survey.state
    facts = {
        "Rules": title_of(state.rules),
        "GM": state.gm,
        "Players": listed(seat.name for seat in state.seats if seat.name != state.gm) or "None",
        "Played": " to ".join(dict.fromkeys(when(survey.times[seq]) for seq in (1, state.seq))),
        "Size": f"{counted(state.next_roll - 1, 'roll')} in {counted(found.checked, 'record')}",
    }
    rows = [(tag("dt", "", name), tag("dd", "", fact)) for name, fact in facts.items()]
    return section("game", "The game", tag("dl", "", rows))


def _rolls(survey: _Survey, found: Audit) -> Element | None:
    """The latest results, so that a reader can find the number of the roll in dispute."""
    if not survey.settling:
        return None
    undone = {seq for notice in found.notices if notice.code == "undo" for seq in notice.records}
    changed = {roll for notice in found.notices if notice.code == "amend" for roll in notice.rolls}
    lines = []
    for before, record in survey.settling:
        for event, sentence in narrate_events(record, before):
            if type(event) is e.RollSettled:
                roll = before.open_roll(event.roll) or record.command
                label = getattr(getattr(roll, "terms", roll), "label", "")
                mark = "undone" if record.seq in undone else "changed" * (event.roll in changed)
                lines.append(
                    tag(
                        "li",
                        "",
                        clipped(sentence, _SENTENCE),
                        tag("i", "", f" {clipped(label, _SENTENCE)}") if label else None,
                        tag("span", "badge look", mark) if mark else None,
                    )
                )
    lines = lines[-MOST_ROLLS:]
    return section(
        "rolls",
        "Find a roll",
        aside("For one roll's own report, add ", tag("code", "", "--roll"), " and its number."),
        tag(
            "details",
            "",
            tag("summary", "", f"The last {counted(len(lines), 'result')}, as first settled"),
            tag("ul", "rolls", lines),
        ),
    )
