"""The stored form: each value as an array of its fields, with exactly one encoding.

A command or event starts with its tag. A field at its default is nil, and trailing nils are left
out. A choice is its place in its list, or text if it is open and not listed. The hooks are
generated from the shapes when first needed, and check as they go in both directions, so that
whatever is written can be read.
"""

from collections.abc import Callable, Container
from itertools import pairwise, takewhile
from typing import Any, TypeVar

import attrs
import msgpack

from wealwoe.commands import Command
from wealwoe.events import Event
from wealwoe.frozen import compiled, twin
from wealwoe.log.quick_wire import quickened
from wealwoe.log.shapes import Field, Malformed, Shape, Unknown, fields_of, is_unicode
from wealwoe.log.tags import COMMANDS, EVENTS, TAG_OF
from wealwoe.terms import Terms

T = TypeVar("T")
Raw = tuple[Any, ...]

_SMALL = 2**30 - 1


class _Hooks(dict[Any, Callable[..., Any]]):
    """Hooks by tag or by class, each looked up once."""

    def __init__(self, find: Callable[[Any], Callable[..., Any]]) -> None:
        self._find = find

    def __missing__(self, key: Any) -> Callable[..., Any]:
        hook = self[key] = self._find(key)
        return hook


def _by_tag(what: str, table: tuple[tuple[int, str, type], ...]) -> _Hooks:
    def find(tag: int) -> Callable[..., Any]:
        for known, _, cls in table:
            if known == tag:
                return loaders[cls]
        raise Unknown(f"an unknown kind of {what} ({tag})")

    return _Hooks(find)


loaders = _Hooks(lambda cls: _make_loader(cls))
dumpers = _Hooks(lambda cls: _make_dumper(cls))
_command_loaders = _by_tag("command", COMMANDS)
_event_loaders = _by_tag("event", EVENTS)
_COMMAND_CLASSES = frozenset(cls for _, _, cls in COMMANDS)


def dump(value: Any) -> list[Any]:
    """Raises `Malformed` unless every field has exactly its type and is within its bounds."""
    raw: list[Any] = dumpers[type(value)](value)
    return raw


def dump_command(command: Any) -> list[Any]:
    if type(command) not in _COMMAND_CLASSES:
        raise Malformed("not a command")
    raw: list[Any] = dumpers[type(command)](command)
    return raw


def load(raw: Raw, cls: type[T]) -> T:
    value: T = loaders[cls](raw)
    return value


def packed(value: Any) -> bytes:
    """One value by itself, as a secret holds it."""
    data: bytes = msgpack.packb(dump(value))
    return data


def unpacked(data: bytes) -> Raw:
    raw: Raw = msgpack.unpackb(data, use_list=False)
    return raw


def load_command(raw: Any) -> Command:
    if type(raw) is not tuple or not raw or type(raw[0]) is not int:
        raise Malformed("a command with no tag")
    command: Command = _command_loaders[raw[0]](raw)
    return command


def load_events(raws: Raw, only: Container[int] | None = None) -> tuple[Event, ...]:
    events = []
    for raw in raws:
        if type(raw) is not tuple or not raw or type(tag := raw[0]) is not int:
            raise Malformed("an event with no tag")
        if only is None or tag in only:
            events.append(_event_loaders[tag](raw))
    return tuple(events)


def _rising(pairs: tuple[tuple[str, Any], ...]) -> bool:
    return all(a[0] < b[0] for a, b in pairwise(pairs))


def _beyond(v: str, side: str, bound: int) -> str:
    """Python compares small numbers far faster, so a large bound is tried last."""
    small = max(-_SMALL, min(_SMALL, bound))
    return f"{v} {side} {bound}" if small == bound else f"{v} {side} {small} and {v} {side} {bound}"


