from html import escape

import pytest

from support.imports import dice_of, found, only, rolls, skipped
from wealwoe_adapters.bridges import Roll, Unreadable

BY = '<span class="tstamp">March 02, 2024 7:11PM</span><span class="by">rogue:</span>'


def group(sides, *faces):
    """Dice as a roll message draws them. A face such as "x3" is dropped."""
    dice = (
        f'<div class="diceroll d{sides}{" dropped" * str(face).startswith("x")}">'
        f'<div class="dicon"><div class="didroll">{str(face).lstrip("x")}</div></div>'
        f"{'+' * (at < len(faces))}</div>"
        for at, face in enumerate(faces, 1)
    )
    return f'<div class="dicegrouping">({"".join(dice)})</div>'


def message(formula, working, total, by=BY):
    return (
        f'<div class="message rollresult">{by}<div class="formula">rolling {escape(formula)}</div>'
        f'<div class="formula formattedformula">{working}</div><strong>=</strong>'
        f'<div class="rolled">{total}</div></div>'
    )


def inline(formula, working, total, attribute="title", kind="general", by=BY):
    working = working.replace("[x", '<span class="basicdiceroll dropped">')
    working = working.replace("[", '<span class="basicdiceroll">').replace("]", "</span>")
    title = escape(f'<img src="q.png" class="inlineqroll"> Rolling {formula} = {working}')
    span = f'<span class="inlinerollresult" {attribute}="{title}">{total}</span>'
    return f'<div class="message {kind}">{by}{span}</div>'


def page(*messages):
    return f'<div class="content">{"".join(messages)}</div>'


def test_a_message_with_no_name_belongs_to_the_last_speaker():
    text = page(
        message("2d20kh1+3", group(20, "x4", 17) + "+3", 20),
        '<div class="message general"><span class="by">gm (GM):</span>Again.</div>',
        message("d6", group(6, 2), 2, by=""),
        inline("d6", "([3])", 3, kind="emote", by=""),
    )
    first, second, third = rolls(text)
    assert dice_of(first) == [(4, 20, False), (17, 20, True)]
    assert (first.who, first.total, first.modifier, first.when.ms) == (
        "rogue",
        20,
        3,
        1709406660000,
    )
    assert (second.who, second.place, third.who) == ("gm (GM)", "message 3", "unknown")


@pytest.mark.parametrize(
    ("text", "faces"),
    [
        (message("2d4!p", group(4, 4, 0, 2), 6), [(4, 4), (1, 4), (2, 4)]),
        (message("2d4!!", group(4, 10, 1), 11), [(4, 4), (4, 4), (2, 4), (1, 4)]),
        (message("1d6!!>5", group(6, 8), 8), [(8, None)]),
        (message("1d4!", group(4, 4, 1), 5), [(4, 4), (1, 4)]),
        (message("2dF", group(6, "+", "-"), 0), [(3, 3), (1, 3)]),
        (message("3d6>5f1", group(6, 5, 6, 1), "1 Successes"), [(5, 6), (6, 6), (1, 6)]),
        (message("1d6 for 2d8 later", group(6, 5), 5), [(5, 6)]),
        (inline("1d20cs>20 + 1[STR] + 1d4[bless]", "([7])+1+([2])", 10), [(7, 20), (2, 4)]),
        (inline("2d6ro<2", "([x1]+[5]+[3])", 8, "original-title"), [(1, 6), (5, 6), (3, 6)]),
        (inline("2d20kh1", "([4]+[17])", 17), [(4, 20), (17, 20)]),
        (message("3d6kh2>4", group(6, 5, "x5", 6), 2), [(5, 6), (5, 6), (6, 6)]),
        (inline("4d6d1", "([x1]+[5]+[3]+[3])", 11), [(1, 6), (5, 6), (3, 6), (3, 6)]),
        (inline("floor(1d8/2)", "floor(([5])/2)", 2), [(5, 8)]),
        (inline("(1+1)d8", "([5]+[1])", 6), [(5, 8), (1, 8)]),
        (inline("1d20+2.14", "([5])+2.14", 7.14), [(5, 20)]),
        (inline("0d6 + 1d8", "()+([5])", 5), [(5, 8)]),
    ],
)
def test_formulas(text, faces):
    got = only(Roll, page(text))
    assert [(die.face, die.sides) for die in got.dice] == faces
    assert got.faults == got.unchecked == ()


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (message("1d6+1", group(6, 2) + "+1", 4), "The total is 4, but the roll comes to 3."),
        (message("1d6", group(6, 9), 9), "A d6 has no face 9."),
        (inline("2d20kl1", "([x3]+[17])", 17), "2d20kl1 should keep 3, but kept 17."),
    ],
)
def test_a_failed_check_is_named(text, fault):
    assert only(Roll, page(text)).faults == (fault,)


def test_a_group_that_chooses_is_unchecked():
    got = only(Roll, page(inline("{1d20,10}kh1", "{([x4])+10}", 10)))
    assert (got.faults, got.modifier, len(got.unchecked)) == ((), None, 1)


def test_what_is_skipped():
    text = page(
        inline("5*2", "5*2", 10),
        message("1t[loot]", group("", '<img src="a.png">'), ""),
        message("1d6", group(6, 2), ""),
    )
    assert [(s.place, s.reason) for s in skipped(text)] == [
        ("message 1", "a sum without dice: 5*2"),
        ("message 2", "a roll on a table, not of dice: 1t[loot]"),
        ("message 3", "a roll with no total: 1d6"),
    ]


def test_a_page_cut_anywhere_inside_a_message_is_refused():
    first, second = message("1d6", group(6, 2), 2), inline("1d20", "([17])", 17)
    for end in range(4, len(second)):
        with pytest.raises(Unreadable, match="cut short"):
            found(f'<div class="content">{first}{second[:end]}')


def test_other_pages_are_refused_with_their_cause():
    with pytest.raises(Unreadable, match="not a Roll20 chat archive"):
        found("<!DOCTYPE html><html><body><p>Hello</p></body></html>")
    with pytest.raises(Unreadable, match="Webpage, Complete"):
        found('<html><script>var msgdata = "W10=";</script></html>')


def test_a_long_archive_on_one_line_is_read_across_its_chunks():
    assert len(rolls(page(*[message("1d6", group(6, 2), 2)] * 3000))) == 3000


def test_a_saved_page_may_hold_a_script_too_long_for_the_parsers_default():
    script = f'<html><script>var msgdata = "{"W" * 11_000_000}";</script>'
    assert len(rolls(script + page(message("1d6", group(6, 2), 2)))) == 1


def test_deep_markup_is_skipped():
    deep = "<b>" * 1500 + group(6, 2) + "</b>" * 1500
    assert "deep" in skipped(page(message("1d6", deep, 2)))[0].reason
