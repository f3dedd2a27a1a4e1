"""An audit's findings and notices, under headings that a player can read."""

import re
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

from wealwoe.auditing.audit import Remark
from wealwoe.auditing.verdict import Kind, Verdict
from wealwoe.log.tags import NAME_OF
from wealwoe.narration.phrases import counted
from wealwoe_adapters.dates import when
from wealwoe_adapters.reports.dice import Tile, tray
from wealwoe_adapters.reports.page import Content, aside, section, tag

# Each kind has its own allowance, so that a flood of one cannot push another off the page.
MOST_OF_A_KIND = 500  #: Notices or findings of one kind
MOST_TEXT_OF_A_KIND = 200_000  #: Characters in those

_NAMED = re.compile(f"`({'|'.join(NAME_OF.values())})`")


def fitting(kind: Kind) -> Sequence[Remark]:
    """The remarks that the page has room for."""
    remarks, room = kind.remarks, MOST_TEXT_OF_A_KIND
    for count, remark in enumerate(remarks):
        if count == MOST_OF_A_KIND or room <= 0:
            return remarks[:count]
        room -= len(remark.message)
    return remarks


def faults_section(verdict: Verdict) -> Element | None:
    groups = [_group(kind, "bad", {}, {}) for kind in verdict.faults]
    return section("faults", "What is wrong", groups) if groups else None


def notice_groups(
    kinds: Sequence[Kind], times: Mapping[int, int], told: Mapping[int, Sequence[str]]
) -> list[Element]:
    """`times` and `told` give the time and the sentences of a record, where they are known."""
    return [_group(kind, "look", times, told) for kind in kinds]


def _group(
    kind: Kind,
    tone: str,
    times: Mapping[int, int],
    told: Mapping[int, Sequence[str]],
) -> Element:
    shown, total = fitting(kind), len(kind.remarks)
    left_out = total - len(shown)
    rest = (
        f"This page has no room for the {counted(left_out, 'later one')}. ",
        tag("code", "", "wealwoe audit"),
        " lists them all.",
    )
    return tag(
        "div",
        "",
        tag("h3", "", kind.title, f" ({total:,})" if total > 1 else None),
        aside(kind.meaning) if kind.meaning else None,
        tag("ul", f"remarks {tone}", (_remark(remark, times, told) for remark in shown)),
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
