"""Each notice in full: the rolls, records and dice that a report links to, and what it says."""

import pytest

from support.games import Game
from support.hosts import Hosted, audit, notices, rehashed
from wealwoe.auditing import notices as gathering

NONCE = "07" * 32


def whole(remark):
    """Its record, code, rolls, other records and dice."""
    faces = [face for thrown in remark.dice for face in thrown.faces]
    return remark.seq, remark.code, remark.rolls, remark.records, faces


def latest(game, **evidence):
    found = game.audit(**evidence)
    assert found.ok
    return whole(found.notices[-1]), found.notices[-1].message


@pytest.fixture
def game():
    """Roll 1 is open on a 2 and a 5, after record 7."""
    game = Hosted()
    game.do("gm", "call", seat="rogue", favorable=True, unfavorable=True)
    game.do("rogue", "throw", faces=[2, 5])
    return game


@pytest.mark.parametrize(
    ("do", "fields", "code", "faces", "said"),
    [
        ("cancel", {"reason": "moot"}, "cancel", [2, 5], "gm cancelled roll 1: “moot”."),
        ("close", {}, "closed-on", [2, 5], "waited on rogue."),
        ("amend", {"dc": 9, "reason": "ice"}, "amend", [2, 5], "DC from none to 9: “ice”."),
        (
            "amend",
            {"dc": 9, "modifier": 2, "reason": "ice"},
            "amend",
            [2, 5],
            "to 9 and modifier from +0 to +2:",
        ),
        ("pass", {"for_": "rogue"}, "acted-for", [], "`pass` for rogue, who was present."),
        ("away", {"seat": "rogue"}, "marked-away", [], "gm marked rogue away"),
    ],
)
def test_what_the_gm_does_to_an_open_roll(game, do, fields, code, faces, said):
    game.do("gm", do, **fields)
    remark, message = latest(game)
    assert (remark, said in message) == ((8, code, (1,), (), faces), True)


def test_a_players_own_leaving_and_a_window_closed_on_the_gm_alone_are_no_notice(game):
    game.do("rogue", "away")
    game.do("gm", "close")
    assert notices(game.audit()) == []


def test_a_throw_for_a_player_who_is_away():
    game = Hosted()
    game.do("rogue", "away")
    game.do("gm", "call", seat="rogue")
    game.do("gm", "throw", for_="rogue")
    assert latest(game)[1] == "gm sent `throw` for rogue, who was away."


def test_amended_helpers_and_pools():
    game = Hosted()
    game.do("gm", "call", seat="rogue")
    game.do("gm", "amend", helpers=["ranger", "fighter"], reason="asked")
    assert latest(game)[1] == "gm changed roll 1's helpers from nobody to fighter, ranger: “asked”."
    game.do("gm", "adjust", weal=7, reason="carried over")
    assert latest(game)[1] == "gm set the Weal pool from 5 to 7: “carried over”."


def test_an_amendment_names_an_outcome_only_if_it_changed():
    game = Hosted()
    game.do("gm", "roll", faces=[2, 5])
    game.do("gm", "amend", roll=1, dc=5, reason="it had a DC")
    assert latest(game)[1].endswith("2, 5. Its outcome went from none to success.")
    game.do("gm", "amend", roll=1, dc=6, reason="misread")
    assert latest(game)[1].endswith("Dice already seen: 2, 5.")


def test_an_undo_names_all_that_was_played_while_a_throw_was_pending():
    game = Hosted()
    game.do("gm", "call", seat="ranger")
    game.do("rogue", "roll", witness="rogue")
    game.do("ranger", "throw", roll=1, faces=[2, 5])
    game.witness.attend(game.table)
    faces = [2, 5, *game.state["last"]["dice"]]
    game.do("gm", "undo", reason="too soon")
    remark, message = latest(game)
    assert remark == (10, "undo", (1, 2), (7, 8, 9), faces)
    assert message.startswith(
        "gm undid records 7 to 9, rogue's `roll` and what followed it (rolls 1, 2): “too soon”."
    )
    game.witnessed("gm", "tick")
    game.do("gm", "undo", reason="too soon")
    assert "records 11 to 12, gm's `tick` and what followed it: " in latest(game)[1]


