"""The page around a report. It is built as a tree, so a string can only ever become text."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from typing import TypeAlias
from xml.etree.ElementTree import Element, tostring

from wealwoe.auditing.audit import Audit
from wealwoe_adapters.text import printable

Content: TypeAlias = "Element | str | Iterable[Content] | None"

_STYLE = files(__package__).joinpath("report.css").read_text("utf-8")
_STYLE_HASH = b64encode(sha256(_STYLE.encode()).digest()).decode()
CONTENT_SECURITY_POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; base-uri 'none'; form-action 'none'"
)

_WORDS = {
    "Log": "The game's diary. Every action is written into it, and nothing is ever erased.",
    "Record": "One numbered entry of the log. Each carries a fingerprint of all before it.",
    "Host": "The computer that runs the game and keeps the log. It is often the GM's.",
    "Witness": (
        "A player whose device helps to throw. The host locks in a secret number, the witness "
        "answers with a random number of their own (the nonce), and the dice follow from both."
    ),
    "Notes": "What a witness's device kept of each throw. They show that its number was used.",
    "Receipt": "A line that the host signs, with the log's fingerprint at that moment.",
    "DC": "The number that a roll has to reach.",
}


def tag(name: str, classes: str = "", /, *content: Content, **attributes: object) -> Element:
    """An element. In an attribute's name, `_` stands for `-`."""
    element = Element(name, {key.replace("_", "-"): str(v) for key, v in attributes.items()})
    if classes := classes.strip():
        element.set("class", classes)
    _fill(element, content)
    return element


def _fill(element: Element, content: Content) -> None:
    if isinstance(content, Element):
        element.append(content)
    elif isinstance(content, str) and len(element):
        element[-1].tail = (element[-1].tail or "") + printable(content)
    elif isinstance(content, str):
        element.text = (element.text or "") + printable(content)
    elif content is not None:
        for part in content:
            _fill(element, part)


def section(name: str, title: str, *content: Content) -> Element:
    return tag("section", "", tag("h2", "", title), content, id=name)


def aside(*content: Content) -> Element:
    return tag("p", "aside", content)


def page(title: str, found: Audit, again: str, *content: Content) -> str:
    """A dispute report. `again` are the arguments with which a reader can repeat the check."""
    words = [(tag("dt", "", word), tag("dd", "", meaning)) for word, meaning in _WORDS.items()]
    return document(
        title,
        tag("p", "kicker", title),
        content,
        _check_it(found, again),
        section("words", "Words used here", tag("dl", "", words)),
    )


def document(title: str, *content: Content, kind: str = "") -> str:
    style = Element("style")
    style.text = _STYLE
    head = tag(
        "head",
        "",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=CONTENT_SECURITY_POLICY),
        tag("title", "", title),
        style,
    )
    root = tag("html", kind, head, tag("body", "", tag("main", "", content)), lang="en")
    return f"<!doctype html>\n{tostring(root, encoding='unicode', method='html')}\n"


def _check_it(found: Audit, again: str) -> Element:
    fingerprint = (
        f"This log's fingerprint at record {found.records} is ",
        tag("code", "", found.head.hex()),
    )
    return section(
        "again",
        "Check it yourself",
        tag(
            "p",
            "",
            "Anyone can edit a page like this one, so trust it as far as you trust whoever made "
            "it. With a copy of the log, you can make your own. It needs none of the GM's secrets:",
        ),
        tag("p", "command", tag("code", "", f"wealwoe audit {again} --html report.html")),
        tag(
            "p",
            "",
            ("Add ", tag("code", "", "--receipt"), " with each receipt that you kept, and "),
            (tag("code", "", "--notes"), " with a witness's file of notes. "),
            "A player's evidence file holds all three, and can take the log's place.",
        ),
        aside(fingerprint) if found.records else None,
    )
