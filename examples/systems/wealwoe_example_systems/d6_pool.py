"""A pool of d6s, read by its highest die: 1 to 3, 4 or 5, a 6, or several 6s."""

from wealwoe import Options, Terms
from wealwoe.systems import Field, Reading, System

OUTCOMES = ("failure", "partial success", "full success", "critical success")  # by degree


def pool_of(terms: Terms) -> int:
    return int(terms.value("pool") + terms.value("push"))


class D6Pool(System):
    id = "d6-pool"
    title = "d6 pool"
    version = 1
    fields = (
        Field("pool", "Dice in the pool", 1, low=0, high=10),
        Field("push", "Push for one more die", False),
        Field("risk", "Risk", "normal", choices=("low", "normal", "high")),
    )
    ordered = False

    def sides(self, terms: Terms, options: Options) -> tuple[int, ...]:
        """An empty pool throws two dice, and takes the lower."""
        return (6,) * (pool_of(terms) or 2)

    def keepable(
        self, terms: Terms, options: Options, dice: tuple[int, ...]
    ) -> list[tuple[int, ...]]:
        if not pool_of(terms):
            return [(dice.index(min(dice)),)]
        sixes = tuple(at for at, face in enumerate(dice) if face == 6)
        return [sixes or (dice.index(max(dice)),)]

    def read(self, terms: Terms, options: Options, faces: tuple[int, ...]) -> Reading:
        face = faces[0]
        degree = 3 if len(faces) > 1 else 2 if face == 6 else 1 if face >= 4 else 0
        return Reading(kept=faces, total=face, degree=degree, outcome=OUTCOMES[degree])

    def score(self, terms: Terms, options: Options, read: Reading) -> int:
        """In a contest, each further 6 is worth one more."""
        return read.kept[0] + len(read.kept) - 1

    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        if len(read.kept) > 1:
            return f"{len(read.kept)} sixes: a {read.outcome}"
        which = "highest" if pool_of(terms) else "lower"
        risk = "" if read.kept[0] == 6 else f", at {terms.value('risk')} risk"
        return f"the {which} die is a {read.total}: a {read.outcome}{risk}"
