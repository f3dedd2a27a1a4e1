"""What differs between operating systems: locks, and getting bytes onto the disk."""

import errno
import os
import sys
from contextlib import suppress
from io import FileIO
from pathlib import Path

from wealwoe.errors import StoreError
from wealwoe_adapters.text import printable

OWNER_ONLY = 0o600
_LEAST_ROOM = 1 << 16  # bytes; SQLite gives back what a failed write took

if sys.platform == "win32":
    import msvcrt

    # Windows keeps readers out of a locked range, so the lock is on a byte that no file reaches.
    _LOCKED_BYTE = 1 << 40

    def _lock(file: FileIO) -> None:
        file.seek(_LOCKED_BYTE)
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        file.seek(0)

    def sync(descriptor: int) -> None:
        os.fsync(descriptor)

    def sync_folder(folder: Path) -> None:
        """Windows cannot open a folder, and NTFS journals its entries."""

else:
    import fcntl

    def _lock(file: FileIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def sync(descriptor: int) -> None:
        # On macOS, fsync stops at the drive's cache.
        if full := getattr(fcntl, "F_FULLFSYNC", None):
            try:
                fcntl.fcntl(descriptor, full)
                return
            except OSError as error:
                if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):
                    raise
        os.fsync(descriptor)

    def sync_folder(folder: Path) -> None:
        """A new file survives a power cut only once its folder is on the disk too."""
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        except OSError as error:
            if error.errno != errno.EINVAL:  # some network file systems cannot
                raise
        finally:
            os.close(descriptor)


def open_locked(path: Path, busy: str, mode: int = 0o666) -> FileIO:
    """Open or create a file as its only writer. The lock ends with the file, or the process."""
    file = FileIO(path, "r+", opener=lambda name, flags: os.open(name, flags | os.O_CREAT, mode))
    try:
        _lock(file)
    except OSError as error:
        file.close()
        if isinstance(error, BlockingIOError | PermissionError):
            raise StoreError(busy) from None
        raise
    return file


def write_all(file: FileIO, data: bytes) -> None:
    """A disk that is filling up takes only part of a write, and refuses the next."""
    while data:
        data = data[file.write(data) :]


def create_private(path: Path) -> None:
    """Make an empty file that only its owner can read, unless there is one."""
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, OWNER_ONLY))
    except FileExistsError:
        if path.stat().st_size == 0:
            path.chmod(OWNER_ONLY)
    else:
        sync_folder(path.parent)


def make_private(path: Path) -> None:
    """An archive, a stick or a synced folder hands a file back readable by all."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_mode & 0o007:
            path.chmod(OWNER_ONLY)


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def unused_name(path: Path, suffix: str) -> Path:
    number = 1
    while os.path.lexists(name := beside(path, f"{suffix}-{number}")):
        number += 1
    return name


def tell(news: str) -> None:
    """Say that a file was mended or moved: on standard error, unless logging is set up."""
    import logging

    logging.getLogger("wealwoe").warning("%s", printable(news))


def cause(error: BaseException) -> str:
    return (error.strerror if isinstance(error, OSError) else None) or str(error)


def require_room(folder: Path) -> None:
    from shutil import disk_usage

    if disk_usage(folder).free < _LEAST_ROOM:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def failed_write(path: Path, error: BaseException) -> StoreError | None:
    """The cause and the cure, if SQLite could not write. It says only "disk I/O error"."""
    code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    if code not in ("FULL", "IOERR_WRITE", "IOERR_FSYNC", "IOERR_TRUNCATE", "IOERR_SHMSIZE"):
        return None
    why = "the disk is full" if code == "FULL" else _lack_of_room(path.parent)
    return StoreError(
        f"Cannot write to {path}: {why}. All that it held is safe. Put that right, then try again."
    )


def _lack_of_room(folder: Path) -> str:
    try:
        require_room(folder)
    except OSError as error:
        return cause(error)
    if sys.platform != "win32":
        import resource

        if (most := resource.getrlimit(resource.RLIMIT_FSIZE)[0]) != resource.RLIM_INFINITY:
            return f"this process may not make a file of over {most:,} bytes (ulimit -f)"
    return "the disk is over its quota, or is failing"
