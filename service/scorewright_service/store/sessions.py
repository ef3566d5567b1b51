"""The console's sessions. Only their tokens' hashes are stored."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import JSON, Column, Connection, ForeignKey, Table, Text, delete, insert, select

from scorewright_service.store import keys
from scorewright_service.store.schema import UtcTime, metadata, now

table = Table(
    "sessions",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("key_id", Text, ForeignKey(keys.table.c.id), nullable=False),
    Column("expires_at", UtcTime, nullable=False),
)

signed_on = Table(
    "signed_on_sessions",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("issuer", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("claimed", JSON, nullable=False),
    Column("expires_at", UtcTime, nullable=False),
)


class SignedOn(NamedTuple):
    """It keeps the claim's values and not the roles, so that a new mapping holds at once."""

    token_hash: str
    issuer: str
    name: str
    claimed: list[str]
    expires_at: datetime


def add(connection: Connection, token_hash: str, key_id: str, expires_at: datetime) -> None:
    row = {"token_hash": token_hash, "key_id": key_id, "expires_at": expires_at}
    connection.execute(insert(table), row)


def key_of(connection: Connection, token_hash: str) -> keys.Key | None:
    """The key behind a session, unless either has expired or the key is revoked."""
    query = (
        select(keys.table)
        .join(table)
        .where(table.c.token_hash == token_hash, table.c.expires_at > now())
        .where(keys.IS_VALID)
    )
    row = connection.execute(query).first()
    return keys.Key(*row) if row else None


def add_signed_on(connection: Connection, session: SignedOn) -> None:
    connection.execute(insert(signed_on), session._asdict())


def find_signed_on(connection: Connection, token_hash: str) -> SignedOn | None:
    query = select(signed_on).where(signed_on.c.token_hash == token_hash)
    row = connection.execute(query.where(signed_on.c.expires_at > now())).first()
    return SignedOn(*row) if row else None


def every_signed_on(connection: Connection) -> list[SignedOn]:
    query = select(signed_on).where(signed_on.c.expires_at > now()).order_by(signed_on.c.name)
    return [SignedOn(*row) for row in connection.execute(query)]


def remove(connection: Connection, token_hash: str) -> None:
    for each in (table, signed_on):
        connection.execute(delete(each).where(each.c.token_hash == token_hash))


def remove_expired(connection: Connection) -> None:
    for each in (table, signed_on):
        connection.execute(delete(each).where(each.c.expires_at <= now()))
