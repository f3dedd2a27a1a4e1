"""The report on one roll: its verdict, dice, choices, odds and what it calls proven."""

from fractions import Fraction

import pytest
from attrs import evolve

from support.games import fixed_table
from support.reports import Page, Reported, eventful, worked_example
from support.scenarios import SCENARIOS, steps
from wealwoe import MemoryStore, Refused, answer
from wealwoe import events as e
from wealwoe.auditing.audit import audit
from wealwoe.auditing.story import answer_roll
from wealwoe.log.records import GENESIS, make_record
from wealwoe_adapters.reports import dispute_report
from wealwoe_adapters.reports.steps import MOST_STEPS, percent

DICE = "//ul[@class='dice']/li"
ODDS = "//*[@class='odds']"
CHOSEN = "//tr[@class='chosen']"


def forged(game, kind, **changes):
    """The game's entries with the first event of a kind changed, and every hash made good."""
    entries, previous = [], GENESIS
    for record in game.table.records:
        events = tuple(evolve(v, **changes) if type(v) is kind else v for v in record.events)
        if events != record.events:
            changes = {}
        made = make_record(record.seq, previous, record.time, record.command, events)
        entries.append((made.seq, made.body, previous := made.hash))
    return lambda: entries


def test_the_worked_example():
    page = worked_example().page(1)
    assert page.tree.xpath("//main/*[@id]/@id")[:5] == [
        "verdict",
        "roll",
        "steps",
        "pools",
        "trust",
    ]
    assert page.headline == "Roll 1 followed the rules"
    assert "2 + 6 = 8, and +3 makes 11 against DC 13: a failure" in page["roll"]
    assert page.all(DICE) == [
        "6 d10 Discarded by gm Thrown by rogue Typed in",
        "6 d10 Counted Thrown by rogue Typed in",
        "2 Woe Discarded by fighter Added by gm from the Woe pool, for the circumstances Typed in",
        "2 Weal Counted Added by fighter from the Weal pool, as a helper Typed in",
    ]
    # 64 of 100 pairs reach 10, less the low double 5. A 6 and 6 then stands until the 2 comes.
    assert page.all(f"{ODDS}/b") == ["63%"] * 3 + ["100%"] + ["0%"] * 4
    # Against 6 and 6, the GM's die sinks the roll if it is a 1, 2 or 3.
    assert page.all("(//table)[1]//tr") == [
        "gm had a choice rogue's chance if so",
        "Add a die chosen 70%",
        "Pass 100%",
        "Close the window 100%",
    ]
    assert page.all(CHOSEN)[1:] == [
        "Add a die chosen 70%",
        "Pass chosen 0%",
        "Discard a 6 chosen 0%",
        "Discard a 2 chosen 0%",
    ]
    assert "4 dice were typed in" in page["unproven"]
    assert "dice" not in page["proven"]


def test_the_pools_before_and_after():
    game = Reported()
    game.do("gm", "adjust", weal=2, reason="carried over")
    game.do("ranger", "roll", dc=10, faces=[3, 3])
    assert game.page(1).all("//p[@class='pools']") == [
        "Before Weal 2, Woe 8",
        "After Weal 3, Woe 7",
    ]


@pytest.mark.parametrize(
    ("rules", "terms"),
    [
        ("d20", {"dc": 15, "advantage": 1}),
        ("2d10", {"dc": 15, "disadvantage": 2}),
        ("2d10-simple", {"dc": 11}),
        ("dice-chain", {"dc": 12, "modifier": 2}),
        ("actlite", {"dc": 9}),
    ],
)
def test_a_roll_made_at_one_go_shows_its_odds_before_the_throw(rules, terms):
    game = Reported(rules)
    chance = game.ask("odds", **terms)["odds"]["success"]
    game.do("rogue", "roll", **terms)
    page = game.page(1)
    assert page.tree.xpath(f"{ODDS}/b/@title")[0] == f"Exactly {chance}"
    assert "pools" not in page


