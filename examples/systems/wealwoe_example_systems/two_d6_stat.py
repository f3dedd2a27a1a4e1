"""2d6 + a stat, read in three bands: 6 or less, 7 to 9, and 10 or more."""

from itertools import combinations

from wealwoe import Options, Terms
from wealwoe.systems import Field, Reading, System

# The lowest total of each band, its degree and its name. A degree of 1 or more is a success.
BANDS = ((10, 2, "strong hit"), (7, 1, "weak hit"))


class TwoD6Stat(System):
    id = "2d6-stat"
    title = "2d6 + stat"
    version = 1
    # `modifier` is for the situation. Advantage or disadvantage is a third die.
    uses = ("modifier", "advantage", "disadvantage")
    fields = (Field("stat", "Stat", 0, low=-3, high=5),)
    ordered = False

    def sides(self, terms: Terms, options: Options) -> tuple[int, ...]:
        return (6, 6) if terms.advantage == terms.disadvantage else (6, 6, 6)

    def keepable(
        self, terms: Terms, options: Options, dice: tuple[int, ...]
    ) -> list[tuple[int, ...]]:
        pairs = combinations(range(len(dice)), 2)
        choose = min if terms.disadvantage > terms.advantage else max
        return [choose(pairs, key=lambda pair: dice[pair[0]] + dice[pair[1]])]

    def read(self, terms: Terms, options: Options, faces: tuple[int, ...]) -> Reading:
        total = sum(faces) + terms.value("stat") + terms.modifier
        kept = tuple(sorted(faces))
        for lowest, degree, name in BANDS:
            if total >= lowest:
                return Reading(kept=kept, total=total, degree=degree, outcome=name)
        return Reading(kept=kept, total=total, degree=0, outcome="miss")

    def word(self, terms: Terms, options: Options, read: Reading) -> str:
        low, high = read.kept
        text = f"{low} + {high} = {low + high}"
        if bonus := terms.value("stat") + terms.modifier:
            text += f", and {bonus:+} makes {read.total}"
        return f"{text}: a {read.outcome}"
