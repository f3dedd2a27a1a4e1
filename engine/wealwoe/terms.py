"""The values that commands and events share: options, a roll's fields, and its reading."""

from typing import Annotated, Any

from attrs import asdict, evolve, field, frozen

from wealwoe import limits
from wealwoe.field_types import (
    AS_OBJECT,
    NOT_COUNTED,
    Between,
    Count,
    Crit,
    Dialect,
    DialectChange,
    Digest,
    Double,
    Effects,
    Face,
    Faces,
    Given,
    Kind,
    Levels,
    Modifier,
    Name,
    Names,
    Number,
    Prose,
    SystemId,
    Text,
    Values,
    Verdict,
    Why,
)
from wealwoe.frozen import ByValue


@frozen(kw_only=True, eq=False, repr=False)
class Options(ByValue):
    """A table's options. `start` sets them, and `set-options` changes those that it names.

    The first three are on by default, except under `2d10-simple`. The state leaves out `dialect`
    and those after it while they are off.
    """

    degrees: bool | None = None  #: 2d10 rolls have degrees of success.
    extra_dice: bool | None = None  #: In 2d10, advantage adds one d10 and not a pair.
    inspiration: bool | None = None  #: Doubles can give inspiration.
    degree_cap: bool = True  #: A check's degree stays between −2 and 3.
    ones_match: bool = True  #: In Actlite, two 1s can be a matching crit.
    typed_dice: bool = True  #: A command may carry `faces`.
    player_rolls: bool = True  #: Players can `roll` uncalled.
    fumbles: bool = False  #: An attack's degree can fall to −1, a fumble.
    critical_saves: bool = False  #: A save's degree runs from −1 to 2.
    roll_low: bool = False  #: Encounters come on a low d20, not a high one.
    rest_resets_alarm: bool = False  #: A resting turn resets the alarm.
    #: The dice chain: rising die sizes, with 6 among them.
    chain: Faces = (0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 30, 48)
    #: Read formulas as this tool does. Give `set-options` `none` to unset it.
    dialect: Dialect | None = field(default=None, metadata={"since": 2})
    #: Players can mark their own roll `favorable` or `unfavorable`.
    player_circumstances: bool = field(default=False, metadata={"since": 2})
    #: A roll that already succeeds does not wait for inspiration or luck.
    skip_when_winning: bool = field(default=False, metadata={"since": 2})
    #: A hidden roll's outcome is published as it settles.
    auto_verdicts: bool = field(default=False, metadata={"since": 2})
    #: A throw with no witness is marked, and gives a notice in the audit.
    require_witness: bool = field(default=False, metadata={"since": 2})


@frozen(kw_only=True, eq=False, repr=False)
class OptionChanges(ByValue):
    """Some options to set. Each that is left out stays as the table has it."""

    degrees: bool | None = None
    extra_dice: bool | None = None
    inspiration: bool | None = None
    degree_cap: bool | None = None
    ones_match: bool | None = None
    typed_dice: bool | None = None
    player_rolls: bool | None = None
    fumbles: bool | None = None
    critical_saves: bool | None = None
    roll_low: bool | None = None
    rest_resets_alarm: bool | None = None
    chain: Faces | None = None
    dialect: DialectChange | None = field(default=None, metadata={"since": 2})
    player_circumstances: bool | None = field(default=None, metadata={"since": 2})
    skip_when_winning: bool | None = field(default=None, metadata={"since": 2})
    auto_verdicts: bool | None = field(default=None, metadata={"since": 2})
    require_witness: bool | None = field(default=None, metadata={"since": 2})


def changed_options(options: Options, changes: OptionChanges | None) -> Options:
    given = asdict(changes, recurse=False) if changes else {}
    given = {name: value for name, value in given.items() if value is not None}
    if given.get("dialect") == "none":
        given["dialect"] = None
    return evolve(options, **given)


def option_differences(old: Options, new: Options) -> dict[str, Any]:
    """The options that differ, with their new values."""
    return {k: value for k, value in asdict(new, recurse=False).items() if value != getattr(old, k)}


