"""The report on one roll."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element

from wealwoe import events as e
from wealwoe.auditing.audit import Audit
from wealwoe.auditing.story import Die, Pools, Story, roll_story
from wealwoe.errors import Refused
from wealwoe.log.records import Record
from wealwoe.narration.phrases import attempt, counted
from wealwoe.state import POOL_DICE
from wealwoe.systems.registry import uses_pools
from wealwoe_adapters.reports import remarks, trust
from wealwoe_adapters.reports.dice import MOST_DICE, Tile, tile
from wealwoe_adapters.reports.page import Content, aside, page, section, tag, verdict, when
from wealwoe_adapters.reports.steps import pool_words, steps_section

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


def roll_page(records: Callable[[], Iterable[Record]], found: Audit, number: int, log: str) -> str:
    title, again = f"Dispute report: roll {number}", f"{log} --roll {number}"
    try:
        story = roll_story(records(), number)
    except Refused:
        if found.ok:
            raise
        sound = f"It is not among the {counted(found.checked, 'record')} known to be sound."
        headline = f"The log fails the check, and roll {number} cannot be confirmed"
        top = verdict("bad", headline, remarks.first_fault(found), sound)
        return page(title, found, again, top, remarks.faults_section(found))
    notices = remarks.by_kind(n for n in found.notices if story.concerns(n))
    bases = Counter(trust.basis_of(die, found) for die in story.dice)
    steps, times = steps_section(story, records())
    claims = [
        *trust.dice_claims(bases, "die", "dice"),
        # A log that fails the check proves nothing about what was set before the throw.
        *((proven, text) for proven, text in _terms_claims(story) if found.ok or not proven),
        *trust.log_claims(found, story.moments[-1].seq),
    ]
    return page(
        title,
        found,
        again,
        _verdict(story, found, notices, bases),
        remarks.faults_section(found),
        _summary(story, found),
        _notices_section(story, notices, times),
        steps,
        _pools_section(story),
        trust.trust_section(claims),
    )


def _notices_section(
    story: Story, notices: list[remarks.Kind], times: Mapping[int, int]
) -> Element | None:
    if not notices:
        return None
    retaken = any(story.retries(notice) for kind in notices for notice in kind.shown)
    why = f"Roll {story.roll - 1} had an undo or a cancel, so this one could be a second try at it."
    groups = remarks.notice_groups(notices, times, {})
    return section("notices", "Worth a look", tag("p", "", why) if retaken else None, groups)


def _verdict(
    story: Story, found: Audit, notices: list[remarks.Kind], bases: Mapping[trust.Basis, int]
) -> Element:
    name = f"Roll {story.roll}"
    if not found.ok:
        if any(story.roll in finding.rolls for finding in found.findings):
            headline, reach = f"{name} fails the check", "The fault is in this very roll."
        elif found.findings[0].seq <= story.moments[-1].seq or story.status == "open":
            headline = f"The log fails the check, so roll {story.roll} is in doubt"
            reach = "What follows is only what this log says."
        else:
            headline = f"The log fails the check, after roll {story.roll}"
            reach = "As written, the roll follows the rules. A later change to it may not show."
        return verdict("bad", headline, remarks.first_fault(found), reach)
    return remarks.followed_the_rules(
        name,
        notices,
        trust.dice_verdict(bases, notices),
        "A receipt shows that it has not been rewritten since."
        if found.pinned >= story.moments[-1].seq
        else "No receipt covers it, so a careful rewrite of the log would not show.",
    )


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
    basis = trust.basis_of(die, found)
    out = bool(die.discarded_by or (story.sum and not die.counted))
    return tag(
        "li",
        "",
        tile(Tile(die.face, die.sides, die.pool, out)),
        tag("div", "", tag("b", "", fate), tag("p", "", origin)),
        tag("span", f"badge {'good' if basis == 'confirmed' else 'look'}", trust.BADGES[basis]),
    )


def _terms_claims(story: Story) -> Iterator[trust.Claim]:
    standing = [moment.event for moment in story.moments if not moment.undone_by]
    moved = any(
        isinstance(m.event, e.RollAmended) and m.event.dc is not None for m in story.moments
    )
    declared = story.declared.terms
    if moved:
        yield False, "That the DC was changed for the reason given. It was not the first one set."
    elif story.terms.dc_seal:
        yield False, "The hidden DC. It is locked in, but unknown until the GM reveals it."
    elif declared.dc_seal and story.terms.dc is not None:
        yield True, f"The hidden DC of {story.terms.dc} is the one locked in when the roll began."
    elif declared.dc is not None:
        yield True, f"In this log, the DC of {declared.dc} was set with the roll and never moved."
    if declared.hidden and any(isinstance(event, e.DiceRevealed) for event in standing):
        yield True, "The dice that were revealed are the ones that were locked in while hidden."
    if story.terms.modifier:
        yield False, f"That {story.terms.modifier:+} is the right modifier for this character."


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
        tag("span", "", pool_words(pools), f", and {flying} on open rolls" if flying else None),
    )
