"""The schema of the state's JSON form. Its values' types come from the state's own classes."""

from wealwoe import events as e
from wealwoe import field_types as w
from wealwoe import state as s
from wealwoe.terms import Terms
from wealwoe_adapters.server.classes import Definitions, having, list_of, or_null, ref


def define_state(known: Definitions) -> None:
    of, fields = known.of, known.fields
    name, count = of(w.Name), of(w.Count)
    _define_rolls(known)
    known["Clock"] = having(
        fields(s.Clock, "turn", "alarm", "hours")
        | {
            "timers": {"type": "object", "additionalProperties": of(w.Turns)},
            "last": or_null(
                having(fields(e.EncounterChecked, "check", "face", "modifier", "encounter"))
            ),
            "table": or_null(having(fields(e.EncounterTableSet, "die", "entries"))),
            "met": or_null(having(fields(e.EncounterRolled, "face", "bonus", "entry"))),
        }
    )
    proposal = fields(s.Proposal, "by", "option", "text", "roll", "agreed", "waiting_on")
    seat = {"seat": name, "side": of(w.Side)} | fields(s.Seat, "away", "wait")
    known["State"] = {
        "description": "All that a frontend needs to draw the table. Only the GM gets `secrets`.",
        **having(
            fields(s.State, "rules", "options", "key", "weal", "woe", "inspiration", "turn")
            | fields(s.State, "throws", "contests")
            | {
                "protocol": count,
                "table": or_null(of(w.TableId)),
                "gm": or_null(name),
                "seats": list_of(having(seat)),
                "grants": list_of(having(fields(e.FeatureGranted, "seat", "feature", "on"))),
                "in_flight": count,
                "portents": list_of(having({"seat": name} | fields(e.PortentHeld, "pair"))),
                "shift": {"type": "integer", "enum": [-1, 0, 1]},
                "shifts": list_of(having(fields(e.ShiftBegan, "side", "until"))),
                "lucky_breaks": list_of(having(fields(e.LuckyBreakTaken, "side", "text"))),
                "proposal": or_null(having(proposal)),
                "clock": ref("Clock"),
                "open": list_of(ref("OpenRoll")),
                "results": list_of(ref("Result")),
                "last": or_null(ref("Result")),
                "unrevealed": list_of(of(w.Number)),
                "undos": count,
            },
            {"secrets": list_of({"anyOf": [ref("OpenRoll"), ref("Result")]})},
        ),
    }


def _define_rolls(known: Definitions) -> None:
    of, fields = known.of, known.fields
    known["Origin"] = having(
        {"seat": of(w.Name), "sides": of(w.Face), "pool": or_null(of(w.Pool))}
        | fields(e.DiceThrown, "purpose", "grade")
    )
    roll = (
        fields(s.OpenRoll, "roll", "seat", "side", "dice")
        | fields(Terms, "kind", "dc", "modifier", "label")
        | {"origins": list_of(ref("Origin"))}
    )
    added = {"seat": of(w.Name)} | fields(e.DieAdded, "pool", "ground", "feature")
    known["OpenRoll"] = having(
        roll
        | fields(s.OpenRoll, "phase", "waiting_on", "discarded", "passed")
        | fields(s.OpenRoll, "inspired", "luck_spent", "rerolled")
        | {"sides": of(w.Faces), "adds": list_of(having(added))},
        fields(Terms),
    )
    # A result's reading takes over two keys of its roll's fields.
    shared = {
        key: {"anyOf": [fields(Terms)[key], reading]}
        for key, reading in fields(s.Result, "target", "effects").items()
    }
    known["Result"] = having(
        roll
        | fields(s.Result, "counted", "kept", "total", "degree", "outcome", "double", "shift")
        | {"sealed": of(bool)},
        fields(Terms) | fields(s.Result, "crits", "crit_damage") | shared,
    )
