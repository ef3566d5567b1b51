"""Who changed what, and when. Triggers refuse updates and deletions: put no applicant data here."""

from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import JSON, Column, Connection, Index, Integer, Table, Text, insert, select

from scorewright_service.store import digests
from scorewright_service.store.schema import UtcTime, metadata, now

table = Table(
    "history",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", UtcTime, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("model", Text),
    Column("details", JSON, nullable=False),
    Index(None, "model", "id"),
)


class Entry(msgspec.Struct, frozen=True):
    id: int
    at: datetime
    actor: str
    action: str
    model: str | None
    details: dict[str, Any]


def page(connection: Connection, model: str | None, before: int | None, limit: int) -> list[Entry]:
    """Newest first: one model's entries, or all."""
    query = select(table).order_by(table.c.id.desc()).limit(limit)
    if model is not None:
        query = query.where(table.c.model == model)
    if before is not None:
        query = query.where(table.c.id < before)
    return [Entry(*row) for row in connection.execute(query)]


def of_model(connection: Connection, model: str, *actions: str) -> list[Entry]:
    """Oldest first."""
    query = select(table).where(table.c.model == model, table.c.action.in_(actions))
    return [Entry(*row) for row in connection.execute(query.order_by(table.c.id))]


def record(
    connection: Connection, actor: str, action: str, /, model: str | None = None, **details: object
) -> int:
    """Call this in the transaction that makes the change, so that both happen or neither.

    It returns the entry's id.
    """
    entry = {"at": now(), "actor": actor, "action": action, "model": model, "details": details}
    id: int = connection.execute(insert(table).returning(table.c.id), entry).scalar_one()
    digests.HISTORY.submit(connection, id)
    return id
