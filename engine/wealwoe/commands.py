"""What a seat can ask the table to do. JSON's `for` and `as` are `for_` and `as_` here."""

from typing import Annotated, TypeAlias

from attrs import frozen

from wealwoe.field_types import (
    Between,
    Count,
    Digest,
    Entries,
    Face,
    Faces,
    Ground,
    Modifier,
    Name,
    Names,
    Number,
    Pair,
    PoolSize,
    Population,
    Prose,
    RulesName,
    Scope,
    Spending,
    Terrain,
    Text,
    Tie,
    Turns,
    Wait,
)
from wealwoe.frozen import quick_init, shared_repr
from wealwoe.terms import Contestant, ImportedRoll, Options, Terms


@frozen(kw_only=True, eq=False, repr=False)
class _Sent:
    by: Name
    id: Name | None = None
    at: Count | None = None

    __repr__ = shared_repr


@frozen(kw_only=True, eq=False, repr=False)
class _OnRoll(_Sent):
    roll: Number | None = None


@frozen(kw_only=True, eq=False, repr=False)
class _Throws(_Sent):
    faces: Faces | None = None
    witness: Name | None = None


@frozen(kw_only=True, eq=False, repr=False)
class _ThrowsOnRoll(_Throws):
    roll: Number | None = None


@frozen(kw_only=True, eq=False, repr=False)
class _Declares(Terms):
    # Repeated from _Sent, as a slotted class cannot have two slotted parents.
    by: Name
    id: Name | None = None
    at: Count | None = None

    __repr__ = shared_repr


@frozen(kw_only=True, repr=False)
class Start(_Sent):
    """Open a table. The sender becomes its GM."""

    rules: RulesName = "weal-woe"
    options: Options | None = None


@frozen(kw_only=True, repr=False)
class Join(_Sent):
    """Take a player's seat."""


@frozen(kw_only=True, repr=False)
class Away(_Sent):
    """Step away from the table, or as the GM mark a player away."""

    seat: Name | None = None


@frozen(kw_only=True, repr=False)
class Back(_Sent):
    """Return to the table, or as the GM mark a player back."""

    seat: Name | None = None


@frozen(kw_only=True, repr=False)
class Prefer(_Sent):
    """Say when a window should wait on this seat."""

    wait: Wait


@quick_init
@frozen(kw_only=True, repr=False)
class Call(_Declares):
    """GM: call for a roll from a seat."""

    seat: Name


@quick_init
@frozen(kw_only=True, repr=False)
class Roll(_Declares):
    """Call and throw one's own roll at once."""

    faces: Faces | None = None
    witness: Name | None = None


@frozen(kw_only=True, repr=False)
class Throw(_ThrowsOnRoll):
    """Throw a called roll."""

    for_: Name | None = None


@frozen(kw_only=True, repr=False)
class Dice(_Throws):
    """Throw plain dice, such as `2d6 + 3`."""

    formula: Prose
    label: Text = ""
    hidden: bool = False


@frozen(kw_only=True, repr=False)
class Contest(_Sent):
    """GM: call two linked rolls of one system. The higher total wins."""

    first: Contestant
    second: Contestant
    tie: Tie | None = None


@frozen(kw_only=True, repr=False)
class Aid(_OnRoll):
    """Help with another player's roll, before its throw."""


@frozen(kw_only=True, repr=False)
class Add(_ThrowsOnRoll):
    """Add a die from one's side's pool."""

    ground: Ground | None = None


@frozen(kw_only=True, repr=False)
class Pass(_OnRoll):
    """Decline to add, until another die is thrown."""

    for_: Name | None = None


@frozen(kw_only=True, repr=False)
class Close(_OnRoll):
    """GM: shut a roll's window."""


@frozen(kw_only=True, repr=False)
class Discard(_OnRoll):
    """Remove one die, named by its index or by its face."""

    die: Count | None = None
    face: Face | None = None
    for_: Name | None = None


@frozen(kw_only=True, repr=False)
class Inspire(_ThrowsOnRoll):
    """Spend the rolling character's inspiration."""


@frozen(kw_only=True, repr=False)
class Luck(_ThrowsOnRoll):
    """Spend a luck point on a 2d10 roll."""


@frozen(kw_only=True, repr=False)
class Reroll(_ThrowsOnRoll):
    """Throw a halfling's low double again."""


@frozen(kw_only=True, repr=False)
class Keep(_OnRoll):
    """Keep the two dice with these indexes, or else the best pair."""

    dice: Pair | None = None
    for_: Name | None = None


