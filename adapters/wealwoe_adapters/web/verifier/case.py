"""What the site's worker runs under Pyodide. Of the project it may import only the engine."""

import json
from collections.abc import Awaitable, Callable, Container, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from attrs import evolve

from wealwoe.auditing.audit import Audit
from wealwoe.auditing.story import roll_story
from wealwoe.auditing.together import audit_files
from wealwoe.auditing.verdict import Kind, Verdict, dice_badge, verdict_of, verdict_on_lost_roll
from wealwoe.errors import DamagedLog, Refused, WealwoeError
from wealwoe.history import rolls
from wealwoe.history.answers import answer_history
from wealwoe.history.fates import Fate, Fates, Imported
from wealwoe.log.frames import MAGIC
from wealwoe.log.json_form import Json
from wealwoe.log.records import Entry, Record, open_records
from wealwoe.log.replay import follow, replay, states
from wealwoe.narration import narrate_record
from wealwoe.narration.phrases import counted
from wealwoe.questions import AskEvenings
from wealwoe.state import State
from wealwoe.trust.evidence import Receipt
from wealwoe.trust.evidence_file import Evidence, read_evidence
from wealwoe.trust.signatures import Signed
from wealwoe.views import to_json, view_of
from wealwoe.views.systems import systems_reply

S = TypeVar("S", Receipt, Signed)
Progress = Callable[[str, float], object]
Checker = Callable[[str], Awaitable[str]]
"""From JSON rows of key, message and signature in hex, to a JSON list of true, false or null."""

_STRIDE = 250
_LAST_LINES = 100
_NO_ED25519 = (
    "This browser cannot check signatures here, so it left {} unchecked. "
    "It takes an https address, and a browser from 2025 or later."
)


class Desk:
    """Answers the page: `check` first, then `read` until it is done, then any other question."""

    def __init__(self, progress: Progress, checker: Checker | None) -> None:
        self._progress, self._checker = progress, checker
        self._game: _Game | None = None

    async def answer(self, question: str, contents: Iterable[Any] = ()) -> str:
        fields = json.loads(question)
        ask = fields.pop("ask")
        try:
            if ask == "check":
                self._game = None
                given = zip(fields["names"], map(_bytes, contents), strict=True)
                reply = await self._check(list(given))
            elif self._game:
                reply = getattr(self._game, ask)(**fields)
            else:
                reply = {"error": "No log has been checked."}
        except WealwoeError as error:
            reply = {"error": str(error)}
        return json.dumps(reply)

    async def _check(self, given: list[tuple[str, bytes]]) -> Json:
        files = [read_evidence(data, name) for name, data in given]
        size = max(_size(file, data) for file, (_, data) in zip(files, given, strict=True))
        receipts = await self._verified(
            note for file in files for note in file.notes if isinstance(note, Receipt)
        )
        # A receipt that could not be checked must count neither for the host nor against it.
        skipped = {receipt for receipt, good in receipts.items() if good is None}
        files = [_without(skipped, file) for file in files]

        def track(entries: Iterable[Entry]) -> Iterator[Entry]:
            for entry in entries:
                if (seq := entry[0]) % _STRIDE == 1:
                    self._progress(f"Checking record {seq:,} of {size:,}…", seq / max(size, seq))
                yield entry

        # WebCrypto cannot be waited for within an audit, so signatures are gathered for later.
        gathered: list[Signed] = []
        run = partial(audit_files, files, track=track, is_signed=receipts.get)
        found, entries = run(verify=gathered.append)
        commands = await self._verified(gathered)
        if all(commands.values()):
            found = found.with_signatures({signed.seq: True for signed in commands})
        elif any(good is not None for good in commands.values()):
            found, entries = run(verify=commands.get)  # as two copies may differ at one record
        left = {"receipt": len(skipped), "signed command": found.commands["unchecked"]}
        unchecked = " and ".join(counted(count, noun) for noun, count in left.items() if count)
        self._game = _Game(found, entries())
        return {
            "verdict": _verdict(verdict_of(found)),
            "caveat": unchecked and _NO_ED25519.format(unchecked),
            "records": found.checked,
        }

    async def _verified(self, signed: Iterable[S]) -> dict[S, bool | None]:
        unique: dict[S, bool | None] = dict.fromkeys(signed)
        if self._checker is None:
            return unique
        rows = [(each.key.hex(), each.message.hex(), each.signature.hex()) for each in unique]
        return dict(zip(unique, json.loads(await self._checker(json.dumps(rows))), strict=True))


def _bytes(content: Any) -> bytes:
    """A JavaScript array is copied whole, not a byte at a time."""
    return content if isinstance(content, bytes) else bytes(content.to_bytes())


