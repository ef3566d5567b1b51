"""Each model's one draft. Whoever changes it holds the model's lock."""

import json
import secrets
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    ForeignKey,
    Table,
    Text,
    delete,
    insert,
    select,
    update,
)

from scorewright.document import Document, parse_document
from scorewright_service.store.schema import UtcTime, metadata, now

table = Table(
    "drafts",
    metadata,
    Column("model", Text, ForeignKey("models.name"), primary_key=True),
    Column("etag", Text, nullable=False),
    Column("content_hash", Text, nullable=False),
    # Each author, with the number of the newest version at the time of their latest change.
    Column("authors", JSON, nullable=False),
    Column("changed_at", UtcTime, nullable=False),
    Column("document", Text, nullable=False),
)


class DraftState(NamedTuple):
    """All of a draft but its document."""

    model: str
    etag: str
    content_hash: str
    authors: dict[str, int]
    changed_at: datetime


_STATES = select(*(table.c[name] for name in DraftState._fields))


def find(connection: Connection, model: str) -> DraftState | None:
    row = connection.execute(_STATES.where(table.c.model == model)).first()
    return DraftState(*row) if row else None


def read(connection: Connection, model: str) -> tuple[DraftState, Document] | None:
    """In one query, so that the ETag is that of the document."""
    row = connection.execute(select(table).where(table.c.model == model)).first()
    return (DraftState(*row[:-1]), parse_document(json.loads(row.document))) if row else None


def write(connection: Connection, document: Document) -> None:
    """Create or replace the draft, under a new ETag.

    The ETag is random: a hash would come back with an undone edit, and a count with a backup.
    """
    values = {
        "etag": secrets.token_hex(12),
        "content_hash": document.content_hash,
        "changed_at": now(),
        "document": document.canonical_json(),
    }
    replaced = connection.execute(update(table).where(table.c.model == document.name), values)
    if not replaced.rowcount:
        connection.execute(insert(table), {"model": document.name, "authors": {}, **values})


def change(connection: Connection, model: str, **columns: dict[str, int]) -> None:
    """Change what is known about the draft. Its document and ETag stay."""
    connection.execute(update(table).where(table.c.model == model).values(**columns))


def remove(connection: Connection, model: str) -> None:
    connection.execute(delete(table).where(table.c.model == model))
