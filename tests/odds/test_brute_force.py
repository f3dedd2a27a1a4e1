"""The odds agree with icepool, and with trying every throw under rules that are restated here."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wealwoe import Options, Terms
from wealwoe.odds import contest_odds, roll_odds
from wealwoe.systems.registry import SYSTEMS
from wealwoe_adapters.cli.odds_tables.views import formula_totals

D10 = range(1, 11)
dcs, modifiers = st.integers(2, 26), st.integers(-4, 6)
kinds, sides = st.sampled_from(["check", "attack", "save"]), st.sampled_from(["party", "foes"])
ties = st.sampled_from(["first", "second", "draw"])
switches = {name: st.booleans() for name in ("degree_cap", "fumbles", "critical_saves")}


def cases(count):
    return settings(max_examples=count, deadline=None, database=None)


@st.composite
def adds(draw, most):
    order = ["weal"] * draw(st.integers(0, most))
    if order and draw(st.booleans()):
        order[draw(st.integers(0, len(order) - 1))] = "woe"
    return order


def chances(outcomes):
    counts = Counter(outcomes)
    return {key: Fraction(count, counts.total()) for key, count in counts.items()}


def of_die(die):
    return {outcome: die.probability(outcome) for outcome in die.outcomes()}


def swing(pair):
    return 0 if pair[0] != pair[1] else 1 if pair[0] > 5 else -1


def degree(pair, terms, options, shift=0):
    margin, moved = sum(pair) + terms.modifier - terms.dc, swing(pair) + shift
    if options.degrees is False:
        return 1 + swing(pair) if terms.kind == "attack" and swing(pair) else int(margin >= 0)
    if terms.kind == "check":
        low, high = (-2, 3) if options.degree_cap else (-99, 99)
        return max(low, min(high, margin // 5 + 1 + moved))
    if terms.kind == "attack":
        return max(-int(options.fumbles), min(2, (margin >= 0) + moved))
    if options.critical_saves:
        return max(-1, min(2, (margin >= 0) + moved + terms.evasion))
    return max(0, min(1, (margin >= 0) + moved))


def best_discards(value, order, side):
    """What any dice come to when each adder in turn removes the die that suits their side."""

    @cache
    def play(dice):
        if len(dice) == 2:
            return value(dice)
        ours = (order[len(order) + 2 - len(dice)] == "weal") == (side == "party")
        return (max if ours else min)(map(play, combinations(dice, len(dice) - 1)))

    return play


def every_throw(play, dice):
    return chances(play(tuple(sorted(throw))) for throw in product(D10, repeat=dice))


@cases(40)
@given(
    st.builds(Terms, dc=dcs, modifier=modifiers, kind=kinds, evasion=st.booleans()),
    st.builds(Options, **switches),
    adds(3),
    sides,
    st.integers(-1, 1),
)
def test_weal_and_woe_against_every_throw(terms, options, order, side, shift):
    own = shift if side == "party" else -shift
    play = best_discards(lambda pair: degree(pair, terms, options, own), order, side)
    odds = roll_odds(terms, options, adds=order, side=side, shift=shift)
    assert odds.degrees == every_throw(play, 2 + len(order))


@pytest.mark.parametrize("woe", [0, 2, 4])
def test_five_added_dice_against_icepool(woe):
    terms, order = Terms(dc=19), ["woe" if place == woe else "weal" for place in range(5)]
    play = best_discards(lambda pair: degree(pair, terms, Options()), order, "party")
    expected = icepool.d10.pool(7).expand().map(lambda dice: play(tuple(dice)), star=False)
    assert roll_odds(terms, adds=order).degrees == of_die(expected)


@pytest.mark.slow
def test_all_ten_dice_against_icepool():
    """With every discard its own, the party keeps the best pair. At DC 25 only 10, 10 will do."""
    odds = roll_odds(Terms(dc=25), adds=["weal"] * 10)
    two_tens = (12 @ icepool.Die({1: 1, 0: 9})) >= 2
    assert odds.success == two_tens.probability(True)


def pairs_to_keep(dice, out, terms, options):
    if options.extra_dice:
        return list(combinations(sorted(dice)[: len(dice) - out], 2))
    pairs = [dice[at : at + 2] for at in range(0, len(dice), 2)]
    return [sorted(pairs, key=lambda pair: (degree(pair, terms, options), sum(pair)))[-1 - out]]


def best_play(terms, options):
    """The greatest (chance of success, expected degree) that luck, a reroll and keeping give."""
    edge = 0 if terms.advantage and terms.disadvantage else terms.advantage - terms.disadvantage
    step = 1 if options.extra_dice else 2

    def throw(dice, more, *rest):
        hands = [dice + new for new in product(D10, repeat=more)]
        ends = [play(tuple(sorted(hand)) if step == 1 else hand, *rest) for hand in hands]
        return tuple(Fraction(sum(aim), len(ends)) for aim in zip(*ends, strict=True))

    @cache
    def afresh(luck):
        return throw((), 2, 0, luck, False)

    @cache
    def play(dice, out, luck, halfling):
        pairs = pairs_to_keep(dice, out, terms, options)
        pair = max(pairs, key=lambda pair: (degree(pair, terms, options), sum(pair)))
        kept = degree(pair, terms, options)
        plans = [(int(kept >= 1), kept)]
        if luck:
            plans.append(throw(dice, step, out, luck - 1, halfling))
        if halfling and swing(pair) < 0:
            plans.append(afresh(luck))
        return max(plans)

    return throw((), 2 + step * abs(edge), max(0, -edge), terms.luck, terms.halfling)


@st.composite
def rolls_of_2d10(draw):
    options = draw(st.builds(Options, degrees=st.booleans(), extra_dice=st.booleans(), **switches))
    most = 2 if options.extra_dice else 1
    edge = draw(st.integers(-most, most))
    terms = Terms(
        system="2d10",
        dc=draw(dcs),
        modifier=draw(modifiers),
        kind=draw(kinds),
        evasion=draw(st.booleans()),
        halfling=draw(st.booleans()),
        advantage=max(0, edge),
        disadvantage=max(0, -edge),
        luck=draw(st.integers(0, most - abs(edge))),
    )
    return terms, options


@pytest.mark.slow
@cases(80)
@given(rolls_of_2d10())
def test_2d10_against_every_throw_and_choice(roll):
    odds = roll_odds(*roll)
    assert (odds.success, odds.expected_degree) == best_play(*roll)


@cases(60)
@given(dcs, modifiers, kinds, st.integers(0, 2), st.integers(0, 2))
def test_d20_against_icepool(dc, modifier, kind, up, down):
    die = icepool.d20
    if bool(up) != bool(down):
        die = die.highest(2) if up else die.lowest(2)
    natural = {1: 0, 20: 2} if kind == "attack" else {}
    expected = die.map(lambda face: natural.get(face, int(face + modifier >= dc)))
    terms = Terms(
        system="d20", dc=dc, modifier=modifier, kind=kind, advantage=up, disadvantage=down
    )
    assert roll_odds(terms).degrees == of_die(expected)


def chain_die(sides):
    return icepool.d(sides) if sides else icepool.Die([0])


@cases(60)
@given(st.integers(-8, 12), st.sampled_from(Options().chain))
def test_target_dice_against_icepool(modifier, td):
    check = chain_die(Options().chain[max(0, min(16, 6 + modifier))])
    odds = roll_odds(Terms(system="dice-chain", modifier=modifier, td=td))
    assert odds.success == (check >= chain_die(td)).probability(True)


@cases(40)
@given(st.integers(2, 14), modifiers, st.integers(0, 3), st.integers(0, 3))
def test_actlite_against_every_throw(dc, modifier, up, down):
    def offers(dice):
        pairs = combinations(dice, 2) if up >= down else [sorted(dice)[:2]]
        good = [pair for pair in pairs if sum(pair) + modifier >= dc]
        tests = (lambda p: True, lambda p: 6 in p, lambda p: p[0] == p[1], lambda p: sum(p) == 12)
        return [any(map(test, good)) for test in tests]

    throws = [offers(dice) for dice in product(range(1, 7), repeat=2 + abs(up - down))]
    expected = [Fraction(sum(column), len(throws)) for column in zip(*throws, strict=True)]
    terms = Terms(system="actlite", dc=dc, modifier=modifier, advantage=up, disadvantage=down)
    odds = roll_odds(terms)
    assert [odds.success, *(odds.crits[c] for c in ("half", "matching", "full"))] == expected


def winners(first, second, tie):
    found = {"first": (first > second), "second": (first < second), "draw": (first == second)}
    won = {who: die.probability(True) for who, die in found.items()}
    drawn, won["draw"] = won["draw"], 0
    won[tie] += drawn
    return won


@cases(20)
@given(modifiers, modifiers, adds(2), adds(1), st.integers(-1, 1), ties)
def test_weal_and_woe_contests_against_icepool(ours, theirs, first, second, shift, tie):
    def scores(modifier, order, side, shift):
        play = best_discards(lambda p: sum(p) + modifier + 5 * (swing(p) + shift), order, side)
        return icepool.Die([play(tuple(sorted(d))) for d in product(D10, repeat=2 + len(order))])

    rolls = Terms(modifier=ours), Terms(modifier=theirs)
    odds = contest_odds(*rolls, adds=(first, second), shift=shift, tie=tie)
    expected = scores(ours, first, "party", shift), scores(theirs, second, "foes", -shift)
    assert odds.winner == winners(*expected, tie)


@cases(40)
@given(st.sampled_from(["d20", "actlite", "dice-chain", "2d10"]), modifiers, modifiers, ties)
def test_other_contests_against_icepool(system, ours, theirs, tie):
    def scores(modifier):
        if system == "dice-chain":
            return chain_die(Options().chain[6 + modifier])
        if system == "2d10":
            return icepool.Die([sum(p) + 5 * swing(p) for p in product(D10, D10)]) + modifier
        return (icepool.d20 if system == "d20" else 2 @ icepool.d6) + modifier

    odds = contest_odds(Terms(system=system, modifier=ours), Terms(modifier=theirs), tie=tie)
    assert odds.winner == winners(scores(ours), scores(theirs), tie)


@pytest.mark.parametrize("sides", [("party", "foes"), ("foes", "party")])
def test_with_target_dice_the_player_takes_a_tie(sides):
    odds = contest_odds(Terms(system="dice-chain"), Terms(), sides=sides)
    assert odds.winner["first" if sides[0] == "party" else "second"] == Fraction(7, 12)


def test_a_halfling_rerolls_for_the_contest():
    scores = [sum(p) + 5 * swing(p) for p in product(D10, D10)]

    def wins(score):
        return Fraction(sum(score >= other for other in scores), 100)

    afresh = sum(map(wins, scores)) / 100
    expected = sum(
        (1 if a == b else 2) * max(wins(a + b + 5 * swing((a, b))), afresh * (swing((a, b)) < 0))
        for a, b in combinations_with_replacement(D10, 2)
    )
    odds = contest_odds(Terms(system="2d10", halfling=True), Terms())
    assert odds.winner["first"] == expected / 100


selects = st.builds(
    "{}{}".format, st.sampled_from(["kh", "kl", "dh", "dl", "ph", "pl"]), st.integers(0, 3)
)
groups = st.builds(
    lambda sign, dice, sides, chosen: f"{sign}{dice}d{sides}{''.join(chosen)}",
    st.sampled_from("+-"),
    st.integers(0, 3),
    st.integers(0, 4),
    st.lists(selects, max_size=2),
)


@cases(80)
@given(st.lists(groups, min_size=1, max_size=2), st.integers(-5, 5))
def test_a_formula_against_every_throw_as_a_table_reads_it(parts, constant):
    terms = Terms(system="plain", formula=f"{' '.join(parts)} {constant:+}")
    plain, options = SYSTEMS["plain"], Options()

    def total(dice):
        (kept,) = plain.keepable(terms, options, dice)
        return plain.read(terms, options, plain.faces_read(dice, kept)).total

    faces = [range(min(1, n), n + 1) for n in plain.sides(terms, options)]
    assert formula_totals(terms.formula) == chances(map(total, product(*faces)))