def _size(file: Evidence, data: bytes) -> int:
    """About how many records a file has, without decoding any."""
    if file.keeper:
        return file.keeper.records
    if not file.entries or not data.startswith(MAGIC):
        return data.count(b"\n") if file.entries else 0
    count = 0
    with suppress(DamagedLog):
        for _ in file.entries():
            count += 1
    return count


def _without(receipts: Container[object], file: Evidence) -> Evidence:
    notes = tuple(note for note in file.notes if note not in receipts)
    return evolve(file, notes=notes, keeper=file.keeper and evolve(file.keeper, notes=notes))


class _Game:
    """The sound records, read in strides once the verdict is out. Each method is an `ask`."""

    def __init__(self, found: Audit, entries: Iterable[Entry]) -> None:
        self._found = found
        self._steps = states(islice(open_records(entries), found.checked))
        self._records: list[Record] = []
        self._marks = [State()]
        self._following = Fates()
        self._fates: list[Fate | Imported] = []

    def read(self) -> Json:
        for before, record, after in islice(self._steps, _STRIDE):
            self._records.append(record)
            self._fates += self._following.take(before, record, after)
            if record.seq % _STRIDE == 0:
                self._marks.append(after)
        if (seq := len(self._records)) < self._found.checked:
            return {"share": seq / self._found.checked}
        self._fates += self._following.rest()
        end = self.state(seq) | self.story(max(0, seq - _LAST_LINES), _LAST_LINES)
        who = {name for fate in self._fates for name in rolls.names_of(fate)[:2] if name}
        outcomes = {word for fate in self._fates for word in rolls.outcomes_of(fate)}
        choices = {"who": sorted(who, key=str.casefold), "outcomes": sorted(outcomes)}
        return {"end": end, "choices": choices}

    def state(self, to: int) -> Json:
        before = self._state(to - 1)
        record = self._records[to - 1]
        view = to_json(view_of(follow(before, record)))
        return {"seq": to, "state": view, "lines": narrate_record(record, before)}

    def story(self, after: int, limit: int) -> Json:
        state, lines = self._state(after), []
        for record in self._records[after : after + limit]:
            lines.append(narrate_record(record, state))
            state = follow(state, record)
        return {"lines": lines}

    def evenings(self, since: int | None = None, until: int | None = None) -> Json:
        asked = AskEvenings(since=since, until=until)
        return answer_history(len(self._records), asked, self._records)

    def systems(self) -> Json:
        return to_json(systems_reply(State().systems))

    def rolls(
        self, most: int, roll: int | None = None, who: str = "", label: str = "", outcome: str = ""
    ) -> Json:
        wanted = rolls.Wanted(label=label, outcomes=(outcome,) if outcome else ())
        fitting = [
            fate
            for fate in rolls.matching(self._fates, wanted)
            if (not who or who in rolls.names_of(fate)[:2])
            and (roll is None or (isinstance(fate, Fate) and fate.roll.roll == roll))
        ]
        shown = [rolls.found(fate) for fate in reversed(fitting[-most:])]
        return {
            "found": len(fitting),
            "heading": counted(len(fitting), "roll") + ", the latest first" * (len(fitting) > 1),
            "rolls": [{"roll": each.roll, "text": rolls.line(each)} for each in shown],
        }

    def roll(self, roll: int) -> Json:
        try:
            story = roll_story(self._records, roll)
        except Refused:
            if self._found.ok:
                raise
            lost = _verdict(verdict_on_lost_roll(self._found, roll))
            return {"ok": True, "moments": [], "thrown": [], "verdict": lost}
        dice = [to_json(die) | {"badge": dice_badge(die, self._found)} for die in story.dice]
        seqs = [moment.seq for moment in story.moments if moment.text]
        lines = zip(seqs, story.reply().lines, strict=True)
        return {
            "ok": True,
            "moments": [{"seq": seq, "text": text} for seq, text in lines],
            "thrown": dice,
            "verdict": _verdict(verdict_of(self._found, story)),
        }

    def _state(self, seq: int) -> State:
        mark = self._marks[seq // _STRIDE]
        return replay(self._records[mark.seq : seq], start=mark)


def _verdict(verdict: Verdict) -> Json:
    return {
        "tone": verdict.tone,
        "headline": verdict.headline,
        "lines": verdict.lines,
        "faults": [_kind(kind) for kind in verdict.faults],
        "notices": [_kind(kind) for kind in verdict.notices],
        "proven": verdict.proven,
        "unproven": verdict.unproven,
    }


def _kind(kind: Kind) -> Json:
    remarks = [
        {"seq": remark.seq, "message": remark.message, "rolls": remark.rolls}
        for remark in kind.remarks
    ]
    return {"title": kind.title, "meaning": kind.meaning, "remarks": remarks}
