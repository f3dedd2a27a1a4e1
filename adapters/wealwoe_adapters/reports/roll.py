"""The report on one roll."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from xml.etree.ElementTree import Element

from wealwoe import events as e
from wealwoe.auditing.audit import Audit
from wealwoe.auditing.story import Die, Pools, Story, roll_story
from wealwoe.auditing.verdict import Kind, dice_badge, verdict_of, verdict_on_lost_roll
from wealwoe.errors import Refused
from wealwoe.log.records import Record
from wealwoe.narration.phrases import attempt
from wealwoe.state import POOL_DICE
from wealwoe.systems.registry import uses_pools
from wealwoe_adapters.dates import when
from wealwoe_adapters.reports import remarks, trust
from wealwoe_adapters.reports.dice import MOST_DICE, Tile, tile
from wealwoe_adapters.reports.page import Content, aside, page, section, tag
from wealwoe_adapters.reports.steps import steps_section

_PURPOSES = {
    "inspiration": " for inspiration",
    "luck": " for a luck point",
    "reroll": " as a reroll",
    "portent": " earlier, as a portent",
}
_ENDINGS = {
    "open": "It is not finished in this log, and has no result yet.",
    "cancelled": "The GM cancelled it, so it has no result.",
    "undone": "The GM undid it, so it has no result.",
    "settled": "Its result is still hidden.",
}


def roll_page(
    records: Callable[[], Iterable[Record]], found: Audit, number: int, log: str, by_host: bool
) -> str:
    title, again = f"Dispute report: roll {number}", f"{log} --roll {number}"
    try:
        story = roll_story(records(), number)
    except Refused:
        if found.ok:
            raise
        lost = verdict_on_lost_roll(found, number)
        top = trust.verdict_header(lost, by_host)
        return page(title, found, again, top, remarks.faults_section(lost))
    verdict = verdict_of(found, story)
    steps, times = steps_section(story, records(), found)
    return page(
        title,
        found,
        again,
        trust.verdict_header(verdict, by_host),
        remarks.faults_section(verdict),
        _summary(story, found),
        _notices_section(story, verdict.notices, times),
        steps,
        _pools_section(story),
        trust.trust_section(verdict, by_host),
    )


def _notices_section(
    story: Story, notices: Sequence[Kind], times: Mapping[int, int]
) -> Element | None:
    if not notices:
        return None
    retaken = any(story.retries(notice) for kind in notices for notice in kind.remarks)
    why = f"Roll {story.roll - 1} had an undo or a cancel, so this one could be a second try at it."
    groups = remarks.notice_groups(notices, times, {})
    return section("notices", "Worth a look", tag("p", "", why) if retaken else None, groups)


def _summary(story: Story, found: Audit) -> Element:
    terms, seat = story.terms, story.declared.seat
    who = seat if terms.as_ in (None, seat) else f"{terms.as_} ({seat})"
    ending = f"{story.sum}." if story.sum else _ENDINGS[story.status]
    if story.status == "open" and not found.ok:
        ending = "It is not finished where the sound records end."
    contest = [
        tag("p", "", moment.text)
        for moment in story.moments
        if isinstance(moment.event, e.ContestDecided) and not moment.undone_by
    ]
    rows = [_die(die, story, found) for die in story.dice[:MOST_DICE]]
    more = len(story.dice) - len(rows)
    return section(
        "roll",
        "The roll",
        tag("p", "", tag("b", "", who), f": {attempt(terms, story.state)}."),
        aside(f"Called by {story.declared.by} on {when(story.moments[0].time)}"),
        tag("p", "result", ending),
        contest[-1:],
        tag("ul", "dice", rows) if rows else None,
        tag("p", "more", f"And {more:,} more dice.") if more else None,
    )


def _die(die: Die, story: Story, found: Audit) -> Element:
    origin = f"Thrown by {die.seat}{_PURPOSES.get(die.purpose, '')}"
    if die.pool:
        ground = {"aid": "as a helper", "circumstance": "for the circumstances"}
        why = ground.get(die.ground or "") or f"by {die.feature or 'a feature'}"
        origin = f"Added by {die.seat} from the {die.pool.title()} pool, {why}"
    if die.bonus:
        origin += ", as a bonus"
    if die.witness:
        origin += f", witnessed by {die.witness}"
    if die.discarded_by:
        fate = f"Discarded by {die.discarded_by}"
    elif story.sum:
        fate = "Counted" if die.counted else "Not counted"
    else:
        fate = "Hidden" if die.face is None else "On the table"
    fate += f": {die.note}" if die.note else ""
    proven, badge = dice_badge(die, found)
    out = bool(die.discarded_by or (story.sum and not die.counted))
    return tag(
        "li",
        "",
        tile(Tile(die.face, die.sides, die.pool, out)),
        tag("div", "", tag("b", "", fate), tag("p", "", origin)),
        tag("span", f"badge {'good' if proven else 'look'}", badge),
    )


def _pools_section(story: Story) -> Element | None:
    if not uses_pools(story.terms.system):
        return None
    later = "Now" if story.status == "open" else "After"
    return section(
        "pools",
        "The pools",
        aside("The party adds dice from the Weal pool, and the GM from the Woe pool."),
        _pools("Before", story.pools_before),
        _pools(later, story.pools_after),
    )


def _pools(moment: str, pools: Pools) -> Content:
    flying = POOL_DICE - pools.weal - pools.woe
    pips = ["weal"] * pools.weal + ["flying"] * flying + ["woe"] * pools.woe
    return tag(
        "p",
        "pools",
        tag("b", "", moment),
        tag("span", "pips", (tag("i", pip) for pip in pips), aria_hidden="true"),
        tag("span", "", str(pools), f", and {flying} on open rolls" if flying else None),
    )
