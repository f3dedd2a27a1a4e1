"""The limits that Discord documents for a message, a command and a list of choices.

Each function yields what is wrong. Lengths are in UTF-16 units, the stricter way to count.
"""

import re

ACKNOWLEDGE_SECONDS = 3
TOKEN_SECONDS = 15 * 60
REQUESTS_PER_SECOND = 50
FILE_BYTES = 10 * 1024 * 1024
SUPPRESS_EMBEDS, EPHEMERAL = 1 << 2, 1 << 6


def _sized(what, text, least, most):
    if not least <= len(str(text).encode("utf-16-le")) // 2 <= most:
        yield f"{what} must be {least} to {most} in length"


def message(body, files=()):
    yield from _sized("content", body.get("content") or "", 0, 2000)
    yield from _sized("nonce", body.get("nonce", ""), 0, 25)
    if not ((body.get("content") or "").strip() or body.get("components") or files):
        yield "a message cannot be empty"
    if body.get("embeds"):
        yield "this stand-in has no embeds"
    rows = body.get("components") or []
    if len(rows) > 5 or any(row["type"] != 1 or not 0 < len(row["components"]) < 6 for row in rows):
        yield "there can be 5 rows of 1 to 5 buttons"
    buttons = [button for row in rows for button in row["components"]]
    for button in buttons:
        if button["type"] != 2 or button["style"] not in (1, 2, 3, 4) or "url" in button:
            yield "a button with a custom_id has a style from 1 to 4, and no url"
        yield from _sized("label", button["label"].strip(), 1, 80)
        yield from _sized("custom_id", button["custom_id"], 1, 100)
    if len({button["custom_id"] for button in buttons}) < len(buttons):
        yield "a custom_id cannot be repeated"


def pings(body):
    """With no `allowed_mentions`, every mention counts."""
    allowed = body.get("allowed_mentions") or {"parse": ["everyone", "users", "roles"]}
    return [*allowed.get("parse", ()), *allowed.get("users", ()), *allowed.get("roles", ())]


def choices(offered):
    if len(offered) > 25:
        yield "there can be 25 choices"
    for choice in offered:
        yield from _sized("a choice's name", choice["name"], 1, 100)
        yield from _sized("a choice's value", choice["value"], 0, 100)


def commands(declared):
    if len(declared) > 100 or len({each["name"] for each in declared}) < len(declared):
        yield "there can be 100 commands, each with a name of its own"
    for command in declared:
        options = command.get("options", [])
        needed = [option.get("required", False) for option in options]
        if len(options) > 25 or needed != sorted(needed, reverse=True):
            yield "there can be 25 options, and the required ones come first"
        for each in (command, *options):
            if not re.fullmatch(r"[-_a-z0-9]{1,32}", each["name"]):
                yield f"{each['name']} is no name"
            yield from _sized("a description", each["description"], 1, 100)
            yield from choices(each.get("choices", []))
            if each.get("max_length", 1) > 6000 or (
                each.get("choices") and each.get("autocomplete")
            ):
                yield "an option has 6,000 characters at most, and choices or autocomplete"
