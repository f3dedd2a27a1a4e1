"""The state: all that a frontend needs to draw the table with no history."""

from typing import Literal, cast

from attrs import frozen

from wealwoe import field_types as t
from wealwoe.events import EveningStarted, ObjectionRaised, ThrowRequested
from wealwoe.frozen import evolve, quick_init
from wealwoe.log.json_form import Json
from wealwoe.narration import labels
from wealwoe.narration.phrases import evening_title
from wealwoe.state import Device, Proposal, Result, Seat, State
from wealwoe.systems.registry import SYSTEMS, system_of
from wealwoe.table import Table, hidden_timers, seen_by
from wealwoe.terms import Options
from wealwoe.views.characters import CharacterView, character_views
from wealwoe.views.clock import ClockView, clock_view, gm_clock_view
from wealwoe.views.combat import (
    DamageView,
    GroupView,
    InitiativeView,
    damage_views,
    group_views,
    initiative_view,
)
from wealwoe.views.encoding import Reused, View, to_json
from wealwoe.views.keeping import kept
from wealwoe.views.rolls import (
    LinkedRollsView,
    OpenRollView,
    ResultView,
    contest_view,
    open_view,
    result_view,
    result_views,
)

PROTOCOL = 1

NetShift = Literal[-1, 0, 1]


@frozen(kw_only=True)
class SeatView(Reused):
    """`label` is what to show: the seat's name, after its display name if it has one."""

    seat: t.Name
    display_name: t.Name | None
    label: str
    side: t.Side
    away: bool
    wait: t.Wait


@frozen(kw_only=True)
class DeviceView(Reused):
    seat: t.Name
    key: t.Digest
    since: t.Number
    standing: t.Standing


@frozen(kw_only=True)
class GrantView(View):
    seat: t.Name
    feature: t.Name
    on: t.Scope


@frozen(kw_only=True)
class PortentView(View):
    seat: t.Name
    pair: t.Pair


@frozen(kw_only=True)
class ShiftView(View):
    side: t.Side
    until: t.Name


@frozen(kw_only=True)
class SideText(View):
    side: t.Side
    text: str


@frozen(kw_only=True)
class LooseThrow(View):
    """A witnessed throw that belongs to no roll: the clock's, or a portent's."""

    throw: t.Number
    text: str


@frozen(kw_only=True)
class ProposalView(View):
    by: t.Name
    option: t.Spending
    text: t.Prose | None
    roll: t.Number | None
    agreed: t.Names
    waiting_on: t.Names
    heading: str
    waiting: str


@frozen(kw_only=True)
class PresentEvening(View):
    number: t.Number
    name: t.Name | None
    title: str


@quick_init
@frozen(kw_only=True)
class StateView(Reused):
    """All that a front end needs to draw the table, with no history. Lists of names are sorted.

    It also carries text to draw as it is, so a front end needs no words of its own for any system.
    That text holds users' words unescaped, and its wording may change.
    """

    protocol: t.Count  #: The protocol's version.
    table: t.TableId | None  #: The table's id.
    rules: t.RulesId
    rules_version: t.Number
    title: str  #: The name of the rules, to draw.
    system: t.SystemId  #: The default for a roll.
    options: Options
    key: t.Digest | None  #: The public key that signs receipts.
    gm: t.Name | None
    seats: tuple[SeatView, ...]
    characters: tuple[CharacterView, ...]
    devices: tuple[DeviceView, ...]  #: The keys that sign each seat's commands.
    grants: tuple[GrantView, ...]
    uses_pools: bool  #: Whether the pools are worth drawing.
    weal: int  #: The dice in the party's pool.
    woe: int  #: The dice in the foes' pool.
    in_flight: t.Count  #: The pools' dice that are on open rolls.
    ten_dice: SideText | None  #: The side that holds all ten dice.
    inspiration: tuple[t.Name, ...]  #: The inspired characters.
    portents: tuple[PortentView, ...]
    turn: t.Name | None  #: Whose turn it is.
    shift: NetShift  #: The party's net shift.
    shifts: tuple[ShiftView, ...]
    lucky_breaks: tuple[SideText, ...]
    in_effect: tuple[str, ...]  #: What is in effect, to draw.
    proposal: ProposalView | None  #: An open vote on spending ten dice.
    clock: ClockView
    throws: tuple[ThrowRequested, ...]  #: Each throw that waits for a nonce.
    in_the_air: tuple[LooseThrow, ...]  #: Those of them that belong to no roll.
    open: tuple[OpenRollView, ...]  #: The open rolls, oldest first.
    contests: tuple[LinkedRollsView, ...]
    groups: tuple[GroupView, ...]
    damage: tuple[DamageView, ...]
    initiative: InitiativeView | None
    results: tuple[ResultView, ...]  #: The latest settled rolls, oldest first.
    last: ResultView | None  #: The newest of `results`.
    unrevealed: tuple[t.Number, ...]  #: The settled rolls that have a secret.
    strays: tuple[t.Number, ...]  #: The rolls whose secret a cancel or an undo took from play.
    objections: tuple[ObjectionRaised, ...]  #: The latest that wait for an answer.
    undos: t.Count  #: How many commands can be undone.
    undo: t.Number | None  #: The record that an undo would take back.
    evening: PresentEvening | None  #: Null before any `session`.
    #: For the GM alone: each roll with a secret, as it will stand once revealed.
    secrets: tuple[OpenRollView | ResultView, ...] | None = None


