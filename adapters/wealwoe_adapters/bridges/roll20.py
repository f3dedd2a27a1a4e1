"""Roll20's chat archive: its messages, who spoke, and the rolls drawn in them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from attrs import define
from lxml import etree

from wealwoe.notation.grammar import MOST_DEPTH
from wealwoe_adapters.bridges import moments, roll20_dice
from wealwoe_adapters.bridges.checks import checked_roll
from wealwoe_adapters.bridges.found import (
    NO_ROLL,
    NO_TIME,
    UNKNOWN,
    BadRoll,
    Found,
    Moment,
    Note,
    Skipped,
    Unreadable,
    excerpt,
)
from wealwoe_adapters.bridges.roll20_dice import Shown

SOURCE = "roll20"
MOST_MESSAGE = 32_000_000  #: Characters from one Roll20 message to the next, scripts included

Element = etree._Element

# Added after the file's text: if it lands inside a message, or inside a tag, the file was cut.
_END = "wealwoe-end"
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")


@define
class _Speaker:
    name: str = UNKNOWN
    when: Moment = NO_TIME


def read(chunks: Iterable[str]) -> Iterator[Found]:
    """The rolls of an archive, which is parsed as it arrives and forgotten message by message."""
    parser = etree.HTMLPullParser(("end",), tag=("div", _END), encoding="utf-8", huge_tree=True)
    speaker, number, pending, ended, unrendered = _Speaker(), 0, 0, False, False
    for chunk in chain(chunks, [f"<{_END}></{_END}>", None]):
        pending += len(chunk or "")
        if pending > MOST_MESSAGE:
            raise Unreadable(
                f"No Roll20 message ends within the limit of {MOST_MESSAGE:,} characters "
                f"(after {number:,} messages)."
            )
        unrendered = unrendered or "var msgdata" in (chunk or "")
        try:
            if chunk is None:
                parser.close()
            else:
                parser.feed(chunk.encode(errors="replace"))
        except etree.LxmlError as error:
            raise Unreadable(f"The page cannot be parsed: {error}.") from error
        for _, element in parser.read_events():
            assert isinstance(element, Element)
            if element.tag == _END:
                if any("message" in _classes(outer) for outer in element.iterancestors()):
                    raise _cut_short(number + 1)
                ended = True
            elif "message" in _classes(element):
                number, pending = number + 1, 0
                yield from _read_message(element, f"message {number}", speaker)
                _forget(element)
    if number and not ended:
        raise _cut_short(number + 1)
    if not number:
        raise Unreadable(
            "This Roll20 page was saved before its messages were drawn. "
            'Save it again as "Webpage, Complete".'
            if unrendered
            else "This is a web page, but not a Roll20 chat archive: it holds no chat messages."
        )


def _cut_short(number: int) -> Unreadable:
    return Unreadable(f"The file is cut short: it ends near message {number}. Save it again.")


def _forget(message: Element) -> None:
    message.clear()
    parent = message.getparent()
    while parent is not None and (earlier := message.getprevious()) is not None:
        if "message" in _classes(parent):
            break
        parent.remove(earlier)


def _classes(element: Element) -> list[str]:
    return (element.get("class") or "").lower().split()


def _text(element: Element) -> str:
    text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return " ".join(text.split())


def _read_message(message: Element, place: str, speaker: _Speaker) -> Iterator[Found]:
    parts: dict[str, list[Element]] = {}
    for element in message.iter("div", "span", "caption"):
        for name in _classes(element) or [str(element.tag)]:
            parts.setdefault(name, []).append(element)
    if "by" in parts:
        speaker.name = _name(_text(parts["by"][0]))
    if "tstamp" in parts:
        speaker.when, note = moments.from_text(_text(parts["tstamp"][0]))
        if note:
            yield Note(place, note)
    # An emote or a description carries no name, and is not the last speaker's.
    nameless = "by" not in parts and {"emote", "desc"} & set(_classes(message))
    titles = parts.get("caption") or parts.get("sheet-label")
    rolls = [message] if "rollresult" in parts or "formattedformula" in parts else []
    rolls += parts.get("inlinerollresult", [])
    if not rolls:
        yield Note(place, NO_ROLL)
    for element in rolls:
        formula = ""
        try:
            formula, working, shown, total = (
                _whole_message(parts) if element is message else _inline(element)
            )
            if not shown:
                raise BadRoll("a sum without dice")
            amount = roll20_dice.amount(formula, working, shown)
            if not _NUMBER.fullmatch(total):
                raise BadRoll("a roll with no total")
            yield checked_roll(
                amount,
                float(total),
                place=place,
                source=SOURCE,
                who=UNKNOWN if nameless else speaker.name,
                when=speaker.when,
                label=_text(titles[0]) if titles else "",
                formula=formula,
            )
        except BadRoll as error:
            yield Skipped(place, f"{error}: {excerpt(formula)}" if formula else str(error))


def _name(by: str) -> str:
    name = by.removesuffix(":").strip()
    if whisper := re.fullmatch(r"\((From|To) (.*)\)", name):
        return whisper[2] if whisper[1] == "From" else UNKNOWN
    return name or UNKNOWN


def _whole_message(parts: dict[str, list[Element]]) -> tuple[str, str, list[Shown], str]:
    if "formula" not in parts or "formattedformula" not in parts:
        raise BadRoll("a roll message that shows no dice")
    formula = re.sub(r"^(\(.*?\))?\s*rolling\s*", "", _text(parts["formula"][0]), flags=re.I)
    shown: list[Shown] = []
    working = _flatten(parts["formattedformula"][0], shown)
    # A count of successes is followed by the word.
    total = _text(parts["rolled"][0]).partition(" ")[0] if "rolled" in parts else ""
    return formula, working, shown, total


def _inline(span: Element) -> tuple[str, str, list[Shown], str]:
    title = span.get("title") or span.get("original-title") or ""
    # A formula such as 2d6r<2 is not escaped a second time, and is not a tag.
    markup = re.sub(r"<(?!/?(?:span|img|br)\b)", "&lt;", title, flags=re.I)
    page = etree.fromstring(f"<p>{markup}</p>".encode(), etree.HTMLParser(encoding="utf-8"))
    shown: list[Shown] = []
    formula, equals, working = _flatten(page, shown).rpartition(" = ")
    if not equals:
        raise BadRoll("an inline roll that does not show its working")
    formula = re.sub(r"^\s*rolling\s*", "", formula, flags=re.I)
    return " ".join(formula.split()), working, shown, _text(span)


def _flatten(element: Element, shown: list[Shown], depth: int = 0) -> str:
    """An element's text, with a mark in place of each die, which is added to `shown`."""
    if depth > MOST_DEPTH:
        raise BadRoll(f"markup more than {MOST_DEPTH} deep")
    classes = _classes(element)
    if "diceroll" in classes or "basicdiceroll" in classes:
        faces = [each for each in element.iter("div") if "didroll" in _classes(each)]
        sizes = [int(name[1:]) for name in classes if re.fullmatch(r"d\d{1,9}", name)]
        face = _text(faces[0] if faces else element)
        shown.append(Shown(face, sizes[0] if sizes else None, "dropped" not in classes))
        return roll20_dice.MARK
    text = [(element.text or "").replace(roll20_dice.MARK, "")]
    for child in element:
        if isinstance(child.tag, str):  # not a comment
            text.append(_flatten(child, shown, depth + 1))
        text.append((child.tail or "").replace(roll20_dice.MARK, ""))
    return "".join(text)
