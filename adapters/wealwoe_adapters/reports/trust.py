"""What the evidence proves, and what stays someone's word. Nothing is proven by default."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, get_args
from xml.etree.ElementTree import Element

from wealwoe.auditing.audit import Audit
from wealwoe.auditing.story import Die
from wealwoe.field_types import Grade
from wealwoe.narration.phrases import counted
from wealwoe_adapters.reports.page import section, tag
from wealwoe_adapters.reports.remarks import Kind

Basis = Grade | Literal["confirmed"]
Claim = tuple[bool, str]
"""Whether it is proven, and the sentence."""

_DOUBTS = ("reused-nonce", "reused-secret", "unnoted-nonce")
BADGES: dict[Basis, str] = {
    "confirmed": "Proven",
    "witnessed": "Witnessed, unconfirmed",
    "typed": "Typed in",
    "host": "Host's word",
    "seeded": "Host's word",
    "sealed": "Still hidden",
    "imported": "Imported",
}
_MEANINGS: dict[Basis, str] = {
    "confirmed": (
        "witnessed, and borne out by the witness's notes. Neither the host nor the witness could "
        "choose or foresee the faces, unless they worked together."
    ),
    "witnessed": (
        "witnessed, and the faces follow from the two numbers in the log. That the witness really "
        "chose theirs, and chose it afresh, is the host's word until their notes bear it out."
    ),
    "typed": "typed in. The faces are the word of whoever typed them.",
    "host": "made by the host with no witness. That the faces were random is the host's word.",
    "seeded": "made from the host's seed. Whoever knows the seed can foresee the faces.",
    "sealed": "hidden. The faces are locked in, but cannot be checked until the GM reveals them.",
    "imported": "copied from another tool's log. Only the sums were checked.",
}


def basis_of(die: Die, found: Audit) -> Basis:
    return "confirmed" if die.throw in found.confirmed else die.grade


def game_bases(found: Audit) -> Counter[Basis]:
    bases: Counter[Basis] = Counter({"confirmed": len(found.confirmed)})
    for grade in get_args(Grade):
        bases[grade] = found.throws[grade]
    bases["witnessed"] -= len(found.confirmed)
    return +bases


def dice_verdict(bases: Mapping[Basis, int], notices: Iterable[Kind]) -> str | None:
    """The one sentence on the dice that belongs in a verdict."""
    kinds = set(bases)
    if not kinds:
        return None
    if any(notice.code in _DOUBTS for notice in notices):
        return "A witnessed throw is in doubt: one side may have been able to choose its dice."
    if kinds == {"confirmed"}:
        return "The dice are proven: neither the host nor the witness could choose them."
    if "confirmed" in kinds:
        return "Some of the dice are proven. The rest are someone's word."
    if kinds == {"witnessed"}:
        return "The dice were witnessed and check out. The witness's notes would make that proof."
    if kinds == {"typed"}:
        return "The dice were typed in, so their faces are the word of whoever typed them."
    if kinds == {"sealed"}:
        return "The dice are still hidden, so they could not be checked."
    if kinds <= {"host", "seeded"}:
        return "The host threw the dice with no witness, so their faces are the host's word."
    return "The faces of the dice are not proven: they rest on someone's word."


def dice_claims(bases: Mapping[Basis, int], one: str, many: str) -> Iterator[Claim]:
    for basis, meaning in _MEANINGS.items():
        if count := bases.get(basis):
            subject = f"1 {one} was" if count == 1 else f"{count:,} {many} were"
            yield basis == "confirmed", f"{subject} {meaning}"


def log_claims(found: Audit, last: int) -> Iterator[Claim]:
    """On the log itself, where the records up to `last` are those that matter."""
    if found.checked:
        unchecked = any(notice.code == "unchecked" for notice in found.notices)
        whole = found.checked == found.records and found.ok
        which = "this log" if whole else f"the first {counted(found.checked, 'record')}, as written"
        yield (
            True,
            f"The rules were followed in {which}. Every action was played again, and gave the "
            "same sums, pools and results"
            + (", apart from the unchecked rolls." if unchecked else "."),
        )
        if unchecked:
            yield False, "That the unchecked rolls threw the right dice, and were read rightly."
    if found.pinned:
        yield (
            True,
            f"Nothing up to record {found.pinned} was changed, added or removed since the host "
            "signed a receipt for it.",
        )
    if found.pinned < last or not found.pinned:
        after = f" after record {found.pinned}" if found.pinned else ""
        yield (
            False,
            f"That this is the log as it was played{after}. The host could have rewritten it "
            "within the rules, and only a receipt kept from the time would show that.",
        )
    yield False, "That nothing was cut off the end of the log. A later receipt would show a cut."
    yield False, "Who sent each action, and when. The host wrote down the names and the times."


def trust_section(claims: list[Claim]) -> Element:
    columns = []
    for proven, title, tone in ((True, "Proven", "good"), (False, "Only someone's word", "look")):
        lines = [tag("li", "", text) for holds, text in claims if holds == proven]
        body = tag("ul", "", lines) if lines else tag("p", "", "Nothing.")
        name = "proven" if proven else "unproven"
        columns.append(tag("div", tone, tag("h3", "", title), body, id=name))
    return section("trust", "What is proven, and what is not", tag("div", "columns", columns))
