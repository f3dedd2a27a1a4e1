"""A system as a table plays it: the public interface, and its ties to the table's own mechanisms.

Ours are written on this. An outside one is wrapped in one, and has none of the ties.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from attrs import frozen

from wealwoe.errors import Refused
from wealwoe.field_types import Crit, Side, Tie
from wealwoe.systems import wording
from wealwoe.systems.common import pick
from wealwoe.systems.system import Faces, Indexes, System
from wealwoe.terms import Options, Reading, Terms

Limit = tuple[int, str, int]
"""The most that odds are worked out for, of what, and how many a roll has."""


@frozen(kw_only=True)
class Preset:
    """Another name to start a table by, with its own defaults for the options."""

    title: str
    about: str
    off: tuple[str, ...]


class TableSystem(System):
    installed = True
    """False for one that a log names and this table lacks."""

    presets: Mapping[str, Preset] = {}
    aliases: tuple[str, ...] = ()
    """Other words for it in a typed line."""

    dc_label = "DC"

    attempts = True
    """False if its rolls only add dice up. No table is started with such a system."""

    pools = False
    """Whether its rolls take Weal and Woe dice, balance the pools and feel a shift."""

    doubles = False
    """Whether it reads a pair of d10s, which can give inspiration or be a portent."""

    target_dice = False
    """Whether the difficulty is itself a die, whose face is a reading's `target`."""

    summed = (1, 20)
    """How many dice make a total, and their size."""

    crits: tuple[Crit, ...] = ()
    """The crits that its readings can have."""

    usual: Mapping[str, tuple[int, int]] = {"dc": (10, 17), "modifier": (0, 5)}
    """The range of each number in a simulated game."""

    def completed(self, terms: Terms) -> Terms:
        """A new roll's terms as the log keeps them."""
        if terms.values or terms.version:
            raise self.unused("values" if terms.values else "version")
        return terms

    def unused(self, field: str) -> Refused:
        return Refused(
            "not-allowed",
            f"A {self.id} roll does not use `{field}`. Leave it out, or name another system.",
        )

    def check_amendment(self, old: Terms, new: Terms, options: Options, *, thrown: bool) -> None:
        """Refuse a correction that this system cannot take."""

    def default_tie(self, first: Side, second: Side) -> Tie:
        return "first"

    def by_degrees(self, terms: Terms, options: Options) -> bool:
        """Whether a check's degree says more than that it succeeds or fails."""
        return False

    def shifted(self, shift: int) -> Self:
        """The system as it reads, scores and words under a shift for the roller's side."""
        return self

    def edge(self, terms: Terms) -> int:
        """Net advantage, which is below zero for disadvantage."""
        return 0

    def extra(self, options: Options) -> Faces:
        """What inspiration or a luck point throws."""
        return ()

    def keepable_at(self, terms: Terms, options: Options, dice: Faces, edge: int) -> list[Indexes]:
        """`keepable`, once inspiration or a reroll may have changed the net advantage."""
        return self.keepable(terms, options, dice)

    def faces_read(self, dice: Faces, counted: Indexes) -> Faces:
        """What `read` is given."""
        return pick(dice, counted)

    def needing(self, terms: Terms, score: int) -> Terms:
        """The terms to choose dice by, in a contest that is known to take `score` to win."""
        return terms

    def worth(self, terms: Terms, options: Options, faces: Faces) -> tuple[int, ...]:
        """Orders the sets that could be kept: by degree, then by sum."""
        read = self.read(terms, options, faces)
        return (
            self.score(terms, options, read) if read.degree is None else read.degree,
            sum(faces),
        )

    def best(self, terms: Terms, options: Options, dice: Faces, sets: Sequence[Indexes]) -> Indexes:
        """The set that is worth most; of equals, the earliest."""
        if len(sets) == 1:
            return sets[0]
        return max(sets, key=lambda kept: self.worth(terms, options, pick(dice, kept)))

    def recorded(self, terms: Terms, options: Options, read: Reading) -> Reading:
        """A reading as the log keeps it. Ours are worded when they are told."""
        return read

    def as_a_hit(self, terms: Terms, options: Options, read: Reading) -> Reading:
        """An attack with no known DC, with the crit that it has if it hits."""
        return read

    def as_plain_dice(self, terms: Terms, options: Options) -> str:
        """A formula for a roll whose total is all that matters, as for initiative."""
        (number, sides), edge = self.summed, self.edge(terms)
        dice = f"{number + abs(edge)}d{sides}"
        dice += f"k{'h' if edge > 0 else 'l'}{number}" if edge else ""
        return f"{dice}{terms.modifier:+}" if terms.modifier else dice

    def odds_limits(self, terms: Terms, options: Options) -> Iterator[Limit]:
        return iter(())

    def attempt(self, terms: Terms, options: Options, *, named: bool) -> str:
        """What a roll is: `a check “climb” at +3 against DC 13, with advantage`."""
        rules = [f"by {self.title} rules"] if named else []
        return ", ".join([wording.deed(terms), *rules, *self.conditions(terms, options)])

    def conditions(self, terms: Terms, options: Options) -> Iterator[str]:
        return wording.conditions(terms)

    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        return wording.arithmetic(read, terms) + wording.verdict(read)


def resized() -> Refused:
    return Refused(
        "not-allowed", "That would change the size of dice already thrown. `undo` the roll."
    )
