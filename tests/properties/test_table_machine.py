"""Random evenings of legal and illegal commands, in every system, with the invariants held."""

import json
import os
import random
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from support.history import check_history
from support.invariants import SPENDS, check_record
from support.secret_games import clock_move
from wealwoe import MemoryStore, SystemDice, Table, answer, entries_from_bytes, replay
from wealwoe.auditing.audit import audit
from wealwoe.host.live import LiveHost
from wealwoe.log import frames
from wealwoe.log.json_form import command_from_json, to_json
from wealwoe.log.json_lines import entries_from_lines, record_to_line
from wealwoe.log.records import open_records
from wealwoe.play.decide import decide

GAMES = int(os.environ.get("WEALWOE_GAMES", "250"))
PLAYERS = ("rogue", "fighter", "ranger")
SEATS = ("gm", *PLAYERS)
SYSTEMS = ("weal-woe", "2d10", "d20", "dice-chain", "actlite")
THROWING = {
    "throw",
    "roll",
    "add",
    "inspire",
    "luck",
    "reroll",
    "tick",
    "travel",
    "dice",
    "foresee",
    "damage",
    "initiative",
}
PROGRESS = ("vote", "abandon", "discard", "keep", "close", "throw")
SWITCHES = (
    "degrees",
    "extra_dice",
    "inspiration",
    "fumbles",
    "critical_saves",
    "roll_low",
    "auto_verdicts",
)
SWITCHES += ("player_circumstances", "skip_when_winning")


def stirred(evening, seed):
    """Hypothesis repeats its seeds, so the game so far is mixed in, or some corners go unplayed."""
    return random.Random(f"{seed} {evening.table.head.hex()}")


# One seed decides a rule's many small choices, which keeps a game within Hypothesis's budget.
seeds = st.integers(0, 2**32)
chance = st.builds(stirred, st.runner(), seeds)
reached = Counter()


class DoublingDice:
    """Doubles far more often than real dice do, and counts its throws."""

    grade = "seeded"

    def __init__(self, rng):
        self.rng, self.throws, self.last = rng, 0, 1

    def throw(self, seq, sides):
        self.throws += 1
        return tuple(self._face(n) for n in sides)

    def _face(self, sides):
        if sides and (self.rng.random() < 0.6 or self.last > sides):
            self.last = self.rng.randint(1, sides)
        return self.last if sides else 0


FORMULAS = ("4d6kh3 - d4 + 2", "2d6! + 1d4", "(3d6ro<=2mi2)/2", "{1d8, 2d4!!}kh1", "5d10>=8f1")


def some(rng, **fields):
    return {key.removesuffix("_"): value for key, value in fields.items() if rng.random() < 0.4}


def roll_fields(rng, system, seat, *, by_gm):
    others = [player for player in PLAYERS if player != seat]
    fields = {"system": system, "dc": rng.randint(4, 20)}
    fields |= some(rng, modifier=rng.randint(-3, 5), kind=rng.choice(("attack", "save")))
    if system in ("2d10", "d20", "actlite"):
        fields |= some(rng, advantage=rng.randint(1, 2), disadvantage=rng.randint(1, 2))
    if system != "dice-chain":
        fields |= some(rng, bonus=rng.choice(("1d4", "-1d4", "2d4ro1kh1")))
    if system == "2d10":
        fields |= some(rng, luck=2, halfling=True, evasion=True)
    if system == "actlite":
        fields |= some(rng, effects={"half": "bleed", "matching": "stun"})
    if by_gm and system == "weal-woe":
        fields |= some(rng, favorable=True, unfavorable=True, target=rng.choice(PLAYERS))
        fields |= some(rng, features={rng.choice(SEATS): "Bless"})
    if by_gm and seat != "gm" and system in ("weal-woe", "2d10", "d20"):
        fields |= some(rng, helpers=rng.sample(others, rng.randint(1, 2)))
    if by_gm and rng.random() < 0.1:
        fields["hidden"] = True
    if by_gm and rng.random() < 0.1:
        fields["hidden_dc"] = fields.pop("dc")
    return fields


