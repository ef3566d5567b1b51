"""The decision log."""

import os
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    Double,
    Index,
    Integer,
    Table,
    Text,
    select,
    text,
)

from scorewright_service.store.bulk import insert_rows
from scorewright_service.store.schema import UtcTime, metadata

_HAS_REFERENCE = text("reference IS NOT NULL")

# No foreign key to `versions`: they are never deleted, and PostgreSQL would lock one for each row.
table = Table(
    "decisions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("decided_at", UtcTime, nullable=False),
    Column("model", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("caller", Text, nullable=False),
    Column("suspended", Boolean, nullable=False),
    Column("decision", Text, nullable=False),
    Column("score", Double),
    Column("probability_of_default", Double),
    Column("match_index", Double, nullable=False),
    Column("idempotency_key_hash", Text),
    Column("erased_at", UtcTime),
    # Personal data, which an erasure sets to null. It comes last, so that a scan of the columns
    # above need not read past it.
    Column("reference", Text),
    Column("protected", Text),
    Column("application", Text),
    Column("answer", Text),
    Index(None, "model", "decided_at"),
    Index(None, "reference", sqlite_where=_HAS_REFERENCE, postgresql_where=_HAS_REFERENCE),
)


class Decision(NamedTuple):
    """A row. `protected` and `application` are canonical JSON; `answer` is the JSON as sent."""

    id: str
    decided_at: datetime
    model: str
    version: int
    caller: str
    suspended: bool
    decision: str
    score: float | None
    probability_of_default: float | None
    match_index: float
    idempotency_key_hash: str | None
    erased_at: datetime | None
    reference: str | None
    protected: str | None
    application: str | None
    answer: str | None


def new_ids(moment: datetime, count: int) -> list[str]:
    """Rising ids of 32 hex digits: 14 of microseconds since 1970, then 72 random bits.

    Ids in order of time keep inserts at the end of the index, and serve as cursors.
    """
    microseconds = round(moment.timestamp() * 1e6)
    noise = os.urandom(9 * count).hex()
    return [f"{microseconds + n:014x}{noise[18 * n : 18 * n + 18]}" for n in range(count)]


def add_all(connection: Connection, decisions: Sequence[Decision]) -> None:
    insert_rows(connection, table, decisions)


def find(connection: Connection, decision_id: str) -> Decision | None:
    row = connection.execute(select(table).where(table.c.id == decision_id)).first()
    return Decision(*row) if row else None


def answers(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    """The answers as they were sent, by id, leaving out the erased."""
    query = select(table.c.id, table.c.answer).where(table.c.id.in_(ids))
    return {row.id: row.answer for row in connection.execute(query) if row.answer is not None}