class _Source:
    """The text of one hook, and the objects that it refers to."""

    def __init__(self, cls: type, *, loading: bool) -> None:
        self.cls, self.loading = cls, loading
        self.lines: list[str] = []
        self.names: dict[str, Any] = {"Malformed": Malformed, "Unknown": Unknown}

    def refer(self, value: object) -> str:
        name = f"k{len(self.names)}"
        self.names[name] = value
        return name

    def add(self, depth: int, line: str) -> None:
        self.lines.append(" " * depth + line)

    def convert_field(self, depth: int, v: str, field: Field) -> None:
        if field.since == 1 and not field.shape.as_object:
            self.convert(depth, v, field.shape, field.key)
        else:  # Few records have these, so their checks are not compiled until one does.
            key = self.refer((self.cls, field.key, self.loading))
            self.add(depth, f"{v} = {self.refer(_field_hooks)}[{key}]({v})")

    def convert(self, depth: int, v: str, shape: Shape, field: str) -> None:
        """Lines that check the variable `v`, and leave its converted value in it."""
        what = self.named(field)

        def refuse_if(test: str) -> None:
            self.add(depth, f"if {test}: raise Malformed('an impossible {what}')")

        sized = _beyond(f"len({v})", ">", shape.high)
        if shape.low:
            sized += f" or not {v}" if shape.low == 1 else f" or len({v}) < {shape.low}"
        match shape.kind:
            case "int":
                low, high = _beyond(v, "<", shape.low), _beyond(v, ">", shape.high)
                refuse_if(f"type({v}) is not int or {low} or {high}")
            case "bool":
                refuse_if(f"type({v}) is not bool")
            case "str" | "bytes":
                refuse_if(f"type({v}) is not {shape.kind} or {sized}")
                if shape.kind == "str" and not self.loading:
                    refuse_if(f"not ({v}.isascii() or {self.refer(is_unicode)}({v}))")
            case "value":
                self.add(depth, f"if type({v}) is str:")
                self.convert(depth + 1, v, shape.items[2], field)
                self.add(depth, f"elif type({v}) is not bool:")
                self.convert(depth + 1, v, shape.items[0], field)
            case "choice" if self.loading:
                self.add(depth, f"if type({v}) is int and {v} >= 0:")
                unknown = f"raise Unknown('an unknown {what}') from None"
                self.add(depth + 1, f"try: {v} = {shape.choices!r}[{v}]")
                self.add(depth + 1, f"except IndexError: {unknown}")
                self.add(depth, "else:")
                self.not_listed(depth + 1, v, shape, field)
            case "choice":
                places = self.refer({choice: n for n, choice in enumerate(shape.choices)})
                refuse_if(f"type({v}) is not str")
                self.add(depth, f"try: {v} = {places}[{v}]")
                self.add(depth, "except KeyError:")
                self.not_listed(depth + 1, v, shape, field)
            case "command":
                hook = load_command if self.loading else dump_command
                self.add(depth, f"{v} = {self.refer(hook)}({v})")
            case "class" if self.loading:
                refuse_if(f"type({v}) is not tuple")
                self.add(depth, f"{v} = {self.refer(loaders[shape.cls])}({v})")
            case "class":
                refuse_if(f"type({v}) is not {self.refer(shape.cls)}")
                self.add(depth, f"{v} = {self.refer(dumpers[shape.cls])}({v})")
            case "pair":
                refuse_if(f"type({v}) is not tuple or {sized}")
                self.add(depth, f"{v}a, {v}b = {v}")
                self.convert(depth, f"{v}a", shape.items[0], field)
                if shape.items[1].optional:
                    self.add(depth, f"if {v}b is not None:")
                self.convert(depth + shape.items[1].optional, f"{v}b", shape.items[1], field)
                self.add(depth, f"{v} = ({v}a, {v}b)")
            case "list":
                refuse_if(f"type({v}) is not tuple or {sized}")
                same = shape.items[0].kind in ("int", "str")
                if not same:
                    self.add(depth, f"{v}s, {v}n = {v}, []")
                self.add(depth, f"for {v}i in {v}:")
                self.convert(depth + 1, f"{v}i", shape.items[0], field)
                if not same:
                    self.add(depth + 1, f"{v}n.append({v}i)")
                    self.add(depth, f"{v} = tuple({v}n)")
                if shape.as_object:
                    refuse_if(f"not {self.refer(_rising)}({v if self.loading else v + 's'})")

    def not_listed(self, depth: int, v: str, shape: Shape, field: str) -> None:
        """An open choice takes any other text. One of ours, as text, would be a second encoding."""
        refuse = f"raise Malformed('an impossible {self.named(field)}')"
        if shape.open:
            self.add(depth, f"if {v} in {shape.choices!r}: {refuse}")
            self.convert(depth, v, shape._replace(kind="str"), field)
        else:
            self.add(depth, refuse)

    def named(self, field: str) -> str:
        return f"`{field}` in {self.cls.__name__}"

    def literal(self, value: object) -> str:
        return repr(value) if value is None or type(value) is bool else self.refer(value)

    def hook(self) -> Callable[..., Any]:
        title = f"{'load' if self.loading else 'dump'} {self.cls.__name__}"
        return compiled(title, self.lines, self.names)


