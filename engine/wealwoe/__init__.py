"""An event-sourced dice engine for tabletops. Start with `Table`."""

from importlib import import_module
from typing import TYPE_CHECKING

from wealwoe import events
from wealwoe.characters import SavedRoll
from wealwoe.commands import (
    Abandon,
    Add,
    Adjust,
    Aid,
    Amend,
    AnswerObjection,
    Award,
    Away,
    Back,
    Call,
    Cancel,
    Character,
    Close,
    Command,
    Contest,
    Damage,
    DeclareKey,
    Dice,
    Discard,
    Encounter,
    EncounterCheck,
    EncounterTable,
    EndEncounter,
    Foresee,
    Grant,
    HandOver,
    ImportRoll,
    Initiative,
    Inspire,
    Join,
    Keep,
    Leave,
    Link,
    Luck,
    Next,
    Nonce,
    Note,
    Objection,
    Pass,
    Portent,
    Prefer,
    Rename,
    Reroll,
    Rest,
    Reveal,
    Revoke,
    Roll,
    Session,
    SetOptions,
    Spend,
    Start,
    Throw,
    Tick,
    Timer,
    Travel,
    Turn,
    Undo,
    Verdict,
    Vote,
    Vouch,
    Withdraw,
)
from wealwoe.errors import (
    DamagedLog,
    LogError,
    NewerLog,
    Refused,
    StaleLog,
    StoreError,
    WealwoeError,
)
from wealwoe.events import Event
from wealwoe.host.dice import DiceSource, SeededDice, SystemDice
from wealwoe.log.from_bytes import entries_from_bytes
from wealwoe.log.records import Record
from wealwoe.log.replay import replay
from wealwoe.log.store import MemoryStore, Store
from wealwoe.reducer import advance, apply
from wealwoe.state import OpenRoll, Result, State
from wealwoe.terms import (
    Contestant,
    Entrant,
    ImportedDie,
    ImportedRoll,
    OptionChanges,
    Options,
    Terms,
)

if TYPE_CHECKING:
    from wealwoe.auditing.audit import Audit, Remark, audit
    from wealwoe.dispatcher import Dispatcher, answer
    from wealwoe.slow_questions import SlowQuestion
    from wealwoe.table import Table
    from wealwoe.trust.evidence import read_notes
    from wealwoe.trust.witness import Dispute, Witness
else:
    # Loaded when first used, since a replay starts sooner without them.
    _HOMES = {
        **dict.fromkeys(("Audit", "Remark", "audit"), "auditing.audit"),
        **dict.fromkeys(("Dispute", "Witness"), "trust.witness"),
        "Table": "table",
        "read_notes": "trust.evidence",
        **dict.fromkeys(("Dispatcher", "answer"), "dispatcher"),
        "SlowQuestion": "slow_questions",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'wealwoe' has no attribute {name!r}")
        return getattr(import_module(f"wealwoe.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})


__all__ = [
    "Abandon",
    "Add",
    "Adjust",
    "Aid",
    "Amend",
    "AnswerObjection",
    "Audit",
    "Award",
    "Away",
    "Back",
    "Call",
    "Cancel",
    "Character",
    "Close",
    "Command",
    "Contest",
    "Contestant",
    "Damage",
    "DamagedLog",
    "DeclareKey",
    "Dice",
    "DiceSource",
    "Discard",
    "Dispatcher",
    "Dispute",
    "Encounter",
    "EncounterCheck",
    "EncounterTable",
    "EndEncounter",
    "Entrant",
    "Event",
    "Foresee",
    "Grant",
    "HandOver",
    "ImportRoll",
    "ImportedDie",
    "ImportedRoll",
    "Initiative",
    "Inspire",
    "Join",
    "Keep",
    "Leave",
    "Link",
    "LogError",
    "Luck",
    "MemoryStore",
    "NewerLog",
    "Next",
    "Nonce",
    "Note",
    "Objection",
    "OpenRoll",
    "OptionChanges",
    "Options",
    "Pass",
    "Portent",
    "Prefer",
    "Record",
    "Refused",
    "Remark",
    "Rename",
    "Reroll",
    "Rest",
    "Result",
    "Reveal",
    "Revoke",
    "Roll",
    "SavedRoll",
    "SeededDice",
    "Session",
    "SetOptions",
    "SlowQuestion",
    "Spend",
    "StaleLog",
    "Start",
    "State",
    "Store",
    "StoreError",
    "SystemDice",
    "Table",
    "Terms",
    "Throw",
    "Tick",
    "Timer",
    "Travel",
    "Turn",
    "Undo",
    "Verdict",
    "Vote",
    "Vouch",
    "WealwoeError",
    "Withdraw",
    "Witness",
    "advance",
    "answer",
    "apply",
    "audit",
    "entries_from_bytes",
    "events",
    "read_notes",
    "replay",
]
