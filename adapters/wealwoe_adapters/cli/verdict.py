"""An audit on a terminal: the verdict first, then a roll's story, then what is and is not shown."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from wealwoe.auditing.audit import Audit, Remark
from wealwoe.auditing.senders import WORDS
from wealwoe.auditing.story import Die, Story
from wealwoe.field_types import Grade
from wealwoe.narration.phrases import counted
from wealwoe.systems.registry import uses_pools
from wealwoe_adapters.terminal.painter import Painter

_GRADES: dict[Grade, str] = {
    "typed": "typed in: the faces are a person's word",
    "host": "by the host's generator: the faces are the host's word",
    "seeded": "from the host's seed: the faces are the host's word",
    "witnessed": "witnessed: the faces follow from the host's secret and the nonce in the log",
    "sealed": "sealed: unchecked until revealed",
    "imported": "imported: only their sums were checked",
}
_CONFIRMED = "witnessed, and in the witness's notes: neither side could choose or foresee the faces"
_PURPOSES = {
    "inspiration": "for inspiration",
    "luck": "for a luck point",
    "reroll": "as a reroll",
    "portent": "as a portent",
}
_STATUS = {"open": "is still open", "cancelled": "was cancelled", "undone": "was undone"}


def tell_audit(painter: Painter, found: Audit, roll: int | None, story: Story | None) -> None:
    painter.echo(painter.text(_verdict(found), bold=True, fg="green" if found.ok else "red"))
    _remarks(painter, found.findings, "Finding", "red")
    if story:
        _tell_story(painter, story, found)
    elif roll:
        painter.echo(
            f"\nThe {counted(found.checked, 'record')} known to be sound have no roll {roll}."
        )
    notices = [n for n in found.notices if roll is None or (story and story.concerns(n))]
    _remarks(painter, notices, "Notice", "yellow")
    if others := len(found.notices) - len(notices):
        painter.echo(f"\nThe rest of the game has {counted(others, 'notice')}: leave out --roll.")
    if roll is None:
        _section(painter, "Throws", list(_throws(found)))
        _section(painter, "Commands", list(_commands(found)))
    painter.echo()
    for line in _standing(found):
        painter.echo(line)


def _verdict(found: Audit) -> str:
    if not found.ok:
        faults = counted(len(found.findings), "fault")
        if all(finding.code == "bad-signature" for finding in found.findings):
            return f"The audit found {faults} in the receipts given, and none in the log itself."
        return f"The audit found {faults}."
    if not found.records:
        return "The audit is clean, but this log has no records."
    text = f"The audit is clean: {counted(found.records, 'record')}, unbroken and by the rules"
    unchecked = {n for notice in found.notices if notice.code == "unchecked" for n in notice.rolls}
    return (
        f"{text}, apart from {counted(len(unchecked), 'unchecked roll')}."
        if unchecked
        else f"{text}."
    )


def _remarks(painter: Painter, remarks: Sequence[Remark], kind: str, colour: str) -> None:
    if remarks:
        painter.echo()
        painter.echo(painter.text(kind + "s" * (len(remarks) > 1), bold=True, fg=colour))
    for remark in remarks:
        where = painter.text(f"record {remark.seq}, {remark.code}:", fg=colour)
        painter.echo(f"  {where} {painter.text(remark.message)}")


def _section(painter: Painter, title: str, lines: Sequence[str]) -> None:
    if lines:
        painter.echo()
        painter.echo(painter.text(title, bold=True))
    for line in lines:
        painter.echo(f"  {painter.text(line)}")


def _throws(found: Audit) -> Iterator[str]:
    width = len(f"{max(found.throws.values()):,}")
    if confirmed := len(found.confirmed):
        yield f"{confirmed:>{width},} {_CONFIRMED}"
    for grade, count in found.throws.items():
        if count := count - confirmed * (grade == "witnessed"):
            yield f"{count:>{width},} {_GRADES[grade]}"


def _commands(found: Audit) -> Iterator[str]:
    counts = found.commands
    width = len(f"{max(counts.values()):,}")
    if counts["host"] < found.checked:
        yield from (f"{counts[by]:>{width},} {words}" for by, words in WORDS.items() if counts[by])


def _standing(found: Audit) -> Iterator[str]:
    """How far the log has been checked and pinned."""
    if found.checked < found.records or any(f.code == "damaged" for f in found.findings):
        if found.checked:
            yield f"The log is sound up to record {found.checked}. The rest was not judged."
        else:
            yield "The very first record is at fault, so none was judged."
    if found.pinned:
        rest = "" if found.pinned == found.records else ", but none pins the later ones"
        yield f"A receipt from the host pins the log up to record {found.pinned}{rest}."
    elif found.ok:
        yield "With no receipt, a rewrite of the whole log or a cut at its end would not show."
    if found.records:
        yield f"Head, at record {found.records}: {found.head.hex()}"


def _tell_story(painter: Painter, story: Story, found: Audit) -> None:
    painter.echo()
    painter.echo(painter.text(f"Roll {story.roll}, record by record", bold=True))
    width = len(str(story.moments[-1].seq))
    signing = found.commands["host"] < found.checked
    for seq, moments in groupby(story.moments, lambda moment: moment.seq):
        for place, moment in enumerate(moment for moment in moments if moment.text):
            line = painter.sentence(moment.event, moment.text or "")
            if moment.undone_by:
                line = painter.text(
                    f"{moment.text} (Undone in record {moment.undone_by}.)", dim=True
                )
            if signing and not place:
                line += painter.text(f" [{WORDS[found.sender(seq)]}]", dim=True)
            painter.echo(f"  {'' if place else seq:>{width}}  {line}")
    dice = [_die(die, story, found) for die in story.dice]
    _section(painter, "Dice", dice)
    lines = []
    if uses_pools(story.declared.terms.system):
        later = "now" if story.status == "open" else "after"
        lines.append(f"Pools before: {story.pools_before}; {later}: {story.pools_after}.")
    if story.sum:
        lines.append(f"{story.sum}.")
    elif story.status == "settled":
        lines.append("The result is hidden.")
    else:
        cut = " where the sound records end" * (story.status == "open" and not found.ok)
        lines.append(f"The roll {_STATUS[story.status]}{cut}, and has no result.")
    _section(painter, "Result", lines)


def _die(die: Die, story: Story, found: Audit) -> str:
    origin = f"thrown by {die.seat} {_PURPOSES.get(die.purpose, '')}".rstrip()
    if die.pool:
        origin = f"added by {die.seat} from {die.pool.title()} ({die.feature or die.ground})"
    fate = ""
    if die.discarded_by:
        fate = f", discarded by {die.discarded_by}"
    elif story.sum:
        fate = ", counted" if die.counted else ", not counted"
    grade = _CONFIRMED if die.throw in found.confirmed else _GRADES[die.grade]
    if die.witness:
        grade = grade.replace("witnessed", f"witnessed by {die.witness}", 1)
    face = "?" if die.face is None else die.face
    return f"{face:>2} on a d{die.sides}, {origin}{fate}; {grade}"
