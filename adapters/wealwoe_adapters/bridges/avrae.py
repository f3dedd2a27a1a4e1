"""Avrae's messages, as Discord's JSON or as pasted text, and who rolled in them.

Avrae sends every message itself, so the roller comes from a title, the mention above a `!roll`, the
creature that was added to combat, or a `name:` before the roll. A mention gives a name only if the
message lists its `mentions`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attrs import define

from wealwoe_adapters.bridges import moments
from wealwoe_adapters.bridges.checks import checked_roll
from wealwoe_adapters.bridges.documents import objects, text_of
from wealwoe_adapters.bridges.found import (
    NO_TIME,
    UNKNOWN,
    BadRoll,
    Found,
    Moment,
    Note,
    Skipped,
    excerpt,
    is_number,
)
from wealwoe_adapters.bridges.markup import unescape_markdown
from wealwoe_adapters.bridges.workings import NO_TOTAL, STARTS_DICE, read, sightings

SOURCE = "avrae"
LOST_MARKUP = "The strike-outs were lost in copying, so the formula says which dice were kept."

_DISCORD_EPOCH = 1_420_070_400_000
_SHORT = 300
"""A longer line is prose, and names nobody."""
_SPACES = str.maketrans("\u00a0\u202f", "  ")
"""Copying from a window often gives spaces that do not break."""
_TITLE = (
    r"(?P<who>\S.*?) (?P<deed>(?:makes|casts|attacks|uses|attempts|tries|takes|rolls|has|gives"
    r"|heals|spends|activates|throws)\b.*)!"
)
_JOINS = re.compile(r"(?P<who>\S.*?) was added to (?:combat|group .*?) with initiative\b")
_CALLER = re.compile(r"(?:<@!?(?P<id>\d+)>|@(?P<name>.+?))\s*(?::game_die:|🎲|$)")
_TOTAL = re.compile(r"\**Total\**:\**\s*`?(-?\d+)`?\s*", re.IGNORECASE)
_LABEL = re.compile(r"(?:^|[.;!] )[-*>\s]*?(?P<bold>\*\*)?(?P<label>[^*:`;]+?)\**:[*\s]*$")
_BY_TARGET = re.compile(r"\b(?:Save|Check)$", re.IGNORECASE)
_POSTED = re.compile(
    r"\[(?P<time>[^\]]*\d:\d\d[^\]]*)\] (?P<who>[^:]+)"
    r"|(?P<name>.*?) ?— (?P<shown>.*\d:\d\d(?:\s[AP]M)?)"
)
_FIELDS = re.compile(r'(?:.*[,;\t|:])?[\s"*]*')
_ESCAPED = r"(?:\\.|[^\\*\n])*+"
RECAP = re.compile(rf"^- 🎲 \*\*(?P<who>{_ESCAPED})\*\*(?:, \*(?P<label>{_ESCAPED})\*)?: ", re.M)
"""How a roll starts in our own Markdown export."""


@define
class _Scene:
    """Who is acting, and on whom, as far as the lines so far have said."""

    actor: str = UNKNOWN
    deed: str = ""
    target: str = ""
    when: Moment = NO_TIME

    def set_title(self, title: str) -> bool:
        title = " ".join(title.split()).strip("* ") if len(title) < _SHORT else ""
        # Lower case first: in "Rolls Twice makes a check!" the name holds a verb.
        found = re.fullmatch(_TITLE, title) or re.fullmatch(_TITLE, title, re.IGNORECASE)
        if found:
            self.actor, self.target = found["who"], ""
            self.deed = re.sub(r"^makes an? ", "", found["deed"])
        return found is not None


def is_message(data: Mapping[str, Any]) -> bool:
    marks = ("embeds", "author", "author_name", "author_id", "message_id", "channel_id")
    content = data.get("content")
    return (
        "embeds" in data
        or (isinstance(content, str) and any(mark in data for mark in marks))
        or STARTS_DICE.search(text_of(content)) is not None
    )


def identity(message: Mapping[str, Any]) -> str:
    """The message's id, as text: it is too large for a float."""
    found = message.get("message_id", message.get("id"))
    return str(found) if isinstance(found, int | str) else ""


def read_message(message: Mapping[str, Any], place: str) -> Iterator[Found]:
    """The rolls in a Discord message's content and embeds."""
    when, author = _time(message), _author(message)
    names = {str(user.get("id")): _name(user) for user in objects(message.get("mentions"))}

    def rolls(text: object, scene: _Scene) -> Iterator[Found]:
        lines = ((place, line) for line in text_of(text).splitlines())
        for _, line in _join_totals(lines):
            _heed_caller(line, scene, names)
            yield from _read_line(line, place, scene)

    yield from rolls(message.get("content"), _Scene(author, when=when))
    for embed in objects(message.get("embeds")):
        scene = _Scene(_name(embed.get("author")) or author, when=when)
        if not scene.set_title(text_of(embed.get("title"))):
            scene.deed = text_of(embed.get("title"))
        yield from rolls(embed.get("description"), scene)
        for field in objects(embed.get("fields")):
            scene.target = text_of(field.get("name"))
            yield from rolls(field.get("value"), scene)


def read_pasted(lines: Iterable[str]) -> Iterator[Found]:
    """The rolls in text that was copied from Discord, or exported by us as Markdown."""
    scene = _Scene()
    numbered = ((f"line {number}", line) for number, line in enumerate(lines, 1))
    for place, line in _join_totals(numbered):
        if "=" in line or STARTS_DICE.search(line):
            _heed_caller(line, scene, {})
            yield from _read_line(line, place, scene)
        elif not line or len(line) > _SHORT or _heed_caller(line, scene, {}):
            continue
        elif posted := _POSTED.fullmatch(line):
            name = (posted["who"] or posted["name"]).strip()
            when, note = moments.from_text(posted["time"] or posted["shown"])
            is_bot = not name or name.casefold().startswith("avrae")
            scene = _Scene(UNKNOWN if is_bot else name, when=when)
            if note:
                yield Note(place, note)
        elif not scene.set_title(line) and ":" not in line and not line.endswith(("!", "!**")):
            scene.target = line.strip("* ")


