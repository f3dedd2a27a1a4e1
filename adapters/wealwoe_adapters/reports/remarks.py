"""An audit's findings and notices, under headings that a player can read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from wealwoe.auditing.audit import Audit, Remark
from wealwoe.log.tags import NAME_OF
from wealwoe.narration.phrases import counted
from wealwoe_adapters.reports.dice import Tile, tray
from wealwoe_adapters.reports.page import Content, aside, section, tag, verdict, when

# Each kind has its own allowance, so that a flood of one cannot push another off the page.
MOST_OF_A_KIND = 500
MOST_TEXT_OF_A_KIND = 200_000

_NAMED = re.compile(f"`({'|'.join(NAME_OF.values())})`")
_FAULTS = {
    "damaged": "The log is damaged, or was edited",
    "against-rules": "Something was done that the rules forbid",
    "wrong-events": "What is written down is not what the rules give",
    "not-canonical": "A record was not written by the game",
    "repeated-key": "One action was played twice",
    "rewritten": "The log was rewritten",
    "cut": "The end of the log is missing",
    "two-histories": "The host kept two versions of the game",
    "other-table": "A receipt is for another game",
    "other-key": "A receipt was signed by someone else",
    "bad-signature": "A receipt is mistyped or forged",
    "other-commitment": "The host changed its locked-in number",
    "other-nonce": "The witness's number was replaced",
}
_NOTICES = {
    "undo": ("Undos", "An undo mends a slip, but it can also get rid of a bad roll."),
    "cancel": ("Cancelled rolls", "A cancelled roll has no result, whatever its dice showed."),
    "amend": ("Changed rolls", "The GM changed a roll's terms after it was called."),
    "adjust": ("Pool adjustments", "The GM set the pools by hand."),
    "abandoned": ("Abandoned throws", "A throw was given up, and its dice were never shown."),
    "abandoned-after-nonce": ("Abandoned after the witness answered", ""),
    "unrevealed": ("Secrets not revealed", "A secret is locked in, but unchecked until shown."),
    "unchecked": ("Rolls that could not be checked", "Their rule system is not at hand."),
    "secret-lost": ("Lost secrets", ""),
    "pending-throw": ("Unfinished throws", ""),
    "acted-for": ("Moves made for a player", "The GM may stand in for a player."),
    "closed-on": ("Players not waited for", "They lost their chance to add a die."),
    "marked-away": ("Players marked away", ""),
    "reused-nonce": ("A witness's number used twice", ""),
    "reused-secret": ("A host's number used twice", ""),
    "unnoted-nonce": ("Throws missing from a witness's notes", ""),
    "key-changed": ("Changes of the host's signature", ""),
    "other-table": ("Notes from another game", ""),
    "imported-sum": ("Imported rolls that do not add up", ""),
    "imported-fault": ("Imported rolls in doubt", ""),
    "torn-tail": ("An unfinished last record", ""),
}


class Kind(NamedTuple):
    """The remarks with one code: how many there are, and those that the page has room for."""

    code: str
    total: int
    shown: list[Remark]


def by_kind(remarks: Iterable[Remark]) -> list[Kind]:
    groups: defaultdict[str, list[Remark]] = defaultdict(list)
    for remark in remarks:
        groups[remark.code].append(remark)
    codes = [code for code in dict.fromkeys([*_NOTICES, *groups]) if code in groups]
    return [Kind(code, len(groups[code]), _fitting(groups[code])) for code in codes]


def _fitting(remarks: list[Remark]) -> list[Remark]:
    room = MOST_TEXT_OF_A_KIND
    for count, remark in enumerate(remarks):
        if count == MOST_OF_A_KIND or room <= 0:
            return remarks[:count]
        room -= len(remark.message)
    return remarks


def _fault_name(finding: Remark) -> str:
    return _FAULTS.get(finding.code, "A check failed")


def first_fault(found: Audit) -> str:
    return f"{_fault_name(found.findings[0])} (record {found.findings[0].seq})."


def followed_the_rules(subject: str, notices: Sequence[Kind], *lines: str | None) -> Element:
    """The verdict where there is no finding."""
    headline = f"{subject} followed the rules"
    if any(kind.code == "unchecked" for kind in notices):
        headline = f"{subject} followed the rules as far as can be checked"
    if count := sum(kind.total for kind in notices):
        headline += f", but {counted(count, 'thing')} {'is' if count == 1 else 'are'} worth a look"
    links = [
        tag("a", "chip", f"{_heading(kind)[0]}: {kind.total:,}", href=f"#look-{kind.code}")
        for kind in notices
    ]
    return verdict("look" if count else "good", headline, *lines, links or None)


def faults_section(found: Audit) -> Element | None:
    if found.ok:
        return None
    kinds = sorted(by_kind(found.findings), key=lambda kind: kind.shown[0].seq)
    return section(
        "faults",
        "What is wrong",
        (_group(kind, _fault_name(kind.shown[0]), "", "bad", {}, {}) for kind in kinds),
    )


def notice_groups(
    kinds: Sequence[Kind], times: Mapping[int, int], told: Mapping[int, Sequence[str]]
) -> list[Element]:
    """`times` and `told` give the time and the sentences of a record, where they are known."""
    return [_group(kind, *_heading(kind), "look", times, told) for kind in kinds]


def _heading(kind: Kind) -> tuple[str, str]:
    return _NOTICES.get(kind.code, ("Other things", ""))


def _group(
    kind: Kind,
    title: str,
    meaning: str,
    tone: str,
    times: Mapping[int, int],
    told: Mapping[int, Sequence[str]],
) -> Element:
    left_out = kind.total - len(kind.shown)
    rest = (
        f"This page has no room for the {counted(left_out, 'later one')}. ",
        tag("code", "", "wealwoe audit"),
        " lists them all.",
    )
    return tag(
        "div",
        "",
        tag("h3", "", title, f" ({kind.total:,})" if kind.total > 1 else None),
        aside(meaning) if meaning else None,
        tag("ul", f"remarks {tone}", (_remark(remark, times, told) for remark in kind.shown)),
        tag("p", "more", rest) if left_out else None,
        id=f"{tone}-{kind.code}",
    )


def _message(message: str) -> Content:
    """The audit sets names of commands between backticks. What it quotes is left as it is."""
    own, quote, quoted = message.partition("“")
    parts = _NAMED.split(own)
    return [tag("code", "", p) if at % 2 else p for at, p in enumerate(parts)], quote, quoted


def _remark(remark: Remark, times: Mapping[int, int], told: Mapping[int, Sequence[str]]) -> Element:
    time = f", {when(times[remark.seq])}" if remark.seq in times else ""
    taken = [line for seq in remark.records for line in told.get(seq, ())]
    seen = [
        Tile(face, sides)
        for thrown in remark.dice
        for face, sides in zip(thrown.faces, thrown.sides, strict=True)
    ]
    return tag(
        "li",
        "",
        aside(f"Record {remark.seq}{time}"),
        tag("p", "", _message(remark.message)),
        tag("blockquote", "", tag("b", "", "Taken back: "), " ".join(taken))
        if taken and remark.code == "undo"
        else None,
        tray(seen, "Already seen:"),
    )
