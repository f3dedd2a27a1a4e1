"""One roll's whole story, as a projection of the log: however old, undone or amended it is."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve, frozen

from wealwoe import events as e
from wealwoe.auditing.remarks import Remark
from wealwoe.errors import Refused
from wealwoe.field_types import Purpose
from wealwoe.log.json_form import Json
from wealwoe.log.records import Record
from wealwoe.log.replay import states
from wealwoe.narration import narrate, phrases
from wealwoe.play.step import which_rolls
from wealwoe.reducer import CHANGES, begin
from wealwoe.reducer.changes import new_reading
from wealwoe.state import GameDraft, OpenRoll, Result, State
from wealwoe.systems.two_d10 import PAIR
from wealwoe.systems.wording import face_note
from wealwoe.terms import Terms
from wealwoe.views import to_json
from wealwoe.views.rolls import open_view, result_view
from wealwoe.views.story import Die, Moment, Pools, RollReply, Status

__all__ = ["Die", "Moment", "Pools", "Story", "answer_roll", "roll_story"]

_CONTEST = (e.ContestOpened, e.ContestDecided, e.ContestDropped)
_DISPUTE = (e.ObjectionRaised, e.ObjectionAnswered)


@frozen(kw_only=True)
class Story:
    """`declared` is the roll as it was called, and `latest` as it last stood.

    `moments` tell all that happened, and `dice` hold what no undo took back. `sum` says what the
    roll came to, once that is public. `state` is the table after the last moment.
    """

    roll: int
    status: Status
    declared: e.RollCalled
    latest: OpenRoll | Result
    moments: tuple[Moment, ...]
    dice: tuple[Die, ...]
    pools_before: Pools
    pools_after: Pools
    sum: str | None
    state: State

    @property
    def terms(self) -> Terms:
        return self.latest.terms

    @property
    def result(self) -> Result | None:
        latest = self.latest
        return latest if self.status == "settled" and isinstance(latest, Result) else None

    @property
    def last_seq(self) -> int:
        """The last record that bears on the roll itself, and not only on a dispute over it."""
        return _last_played(self.moments).seq

    def concerns(self, notice: Remark) -> bool:
        """Whether someone who doubts this roll should read an audit's notice."""
        if notice.code in ("unnoted-nonce", "notes-elsewhere", "older-notes"):
            return not {die.seq for die in self.dice}.isdisjoint(notice.records)
        # The notes that were left out may be all that spoke against this roll.
        return self.roll in notice.rolls or self.retries(notice) or notice.code == "other-table"

    def retries(self, notice: Remark) -> bool:
        """A roll that is thrown again after an undo or a cancel comes under the next number."""
        earlier = notice.code in ("undo", "cancel") and notice.seq < self.moments[0].seq
        return earlier and self.roll - 1 in notice.rolls

    def reply(self) -> RollReply:
        result, latest = self.result, self.latest
        waiting = latest if self.status == "open" and isinstance(latest, OpenRoll) else None
        return RollReply(
            roll=self.roll,
            status=self.status,
            seat=self.declared.seat,
            declared_by=self.declared.by,
            declared=self.declared.terms,
            terms=self.terms,
            dice=self.dice,
            pools_before=self.pools_before,
            pools_after=self.pools_after,
            open=open_view(self.state, waiting) if waiting else None,
            result=result_view(self.state, result) if result else None,
            sum=self.sum,
            lines=tuple(
                moment.text + (f" (Undone in record {moment.undone_by}.)" * bool(moment.undone_by))
                for moment in self.moments
                if moment.text
            ),
            moments=self.moments,
        )

    def to_json(self) -> Json:
        return {key: value for key, value in to_json(self.reply()).items() if key != "ok"}


