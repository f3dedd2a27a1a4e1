"""Every word that starts a line: what it sends, how it is read, and its help."""

from collections.abc import Iterable
from typing import NamedTuple, get_args

from wealwoe.field_types import Scope, Spending, Wait
from wealwoe.lines import asking as q
from wealwoe.lines import characters, clock, combat, derived, history, options, people
from wealwoe.lines import readers as r
from wealwoe.lines import record_keeping as k
from wealwoe.lines.fields import ON_A_ROLL, TERMS, THROWN
from wealwoe.log.json_form import Json
from wealwoe.log.tags import COMMANDS


class Verb(NamedTuple):
    """`sends` starts the message: `do` and `ask` go to the table, and `show` stays here."""

    name: str
    sends: Json
    read: r.Reader
    usage: str
    summary: str
    words: tuple[str, ...]
    aliases: tuple[str, ...]


def _verb(
    usage: str,
    summary: str,
    read: r.Reader | None = None,
    words: Iterable[str] = (),
    aliases: str = "",
    **sends: object,
) -> Verb:
    name = usage.split()[0]
    offered = tuple(word for word in words if word not in ("=", "roll"))
    read = read or r.plain({})
    return Verb(name, sends or {"do": name}, read, usage, summary, offered, tuple(aliases.split()))


_THROWS = r.plain({**ON_A_ROLL, **THROWN})
_ON_ROLL = r.plain(ON_A_ROLL)

