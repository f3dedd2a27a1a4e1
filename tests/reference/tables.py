"""The pages that are made from the code's own tables: typed lines, the audit's codes, limits."""

import inspect
from importlib import import_module

import attrs

from reference.markdown import blocks, fenced, listed, notes, notes_in, prose, table
from reference.python import members_of
from wealwoe import Audit, Remark
from wealwoe import limits as engine_limits
from wealwoe.auditing import headings
from wealwoe.lines import manual
from wealwoe.lines.verbs import TOPICS
from wealwoe.state import POOL_DICE
from wealwoe.systems import two_d10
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
    yield table(("Member", "Meaning"), (row for row in members_of(Audit) if row[1]))
    yield from blocks(Remark.__doc__)
    yield "## A roll's story"
    yield f"`audit --roll N --json` and the question `roll` give a {objects.link(RollReply)}."


def noted_limits(package, modules):
    """Each constant of these modules that has a `#:` comment."""
    found = [import_module(f"{package}.{name}") for name in modules.split()]
    rows = (
        (notes(module)[name], f"{value:,}")
        for module in found
        for name, value in vars(module).items()
        if name.isupper() and name in notes(module)
    )
    return table(("What", "At most"), rows)


def limits():
    yield "# Limits"
    yield "The most that a table, a question or a file may hold, and what a server allows."
    yield "## A table"
    yield from blocks(engine_limits.__doc__)
    yield noted_limits("wealwoe", "limits")
    yield "## A formula"
    yield noted_limits("wealwoe.notation", "grammar modifiers")
    yield "## Odds"
    yield (
        f"A larger question is refused, as is one with more than {POOL_DICE} added dice. "
        f"Under 2d10, net advantage or disadvantage, helpers and luck may come to "
        f"{two_d10.MOST_LEVELS}, or {two_d10.MOST_HALFLING_LEVELS} for a halfling, and with "
        f"`extra_dice` off disadvantage to {two_d10.MOST_PAIRS_OUT}. "
        "Those near a limit take seconds."
    )
    yield noted_limits(
        "wealwoe",
        "systems.actlite systems.dice_chain notation.chances notation.weights odds.chances",
    )
    yield "## Imported files"
    yield (
        "A file past a limit is refused, and a roll past one is skipped. Text is streamed, while "
        "workbooks and LevelDB folders are held in memory."
    )
    yield noted_limits(
        "wealwoe_adapters",
        "bridges.documents bridges.roll20 bridges.archives bridges.sheets.grid bridges.sheets.rows "
        "bridges.sheets.workbooks bridges.found fairness.judging",
    )
    yield "## The dispute report"
    yield noted_limits("wealwoe_adapters.reports", "remarks steps dice game chart")
    yield "## A server"
    yield from blocks(Limits.__doc__)
    rows = (
        (f"`{field.name}`", f"{field.default:,}", notes(Limits).get(field.name, ""))
        for field in attrs.fields(Limits)
    )
    yield table(("Name", "Default", "Limits"), rows)