def _make_loader(cls: type) -> Callable[..., Any]:
    source, fields = _Source(cls, loading=True), fields_of(cls)
    slots = ["_"] * (cls in TAG_OF) + [f"v{n}" for n in range(len(fields))]
    padding = source.refer([(None,) * (len(slots) - n) for n in range(len(slots) + 1)])
    source.add(0, "def made(raw):")
    source.add(
        1, f"if len(raw) > {len(slots)}: raise Unknown('an unknown field in {cls.__name__}')"
    )
    source.add(1, f"[{', '.join(slots)}] = raw + {padding}[len(raw)]")
    source.add(1, f"new = {source.refer(twin(cls))}()")
    for n, field in enumerate(fields):
        v, depth = f"v{n}", 1
        if field.shape.optional or not field.required:
            default = "None" if field.required else source.literal(field.default)
            source.add(1, f"if {v} is None: new.{field.name} = {default}")
            source.add(1, "else:")
            depth = 2
        source.convert_field(depth, v, field)
        source.add(depth, f"new.{field.name} = {v}")
    for unstored in attrs.fields(cls):
        if not unstored.metadata.get("stored", True):
            source.add(1, f"new.{unstored.name} = {source.refer(unstored.default)}")
    source.add(1, f"new.__class__ = {source.refer(cls)}")
    source.add(1, "return new")
    return quickened("load", source.hook(), cls, loaders.__getitem__)


def _make_dumper(cls: type) -> Callable[..., Any]:
    source, fields = _Source(cls, loading=False), fields_of(cls)
    tag = [str(TAG_OF[cls])] if cls in TAG_OF else []
    always = [*takewhile(lambda field: field.required and not field.shape.optional, fields)]
    source.add(0, "def made(value):")
    for n, field in enumerate(always):
        source.add(1, f"v{n} = value.{field.name}")
        source.convert(1, f"v{n}", field.shape, field.key)
    slots, rest = tag + [f"v{n}" for n in range(len(always))], fields[len(always) :]
    source.add(1, f"raw = [{', '.join(slots)}]")
    if rest:
        source.add(1, f"raw += {(None,) * len(rest)}")
        source.add(1, f"used = {len(slots)}")
    for slot, field in enumerate(rest, len(slots)):
        value, depth = f"value.{field.name}", 1
        if field.shape.optional or not field.required:
            default = "None" if field.shape.optional else source.literal(field.default)
            source.add(1, f"if {value} is not {default}:")
            depth = 2
        source.add(depth, f"v = {value}")
        if not (field.shape.optional or field.required or field.shape.kind == "bool"):
            # The type is compared too, since False == 0.
            differs = f"v != {default}" if field.default else "v"
            source.add(2, f"if {differs} or type(v) is not {source.refer(type(field.default))}:")
            depth = 3
        source.convert_field(depth, "v", field)
        source.add(depth, f"raw[{slot}] = v")
        source.add(depth, f"used = {slot + 1}")
    if cls in _COMMAND_CLASSES or issubclass(cls, Terms):
        # Release 1.0 takes a choice's text for damage, but a longer array for a newer version's.
        longer = len(tag) + sum(field.since == 1 for field in fields) + 1
        for slot, field in enumerate(fields, len(tag)):
            if field.shape.open:
                source.add(1, f"if type(raw[{slot}]) is str: used = max(used, {longer})")
    source.add(1, "return raw[:used]" if rest else "return raw")
    return quickened("dump", source.hook(), cls, dumpers.__getitem__)


def _make_field_hook(key: tuple[type, str, bool]) -> Callable[..., Any]:
    cls, name, loading = key
    source = _Source(cls, loading=loading)
    source.add(0, "def made(v):")
    source.convert(1, "v", next(field.shape for field in fields_of(cls) if field.key == name), name)
    source.add(1, "return v")
    return source.hook()


_field_hooks = _Hooks(_make_field_hook)
