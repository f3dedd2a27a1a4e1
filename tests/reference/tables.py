"""The pages that are made from the code's own tables: typed lines, the audit's codes, limits."""

import inspect

import attrs

from reference.markdown import blocks, fenced, listed, notes, notes_in, prose, table
from wealwoe import Audit
from wealwoe import limits as engine_limits
from wealwoe.auditing import headings
from wealwoe.lines import manual
from wealwoe.lines.verbs import TOPICS
from wealwoe.views.story import RollReply
from wealwoe_adapters.server import Limits


def typed_lines():
    yield "# Typed lines"
    yield (
        "The words that the prompt, the browser's line and the protocol's `say` understand. "
        "`help` lists them there, and `help WORD` explains one."
    )
    yield fenced(manual._BASICS)
    for title, verbs in TOPICS.items():
        yield f"## {title}"
        rows = ((f"`{verb.usage}`", prose(verb.summary), listed(verb.aliases)) for verb in verbs)
        yield table(("Line", "Does", "Also spelt"), rows)
        shown = [manual._MORE.get(verb.name) for verb in verbs if verb.name != "odds"]
        yield from map(fenced, filter(None, dict.fromkeys(shown)))


def audit(objects):
    found, noticed = map(notes_in, inspect.getsource(headings).split("\nNOTICES"))
    yield "# The audit's findings and notices"
    yield (
        "Every code that an audit can give. [Settling a dispute](../disputes.md) says how to "
        "run one, and what to do next."
    )
    yield "## Findings"
    yield notes(headings)["FAULTS"]
    rows = ((f"`{c}`", title, found.get(c, "")) for c, title in headings.FAULTS.items())
    yield table(("Code", "Shown as", "Means"), rows)
    yield "## Notices"
    yield notes(headings)["NOTICES"]
    rows = (
        (f"`{code}`", title, noticed.get(code) or prose(remark))
        for code, (title, remark) in headings.NOTICES.items()
    )
    yield table(("Code", "Shown as", "Means"), rows)
    yield "## The result"
    yield from blocks(Audit.__doc__)
    yield "## A roll's story"
    yield f"`audit --roll N --json` and the question `roll` give a {objects.link(RollReply)}."


def limits():
    yield "# Limits"
    yield "The most that a table takes, and what one server process allows."
    yield "## A table"
    yield from blocks(engine_limits.__doc__)
    rows = (
        (notes(engine_limits)[name], f"{value:,}")
        for name, value in vars(engine_limits).items()
        if name.isupper() and name in notes(engine_limits)
    )
    yield table(("What", "At most"), rows)
    yield "## A server"
    yield from blocks(Limits.__doc__)
    rows = (
        (f"`{field.name}`", f"{field.default:,}", notes(Limits).get(field.name, ""))
        for field in attrs.fields(Limits)
    )
    yield table(("Name", "Default", "Limits"), rows)
