"""The host's Ed25519 key, the receipts that it signs, and the check of any signature."""

import secrets
from typing import TYPE_CHECKING

from attrs import evolve

from wealwoe.errors import WealwoeError
from wealwoe.log.store import Store
from wealwoe.state import State
from wealwoe.trust.evidence import Receipt
from wealwoe.trust.signatures import Signed

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

__all__ = ["NoKey", "Receipt", "host_key", "is_signed", "make_receipt", "verify"]

_KEY = b"key"
_KEY_BYTES = 32


class NoKey(WealwoeError):
    """The host cannot sign, as it does not hold the key that the log names."""


def host_key(store: Store) -> bytes:
    """The public half of a store's key. A store that has none gets one, as a secret."""
    private = _private_key(store)
    if private is None:
        store.put_secret(_KEY, secrets.token_bytes(_KEY_BYTES))
        return host_key(store)
    return private.public_key().public_bytes_raw()


def has_key(store: Store) -> bool:
    return store.get_secret(_KEY) is not None


def make_receipt(store: Store, state: State, head: bytes) -> str:
    """One line that pins the log up to `state`, whose last record has the hash `head`.

    For a table, call `make_receipt(store, table.state, table.head)`.
    """
    if not state.seq:
        raise WealwoeError("This log has no records yet, so there is nothing to sign.")
    if state.key is None:
        raise NoKey("This log names no key to sign receipts with.")
    private = _private_key(store)
    if private is None or private.public_key().public_bytes_raw() != state.key:
        raise NoKey("The key that this log names is not among the secrets beside it.")
    receipt = Receipt(table=state.table, count=state.seq, head=head, key=state.key)
    return str(evolve(receipt, signature=private.sign(receipt.message)))


def is_signed(receipt: Receipt) -> bool:
    """Whether a receipt was signed by the key in it. The audit checks whose key that is."""
    return verify(Signed(receipt.count, receipt.key, receipt.message, receipt.signature))


def verify(signed: Signed) -> bool:
    """Whether a command's signature is good. Give this to a `Table`, and to `audit`."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        Ed25519PublicKey.from_public_bytes(signed.key).verify(signed.signature, signed.message)
    except (InvalidSignature, ValueError):
        return False
    return True


def _private_key(store: Store) -> "Ed25519PrivateKey | None":
    # Loaded here, since most commands import this module and never sign.
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    kept = store.get_secret(_KEY)
    return Ed25519PrivateKey.from_private_bytes(kept) if kept and len(kept) == _KEY_BYTES else None
