"""The d20, which the other systems are compared with."""

from wealwoe.systems.common import fifth_edition_edge, outcome_of
from wealwoe.systems.system import A_SUM, Faces, Indexes
from wealwoe.systems.table_system import TableSystem
from wealwoe.terms import Options, Reading, Terms


class D20(TableSystem):
    id = title = "d20"
    about = "The plain d20, with advantage and disadvantage."
    ordered = False
    uses = A_SUM | {"advantage", "disadvantage", "helpers"}

    def edge(self, terms: Terms) -> int:
        return max(-1, min(1, fifth_edition_edge(terms)))

    def sides(self, terms: Terms, options: Options) -> Faces:
        return (20, 20) if self.edge(terms) else (20,)

    def keepable(self, terms: Terms, options: Options, dice: Faces) -> list[Indexes]:
        return [(dice.index(min(dice) if self.edge(terms) < 0 else max(dice)),)]

    def as_a_hit(self, terms: Terms, options: Options, read: Reading) -> Reading:
        return Reading(outcome="critical" if read.kept == (20,) else "hit")

    def read(self, terms: Terms, options: Options, faces: Faces) -> Reading:
        total = faces[0] + terms.modifier
        if terms.dc is None:
            degree = None
        elif terms.kind == "attack" and faces[0] in (1, 20):
            degree = 2 if faces[0] == 20 else 0
        else:
            degree = int(total >= terms.dc)
        return Reading(
            kept=faces, total=total, degree=degree, outcome=outcome_of(terms.kind, degree)
        )
