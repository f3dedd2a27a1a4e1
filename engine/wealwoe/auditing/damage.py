"""Damage that was thrown for an outcome which has since changed, or come to light."""

from collections.abc import Iterator

from wealwoe.auditing.remarks import Remark
from wealwoe.play.damage import crit_of
from wealwoe.state import Harm, Result, State


def overtaken(before: State, seq: int, after: State) -> Iterator[Remark]:
    for harm in after.damage:
        old = before.damage_of(harm.called.of[0])
        if old is None or old is harm:
            continue
        for was, now in zip(old.targets, harm.targets, strict=True):
            if _matters(harm, was, now):
                roll = harm.called.roll
                end = "Its shares follow." if harm.called.shared else "The damage stands as thrown."
                message = (
                    f"Roll {now.roll}'s outcome went from {was.outcome or 'unknown'} to "
                    f"{now.outcome or 'unknown'} after its damage, roll {roll}. {end}"
                )
                yield Remark(seq=seq, code="after-damage", message=message, rolls=(now.roll, roll))


def _matters(harm: Harm, was: Result, now: Result) -> bool:
    called = harm.called
    if was.outcome == now.outcome and was.crit_damage == now.crit_damage:
        return False
    if called.shared:
        return was.outcome is not None
    return now.good is False or crit_of(now) != (called.doubled, called.crit_damage)
