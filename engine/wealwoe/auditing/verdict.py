"""An audit in plain words, for every screen that shows one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal

from attrs import evolve, frozen

from wealwoe.auditing import claims
from wealwoe.auditing.audit import Audit, Remark
from wealwoe.auditing.headings import FAULTS, NOTICES
from wealwoe.auditing.story import Die, Story
from wealwoe.narration.phrases import counted

__all__ = ["Kind", "Verdict", "dice_badge", "verdict_of"]

Tone = Literal["good", "look", "bad"]
# Saving an evidence file gets a receipt, and that may be the only one.
_SINCE = "since the host signed it. A rewrite before then shows only against an older receipt."


@frozen
class Kind:
    """The findings or the notices that have one code."""

    code: str
    title: str
    meaning: str
    remarks: tuple[Remark, ...]


@frozen(kw_only=True)
class Verdict:
    """`tone` is `bad` with a finding, and `look` with a notice. Users' text is not escaped."""

    tone: Tone
    headline: str
    lines: tuple[str, ...] = ()
    faults: tuple[Kind, ...] = ()
    notices: tuple[Kind, ...] = ()
    proven: tuple[str, ...] = ()
    unproven: tuple[str, ...] = ()


def verdict_of(found: Audit, story: Story | None = None) -> Verdict:
    """The verdict on the whole game, or on the roll whose story is given."""
    noticed = [n for n in found.notices if story is None or _bears_on(n, story)]
    if story is None:
        bases = claims.game_bases(found)
        said = [*claims.dice_claims(bases, "throw", "throws")]
    else:
        bases = Counter(claims.basis_of(die, found) for die in story.dice)
        # A log that fails the check proves nothing about what was set before the throw.
        terms = (claim for claim in claims.terms_claims(story) if found.ok or not claim[0])
        said = [*claims.dice_claims(bases, "die", "dice"), *terms]
    said += claims.log_claims(found, story.last_seq if story else found.records)
    if story:
        senders = Counter(map(found.sender, {moment.seq for moment in story.moments}))
    else:
        senders = +Counter(found.commands)
    said += claims.sender_claims(senders)
    if not found.ok:
        top = _roll_fails(found, story) if story else _game_fails(found)
    elif not found.records:
        top = Verdict(tone="look", headline="This log is empty, so there is nothing to check")
    else:
        top = _followed_the_rules(found, story, noticed, bases)
    return evolve(
        top,
        faults=_faults(found),
        notices=_kinds(noticed),
        proven=tuple(text for holds, text in said if holds),
        unproven=tuple(text for holds, text in said if not holds),
    )


def verdict_on_lost_roll(found: Audit, roll: int) -> Verdict:
    """The verdict on a roll that lies past a faulty log's last sound record."""
    sound = f"It is not among the {counted(found.checked, 'record')} known to be sound."
    return Verdict(
        tone="bad",
        headline=f"The log fails the check, and roll {roll} cannot be confirmed",
        lines=(_first_fault(found), sound),
        faults=_faults(found),
    )


def dice_badge(die: Die, found: Audit) -> tuple[bool, str]:
    """Whether a die's face is proven, and a word or two on what it rests on."""
    basis = claims.basis_of(die, found)
    return basis == "confirmed", claims.BADGES[basis]


def _bears_on(notice: Remark, story: Story) -> bool:
    forked = notice.code == "copies-differ" and notice.seq <= story.last_seq
    return forked or story.concerns(notice)


def _by_code(remarks: Iterable[Remark]) -> dict[str, list[Remark]]:
    groups: defaultdict[str, list[Remark]] = defaultdict(list)
    for remark in remarks:
        groups[remark.code].append(remark)
    return groups


def _faults(found: Audit) -> tuple[Kind, ...]:
    groups = _by_code(found.findings)
    return tuple(Kind(code, _fault_name(code), "", tuple(groups[code])) for code in groups)


def _kinds(notices: Iterable[Remark]) -> tuple[Kind, ...]:
    groups = _by_code(notices)
    return tuple(
        Kind(code, *NOTICES.get(code, ("Other things", "")), tuple(groups[code]))
        for code in dict.fromkeys([*NOTICES, *groups])
        if code in groups
    )


def _fault_name(code: str) -> str:
    return FAULTS.get(code, "A check failed")


def _first_fault(found: Audit) -> str:
    return f"{_fault_name(found.findings[0].code)} (record {found.findings[0].seq})."


def _game_fails(found: Audit) -> Verdict:
    covers = (
        f"The rest of this page covers the first {counted(found.checked, 'record')}, as written."
    )
    return Verdict(
        tone="bad",
        headline=f"The log fails the check, with {counted(len(found.findings), 'fault')}",
        lines=(_first_fault(found), covers) if found.checked else (_first_fault(found),),
    )


def _roll_fails(found: Audit, story: Story) -> Verdict:
    if any(story.roll in finding.rolls for finding in found.findings):
        headline, reach = f"Roll {story.roll} fails the check", "The fault is in this very roll."
    elif found.findings[0].seq <= story.last_seq or story.status == "open":
        headline = f"The log fails the check, so roll {story.roll} is in doubt"
        reach = "What follows is only what this log says."
    else:
        headline = f"The log fails the check, after roll {story.roll}"
        reach = "As written, the roll follows the rules. A later change to it may not show."
    return Verdict(tone="bad", headline=headline, lines=(_first_fault(found), reach))


def _followed_the_rules(
    found: Audit, story: Story | None, notices: list[Remark], bases: Mapping[claims.Basis, int]
) -> Verdict:
    headline = f"{f'Roll {story.roll}' if story else 'The game'} followed the rules"
    if any(notice.code.startswith("unchecked") for notice in notices):
        headline += " as far as can be checked"
    if count := len(notices):
        headline += f", but {counted(count, 'thing')} {'is' if count == 1 else 'are'} worth a look"
    if story and found.pinned >= story.last_seq:
        pinned = f"A receipt shows that it has not been rewritten {_SINCE}"
    elif story:
        pinned = "No receipt covers it, so a careful rewrite of the log would not show."
    elif found.pinned:
        pinned = (
            f"A receipt shows that nothing up to record {found.pinned} of {found.records} has been "
            f"rewritten {_SINCE}"
        )
    else:
        pinned = "No receipt was given, so a careful rewrite of the log would not show."
    lines = tuple(filter(None, (claims.dice_verdict(bases, notices), pinned)))
    return Verdict(tone="look" if notices else "good", headline=headline, lines=lines)