def any_command(rng, state):
    """Some command from some seat, with no thought for whether it is legal."""
    roll = some(rng, roll=rng.randint(1, state.next_roll))
    player = rng.choice(PLAYERS)
    do, fields = rng.choice(
        [
            *((do, roll) for do in ("throw", "aid", "add", "pass", "close", "inspire", "luck")),
            *((do, roll) for do in ("reroll", "keep", "portent", "reveal")),
            *((do, {}) for do in ("foresee", "end-encounter", "encounter", "join", "start")),
            ("discard", roll | {"die": rng.randint(0, 4)} | some(rng, for_=player)),
            ("keep", roll | {"dice": [rng.randint(0, 3), rng.randint(0, 3)]}),
            ("add", roll | {"faces": [rng.randint(0, 11)]}),
            ("vote", {"agree": rng.random() < 0.5}),
            ("cancel", roll | {"reason": "moot"}),
            ("amend", roll | some(rng, dc=12, modifier=2, helpers=[player]) | {"reason": "slip"}),
            ("undo", {"reason": "slip"}),
            ("rest", some(rng, long=True)),
            ("award", {"to": player}),
            ("session", some(rng, name="The crypt")),
            ("grant", {"seat": rng.choice(SEATS), "feature": "Guidance"} | some(rng, on="any")),
            ("revoke", {"seat": rng.choice(SEATS), "feature": "Guidance"}),
            ("prefer", {"wait": rng.choice(("always", "when-losing", "never"))}),
            ("tick", some(rng, resting=True)),
            ("timer", {"name": "torch", "turns": rng.randint(0, 2)}),
            ("travel", {"terrain": "forest"} | some(rng, road=True)),
            ("encounter-check", some(rng, hex=True)),
            ("encounter-table", {"entries": ["rats", "wolves", "a dragon"]}),
            ("dice", {"formula": rng.choice(FORMULAS)} | some(rng, hidden=True)),
        ]
    )
    by = "gm" if rng.random() < 0.6 else rng.choice((*PLAYERS, "stranger"))
    return {"do": do, "by": by, **fields}