def _join_totals(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """`!roll` prints its total on a line of its own: put it back behind its dice."""
    held: tuple[str, str] | None = None
    for place, line in lines:
        line = line.strip()
        if not RECAP.match(line):  # our own export keeps a name's spaces as they are
            line = line.translate(_SPACES)
        if held is not None:
            if not line:
                continue
            total = _TOTAL.fullmatch(line)
            if total and not re.search(r"= `?-?\d+`?$", held[1]):
                tick = "`" if "**" in line else ""
                yield held[0], f"{held[1]} = {tick}{total[1]}{tick}"
                held = None
                continue
            yield held
        held = place, line
    if held is not None:
        yield held


def _heed_caller(line: str, scene: _Scene, names: Mapping[str, str]) -> bool:
    caller = _CALLER.match(line[:_SHORT])
    if caller:
        scene.actor = caller["name"] or names.get(caller["id"]) or f"Discord user {caller['id']}"
        scene.deed = scene.target = ""
    return caller is not None


def _read_line(line: str, place: str, scene: _Scene) -> Iterator[Found]:
    recap = RECAP.match(line)
    if recap:
        line = line[recap.end() :]
    done = 0
    for seen in sightings(line):
        lead, done = line[max(done, seen.start - _SHORT) : seen.start], seen.end
        if isinstance(seen.amount, str):
            alone = _FIELDS.fullmatch(lead) and seen.amount.startswith(NO_TOTAL)
            yield (
                _bare(line[seen.start :], lead, place, scene)
                if alone
                else Skipped(place, seen.amount)
            )
            continue
        if recap:
            who, label = unescape_markdown(recap["who"]), unescape_markdown(recap["label"] or "")
        else:
            who, label = _roller(lead, scene, seen.has_markup)
        try:
            roll = checked_roll(
                seen.amount,
                seen.total,
                place=place,
                source=SOURCE,
                who=who,
                when=scene.when,
                label=label,
                formula=seen.formula,
                whole=seen.total is not None and seen.total.is_integer(),
            )
        except BadRoll as error:
            yield Skipped(place, f"{error}: {excerpt(line[seen.start : seen.end])}")
            continue
        yield roll
        if "~~" not in line[seen.start : seen.end] and not all(die.kept for die in roll.dice):
            yield Note(place, LOST_MARKUP)


def _bare(text: str, lead: str, place: str, scene: _Scene) -> Found:
    """Dice with no total, alone on a line or after fields such as an id and a name."""
    fields = [field.strip('" ') for field in re.split(r"[,;\t|]", lead)]
    names = [field for field in fields if re.search(r"[^\W\d]{2}", field)]
    times = [_time({"id": field}) for field in fields]
    who, label = _roller(lead, scene, True) if lead.rstrip("* ").endswith(":") else ("", "")
    try:
        amount, formula, total = read(text.rstrip('",; \t'))
        return checked_roll(
            amount,
            total,
            place=place,
            source=SOURCE,
            who=who or (names[0] if names else scene.actor),
            when=next((time for time in times if time.ms), scene.when),
            label=label,
            formula=formula,
        )
    except BadRoll:
        return Skipped(place, f"{NO_TOTAL}: {excerpt(text)}")


def _roller(lead: str, scene: _Scene, has_markup: bool) -> tuple[str, str]:
    """Who made a roll and what for, from the words before it."""
    if joins := _JOINS.match(lead):
        return joins["who"], "Initiative"
    labelled = _LABEL.search(lead)
    if labelled is None:
        return scene.actor, scene.deed
    label = labelled["label"].strip()
    if _BY_TARGET.search(label) and scene.deed and scene.target not in ("", "Meta"):
        # A save is listed under its target, in the message of whoever forced it.
        return scene.target, label
    if has_markup and not labelled["bold"] and not scene.deed:
        # Avrae's own labels are bold, so this is a speaker's name in a chat log.
        return label, ""
    return scene.actor, "" if label == "Result" else label


def _name(user: object) -> str:
    if not isinstance(user, dict):
        return text_of(user)
    names = (text_of(user.get(key)) for key in ("nickname", "global_name", "name", "username"))
    return next(filter(None, names), "")


def is_avrae(name: str) -> bool:
    return name.casefold().partition("#")[0] == "avrae"


def _author(message: Mapping[str, Any]) -> str:
    """The sender, unless it is a bot, which rolls for everyone."""
    author = message.get("author")
    name = text_of(message.get("author_name")) or _name(author)
    flagged = isinstance(author, dict) and (author.get("bot") or author.get("isBot"))
    is_bot = flagged or message.get("author_bot") or is_avrae(name)
    return UNKNOWN if is_bot or not name else name


def _time(message: Mapping[str, Any]) -> Moment:
    for key in ("created_at", "timestamp"):
        value: Any = message.get(key)
        if is_number(value):
            # As seconds, 10^11 would be in the year 5138.
            return moments.from_ms(value if value > 1e11 else value * 1000)
        if isinstance(value, str):
            return moments.from_text(value)[0]
    snowflake = identity(message)
    if snowflake.isdecimal() and 17 <= len(snowflake) <= 20:
        return moments.from_ms((int(snowflake) >> 22) + _DISCORD_EPOCH)
    return Moment()
