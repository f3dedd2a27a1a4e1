"""What a seat's device puts on a command, to show that it sent it."""

from typing import Annotated

from attrs import frozen

from wealwoe import limits
from wealwoe.field_types import Between, Count, Digest

SALT_BYTES = 16


@frozen(kw_only=True)
class Signature:
    """An Ed25519 signature by `key`, made after record `seen`. `text` is the command as signed.

    Where that text holds a secret, the log has only the `digest` of `salt` and `text`.
    """

    key: Digest
    seen: Count
    value: Annotated[bytes, Between(64, 64)]
    text: Annotated[str, Between(1, limits.MESSAGE_BYTES)] | None = None
    salt: Annotated[bytes, Between(SALT_BYTES, SALT_BYTES)] | None = None
    digest: Digest | None = None
