"""Publishing a roll's outcome while its DC or its dice stay hidden."""

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import Refused
from wealwoe.frozen import evolve
from wealwoe.play.handlers import handles
from wealwoe.play.revealing import reveal_roll
from wealwoe.play.step import Host, Step, not_now
from wealwoe.state import Result, State
from wealwoe.systems.plain import PLAIN


@handles(c.Verdict)
def verdict(step: Step, command: c.Verdict) -> None:
    state = step.state
    if waiting := state.open_roll(command.roll):
        raise not_now(waiting, "Give the verdict once it has settled.")
    # Plain dice, such as an attack's hidden damage, have no outcome.
    attempts = [r for r in state.unrevealed if r.terms.system != PLAIN.id] or state.unrevealed
    latest = attempts[-1].roll if attempts else None
    number = command.roll or latest
    group = state.group_of(number) if command.roll is None else None
    results = [r for r in state.unrevealed if r.roll in (group.rolls if group else (number,))]
    if not results:
        which = f"Roll {number} has no secret" if number else "No settled roll has a secret"
        raise Refused("no-such-roll", f"{which}, so there is no verdict to give.")
    if all(result.told for result in results):
        raise Refused("wrong-phase", f"Roll {number} has its verdict. `reveal` shows the rest.")
    given = [tell(step, result, command.by) for result in results if not result.told]
    if not any(given):
        raise Refused(
            "not-allowed",
            f"Roll {number} has no outcome to give: it has no DC, or its secret is not at hand.",
        )


def tell_at_once(step: Step) -> None:
    """The verdicts of the rolls that this record has settled or amended."""
    rolls = {x.roll for x in step.events if isinstance(x, e.RollSettled | e.RollAmended)}
    for result in step.state.unrevealed if rolls else ():
        if result.roll in rolls and not result.told:
            tell(step, result, None)


def tell(step: Step, result: Result, by: str | None) -> bool:
    given = step.host.verdict(step.state, result)
    if given:
        step.emit(
            e.VerdictGiven(
                roll=result.roll,
                outcome=given.outcome,
                good=given.good,
                crit_damage=given.crit_damage,
                by=by,
            )
        )
    return given is not None


def true_verdict(state: State, result: Result, host: Host) -> e.VerdictGiven | None:
    """What a result comes to by the secrets that a host has. The audit's has the revealed ones."""
    bare = State(table=state.table, gm=state.gm, systems=state.systems, results=(result,))
    step = Step(evolve(bare, rules_version=state.rules_version), c.Reveal(by=state.gm), host)
    reveal_roll(step, state.gm, result)
    (read,) = step.state.results
    if read.outcome is None or read.sealed or read.terms.dc_seal:
        return None
    return e.VerdictGiven(
        roll=read.roll, outcome=read.outcome, good=read.good, crit_damage=read.crit_damage
    )