def roll_story(records: Iterable[Record], number: int) -> Story:
    """The story of a roll, from a log's records."""
    teller, state, in_reach = _Teller(number), State(), True
    for before, record, state in states(records):
        # Once nothing can change a roll, it can still be disputed.
        if state.next_roll > number and (in_reach or isinstance(record.events[0], _DISPUTE)):
            teller.take(before, record, state)
            in_reach = any(_holds(game, number) for game in (state, *reversed(state.earlier)))
    if teller.latest is None:
        raise Refused("no-such-roll", f"This log has no roll {number}. {which_rolls(state)}")
    return teller.story(teller.latest)


def answer_roll(records: Iterable[Record], number: int) -> Json:
    """The reply to the `roll` question."""
    return roll_story(records, number).to_json()


class _Teller:
    def __init__(self, number: int) -> None:
        self._number = number
        self._moments: list[Moment] = []
        self._before = _pools(State())
        self._state = State()
        self.latest: OpenRoll | Result | None = None

    def take(self, before: State, record: Record, after: State) -> None:
        told = len(self._moments)
        draft, bought = begin(before, record.command), False
        for event in record.events:
            ours = self._bears_on(event, draft) or (bought and type(event) is e.PoolsReset)
            text = narrate(event, draft) if ours else None
            if ours and not self._moments:
                self._before = _pools(draft)
            CHANGES[type(event)](draft, event)
            if not ours:
                continue
            bought = bought or type(event) is e.DoubleTenTaken
            self._note(record, event, draft)
            self._moments.append(
                Moment(
                    seq=record.seq,
                    time=record.time,
                    event=event,
                    text=text,
                    pools=_pools(draft),
                    undone_by=None,
                )
            )
        if len(self._moments) > told and not isinstance(self._moments[-1].event, _DISPUTE):
            self._state = after

    def _bears_on(self, event: e.Event, state: State) -> bool:
        number, roll = self._number, state.open_roll(self._number)
        if isinstance(event, _CONTEST):
            return number in (event.first, event.second)
        if isinstance(event, e.GroupOpened | e.GroupCounted):
            return event.first <= number <= event.last
        if isinstance(event, e.DamageCalled | e.DamageDealt):
            return number == event.roll or number in event.of
        if isinstance(event, e.InitiativeRolled):
            return any(place.roll == number for place in event.places)
        if isinstance(event, e.VoteCast | e.VoteEnded):
            return state.proposal is not None and state.proposal.roll == number
        if isinstance(event, e.SeatLeft | e.SeatVacated):
            return roll is not None and event.seat in roll.waiting_on
        if isinstance(event, e.CommandUndone):
            return any(_taken_back(moment, event) for moment in self._moments)
        return getattr(event, "roll", None) == number

    def _note(self, record: Record, event: e.Event, state: State) -> None:
        if isinstance(event, e.CommandUndone):
            self._moments = [
                evolve(moment, undone_by=record.seq) if _taken_back(moment, event) else moment
                for moment in self._moments
            ]
        if found := state.held_roll(self._number):
            self.latest = found
        elif isinstance(event, e.RollReread) and isinstance(self.latest, Result):
            # An old roll leaves the state as soon as its last secret is revealed.
            self.latest = evolve(self.latest, **new_reading(event))

    def story(self, latest: OpenRoll | Result) -> Story:
        called = self._moments[0].event
        if not isinstance(called, e.RollCalled):
            raise Refused("no-such-roll", f"This log never calls roll {self._number}. Audit it.")
        standing = [moment for moment in self._moments if moment.undone_by is None]
        ends = [m for m in standing if isinstance(m.event, e.RollSettled | e.RollCancelled)]
        status: Status = "undone" if self._moments[0].undone_by else "open"
        last, summed = _last_played(self._moments), None
        if ends:
            status = "settled" if isinstance(ends[0].event, e.RollSettled) else "cancelled"
            last = [moment for moment in standing if moment.seq == ends[0].seq][-1]
        result = latest if status == "settled" and isinstance(latest, Result) else None
        if result and result.total is not None:
            summed = phrases.summed(result)
        return Story(
            roll=self._number,
            status=status,
            declared=called,
            latest=latest,
            moments=tuple(self._moments),
            dice=_dice(standing, result),
            pools_before=self._before,
            pools_after=last.pools,
            sum=summed,
            state=self._state,
        )


