"""API keys. Only their hashes are stored."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Column, Connection, Table, Text, bindparam, insert, or_, select, update

from scorewright_service.store.schema import UtcTime, metadata, now

table = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("key_hash", Text, nullable=False, unique=True),
    Column("created_at", UtcTime, nullable=False),
    Column("revoked_at", UtcTime),
    Column("expires_at", UtcTime),
)


class Key(NamedTuple):
    id: str
    name: str
    role: str
    key_hash: str
    created_at: datetime
    revoked_at: datetime | None = None
    expires_at: datetime | None = None


_ALL = select(table).order_by(table.c.created_at)
IS_VALID = table.c.revoked_at.is_(None) & or_(
    table.c.expires_at.is_(None), table.c.expires_at > bindparam("now", callable_=now)
)
_VALID = select(table).where(IS_VALID)


def add(connection: Connection, key: Key) -> None:
    connection.execute(insert(table), key._asdict())


def every(connection: Connection) -> list[Key]:
    return [Key(*row) for row in connection.execute(_ALL)]


def valid(connection: Connection) -> list[Key]:
    return [Key(*row) for row in connection.execute(_VALID)]


def revoke(connection: Connection, name_or_id: str) -> list[Key]:
    """Revoke the valid keys of that name or id, and return them."""
    chosen = or_(table.c.name == name_or_id, table.c.id == name_or_id)
    statement = update(table).where(chosen, table.c.revoked_at.is_(None)).values(revoked_at=now())
    return list(map(Key._make, connection.execute(statement.returning(table))))
