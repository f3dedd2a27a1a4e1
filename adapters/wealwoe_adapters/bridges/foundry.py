"""Foundry VTT's chat messages, and the rolls serialised in them.

A draw from a table is marked as not thrown, because Foundry throws again until the total is on the
table. So is a roll that says it was maximised, though most systems leave no such trace.
"""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from lxml import etree

from wealwoe_adapters.bridges import foundry_dice, moments
from wealwoe_adapters.bridges.checks import Amount, checked_roll, doubted
from wealwoe_adapters.bridges.documents import parsed, text_of
from wealwoe_adapters.bridges.found import UNKNOWN, BadRoll, Found, Note, Skipped, is_number, tidy
from wealwoe_adapters.bridges.markup import foundry_name, unescape_foundry

SOURCE = "foundry"
PRIVATE = "Whispered and blind rolls are imported like any other, for all to read."
TABLE_DRAW = (
    "Draws from a table are no evidence about anyone's dice, and are marked as not thrown: "
    "Foundry throws again until the total is on the table."
)


def is_message(data: Mapping[str, Any]) -> bool:
    return (
        "speaker" in data
        or "$$deleted" in data
        or (isinstance(data.get("terms"), list) and "formula" in data)
        or any(foundry_dice.is_roll(roll) for roll in _listed_rolls(data))
    )


def identity(message: Mapping[str, Any]) -> str:
    return text_of(message.get("_id"))


def read_message(message: Mapping[str, Any], place: str) -> Iterator[Found]:
    """The rolls of a chat message of any version, or a bare roll."""
    is_draw = _is_table_draw(message)
    for raw in [message] if "terms" in message else [*_listed_rolls(message), *_inline(message)]:
        data = parsed(raw) if isinstance(raw, str) else raw
        try:
            if not isinstance(data, dict):
                raise BadRoll("its roll is not valid JSON")
            amount = foundry_dice.amount(data)
            if not is_number(data.get("total")):
                raise BadRoll("a roll with no total")
            if is_draw:
                amount = amount.set_by_rule()
            if _card_explains(message, amount, data["total"]):
                amount = doubted(amount, "its game system may have changed it")
            yield checked_roll(
                amount,
                data["total"],
                place=place,
                source=SOURCE,
                who=_speaker(message),
                when=moments.from_ms(message.get("timestamp")),
                label=unescape_foundry(
                    _plain(text_of(message.get("flavor")) or foundry_dice.flavor(data))
                ),
                formula=text_of(data.get("formula")),
            )
        except BadRoll as error:
            yield Skipped(place, str(error))
        else:
            if is_draw:
                yield Note(place, TABLE_DRAW)
            if message.get("whisper") or message.get("blind"):
                yield Note(place, PRIVATE)


def _is_table_draw(message: Mapping[str, Any]) -> bool:
    flags = message.get("flags")
    scopes = flags.items() if isinstance(flags, dict) else ()
    # Modules that draw from tables copy Foundry's flag, its card, or neither but their name.
    names = (f"{scope} {' '.join(own) if isinstance(own, dict) else ''}" for scope, own in scopes)
    flagged = any(re.search("roll-?table", name, re.IGNORECASE) for name in names)
    return flagged or "table-draw" in text_of(message.get("content"))


def _card_explains(message: Mapping[str, Any], amount: Amount, total: float) -> bool:
    """Whether a game system drew the message, and changed the dice or printed this total in it."""
    content = text_of(message.get("content"))
    if not re.search("<(?:div|form|section|table)", content):
        return False
    printed = re.search(rf"[>\s]{re.escape(str(tidy(total)))}[<\s]", content)
    return bool(amount.faults or printed)


def _listed_rolls(message: Mapping[str, Any]) -> list[Any]:
    rolls = message.get("rolls")
    if isinstance(rolls, list) and rolls:
        return rolls
    return [message["roll"]] if message.get("roll") else []


def _inline(message: Mapping[str, Any]) -> list[str]:
    """A [[1d6]] in a message's text becomes a link that carries its roll."""
    content = text_of(message.get("content"))
    page = _page(content) if "data-roll" in content else None
    if page is None:
        return []
    links = (link for link in page.iter("a") if "inline-result" in link.get("class", ""))
    return [unquote(link.get("data-roll", "")) for link in links]


def _page(markup: str) -> "etree._Element | None":
    parser = etree.HTMLParser(encoding="utf-8")
    return etree.fromstring(markup.encode(errors="replace"), parser)


def _plain(markup: str) -> str:
    page = _page(markup) if "<" in markup else None
    if page is None:
        return html.unescape(markup)
    return " ".join(etree.tostring(page, method="text", encoding="unicode").split())


def _speaker(message: Mapping[str, Any]) -> str:
    speaker = message.get("speaker")
    alias = text_of(speaker.get("alias")).strip() if isinstance(speaker, dict) else ""
    match message:
        case {"flags": {"wealwoe": {"who": str(who)}}} if foundry_name(who).strip() == alias:
            alias = who.strip()  # as it was before our export made it safe
    user = message.get("author") or message.get("user")
    return alias or text_of(user.get("name") if isinstance(user, dict) else user) or UNKNOWN
