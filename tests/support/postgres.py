"""A PostgreSQL server of the tests' own, in a temporary folder, on a free loopback port.

with running_postgres() as server:      # skips the test if PostgreSQL is not installed
    url = server.new_database()
    server.restart()
"""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def _programs():
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    found = max(debian, key=lambda path: float(path.parts[-3]), default=shutil.which("initdb"))
    if found is None:
        pytest.skip("PostgreSQL's server programs (initdb, pg_ctl) are not installed")
    return Path(found).resolve().parent


class Postgres:
    def __init__(self, programs, folder, durable=False):
        self._programs, self._folder = programs, folder
        self._numbers = itertools.count(1)
        self._user = {}
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            import pwd

            try:
                account = pwd.getpwnam("postgres")
            except KeyError:
                pytest.skip("PostgreSQL cannot run as root, and there is no postgres user")
            os.chown(folder, account.pw_uid, account.pw_gid)
            self._user = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self._run("initdb", "-U", "wealwoe", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        with (folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"port = {self.port}\nlisten_addresses = '127.0.0.1'\n")
            settings.write("unix_socket_directories = ''\nshared_buffers = 16MB\n")
            # Tests crash the server, never the machine, so nothing that it wrote can be lost.
            settings.write(f"fsync = {'on' if durable else 'off'}\n")

    def url(self, database="postgres"):
        return f"postgresql://wealwoe@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        import psycopg

        name = f"games{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", "server.log")

    def stop(self, mode="fast"):
        """`immediate` is a crash: the next start recovers from the write-ahead log."""
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "-w", "-m", mode)

    def restart(self, mode="fast"):
        self.stop(mode)
        self.start()

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._programs / program, "-D", "data", *arguments],
            cwd=self._folder,
            capture_output=True,
            text=True,
            timeout=120,
            **self._user,
        )
        if done.returncode:
            log = self._folder / "server.log"
            said = done.stdout + done.stderr + (log.read_text() if log.exists() else "")
            raise RuntimeError(f"{program} failed:\n{said}")


@contextmanager
def running_postgres(durable=False):
    programs = _programs()
    pytest.importorskip("psycopg", reason="psycopg, of the extra 'postgres', is not installed")
    # Not under pytest's own temporary folder, which the postgres user may not enter.
    with tempfile.TemporaryDirectory(prefix="wealwoe-postgres-") as folder:
        server = Postgres(programs, Path(folder), durable)
        try:
            server.start()
            yield server
        finally:
            server.stop("immediate")
