"""A forged log opens, since replay never judges, but its state may be one that no rule expects."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wealwoe.errors import LogError


@contextmanager
def explaining_forgery(log: Path) -> Iterator[None]:
    """Blame a failure on the log if its audit finds a fault. Otherwise the fault is ours."""
    try:
        yield
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
        from wealwoe.auditing.audit import audit
        from wealwoe_adapters.stores import read_entries

        if log.is_file() and (findings := audit(read_entries(log)).findings):
            raise LogError(
                f"This log cannot be followed, as record {findings[0].seq} fails the audit. "
                f"{findings[0].message}"
            ) from None
        raise
