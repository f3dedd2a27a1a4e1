import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.scenarios import SCENARIOS, steps
from wealwoe import Refused, Table, answer
from wealwoe.lines.completion import completions
from wealwoe.lines.line import Unclear
from wealwoe.lines.parser import parse
from wealwoe.lines.spelling import spelt
from wealwoe.lines.verbs import SPELLINGS, VERBS
from wealwoe.log.json_form import command_from_json
from wealwoe.log.tags import COMMANDS
from wealwoe.play.decide import attempt
from wealwoe.play.legal import Rehearsal
from wealwoe_adapters.cli.prompt.session import Session
from wealwoe_adapters.terminal.painter import Painter

CLIMB = ["call rogue +3 dc 13 unfavorable helpers fighter", "6 6", "gm add 2", "fighter add 2"]


def after(*lines):
    session = Session(Table(seed=1), {}, Painter(io.StringIO()), at_prompt=True)
    for line in ('join rogue fighter "Old Ben"', *lines):
        session.enter(line)
    return session


@pytest.mark.parametrize(
    "line",
    [
        "rogue roll +3 dc 13 = 6 0",
        "  ROGUE   Rolls  + 3   DC13  =6,10 ",
        "rogue: roll dc=13 +3 6 and 0",
        "rogue\troll +3 vs 13 faces 6 0  # at last",
        "ｒｏｇｕｅ roll+3 against dc 13 = ６ ０",
    ],
)
def test_case_and_spacing_are_forgiven(line):
    wanted = {"do": "roll", "by": "rogue", "modifier": 3, "dc": 13, "faces": [6, 10]}
    assert parse(line, after().state) == [wanted]


@pytest.mark.parametrize(
    ("before", "line", "fields"),
    [
        ([], "old ben roll −2", {"by": "Old Ben", "modifier": -2}),
        ([], "roll climb the wall as ogre", {"by": "gm", "label": "climb the wall", "as": "ogre"}),
        ([], "roll 2d10 adv 2 = 1 2 3 0", {"advantage": 2, "faces": [1, 2, 3, 10]}),
        ([], "roll d20 adv 3 20", {"system": "d20", "advantage": 1, "faces": [3, 20]}),
        ([], "roll target dice -6 td d10 = 0 0", {"td": 10, "faces": [0, 10]}),
        ([], "rogue 2d6 + 3 = 4 5", {"do": "dice", "formula": "2d6 + 3", "faces": [4, 5]}),
        ([], "dice d% = 00", {"faces": [100]}),
        ([], "call rogue secret dc 15", {"hidden_dc": 15}),
        ([], "call rogue attack secret ac 15", {"hidden_dc": 15, "dc": None, "hidden": None}),
        ([], "roll secret ac15", {"hidden_dc": 15}),
        ([], "roll secret acrobatics", {"hidden": True, "label": "acrobatics"}),
        ([], "roll dc 15 hidden", {"dc": 15, "hidden": True}),
        ([], "adjust woe 8 last week", {"weal": 2, "reason": "last week"}),
        ([], "timer bless spell 10 turns", {"name": "bless spell", "turns": 10}),
        ([], "encounter-table d4 wolves, a monk", {"die": 4, "entries": ["wolves", "a monk"]}),
        ([], "roll Lock-picking+3", {"label": "Lock-picking", "modifier": 3}),
        ([], "roll Dögâ's lock-picking", {"label": "Dögâ's lock-picking"}),
        ([], "roll to jump in a barrel at +3", {"label": "jump in a barrel", "modifier": 3}),
        ([], "roll d20+5adv", {"system": "d20", "modifier": 5, "advantage": 1}),
        (["roll as Ogre = 1 2"], "ogre roll +4", {"by": "gm", "as": "Ogre", "modifier": 4}),
        (["contest rogue vs gm as ogre"], "ogre 7 2", {"do": "throw", "by": "gm", "roll": 2}),
        (["call rogue"], "fighter help rogue", {"do": "aid", "by": "fighter"}),
        ([], "long rest", {"do": "rest", "long": True}),
        ([], "note Room #3, it's locked", {"text": "Room #3, it's locked"}),
        ([], "note see # 3", {"text": "see # 3"}),
        ([], "note - #1 rule: run", {"text": "- #1 rule: run"}),
        (["call rogue"], "fighter helps", {"do": "aid", "by": "fighter"}),
        (["call rogue fighter"], "old ben helps fighter", {"do": "aid", "roll": 2}),
        (["call rogue fighter"], "fighter 3 4", {"do": "throw", "roll": 2, "faces": [3, 4]}),
        (["call rogue fighter"], "throw for rogue", {"by": "gm", "for": "rogue", "roll": 1}),
        (CLIMB, "6", {"do": "discard", "by": "gm", "face": 6}),
        (["join luck"], "luck roll", {"do": "roll", "by": "luck"}),
        (["rogue roll = 1 2"], "amend dc 12 misheard", {"roll": 1, "dc": 12, "reason": "misheard"}),
    ],
)
def test_what_a_line_means(before, line, fields):
    session = after(*before)
    (message,) = parse(line, session.state)
    assert {key: message.get(key) for key in fields} == fields
    session.enter(line)