# fmt: off
TOPICS: dict[str, tuple[Verb, ...]] = {
    "Seats": (
        _verb("start [RULES] [OPTION...]", "as a first line, choose the rules",
              options.start, options.START),
        _verb("set OPTION [on|off]...|rules RULES", "change the table's options or rules",
              options.settings, [*options.START, "rules"], "set-options", do="set-options"),
        _verb("join NAME...", "seat players", people.join),
        _verb("away [SEAT...]", "stop waiting on a player", people.presence),
        _verb("back [SEAT...]", "a player returns", people.presence),
        _verb("leave", "give up one's seat"),
        _verb("remove SEAT...", "take players' seats away", people.remove, aliases="kick",
              do="leave"),
        _verb("rename [SEAT to] NAME|none", "set a display name", people.rename, ("to", "none")),
        _verb("hand-over SEAT", "make a player the GM", people.hand_over),
        _verb("prefer always|when-losing|never", "when a window waits on this seat", people.prefer,
              get_args(Wait)),
    ),
    "Characters": (
        _verb("character NAME: ROLL +N [DAMAGE], TRAIT...", "make or change a character",
              characters.character, characters.TRAITS),
        _verb("party [FILE|save FILE]", "list the characters, or read or save a spreadsheet's",
              characters.party, ("save",), "characters", show="party"),
    ),
    "Rolls": (
        _verb("roll FIELD... [xN] [FACES]", "call and throw one's own roll", combat.roll,
              [*TERMS, "witness"]),
        _verb("call SEAT...|all FIELD...", "ask for a roll, or a group's", combat.call,
              [*TERMS, "all"]),
        _verb("aid [SEAT]", "help with a called roll", r.aid, aliases="assist helps"),
        _verb("withdraw", "take one's aid back", _ON_ROLL),
        _verb("throw [SAVED|+N] [favorable|unfavorable] [for SEAT] [FACES]", "throw a called roll",
              r.throw, ("for", "witness", "favorable", "unfavorable")),
        _verb("contest SEAT FIELD... vs SEAT FIELD... [tie first|second|draw]",
              "call two rolls; the higher wins", r.contest, [*TERMS, "tie"]),
        _verb('dice FORMULA ["LABEL"] [as NAME] [hidden] [= FACES]', "plain dice, such as 2d6+3",
              r.dice, ("hidden", "witness")),
    ),
    "Weal and Woe": (
        _verb("add [circumstance|aid|feature] [FACE]", "add a die from one's pool",
              r.plain(r.ADD), r.ADD),
        _verb("pass [for SEAT]", "decline to add", r.plain({**ON_A_ROLL, **r.FOR}), r.FOR),
        _verb("close", "stop waiting for more dice", _ON_ROLL),
        _verb("discard FACE [for SEAT]", "remove a die", r.discard, ("for", "die"), "drop"),
        _verb("grant SEAT FEATURE [own|side|any]", "give a standing ground to add", people.grant,
              get_args(Scope)),
        _verb("revoke SEAT FEATURE", "take a grant back", people.revoke),
        _verb("spend shift|double-ten|lucky-break TEXT", "spend all ten dice, or propose to",
              r.spend, get_args(Spending), "propose"),
        _verb("vote yes|no", "answer the proposal", r.vote, ("yes", "no")),
    ),
    "Choices": (
        _verb("keep [FACE FACE] [for SEAT]", "keep two dice, or else the best",
              r.pair({**ON_A_ROLL, **r.FOR}), ("for", "best")),
        _verb("inspire [FACES]", "spend inspiration", _THROWS, aliases="inspiration"),
        _verb("luck [FACES]", "spend a luck point", _THROWS),
        _verb("reroll [FACES]", "throw a halfling's low double again", _THROWS),
        _verb("foresee [FACES]", "throw a pair to hold as a portent", r.plain(THROWN)),
        _verb("portent [FACE FACE]", "use a held pair for a called roll",
              r.pair(ON_A_ROLL)),
    ),
    "Scenes": (
        _verb("initiative [NAME [xN] [+N]]...|remove NAME...", "roll for the party and these foes",
              combat.initiative, ("remove", "witness"), "init"),
        _verb("next", "start the next turn in the order"),
        _verb("damage [#N] [FORMULA] [= FACES]", "throw an attack's damage, or a group's",
              combat.damage, (*combat.DAMAGE, "hidden", "witness")),
        _verb("session [NAME]", "start an evening", history.session),
        _verb("turn CHARACTER", "a combat turn starts", r.character("of")),
        _verb("end-encounter", "end the order, shifts and lucky breaks"),
        _verb("rest [long]", "the pools go to 5 and 5", r.rest, ("long", "short")),
        _verb("award CHARACTER", "give inspiration", r.character("to")),
        _verb("object [#N] TEXT", "dispute a roll: the latest, unless one is named", k.objection,
              aliases="dispute"),
        _verb("answer [#N] TEXT", "answer the objections to a roll", k.answer),
        _verb("note TEXT", "write a line into the log", k.note),
    ),
    "The clock": (
        _verb("tick [resting] [hidden] [FACES]", "pass a turn, and check for an encounter",
              r.plain(clock.TICK), ("resting", "hidden", "witness")),
        _verb("timer NAME TURNS|off [hidden]", "count a torch or a spell down",
              clock.timer, ("off", "hidden")),
        _verb("travel plains|forest|mountains [road] [hidden] [FACE]", "cross a hex, and check",
              clock.travel, clock.TRAVEL),
        _verb("encounter-check [+N|POPULATION [bands N]|people N|hex] [hidden] [FACES]",
              "a flat check; with no field, 1 on a d6", r.plain(clock.CHECK), clock.CHECK),
        _verb("encounter-table [hidden:] [dN] ENTRY, ENTRY...|clear", "set the encounter table",
              clock.encounter_table, ("clear",)),
        _verb("encounter [hidden] [FACE]", "roll on the encounter table", r.plain(clock.CLOCK_DICE),
              ("hidden",)),
    ),
    "Mistakes": (
        _verb("undo [REASON]", "take the latest command back", k.undo),
        _verb("amend [#N] [dc N] [+N] [helpers SEAT...|none] [REASON]",
              "correct the open roll, or the last", k.amend, k.AMEND),
        _verb("cancel [#N] [REASON]", "drop an open roll", k.cancel),
        _verb("adjust WEAL [WOE] [REASON]", "correct the pools", k.adjust, ("weal", "woe")),
    ),
    "Trust": (
        _verb("secrets", "all that is hidden, for the GM", show="secrets"),
        _verb("verdict [#N]", "publish a hidden roll's outcome alone", r.on_a_roll),
        _verb("reveal [#N|clock]", "publish one roll's secrets, all rolls', or the clock's",
              k.reveal, ("clock",)),
        _verb("nonce [throw N] HEX|WORDS", "a witness's part of a throw", k.nonce),
        _verb("abandon [throw N] [FACES] [REASON]", "give up on a witness, and throw anew",
              k.abandon),
        _verb("declare-key HEX", "name a new key for receipts", k.declare_key),
        _verb("import WHO TOTAL [from SOURCE] [LABEL]", "record a roll made elsewhere",
              k.import_roll, ("from",)),
    ),
    "Questions": (
        _verb("state", "the whole table", aliases="show status pools", ask="state"),
        _verb("moves [SEAT]", "what can be typed now", q.about_a_seat, aliases="legal",
              ask="legal"),
        _verb("hint [SEAT]", "what each move would lead to", q.about_a_seat, aliases="advice",
              ask="advice"),
        _verb("odds [FIELD...] [adds woe weal...] [vs FIELD...] | FORMULA",
              "exact chances; alone, the open roll's", q.odds, [*TERMS, "adds", "tie"],
              ask="odds"),
        _verb("how DIE", "throw a d7 or a d14 with ordinary dice", q.how, show="how"),
        _verb("story [#N]", "one roll from start to end", q.story, ask="roll"),
        _verb("find [WHO] [OUTCOME] [LABEL]", "past rolls, as they ended", history.find,
              history.OUTCOMES, ask="rolls"),
        _verb("evenings", "the evenings so far", aliases="sessions", ask="evenings"),
        _verb("log [N]", "the latest records", q.log, aliases="records", ask="records"),
        _verb("help [WORD]", "these words, or more on one", q.topic, aliases="?", show="help"),
        _verb("quit", "leave; the game is already saved", aliases="exit", show="quit"),
    ),
}
# fmt: on


def derived_verb(name: str, command: type) -> Verb:
    """The verb of a command that has none above, from its class alone."""
    fields = derived.typed_fields(command)
    usage = " ".join([name, *map(derived.usage, fields)])
    return _verb(usage, derived.summary(command), derived.reader(fields), derived.words(fields))


_WORDED = {verb.sends.get("do") for verbs in TOPICS.values() for verb in verbs}
if _others := tuple(derived_verb(name, cls) for _, name, cls in COMMANDS if name not in _WORDED):
    TOPICS["More"] = _others
VERBS = {verb.name: verb for verbs in TOPICS.values() for verb in verbs}
_SHORT_FORMS = (
    _verb("yes", "", do="vote", agree=True),
    _verb("no", "", do="vote", agree=False),
    _verb("long-rest", "", do="rest", long=True),
    _verb("short-rest", "", do="rest"),
)
_NAMED = {
    name: verb for verb in (*VERBS.values(), *_SHORT_FORMS) for name in (verb.name, *verb.aliases)
}
# `gm adds` reads as `gm add` does.
SPELLINGS = {
    name + ("es" if name.endswith("s") else "s"): verb for name, verb in _NAMED.items()
} | _NAMED