def test_a_kept_pair_and_a_contest():
    game = Reported("2d10")
    game.do("rogue", "roll", dc=12, advantage=1, faces=[2, 9, 5])
    game.do("rogue", "keep", dice=[1, 0])
    assert game.page(1).all(CHOSEN) == ["Keep 2 and 9 chosen 0%"]
    assert "Keep 5 and 9 100%" in game.page(1)["steps"]
    game = Reported("d20")
    game.do("gm", "contest", first={"seat": "rogue"}, second={"seat": "fighter"}, tie="draw")
    game.do("fighter", "throw", roll=2, faces=[15])
    game.do("rogue", "throw", faces=[16])
    assert game.page(1).all(ODDS) == ["Now 47.5% to win"]
    assert "rogue wins the contest against fighter, 16 to 15" in game.page(1)["roll"]


def test_only_what_is_certain_reads_as_certain():
    chances = [Fraction(n, 10_000) for n in (0, 1, 10, 6300, 9990, 9999, 10_000)]
    shown = ["0%", "under 0.1%", "0.1%", "63%", "99.9%", "over 99.9%", "100%"]
    assert list(map(percent, chances)) == shown


def test_witnessed_dice_are_proven_only_with_the_notes_and_pinned_only_with_a_receipt():
    game = Reported()
    early = game.receipt()
    game.witnessed("rogue", "roll", dc=10)
    bare = game.page(1, receipts=[early])
    assert "witnessed" in bare["unproven"] and "witnessed" not in bare["proven"]
    assert "No receipt covers it" in bare["verdict"]
    assert "as it was played after record 4" in bare["unproven"]
    full = game.page(1, receipts=[game.receipt()], notes=game.witness.notes)
    assert "The dice are proven" in full["verdict"] and "not been rewritten" in full["verdict"]
    assert "2 dice were witnessed" in full["proven"] and "up to record 6" in full["proven"]
    assert "witnessed" not in full["unproven"] and "as it was played" not in full["unproven"]
    assert [die.endswith("witnessed by rogue Proven") for die in full.all(DICE)] == [True] * 2


def test_one_unwitnessed_die_is_not_covered_by_the_others():
    game = eventful()
    page = game.page(2, notes=game.witness.notes)
    assert "Some of the dice are proven" in page["verdict"]
    assert "1 die was typed in" in page["unproven"]
    assert "DC from 12 to 14" in page["notices"]
    assert "DC" in page["unproven"] and "DC" not in page["proven"]


def test_a_nonce_that_was_known_or_is_missing_from_the_notes_is_in_doubt():
    game = Reported()
    game.witnessed("rogue", "roll")
    for _ in range(2):
        game.do("rogue", "dice", formula="d6", witness="rogue")
        game.do("rogue", "nonce", nonce="07" * 32)
    assert "in doubt" not in game.page(2)["verdict"]
    assert "in doubt" in game.page(3)["verdict"]
    assert "in doubt" in game.page(2, notes=game.witness.notes)["verdict"]
    assert "The dice are proven" in game.page(1, notes=game.witness.notes)["verdict"]


def test_a_roll_thrown_again_after_an_undo_shows_the_first_dice():
    game = Reported()
    game.do("rogue", "roll", dc=9, faces=[9, 8])
    game.do("gm", "undo", reason="cocked")
    game.do("rogue", "roll", dc=9, faces=[1, 2])
    game.do("rogue", "roll", dc=9, faces=[1, 2])
    assert "The GM undid it" in game.page(1)["roll"]
    assert "undone in record 6" in game.page(1)["steps"]
    for roll in (1, 2):
        assert game.page(roll).headline.endswith("but 1 thing is worth a look")
        assert "Already seen: 9 d10 8 d10" in game.page(roll)["notices"]
    assert "could be a second try" in game.page(2)["notices"]
    assert "second try" not in game.page(1)["notices"]
    assert "notices" not in game.page(3)


