"""The bytes of uploaded files, in pieces, and the room that they may take.

A file is named by the row of `datasets` that was begun for it.
"""

import hashlib
import shutil
import time
from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from pathlib import Path

from sqlalchemy import (
    Column,
    Connection,
    Integer,
    Table,
    delete,
    func,
    insert,
    select,
    text,
    update,
)

from scorewright_service.errors import TooLarge
from scorewright_service.store.database import Database, DatabaseUnavailable
from scorewright_service.store.datasets import pieces
from scorewright_service.store.schema import metadata
from scorewright_service.store.secure_delete import flush_old_pages

# Each piece is a transaction of a few milliseconds, and scoring gets its turn in between.
_PIECE_BYTES = 512 * 2**10

# A million decisions. Of a disk that is under twice this size, half is reserved.
_RESERVED_BYTES = 2 * 2**30

# PostgreSQL needs a few free pages to vacuum a full disk. These rows keep 4 MB for that.
_ballast = Table("ballast", metadata, Column("filler", Integer))
_BALLAST_ROWS = 120_000
_VACUUM_TRIES = 5
_AFTER_VACUUM = text(f"""
    SELECT pg_table_size(oid), (SELECT coalesce(sum(length(data)), 0) FROM {pieces.name}),
      pg_stat_get_dead_tuples(reltoastrelid)
    FROM pg_class WHERE oid = to_regclass('{pieces.name}')
""")

_HELD = pieces.c.data.is_not(None)


def write(database: Database, file: str, content: Iterable[bytes]) -> tuple[int, str]:
    """Store content that is `in_pieces`, and return its size and its SHA-256."""
    if not database.is_sqlite:
        _lay_ballast(database)
    size, digest = 0, hashlib.sha256()
    for number, piece in enumerate(content):
        size += len(piece)
        digest.update(piece)
        with database.writing() as connection:
            connection.execute(insert(pieces), {"dataset": file, "number": number, "data": piece})
    return size, digest.hexdigest()


def read(database: Database, file: str) -> bytes:
    """A query for each piece: a long read would hold up an erasure's checkpoint."""
    query = select(pieces.c.data).where(pieces.c.dataset == file)
    with database.reading() as connection:
        found = (connection.scalar(query.where(pieces.c.number == number)) for number in count())
        return b"".join(filter(None, takewhile(bool, found)))


def erase(database: Database, file: str) -> None:
    own = pieces.c.dataset == file
    with database.reading() as connection:
        numbers = connection.scalars(select(pieces.c.number).where(own, _HELD)).all()
    # On PostgreSQL an update writes a new row, for which a full disk has no room.
    erasing = update(pieces).values(data=None) if database.is_sqlite else delete(pieces)
    for number in numbers:
        with database.writing() as connection:
            connection.execute(erasing.where(own, pieces.c.number == number))


def reclaim(database: Database) -> bool:
    """Free what erased pieces still take. False if a long read keeps it for now."""
    if database.is_sqlite:
        return flush_old_pages(database, patience=0)
    try:
        return _vacuum(database)
    except DatabaseUnavailable:
        with database.writing() as connection:
            connection.exec_driver_sql(f"TRUNCATE {_ballast.name}")
        return _vacuum(database)


def _vacuum(database: Database) -> bool:
    with database.reading() as connection:
        connection.connection.rollback()  # the pool began a transaction
        connection.execution_options(isolation_level="AUTOCOMMIT")
        # A query that runs beside it keeps the rows, or the file's length, and gives no error.
        for _ in range(_VACUUM_TRIES):
            connection.exec_driver_sql(f"VACUUM {pieces.name}")
            size, held, dead_rows = connection.execute(_AFTER_VACUUM).one()
            if size < 2 * held + 8 * _PIECE_BYTES:
                return True
            time.sleep(0.3)
    return not dead_rows  # with none, the room is free, though later files keep it in the table


def _lay_ballast(database: Database) -> None:
    rows = select(func.generate_series(1, _BALLAST_ROWS)).where(~select(_ballast).exists())
    with database.writing() as connection:
        connection.execute(insert(_ballast).from_select(["filler"], rows))


def require_room(database: Database, size: int, quota: int) -> None:
    """Refuse `size` more bytes if decisions may need them.

    PostgreSQL does not tell what its disk has free, so there all files share the `quota`.
    """
    with database.reading() as connection:
        if database.is_sqlite:
            room = _room_on_disk(connection)
            cause = "the rest of the database's disk is reserved for decisions; enlarge the disk"
        else:
            room = quota - (connection.scalar(select(func.sum(func.length(pieces.c.data)))) or 0)
            cause = (
                f"together they may take {quota} bytes; raise SCOREWRIGHT_MAX_STORED_UPLOAD_BYTES"
            )
    if size > room:
        raise TooLarge(f"there is no room for this among the data sets: {cause}, or delete one")


def _room_on_disk(connection: Connection) -> int:
    disk = shutil.disk_usage(Path(connection.engine.url.database or "").parent)
    # The file never shrinks, but its free pages are used before it grows.
    free_pages = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
    reusable: int = connection.exec_driver_sql(free_pages).scalar_one()
    return disk.free + reusable - min(_RESERVED_BYTES, disk.total // 2)


def in_pieces(content: Iterable[bytes]) -> Iterator[bytes]:
    held = bytearray()
    for block in content:
        held += block
        while len(held) >= _PIECE_BYTES:
            yield bytes(held[:_PIECE_BYTES])
            del held[:_PIECE_BYTES]
    if held:
        yield bytes(held)
