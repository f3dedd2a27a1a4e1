"""Witnessed throws, secrets and the host's key."""

from attrs import field, frozen

from wealwoe.commands.base import Sent, Throws, command
from wealwoe.field_types import Digest, Number, Prose


@command(40, "nonce", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Nonce(Sent):
    """Witness: send the nonce for a pending throw, named by the seq that requested it."""

    nonce: Digest
    throw: Number | None = None


@command(41, "abandon", sender="gm", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Abandon(Throws):
    """GM: give up on a pending throw, and throw its dice anew."""

    reason: Prose
    throw: Number | None = None


@command(42, "reveal", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Reveal(Sent):
    """GM: publish one roll's hidden dice and DC, or all rolls', or all the hidden `clock`.

    All rolls include the last 1,000 that were cancelled or undone.
    """

    roll: Number | None = None
    clock: bool = field(default=False, metadata={"since": 2})


@command(58, "verdict", sender="gm", undo=True)
@frozen(kw_only=True, eq=False, repr=False)
class Verdict(Sent):
    """GM: publish the outcome alone of a `roll` with a secret, or of the latest roll or group."""

    roll: Number | None = None


@command(43, "declare-key", sender="gm", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class DeclareKey(Sent):
    """GM: name the Ed25519 public key that signs receipts from now on."""

    key: Digest
