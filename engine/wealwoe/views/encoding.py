"""How a view becomes JSON.

Every field is shown, but one whose default is None is left out while it is None. Bytes are hex, a
fraction is "1/2", and a last `_` is no part of a key. Commands, events and records keep their form.
"""

import json
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property
from operator import attrgetter, is_
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import attrs
from cattrs import Converter
from cattrs.fns import identity
from cattrs.gen import make_dict_unstructure_fn, override

from wealwoe.commands import Command
from wealwoe.events import Event
from wealwoe.log import json_form
from wealwoe.log.json_form import Json
from wealwoe.log.json_lines import record_to_json
from wealwoe.log.records import Record

FLAT = {"flat": True}
"""Marks a field whose own keys are spread among the view's. The view's own take precedence."""


def _writer() -> Callable[[Any], str]:
    """It writes ASCII, as an error may quote half of a surrogate pair, which UTF-8 cannot carry."""
    plain = json.JSONEncoder(separators=(",", ":"), check_circular=False)
    quote = json.encoder.encode_basestring_ascii
    try:  # `encode` would build this anew for each text.
        make = vars(json.encoder)["c_make_encoder"]
        write = make(None, plain.default, quote, None, ":", ",", False, False, True)
    except (KeyError, TypeError):  # It is CPython's own.
        return plain.encode
    return lambda value: "".join(write(value, 0))


dumps = _writer()
_encoded = attrgetter("encoded")


class View:
    """Something that is sent and never stored, so it may gain a field anywhere."""

    __slots__ = ()


@attrs.frozen
class Reused(View):
    """A view that is sent many times, and is encoded once."""

    @cached_property
    def pieces(self) -> list[str]:
        """Its text, in pieces that it shares with the views which it holds."""
        return _encode(self)

    @cached_property
    def encoded(self) -> str:
        return "".join(self.pieces)

    @cached_property
    def fresh_dict(self) -> Callable[[], Json]:
        """Copying its dict is several times quicker than making it again."""
        cls: Any = type(self)
        return _copier(_shower(cls)(self))


def to_json(view: View) -> Json:
    """A new dict each time, which the caller may change."""
    shown: Json = _converter.unstructure(view)
    return shown


def to_text(view: View) -> str:
    return "".join(view.pieces if isinstance(view, Reused) else _encode(view))


def exact(value: Fraction) -> str:
    """A fraction in lowest terms, with its denominator even when that is 1."""
    return f"{value.numerator}/{value.denominator}"


def key_of(field: "attrs.Attribute[Any]") -> str:
    return field.name.removesuffix("_")


def _encode(view: Any) -> list[str]:
    """The texts of the views that it reuses are joined to that of its other fields."""
    write_rest, reusing = _split(view.__class__)
    text = write_rest(view)
    if not reusing:
        return [text]
    pieces = [text[:-1]]
    for name, key, always in reusing:
        if (value := getattr(view, name)) is None:
            pieces += (key, "null") if always else ()
        elif type(value) is not tuple:
            pieces += key, *value.pieces
        elif value:
            listed = [","] * (2 * len(value) - 1)
            listed[::2] = map(_encoded, value)
            pieces += key, "[", *listed, "]"
        else:
            pieces += key, "[]"
    pieces.append("}")
    if text == "{}":
        pieces[1] = pieces[1].removeprefix(",")
    return pieces


@cache
def _split(cls: Any) -> tuple[Callable[[Any], str], list[tuple[str, str, bool]]]:
    reusing = [field for field in attrs.fields(cls) if _holds_reused(field.type)]
    keys = [(f.name, f',"{key_of(f)}":', f.default is not None) for f in reusing]
    show = _shower(cls, tuple(f.name for f in reusing))
    rest = [field.name for field in attrs.fields(cls) if field not in reusing]
    if not reusing or len(rest) < 2:
        return lambda view: dumps(show(view)), keys
    values_of = attrgetter(*rest)
    last: tuple[Any, str] = (object(),), ""

    def write(view: View) -> str:
        """The GM's state and the players' differ only in the views that they reuse."""
        nonlocal last
        values, (known, text) = values_of(view), last
        if not all(map(is_, values, known)):
            text = dumps(show(view))
            last = values, text
        return text

    return write, keys


def _copier(value: Any) -> Callable[[], Any]:
    items = value.items() if type(value) is dict else enumerate(value)
    parts = [(key, _copier(item)) for key, item in items if type(item) in (dict, list)]

    def copy() -> Any:
        new = value.copy()
        for key, copy_part in parts:
            new[key] = copy_part()
        return new

    return copy if parts else value.copy


def _hook(cls: Any) -> Callable[[Any], Json]:
    innermost = issubclass(cls, Reused) and not any(
        _holds_reused(f.type) for f in attrs.fields(cls)
    )
    return (lambda view: view.fresh_dict()) if innermost else _shower(cls)


def _list_hook(annotation: Any) -> Callable[[Any], list[Any]]:
    """Most of a state's lists are empty, and cattrs' own hook would start a generator for each."""
    show = _converter.get_unstructure_hook(get_args(annotation)[0])
    return lambda items: list(map(show, items)) if items else []


def _holds_reused(annotation: Any) -> bool:
    return _is_a(annotation, Reused) or any(map(_holds_reused, get_args(annotation)))


def _is_plain(annotation: Any) -> bool:
    """Whether its values are JSON as they stand, so that they need no hook."""
    origin, args = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        return all(map(_is_plain, args[:1] if origin is Annotated else args))
    return origin is Literal or annotation in (bool, int, str, NoneType)


def _is_plain_list(annotation: Any) -> bool:
    return get_origin(annotation) is tuple and _is_plain(get_args(annotation)[0])


def _is_list(annotation: Any) -> bool:
    return get_origin(annotation) is tuple and get_args(annotation)[-1] is ...


def _is_a(annotation: Any, cls: type) -> bool:
    return type(annotation) is type and issubclass(annotation, cls)


@cache
def _shower(cls: Any, but: tuple[str, ...] = ()) -> Callable[[Any], Json]:
    fields = attrs.fields(cls)
    how: dict[str, Any] = {
        field.name: override(
            omit=field.name in but, omit_if_default=field.default is None, rename=key_of(field)
        )
        for field in fields
    }
    show = make_dict_unstructure_fn(cls, _converter, **how)
    flat = next((field.name for field in fields if field.metadata == FLAT), None)
    if flat is None:
        return show

    def spread(view: View) -> Json:
        shown = show(view)
        whole: Json = shown.pop(flat)
        whole.update(shown)
        return whole

    return spread


_converter = Converter(unstruct_collection_overrides={tuple: list})
_converter.register_unstructure_hook_func(attrs.has, json_form.to_json)
_converter.register_unstructure_hook_factory(lambda cls: _is_a(cls, View), _hook)
_converter.register_unstructure_hook_factory(_is_list, _list_hook)
_converter.register_unstructure_hook_func(_is_plain, identity)
_converter.register_unstructure_hook_func(_is_plain_list, list)
_converter.register_unstructure_hook(Event, json_form.to_json)
_converter.register_unstructure_hook_func(lambda kind: kind == Command, json_form.to_json)
_converter.register_unstructure_hook(Record, record_to_json)
_converter.register_unstructure_hook(bytes, bytes.hex)
_converter.register_unstructure_hook(Fraction, exact)
