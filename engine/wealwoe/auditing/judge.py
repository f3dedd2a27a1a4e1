"""Judging one record after another: by the rules, and by what the records before it showed."""

from collections.abc import Sequence

from wealwoe.auditing import differences
from wealwoe.auditing.notices import Notices
from wealwoe.auditing.recorded import RecordedHost
from wealwoe.auditing.remarks import Remark
from wealwoe.auditing.secrets import WATCHED, Claims
from wealwoe.auditing.senders import Senders
from wealwoe.auditing.unchecked import AuditedSystems
from wealwoe.commands import Link
from wealwoe.errors import Refused
from wealwoe.events import Event
from wealwoe.events.trust import DiceContinued, whole_throws
from wealwoe.frozen import copier
from wealwoe.host.live import without_hidden_faces
from wealwoe.log import wire
from wealwoe.log.following import follow
from wealwoe.log.records import Record, encode_body, reopened
from wealwoe.play.decide import decide
from wealwoe.state import State
from wealwoe.systems.outside import SystemFault
from wealwoe.systems.registry import Given, systems_from
from wealwoe.trust.signatures import Verify

_with_events = copier(Record, but=("events",))
_RARE = WATCHED | {DiceContinued}


class Judge:
    """Holds the state that the rules give, and tries each next record against it."""

    def __init__(self, systems: Given | None = None, verify: Verify | None = None) -> None:
        known = systems_from(systems)
        self.systems, self.claims = AuditedSystems(known), Claims(known)
        self.state = State(systems=self.systems)
        self.notices = Notices()
        self.senders = Senders(verify)
        self._retries: dict[tuple[str, str], int] = {}

    def take(self, record: Record, vouched: bool = False) -> Record | Remark:
        """The whole record, once it is taken as sound, or the finding against it.

        A record comes skimmed, unless another judge has `vouched` for its events and signature.
        """
        command, before = record.command, self.state
        if command.id is not None:
            first = self._retries.setdefault((command.by, command.id), record.seq)
            if first != record.seq:
                return differences.repeated(reopened(record), first)
        if vouched:
            after = follow(before, record)
        else:
            decided = self.decided(before, record)
            if isinstance(decided, Remark):
                return decided
            record, after = decided
        events: Sequence[Event] = record.events
        if not _RARE.isdisjoint(map(type, events)):
            events = whole_throws(events)
            if belied := self.claims.take(before, record, events, after):
                return belied
        self.notices.take(before, record, events, after)
        if after.devices or type(command) is Link:
            self.senders.take(before, record, vouched)
        self.senders.recent.append(record)
        self.state = after
        return record

    def decided(self, before: State, skimmed: Record) -> tuple[Record, State] | Remark:
        """The whole record and the state after it, by the rules. It needs no earlier record.

        If the rules' events encode to the record's very bytes, the rest need not be decoded.
        """
        command = skimmed.command
        self.systems.turn = before, skimmed, None
        try:
            try:
                events, after = decide(before, command, RecordedHost(before, skimmed.events))
            except SystemFault as fault:
                # A system that breaks on this machine says nothing against the log.
                self.systems.turn = before, skimmed, fault.message.partition(" Nothing has")[0]
                events, after = decide(before, command, RecordedHost(before, skimmed.events))
        except Refused as refusal:
            return differences.refused(reopened(skimmed), refusal)
        if encode_body(skimmed.time, wire.dumpers[type(command)](command), events) != skimmed.body:
            return differences.differing(reopened(skimmed), events)
        if getattr(command, "faces", None) is not None and (
            without_hidden_faces(command, events) is not command
        ):
            message = "It shows typed faces for a hidden roll, and they need not be those sealed."
            return Remark(seq=skimmed.seq, code="against-rules", message=message)
        return _with_events(skimmed, events), after
