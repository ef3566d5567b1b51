"""Data sets: uploaded files, kept as they came, and stored queries of the decision log."""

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
    Select,
    Table,
    Text,
    insert,
    select,
    update,
)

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
)

pieces = Table(
    "dataset_pieces",
    metadata,
    Column("dataset", Text, ForeignKey("datasets.id"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    # Set to null and never deleted, for the reason that `decisions` gives.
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


class Dataset(msgspec.Struct, frozen=True):
    id: str
    name: str
    created_by: str
    created_at: datetime
    contents: File | LogQuery


_USABLE = select(table).where(table.c.contents.is_not(None))


def begin(connection: Connection, name: str, creator: str) -> str:
    """Add a data set without contents, and return its id."""
    moment = now()
    [id] = new_ids(moment, 1)
    row = {"id": id, "name": name, "created_by": creator, "created_at": moment}
    connection.execute(insert(table), row)
    return id


def set_contents(connection: Connection, id: str, contents: File | LogQuery | None) -> None:
    chosen = update(table).where(table.c.id == id)
    connection.execute(chosen.values(contents=msgspec.to_builtins(contents)))


def find(connection: Connection, id: str) -> Dataset | None:
    row = connection.execute(_USABLE.where(table.c.id == id)).first()
    return _dataset(row) if row else None


def is_withdrawn(connection: Connection, id: str) -> bool:
    """It was deleted, or never finished. Some of its pieces may be left."""
    query = select(table.c.id).where(table.c.id == id, table.c.contents.is_(None))
    return connection.scalar(query) is not None


def page(connection: Connection, before: str, limit: int) -> list[Dataset]:
    query = _USABLE.where(table.c.id < before) if before else _USABLE
    return list(map(_dataset, connection.execute(query.order_by(table.c.id.desc()).limit(limit))))


def abandoned(connection: Connection, before: datetime) -> list[str]:
    """Those whose upload or deletion was cut off."""
    unusable = select(table.c.id).where(table.c.contents.is_(None), table.c.created_at < before)
    return list(connection.scalars(unusable.where(_held(table.c.id).exists())))


def add_piece(connection: Connection, id: str, number: int, data: bytes) -> None:
    connection.execute(insert(pieces), {"dataset": id, "number": number, "data": data})


def read_piece(connection: Connection, id: str, number: int) -> bytes | None:
    query = select(pieces.c.data).where(pieces.c.dataset == id, pieces.c.number == number)
    found: bytes | None = connection.scalar(query)
    return found


def held_pieces(connection: Connection, id: str) -> list[int]:
    return list(connection.scalars(_held(id)))


def erase_piece(connection: Connection, id: str, number: int) -> None:
    chosen = update(pieces).where(pieces.c.dataset == id, pieces.c.number == number)
    connection.execute(chosen.values(data=None))


def _held(id: str | Column[str]) -> Select[int]:
    return select(pieces.c.number).where(pieces.c.dataset == id, pieces.c.data.is_not(None))


def _dataset(row: Row[Any]) -> Dataset:
    return msgspec.convert(row, Dataset, from_attributes=True)
