"""A game as it finally stands: its rolls after every amendment, reveal and undo."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from attrs import evolve, frozen

from wealwoe import commands as c
from wealwoe import events as e
from wealwoe.errors import DamagedLog, Refused
from wealwoe.history.ledger import LASTING, Ledger
from wealwoe.history.stretch import WHOLE, Stretch
from wealwoe.log.records import Record
from wealwoe.log.replay import states
from wealwoe.notation.rolling import roll_faces
from wealwoe.notation.tree import signs_in
from wealwoe.reducer import apply
from wealwoe.state import OpenRoll, Result, State
from wealwoe.systems.dice_chain import check_die
from wealwoe.systems.plain import formula_of
from wealwoe.systems.two_d10 import D10
from wealwoe.terms import ImportedRoll
from wealwoe_adapters.bridges import moments
from wealwoe_adapters.bridges.found import Die, Roll, counting, kept_sum

SOURCE = "wealwoe"

# What these say stays true when the commands around them are undone.
_LASTING = (c.Start, c.Join, c.Away, c.Back, c.Note, c.Undo)


@frozen(kw_only=True)
class Played:
    """A settled or imported roll, with what only our own logs know of it."""

    roll: Roll
    number: int | None = None
    seat: str = ""
    system: str = ""
    dc: int | None = None
    outcome: str = ""
    words: str = ""
    """An outside system's own, which stand for the outcome."""
    remarks: tuple[str, ...] = ()

    @property
    def constant(self) -> float:
        """What to write after the dice. For a total that is no plain sum, it is the difference."""
        roll = self.roll
        if roll.modifier is not None:
            return roll.modifier
        return 0 if roll.total is None else roll.total - kept_sum(roll.dice)

    @property
    def reading(self) -> str:
        against = "" if self.dc is None else f"against DC {self.dc}"
        outcome = f"{self.words or self.outcome.replace('-', ' ')} {against}".strip()
        return ", ".join(filter(None, (outcome, *self.remarks)))


Entry = Played | str
Teller = Callable[[e.Event, State], str | None]


def rolls(records: Iterable[Record], stretch: Stretch = WHOLE) -> Iterator[Played]:
    return (entry for entry in entries(records, None, stretch) if isinstance(entry, Played))


def entries(
    records: Iterable[Record], tell: Teller | None = None, stretch: Stretch = WHOLE
) -> Iterator[Entry]:
    """Rolls, and the sentences that `tell` gives for events, in the order of play.

    A roll belongs to the stretch in which it settled, however much later it is revealed.
    """
    held: Ledger[Entry] = Ledger()
    hidden: set[Hashable] = set()  # the stretch's rolls that had no total when they settled
    for state, record, after in states(records):
        made = LASTING if isinstance(record.command, _LASTING) else record.seq
        within = stretch.holds(record)
        for at, event in enumerate(record.events):
            if isinstance(event, e.CommandUndone):
                held.undo(event.record)
            elif isinstance(event, e.RollSettled) and event.total is None:
                (hidden.add if within else hidden.discard)(event.roll)
            elif isinstance(event, e.RollSettled | e.RollReread) and event.total is not None:
                first = held.get(event.roll)
                ours = first or event.roll in hidden or (within and type(event) is e.RollSettled)
                if ours and (roll := state.open_roll(event.roll) or state.result(event.roll)):
                    held.put(event.roll, record.seq, played_of(roll, event, record, state, first))
            elif isinstance(event, e.RollImported) and within:
                held.put(
                    (record.seq, at), LASTING, Played(roll=from_log(event.imported, record.seq))
                )
            if tell and within and (sentence := tell(event, state)):
                held.put((record.seq, -1 - at), made, sentence)
            if at + 1 < len(record.events):
                state = apply(state, event)
        for key, entry in held.release(after):
            hidden.discard(key)
            if entry:
                yield entry
    yield from (entry for _, entry in held.rest() if entry)


def _formula_dice(
    roll: OpenRoll | Result, faces: Sequence[int], record: Record, state: State
) -> tuple[list[Die], bool]:
    """The dice of a roll's formula or bonus, and whether it only adds them to a constant."""
    try:
        formula = formula_of(
            roll.terms, roll.options if isinstance(roll, Result) else state.options
        )
        shown = roll_faces(formula, faces).dice if formula else ()
    except Refused as error:
        raise DamagedLog(record.seq, "its roll has a formula that cannot be read") from error
    signs = signs_in(formula.root) if formula else None
    dice = [
        counting(
            Die(die.face, die.sides, die.counts), die.value * (signs[die.term] if signs else 1)
        )
        for die in shown
    ]
    return dice, signs is not None


def played_of(
    roll: OpenRoll | Result,
    read: e.RollSettled | e.RollReread | Result,
    record: Record,
    state: State,
    first: Entry | None = None,
) -> Played:
    """A roll as it is `read`. It keeps the time and place of its `first` reading."""
    terms = roll.terms
    sizes = [(sides, throw.purpose) for throw in roll.throws for sides in throw.sides]
    counted = set(read.counted)
    dice = [
        Die(face, sides, at in counted, thrown=purpose != "portent")
        for at, (face, (sides, purpose)) in enumerate(zip(roll.dice, sizes, strict=False))
    ]
    remarks = [f"a {read.double} double"] if read.double else []
    is_sum = True
    if terms.formula is not None:
        dice, is_sum = _formula_dice(roll, roll.dice, record, state)
    elif read.target is not None:
        # Only one of the two dice is kept, and the other is the target.
        check = check_die(terms.modifier, state.options.chain)
        place = int(dice[-1].sides == check)  # of two dice of one size, the target is first
        dice = [evolve(die, kept=at == place) for at, die in enumerate(dice)]
        remarks.append(f"the target die showed {read.target}")
    elif not counted and state.system(roll).pools:
        dice += [Die(face, D10, thrown=False) for face in read.kept]
        remarks = ["a double 10 for the ten dice"]
    if terms.bonus and roll.worked:
        bonus, is_sum = _formula_dice(roll, [die.face for die in roll.worked.dice], record, state)
        dice += bonus
    if not is_sum:
        remarks.append(f"by {terms.formula or terms.bonus}")
    remarks += [*(f"{crit.replace('-', ' ')} crit" for crit in read.crits), *read.effects]
    total = read.total or 0
    same = first.roll if isinstance(first, Played) else None
    return Played(
        roll=Roll(
            place=same.place if same else f"record {record.seq}",
            source=SOURCE,
            who=terms.as_ or roll.seat,
            when=same.when if same else moments.from_ms(record.time),
            label=terms.label,
            formula=terms.formula or "",
            dice=tuple(dice),
            total=total,
            modifier=total - kept_sum(dice) if is_sum else None,
        ),
        number=roll.roll,
        seat=roll.seat,
        system=terms.system or "",
        dc=terms.dc,
        outcome=read.outcome or "",
        words=read.words,
        remarks=tuple(remarks),
    )


def from_log(imported: ImportedRoll, seq: int) -> Roll:
    return Roll(
        place=f"record {seq}",
        source=imported.source,
        who=imported.who,
        when=moments.from_ms(imported.when),
        label=imported.label,
        formula=imported.formula,
        dice=tuple(Die(die.face, die.sides, die.kept, die.value) for die in imported.dice),
        total=imported.total,
        modifier=imported.modifier,
        faults=imported.faults,
    )