class Evening(RuleBasedStateMachine):
    @initialize(rng=seeds.map(random.Random))
    def sit_down(self, rng):
        self.dice, self.store = DoublingDice(rng), MemoryStore()
        self.table = Table(self.store, dice=self.dice, entropy=rng.randbytes, clock=lambda: 0)
        options = {name: rng.random() < 0.7 for name in SWITCHES}
        assert self.send({"do": "start", "by": "gm", "options": options})
        for player in PLAYERS:
            assert self.send({"do": "join", "by": player})

    def send(self, message, rng=None):
        before, head = self.table.state, self.table.head
        present = [seat.name for seat in before.seats if not seat.away and seat.name != "gm"]
        if rng and present and message["do"] in THROWING and rng.random() < 0.15:
            message = {**message, "witness": rng.choice(present)}
        reply = answer(self.table, json.dumps(message))
        if not reply["ok"]:
            assert (self.table.state, self.table.head) == (before, head)
            assert not list(self.store.read(before.seq))
            reached[reply["error"]["code"]] += 1
            return False
        (record,) = self.table.read(before.seq)
        check_record(before, record, self.table.state)
        self.count(before, record)
        return True

    def count(self, before, record):
        reached["several rolls open"] += len(before.open) > 2
        for event in record.events:
            reached[type(event).__name__] += 1
            if isinstance(event, SPENDS):
                reached[f"{type(event).__name__} by {event.side}"] += 1
        if self.table.state.last != before.last and self.table.state.last:
            reached[self.table.state.last.terms.system] += 1

    def moves(self):
        seats = self.table.state.seats
        return [to_json(move) for seat in seats for move in self.table.legal(seat.name)]

    def answer_witnesses(self, rng):
        for pending in self.table.state.throws:
            nonce = rng.randbytes(32).hex()
            self.send(
                {"do": "nonce", "by": pending.witness, "throw": pending.throw, "nonce": nonce}
            )

    @precondition(lambda self: len(self.table.state.open) < 5)
    @rule(rng=chance)
    def open_rolls(self, rng):
        for _ in range(rng.randint(1, 3)):
            seat, system = rng.choice(SEATS), rng.choice((*SYSTEMS, *["weal-woe"] * 5))
            if rng.random() < 0.7:
                fields = roll_fields(rng, system, seat, by_gm=True)
                self.send({"do": "call", "by": "gm", "seat": seat, **fields})
            else:
                fields = roll_fields(rng, system, seat, by_gm=seat == "gm")
                self.send({"do": "roll", "by": seat, **fields}, rng)

    @precondition(lambda self: len(self.table.state.open) < 3)
    @rule(rng=chance)
    def open_a_group(self, rng):
        fields = roll_fields(rng, rng.choice(SYSTEMS), "gm", by_gm=True)
        fields |= some(rng, damage=rng.choice(FORMULAS))
        if rng.random() < 0.5:
            self.send({"do": "call", "by": "gm", "seats": rng.sample(SEATS, 2), **fields})
        else:
            self.send({"do": "roll", "by": "gm", "count": rng.randint(1, 3), **fields}, rng)

    @rule(rng=chance)
    def fight(self, rng):
        foe = {"name": rng.choice(("ogre", "rat"))} | some(rng, count=2, modifier=1)
        fields = rng.choice(({"foes": [foe]}, {"foes": [foe]}, {}, {"remove": [foe["name"]]}))
        self.send({"do": "initiative", "by": "gm", **fields}, rng)
        for _ in range(rng.randint(0, 3)):
            self.send({"do": "next", "by": rng.choice(("gm", "gm", "rogue"))})
        seat = rng.choice(SEATS)
        self.send({"do": "roll", "by": seat, "kind": "attack", "dc": rng.randint(4, 14)})
        number = rng.randint(max(1, self.table.state.next_roll - 9), self.table.state.next_roll)
        fields = some(rng, roll=number) | {"formula": rng.choice(FORMULAS)}
        self.send({"do": "damage", "by": seat, "hidden": rng.random() < 0.1, **fields}, rng)
        if rng.random() < 0.3:
            self.send({"do": "amend", "by": "gm", "roll": number, "dc": 11, "reason": "slip"})

    @invariant()
    def groups_and_damage_agree_with_their_rolls(self):
        state = self.table.state
        for group in state.groups:
            assert group.is_in == all(roll.roll not in group.rolls for roll in state.open)
            outcomes = [result.outcome for result in group.results]
            if group.is_in and outcomes and all(outcomes):
                good = sum(
                    o in ("success", "critical-success", "hit", "critical") for o in outcomes
                )
                assert (group.counted.successes, group.counted.rolls) == (good, len(outcomes))
        for harm in state.damage:
            for copy in harm.targets:
                assert copy.outcome == (state.result(copy.roll) or copy).outcome
            if thrown := state.result(harm.called.roll):
                assert (harm.dealt and harm.dealt.total) == (thrown.total and max(0, thrown.total))
        harmed = [roll for harm in state.damage for roll in harm.called.of]
        assert len(set(harmed)) == len(harmed)

    @precondition(lambda self: len(self.table.state.open) < 3)
    @rule(rng=chance)
    def open_a_contest(self, rng):
        first = {"seat": rng.choice(SEATS), "system": rng.choice(SYSTEMS)}
        second = {"seat": rng.choice(SEATS)} | some(rng, modifier=2, hidden=True, bonus="1d4")
        self.send({"do": "contest", "by": "gm", "first": first, "second": second})

    @precondition(lambda self: self.table.state.open or self.table.state.proposal)
    @rule(rng=chance)
    def make_legal_moves(self, rng):
        for _ in range(rng.randint(1, 10)):
            if rng.random() < 0.6:
                self.answer_witnesses(rng)
            if moves := self.moves():
                assert self.send(rng.choice(moves), rng)

    @rule(rng=chance)
    def try_anything(self, rng):
        for _ in range(rng.randint(1, 6)):
            self.send(any_command(rng, self.table.state), rng)

    @rule(rng=chance)
    def come_and_go(self, rng):
        seat = rng.choice(PLAYERS)
        if not self.table.state.seat(seat):
            assert self.send({"do": "join", "by": seat})
            return
        do = "back" if self.table.state.seat(seat).away else "away"
        assert self.send({"do": do, "by": rng.choice((seat, "gm")), "seat": seat})

    @rule(rng=chance)
    def reach_for_ten_dice(self, rng):
        weal = rng.choice((0, 0, 1, 9, 10, 10))
        if rng.random() < 0.5:  # dice in flight would keep the pools as they are
            for roll in self.table.state.open:
                self.send({"do": "cancel", "by": "gm", "roll": roll.roll, "reason": "a new scene"})
        self.send({"do": "adjust", "by": "gm", "weal": weal, "reason": "carried over"})
        self.send({"do": "turn", "by": "gm", "of": rng.choice(("ogre", "rogue"))})
        if rng.random() < 0.6:
            self.send({"do": "call", "by": "gm", "seat": "gm" if weal < 5 else "rogue", "dc": 15})
        spend = rng.choice(
            [{"option": "shift"}, {"option": "lucky-break", "text": "A rope."}]
            + [{"option": "double-ten", "roll": roll.roll} for roll in self.table.state.open[-3:]]
        )
        self.send({"do": "spend", "by": "gm" if weal < 5 else rng.choice(PLAYERS), **spend})
        for player in PLAYERS:
            if rng.random() < 0.8:
                self.send({"do": "vote", "by": player, "agree": rng.random() < 0.9})

    @precondition(lambda self: self.table.state.open)
    @rule(rng=chance)
    def play_the_window(self, rng):
        """Legal moves alone seldom line these up."""
        roll = rng.choice(self.table.state.open)
        self.send({"do": "award", "by": "gm", "to": roll.character})
        for do in ("throw", "add", "inspire", "luck"):
            if rng.random() < 0.8:
                self.send({"do": do, "by": roll.seat, "roll": roll.roll}, rng)

    @precondition(lambda self: len(self.table.state.open) < 5)
    @rule(rng=chance)
    def crowd_a_roll(self, rng):
        """One roll that invites many dice, and seats that try to add theirs more than once."""
        seat, number = rng.choice(SEATS), self.table.state.next_roll
        grounds = {"favorable": True, "unfavorable": True, "features": {"ranger": "Bless"}}
        fields = grounds if rng.random() < 0.7 else {"system": "2d10", "luck": 2}
        self.send({"do": "call", "by": "gm", "seat": seat, "dc": 12, **fields})
        self.send({"do": "throw", "by": seat, "roll": number}, rng)
        self.send({"do": "luck", "by": seat, "roll": number}, rng)
        for adder in rng.choices(SEATS, k=5):
            self.send({"do": "add", "by": adder, "roll": number}, rng)

    @precondition(lambda self: self.table.state.open)
    @rule(rng=chance)
    def mend(self, rng):
        """Left to `try_anything`, these are so rare that a run may have none."""
        roll = rng.choice(self.table.state.open).roll
        fields = rng.choice(
            ({"do": "cancel", "roll": roll}, {"do": "amend", "roll": roll, "dc": 9}, {"do": "undo"})
        )
        self.send({"by": "gm", "reason": "slip", **fields})
        self.send({"do": "rest", "by": "gm"})

    @precondition(lambda self: len(self.table.state.open) < 5)
    @rule(rng=chance)
    def keep_a_secret(self, rng):
        secret = rng.choice(({"hidden": True, "dc": 12}, {"hidden_dc": 12}))
        system = rng.choice(("weal-woe", "2d10", "d20", "actlite"))
        self.send({"do": "roll", "by": "gm", "system": system, **secret}, rng)
        if rng.random() < 0.3:
            self.send({"do": "undo", "by": "gm", "reason": "slip"})
        if rng.random() < 0.4:
            self.send({"do": "reveal", "by": "gm"})

    @rule(rng=chance)
    def play_characters(self, rng):
        seat, name = rng.choice(SEATS), rng.choice(("Wren", "Moss", "Ogre"))
        rolls = {"axe": {"kind": "attack", "modifier": rng.randint(0, 7), "damage": "1d8+4"}}
        traits = some(rng, luck=1, halfling=True, evasion=True, features=["Bless"])
        hidden = some(rng, hidden=rng.random() < 0.8) if seat == "gm" else {}
        self.send({"do": "character", "by": seat, "name": name, "rolls": rolls} | traits | hidden)
        fields = {"system": rng.choice(SYSTEMS), "dc": 12} | some(rng, use="axe", as_=name)
        if len(self.table.state.open) < 5:
            self.send({"do": "call", "by": "gm", "seat": seat} | fields)
        helper = rng.choice(PLAYERS)
        if self.send({"do": "aid", "by": helper}):
            self.send({"do": "withdraw", "by": helper})
        change = rng.choice(({"rename": "Lark"}, {"remove": True}, {"seat": helper}, {"luck": 2}))
        if rng.random() < 0.3:
            self.send({"do": "character", "by": "gm", "name": name} | change)
        own = some(rng, modifier=2, use="axe", favorable=True)
        self.send({"do": "throw", "by": seat} | own, rng)

    @precondition(lambda self: self.table.state.unrevealed)
    @rule(rng=chance)
    def reveal(self, rng):
        roll = rng.choice(self.table.state.unrevealed).roll
        self.send({"do": "reveal", "by": "gm", **some(rng, roll=roll)})

    @rule(rng=chance)
    def change_the_people(self, rng):
        seat = rng.choice(PLAYERS)
        self.send({"do": "rename", "by": seat, **some(rng, name=rng.choice(("Sly", "GM")))})
        if self.send({"do": "hand-over", "by": "gm", "to": seat}):
            self.send({"do": "reveal", "by": seat, **some(rng, clock=True)})
            assert self.send({"do": "hand-over", "by": seat, "to": "gm"})
        if self.send({"do": "leave", "by": rng.choice((seat, "gm")), "seat": seat}):
            self.send({"do": "undo", "by": "gm", "reason": "slip"})
            if rng.random() < 0.8:
                assert self.send({"do": "join", "by": seat})

    @rule(rng=chance)
    def play_behind_the_screen(self, rng):
        for _ in range(rng.randint(1, 6)):
            do, fields = rng.choice(
                [
                    *[clock_move(rng)] * 5,
                    ("verdict", {}),
                    ("undo", {"reason": "slip"}),
                    ("set-options", {"options": {"roll_low": rng.random() < 0.5}}),
                    ("reveal", some(rng, clock=True)),
                ]
            )
            self.send({"do": do, "by": "gm", **fields}, rng)

    @invariant()
    def every_legal_move_is_accepted(self):
        host = LiveHost(self.store, SystemDice(), random.Random(0).randbytes, None, None)
        for move in self.moves():
            assert decide(self.table.state, command_from_json(move), host)[0]

    @invariant()
    def no_roll_is_stuck(self):
        state = self.table.state
        assert all(roll.waiting_on for roll in state.open)
        assert not state.open or any(move["do"] in PROGRESS for move in self.moves())

    @invariant()
    def replay_is_the_live_state_and_throws_nothing(self):
        throws = self.dice.throws
        assert Table(self.store, dice=self.dice).state == self.table.state
        assert self.dice.throws == throws

    @invariant()
    def both_log_forms_round_trip(self):
        records = tuple(self.table.read(after := getattr(self, "compared", 0)))
        entries = list(self.store.read(after))
        lines = [record_to_line(record) for record in records]
        assert list(entries_from_lines(lines)) == entries
        data = frames.HEADER + b"".join(frames.frame(body, hashed) for _, body, hashed in entries)
        assert [entry[1:] for entry in entries_from_bytes(data)] == [e[1:] for e in entries]
        self.compared = self.table.state.seq

    def teardown(self):
        if not hasattr(self, "table"):
            return
        # Every open roll can be played to its end, with no cancel and no undo.
        while self.table.state.open:
            moves = [move for move in self.moves() if move["do"] in PROGRESS]
            assert moves, self.table.state.open
            assert self.send(min(moves, key=lambda move: PROGRESS.index(move["do"])))
        assert replay(open_records(self.store.read())) == self.table.state
        assert Table(self.store, snapshot=self.table.snapshot()).state == self.table.state
        for pending in self.table.state.throws:
            assert self.send(
                {"do": "abandon", "by": "gm", "throw": pending.throw, "reason": "late"}
            )
        for clock in (True, False):
            self.send({"do": "reveal", "by": "gm", "clock": clock})
        found = audit(self.store.read())
        assert not found.findings
        assert not {"unrevealed", "unchecked-clock"} & {notice.code for notice in found.notices}
        check_history(self.table)


