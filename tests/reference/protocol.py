"""The pages of the protocol's messages and of its events."""

import inspect
from typing import get_args

import attrs

from reference.markdown import about, blocks, listed, notes, table
from wealwoe import commands, errors
from wealwoe import events as all_events
from wealwoe.commands import base
from wealwoe.log.tags import COMMANDS, EVENTS
from wealwoe.questions import QUESTIONS, Say
from wealwoe.systems.registry import SYSTEMS
from wealwoe.terms import Options, Terms
from wealwoe.views import StateView, lines, replies
from wealwoe_adapters.server.schemas import ANSWERS

_OF_EVERY_COMMAND = tuple(attrs.fields_dict(base.Sent))
_OF_MANY = ("faces", "witness", "for")


def _by_module(kinds):
    """Each module's kinds under its docstring's first line, in the order of their first tags."""
    groups = {}
    for _, name, cls in kinds:
        groups.setdefault(inspect.getmodule(cls), []).append((name, cls))
    return {module.__doc__.splitlines()[0].rstrip("."): own for module, own in groups.items()}


def messages(objects):
    yield "# The protocol"
    yield (
        "The JSON messages that Python, `wealwoe run`, HTTP and WebSocket all take, and their "
        "replies. A message is a [command](#commands), with `do`; a [question](#questions), with "
        "`ask`; or a [typed line](#typed-lines), with `say`. Fields in bold are required. "
        "Where no default is given, it is false, 0 or nothing. "
        "[Embedding](../embedding.md) shows them in use."
    )
    yield from _commands(objects)
    yield "## A roll's fields"
    yield from blocks(Terms.__doc__)
    yield objects.table(Terms)
    yield "Some belong to certain systems. Giving one to another system is `not-allowed`."
    rows = ((f"`{name}`", listed(sorted(system.uses))) for name, system in SYSTEMS.items())
    yield table(("`system`", "Uses"), rows)
    yield "## Table options"
    yield from blocks(Options.__doc__)
    yield objects.table(Options)
    yield "## Questions"
    yield 'A question appends nothing. A chance is a fraction in lowest terms, such as `"21/100"`.'
    rows = (
        (*objects.row(name, cls, bare=["by"]), objects.link(ANSWERS[name]))
        for name, cls in QUESTIONS.items()
    )
    yield table(("`ask`", "Gives", "Fields", "Reply"), rows)
    yield "## Typed lines"
    yield from blocks(Say.__doc__)
    yield (
        f"The reply is a {objects.link(lines.SaidReply)}, or to a question a "
        f"{objects.link(lines.LinesReply)}. [Typed lines](typed-lines.md) lists the words."
    )
    yield objects.table(Say)
    yield "## Errors"
    yield from blocks(replies.Refusal.__doc__)
    yield table(("`code`", "When"), ((f"`{c}`", notes(errors)[c]) for c in get_args(errors.Code)))
    yield "## The state"
    yield from blocks(StateView.__doc__)
    yield objects.table(StateView)


def _commands(objects):
    yield "## Commands"
    yield from blocks(commands.__doc__)
    yield f"The reply to an accepted command is a {objects.link(replies.CommandReply)}."
    yield "Every command takes these fields:"
    yield objects.table(base.Sent)
    yield "These mean the same wherever they are listed:"
    shared = {k.name: k for cls in (base.Addresses, base.Throws) for k in objects.keys(cls)}
    shared |= {k.name: k for k in objects.keys(commands.Pass) if k.name == "for"}
    rows = ((f"`{n}`", shared[n].type, shared[n].note) for n in ("roll", *_OF_MANY))
    yield table(("Key", "Type", "Meaning"), rows)
    for title, own in _by_module(COMMANDS).items():
        yield f"### {title}"
        rows = []
        for name, cls in own:
            bare = (*_OF_MANY, "roll") if issubclass(cls, base.OnRoll) else _OF_MANY
            undone = "no" if cls in base.NOT_UNDONE else "yes"
            rows.append((*objects.row(name, cls, _OF_EVERY_COMMAND, bare), undone))
        yield table(("`do`", "Does", "Fields", "Can be undone"), rows)


def events(objects):
    yield "# Events"
    yield (
        "Every event that a record can hold. In JSON its name is its `type`, and in Python it is "
        "the like-named class in `wealwoe.events`. Consequences are events too, so a front end can "
        "animate a game without knowing its rules. Ignore events and fields that you do not know."
    )
    yield about(all_events)
    for title, own in _by_module(EVENTS).items():
        yield f"## {title}"
        rows = (objects.row(name, cls, bare=("by", "for", "roll")) for name, cls in own)
        yield table(("`type`", "Says", "Fields"), rows)
