"""What the evidence proves, and what stays someone's word. Nothing is proven by default."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, get_args

from wealwoe import events as e
from wealwoe.auditing.audit import Audit, Remark
from wealwoe.auditing.senders import WORDS, Sender
from wealwoe.auditing.story import Die, Story
from wealwoe.field_types import Grade
from wealwoe.narration.phrases import counted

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


def dice_verdict(bases: Mapping[Basis, int], notices: Iterable[Remark]) -> str | None:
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


def sender_claims(senders: Mapping[Sender, int]) -> Iterator[Claim]:
    if set(senders) <= {"host"}:
        yield False, "Who sent each action, and when. The host wrote down the names and the times."
        return
    for sender, words in WORDS.items():
        if count := senders.get(sender):
            yield sender == "signed", f"{counted(count, 'action')} {words}."
    yield False, "That a seat's first key is its player's own, and when each action was sent."


def terms_claims(story: Story) -> Iterator[Claim]:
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
