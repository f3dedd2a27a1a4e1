"""The state as JSON: all that a frontend needs to draw the table with no history."""

from wealwoe.errors import DamagedLog, Refused
from wealwoe.log.json_form import Json, to_json
from wealwoe.state import POOL_OF, Clock, OpenRoll, Proposal, Result, State
from wealwoe.systems.registry import SYSTEMS

PROTOCOL = 1


def state_view(state: State) -> Json:
    results = [result_view(state, result) for result in state.results]
    return {
        "protocol": PROTOCOL,
        "table": state.table.hex() or None,
        "rules": state.rules,
        "options": to_json(state.options),
        "key": state.key.hex() if state.key else None,
        "gm": state.gm or None,
        "seats": [
            {"seat": s.name, "side": state.side_of(s.name), "away": s.away, "wait": s.wait}
            for s in state.seats
        ],
        "grants": [{"seat": g.seat, "feature": g.feature, "on": g.on} for g in state.grants],
        "weal": state.weal,
        "woe": state.woe,
        "in_flight": state.in_flight,
        "inspiration": list(state.inspiration),
        "portents": [{"seat": p.by, "pair": list(p.pair)} for p in state.portents],
        "turn": state.turn,
        "shift": state.shift,
        "shifts": [{"side": shift.side, "until": shift.until} for shift in state.shifts],
        "lucky_breaks": [{"side": luck.side, "text": luck.text} for luck in state.lucky_breaks],
        "proposal": _proposal_view(state.proposal) if state.proposal else None,
        "clock": _clock_view(state.clock),
        "throws": [to_json(pending) for pending in state.throws],
        "open": [open_view(state, roll) for roll in state.open],
        "contests": [to_json(contest) for contest in state.contests],
        "results": results,
        "last": results[-1] if results else None,
        "unrevealed": [result.roll for result in state.unrevealed],
        "undos": len(state.earlier),
    }


def open_view(state: State, roll: OpenRoll) -> Json:
    view = _roll_view(state, roll)
    view.update(
        phase=roll.phase,
        waiting_on=list(roll.waiting_on),
        discarded=list(roll.discarded),
        sides=_sides(state, roll),
        adds=[
            {"seat": add.by, "pool": add.pool, "ground": add.ground, "feature": add.feature}
            for add in roll.adds
        ],
        passed=list(roll.passed),
        inspired=roll.inspired,
        luck_spent=roll.luck_spent,
        rerolled=roll.rerolled,
    )
    return view


def result_view(state: State, result: Result) -> Json:
    view = _roll_view(state, result)
    view.update(
        counted=list(result.counted),
        kept=list(result.kept),
        total=result.total,
        degree=result.degree,
        outcome=result.outcome,
        double=result.double,
        shift=result.shift,
        sealed=result.sealed is not None,
    )
    if result.terms.system == "dice-chain":
        view["target"] = result.target
    elif result.terms.system == "actlite":
        # What fired takes the place of the effects that the roll listed.
        view.update(
            crits=list(result.crits), effects=list(result.effects), crit_damage=result.crit_damage
        )
    return view


def _roll_view(state: State, roll: OpenRoll | Result) -> Json:
    terms = roll.terms
    origins: list[Json] = []
    for thrown in roll.throws:
        seat, purpose = thrown.for_ or thrown.by, thrown.purpose
        pool = POOL_OF[state.side_of(seat)] if purpose == "pool" else None
        origins += [
            {"seat": seat, "sides": sides, "purpose": purpose, "pool": pool, "grade": thrown.grade}
            for sides in thrown.sides
        ]
    return {
        "roll": roll.roll,
        "seat": roll.seat,
        "side": roll.side,
        "kind": terms.kind,
        "dc": terms.dc,
        "modifier": terms.modifier,
        "label": terms.label,
        **to_json(terms),
        "dice": list(roll.dice),
        "origins": origins,
    }


def _sides(state: State, roll: OpenRoll) -> list[int]:
    try:
        return list(SYSTEMS[roll.terms.system].sides(roll.terms, state.options))
    except (Refused, LookupError, ValueError) as error:  # Replay lets a forged call through.
        cause = f"no table could have called roll {roll.roll} as it stands there"
        raise DamagedLog(roll.changed, cause) from error


def _proposal_view(proposal: Proposal) -> Json:
    view = to_json(proposal)
    del view["changed"]
    return view


def _clock_view(clock: Clock) -> Json:
    last, table, met = clock.last, clock.table, clock.met
    return {
        "turn": clock.turn,
        "alarm": clock.alarm,
        "hours": clock.hours,
        "timers": dict(clock.timers),
        "last": last
        and {
            "check": last.check,
            "face": last.face,
            "modifier": last.modifier,
            "encounter": last.encounter,
        },
        "table": table and {"die": table.die, "entries": list(table.entries)},
        "met": met and {"face": met.face, "bonus": met.bonus, "entry": met.entry},
    }
