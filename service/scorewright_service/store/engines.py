"""Connections to SQLite and PostgreSQL, set up so that a commit is durable and a wait is short."""

import sqlite3
import time
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import ArgumentError

from scorewright.errors import ScorewrightError
from scorewright_service.store import postgresql
from scorewright_service.store.bulk import CACHED_STATEMENTS
from scorewright_service.store.wal_lock import LockingConnection

# Bound values are personal data. Threads, which are bounded already, bound the connections: with
# no limit of its own here, slow readers can never keep the decision log's writer from one.
# Last in, first out keeps that writer on one connection, whose caches stay warm.
_COMMON: dict[str, Any] = {"hide_parameters": True, "max_overflow": -1, "pool_use_lifo": True}

_OLDEST_SQLITE = (3, 35)  # the first with RETURNING

_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # NORMAL can lose commits when the power fails
    "fullfsync = ON",  # on macOS a plain fsync stops at the drive's cache
    "wal_autocheckpoint = 4000",  # pages; four times the default copies a busy page less often
    "foreign_keys = ON",
    "secure_delete = ON",  # erased text is overwritten, not merely unlinked
)


def connect(place: Path | URL, timeout: float) -> Engine:
    """Make an engine that waits at most `timeout` seconds for a lock or a connection."""
    if isinstance(place, Path):
        return _sqlite(place, timeout)
    try:
        return postgresql.create(place, timeout, **_COMMON)
    except ArgumentError:
        raise ScorewrightError("the database URL must give each host one numeric port") from None


def locate(url: str) -> Path | URL:
    """SQLite's file, or PostgreSQL's URL."""
    try:
        parsed = postgresql.parse_url(url)
    except (ArgumentError, ValueError):
        parsed = URL.create("unknown")
    match parsed.get_backend_name():
        case "sqlite" if parsed.database and parsed.database != ":memory:":
            return Path(parsed.database).expanduser().resolve()
        case "postgresql" | "postgres":
            return parsed
    raise ScorewrightError(
        "the database URL must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE"
    )


def _sqlite(path: Path, timeout: float) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise ScorewrightError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and Scorewright needs 3.35 or "
            "later; use a Python with a newer SQLite, or set SCOREWRIGHT_DATABASE_URL to a "
            "PostgreSQL database"
        )
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its side files the same mode
    open_file = partial(
        sqlite3.connect,
        f"{path.as_uri()}?mode=rw",  # if the file goes missing, make no empty one in its place
        uri=True,
        timeout=timeout,
        isolation_level=None,  # no implicit BEGIN: `Database` says which kind it wants
        check_same_thread=False,
        cached_statements=CACHED_STATEMENTS,
        factory=LockingConnection,
    )
    engine = create_engine(URL.create("sqlite", database=str(path)), creator=open_file, **_COMMON)

    @event.listens_for(engine, "connect")
    def set_up(connection: sqlite3.Connection, _: object) -> None:
        deadline = time.monotonic() + timeout
        for pragma in _PRAGMAS:
            _set_pragma(connection, pragma, deadline)

    return engine


def _set_pragma(connection: sqlite3.Connection, pragma: str, deadline: float) -> None:
    """Retry while busy: processes that switch a new file to WAL together fail without waiting."""
    while True:
        try:
            connection.execute(f"PRAGMA {pragma}").close()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
