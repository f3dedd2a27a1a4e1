"""Opening a roll, and each move on it."""

from attrs import field, frozen

from wealwoe.commands.base import Addresses, Declares, Sent, Throws, ThrowsOnRoll, command
from wealwoe.field_types import (
    Count,
    Face,
    Faces,
    Ground,
    Modifier,
    Name,
    Names,
    Pair,
    Prose,
    Text,
    Tie,
)
from wealwoe.frozen import quick_init
from wealwoe.terms import Contestant, Several


@command(6, "call", sender="gm", undo=True)
@quick_init
@frozen(kw_only=True, eq=False, repr=False)
class Call(Declares):
    """GM: call for a roll from a seat, or from several `seats` as a group.

    `seat` is then the first of them, which JSON may leave out.
    """

    seat: Name
    seats: Names = field(default=(), metadata={"since": 2})


@command(7, "roll", sender="any", undo=True)
@quick_init
@frozen(kw_only=True, eq=False, repr=False)
class Roll(Declares):
    """Call and throw one's own roll at once. The GM's `count` throws it for several foes.

    A `count` cannot go with dice whose number is not known beforehand, such as `1d4!`. A witness
    answers for each roll of a group in turn, so that each has its own proof.
    """

    faces: Faces | None = None
    witness: Name | None = None
    count: Several | None = field(default=None, metadata={"since": 2})


@command(8, "throw", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Throw(ThrowsOnRoll):
    """Throw a called roll. If the call left its modifier open, give that or a roll to `use`.

    That is no amendment. A call that gives a modifier of 0 has not left it open.
    """

    for_: Name | None = None
    modifier: Modifier | None = field(default=None, metadata={"since": 2})
    use: Name | None = field(default=None, metadata={"since": 2})
    favorable: bool = field(default=False, metadata={"since": 2})
    unfavorable: bool = field(default=False, metadata={"since": 2})


@command(9, "dice", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Dice(Throws):
    """Throw plain dice, such as `2d6 + 3`."""

    formula: Prose
    label: Text = ""
    hidden: bool = False
    as_: Name | None = field(default=None, metadata={"since": 2})


@command(10, "contest", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Contest(Sent):
    """GM: call two linked rolls of one system. The higher total wins."""

    first: Contestant
    second: Contestant
    tie: Tie | None = None


@command(11, "aid", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Aid(Addresses):
    """Help with another player's roll, before its throw."""


@command(48, "withdraw", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Withdraw(Addresses):
    """Take back one's aid, before the throw."""


@command(12, "add", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Add(ThrowsOnRoll):
    """Add a die from one's side's pool."""

    ground: Ground | None = None


@command(13, "pass", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Pass(Addresses):
    """Decline to add, until another die is thrown."""

    for_: Name | None = None  #: The player that the GM stands in for.


@command(14, "close", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Close(Addresses):
    """GM: shut a roll's window."""


@command(15, "discard", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Discard(Addresses):
    """Remove one die, named by its index or by its face."""

    die: Count | None = None  #: An index into the roll's `dice`.
    face: Face | None = None
    for_: Name | None = None


@command(16, "inspire", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Inspire(ThrowsOnRoll):
    """Spend the rolling character's inspiration."""


@command(17, "luck", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Luck(ThrowsOnRoll):
    """Spend a luck point on a 2d10 roll."""


@command(18, "reroll", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Reroll(ThrowsOnRoll):
    """Throw a halfling's low double again."""


@command(19, "keep", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Keep(Addresses):
    """Keep the two dice with these indexes, or else the best pair."""

    dice: Pair | None = None
    for_: Name | None = None


@command(20, "foresee", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Foresee(Throws):
    """Throw a pair of d10s to hold as a portent until the next long rest."""


@command(21, "portent", sender="any", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Portent(Addresses):
    """Put a held pair, named by its faces, in place of a called roll."""

    pair: Pair | None = None
