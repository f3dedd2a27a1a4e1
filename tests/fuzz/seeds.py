"""Small sound inputs for each target, from which the fuzzer sets out."""

import json
from html import escape

from fuzz.targets import BETWEEN_BODIES
from support.every_kind import every_kind
from support.games import fixed_table
from support.scenarios import SCENARIOS, steps
from wealwoe import answer
from wealwoe.log.frames import HEADER, frame
from wealwoe.log.json_lines import record_to_line
from wealwoe.trust.evidence import Receipt, ThrowNote, note_line

_FORMULAS = ["4d6kh3 + 2 [fire]", "d% - 1d4", "3 d 10 dl kh 1 − 7", "0d6 + 1d0"]
_PROMPT = [
    'join a b\ncall a "climb" +3 dc 13 unfavorable\na throw = 6 6\ngm add 2\ndiscard 6\nstate',
    "join a b\ncall all +1 dc 10\na throw\nhint\nb throw 3 4\nclose\nundo oops\nlog\nstory 1",
    "start d20\nroll hidden +2 dc 9\nreveal\n2d6+3\ntimer torch 2\ntick resting 3 19\nhelp roll",
    "start 2d10\njoin a\ncontest a +1 vs gm +2 tie draw\naward a\nodds +3 dc 12\nnote hi",
    'join a\ngrant a "Sneak" own\na prefer never\nrest long\n{"do":"away","by":"a"}',
]
_QUESTIONS = [
    {"do": "start", "by": "gm"},
    {"do": "roll", "by": "gm", "modifier": 2, "dc": 11, "id": "a"},
    {"do": "roll", "by": "gm", "hidden": True, "label": "listen"},
    {"do": "reveal", "by": "gm"},
    {"ask": "state", "by": "gm"},
    {"ask": "records", "after": 1, "limit": 2},
    {"ask": "legal", "by": "gm"},
    {"ask": "roll", "roll": 1},
    {"ask": "odds", "modifier": 3, "dc": 13},
]
_IMPORTED = {"who": "a", "source": "avrae", "total": 3, "dice": [{"face": 3, "sides": 6}]}
# What the scenarios leave out: each game's rules, and then who does what.
_GAMES = [
    (
        "weal-woe",
        ("a", "dice", {"formula": "3d6kh2 - 1d4", "label": "damage"}),
        ("a", "dice", {"formula": "d8", "witness": "b"}),
        ("b", "nonce", {"nonce": "07" * 32}),
        ("a", "dice", {"formula": "d8", "witness": "b"}),
        ("gm", "abandon", {"reason": "gone"}),
    ),
    (
        "2d10",
        ("a", "foresee", {"faces": [2, 1]}),
        ("a", "foresee", {}),
        ("gm", "call", {"seat": "b", "hidden_dc": 12}),
        ("a", "portent", {"pair": [1, 2]}),
        ("gm", "reveal", {}),
        ("gm", "rest", {"long": True}),
    ),
    (
        "d20",
        ("gm", "contest", {"first": {"seat": "a"}, "second": {"seat": "b", "modifier": 1}}),
        ("a", "throw", {"roll": 1, "faces": [3]}),
        ("b", "throw", {"roll": 2}),
        ("gm", "contest", {"first": {"seat": "a"}, "second": {"seat": "b"}, "tie": "draw"}),
        ("gm", "cancel", {"roll": 3, "reason": "peace"}),
    ),
    (
        "weal-woe",
        ("gm", "encounter-table", {"entries": ["wolves", "rain"], "die": 2}),
        ("gm", "encounter", {}),
        ("gm", "encounter-check", {"modifier": 2}),
        ("gm", "grant", {"seat": "a", "feature": "luck"}),
        ("gm", "revoke", {"seat": "a", "feature": "luck"}),
        ("a", "away", {}),
        ("a", "back", {}),
        ("b", "note", {"text": "hello"}),
        ("gm", "declare-key", {"key": "01" * 32}),
        ("gm", "import", {"imported": _IMPORTED}),
    ),
]
_PASTED = [
    "Rogue makes a Stealth check!\n**To Hit**: 2d20kh1 (~~**1**~~, 18) + 5 = `23`",
    "[3/4/2025 8:15 PM] mira\n@mira 🎲\n**Result**: 2d6e6 (**6!**, 2, 3) [fire] * 2\n**Total**: 22",
    "a: (1d4 (2) + 1, ~~1d6 (1)~~)kh1 - 2d8ro<3mi2 (~~1~~, 1 -> 2, 5) / 2 + 1d% (40) = `39`",
    "4d6rr1pl1 (1, 3, 4, 2, 6) = 13",
    "- 🎲 **rogue**, *climb*: 2d10 (10, 10) [not thrown] + 3 = `23` · success",
]
_SHEETS = [
    "Our rolls\n\nDate,Player,Die,Natural,Modifier,Total\n2024-03-14,Zoë,d20,12,3,15\n",
    'Character;Total Value;Natural Value;Kept\n"a; b";Nat20;20;no\nc;7;Unknown;\n',
    "Face\tSides\tCount\n1\t6\t2\n0\t10\t1\n",
    'Who,Dice,Total\na,"2d6 (3, ~~4~~) + 1",4\n',
    "name,d20,d6\na,11,3\n",
]


