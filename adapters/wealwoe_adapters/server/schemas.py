"""The JSON Schemas of all that the server takes and sends."""

import json
import re
from functools import cache

import attrs

from wealwoe.field_types import Count, Digest, Number
from wealwoe.log.json_form import Json
from wealwoe.log.tags import COMMANDS, EVENTS
from wealwoe.questions import QUESTIONS, Say
from wealwoe.views import history, lines, replies
from wealwoe.views.odds import AdviceReply, OddsReply
from wealwoe.views.story import RollReply
from wealwoe.views.systems import SystemsReply
from wealwoe_adapters.server import bodies
from wealwoe_adapters.server.classes import Definitions, having, list_of, ref

ANSWERS: dict[str, type] = {
    "state": replies.StateReply,
    "records": replies.RecordsReply,
    "roll": RollReply,
    "legal": replies.LegalReply,
    "odds": OddsReply,
    "advice": AdviceReply,
    "line": lines.LineReply,
    "completions": lines.CompletionsReply,
    "systems": SystemsReply,
    "sides": replies.SidesReply,
    "evenings": history.EveningsReply,
    "rolls": history.RollsReply,
    "party": lines.PartyReply,
}
PUBLISHED = {
    "command": "Command",
    "question": "Question",
    "event": "Event",
    "record": "Record",
    "state": "State",
    "reply": "Reply",
    "greeting": "Greeting",
    "claim": "Claim",
    "live": "LiveMessage",
}


@cache
def definitions() -> Definitions:
    known = Definitions()
    known["Command"] = known.union(cls for _, _, cls in COMMANDS)
    known["Question"] = known.union(QUESTIONS.values())
    known["Event"] = known.union(cls for _, _, cls in EVENTS)
    known["Message"] = {"oneOf": [ref("Command"), ref("Question"), known.of(Say)]}
    known["Record"] = having(
        {"seq": known.of(Count), "time": known.of(Count), "command": ref("Command")}
        | {"events": list_of(ref("Event")), "hash": known.of(Digest), "format": known.of(Number)},
        optional=["format"],
    )
    known["Reply"] = known.union(
        [
            replies.CommandReply,
            lines.SaidReply,
            lines.LinesReply,
            *ANSWERS.values(),
            replies.Refusal,
        ],
        "anyOf",
    )
    updates = (replies.RecordUpdate, replies.StateUpdate)
    known["LiveMessage"] = {
        "description": "What a server sends on a WebSocket.",
        **known.union([bodies.Hello, *updates, bodies.Presence, bodies.LiveReply]),
    }
    for name, cls in vars(bodies).items():
        if type(cls) is type and attrs.has(cls) and not name.endswith("Query"):
            known.of(cls)
    return known


def standalone(published: str) -> Json:
    """One schema, with the definitions that it needs."""
    name = PUBLISHED[published]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": name,
        **ref(name),
        "$defs": needed_by(ref(name)),
    }


def needed_by(schema: Json) -> Json:
    needed: Json = {}
    unread = [schema]
    while unread:
        for name in re.findall(r'"#/\$defs/(\w+)"', json.dumps(unread.pop())):
            if name not in needed:
                needed[name] = definitions()[name]
                unread.append(needed[name])
    return dict(sorted(needed.items()))
