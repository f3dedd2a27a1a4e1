"""The small types that commands, events and state are made of.

The log stores a choice as its place in its list, so these lists only ever grow at the end.
"""

from typing import Annotated, Literal, NamedTuple

from wealwoe import limits


class Between(NamedTuple):
    """Bounds, both included, on a number or on the length of anything else."""

    low: int
    high: int


MOST_VALUES = 20  # of an outside system's own
AS_OBJECT = "as-object"  # marks sorted (key, value) pairs that JSON writes as an object

SystemName = Literal["weal-woe", "2d10", "d20", "dice-chain", "actlite", "plain"]
RulesName = Literal["weal-woe", "2d10", "2d10-simple", "d20", "dice-chain", "actlite"]
Kind = Literal["check", "attack", "save"]
Side = Literal["party", "foes"]
Pool = Literal["weal", "woe"]
Ground = Literal["circumstance", "aid", "feature"]
Scope = Literal["own", "side", "any"]
Wait = Literal["always", "when-losing", "never"]
Phase = Literal["called", "throwing", "adding", "discarding", "choosing"]
Spending = Literal["shift", "double-ten", "lucky-break"]
Double = Literal["high", "low"]
Crit = Literal["half", "matching", "full", "total-failure"]
Tie = Literal["first", "second", "draw"]
Terrain = Literal["plains", "forest", "mountains"]
Population = Literal["desolate", "sparse", "typical", "thick", "dense", "mostly-uninhabited"]
Grade = Literal["typed", "host", "seeded", "witnessed", "sealed", "imported"]
Standing = Literal["own", "new", "disowned"]
Purpose = Literal["base", "pool", "inspiration", "luck", "reroll", "portent", "clock"]
Dialect = Literal["avrae", "roll20", "foundry"]
DialectChange = Literal["avrae", "roll20", "foundry", "none"]
Why = Literal["kept", "dropped", "rerolled", "raised", "lowered", "success", "failure", "miss"]
NOT_COUNTED: tuple[Why, ...] = ("dropped", "rerolled")
# The fields that a call or a character can fill in, and whose default is also a value to give.
Fillable = Literal[
    "advantage",
    "disadvantage",
    "effects",
    "evasion",
    "features",
    "halfling",
    "kind",
    "label",
    "luck",
    "modifier",
]
Outcome = Literal[
    "success",
    "failure",
    "hit",
    "miss",
    "critical",
    "fumble",
    "critical-success",
    "critical-failure",
]

Name = Annotated[str, Between(1, limits.NAME)]
# Open choices: one of ours is stored as its place, and any other name as text.
SystemId = Annotated[Name, SystemName]
RulesId = Annotated[Name, RulesName]
Verdict = Annotated[Name, Outcome]
Value = int | bool | Name
Values = Annotated[tuple[tuple[Name, Value], ...], Between(0, MOST_VALUES), AS_OBJECT]
Text = Annotated[str, Between(0, limits.TEXT)]
Prose = Annotated[str, Between(1, limits.TEXT)]
Number = Annotated[int, Between(1, limits.WHOLE_NUMBER)]
Count = Annotated[int, Between(0, limits.WHOLE_NUMBER)]
Modifier = Annotated[int, Between(-limits.MODIFIER, limits.MODIFIER)]
Levels = Annotated[int, Between(0, limits.ADVANTAGE)]
Turns = Annotated[int, Between(0, limits.TURNS)]
PoolSize = Annotated[int, Between(0, 10)]
Face = Annotated[int, Between(0, limits.SIDES)]
Faces = Annotated[tuple[Face, ...], Between(0, limits.DICE)]
Pair = Annotated[tuple[Face, ...], Between(2, 2)]
Names = Annotated[tuple[Name, ...], Between(0, limits.SEATS)]
Effects = Annotated[tuple[tuple[Crit, Prose], ...], Between(0, 4), AS_OBJECT]
Given = Annotated[tuple[Fillable, ...], Between(0, 20)]
Entries = Annotated[tuple[Prose, ...], Between(0, limits.TABLE_ENTRIES)]
MetaValue = Annotated[str, Between(0, limits.META_TEXT)]
Meta = Annotated[tuple[tuple[Name, MetaValue], ...], Between(0, limits.META), AS_OBJECT]
Digest = Annotated[bytes, Between(32, 32)]
TableId = Annotated[bytes, Between(16, 16)]
