"""Whatever an honest host's game holds, its witnesses, notes and receipts raise nothing."""

import json
import random

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from support.hosts import Hosted, as_bytes, framed, together
from support.secret_games import PLAYERS, next_message
from wealwoe import Witness, answer, read_notes
from wealwoe import events as e
from wealwoe.trust.evidence_file import evidence_text, read_evidence
from wealwoe_adapters.receipts import host_key

ACCUSING = {"unnoted-nonce", "reused-nonce", "reused-secret", "other-table"}


@pytest.mark.parametrize("seed", range(8))
def test_an_honest_game_with_all_its_evidence_is_clean(seed):
    rng, game, lines, receipts = random.Random(seed), Hosted(), [], []
    witnesses = [Witness(seat, game.table.state.table, keep=lines.append) for seat in PLAYERS]
    nonces = []
    for _ in range(300):
        if nonces and rng.random() < 0.7:
            message = nonces.pop(rng.randrange(len(nonces)))
        elif game.table.state.throws and rng.random() < 0.2:
            game.store._secrets.pop(game.table.state.throws[0].commitment, None)
            continue
        elif (message := next_message(rng, game.table))["do"] == "nonce":
            message = {"do": "reveal", "by": "gm"}
        reply = answer(game.table, message)
        nonces += filter(None, [witness.see_json(reply) for witness in witnesses])
        if rng.random() < 0.05:
            receipts.append(game.receipt())
    answer(game.table, {"do": "reveal", "by": "gm"})
    found = game.audit(receipts=[*receipts, game.receipt()], notes=read_notes(lines))
    assert (found.findings, found.pinned) == ((), game.seq)
    assert not ACCUSING & {notice.code for notice in found.notices}
    assert len(found.confirmed) == found.throws["witnessed"] > 0
    assert any(type(event) is e.DiceRevealed for r in game.records for event in r.events)


class Device:
    """One of a player's devices. It saves files a step at a time, while the game goes on."""

    def __init__(self, game, seat, number):
        self.game, self.seat, self.name = game, seat, f"{number:012x}"
        self.lines, self.files, self.saving = [], [], iter(())
        self.reload()

    def reload(self):
        table = self.game.table.state.table
        self.witness = Witness(self.seat, table, notes=list(self.lines), keep=self.lines.append)

    def answer(self, throw):
        (request,) = self.game.table.read(throw - 1, 1)
        return evolve(self.witness.see(request), id=f"web.{self.name}.{throw}")

    def save_evidence(self):
        held = self.witness.notes
        yield
        receipt, count = self.game.receipt(), self.game.seq
        yield
        self.witness.keep_receipt(receipt)
        yield
        log = framed(self.game.store.read())
        yield
        text = evidence_text(log, self.witness.notes, seat=self.seat, count=count, held=held)
        self.files.append(json.dumps(json.loads(text) | {"device": self.name}))

    def save_loose(self):
        self.witness.keep_receipt(self.game.receipt())
        self.files.append("".join(self.lines))
        yield

    def save_log(self):
        self.files.append(framed(self.game.store.read()))
        yield


STEPS = ["roll", "nonce", "nonce", "evidence", "step", "step", "step", "step"]
STEPS += ["loose", "log", "reload", "restart", "lose", "new-key"]


@settings(max_examples=40, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 2)), min_size=40, max_size=120),
    st.randoms(use_true_random=False),
)
def test_no_timing_makes_an_honest_host_look_guilty(steps, rng):
    game = Hosted("2d10", extra_dice=False, inspiration=False)
    devices = [Device(game, seat, n) for n, seat in enumerate(["rogue", "rogue", "fighter"])]
    claimed = {}
    for step, number in steps:
        device = devices[number]
        waiting = [p for p in game.table.state.throws if p.witness == device.seat]
        if step == "roll" and not waiting:
            game.do(device.seat, "roll", witness=device.seat)
        elif step == "nonce" and waiting:
            throw = waiting[0].throw
            nonce = claimed.setdefault(throw, device).answer(throw)
            if rng.random() < 0.8:  # or it is lost on the way, and sent again
                game.table.send(nonce)
        elif step == "lose" and waiting:
            game.store._secrets.pop(waiting[0].commitment, None)
        elif step == "new-key":
            game.store.put_secret(b"key", game.seq.to_bytes(32))
            game.do("gm", "declare-key", key=host_key(game.store).hex())
        elif step == "restart":
            game.rewind(game.seq)
        elif step == "reload":
            device.reload()
        elif step == "evidence":
            device.saving = device.save_evidence()
        elif step in ("loose", "log"):
            next(getattr(device, f"save_{step}")())
        for each in devices if step == "step" else ():
            next(each.saving, None)
    files = [file for device in devices for file in device.files]
    logs = [file for file in files if read_evidence(as_bytes(file)).entries]
    for log in logs:
        chosen = [log, *rng.sample(files, rng.randint(0, min(3, len(files))))]
        found = together(*chosen)
        assert found.findings == ()
        # Loose notes name no device, so only the other device's can explain what they lack.
        loose = any(file not in logs for file in chosen)
        doubts = (ACCUSING | {"copies-differ"}) - ({"unnoted-nonce"} if loose else set())
        assert not doubts & {notice.code for notice in found.notices}
