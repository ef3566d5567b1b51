"""Models: which version of each is live. The rules and weights are in `versions`."""

from datetime import datetime

import msgspec
from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    Double,
    Integer,
    Table,
    Text,
    select,
    update,
)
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
    Column("replaced_versions", JSON, nullable=False, server_default="[]"),
    # Its row stays, since its versions and its history are kept for good.
    Column("deleted", Boolean, nullable=False, server_default="0"),
)


class ModelState(msgspec.Struct, frozen=True):
    """`replaced_versions` were rolled back from, the latest first. Their inputs are accepted."""

    name: str
    active_version: int | None
    challenger_version: int | None
    suspended: bool
    created_at: datetime
    challenger_share: float | None = None
    replaced_versions: list[int] = []


_STATES = select(*table.c[ModelState.__struct_fields__]).where(~table.c.deleted)
_ALL = _STATES.order_by(table.c.name)


def create(connection: Connection, name: str) -> bool:
    """Add a model without a version. False if it is there already."""
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    statement = dialect.insert(table).values(name=name, suspended=False, created_at=now())
    anew = {"deleted": False, "created_at": now()}
    statement = statement.on_conflict_do_update(
        index_elements=["name"], set_=anew, where=table.c.deleted
    )
    return bool(connection.execute(statement.returning(table.c.name)).all())


def find(connection: Connection, name: str, *, lock: bool = False) -> ModelState | None:
    """With `lock`, other changes to this model wait until the transaction ends."""
    query = _STATES.where(table.c.name == name)
    row = connection.execute(query.with_for_update() if lock else query).first()
    return ModelState(*row) if row else None


def every(connection: Connection) -> list[ModelState]:
    return [ModelState(*row) for row in connection.execute(_ALL)]


def page(connection: Connection, after: str, limit: int) -> list[ModelState]:
    query = _ALL.where(table.c.name > after).limit(limit)
    return [ModelState(*row) for row in connection.execute(query)]


def change(connection: Connection, name: str, **columns: float | list[int] | None) -> None:
    connection.execute(update(table).where(table.c.name == name).values(**columns))
