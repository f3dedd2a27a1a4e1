"""Groups, damage and initiative, as their cards show them."""

from attrs import frozen

from wealwoe import events as e
from wealwoe import field_types as t
from wealwoe.narration import combat as words
from wealwoe.narration import labels, phrases
from wealwoe.state import Group, Harm, OpenRoll, Order, Result, State
from wealwoe.views.encoding import View


@frozen(kw_only=True)
class MemberView(View):
    """One line of a group's card. `text` is its sum, or else why it has none."""

    roll: t.Number
    seat: t.Name
    name: t.Name
    total: int | None
    verdict: str | None
    good: bool | None
    text: str
    share: str | None


@frozen(kw_only=True)
class GroupView(View):
    """Rolls made as one, less the cancelled. `success` says whether half of a check's succeeded."""

    first: t.Number
    last: t.Number
    heading: str
    members: tuple[MemberView, ...]
    successes: t.Count | None
    success: bool | None
    text: str | None


@frozen(kw_only=True)
class DamageView(View):
    """The plain roll `roll` is the damage `of` others. `tag` is for its card, `text` for theirs."""

    roll: t.Number
    of: tuple[t.Number, ...]
    total: t.Count | None
    shares: tuple[e.Share, ...]
    tag: str
    text: str


@frozen(kw_only=True)
class PlaceView(View):
    name: t.Name
    seat: t.Name
    total: int
    roll: t.Number


@frozen(kw_only=True)
class InitiativeView(View):
    """The order of turns. `round` is 0 until the first `next`. The state's `turn` is who is up."""

    round: t.Count
    order: tuple[PlaceView, ...]


def group_views(state: State) -> tuple[GroupView, ...]:
    shown = _shown(state) if state.groups else set()
    return tuple(_group(state, g) for g in state.groups if not shown.isdisjoint(g.rolls))


def damage_views(state: State) -> tuple[DamageView, ...]:
    shown = _shown(state) if state.damage else set()
    return tuple(_damage(harm) for harm in state.damage if not shown.isdisjoint(harm.rolls))


def initiative_view(state: State, order: Order | None) -> InitiativeView | None:
    if order is None:
        return None
    places = (
        PlaceView(name=place.name, seat=place.seat or state.gm, total=place.total, roll=place.roll)
        for place in order.places
        if not place.out
    )
    return InitiativeView(round=order.round, order=tuple(places))


def _shown(state: State) -> set[int]:
    return {roll.roll for rolls in (state.open, state.results) for roll in rolls}


def _group(state: State, group: Group) -> GroupView:
    rolls: list[OpenRoll | Result] = [roll for roll in state.open if roll.roll in group.rolls]
    rolls = sorted([*rolls, *group.results], key=lambda roll: roll.roll)
    # An amendment can take a published verdict back.
    known = all(result.good is not None for result in group.results)
    terms, counted = rolls[0].terms, group.counted if known else None
    return GroupView(
        first=group.first,
        last=group.last,
        heading=labels.title(terms.label) if group.initiative else _heading(rolls[0]),
        members=tuple(_member(state, roll) for roll in rolls),
        successes=counted.successes if counted else None,
        success=words.passes(counted) if counted and terms.kind == "check" else None,
        text=f"{words.tally(group, counted)}." if counted else None,
    )


def _heading(roll: OpenRoll | Result) -> str:
    terms = roll.terms
    return f"Group {terms.formula or terms.kind}" + (f": {terms.label}" if terms.label else "")


def _member(state: State, roll: OpenRoll | Result) -> MemberView:
    result = roll if isinstance(roll, Result) else None
    if isinstance(roll, OpenRoll):
        text = labels.waiting(state, roll)[0]
    elif roll.total is None:
        text = "Hidden"
    else:
        text = phrases.summed(roll)
    harm = state.damage_of(roll.roll)
    share = None
    if harm and harm.dealt:
        own = [words.share(each) for each in harm.dealt.shares if each.roll == roll.roll]
        share = own[0] if own else f"deals {harm.dealt.total}"
    return MemberView(
        roll=roll.roll,
        seat=roll.seat,
        name=roll.character,
        total=result.total if result else None,
        verdict=labels.title(result.outcome) if result and result.outcome else None,
        good=result.good if result else None,
        text=text,
        share=share,
    )


def _damage(harm: Harm) -> DamageView:
    called, dealt = harm.called, harm.dealt
    return DamageView(
        roll=called.roll,
        of=called.of,
        total=dealt.total if dealt else None,
        shares=dealt.shares if dealt else (),
        tag=labels.title(words.tie(called).removeprefix("the ")),
        text=f"{words.dealt(harm, dealt)}." if dealt else f"Its damage is roll {called.roll}.",
    )
