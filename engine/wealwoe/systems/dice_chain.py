"""Target dice: a check die, stepped along a chain of sizes, against the GM's target die."""

from collections.abc import Iterator
from math import prod

from wealwoe.errors import Refused
from wealwoe.field_types import Side, Tie
from wealwoe.systems import wording
from wealwoe.systems.common import outcome_of
from wealwoe.systems.system import AGAINST_A_DC, Faces
from wealwoe.systems.table_system import Limit, TableSystem, resized
from wealwoe.terms import Options, Reading, Terms

BASE_DIE = 6
MOST_THROWS = 250_000  #: Target dice: the two dice's sides, multiplied
# (the highest DC, its target die); any higher DC takes the last die.
TARGET_DICE = (
    (6, 3), (8, 4), (9, 5), (10, 6), (11, 7), (12, 8), (14, 10),
    (15, 12), (16, 14), (17, 16), (19, 20), (21, 24), (23, 30), (24, 48),
)  # fmt: skip


def check_die(modifier: int, chain: Faces) -> int:
    return chain[max(0, min(len(chain) - 1, chain.index(BASE_DIE) + modifier))]


def target_die(terms: Terms) -> int | None:
    """The die to beat. A contest has none, as each side throws its own check die."""
    dc = terms.dc
    if dc is None:
        return terms.td
    return next((die for highest, die in TARGET_DICE if dc <= highest), TARGET_DICE[-1][1])


class DiceChain(TableSystem):
    id = "dice-chain"
    title = "target dice"
    about = "A check die, stepped up and down a chain of sizes, against the GM's target die."
    aliases = ("target-dice",)
    uses = AGAINST_A_DC | {"td"}
    target_dice = True

    def check(self, terms: Terms, options: Options, *, contest: bool) -> None:
        if terms.dc_seal or terms.hidden_dc is not None:
            raise Refused(
                "not-allowed", "A target die shows its DC. Use `dc`, or another system to hide one."
            )
        if not contest and (terms.td is None) == (terms.dc is None):
            raise Refused("bad-command", "A roll of target dice names either a `td` or a `dc`.")
        if terms.td is not None and terms.td not in options.chain:
            sizes = ", ".join(map(str, options.chain))
            raise Refused("bad-command", f"A d{terms.td} is not on the chain. Use one of {sizes}.")

    def check_amendment(self, old: Terms, new: Terms, options: Options, *, thrown: bool) -> None:
        if thrown:
            raise resized()

    def default_tie(self, first: Side, second: Side) -> Tie:
        """The player takes a tie."""
        return "second" if (first, second) == ("foes", "party") else "first"

    def sides(self, terms: Terms, options: Options) -> Faces:
        check, target = check_die(terms.modifier, options.chain), target_die(terms)
        return (check,) if target is None else tuple(sorted((check, target)))

    def read(self, terms: Terms, options: Options, faces: Faces) -> Reading:
        die = target_die(terms)
        if die is None:
            return Reading(kept=faces, total=faces[0])
        check, target = faces if check_die(terms.modifier, options.chain) < die else faces[::-1]
        degree = int(check >= target)
        return Reading(
            kept=(check,),
            total=check,
            degree=degree,
            outcome=outcome_of(terms.kind, degree),
            target=target,
        )

    def as_plain_dice(self, terms: Terms, options: Options) -> str:
        return f"1d{check_die(terms.modifier, options.chain)}"

    def odds_limits(self, terms: Terms, options: Options) -> Iterator[Limit]:
        yield MOST_THROWS, "throws of the two dice", prod(self.sides(terms, options))

    def conditions(self, terms: Terms, options: Options) -> Iterator[str]:
        own, die = f"a d{check_die(terms.modifier, options.chain)}", target_die(terms)
        yield f"with {own}" if die is None else f"{own} against a d{die}"

    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        against = "" if read.target is None else f" against the target die's {read.target}"
        return f"{read.total}{against}{wording.verdict(read)}"
