"""`help`: a page of all the words, and a page for each."""

from wealwoe.lines.line import Unclear, brief, fold, nearest
from wealwoe.lines.options import SWITCHES
from wealwoe.lines.pen import Pen
from wealwoe.lines.systems import described
from wealwoe.lines.verbs import SPELLINGS, TOPICS
from wealwoe.state import State

_BASICS = """\
A line is who, what, and the faces thrown. With none, the engine throws.
  join rogue fighter
  rogue roll +3 dc 13 = 6 0        0 is a d10's 10
  call rogue "climb" +3 dc 13 unfavorable
  fighter aid
  rogue throw 6 6
  gm add 2
  fighter pass
  gm discard 6
Leave out the seat when only one can act. #2 names a roll.
"""
_SEATS_BASICS = """\
A line is what you do, and the faces thrown. With none, the table throws.
  roll +3 dc 13
  roll "climb" +3 dc 13 = 6 0      0 is a d10's 10
  2d6+3
  odds +3 dc 13
`moves` lists what you can do now. #2 names a roll.
"""
_FIELDS = """
A roll's fields, in any order:
  +3  dc 13  "label"  as ogre  check|attack|save
  rapier                                   a character's saved roll
  damage 1d8+4  pass-fail
  weal-woe|2d10|d20|dice-chain|actlite     another system, for this roll
  favorable  unfavorable  on SEAT  helpers SEAT...  feature SEAT NAME
  adv [N]  dis [N]  luck N  [no-]halfling  [no-]evasion
  td d8                                    a target die, in place of a DC
  effect half|matching|full|total-failure TEXT
  hidden                                   only the GM sees the dice
  secret dc 15                             only the GM sees the DC
  witness SEAT                             that seat sends a nonce"""
_CHARACTER = """
  character Wren: dex save +5, rapier +7 1d8+4, fireball 8d6
  character Wren: luck 3, halfling, evasion, feature Bless, seat ann
  character Wren: drop rapier, no-evasion, feature none, rename Lark
  character Ogre: hidden, club +6 2d8+4    the GM's; `shown` publishes it
  character Ogre: remove"""
_OPTIONS = f"\nOptions, each also as no-OPTION:\n  {' '.join(SWITCHES)}\n  chain 4 6 8 10"
_MORE = dict.fromkeys(("roll", "call", "contest", "odds"), _FIELDS) | {
    "character": _CHARACTER,
    "start": _OPTIONS,
    "set": _OPTIONS,
}


def manual(topic: str, pen: Pen, at_prompt: bool, state: State) -> list[str]:
    if not topic:
        lines = (_BASICS if at_prompt else _SEATS_BASICS).split("\n")
        for title, verbs in TOPICS.items():
            names = " ".join(verb.name for verb in verbs if at_prompt or verb.name != "quit")
            lines.append(pen.text(f"{title:<14}", bold=True) + names)
        more = "`help WORD` explains one, and `help all` every one."
        return [*lines, "", f"{more} Tab completes." if at_prompt else more]
    key = fold(topic).replace(" ", "-")
    if verb := SPELLINGS.get(key):
        if not verb.summary:
            verb = SPELLINGS[verb.sends["do"]]
        lines = [pen.text(verb.usage, bold=True), f"  {verb.summary}"]
        more = _MORE.get(verb.name, "")
        return (
            lines
            + more.splitlines()
            + [*map(pen.text, described(state) if more is _FIELDS else ())]
        )
    titles = {fold(title).replace(" ", "-"): title for title in TOPICS}
    if key != "all" and key not in titles:
        close = nearest(topic, [*SPELLINGS, *titles])
        advice = f"Did you mean `{close}`?" if close else "`help` lists the words."
        raise Unclear(f"There is no help on {brief(topic)}. {advice}")
    lines = []
    for title in TOPICS if key == "all" else [titles[key]]:
        lines.append(pen.text(title, bold=True))
        for verb in TOPICS[title]:
            usage = f"  {verb.usage}"
            if len(usage) > 32:
                lines.append(usage)
                usage = ""
            lines.append(f"{usage:<34}{pen.text(verb.summary, dim=True)}")
    return lines + (_FIELDS.splitlines() if key == "all" else [])
