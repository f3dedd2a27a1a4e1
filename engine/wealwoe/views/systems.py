"""The rule systems that are installed: all that a form needs to start a table or make a roll."""

from typing import Any, Literal

from attrs import fields, frozen

from wealwoe import field_types as t
from wealwoe.frozen import copier, evolve
from wealwoe.narration import labels
from wealwoe.systems.registry import Systems, resolve_options
from wealwoe.systems.table_system import TableSystem
from wealwoe.terms import Options
from wealwoe.views.encoding import View
from wealwoe.views.replies import Done

BETTER_DEFAULTS: dict[str, Any] = {"skip_when_winning": True}
"""What a front end sets on a new table. The protocol's own defaults never change."""


@frozen(kw_only=True)
class FieldView(View):
    """One of a roll's `values`. `low` and `high` bound a number."""

    name: t.Name
    label: t.Name
    type: Literal["number", "flag", "choice"]
    default: bool | int | str
    low: int
    high: int
    choices: tuple[t.Name, ...]


@frozen(kw_only=True)
class SystemView(View):
    """`uses` are the roll's fields that it takes, and `fields` those that it adds.

    `attempts` is false if it only adds dice up. With `pools` its rolls take Weal and Woe dice, and
    with `doubles` it reads a pair of d10s.
    """

    id: t.Name
    title: t.Name
    version: t.Number
    uses: tuple[t.Name, ...]
    fields: tuple[FieldView, ...]
    dc_label: str
    attempts: bool
    pools: bool
    doubles: bool


@frozen(kw_only=True)
class RulesView(View):
    """What `rules` can be, with the `options` that are suggested for a new table."""

    id: t.Name
    title: t.Name
    about: str
    system: t.Name
    options: Options


@frozen(kw_only=True)
class Switch(View):
    name: t.Name
    label: str


@frozen(kw_only=True)
class SystemsReply(Done):
    """`options` are those of a table that are on or off."""

    systems: tuple[SystemView, ...]
    rules: tuple[RulesView, ...]
    options: tuple[Switch, ...]


_field_view = copier(FieldView)


def systems_reply(systems: Systems) -> SystemsReply:
    usual = resolve_options(systems.rules()[0], None)
    switches = [f.name for f in fields(Options) if isinstance(getattr(usual, f.name), bool)]
    return SystemsReply(
        systems=tuple(map(_system_view, systems)),
        rules=tuple(_rules_view(name, systems.named(name)) for name in systems.rules()),
        options=tuple(Switch(name=name, label=labels.option(name)) for name in switches),
    )


def _system_view(system: TableSystem) -> SystemView:
    return SystemView(
        id=system.id,
        title=labels.rules(system),
        version=system.version,
        uses=tuple(sorted(system.uses)),
        fields=tuple(map(_field_view, system.fields)),
        dc_label=system.dc_label,
        attempts=system.attempts,
        pools=system.pools,
        doubles=system.doubles,
    )


def _rules_view(name: str, system: TableSystem) -> RulesView:
    return RulesView(
        id=name,
        title=labels.rules(system, name),
        about=system.presets.get(name, system).about,
        system=system.id,
        options=evolve(resolve_options(name, None), **BETTER_DEFAULTS),
    )