def _avrae():
    fields = [{"name": "Ogre", "value": "**DEX Save**: 1d20 (4) - 1 = `3`; Failure!"}]
    embed = {"title": "Mira casts Fireball!", "description": _PASTED[2], "fields": fields}
    first = {"message_id": 1045815158234415104, "author_name": "Avrae", "embeds": [embed]}
    second = {
        "id": "7",
        "timestamp": "2024-03-14T20:15:00+01:00",
        "content": "<@1> 🎲\n1d8 (3) = `3`",
        "mentions": [{"id": 1, "name": "mira"}],
    }
    return [f"{json.dumps(first)}\n{json.dumps(second)}\n", json.dumps([second], indent=1)]


def _foundry():
    results = [{"result": 7, "active": True, "count": 7}, {"result": 2, "discarded": True}]
    die = {"class": "Die", "number": 2, "faces": 10, "modifiers": ["kh1"], "results": results}
    roll = {"formula": "2d10kh1 + 3", "total": 10, "terms": [die, {"operator": "+"}, {"number": 3}]}
    pool = {"rolls": [roll], "modifiers": ["kl"], "results": [{"result": 10, "active": True}]}
    nested = [pool, {"fn": "floor", "rolls": [roll]}, {"roll": roll}, {**die, "number": roll}]
    message = {"_id": "a", "speaker": {"alias": "Mira"}, "timestamp": 1, "flavor": "<b>hit</b>"}
    inline = f'<a class="inline-result" data-roll="{escape(json.dumps(roll))}">10</a>'
    messages = [{**message, "rolls": [json.dumps(roll)]}, {**message, "content": inline}]
    messages += [{**message, "roll": {**roll, "terms": [term]}} for term in nested]
    return [json.dumps(each) + "\n" for each in messages]


def _roll20():
    by = '<span class="tstamp">March 02, 2024 7:11PM</span><span class="by">rogue:</span>'
    die = '<div class="diceroll d4"><div class="didroll">{}</div></div>'
    pages = [
        f'<div class="message rollresult">{by}<div class="formula">rolling {formula}</div>'
        f'<div class="formula formattedformula">({die.format(4)}+{die.format(2)})+1</div>'
        '<div class="rolled">7</div></div>'
        for formula in ("2d4+1", "1d4!p+1", "2d4!!+1", "2d4>3f1r1+1")
    ]
    faces = "(<span class='basicdiceroll dropped'>4</span>+<span class=basicdiceroll>9</span>)"
    title = f"Rolling floor({{2d20kh1}}/2) = floor({{{faces}}}/2)"
    inline = f'<span class="inlinerollresult" title="{title}">4</span>'
    return [*pages, f'<div class="message general">{by}{inline}</div>']


def _evidence():
    receipt = Receipt(table=b"t" * 16, count=1, head=b"h" * 32, key=b"k" * 32, signature=b"s" * 64)
    digest = b"d" * 32
    note = ThrowNote(table=b"t" * 16, seq=1, hash=digest, commitment=digest, nonce=digest, roll=1)
    return [str(receipt), f"{note_line(note)}\n{note_line(receipt)}\n"]


def _game(rules, *moves):
    opening = [("gm", "start", {"rules": rules}), ("a", "join", {}), ("b", "join", {})]
    return [{"do": do, "by": by, **fields} for by, do, fields in (*opening, *moves)]


def _played(messages):
    table = fixed_table()
    for message in messages:
        answer(table, message)
    return table.records


def seeds():
    """For each target's name, its inputs."""
    games = [_QUESTIONS, *(_game(*game) for game in _GAMES)]
    games += [[step["send"] for step in steps(path)] for path in SCENARIOS]
    logs = [*map(_played, games), every_kind().records]
    made = {
        "frames": [HEADER + b"".join(frame(r.body, r.hash) for r in log[:4]) for log in logs[:3]],
        "bodies": [BETWEEN_BODIES.join(record.body for record in log) for log in logs],
        "lines": ["\n".join(map(record_to_line, log)) for log in logs],
        "protocol": ["\n".join(map(json.dumps, game)) for game in games],
        "prompt": _PROMPT,
        "formula": _FORMULAS,
        "evidence": _evidence(),
        "avrae": _avrae(),
        "pasted": _PASTED,
        "foundry": _foundry(),
        "roll20": _roll20(),
        "sheet": _SHEETS,
        "tally": ["# a d20, 2024\n12\n7\nNat20\n", "Throws\n3;\n0;\n5;\n"],
    }
    return {
        name: [seed if isinstance(seed, bytes) else seed.encode() for seed in inputs]
        for name, inputs in made.items()
    }