def _dice(moments: list[Moment], result: Result | None) -> tuple[Die, ...]:
    """The roll's own dice, and then those of its bonus."""
    dice: list[Die] = []
    bonus: list[Die] = []
    added: e.DieAdded | None = None
    witnessed: e.ThrowWitnessed | None = None
    for moment in moments:
        match event := moment.event:
            case e.DieAdded():
                added = event
            case e.ThrowWitnessed():
                witnessed = event
            case e.DiceThrown() | e.DiceSealed() | e.PortentUsed():
                for die in _landed(moment.seq, event):
                    if added and die.purpose == "pool":
                        die = evolve(
                            die, pool=added.pool, ground=added.ground, feature=added.feature
                        )
                    if witnessed:
                        die = evolve(die, witness=witnessed.by, throw=witnessed.throw)
                    dice.append(die)
                witnessed = None
            case e.DiceRevealed():
                shown = zip(dice, event.faces, strict=False)
                dice = [evolve(die, face=face, grade=event.grade) for die, face in shown]
            case e.DiceContinued() if dice:
                more = zip(event.sides, event.faces, strict=False)
                dice += [evolve(dice[-1], sides=sides, face=face) for sides, face in more]
            case e.FormulaWorked():
                own = max(0, len(dice) - len(event.dice))
                dice[own:] = [
                    evolve(die, note=face_note(face) or None, counted=face.counts)
                    for die, face in zip(dice[own:], event.dice, strict=False)
                ]
                if event.bonus:
                    dice, bonus = dice[:own], [evolve(die, bonus=True) for die in dice[own:]]
            case e.DieDiscarded() if event.die < len(dice):
                dice[event.die] = evolve(dice[event.die], discarded_by=event.for_ or event.by)
            case e.RollRerolled():
                dice = [evolve(die, discarded_by=event.by) for die in dice]
    counted = result.counted if result else ()
    return (*(evolve(die, counted=at in counted) for at, die in enumerate(dice)), *bonus)


def _landed(seq: int, event: e.DiceThrown | e.DiceSealed | e.PortentUsed) -> Iterator[Die]:
    faces: Iterable[int | None]
    purpose: Purpose
    sides: tuple[int, ...]
    if isinstance(event, e.PortentUsed):
        seat, purpose, sides, faces = event.by, "portent", PAIR, event.pair
    elif isinstance(event, e.DiceSealed):
        seat, purpose, sides = event.for_ or event.by, "base", event.sides
        faces = [None] * len(sides)
    else:
        seat, purpose, sides = event.for_ or event.by, event.purpose, event.sides
        faces = event.faces
    for n, face in zip(sides, faces, strict=False):
        yield Die(
            seq=seq,
            seat=seat,
            sides=n,
            face=face,
            purpose=purpose,
            grade=event.grade,
            witness=None,
            throw=None,
            pool=None,
            ground=None,
            feature=None,
            discarded_by=None,
        )


def _taken_back(moment: Moment, undo: e.CommandUndone) -> bool:
    # An undo is never undone, and it leaves the seats and what was said as they are.
    stays = isinstance(moment.event, (e.CommandUndone, e.SeatLeft, e.SeatVacated, *_DISPUTE))
    return moment.seq >= undo.record and moment.undone_by is None and not stays


def _last_played(moments: Sequence[Moment]) -> Moment:
    return next(m for m in reversed(moments) if not isinstance(m.event, _DISPUTE))


def _holds(game: GameDraft, number: int) -> bool:
    held = game.held_rolls() | {stray.roll for stray in game.strays}
    linked = (link.rolls for links in (game.groups, game.damage) for link in links)
    return number in held or any(number in rolls and held.intersection(rolls) for rolls in linked)


def _pools(state: State) -> Pools:
    return Pools(weal=state.weal, woe=state.woe)
