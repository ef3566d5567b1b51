"""The console's sessions. Only their tokens' hashes are stored."""

from datetime import datetime

from sqlalchemy import Column, Connection, ForeignKey, Table, Text, delete, insert, select

from scorewright_service.store import keys
from scorewright_service.store.schema import UtcTime, metadata, now

table = Table(
    "sessions",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("key_id", Text, ForeignKey(keys.table.c.id), nullable=False),
    Column("expires_at", UtcTime, nullable=False),
)


def add(connection: Connection, token_hash: str, key_id: str, expires_at: datetime) -> None:
    row = {"token_hash": token_hash, "key_id": key_id, "expires_at": expires_at}
    connection.execute(insert(table), row)


def key_of(connection: Connection, token_hash: str) -> keys.Key | None:
    """The key behind a session, unless the session has expired or the key is revoked."""
    query = (
        select(keys.table)
        .join(table)
        .where(table.c.token_hash == token_hash, table.c.expires_at > now())
        .where(keys.table.c.revoked_at.is_(None))
    )
    row = connection.execute(query).first()
    return keys.Key(*row) if row else None


def remove(connection: Connection, token_hash: str) -> None:
    connection.execute(delete(table).where(table.c.token_hash == token_hash))


def remove_expired(connection: Connection) -> None:
    connection.execute(delete(table).where(table.c.expires_at <= now()))
