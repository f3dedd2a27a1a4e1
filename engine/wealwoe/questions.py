"""What anyone can ask a table. A question appends nothing."""

from typing import Annotated

from attrs import frozen

from wealwoe import limits
from wealwoe.commands import Command
from wealwoe.field_types import Between, Count, Meta, Name, Names, Number, Pool, Side, Text, Tie
from wealwoe.terms import OptionChanges, Terms

Adds = Annotated[tuple[Pool, ...], Between(0, 100)]
Typed = Annotated[str, Between(0, limits.LINE)]


@frozen(kw_only=True)
class AskState:
    """The state. The GM also sees the secrets."""

    by: Name | None = None


@frozen(kw_only=True)
class AskRecords:
    """The records after `after`, in the JSON Lines form."""

    by: Name | None = None
    after: Count = 0
    limit: Annotated[int, Between(0, limits.RECORDS_PER_REPLY)] = limits.RECORDS_PER_REPLY


@frozen(kw_only=True)
class AskRoll:
    """One roll's whole story, however old."""

    roll: Number
    by: Name | None = None


@frozen(kw_only=True)
class AskEvenings:
    """The evenings. With times, in milliseconds since 1970, only their records between those."""

    by: Name | None = None
    since: Count | None = None
    until: Count | None = None


@frozen(kw_only=True)
class AskRolls:
    """The latest rolls that fit, each as it ended, among records `first` to `last`."""

    by: Name | None = None
    seats: Names = ()
    characters: Names = ()
    label: Text = ""
    outcomes: Names = ()
    first: Number = 1
    last: Number | None = None
    since: Count | None = None
    until: Count | None = None
    limit: Annotated[int, Between(1, limits.RECORDS_PER_REPLY)] = 100


@frozen(kw_only=True)
class AskLegal:
    """The ready-to-send moves that a seat has on open rolls and votes.

    The GM's include those of absent players and leave out what needs a reason. The latest damage
    that is due counts as a move.
    """

    by: Name


@frozen(kw_only=True)
class AskSides:
    """The dice that a command would throw, in the order that its `faces` gives them.

    It leaves out any that an explosion or a reroll would add.
    """

    command: Command
    by: Name | None = None


@frozen(kw_only=True)
class Rival(Terms):
    """The other roll of a contest, and the dice that are added to it."""

    adds: Adds = ()
    side: Side = "foes"


@frozen(kw_only=True)
class AskOdds(Terms):
    """The exact chances of a roll, or with `against` of a contest. `shift` is the party's."""

    by: Name | None = None
    adds: Adds = ()
    side: Side = "party"
    shift: Annotated[int, Between(-1, 1)] = 0
    options: OptionChanges | None = None
    against: Rival | None = None
    tie: Tie | None = None


@frozen(kw_only=True)
class AskAdvice:
    """What each of a seat's moves on a roll leads to."""

    by: Name
    roll: Number | None = None


@frozen(kw_only=True)
class AskLine:
    """The commands that `say` would send for a line, for a client that witnesses its own throws.

    A question or a comment has none.
    """

    line: Typed
    by: Name | None = None


@frozen(kw_only=True)
class AskCompletions:
    """The words that could come next on a half-typed line."""

    line: Typed
    by: Name | None = None


@frozen(kw_only=True)
class AskSystems:
    """The rule systems that the table has, each with its fields."""

    by: Name | None = None


@frozen(kw_only=True)
class AskParty:
    """The characters as CSV, and the commands that would make those of a spreadsheet's `text`."""

    text: Annotated[str, Between(0, limits.MESSAGE_BYTES)] | None = None
    by: Name | None = None


@frozen(kw_only=True)
class Say:
    """A typed line does what it does at the prompt, as the seat `by` and no other.

    Acting for another seat is `not-allowed`, also for the GM, who has `call` and `for`. Each player
    says their own `join`. A line that cannot be read is a `bad-command`. The reply's `lines` are
    for that seat alone, since the GM's show secrets.

    A line such as `away ann ben` makes several records, or none if the rules refuse one. Their
    retry keys are `KEY`, `KEY#2` and so on, and a retry is read as the table first stood.
    """

    say: Typed  #: The line.
    by: Name | None = None  #: Without it, a line can only ask.
    id: Name | None = None
    at: Count | None = None
    meta: Meta = ()
    witness: Name | None = None  #: Used only where the host would throw.


QUESTIONS: dict[str, type] = {
    "state": AskState,
    "records": AskRecords,
    "roll": AskRoll,
    "legal": AskLegal,
    "odds": AskOdds,
    "advice": AskAdvice,
    "line": AskLine,
    "completions": AskCompletions,
    "systems": AskSystems,
    "sides": AskSides,
    "evenings": AskEvenings,
    "rolls": AskRolls,
    "party": AskParty,
}