@frozen(kw_only=True, eq=False, repr=False)
class Terms(ByValue):
    """A roll's fields. In events, those at their default are left out."""

    system: SystemId | None = None  #: By default the table's.
    as_: Name | None = None  #: The character who rolls.
    dc: Modifier | None = None
    modifier: Modifier = 0
    kind: Kind = "check"
    label: Text = ""
    favorable: bool = False  #: GM only, unless `player_circumstances` is on.
    unfavorable: bool = False  #: As `favorable`.
    helpers: Names = ()  #: GM only: the seats that aid the roll.
    advantage: Levels = 0
    disadvantage: Levels = 0
    formula: Prose | None = None  #: The dice of a `plain` roll.
    td: Face | None = None  #: The sides of the target die.
    target: Name | None = None  #: GM only: the seat that the roll is against.
    #: GM only: seat → a feature that is a ground to add.
    features: Annotated[tuple[tuple[Name, Name], ...], Between(0, limits.SEATS), AS_OBJECT] = ()
    luck: Levels = 0  #: The luck points that the roller can spend.
    halfling: bool = False  #: A low double can be thrown again.
    evasion: bool = False  #: With `critical_saves`, a save gains a degree.
    effects: Effects = ()  #: What each Actlite crit does.
    hidden: bool = False  #: GM only: only the GM sees the dice.
    hidden_dc: Modifier | None = None  #: GM only: a DC that only the GM sees.
    dc_seal: Digest | None = None  #: What the table records in place of `hidden_dc`.
    values: Values = field(default=(), metadata={"since": 2})  #: An outside system's own fields.
    #: Asks for an older version of an outside system.
    version: Number | None = field(default=None, metadata={"since": 2})
    bonus: Prose | None = field(default=None, metadata={"since": 2})  #: Bonus dice, as a formula.
    #: The name of a character's saved roll.
    use: Name | None = field(default=None, metadata={"since": 2})
    damage: Prose | None = field(default=None, metadata={"since": 2})  #: The formula of its damage.
    #: Takes the place of the table's option.
    degrees: bool | None = field(default=None, metadata={"since": 2})
    # Not compared, so that a command which states a default still equals one which does not.
    #: The fields that are meant though they are at their default, such as a modifier of 0. JSON
    #: needs none: there a field is given if it is present.
    given: Given = field(default=(), eq=False, metadata={"since": 2})

    def value(self, name: str) -> Any:
        """One of the fields that an outside system declares."""
        return dict(self.values)[name]


def with_bonus(terms: Terms, total: int) -> Terms:
    """A bonus, once its total is known, is read as part of the modifier."""
    return evolve(terms, modifier=terms.modifier + total, bonus=None)


@frozen(kw_only=True, eq=False, repr=False)
class Contestant(Terms):
    """One side of a contest: a seat and its roll's fields."""

    seat: Name


Several = Annotated[int, Between(1, limits.GROUP)]


@frozen(kw_only=True, eq=False, repr=False)
class Entrant(ByValue):
    """One who rolls initiative, or `count` of a kind. What is left out is their character's."""

    name: Name
    modifier: Modifier | None = None
    formula: Prose | None = None
    count: Several | None = None


@frozen(kw_only=True, eq=False, repr=False)
class Reading(ByValue):
    """What a roll's faces come to. A hidden roll's is empty until it is revealed."""

    kept: Faces = ()
    total: int | None = None
    degree: int | None = None
    outcome: Verdict | None = None
    double: Double | None = None
    target: Face | None = None
    crits: tuple[Crit, ...] = ()
    effects: tuple[Prose, ...] = ()
    crit_damage: Count = 0
    words: Text = field(default="", metadata={"since": 2})


@frozen(kw_only=True, eq=False, repr=False)
class WorkedDie(ByValue):
    """One face of a formula: `why` it counts or not, and the `value` that it stands for."""

    sides: Face
    face: Face
    value: int
    why: Why = "kept"
    exploded: bool = False

    @property
    def counts(self) -> bool:
        return self.why not in NOT_COUNTED


@frozen(kw_only=True, eq=False, repr=False)
class ImportedDie(ByValue):
    """A die from another tool's log. `value` is what it counts for, if that is not its face."""

    face: int
    sides: Count | None = None
    kept: bool = True
    value: int | None = None


@frozen(kw_only=True, eq=False, repr=False)
class ImportedRoll(ByValue):
    """A roll from another tool's log.

    `modifier` is the constant part of a total that is a plain sum, and None for any other total.
    `when` is in milliseconds since 1970. `faults` are the checks that the importer saw fail.
    """

    who: Text
    source: Name
    total: int | None = None
    dice: Annotated[tuple[ImportedDie, ...], Between(0, limits.DICE)] = ()
    modifier: int | None = None
    formula: Text = ""
    label: Text = ""
    when: Count | None = None
    faults: Annotated[tuple[Prose, ...], Between(0, 100)] = ()

    @property
    def sum(self) -> int | None:
        """What the kept dice and the modifier come to, if that can be said."""
        if self.modifier is None:
            return None
        return self.modifier + sum(
            die.face if die.value is None else die.value for die in self.dice if die.kept
        )
