import io

import pytest

from wealwoe import Table
from wealwoe.lines.line import Unclear
from wealwoe.lines.verbs import VERBS
from wealwoe_adapters.cli.prompt.session import Session
from wealwoe_adapters.terminal.painter import Painter


class Sitting:
    def __init__(self):
        self.table, self.screen = Table(seed=1), io.StringIO()
        self.session = Session(self.table, {}, Painter(self.screen), at_prompt=True)

    def __call__(self, lines):
        """What the last of these lines shows, with its spaces evened out."""
        for line in lines.split(";"):
            start = self.screen.tell()
            self.session.enter(line)
        return " ".join(self.screen.getvalue()[start:].split())


@pytest.fixture
def play():
    sitting = Sitting()
    sitting("join rogue fighter ranger")
    return sitting


@pytest.mark.parametrize(
    ("rules", "lines", "result"),
    [
        ("weal-woe", "call a +3 dc 13 fav; 2 5; add 9; 2", "5 + 9 = 14, and +3 makes 17"),
        ("2d10", "a roll adv luck 1 dc 14 = 3 4 9; luck 0; keep 9 0", "19 against DC 14"),
        ("2d10-simple", "a roll attack dc 30 = 7 7", "a critical hit"),
        ("d20", "a roll dis +5 dc 15 = 3 20", "3, and +5 makes 8 against DC 15: a failure"),
        ("dice-chain", "call a +2 dc 15; 8 8", "8 against the target die's 8: a success"),
        ("actlite", "a roll dc 7 adv effect full stun = 6 2 6; keep", "“stun”"),
    ],
)
def test_every_system(rules, lines, result):
    assert result in Sitting()(f"start {rules}; join a; {lines}")


@pytest.mark.parametrize(
    ("system", "first", "second"),
    [
        ("weal-woe", "3 4", "5 6"),
        ("2d10", "3 4", "5 6"),
        ("d20", "3", "15"),
        ("dice-chain", "3", "5"),
        ("actlite", "1 2", "5 6"),
    ],
)
def test_a_contest_in_every_system(system, first, second, play):
    play(f"contest rogue {system} +1 vs gm as ogre; rogue {first}")
    assert "ogre wins the contest against rogue" in play(f"gm {second}")


def test_the_table_names_the_moves_that_it_waits_for(play):
    assert "waiting on rogue to inspire or pass" in play("award rogue; rogue roll = 3 4")
    assert "on ranger to luck or keep" in play("ranger roll 2d10 luck 1 = 3 4")


def test_hint_shows_what_the_rangers_die_was_worth(play):
    play("adjust 2; call rogue +3 dc 13 unfav helpers fighter ranger; 6 6; gm add 2; fighter add 2")
    seq, hint = play.table.state.seq, play("hint")
    assert "* ranger add 70% (7/10)" in hint
    assert "ranger pass 0%" in hint
    assert play.table.state.seq == seq


def test_hint_warns_of_the_tenth_die(play):
    assert "tenth" in play("adjust 1; call rogue dc 13 fav; 2 3; hint")


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        ("odds d20 dc 11 adv", "Success: 75% (3/4)"),
        ("odds dice-chain td d6", "Success: 58.3% (7/12)"),
        ("odds actlite dc 7", "Success: 58.3% (7/12)"),
        ("odds d20 vs d20", "52.5% (21/40)"),
        ("odds 2d6+3", "10.00 on average"),
        ("odds 2d6 + 3", "16.7% 10 or more: 58.3%"),
        ("odds dice-chain vs d20", "Success: 17.5% (7/40)"),
        ("odds d8", "4.50 on average"),
        ("call rogue d20 dc 16; odds", "Success: 25% (1/4)"),
        ("call rogue dc 16 unfav; odds", "if nobody adds"),
        ("call rogue dice-chain td d14", "d14: Throw a d20"),
    ],
)
def test_odds(lines, shown, play):
    assert shown in play(lines)


def test_a_wide_spread_fits_on_a_screen(play):
    assert "20 to 38" in play("odds 20d20")
    assert len(play.screen.getvalue().splitlines()) < 40


def test_the_gm_sees_a_secret_that_the_table_does_not_until_the_reveal(play):
    assert "GM only: #1 rogue is against DC 17." in play("call rogue secret dc 17")
    assert "DC 17" not in play("hint") + play("odds") + play("moves")
    assert "GM only: #1 rogue rolled 5 + 9 = 14 against DC 17: a failure" in play("5 9")
    assert "GM only: #2 ogre rolled 3 + 8 = 11" in play("roll as ogre hidden = 3 8")
    public = play("state") + play("log") + play("story 1") + play("story 2")
    assert "DC 17" not in public and "3 + 8" not in public and "3 and 8" not in public
    assert "is against DC 17" in play("reveal #1")
    assert play("secrets") == "GM only: #2 ogre rolled 3 + 8 = 11."
    assert "3 + 8 = 11" in play("reveal")
    assert play("secrets") == "Nothing is hidden."


def test_a_witnessed_throw(play):
    assert "Commitment of throw 5: " in play("rogue roll witness fighter")
    assert "(witnessed)" in play("nonce the owl flies at dusk")
    assert "(typed in)" in play("rogue roll witness fighter; abandon 3 4 gone for tea")


def test_ten_dice_by_vote(play):
    assert "waiting on fighter and ranger to vote" in play(
        "adjust 10; rogue spend lucky break The watch arrives"
    )
    assert "Weal 5" in play("fighter yes; yes")
    assert play.table.state.lucky_breaks[0].text == "The watch arrives"


def test_questions_and_slips_do_not_start_a_table():
    play = Sitting()
    play("help; state; odds dc 10; log; secrets; moves")
    with pytest.raises(Unclear):
        play("strat d20")
    assert play.table.state.seq == 0
    assert "d20" in play("start d20")


def test_ctrl_c_drops_only_the_question(play, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("wealwoe.lines.answers.answer", interrupted)
    assert play("odds dc 10") == "Stopped."
    assert "joins" in play("join wizard")


def test_every_word_has_help(play):
    words, everything = play("help").split(), play("help all")
    for verb in VERBS.values():
        assert verb.name in words
        assert verb.summary in everything
        assert verb.summary in play(f"help {verb.name}")


def test_odds_count_a_shift_that_is_running(play):
    plain, d20, contest = (play(f"odds {roll}") for roll in ("+1 dc 14", "d20 dc 11", "+1 vs +1"))
    play("adjust 10; turn rogue; rogue spend shift; fighter yes; ranger yes")
    assert play("odds +1 dc 14") == play("call rogue +1 dc 14; odds") != plain
    assert play("odds +1 vs +1") != contest
    assert play("odds d20 dc 11") == d20
    assert "wins" in play("odds +1 vs d20 +1")


def test_a_hint_with_no_known_dc_is_headed_as_totals(play):
    assert "rogue's total on average" in play("call rogue secret dc 17 fav; 2 3; hint")
