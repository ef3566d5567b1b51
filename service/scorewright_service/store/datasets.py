"""Data sets: uploaded files, and stored queries of the decision log."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import (
    JSON,
    Column,
    Connection,
    ForeignKey,
    Integer,
    LargeBinary,
    Row,
    Table,
    Text,
    case,
    func,
    insert,
    select,
    update,
)

from scorewright_service.errors import Unavailable
from scorewright_service.store.decision_search import Filter
from scorewright_service.store.decisions import new_ids
from scorewright_service.store.schema import UtcTime, metadata, now

table = Table(
    "datasets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("created_by", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    # Null while the file is being stored, and once it is deleted.
    Column("contents", JSON(none_as_null=True)),
    # The row under whose id its pieces are, once an erasure has replaced those under its own.
    Column("file", Text),
    # The heartbeat of the worker that is writing pieces under this id. Null when none is.
    Column("beats", Integer),
    # When the pieces under this id were securely deleted.
    Column("purged_at", UtcTime),
)

pieces = Table(
    "dataset_pieces",
    metadata,
    Column("dataset", Text, ForeignKey("datasets.id"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    # On SQLite set to null and never deleted, for the reason that `decisions` gives.
    Column("data", LargeBinary),
)


class File(msgspec.Struct, frozen=True, tag="file", tag_field="kind"):
    """An upload. `notes` say what the reader left out or assumed."""

    rows: int
    columns: list[str]
    notes: list[str]
    encoding: str | None
    bytes: int
    sha256: str


class LogQuery(msgspec.Struct, frozen=True, tag="log", tag_field="kind"):
    """A model's decisions that have an outcome. No row is copied, so an erasure reaches all."""

    model: str
    since: datetime | None
    until: datetime | None

    @property
    def filter(self) -> Filter:
        return Filter(self.model, since=self.since, until=self.until)


class Dataset(msgspec.Struct, frozen=True):
    id: str
    name: str
    created_by: str
    created_at: datetime
    contents: File | LogQuery


_USABLE = select(table).where(table.c.contents.is_not(None))
_OWNED_FILES = _USABLE.with_only_columns(func.coalesce(table.c.file, table.c.id)).correlate(None)


def begin(connection: Connection, name: str, creator: str) -> str:
    """Add a data set without contents, and return its id."""
    moment = now()
    [id] = new_ids(moment, 1)
    row = {"id": id, "name": name, "created_by": creator, "created_at": moment, "beats": 0}
    connection.execute(insert(table), row)
    return id


def finish(
    connection: Connection, file: str, dataset: str, contents: File | LogQuery | None
) -> None:
    """Give the data set the file that has been written. Without contents, it is deleted."""
    alive = update(table).where(table.c.id == file, table.c.beats.is_not(None))
    if not connection.execute(alive.values(beats=None)).rowcount:
        raise Unavailable("the file was given up while the database did not answer; send it again")
    chosen = update(table).where(table.c.id == dataset)
    connection.execute(chosen.values(contents=msgspec.to_builtins(contents), file=file))


def withdraw(connection: Connection, id: str) -> None:
    connection.execute(update(table).where(table.c.id == id).values(contents=None))


def find(connection: Connection, id: str) -> Dataset | None:
    row = connection.execute(_USABLE.where(table.c.id == id)).first()
    return _dataset(row) if row else None


def find_upload(connection: Connection, id: str) -> tuple[str, File] | None:
    """The id of the data set's file, and what that holds."""
    row = connection.execute(_USABLE.where(table.c.id == id)).first()
    if row and isinstance(contents := _dataset(row).contents, File):
        return row.file or id, contents
    return None


def upload_ids(connection: Connection) -> list[str]:
    usable = map(_dataset, connection.execute(_USABLE.order_by(table.c.id)))
    return [dataset.id for dataset in usable if isinstance(dataset.contents, File)]


def is_withdrawn(connection: Connection, id: str) -> bool:
    """It was deleted, or never finished. Some of its pieces may be left."""
    query = select(table.c.id).where(table.c.id == id, table.c.contents.is_(None))
    return connection.scalar(query) is not None


def page(connection: Connection, before: str, limit: int) -> list[Dataset]:
    query = _USABLE.where(table.c.id < before) if before else _USABLE
    return list(map(_dataset, connection.execute(query.order_by(table.c.id.desc()).limit(limit))))


def beat(connection: Connection, files: Collection[str]) -> None:
    connection.execute(update(table).where(table.c.id.in_(files)).values(beats=table.c.beats + 1))


def beats_of_unfinished(connection: Connection) -> dict[str, int]:
    query = select(table.c.id, table.c.beats).where(table.c.beats.is_not(None))
    return {row.id: row.beats for row in connection.execute(query)}


def abandon(connection: Connection, file: str) -> None:
    connection.execute(update(table).where(table.c.id == file).values(beats=None))


def is_owned(connection: Connection, file: str) -> bool:
    return file in connection.scalars(_OWNED_FILES).all()


def unowned_files(connection: Connection) -> list[str]:
    """Those that were abandoned, replaced or deleted, and are not yet purged."""
    idle = select(table.c.id).where(table.c.beats.is_(None), table.c.purged_at.is_(None))
    return list(connection.scalars(idle.where(table.c.id.not_in(_OWNED_FILES))))


def mark_purged(connection: Connection, files: Collection[str]) -> None:
    name = case((table.c.contents.is_(None), ""), else_=table.c.name)
    chosen = update(table).where(table.c.id.in_(files))
    connection.execute(chosen.values(purged_at=now(), name=name))


def _dataset(row: Row[Any]) -> Dataset:
    return msgspec.convert(row, Dataset, from_attributes=True)
