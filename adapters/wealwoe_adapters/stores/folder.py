"""A shelf that is a folder of log files, each named after its table's id."""

import os
import re
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast
from weakref import WeakValueDictionary

from wealwoe.errors import StoreError
from wealwoe.log.records import Record
from wealwoe_adapters.stores import disk
from wealwoe_adapters.stores.file import FileStore
from wealwoe_adapters.stores.interface import (
    SERVED_ELSEWHERE,
    TABLE_ID_BYTES,
    FullStore,
    Shelf,
    require_table_id,
    taken,
)

_NAME = re.compile(rf"[0-9a-f]{{{2 * TABLE_ID_BYTES}}}\.wwlog")


class _Log:
    """A `FileStore` that is opened again after a failed write, which closes it."""

    def __init__(self, path: Path, readonly: bool) -> None:
        self._path, self._readonly = path, readonly
        self._guard, self._retired = threading.Lock(), False
        self._file = self._opened()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def append(self, record: Record) -> None:
        self.file().append(record)

    def extend(self, records: Sequence[Record]) -> None:
        self.file().extend(records)

    def put_secret(self, name: bytes, value: bytes) -> None:
        self.file().put_secret(name, value)

    def swap_secret(self, name: bytes, old: bytes | None, new: bytes) -> bool:
        return self.file().swap_secret(name, old, new)

    def retire(self) -> None:
        with self._guard:
            self._retired = True
            self._file.close()

    def file(self) -> FileStore:
        with self._guard:
            # Opening a log that has gone would begin a new one, and set its secrets aside.
            if self._file.closed and not self._retired and self._path.exists():
                self._file.close()  # Reading a secret has opened their file again.
                self._file = self._opened()
            return self._file

    def _opened(self) -> FileStore:
        try:
            return FileStore(self._path, readonly=self._readonly)
        except OSError as error:
            raise StoreError(f"Cannot open this table's log: {disk.cause(error)}.") from error


class FolderShelf(Shelf):
    def __init__(self, folder: Path, readonly: bool) -> None:
        self._folder, self._readonly, self._closed = folder.absolute(), readonly, False
        self._guard = threading.Lock()
        # A log stays open only while its store is in use, so tables may outnumber file handles.
        self._open: WeakValueDictionary[bytes, _Log] = WeakValueDictionary()
        self._lock = None
        if not folder.is_dir():
            if readonly or folder.exists():
                raise StoreError(f"{folder} is not a folder.")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            disk.sync_folder(self._folder.parent)
        if not readonly:
            busy = SERVED_ELSEWHERE.format(folder)
            self._lock = disk.open_locked(folder / ".lock", busy)

    def create(self, table_id: bytes) -> FullStore:
        require_table_id(table_id)
        with self._guard:
            self._require_writable()
            if self._path(table_id).exists():
                raise taken(table_id)
            self._retire(table_id)
            return self._opened(table_id)

    def store(self, table_id: bytes) -> FullStore | None:
        with self._guard:
            known = len(table_id) == TABLE_ID_BYTES and self._path(table_id).exists()
            return self._opened(table_id) if known else None

    def tables(self) -> list[bytes]:
        logs = [path for path in self._folder.iterdir() if _NAME.fullmatch(path.name)]
        return sorted(bytes.fromhex(path.stem) for path in logs)

    def delete(self, table_id: bytes) -> bool:
        with self._guard, self._using():
            self._require_writable()
            log = self._path(table_id)
            if not log.exists():
                return False
            self._retire(table_id)
            # The log goes last, so that a crash leaves no secrets that nothing lists.
            for path in [*self._folder.glob(f"{log.name}.*"), log]:
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink(missing_ok=True)
            disk.sync_folder(self._folder)
            return True

    def check(self) -> None:
        self._require_writable()
        with self._using():
            disk.require_room(self._folder)
        if not os.access(self._folder, os.W_OK):
            raise StoreError(f"The folder {self._folder} cannot be written.")

    def close(self) -> None:
        with self._guard:
            self._closed = True
            for table_id in list(self._open):
                self._retire(table_id)
            if self._lock is not None:
                self._lock.close()

    def _path(self, table_id: bytes) -> Path:
        return self._folder / f"{table_id.hex()}.wwlog"

    def _opened(self, table_id: bytes) -> FullStore:
        if self._closed:
            raise StoreError(f"{self._folder} is closed.")
        store = self._open.get(table_id)
        if store is None:
            store = self._open[table_id] = _Log(self._path(table_id), self._readonly)
        store.file()  # While it was closed, a backup may have been put in its place.
        return cast("FullStore", store)

    def _retire(self, table_id: bytes) -> None:
        if store := self._open.pop(table_id, None):
            store.retire()

    def _require_writable(self) -> None:
        if self._readonly or self._closed:
            state = "closed" if self._closed else "open only for reading"
            raise StoreError(f"{self._folder} is {state}.")

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = disk.cause(error)
            raise StoreError(f"Cannot use the folder {self._folder}: {cause}.") from error