def unreached(games, corners):
    """Play so many games, with every invariant checked."""
    reached.clear()
    run_state_machine_as_test(
        Evening,
        settings=settings(
            max_examples=games,
            stateful_step_count=30,
            derandomize=True,
            deadline=None,
            database=None,
            report_multiple_bugs=False,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    return [corner for corner in corners if not reached[corner]]


def test_the_invariants_hold():
    assert unreached(60, [*SYSTEMS, "PoolsBalanced", "TenDiceReached", "DieDiscarded"]) == []


@pytest.mark.slow
def test_the_invariants_hold_and_the_machine_reaches_every_corner():
    wanted = [f"{spend.__name__} by {side}" for spend in SPENDS for side in ("party", "foes")]
    wanted += [*SYSTEMS, "plain", "several rolls open", "PoolsBalanced", "TenDiceReached"]
    wanted += ["SeatVacated", "TableHandedOver", "VerdictGiven", "StrayRevealed", "ClockRevealed"]
    wanted += ["DieDiscarded", "DiceKept", "InspirationSpent", "LuckSpent", "PartyRested"]
    wanted += ["ThrowWitnessed", "ThrowAbandoned", "DiceRevealed", "DcRevealed", "CommandUndone"]
    wanted += ["ContestDecided", "RollCancelled", "pool-not-full", "wrong-phase", "not-allowed"]
    wanted += ["DieAdded", "RollAmended", "already-added", "no-ground"]
    wanted += ["CharacterSet", "CharacterRemoved", "NumbersGiven", "HelperLeft"]
    wanted += ["GroupCounted", "DamageDealt", "InitiativeRolled", "InitiativeLeft", "RoundStarted"]
    assert unreached(GAMES, wanted) == []
