"""What one seat keeps on this machine about one table: its key, its notes and its receipts."""

import os
import secrets
from hashlib import sha256
from pathlib import Path
from tempfile import mkstemp

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from wealwoe.commands import Command
from wealwoe.commands.signature import SALT_BYTES
from wealwoe.errors import StoreError
from wealwoe.table import Table
from wealwoe.trust import signatures

_KEY_BYTES = 32


class Keeping:
    """Several processes may share a folder: they have one key, and give a throw one nonce."""

    def __init__(self, home: Path, table: str, seat: str | None) -> None:
        # A seat's name may be no file's name.
        self.folder = home / f"{table}-{sha256((seat or '').encode()).hexdigest()[:12]}"
        self._notes = self.folder / "notes.jsonl"
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._secret = _made_once(self.folder / "key")
            kept = self._notes.read_text("utf-8", "replace") if self._notes.exists() else ""
        except OSError as error:
            raise self._failed(error) from None
        self.lines = kept.splitlines(keepends=True)
        self._private = Ed25519PrivateKey.from_private_bytes(self._secret)
        self.key = self._private.public_key().public_bytes_raw()
        self.device = sha256(b"ww1/device\0" + self.key).hexdigest()[:12]

    def retry_key(self, unique: str = "") -> str:
        """In the browser's form, which tells the seat's other devices who sent a command."""
        return f"web.{self.device}.{unique or secrets.token_hex(10)}"

    def nonce_for(self, commitment: bytes) -> bytes:
        return sha256(b"ww1/nonce\0" + self._secret + commitment).digest()

    def sign(self, command: Command, table: Table) -> Command:
        return signatures.sign(
            command,
            table=table.state.table,
            seen=table.state.seq,
            head=table.head,
            key=self.key,
            salt=secrets.token_bytes(SALT_BYTES),
            signer=self._private.sign,
        )

    def keep(self, line: str) -> None:
        try:
            flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
            _write(os.open(self._notes, flags, 0o600), line.encode())
        except OSError as error:
            raise self._failed(error) from None

    def save(self, path: Path, text: str) -> Path:
        """An earlier file stays whole until this one is."""
        try:
            handle, draft = mkstemp(dir=path.parent)
            try:
                _write(handle, text.encode())
                os.replace(draft, path)
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(f"{path} cannot be written: {error.strerror}.") from None
        return path

    def _failed(self, error: OSError) -> StoreError:
        return StoreError(f"The key and notes cannot be kept in {self.folder}: {error.strerror}.")


def _made_once(path: Path) -> bytes:
    """It appears whole or not at all, and never replaces another process's."""
    if not path.exists():
        handle, draft = mkstemp(dir=path.parent)
        try:
            _write(handle, secrets.token_bytes(_KEY_BYTES))
            os.link(draft, path)
        except OSError:
            if os.path.getsize(draft) != _KEY_BYTES:
                raise
            if not path.exists():  # a file system with no links
                os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
    if len(secret := path.read_bytes()) != _KEY_BYTES:
        raise StoreError(f"{path} is damaged. Put it back, or remove it to play as a new device.")
    return secret


def _write(handle: int, data: bytes) -> None:
    with open(handle, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(handle)
