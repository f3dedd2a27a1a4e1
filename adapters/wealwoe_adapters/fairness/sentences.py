"""A report in plain words. It never calls a die fair: no sample can show that."""

import math
from collections.abc import Iterator
from typing import Any

from attrs import frozen

from wealwoe.narration.phrases import counted
from wealwoe_adapters.bridges.found import UNKNOWN
from wealwoe_adapters.fairness.judging import Group, Report
from wealwoe_adapters.fairness.statistics import LIKELY, RATE
from wealwoe_adapters.text import printable

METHOD = (
    "Every face counts, discarded ones included. Each group gets an exact test of its sum and a "
    "Monte Carlo chi-square test of its faces, and every p is corrected by Holm's method for the "
    "number of tests. A flag is a reason to look at a die, not proof against a person."
)

_ORIGINS = {"engine": ", thrown by the engine", "typed": ", typed in", "imported": ""}
_MOST_BARS = 25
_BAR_WIDTH = 40


@frozen
class Bar:
    """One face of a histogram, or a run of faces of a large die."""

    faces: str
    count: int
    expected: float


def summary(report: Report) -> str:
    groups, flagged = len(report.groups), sum(group.suspect for group in report.groups)
    if not groups:
        return "There are no throws to test."
    throws = counted(sum(group.count for group in report.groups), "throw")
    if not flagged:
        return (
            f"No bias was found in {throws}, in {counted(groups, 'group')} by person and die. "
            "That does not rule one out: each group says how large a bias could have shown."
        )
    which = "The die stands" if groups == 1 else f"{flagged} of {groups} groups stand"
    return (
        f"{which}{'s' if flagged == 1 < groups else ''} out, in {throws}. "
        f"Honest dice get a flag in at most 1 report in {round(1 / RATE)}."
    )


def heading(group: Group) -> str:
    who = "" if group.who == UNKNOWN and group.origin == "imported" else f"{group.who}, "
    return printable(f"{who}d{group.sides}{_ORIGINS[group.origin]}")


def verdict(group: Group) -> str:
    """What was found in one group, and what could have been."""
    found = " and ".join(group.flags) or "no bias found"
    p = "p < 0.001" if group.p < 0.001 else f"p = {group.p:.3f}"
    sentences = [
        f"{found.capitalize()} in {counted(group.count, 'throw')} ({p}).",
        f"The mean is {group.mean:.2f}, against {(group.sides + 1) / 2:g} expected.",
    ]
    if "uneven" in group.flags:
        most, least = max(group.counts), min(group.counts)
        sentences.append(
            f"Face {group.counts.index(most) + 1} came up {counted(most, 'time')} and face "
            f"{group.counts.index(least) + 1} came up {counted(least, 'time')}, against "
            f"{group.count / group.sides:,.1f} each."
        )
    highest = max(face for face, count in enumerate(group.counts, 1) if count)
    if group.suspect and (highest / group.sides) ** group.count < 1e-4:
        sentences.append(f"Nothing above {highest} came up: is this really a d{group.sides}?")
    return " ".join([*sentences, _reach(group)])


def _reach(group: Group) -> str:
    factor = group.detectable_factor
    if factor is None:
        return "These are too few throws to show even a die that always lands on one face."
    chance = min(99, round(group.doubled_caught * 100))
    share = "under 1%" if chance < 1 else "99% or more" if chance == 99 else f"about {chance}%"
    excess = (
        f"{factor:.1f} times as often"
        if factor >= 1.5
        else f"{math.ceil((factor - 1) * 100)}% too often"
    )
    return (
        f"A top face that came up twice as often as it should would be caught {share} of the "
        f"time; one that came up {excess}, {LIKELY:.0%} of the time."
    )


def bars(group: Group) -> list[Bar]:
    step = 1 if group.sides <= 48 else math.ceil(group.sides / _MOST_BARS)
    found = []
    for first in range(0, group.sides, step):
        counts = group.counts[first : first + step]
        faces = f"{first + 1}-{first + len(counts)}" if len(counts) > 1 else str(first + 1)
        found.append(Bar(faces, sum(counts), group.count * len(counts) / group.sides))
    return found


def notes(report: Report) -> list[str]:
    return [printable(f"{note} ({count:,})") for note, count in report.notes.items()]


def as_text(report: Report) -> Iterator[str]:
    """Paragraphs of words, and then the lines of the histograms."""
    yield summary(report)
    for group in report.groups:
        yield from ("", f"{'SUSPECT: ' if group.suspect else ''}{heading(group)}", verdict(group))
    if report.notes:
        yield from ("", *notes(report))
    if report.groups:
        yield from ("", METHOD)
    for group in report.groups:
        yield from ("", f"{heading(group)} (| marks the expected count)")
        drawn = bars(group)
        scale = _BAR_WIDTH / max(max(bar.count, bar.expected) for bar in drawn)
        left = max(len(bar.faces) for bar in drawn)
        middle = max(len(str(bar.count)) for bar in drawn)
        for bar in drawn:
            mark = round(bar.expected * scale)
            line = ("#" * math.ceil(bar.count * scale - 1e-9)).ljust(mark)
            yield f"  {bar.faces:>{left}}  {bar.count:>{middle}}  {line[:mark]}|{line[mark:]}"


def as_json(report: Report) -> dict[str, Any]:
    return {
        "summary": summary(report),
        "rate": RATE,
        "groups": [
            {
                "who": group.who,
                "sides": group.sides,
                "count": group.count,
                "p": group.p,
                "suspect": group.suspect,
                "origin": group.origin,
                "flags": group.flags,
                "mean": group.mean,
                "p_sum": group.p_sum,
                "p_uneven": group.p_uneven,
                "chi_square": round(group.chi_square, 6),
                "counts": group.counts,
                "doubled_caught": group.doubled_caught,
                "detectable_factor": group.detectable_factor and round(group.detectable_factor, 3),
                "words": verdict(group),
            }
            for group in report.groups
        ],
        "notes": [{"note": note, "count": count} for note, count in report.notes.items()],
    }
