"""Models: which version of each is live. The rules and weights are in `versions`."""

from datetime import datetime

import msgspec
from sqlalchemy import Boolean, Column, Connection, Double, Integer, Table, Text, select, update
from sqlalchemy.dialects import postgresql, sqlite

from scorewright_service.store.schema import UtcTime, metadata, now

table = Table(
    "models",
    metadata,
    Column("name", Text, primary_key=True),
    Column("active_version", Integer),
    Column("challenger_version", Integer),
    Column("suspended", Boolean, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("challenger_share", Double),  # null while the challenger is only in shadow
)


class ModelState(msgspec.Struct, frozen=True):
    name: str
    active_version: int | None
    challenger_version: int | None
    suspended: bool
    created_at: datetime
    challenger_share: float | None = None


_ALL = select(table).order_by(table.c.name)


def create(connection: Connection, name: str) -> bool:
    """Add a model without a version. False if it is there already."""
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    statement = dialect.insert(table).values(name=name, suspended=False, created_at=now())
    added = connection.execute(statement.on_conflict_do_nothing().returning(table.c.name))
    return bool(added.all())


def find(connection: Connection, name: str, *, lock: bool = False) -> ModelState | None:
    """With `lock`, other changes to this model wait until the transaction ends."""
    query = select(table).where(table.c.name == name)
    row = connection.execute(query.with_for_update() if lock else query).first()
    return ModelState(*row) if row else None


def every(connection: Connection) -> list[ModelState]:
    return [ModelState(*row) for row in connection.execute(_ALL)]


def page(connection: Connection, after: str, limit: int) -> list[ModelState]:
    query = _ALL.where(table.c.name > after).limit(limit)
    return [ModelState(*row) for row in connection.execute(query)]


def change(connection: Connection, name: str, **columns: float | None) -> None:
    connection.execute(update(table).where(table.c.name == name).values(**columns))