@pytest.mark.parametrize(
    ("before", "line", "advice"),
    [
        ([], "rogue rlol", "Did you mean `roll`?"),
        ([], "rouge roll", "Did you mean `rogue`?"),
        ([], "call rogue unfavorble", "Did you mean `unfavorable`?"),
        ([], "travel forrest", "Did you mean `forest`?"),
        ([], "wizard roll", "join NAME"),
        ([], "rogue roll 3 dc 13", "A modifier has a sign"),
        ([], "roll dc 10 dc 12", "twice"),
        ([], "roll hidden dc 15", "Hide which?"),
        ([], "roll hidden ac15", "Hide which?"),
        (["call all"], "throw", "Say who"),
        (["call rogue", "call rogue"], "rogue throw", "#1 or #2"),
        (CLIMB, "discard 5", "They show 6, 6, 2 and 2"),
    ],
)
def test_an_unclear_line_says_what_to_type(before, line, advice):
    with pytest.raises(Unclear) as raised:
        parse(line, after(*before).state)
    assert advice in str(raised.value)


def test_every_command_has_a_word():
    assert {name for _, name, _ in COMMANDS} == {v.sends.get("do") for v in VERBS.values()} - {None}


def test_no_word_hides_another():
    for verb in VERBS.values():
        assert [word for word in (verb.name, *verb.aliases) if SPELLINGS[word] != verb] == []


def test_every_listed_move_can_be_typed_back():
    def outcome(state, command):
        after = attempt(state, command, Rehearsal()).state
        rolls = [(r.phase, sorted(r.dice[die] for die in r.in_play)) for r in after.open]
        return after.weal, after.woe, rolls, after.last and after.last.kept, after.proposal

    kinds = set()
    for path in SCENARIOS:
        table = Table(seed=1)
        for step in steps(path):
            answer(table, step["send"])
            state = table.state
            for move in (move for seat in state.seats for move in table.legal(seat.name)):
                (message,) = parse(spelt(move, state), state)
                assert outcome(state, command_from_json(message)) == outcome(state, move)
                kinds.add(message["do"])
    assert kinds >= {"throw", "aid", "add", "pass", "discard", "keep", "luck", "spend", "vote"}


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("RO", "rogue"),
        ("ol", '"Old Ben"'),
        ("gm ", "discard"),
        ("gm discard ", "6"),
        ("call f", "fighter"),
        ("call rogue unfavor", "unfavorable"),
        ("travel m", "mountains"),
    ],
)
def test_completion(typed, first):
    assert next(iter(completions(typed, after(*CLIMB).state)[1])) == first


def test_a_player_is_not_offered_the_gms_words():
    assert "call" in completions("gm ", after().state)[1]
    assert "call" not in completions("rogue ", after().state)[1]


WORDS = sorted({word for verb in VERBS.values() for word in verb.words})
SCRAPS = ["rogue", "gm", "0", "6", "+3", "-", "=", "#1", "#9", "#", '"x"', '""', "d8", "2d6", ","]
WORD = st.sampled_from(WORDS) | st.sampled_from(SCRAPS) | st.text(max_size=4)
LINES = st.tuples(
    st.sampled_from(["", "rogue", "gm"]),
    st.sampled_from(list(VERBS)),
    st.lists(WORD, max_size=4).map(" ".join),
).map(" ".join)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.integers(0, len(CLIMB)), st.lists(LINES, min_size=5, max_size=10))
def test_any_line_is_taken_or_refused_in_words(played, lines):
    session = after(*CLIMB[:played])
    for line in lines:
        completions(line, session.state)
        try:
            session.enter(line)
        except (Unclear, Refused) as error:
            assert str(error).strip()