@frozen(kw_only=True, repr=False)
class Foresee(_Throws):
    """Throw a pair of d10s to hold as a portent until the next long rest."""


@frozen(kw_only=True, repr=False)
class Portent(_OnRoll):
    """Put a held pair, named by its faces, in place of a called roll."""

    pair: Pair | None = None


@frozen(kw_only=True, repr=False)
class Cancel(_OnRoll):
    """GM: drop an open roll."""

    reason: Prose


@frozen(kw_only=True, repr=False)
class Amend(_OnRoll):
    """GM: correct a roll's DC, its modifier or, before the throw, its helpers."""

    reason: Prose
    dc: Modifier | None = None
    modifier: Modifier | None = None
    helpers: Names | None = None


@frozen(kw_only=True, repr=False)
class Grant(_Sent):
    """GM: give a seat a feature that is a ground to add."""

    seat: Name
    feature: Name
    on: Scope = "own"


@frozen(kw_only=True, repr=False)
class Revoke(_Sent):
    """GM: take a granted feature back."""

    seat: Name
    feature: Name


@frozen(kw_only=True, repr=False)
class Spend(_OnRoll):
    """Spend all ten dice. From a player it is a proposal."""

    option: Spending
    text: Prose | None = None


@frozen(kw_only=True, repr=False)
class Vote(_Sent):
    """Agree to the proposal, or end it."""

    agree: bool


@frozen(kw_only=True, repr=False)
class Turn(_Sent):
    """GM: a character's combat turn starts."""

    of: Name


@frozen(kw_only=True, repr=False)
class EndEncounter(_Sent):
    """GM: end the encounter, with its shifts, its lucky breaks and the turn."""


@frozen(kw_only=True, repr=False)
class Rest(_Sent):
    """GM: the party rests."""

    long: bool = False


@frozen(kw_only=True, repr=False)
class Award(_Sent):
    """GM: give a character inspiration."""

    to: Name


@frozen(kw_only=True, repr=False)
class Adjust(_Sent):
    """GM: correct the pools."""

    weal: PoolSize
    reason: Prose


@frozen(kw_only=True, repr=False)
class Undo(_Sent):
    """GM: put the game back to before its latest command."""

    reason: Prose


@frozen(kw_only=True, repr=False)
class Tick(_Throws):
    """GM: pass one turn, and check for an encounter."""

    resting: bool = False


@frozen(kw_only=True, repr=False)
class Timer(_Sent):
    """GM: set a timer, or end it with 0."""

    name: Name
    turns: Turns


@frozen(kw_only=True, repr=False)
class Travel(_Throws):
    """GM: cross one hex, and check for an encounter."""

    terrain: Terrain
    road: bool = False


@frozen(kw_only=True, repr=False)
class EncounterCheck(_Throws):
    """GM: a flat check. With no field it is 1 on a d6; any one field gives a d20's modifier."""

    modifier: Modifier | None = None
    population: Population | None = None
    bands: Annotated[int, Between(3, 5)] | None = None
    people: Annotated[int, Between(0, 100_000)] | None = None
    hex: bool = False


@frozen(kw_only=True, repr=False)
class EncounterTable(_Sent):
    """GM: set the encounter table, or clear it with no entries. `die` defaults to their number."""

    entries: Entries
    die: Face | None = None


@frozen(kw_only=True, repr=False)
class Encounter(_Throws):
    """GM: roll on the encounter table, adding the alarm that brought the encounter."""


@frozen(kw_only=True, repr=False)
class Nonce(_Sent):
    """Witness: send the nonce for a pending throw, named by the seq that requested it."""

    nonce: Digest
    throw: Number | None = None


@frozen(kw_only=True, repr=False)
class Abandon(_Throws):
    """GM: give up on a pending throw, and throw its dice anew."""

    reason: Prose
    throw: Number | None = None


@frozen(kw_only=True, repr=False)
class Reveal(_Sent):
    """GM: publish one roll's hidden dice and DC, or with no roll all of them."""

    roll: Number | None = None


@frozen(kw_only=True, repr=False)
class DeclareKey(_Sent):
    """GM: name the Ed25519 public key that signs receipts from now on."""

    key: Digest


@frozen(kw_only=True, repr=False)
class Note(_Sent):
    """Write a line into the log."""

    text: Prose


@frozen(kw_only=True, repr=False)
class ImportRoll(_Sent):
    """GM: record a roll that was made in another tool. It changes nothing in the game."""

    imported: ImportedRoll


Command: TypeAlias = _Sent | _Declares
Throwing: TypeAlias = _Throws | Roll
OnRoll: TypeAlias = _OnRoll | _ThrowsOnRoll