def test_the_fiftieth_undo_still_names_its_record():
    game = Hosted()
    for turn in range(51):
        game.do("gm", "turn", of=str(turn))
    for _ in range(50):
        game.do("gm", "undo", reason="back")
    assert latest(game)[0] == (106, "undo", (), (7,), [])


def test_what_is_revealed_again_after_an_undo_is_still_one_throw():
    game = Hosted()
    for _ in range(2):
        game.do("gm", "roll", hidden=True, hidden_dc=9, faces=[2, 5])
    assert game.audit().throws["sealed"] == 2
    game.do("gm", "reveal")
    game.do("gm", "undo", reason="too soon")
    assert latest(game)[1].endswith("What it revealed stays in the log, for all to read.")
    game.do("gm", "reveal")
    found = game.audit()
    assert (found.throws["sealed"], found.throws["typed"], notices(found)) == (0, 2, [(9, "undo")])


def test_each_secret_that_is_still_hidden_has_its_notice():
    game = Hosted()
    game.do("gm", "roll", hidden=True)
    game.store._secrets.clear()
    game.do("gm", "reveal")
    remark, message = latest(game)
    assert (remark, "lost a secret of roll 1" in message) == (
        (7, "secret-lost", (1,), (), []),
        True,
    )
    game.do("gm", "call", seat="rogue", hidden=True, hidden_dc=9)
    game.do("rogue", "throw")
    game.do("gm", "call", seat="rogue", hidden_dc=9)
    assert [(whole(notice), notice.message) for notice in game.audit().notices[2:]] == [
        (
            (seq, "unrevealed", (roll,), (), []),
            f"The GM has not revealed roll {roll}'s hidden {what}. Until then that is unchecked.",
        )
        for seq, roll, what in ((8, 2, "DC"), (9, 2, "dice"), (10, 3, "DC"))
    ]


@pytest.mark.parametrize(
    ("do", "rolls", "name"),
    [("roll", (1,), "the throw of record 6 (roll 1)"), ("tick", (), "the throw of record 6")],
)
def test_a_throw_that_is_pending_and_then_abandoned(do, rolls, name):
    game = Hosted()
    game.do("gm", do, witness="rogue")
    assert latest(game) == (
        (6, "pending-throw", rolls, (), []),
        f"The log ends while {name} waits for rogue's nonce.",
    )
    game.witness.see(game.records[-1])
    game.do("gm", "abandon", reason="silent")
    remark, message = latest(game)
    assert remark == (7, "abandoned", rolls, (6,), [])
    assert message.startswith(f"gm abandoned {name}, witnessed by rogue: “silent”.")
    remark, message = latest(game, notes=game.witness.notes)
    assert remark == (7, "abandoned-after-nonce", rolls, (6,), [])
    assert "answered the throw of record 6" in message


def test_only_the_gms_moves_on_the_pools_are_noticed_while_a_roll_is_pending():
    game = Hosted()
    game.do("gm", "tick", witness="ranger")
    game.do("gm", "roll", faces=[9, 9])
    game.do("rogue", "roll", witness="rogue")
    game.do("fighter", "roll", faces=[9, 9])
    assert (game.pools, notices(game.audit())) == (
        (5, 5),
        [(6, "pending-throw"), (8, "pending-throw")],
    )
    game.do("gm", "roll", faces=[9, 9])
    remark, message = latest(game)
    assert remark == (10, "while-pending", (2,), (8,), [])
    assert message.startswith("gm's `roll` changed the pools or a shift while roll 2 waited")


def test_a_nonce_that_the_host_saw_before_it_lost_its_secret_is_not_fresh():
    game = Hosted()
    game.do("rogue", "roll", witness="rogue")
    del game.store._secrets[game.table.state.throws[0].commitment]
    game.do("rogue", "nonce", nonce=NONCE)
    game.do("rogue", "nonce", nonce=NONCE)
    remark, message = latest(game)
    assert remark == (8, "reused-nonce", (1,), (7,), [])
    assert message.endswith("shown in record 7, so the host could have chosen the dice.")


