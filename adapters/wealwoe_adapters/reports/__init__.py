"""The dispute report: an audit as one web page, with no script and nothing to fetch."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from wealwoe.auditing.audit import Audit
from wealwoe.auditing.audit import audit as run_audit
from wealwoe.log.records import Entry, Record, open_records
from wealwoe.trust.evidence import Receipt, ThrowNote
from wealwoe_adapters.receipts import is_signed, verify
from wealwoe_adapters.reports.game import game_page
from wealwoe_adapters.reports.page import CONTENT_SECURITY_POLICY
from wealwoe_adapters.reports.roll import roll_page

__all__ = ["CONTENT_SECURITY_POLICY", "dispute_report"]


def dispute_report(
    entries: Callable[[], Iterable[Entry]],
    *,
    roll: int | None = None,
    receipts: Iterable[Receipt] = (),
    notes: Iterable[ThrowNote | Receipt] = (),
    audit: Audit | None = None,
    log_name: str = "game.wwlog",
    by_host: bool = False,
) -> str:
    """The page for one roll, or for the whole game. `entries` reads the log anew, as `store.read`.

    `audit` saves auditing the same log again, and has already weighed any receipts and notes.
    `log_name` is the file that the page tells its reader to audit. Give `by_host` where the host
    serves the page: it then says that it is the host's word, and shows no tick.
    Send this module's `CONTENT_SECURITY_POLICY` with it, as that header.
    Raises `Refused` if a sound log has no such roll.
    """
    if audit is not None and (receipts or notes):
        raise ValueError("Give the receipts and notes to the audit, or leave `audit` out.")
    found = audit or run_audit(
        entries(), receipts=receipts, notes=notes, is_signed=is_signed, verify=verify
    )

    def sound_records() -> Iterator[Record]:
        return islice(open_records(entries()), found.checked)

    if roll is None:
        return game_page(sound_records(), found, shlex.quote(log_name), by_host)
    return roll_page(sound_records, found, roll, shlex.quote(log_name), by_host)
