"""The one interface that every rule system fills. Play, odds and the audit all go through it."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from wealwoe.systems.fields import Field
from wealwoe.terms import Options, Reading, Terms

Faces = tuple[int, ...]
Indexes = tuple[int, ...]

# Every system of ours but plain dice takes these.
AGAINST_A_DC = frozenset({"kind", "dc", "modifier"})
# And those that add the modifier to their dice can add a bonus too.
A_SUM = AGAINST_A_DC | {"bonus"}


class System(ABC):
    """A way to turn dice into a result. Each method must depend on its arguments alone.

    Only `id`, `title`, `sides`, `read` and `word` are needed. If a method raises or answers
    nonsense, the command is refused with the system's name and the cause.

    A system throws once and sees one roll: the pools, inspiration and helpers belong to ours.
    `amend` changes a `dc` or a `modifier`; to change a value, `undo` the roll.
    """

    #: Its name in commands and logs: up to 40 lower-case letters, digits and hyphens, and none of
    #: ours.
    id: str
    title: str  #: Its name in forms.
    about: str = ""  #: A sentence for someone who is choosing a table's rules.
    #: Raise it whenever the same roll and faces would be thrown, read or worded otherwise.
    version: int = 1
    #: Which of `kind`, `dc`, `modifier`, `advantage` and `disadvantage` it reads from `terms`. With
    #: `bonus` it takes bonus dice, whose total it finds added to `modifier`. With `dc` it takes a
    #: hidden DC, which is None until it is revealed.
    uses: Collection[str] = ()
    #: The fields that it adds, 20 at most. `terms.value(name)` reads one.
    fields: tuple[Field, ...] = ()
    #: False if like dice may change places and read the same, which makes odds far quicker. They
    #: are worked out for up to 50,000 different throws: six d6 in order, or else nineteen.
    ordered: bool = True

    def check(self, terms: Terms, options: Options, *, contest: bool) -> None:  # noqa: B027
        """Raise `Refused` for fields that make no sense together."""

    @abstractmethod
    def sides(self, terms: Terms, options: Options) -> Faces:
        """The dice to throw, in order."""

    def keepable(self, terms: Terms, options: Options, dice: Faces) -> list[Indexes]:
        """The indexes of the dice that count; or several pairs, and the roller keeps one."""
        return [tuple(range(len(dice)))]

    @abstractmethod
    def read(self, terms: Terms, options: Options, faces: Faces) -> Reading:
        """What the faces that count, in the order thrown, come to.

        A `Reading` needs only a `total`. Its `outcome` is in your own words, and a `degree` of 1 or
        more succeeds.
        """

    @abstractmethod
    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        """A reading as a phrase, such as `2 + 6 = 8 against DC 13: a failure`."""

    def score(self, terms: Terms, options: Options, read: Reading) -> int:
        """What a reading is compared by, in a contest or where it has no degree."""
        return read.total or 0

    def contested(
        self, terms: Terms, options: Options, read: Reading, won: bool | None
    ) -> Reading | None:
        """What `read` becomes once its contest is won, lost or (None) drawn, if that matters."""
        return None
