"""The public surface as one-line facts, so chosen that a compatible change only adds lines."""

import importlib
import inspect
import json
import re
import typing
from pathlib import Path

import attrs
import click

from wealwoe.errors import Code
from wealwoe.log.shapes import fields_of
from wealwoe.log.tags import COMMANDS, EVENTS
from wealwoe_adapters import web
from wealwoe_adapters.cli.main import main
from wealwoe_adapters.server import openapi, schemas

PINNED = Path(__file__).with_name("pinned.txt")
ENGINE = ("", ".events", ".narration", ".odds", ".odds.simulation", ".systems")
ADAPTERS = ("answering", "bridges", "client", "fairness", "receipts", "reports", "server", "stores")
MODULES = [f"wealwoe{name}" for name in ENGINE] + [f"wealwoe_adapters.{name}" for name in ADAPTERS]
# The reducer's own bookkeeping, in the state and its rolls.
INTERNAL = {
    *("earlier", "characters", "next_roll", "changed", "sealed", "system", "systems"),
    *("cast", "sheet", "sheets_of", "known_as", "groups", "group_of", "damage", "damage_of"),
    *("devices", "device", "strays", "sealed_moves", "objections", "held_rolls", "remembered"),
    *("last_left", "since", "over", "at_zero", "fixed", "lacks_bonus", "told", "held_roll"),
}
SCRIPTS = ("static/client.js", "static/verify.js", "static/wealwoe-table.js", "local/local.js")
PACKAGE = Path(__file__).parents[2] / "adapters/npm/package.json"


def facts():
    sources = (python(), command_line(main, "wealwoe"), routes(), messages(), stored())
    sources += (scripts(), package())
    return list(dict.fromkeys(fact for source in sources for fact in source))


def pinned():
    return PINNED.read_text("utf-8").splitlines()


def python():
    public = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            public[f"{module.__name__}.{name}"] = getattr(module, name)
    seen = {value for value in public.values() if inspect.isclass(value)}
    for name, value in public.items():
        yield f"python {name}"
        if inspect.isclass(value):
            yield from members(name, value, seen)
            if "__init__" in vars(value) and is_built_by_users(value):
                yield from signature(name, value)
        elif inspect.isfunction(value):
            yield from signature(name, value)


def is_built_by_users(cls):
    return not getattr(cls, "_is_protocol", False) and cls.__module__ != "wealwoe.state"


def members(name, cls, seen):
    for base in cls.__mro__[1:]:
        if issubclass(base, Exception):
            yield f"python {name} is a {base.__name__}"
    fields = {field.name: field.type for field in attrs.fields(cls)} if attrs.has(cls) else {}
    own = {
        key for base in cls.__mro__ if base.__module__.startswith("wealwoe") for key in vars(base)
    }
    internal = INTERNAL if cls.__module__ == "wealwoe.state" else set()
    for key in sorted(key for key in (own | set(fields)) - internal if not key.startswith("_")):
        yield f"python {name}.{key}"
        if inspect.isfunction(method := getattr(cls, key, None)) or inspect.ismethod(method):
            yield from signature(f"{name}.{key}", method)
        # A class that is not exported is still public where a public field holds one.
        for held in classes_in(fields.get(key)):
            if held not in seen and not held.__name__.startswith("_"):
                seen.add(held)
                yield from members(f"<{held.__name__}>", held, seen)


def classes_in(annotation):
    if inspect.isclass(annotation) and attrs.has(annotation):
        yield annotation
    for part in typing.get_args(annotation):
        yield from classes_in(part)


def signature(name, function):
    taken = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    named = [p for p in taken if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    yield f"python {name}() needs {' '.join(p.name for p in named if p.default is p.empty) or '-'}"
    for place, p in enumerate(named, 1):
        plain = isinstance(p.default, bool | int | float | str | None)
        where = "" if p.kind is p.KEYWORD_ONLY else f" at {place}"
        yield f"python {name}({p.name}{f'={p.default!r}' if plain else ''}){where}"


def command_line(command, name):
    yield f"cli {name} needs {' '.join(p.name for p in command.params if p.required) or '-'}"
    for param in command.params:
        kind = "flag" if getattr(param, "is_flag", False) else param.param_type_name
        for spelling in (*param.opts, *param.secondary_opts):
            yield f"cli {name} {spelling} {kind}"
        for choice in getattr(param.type, "choices", ()):
            yield f"cli {name} {param.opts[0]} takes {choice}"
        if param.envvar:
            yield f"cli {name} reads {param.envvar}"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for sub in command.list_commands(context):
            yield from command_line(command.get_command(context, sub), f"{name} {sub}")


def routes():
    for path, operations in openapi.document()["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            yield route
            for parameter in operation.get("parameters", ()):
                yield f"{route} takes {parameter['name']}"


def messages():
    yield from (f"error {code}" for code in typing.get_args(Code))
    for name, schema in schemas.definitions().items():
        yield from schema_facts(f"message {name}", schema)


def schema_facts(name, schema):
    if not isinstance(schema, dict):
        return
    for value in (*schema.get("enum", ()), *([schema["const"]] if "const" in schema else ())):
        yield f"{name} = {value}"
    kinds = schema.get("type", ())
    for kind in [kinds] if isinstance(kinds, str) else kinds:
        yield f"{name}: {kind}"
    if "$ref" in schema:
        yield f"{name}: {schema['$ref'].rpartition('/')[2]}"
    for key, field in schema.get("properties", {}).items():
        yield from schema_facts(f"{name}.{key}", field or {"type": "any"})
    yield from schema_facts(f"{name}[]", schema.get("items"))
    for choice in (*schema.get("oneOf", ()), *schema.get("anyOf", ()), *schema.get("allOf", ())):
        yield from schema_facts(name, choice)


def stored():
    """A log holds tags, places and the places of choices, so none of them may move."""
    for what, kinds in (("command", COMMANDS), ("event", EVENTS)):
        for tag, name, cls in kinds:
            yield f"stored {what} {name} is {tag}"
            yield from places(f"{what} {name}", cls)


def places(name, cls):
    for place, field in enumerate(fields_of(cls)):
        default = "" if field.required else f", or {field.default!r}"
        yield f"stored {name} {place} is {field.key}{default}"
        for shape in shapes_in(field.shape):
            for at, choice in enumerate(shape.choices):
                yield f"stored choice {shape.choices[0]}… {at} is {choice}"
            if shape.cls:
                yield from places(shape.cls.__name__, shape.cls)


def shapes_in(shape):
    yield shape
    for item in shape.items:
        yield from shapes_in(item)


def scripts():
    for path in (Path(web.__file__).parent / script for script in SCRIPTS):
        name, source = path.name, path.read_text("utf-8")
        single = re.findall(r"^export (?:async )?(?:class|const|function) (\w+)", source, re.M)
        listed = re.findall(r"\w+", " ".join(re.findall(r"^export \{(.*?)\}", source, re.M)))
        yield from (f"script {name} exports {export}" for export in (*single, *listed))


def package():
    manifest = json.loads(PACKAGE.read_text("utf-8"))
    yield from (f"npm {manifest['name']}{entry[1:]}" for entry in manifest["exports"])


if __name__ == "__main__":
    known = set(pinned())
    with PINNED.open("a", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{fact}\n" for fact in facts() if fact not in known)
