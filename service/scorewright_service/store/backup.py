"""Copying an SQLite database whole, while it is in use."""

import sqlite3
from contextlib import closing
from pathlib import Path

from scorewright.errors import ScorewrightError
from scorewright.formats.atomic import replacing
from scorewright_service.store.database import OPERATOR_TIMEOUT
from scorewright_service.store.engines import locate


def sqlite_file(url: str) -> Path:
    place = locate(url)
    if not isinstance(place, Path):
        raise ScorewrightError("this is for SQLite; for PostgreSQL use pg_dump and pg_restore")
    return place


def copy_database(source: Path, target: Path) -> None:
    """Copy all that was committed before the call, and check the copy. It replaces nothing."""
    if not source.is_file():
        raise ScorewrightError(f"there is no database at {source}")
    # SQLite would replay a write-ahead log that another database left, and corrupt the copy.
    for taken in (target, Path(f"{target}-wal")):
        if taken.exists():
            raise ScorewrightError(f"{taken} exists already; move it away or choose another name")
    with replacing(target) as draft:
        draft.touch(mode=0o600)
        try:
            _copy_pages(source, draft)
        except sqlite3.Error as error:
            raise ScorewrightError(f"cannot copy {source}: {error}") from None


def _copy_pages(source: Path, target: Path) -> None:
    with (
        closing(sqlite3.connect(source, timeout=OPERATOR_TIMEOUT)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.execute("SELECT version_num FROM alembic_version").fetchall()  # is it ours?
        original.backup(copy)  # in one step, which is one snapshot; writers carry on
        copy.execute("PRAGMA journal_mode = DELETE")  # one file, readable on read-only media
        if (verdict := copy.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(f"the database is damaged: {verdict}")
