"""Finding rolls, as they ended."""

import pytest

from support.games import Game
from wealwoe import answer
from wealwoe.history import ledger
from wealwoe.history.rolls import Wanted, find_rolls


@pytest.fixture(scope="module")
def game():
    game = Game("d20", players=["ann", "ben"])
    game.do("ann", "roll", as_="Wren", label="Rapier", kind="attack", dc=12, faces=[20])
    game.do("ben", "roll", label="climb", dc=10, faces=[12])
    game.do("gm", "amend", roll=2, dc=15, reason="rain")
    game.do("ben", "roll", label="swim", dc=10, faces=[18])
    game.do("gm", "undo", reason="wrong seat")
    game.do("gm", "roll", dc=10, hidden=True, faces=[17])
    game.do("gm", "roll", dc=10, hidden=True, faces=[13])
    game.do("gm", "reveal", roll=4)
    game.do("gm", "call", seat="ann", dc=10)
    game.do("gm", "cancel", reason="no need")
    game.do("gm", "call", seat="ann", dc=10)
    game.do("ann", "throw", faces=[2])
    game.do("gm", "undo", reason="cocked")
    game.do("ann", "throw", faces=[11])
    game.do("gm", "amend", roll=7, dc=19, reason="a slip")
    game.do("gm", "undo", reason="it was right")
    game.do("gm", "contest", first={"seat": "ann"}, second={"seat": "ben"})
    game.do("ann", "throw", roll=8, faces=[5])
    game.do("ben", "throw", roll=9, faces=[6])
    game.do("gm", "call", seat="ben", dc=10)
    return game


def test_each_roll_is_shown_as_it_ended(game):
    assert [
        (r["status"], r["total"], r["outcome"] or r["contest"], set(r["marks"]) - {"typed"})
        for r in game.ask("rolls")["rolls"]
    ] == [
        ("settled", 20, "critical", set()),
        ("settled", 12, "failure", {"amended"}),
        ("undone", 18, "success", set()),
        ("settled", 17, "success", {"revealed"}),
        ("hidden", None, None, set()),
        ("cancelled", None, None, set()),
        ("settled", 11, "success", {"redone"}),
        ("settled", 5, "lost", set()),
        ("settled", 6, "won", set()),
        ("open", None, None, set()),
    ]


@pytest.mark.parametrize(
    ("wanted", "numbers"),
    [
        ({"seats": ["GM"]}, [4, 5]),
        ({"characters": ["wren"]}, [1]),
        ({"label": "rapi"}, [1]),
        ({"outcomes": ["success"]}, [1, 4, 7]),
        ({"outcomes": ["hit"]}, [1]),
        ({"outcomes": ["undone", "won"]}, [3, 9]),
        ({"seats": ["ben"], "outcomes": ["failure"]}, [2]),
        ({"first": 5, "last": 7}, [2, 3]),
        ({"limit": 2}, [9, 10]),
    ],
)
def test_searches(game, wanted, numbers):
    assert [roll["roll"] for roll in game.ask("rolls", **wanted)["rolls"]] == numbers


def test_a_typed_search(game):
    (line,) = answer(game.table, {"say": "find ben failure clim"})["lines"]
    assert line.startswith("#2 ben “climb”: 12 against DC 15") and line.endswith("[amended, typed]")


def test_a_secret_that_is_kept_for_long_holds_nothing_else_back(monkeypatch):
    monkeypatch.setattr(ledger, "MOST_HELD", 100)
    game = Game("d20", players=[])
    game.do("gm", "roll", hidden=True, faces=[7])
    for _ in range(600):
        game.do("gm", "roll")
    game.do("gm", "reveal", roll=1)
    read = []
    records = (read.append(record) or record for record in game.table.read())
    found = [(roll, len(read)) for roll in find_rolls(records, Wanted())]
    assert (found[0][0].roll, found[0][1]) == (2, 256)
    assert sorted(roll.roll for roll, _ in found) == list(range(1, 602))
    assert [roll.total for roll, _ in found if roll.roll == 1] == [7]


def test_a_verdict_and_the_secrets_of_rolls_that_left_play():
    game = Game("d20", players=["ann"])
    game.do("gm", "call", seat="ann", kind="attack", hidden_dc=14)
    game.do("ann", "throw", faces=[15])
    game.do("gm", "verdict", roll=1)
    game.do("gm", "roll", hidden=True, faces=[7])
    game.do("gm", "undo", reason="a slip")
    game.do("gm", "call", seat="ann", hidden_dc=9)
    game.do("gm", "cancel", reason="no need")
    game.do("gm", "reveal", roll=2)
    game.do("gm", "reveal", roll=3)
    (hit,) = game.ask("rolls", outcomes=["success"])["rolls"]
    assert (hit["roll"], hit["outcome"], hit["dc"]) == (1, "hit", None)
    revealed = game.ask("rolls", outcomes=["revealed"])["rolls"]
    assert [(r["status"], r["dice"], r["dc"]) for r in revealed] == [
        ("undone", [7], None),
        ("cancelled", [], 9),
    ]
