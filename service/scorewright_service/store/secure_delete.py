"""What an erasure needs of each database, beyond setting columns to null."""

import time

from sqlalchemy import Connection

from scorewright_service.store.database import Database
from scorewright_service.store.schema import take_lock

# Scoring waits while a truncating checkpoint waits for readers, so each try is short, and the
# pause after it lets the waiting decisions through.
_TRY_MILLISECONDS = 50
_PAUSE_SECONDS = 0.15


def exclude_erasures(connection: Connection) -> None:
    """Take turns with erasures until the transaction ends."""
    take_lock(connection, b"swerases")


def flush_old_pages(database: Database, patience: float) -> bool:
    """Overwrite SQLite's pages with their latest state, and empty the write-ahead log.

    False if a reader still held on to an older state after `patience` seconds.
    """
    if not database.is_sqlite:
        return True
    deadline = time.monotonic() + patience
    while not _truncate_log(database):
        if time.monotonic() > deadline:
            return False
        time.sleep(_PAUSE_SECONDS)
    return True


def _truncate_log(database: Database) -> bool:
    with database.turn() as connection:
        usual = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_TRY_MILLISECONDS}").close()
        try:
            busy, *_ = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {usual}").close()
    return not busy