def test_secrets_stay_secret_until_they_are_revealed():
    pages = []
    for dc, faces in ((17, [10, 9]), (4, [1, 1])):
        game = Reported()
        game.do("gm", "roll", hidden=True, hidden_dc=dc, faces=faces)
        pages.append(
            [game.html(roll).replace(game.table.head.hex(), "") for roll in (1, None)],
        )
    assert pages[0] == pages[1]
    assert "still hidden" in game.page(1)["verdict"]
    game.do("gm", "reveal")
    page = game.page(1)
    assert "The hidden DC of 4 is the one locked in" in page["proven"]
    assert "2 dice were typed in" in page["unproven"]


def test_a_changed_face_fails_its_roll_and_puts_later_ones_in_doubt():
    game = worked_example()
    game.do("rogue", "roll", faces=[1, 2])
    entries = forged(game, e.DiceThrown, faces=(1, 1))
    page = Page(dispute_report(entries, roll=1))
    assert page.headline == "Roll 1 fails the check"
    assert "Record 9" in page["faults"] and "faces [1, 1]" in page["faults"]
    assert "first 8 records" in page["proven"] and "DC" not in page["proven"]
    later = Page(dispute_report(entries, roll=2))
    assert later.headline == "The log fails the check, and roll 2 cannot be confirmed"


def test_a_receipt_shows_a_rewrite_within_the_rules():
    honest, rewritten = Reported(), Reported()
    store = MemoryStore()
    for record in honest.table.records:
        store.append(record)
    rewritten.store, rewritten.table = store, fixed_table(store)
    honest.do("rogue", "roll", faces=[9, 8])
    rewritten.do("rogue", "roll", faces=[1, 2])
    assert rewritten.page(1).headline == "Roll 1 followed the rules"
    page = rewritten.page(1, receipts=[honest.receipt()])
    assert page.headline == "The log fails the check, so roll 1 is in doubt"
    assert "The log was rewritten" in page["verdict"]


def test_damage_after_a_roll_leaves_its_story():
    game = worked_example()
    game.do("gm", "rest")
    *sound, (seq, body, hashed) = game.store.read()
    page = Page(dispute_report(lambda: [*sound, (seq, body + b"!", hashed)], roll=1))
    assert page.headline == "The log fails the check, after roll 1"
    assert len(page.all(DICE)) == 4


def test_a_missing_roll_and_unweighed_evidence_are_refused():
    game = worked_example()
    with pytest.raises(Refused, match="no roll 2"):
        game.html(2)
    with pytest.raises(ValueError, match="leave `audit` out"):
        game.html(audit=audit(game.store.read()), receipts=[game.receipt()])


def test_a_log_that_grows_meanwhile_is_reported_as_it_was_audited():
    game = worked_example()
    found, before = audit(game.store.read()), [game.html(1), game.html()]
    game.do("gm", "undo", reason="late")
    assert [game.html(1, audit=found), game.html(audit=found)] == before


def test_many_dice_and_many_steps_are_cut_short():
    game = Reported("2d10")
    game.do("gm", "dice", formula="1000d1000")
    assert "And 960 more dice" in game.page(1)["roll"]
    game.do("gm", "call", seat="rogue", dc=10, advantage=20)
    assert "too many dice for exact odds" in game.page(2)["steps"]
    for dc in range(MOST_STEPS + 9):
        game.do("gm", "amend", dc=dc + 11, reason="again")
    lines = game.page(2).all("//ol/li")
    assert len(lines) == MOST_STEPS + 1
    assert "10 steps left out" in lines[MOST_STEPS // 2]
    assert f"DC {MOST_STEPS + 19} " in lines[-1]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_every_roll_of_every_scenario_tells_its_whole_story(scenario):
    table = fixed_table(store := MemoryStore())
    for step in steps(scenario):
        answer(table, step["send"])
    assert Page(dispute_report(store.read)).headline.startswith("The game followed the rules")
    for roll in range(1, table.state.next_roll):
        page = Page(dispute_report(store.read, roll=roll))
        story = answer_roll(table.records, roll)
        assert page.headline.startswith(f"Roll {roll} followed the rules")
        assert len(page.all(DICE)) == len(story["dice"])
        assert page.all("//*[@class='told']/p[not(@class)]") == [
            moment["text"] for moment in story["moments"] if moment["text"]
        ]
