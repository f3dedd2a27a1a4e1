"""A device that signs, with a key and salts that are the same on every run."""

from itertools import count

from attrs import evolve
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from wealwoe.trust.signatures import sign


class Device:
    def __init__(self, name, number):
        self.private = Ed25519PrivateKey.from_private_bytes(bytes([number]) * 32)
        self.key = self.private.public_key().public_bytes_raw()
        self._ids = (f"{name}{number}-{n}" for n in count(1))

    def sign(self, table, command):
        """Signed on the table as it stands now."""
        command = evolve(command, id=command.id or next(self._ids))
        return sign(
            command,
            table=table.state.table,
            seen=table.state.seq,
            head=table.head,
            key=self.key,
            salt=table.head[:16],
            signer=self.private.sign,
        )

    def send(self, table, command):
        return table.send(self.sign(table, command))
