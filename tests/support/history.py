"""What must hold of any game's evenings, search and recap."""

from datetime import UTC

from wealwoe.history.evenings import evenings
from wealwoe.history.rolls import Wanted, find_rolls
from wealwoe.history.stretch import Stretch
from wealwoe_adapters.bridges import games
from wealwoe_adapters.reports.recap import RecapPage


def check_history(table):
    state, records = table.state, list(table.read())
    found = list(find_rolls(records, Wanted()))
    numbered = {roll.roll: roll for roll in found if roll.roll}
    assert [roll.roll for roll in found if roll.roll] == list(range(1, state.next_roll))
    for result in (*state.results, *state.unrevealed):
        roll = numbered[result.roll]
        assert (roll.total, roll.outcome, roll.dc) == (
            result.total,
            result.outcome,
            result.terms.dc,
        )
    assert {roll.roll for roll in found if roll.status == "open"} == {r.roll for r in state.open}

    listed, covered, counted = evenings(records), [], 0
    assert listed[-1].number == (state.evening.number if state.evening else 1)
    for evening in listed:
        covered += range(evening.first, evening.last + 1)
        stretch = Stretch(first=evening.first, last=evening.last)
        own = [r for r in found if r.status == "settled" and stretch.has(r.seq, r.time)]
        exported = {p.number: p.roll.total for p in games.rolls(records, stretch) if p.number}
        assert exported == {roll.roll: roll.total for roll in own}
        page = RecapPage(records, stretch, [evening], UTC)
        assert evening.title in page.title and page.html("game.wwlog")
        assert "cannot be worked out" not in " ".join(page.recap.caveats())
        counted += page.recap.rolls
    assert covered == list(range(1, state.seq + 1))
    assert counted == sum(roll.status in ("settled", "hidden", "imported") for roll in found)
