"""Keeping one process's checkpoint from running beside another's write.

Before 3.51.3, SQLite can lose commits if a write resets the write-ahead log just as a checkpoint
starts (sqlite.org/wal.html, "The WAL-Reset Bug"). Its own write lock is no help: a checkpoint can
run without it, and the automatic one at the end of a commit always does.
"""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property

_POLL_SECONDS = 0.001


class LockingConnection(sqlite3.Connection):
    """Locks the log's file, which SQLite never locks, and keeps while any connection is open."""

    _log: int | None = None

    @contextmanager
    def wal_locked(self, deadline: float) -> Iterator[None]:
        if sys.platform == "win32":
            with self._side_file_locked(deadline):
                yield
            return
        import fcntl

        log = self._open_log()
        while True:
            try:
                fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise sqlite3.OperationalError("database is locked") from None
                time.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            if self._log is not None:  # closing has released it otherwise
                fcntl.flock(log, fcntl.LOCK_UN)

    def close(self) -> None:
        super().close()
        log, self._log = self._log, None
        if log is not None:
            os.close(log)

    def _side_file_locked(self, deadline: float) -> AbstractContextManager[object]:
        """On Windows, a lock on the log's own file would keep SQLite out of it."""
        from filelock import FileLock, Timeout

        try:
            wait = max(deadline - time.monotonic(), 0)
            return FileLock(f"{self._file}-lock").acquire(wait, _POLL_SECONDS)
        except Timeout:
            raise sqlite3.OperationalError("database is locked") from None

    @cached_property
    def _file(self) -> str:
        return str(self.execute("PRAGMA database_list").fetchall()[0][2])

    def _open_log(self) -> int:
        if self._log is None:
            self.execute("PRAGMA schema_version").fetchall()  # the first read makes the log
            try:
                self._log = os.open(f"{self._file}-wal", os.O_RDONLY)
            except OSError as error:
                raise sqlite3.OperationalError(f"{error.filename}: {error.strerror}") from None
        return self._log