def state_view(state: State) -> Json:
    """The public state, as JSON."""
    return to_json(view_of(state))


def view_of(state: State) -> StateView:
    results = result_views(state, state.results)
    system = SYSTEMS.get(system_of(state.rules)) or state.systems.outside(state.rules, None, None)
    return StateView(
        protocol=PROTOCOL,
        table=state.table or None,
        rules=state.rules,
        rules_version=state.rules_version,
        title=labels.rules(system, state.rules),
        system=system.id,
        options=state.options,
        key=state.key or None,
        gm=state.gm or None,
        seats=tuple([kept(seat, state.gm, _seat_view, state, seat) for seat in state.seats]),
        characters=character_views(state),
        devices=tuple([kept(device, None, _device_view, device) for device in state.devices]),
        grants=tuple(GrantView(seat=g.seat, feature=g.feature, on=g.on) for g in state.grants),
        uses_pools=labels.shows_pools(state),
        weal=state.weal,
        woe=state.woe,
        in_flight=state.in_flight,
        ten_dice=(side := state.ten_dice) and SideText(side=side, text=labels.TEN_DICE[side]),
        inspiration=state.inspiration,
        portents=tuple(PortentView(seat=p.by, pair=p.pair) for p in state.portents),
        turn=state.turn,
        shift=cast("NetShift", state.shift),
        shifts=tuple(ShiftView(side=s.side, until=s.until) for s in state.shifts),
        lucky_breaks=tuple(SideText(side=b.side, text=b.text) for b in state.lucky_breaks),
        in_effect=labels.in_effect(state),
        proposal=_proposal_view(state.proposal) if state.proposal else None,
        clock=clock_view(state.clock, len(state.sealed_moves)),
        throws=state.throws,
        in_the_air=tuple(
            LooseThrow(throw=pending.throw, text=labels.in_the_air(pending))
            for pending in state.throws
            if pending.roll is None
        ),
        open=tuple(open_view(state, roll) for roll in state.open),
        contests=tuple(contest_view(state, contest) for contest in state.contests),
        groups=group_views(state),
        damage=damage_views(state),
        initiative=initiative_view(state, state.initiative),
        results=results,
        last=results[-1] if results else None,
        unrevealed=tuple(result.roll for result in state.unrevealed),
        strays=tuple(sorted({stray.roll for stray in state.strays})),
        undos=len(state.earlier),
        undo=state.earlier[-1].seq + 1 if state.earlier else None,
        objections=state.objections,
        evening=_evening_view(state.evening) if state.evening else None,
    )


def gm_view(view: StateView, table: Table) -> StateView:
    """A table's public view, with all that only its GM may see."""
    state = table.state
    secrets = (
        result_view(state, roll) if isinstance(roll, Result) else open_view(state, roll)
        for roll in table.secrets()
    )
    view = evolve(view, secrets=tuple(secrets))
    seen = seen_by(table, state.gm)
    if state.clock.hidden:
        view = evolve(view, clock=gm_clock_view(view.clock, seen.clock, hidden_timers(table)))
    return view if seen is state else evolve(view, characters=character_views(seen, hidden=True))


def _seat_view(state: State, seat: Seat) -> SeatView:
    return SeatView(
        seat=seat.name,
        display_name=seat.display_name,
        label=seat.label,
        side=state.side_of(seat.name),
        away=seat.away,
        wait=seat.wait,
    )


def _device_view(device: Device) -> DeviceView:
    return DeviceView(
        seat=device.seat, key=device.key, since=device.since, standing=device.standing
    )


def _evening_view(started: EveningStarted) -> PresentEvening:
    number, name = started.number, started.name
    return PresentEvening(number=number, name=name, title=evening_title(number, name))


def _proposal_view(proposal: Proposal) -> ProposalView:
    heading, waiting = labels.vote(proposal)
    return ProposalView(
        by=proposal.by,
        option=proposal.option,
        text=proposal.text,
        roll=proposal.roll,
        agreed=proposal.agreed,
        waiting_on=proposal.waiting_on,
        heading=heading,
        waiting=waiting,
    )
