"""Fast ways to build frozen attrs instances. The speed tricks live here and nowhere else.

A frozen class pays for a Python-level `__setattr__` on every field. A *draft* is an instance of a
twin class with the same slots and no such guard. It is filled in, then frozen by changing its
class, and never escapes unfrozen.
"""

from collections.abc import Callable
from functools import cache, update_wrapper
from importlib import import_module
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast

import attrs

T = TypeVar("T")
P = ParamSpec("P")

try:  # Only the compiled build has it: see compiling/quick.c.
    stand_in: Callable[..., Callable[..., Any]] = import_module("wealwoe._quick").stand_in
    IS_COMPILED = True
except ModuleNotFoundError:
    IS_COMPILED = False


@cache
def twin(cls: type) -> type:
    """The class of `cls`'s drafts. Calling it gives an empty one."""
    unguarded = {name: getattr(object, name) for name in ("__init__", "__setattr__", "__delattr__")}
    return type(cls.__name__, (cls,), {"__slots__": (), **unguarded})


def compiled(title: str, lines: list[str], names: dict[str, Any]) -> Callable[..., Any]:
    """The function `made` that `lines` define. They come from class definitions, never input."""
    exec(compile("\n".join(lines), f"<wealwoe {title}>", "exec"), names)
    return cast("Callable[..., Any]", names["made"])


def copier(
    cls: type[T], *, draft: bool = False, first: type | None = None, but: tuple[str, ...] = ()
) -> Callable[..., T]:
    """A function that builds a `cls`, or its draft, from the like-named fields of any object.

    With `first`, it takes one of those before that object, and prefers its fields. The fields in
    `but` are its further arguments.
    """
    values = {name: f"source.{name}" for name in attrs.fields_dict(cast("Any", cls))}
    if first:
        values |= {name: f"first.{name}" for name in attrs.fields_dict(first) if name in values}
    values |= {name: name for name in but}
    takes = ("first", "source", *but) if first else ("source", *but)
    lines = [f"def made({', '.join(takes)}):", " new = Draft()"]
    lines += [f" new.{name} = {value}" for name, value in values.items()]
    lines += [" return new"] if draft else [" new.__class__ = cls", " return new"]
    names = {"Draft": twin(cast("type", cls)), "cls": cls}
    made = compiled(f"copy {cls.__name__}", lines, names)
    if not IS_COMPILED:
        return made
    fields = tuple((name, (), takes.index(value.split(".")[0])) for name, value in values.items())
    return stand_in("copy", made, names["Draft" if draft else "cls"], fields, None, 1 + bool(first))


def maker(cls: Callable[P, T]) -> Callable[P, T]:
    """A faster equal of a class's constructor, for the few that every roll builds."""
    made = _filler(cls, "{required}{optional}", "new = Draft()", "new.__class__ = cls; return new")
    return stand_in("make", made, cls, _defaults(cls)) if IS_COMPILED else made


class ByValue:
    """attrs' repr, equality and hash. Compiling them for each subclass would slow every start."""

    __slots__ = ()

    def __repr__(self: Any) -> str:
        fields = (f"{f.name}={getattr(self, f.name)!r}" for f in self.__attrs_attrs__ if f.repr)
        return f"{type(self).__name__}({', '.join(fields)})"

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        values = _compared(cast("type", type(self)))
        return self is other or values(self) == values(other)

    def __hash__(self) -> int:
        return hash(_compared(cast("type", type(self)))(self))


@cache
def _compared(cls: Any) -> Callable[[object], object]:
    return attrgetter("__class__", *(field.name for field in attrs.fields(cls) if field.eq))


def quick_init(cls: type[T]) -> type[T]:
    """Replace the `__init__` of a class with many fields by one that fills it in as a draft."""
    # Python looks up each default after a `*` by name, so a guard stands in for the `*`.
    before = (
        "if placed is not twin: raise TypeError(cls.__name__ + '() takes its fields by name')\n"
        " own = type(new); thaw(new, '__class__', Draft if own is cls else twin(own))"
    )
    takes = "new, placed=twin, /, {optional}*, {required}"
    init = _filler(cls, takes, before, "new.__class__ = own")
    init = update_wrapper(init, cls.__init__)
    quick = stand_in("init", init, cls, _defaults(cls)) if IS_COMPILED else init
    cls.__init__ = quick  # type: ignore[method-assign]
    return cls


def _defaults(cls: Any) -> tuple[object, ...]:
    """Each field's name, and its default if it has one, in the order that `_filler` takes them."""
    fields = sorted(attrs.fields(cls), key=lambda f: f.default is not attrs.NOTHING)
    return tuple((f.name, () if f.default is attrs.NOTHING else (f.default,), 0) for f in fields)


def _filler(cls: Any, takes: str, before: str, after: str) -> Callable[..., Any]:
    fields = attrs.fields(cls)
    takes = takes.format(
        required="".join(f"{f.name}, " for f in fields if f.default is attrs.NOTHING),
        optional="".join(f"{f.name}=_{f.name}, " for f in fields if f.default is not attrs.NOTHING),
    )
    lines = [f"def made({takes}):", f" {before}", *(f" new.{f.name} = {f.name}" for f in fields)]
    names = {f"_{f.name}": f.default for f in fields}
    names |= {"Draft": twin(cls), "cls": cls, "twin": twin, "thaw": object.__setattr__}
    return compiled(f"make {cls.__name__}", [*lines, f" {after}"], names)


if TYPE_CHECKING:
    from attrs import evolve as evolve  # mypy checks the fields against this one
else:
    _drafters = {}

    def evolve(inst, **changes):
        cls = type(inst)
        if cls not in _drafters:
            _drafters[cls] = copier(cls, draft=True)
        new = _drafters[cls](inst)
        for name in changes:
            setattr(new, name, changes[name])
        new.__class__ = cls
        return new
