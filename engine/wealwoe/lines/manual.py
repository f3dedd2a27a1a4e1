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
  +1d4  -1d4                               bonus dice, whose faces come last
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
  character Ogre: remove
Spent luck points return on a long rest, and a hidden character's are not counted.
Hiding a character does not take back what the log already shows."""
_PARTY = """
Paste cells, or name a file with tabs, commas, semicolons or a Markdown table:
  name, seat, dex save, rapier, luck, evasion
  Wren, ann, +5, +7 1d8+4, 3, yes
Characters may be rows or columns. Only `name` is needed. `seat`, `hidden`, `luck`,
`halfling`, `evasion` and `features` (with ; between them) are traits. Other columns
are rolls, and `rapier damage` is the rapier's. Columns such as AC and level are left
out. An empty cell changes nothing. If a cell cannot be read, or an ability looks like
a score, nothing is taken. The GM's saved copy includes the hidden characters."""
_INITIATIVE = """
  initiative Ogre -1, Goblin x4 +2, Lair at 20, ben +1
Once there is an order, it rolls for those named, or else for players with no place.
Initiative is never hidden."""
_DAMAGE = """
  damage #7 1d8+4 fire                     other dice than the roll's own
  damage crit  no-crit  hidden  for ann    from the GM
With no #N it is for one's last attack, or a later save. After a group of attacks it is
for each hit in turn. If no roll is waiting for damage, `damage 2d6` is plain dice."""
_DICE = """
  ann 1d20+6 dex save = 14    words after a formula are its label; faces need the =
  dice 1d20+5 adv             the same as 2d20kh1+5
After `roll`, 2d10 and d20 name systems, as 1d20+4 does before a DC."""
_OPTIONS = f"\nOptions, each also as no-OPTION:\n  {' '.join(SWITCHES)}\n  chain 4 6 8 10"
_MORE = dict.fromkeys(("roll", "call", "contest", "odds"), _FIELDS) | {
    "character": _CHARACTER,
    "party": _PARTY,
    "initiative": _INITIATIVE,
    "damage": _DAMAGE,
    "dice": _DICE,
    "nonce": "\nAnything but 64 hex digits is hashed with SHA-256 to make the nonce.",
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
