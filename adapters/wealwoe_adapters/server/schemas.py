"""The JSON Schemas of all that the server takes and sends."""

import json
import re
from functools import cache
from typing import get_args

from wealwoe import field_types as w
from wealwoe.errors import Code
from wealwoe.log.json_form import Json
from wealwoe.log.tags import COMMANDS, EVENTS
from wealwoe.questions import QUESTIONS
from wealwoe_adapters.server import bodies
from wealwoe_adapters.server.classes import Definitions, having, list_of, or_null, ref
from wealwoe_adapters.server.replies import ServerCode
from wealwoe_adapters.server.state_schema import define_state
from wealwoe_adapters.server.tokens import Role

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
    known["Command"] = known.union({name: cls for _, name, cls in COMMANDS})
    known["Question"] = known.union(QUESTIONS)
    known["Event"] = known.union({name: cls for _, name, cls in EVENTS})
    known["Message"] = {"oneOf": [ref("Command"), ref("Question")]}
    for body in (bodies.NewTable, bodies.NewToken, bodies.Link, bodies.Greeting, bodies.Claim):
        known.of(body)
    define_state(known)
    _define_replies(known)
    _define_live(known)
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


def _define_replies(known: Definitions) -> None:
    of = known.of
    text, name, seq, events = of(str), of(w.Name), of(w.Count), list_of(ref("Event"))
    seat, fine = or_null(name), {"ok": {"const": True}}
    chance = {"type": "string", "pattern": "^[0-9]+/[0-9]+$"}
    chances = {"type": "object", "additionalProperties": chance}
    codes = ", ".join([*get_args(Code), *get_args(ServerCode)])
    code = text | {"description": f"One of {codes}. Later versions may add more."}
    known["Record"] = having(
        {"seq": seq, "time": seq, "command": ref("Command"), "events": events}
        | {"hash": of(w.Digest)},
        {"format": of(w.Number)},
    )
    known["Refusal"] = having(
        {"ok": {"const": False}, "error": having({"code": code, "message": text})}
    )
    replies = {
        "CommandReply": {"seq": seq, "hash": of(w.Digest), "events": events, "state": ref("State")},
        "StateReply": {"seq": seq, "state": ref("State")},
        "RecordsReply": {"seq": seq, "records": list_of(ref("Record"))},
        "RollReply": {"roll": of(w.Number), "status": text, "lines": list_of(text)},
        "LegalReply": {"seq": seq, "commands": list_of(ref("Command"))},
        "OddsReply": {"odds": having({}, {"success": or_null(chance), "degrees": chances})},
        "AdviceReply": {
            "seq": seq,
            "roll": of(w.Number),
            "choices": list_of(having({"command": ref("Command"), "success": or_null(chance)})),
        },
    }
    known["Reply"] = {"anyOf": [*map(ref, replies), ref("Refusal")]}
    replies |= {
        "Done": {},
        "Health": {"protocol": seq, "needs_key": of(bool)},
        "Me": {"seat": seat, "role": of(Role)},
        "PastState": {"seq": seq, "state": ref("State"), "lines": list_of(text)},
        "ReceiptReply": {"receipt": text},
        "TableMade": {"table": of(w.TableId), "seat": name, "token": text},
        "TokenList": {
            "tokens": list_of(
                having({"id": text, "seat": seat, "made": or_null(seq), "own": of(bool)})
            )
        },
        "QrCode": {"rows": list_of(text)},
    }
    known.update({title: having(fine | keys) for title, keys in replies.items()})
    known["TokenMade"] = having(fine | {"id": text, "seat": seat}, {"token": text})


def _define_live(known: Definitions) -> None:
    of = known.of
    seq = of(w.Count)
    kinds = {
        "hello": {"seat": or_null(of(w.Name)), "role": of(Role), "seq": seq},
        "record": {"record": ref("Record"), "lines": list_of(of(str))},
        "state": {"seq": seq, "state": ref("State"), "legal": list_of(ref("Command"))},
        "presence": {"connected": list_of(of(w.Name))},
        "reply": {"ref": {"type": ["string", "integer", "null"]}, "ok": of(bool)},
    }
    known["LiveMessage"] = {
        "description": "What a server sends on a WebSocket. A command's reply has no `state`.",
        "oneOf": [having({"type": {"const": kind}} | keys) for kind, keys in kinds.items()],
    }
