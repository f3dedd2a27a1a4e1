"""How a record differs from what the rules give, in plain words."""

from itertools import zip_longest

from wealwoe.auditing.remarks import Remark, listed, remark
from wealwoe.commands import Command
from wealwoe.errors import Refused
from wealwoe.events import Event
from wealwoe.log.json_form import Json, to_json
from wealwoe.log.records import Record
from wealwoe.log.tags import NAME_OF


def refused(record: Record, refusal: Refused) -> Remark:
    # A refusal's last sentence tells a player what to do instead, which is no use to a reader.
    cause = refusal.message.rpartition(". ")[0] or refusal.message.removesuffix(".")
    message = f"The rules do not allow {sent(record.command)} here: {cause}."
    return remark(record, "against-rules", message, rolls=rolls_in(record))


def repeated(record: Record, first: int) -> Remark:
    message = (
        f"{record.command.by}'s retry key {record.command.id!r} was used in record {first}, and a "
        "retry is never played again."
    )
    return remark(record, "repeated-key", message, records=(first,))


def differing(record: Record, due: tuple[Event, ...]) -> Remark:
    """The first difference between a record's events and those that are `due`."""
    if record.events == due:
        message = "Its bytes are not the one encoding of its contents, so no table wrote it."
        return remark(record, "not-canonical", message)
    at = next(n for n, (a, b) in enumerate(zip_longest(record.events, due)) if a != b)
    written, wanted = record.events[at:], due[at:]
    after = f"After {sent(record.command)}"
    if written and wanted and type(written[0]) is type(wanted[0]) and len(written) == len(wanted):
        message = f"{after}, {_other_fields(written[0], wanted[0])}."
    elif wanted and (not written or written[0] in wanted):
        message = f"{after}, the rules give {_described(wanted[0])}, which the log lacks here."
    elif not wanted or wanted[0] in written:
        message = f"{after}, the log has {_described(written[0])}, which the rules do not give."
    elif type(written[0]) is type(wanted[0]):
        message = f"{after}, {_other_fields(written[0], wanted[0])}."
    else:
        message = (
            f"{after}, the log has {_described(written[0])}, "
            f"but the rules give {_described(wanted[0])}."
        )
    return remark(record, "wrong-events", message, rolls=rolls_in(record))


def sent(command: Command) -> str:
    return f"{command.by}'s `{NAME_OF[type(command)]}`"


def rolls_in(record: Record) -> tuple[int, ...]:
    named = {getattr(part, "roll", None) for part in (record.command, *record.events)}
    return tuple(sorted(roll for roll in named if roll is not None))


def _other_fields(written: Event, wanted: Event) -> str:
    said, given = _flat(to_json(written)), _flat(to_json(wanted))
    keys = [key for key in said | given if said.get(key) != given.get(key)]
    log, rules = (
        " and ".join(f"{key} {_shown(fields.get(key))}" for key in keys) for fields in (said, given)
    )
    return f"the log says {log} (in `{said['type']}`), but the rules give {rules}"


def _described(event: Event) -> str:
    fields = _flat(to_json(event))
    name = fields.pop("type")
    shown = [f"{key} {_shown(value)}" for key, value in fields.items() if value not in (None, [])]
    return f"`{name}` ({', '.join(shown)})" if shown else f"`{name}`"


def _flat(fields: Json) -> Json:
    """A roll's terms and a table's options, beside the event's own fields."""
    flat: Json = {}
    for key, value in fields.items():
        flat |= value if key in ("terms", "options") else {key: value}
    return flat


def _shown(value: object) -> str:
    if isinstance(value, list) and value:
        return f"[{listed(value)}]"
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "none" if value is None or value == [] else str(value)
    return text if len(text) <= 70 else f"{text[:60]}…"
