"""Any command can be typed from its class alone, as one with no verb of its own is."""

import json

import pytest

from wealwoe import Amend, Table, Timer, Travel
from wealwoe.lines.derived import typed_fields
from wealwoe.lines.line import Line, Unclear
from wealwoe.lines.verbs import derived_verb
from wealwoe.log.shapes import fields_of
from wealwoe.log.tags import COMMANDS, NAME_OF

STATE = Table.start(gm="gm").state


def read(command, text):
    return derived_verb(NAME_OF[command], command).read(Line(text, STATE))


def sample(shape):
    match shape.kind:
        case "int":
            return min(shape.high, max(shape.low, 3))
        case "bool":
            return True
        case "choice":
            return shape.choices[-1]
        case "bytes":
            return "ab" * shape.low
        case "class":
            return {f.key: sample(f.shape) for f in fields_of(shape.cls) if f.required}
        case "list" if shape.as_object:
            return dict([map(sample, shape.items[0].items)])
        case "list" | "pair":
            return [sample(shape.items[0])] * 2
    return "two words"


@pytest.mark.parametrize("command", [cls for _, _, cls in COMMANDS])
def test_every_field_of_every_command_can_be_typed_by_name(command):
    wanted = {field.key: sample(field.shape) for field in typed_fields(command)}
    text = " ".join(f"{key} {json.dumps(value)}" for key, value in wanted.items())
    assert read(command, text) == wanted


@pytest.mark.parametrize(
    ("command", "text", "fields"),
    [
        (Timer, "torch 6", {"name": "torch", "turns": 6}),
        (Timer, "turns=6 torch", {"name": "torch", "turns": 6}),
        (Travel, "forest road = 4", {"terrain": "forest", "road": True, "faces": [4]}),
        (Amend, '"oh" #2 helpers GM al', {"reason": "oh", "roll": 2, "helpers": ["gm", "al"]}),
        (Amend, "dc 9 I misheard it", {"dc": 9, "reason": "I misheard it"}),
    ],
)
def test_required_fields_need_no_name(command, text, fields):
    assert read(command, text) == fields


def test_what_is_missing_is_named():
    with pytest.raises(Unclear, match="a number for `turns`"):
        read(Timer, "torch")


def test_the_help_comes_from_the_class():
    verb = derived_verb("travel", Travel)
    assert verb.summary == "cross one hex, and check for an encounter"
    assert verb.usage == (
        "travel plains|forest|mountains [road] [= FACES] [witness WITNESS] [hidden] [seal SEAL]"
    )