def test_a_throw_whose_secret_was_known_is_not_confirmed():
    game = Hosted()
    game.table = type(game.table)(game.store, entropy=lambda size: b"\1" * size)
    game.witnessed("rogue", "roll", system="d20")
    game.witnessed("rogue", "roll", system="d20")
    remark, message = latest(game)
    assert remark == (9, "reused-secret", (2,), (7,), [])
    assert message.endswith("so the witness could have chosen the dice.")
    assert game.audit(notes=game.witness.notes).confirmed == {6}


@pytest.mark.parametrize(("between", "noticed"), [(1, True), (2, False)])
def test_a_nonce_is_remembered_for_the_recent_throws(monkeypatch, between, noticed):
    monkeypatch.setattr(gathering, "RECENT_THROWS", 2)
    game = Hosted("d20")
    for byte in (1, *range(2, 2 + between), 1):
        game.do("rogue", "roll", witness="rogue")
        game.do("rogue", "nonce", nonce=f"{byte:02}" * 32)
    assert notices(game.audit()) == [(game.seq, "reused-nonce")] * noticed


def test_a_key_is_noticed_unless_the_table_started_with_it():
    game = Hosted()
    assert "gm named a first key that signs" in latest(game)[1]
    game.do("gm", "declare-key", key="ab" * 32)
    assert latest(game)[1] == f"gm changed the key that signs receipts, to {'ab' * 8}…"
    short = Hosted("d20")
    keyed = type(short.table)(key=b"\7" * 32)
    keyed.send(short.records[0].command)
    found = audit(rehashed(keyed.records))
    assert (found.ok, found.notices, keyed.state.key) == (True, (), b"\7" * 32)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"dice": [{"face": 1, "sides": 6}, {"face": 6, "sides": 6}, {"face": 9}]}, None),
        ({"dice": [{"face": 0, "sides": 6}]}, "Ann's roll from avrae has a d6 that shows 0."),
        ({"who": "", "faults": ["one", "two"]}, "Someone's roll from avrae: one; two"),
        ({"modifier": 2, "total": 3}, "Ann's roll from avrae claims a total of 3, but comes to 2."),
    ],
)
def test_imported_rolls_are_counted_and_their_faults_named(fields, said):
    game = Hosted()
    for _ in range(2):
        game.do("gm", "import", imported={"who": "Ann", "source": "avrae"} | fields)
    found = game.audit()
    code = "imported-sum" if "total" in fields else "imported-fault"
    wanted = [(6, code, said), (7, code, said)] if said else []
    assert [(n.seq, n.code, n.message) for n in found.notices[1:]] == wanted
    assert found.throws["imported"] == 2


def test_the_audit_as_json(game):
    receipt = game.receipt()
    game.do("gm", "cancel", reason="moot")
    game.witnessed("rogue", "roll")
    forged = rehashed([*game.records, game.records[1]])
    found = audit(forged, receipts=[receipt], notes=game.witness.notes).to_json()
    (finding,), (_, cancel) = found.pop("findings"), found.pop("notices")
    assert (finding["seq"], finding["code"]) == (11, "against-rules")
    assert (cancel["seq"], cancel["rolls"], cancel["dice"][0]["faces"]) == (8, [1], [2, 5])
    assert {grade: n for grade, n in found.pop("throws").items() if n} == {
        "typed": 1,
        "witnessed": 1,
    }
    assert found == {
        "ok": False,
        "records": 11,
        "head": forged[-1][2].hex(),
        "checked": 10,
        "confirmed": 1,
        "pinned": 7,
        "commands": {"signed": 0, "sealed": 0, "unvouched": 0, "unchecked": 0, "host": 10},
    }


def test_each_throw_is_counted_and_a_throw_of_no_dice_is_not(game):
    game.do("gm", "add", faces=[1])
    game.do("gm", "dice", formula="7", faces=[])
    assert game.audit().throws["typed"] == 2


def test_a_key_in_the_second_record_is_already_late():
    game = Game(players=())
    game.do("gm", "declare-key", key="ab" * 32)
    assert notices(audit(rehashed(game.table.records))) == [(2, "key-changed")]
