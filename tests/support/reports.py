"""Games to report on, and a report read back as a tree."""

import random

import lxml.html

from support.games import Game, fixed_table
from wealwoe import MemoryStore
from wealwoe.trust.evidence import Receipt
from wealwoe.trust.witness import Witness
from wealwoe_adapters.receipts import host_key, make_receipt
from wealwoe_adapters.reports import dispute_report


class Reported(Game):
    """A game whose host signs receipts, and whose first player witnesses when asked to."""

    def __init__(self, rules="weal-woe", players=("rogue", "fighter", "ranger"), gm="gm", **opts):
        self.store = MemoryStore()
        self.table = fixed_table(self.store, key=host_key(self.store))
        self.do(gm, "start", rules=rules, options=opts)
        for player in players:
            self.do(player, "join")
        self.witness = Witness(
            players[0], self.table.state.table, entropy=random.Random(2).randbytes
        )

    def witnessed(self, by, do, witness="rogue", **fields):
        self.do(by, do, witness=witness, **fields)
        self.witness.attend(self.table)

    def receipt(self):
        return Receipt.parse(make_receipt(self.store, self.table.state, self.table.head))

    def html(self, roll=None, **evidence):
        return dispute_report(self.store.read, roll=roll, **evidence)

    def page(self, roll=None, **evidence):
        return Page(self.html(roll, **evidence))


class Page:
    def __init__(self, html):
        self.tree = lxml.html.document_fromstring(html)

    def __getitem__(self, name):
        """The words of the element with this id."""
        return words(self.tree.get_element_by_id(name))

    def __contains__(self, name):
        return self.tree.get_element_by_id(name, None) is not None

    def all(self, path):
        return [words(element) for element in self.tree.xpath(path)]

    @property
    def headline(self):
        (headline,) = self.all("//h1")
        return headline


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def worked_example():
    game = Reported()
    game.do("gm", "adjust", weal=2, reason="carried over")
    game.do("gm", "call", seat="rogue", label="climb", dc=13, modifier=3, unfavorable=True)
    game.do("fighter", "aid")
    game.do("ranger", "aid")
    game.do("rogue", "throw", faces=[6, 6])
    game.do("gm", "add", faces=[2])
    game.do("fighter", "add", faces=[2])
    game.do("ranger", "pass")
    game.do("gm", "discard", face=6)
    game.do("fighter", "discard", face=2)
    return game


def eventful(gm="gm", player="rogue", text="a slip"):
    """One of each thing that is worth a look, with `text` wherever users can write."""
    game = Reported(players=(player,), gm=gm)
    name = text[:100]
    game.do(player, "roll", dc=9, label=text, faces=[9, 8])  # roll 1
    game.do(gm, "undo", reason=text)
    game.do(gm, "grant", seat=player, feature=name)
    game.do(gm, "call", seat=player, dc=12, label=text, as_=name)  # roll 2
    game.witnessed(player, "throw", witness=player)
    game.do(player, "add", faces=[7])
    game.do(player, "discard", die=0)
    game.do(gm, "amend", roll=2, dc=14, reason=text)
    game.do(player, "roll", faces=[3, 1])  # roll 3
    game.do(gm, "cancel", reason=text)
    game.do(gm, "adjust", weal=8, reason=text)
    game.do(gm, "dice", formula="2d6", label=text, witness=player)  # roll 4
    game.do(gm, "abandon", reason=text)
    game.do(gm, "roll", hidden=True, hidden_dc=917, label=text)  # roll 5
    return game
