"""Raw faces, from one of our logs or from any file that can be imported."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from attrs import Factory, define, evolve

from wealwoe import events as e
from wealwoe.events.trust import whole_throws
from wealwoe.history.stretch import WHOLE, Stretch
from wealwoe.log.records import Record
from wealwoe.log.replay import states
from wealwoe_adapters.bridges import foundry, games, logs, moments, read_file
from wealwoe_adapters.bridges.choices import Choices
from wealwoe_adapters.bridges.found import NO_ROLL, Found, Note, Roll
from wealwoe_adapters.bridges.sheets import SPREADSHEET, TALLY
from wealwoe_adapters.bridges.where import LEFT_OUT, Where
from wealwoe_adapters.fairness import statistics
from wealwoe_adapters.fairness.judging import Faces, Origin, Report, Untestable, judge

_NO_SIZE = "Dice of unknown size are left out."
_HIDDEN = "Hidden rolls that have not been revealed are left out."
_UNDATED = "Rolls with no date are left out."
_IN_UTC = "The file's times name no time zone, so they are read as UTC: pick them with --zone UTC."
_BESIDE_THE_POINT = (moments.NO_ZONE, moments.NO_DATE, foundry.PRIVATE, NO_ROLL)
_MOST_STRAYS = 0.1
"""The share of faces outside a die at which its size is more likely wrong than they are."""


def examine_file(
    path: Path,
    *,
    sides: int | None = None,
    where: Sequence[str] = (),
    columns: Sequence[str] = (),
    sheets: Sequence[str] = (),
    stretch: Stretch = WHOLE,
) -> Report:
    """Test the dice of a log in either form, or of a file that `import` reads.

    `sides` picks the dice of that size, and is the size of dice that have none.
    """
    statistics.insist_on_libraries()
    if logs.is_log(path):
        Choices(sides, Where(), columns, sheets).refuse_columns()
        warnings: list[str] = []
        records = logs.whole_log(path, warnings.append)
        report = examine(records, sides=sides, where=where, stretch=stretch)
        return evolve(report, notes={**report.notes, **dict.fromkeys(warnings, 1)})
    found = read_file(path, sides=sides, where=where, columns=columns, sheets=sheets)
    return examine_found(found if stretch == WHOLE else _during(stretch, found), sides=sides)


def _during(stretch: Stretch, found: Iterable[Found]) -> Iterator[Found]:
    for item in found:
        if isinstance(item, Roll) and item.when.ms is None:
            yield Note(item.place, _UNDATED)
        elif isinstance(item, Note) and item.text == moments.NO_ZONE:
            yield Note(item.place, _IN_UTC)
        elif not isinstance(item, Roll) or stretch.during(item.when.ms or 0):
            yield item


def examine(
    records: Iterable[Record],
    *,
    sides: int | None = None,
    where: Sequence[str] = (),
    stretch: Stretch = WHOLE,
) -> Report:
    """Test every throw of a game, whether its die was kept, discarded, cancelled or undone."""
    counter, wanted = _Counter(Faces(), sides), Where(where)
    sealed: set[bytes] = set()
    revealed: set[bytes] = set()
    hidden: set[int] = set()  # hidden dice count where they were thrown, whenever they are revealed
    for before, record, after in states(records):
        within = stretch.holds(record)
        for event in whole_throws(record.events):
            if isinstance(event, e.StrayRevealed | e.ClockRevealed):
                if event.seal in sealed and event.salt not in revealed:
                    revealed.add(event.salt)
                    _count_unplayed(counter, wanted, event)
            elif not (event.roll in hidden if isinstance(event, e.DiceRevealed) else within):
                if isinstance(event, e.DiceSealed):
                    hidden.discard(event.roll)  # thrown again, after an undo
            elif isinstance(event, e.DiceSealed):
                sealed.add(event.seal)
                hidden.add(event.roll)
            elif isinstance(event, e.ClockSealed) and event.throws:
                sealed.add(event.seal)
            elif isinstance(event, e.RollImported):
                roll = games.from_log(event.imported, record.seq)
                if counter.picks(wanted, roll.who, roll.label, event.grade):
                    counter.add_roll(roll)
            elif isinstance(event, e.DiceThrown | e.DiceRevealed):
                if isinstance(event, e.DiceThrown):
                    who = event.for_ or event.by
                elif event.salt in revealed:
                    continue  # revealed again after an undo
                else:
                    who = event.seat
                    revealed.add(event.salt)
                if wanted:
                    number = event.roll
                    its = after.open_roll(number) or after.result(number) or before.result(number)
                    if not counter.picks(wanted, who, its.terms.label if its else "", event.grade):
                        continue
                counter.add_throw(who, event.grade, event.sides, event.faces)
    wanted.insist()
    if len(sealed) > len(revealed):
        counter.faces.notes[_HIDDEN] = len(sealed) - len(revealed)
    return counter.report()


def _count_unplayed(
    counter: "_Counter", wanted: Where, event: e.StrayRevealed | e.ClockRevealed
) -> None:
    """Hidden dice that belong to no roll in play."""
    dice = event if isinstance(event, e.StrayRevealed) else event.secret
    who = event.seat if isinstance(event, e.StrayRevealed) else event.secret.command.by
    if dice.grade and counter.picks(wanted, who, "", dice.grade):
        counter.add_throw(who, dice.grade, dice.sides, dice.faces)


def examine_found(found: Iterable[Found], *, sides: int | None = None) -> Report:
    """Test the dice that an importer found."""
    counter = _Counter(Faces(), sides)
    for item in found:
        if isinstance(item, Roll):
            counter.add_roll(item)
        elif not isinstance(item, Note):
            counter.faces.notes["Skipped on import; `wealwoe import` says where and why."] += 1
        elif item.text not in _BESIDE_THE_POINT:
            counter.faces.notes[item.text] += 1
    return counter.report()


@define
class _Counter:
    faces: Faces
    sides: int | None
    sized: int = 0
    strays: int = 0
    highest: int = 0
    spellings: dict[str, str] = Factory(dict)

    def picks(self, wanted: Where, who: str, label: str, grade: str) -> bool:
        picked = not wanted or wanted.picks({"who": who, "label": label, "grade": grade})
        if not picked:
            self.faces.notes[LEFT_OUT] += 1
        return picked

    def add_roll(self, roll: Roll) -> None:
        is_noted = roll.source in (SPREADSHEET, TALLY)
        who = self.spellings.setdefault(roll.who.casefold(), roll.who) if is_noted else roll.who
        if who != roll.who:
            self.faces.notes["Names that differ only in letter case are one person."] += 1
        if roll.faults:
            self.faces.notes["Rolls that failed a check on import are counted too."] += 1
        for die in roll.dice:
            size = self.sides if die.sides is None and is_noted else die.sides
            if not die.thrown:
                self.faces.notes["Faces that a rule set are left out."] += 1
            elif size is None:
                self.faces.notes[_NO_SIZE] += 1
                self.highest = max(self.highest, die.face)
            else:
                self._add(who, size, "imported", die.face)

    def add_throw(self, who: str, grade: str, sides: Sequence[int], faces: Sequence[int]) -> None:
        for size, face in zip(sides, faces, strict=False):
            self._add(who, size, "typed" if grade == "typed" else "engine", face)

    def _add(self, who: str, size: int, origin: Origin, face: int) -> None:
        if self.sides not in (None, size):
            self.faces.notes[f"Dice other than d{self.sides} are left out."] += 1
            return
        self.sized += 1
        if face > size:
            self.strays += 1
            self.highest = max(self.highest, face)
        self.faces.add(who, size, origin, face)

    def report(self) -> Report:
        if not self.sized and self.faces.notes[_NO_SIZE] and self.sides is None:
            raise Untestable(
                "This file does not give the die's size. Give it with --sides N "
                f"(the highest face is {self.highest}). If it mixes dice, pick the rows of one "
                "with --where COLUMN=VALUE."
            )
        if self.sides and self.strays > max(1, self.sized * _MOST_STRAYS):
            raise Untestable(
                f"{self.strays:,} of {self.sized:,} faces do not fit a d{self.sides} (the highest "
                f"is {self.highest}). Check --sides, or pick rows with --where COLUMN=VALUE."
            )
        return judge(self.faces)
