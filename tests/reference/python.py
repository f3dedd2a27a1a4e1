"""The page of the public Python modules, which are those that tests/surface pins."""

import importlib
import inspect

import attrs

from reference.markdown import about, blocks, listed, notes, table
from surface.facts import INTERNAL, MODULES
from wealwoe.log.tags import NAME_OF


def page():
    yield "# Python"
    yield (
        "The public modules, whose names keep working in later versions. Every other module is "
        "internal. Each [command](protocol.md#commands) is also a class in `wealwoe`, and each "
        "[event](events.md) one in `wealwoe.events`."
    )
    seen = set(NAME_OF)
    for module in map(importlib.import_module, MODULES):
        public = {name: getattr(module, name) for name in module.__all__}
        public = {
            name: thing
            for name, thing in public.items()
            if (inspect.isclass(thing) or inspect.isfunction(thing)) and thing not in seen
        }
        seen |= set(public.values())
        if module.__name__ != "wealwoe.events" and public:
            yield from _module(module, public)


def _module(module, public):
    yield f"## {module.__name__}"
    yield from blocks(module.__doc__)
    large = {name: cls for name, cls in public.items() if _has_a_section(cls)}
    rows = (_row(name, thing) for name, thing in public.items() if name not in large)
    yield table(("Name", "Meaning"), sorted(rows, key=lambda row: row[0][1].isupper()))
    for name, cls in large.items():
        yield f"### {name}"
        if "__init__" in vars(cls) and not getattr(cls, "_is_protocol", False):
            yield _call(name, cls)
        yield from blocks(cls.__doc__)
        yield table(("Member", "Meaning"), members_of(cls))


def _has_a_section(thing):
    plain_class = inspect.isclass(thing) and not attrs.has(thing)
    return plain_class and any(meaning for _, meaning in members_of(thing))


def _row(name, thing):
    if inspect.isfunction(thing):
        return _call(name, thing), about(thing)
    if not attrs.has(thing):
        members = ", ".join(member for member, _ in members_of(thing))
        return f"`{name}`", about(thing) + f"<br>Has {members}." * bool(members)
    hidden = INTERNAL if thing.__module__ == "wealwoe.state" else ()
    fields = [f.name for f in attrs.fields(thing) if f.name not in hidden and f.name[0] != "_"]
    members = [
        member for member, _ in members_of(thing) if member[1:-1].split("(")[0] not in hidden
    ]
    has = ", ".join(filter(None, [listed(fields), *members]))
    return f"`{name}`", about(thing) + f"<br>Has {has}." * bool(has)


def members_of(cls):
    if not attrs.has(cls):
        yield from ((f"`{name}`", note) for name, note in notes(cls).items())
    for name, member in vars(cls).items():
        if name[0] != "_" and isinstance(member, property):
            yield f"`{name}`", about(member)
        elif name[0] != "_" and inspect.isroutine(member):
            yield _call(name, getattr(cls, name)), about(getattr(cls, name))


def _call(name, thing):
    """The signature, without the annotations, which an editor shows."""
    plain = []
    for given in inspect.signature(thing).parameters.values():
        default = given.default
        if not isinstance(default, int | float | str | tuple | None) and default is not given.empty:
            default = ...
        if given.name != "self":
            plain.append(given.replace(annotation=given.empty, default=default))
    return f"`{name}{inspect.Signature(plain)}`".replace("Ellipsis", "...")
