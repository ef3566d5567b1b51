"""Connections to SQLite and PostgreSQL, set up so that a commit is durable and a wait is short."""

import math
import sqlite3
import time
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from scorewright.errors import ScorewrightError

# Bound values are personal data. Threads, which are bounded already, bound the connections: with
# no limit of its own here, slow readers can never keep the decision log's writer from one.
# Last in, first out keeps that writer on one connection, whose caches stay warm.
_COMMON: dict[str, Any] = {"hide_parameters": True, "max_overflow": -1, "pool_use_lifo": True}

_PRAGMAS = (
    "page_size = 8192",  # decisions are about 2 KB each, and would half fill the default page
    "journal_mode = WAL",
    "synchronous = FULL",  # NORMAL can lose commits when the power fails
    "fullfsync = ON",  # on macOS a plain fsync stops at the drive's cache
    "wal_autocheckpoint = 250",  # requests wait while these 2 MB move from the WAL to the file
    "foreign_keys = ON",
    "secure_delete = ON",  # erased text is overwritten, not merely unlinked
)


def connect(place: Path | URL, timeout: float) -> Engine:
    """Make an engine that waits at most `timeout` seconds for a lock or a connection."""
    return _sqlite(place, timeout) if isinstance(place, Path) else _postgresql(place, timeout)


def locate(url: str) -> Path | URL:
    """SQLite's file, or PostgreSQL's address."""
    try:
        parsed = make_url(url)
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
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its side files the same mode
    open_file = partial(
        sqlite3.connect,
        f"{path.as_uri()}?mode=rw",  # if the file goes missing, make no empty one in its place
        uri=True,
        timeout=timeout,
        isolation_level=None,  # no implicit BEGIN: `Database` says which kind it wants
        check_same_thread=False,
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


def _postgresql(url: URL, timeout: float) -> Engine:
    milliseconds = math.ceil(timeout * 1000)
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={
            "connect_timeout": math.ceil(timeout),
            "tcp_user_timeout": milliseconds,
            # Or a query whose server vanished in a failover would wait the system's two hours.
            "keepalives_idle": math.ceil(timeout),
            "keepalives_interval": 1,
            "client_encoding": "utf8",
        },
        pool_pre_ping=True,  # after the server restarts, no request fails on a dead connection
        **_COMMON,
    )

    @event.listens_for(engine, "connect")
    def set_up(connection: Any, _: object) -> None:
        connection.execute(f"SET lock_timeout = {milliseconds}")
        # Stronger settings, which wait for a standby, are the operator's to keep.
        if connection.execute("SHOW synchronous_commit").fetchone() == ("off",):
            connection.execute("SET synchronous_commit = on")
        connection.commit()

    return engine
