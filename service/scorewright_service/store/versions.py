"""Versions of a model. Triggers refuse every change to one, except its first approval."""

import json
from collections.abc import Iterable
from datetime import datetime

import msgspec
from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Integer,
    Table,
    Text,
    func,
    insert,
    select,
    update,
)

from scorewright.document import Document, parse_document
from scorewright_service.store.schema import UtcTime, metadata, now

table = Table(
    "versions",
    metadata,
    Column("model", Text, ForeignKey("models.name"), primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("content_hash", Text, nullable=False),
    Column("authors", JSON, nullable=False),
    Column("comment", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("approved_by", Text),
    Column("approved_at", UtcTime),
    # Canonical text, not jsonb, which reorders keys and rewrites numbers.
    Column("document", Text, nullable=False),
)


class Version(msgspec.Struct, frozen=True):
    """All of a version but its document, which can run to megabytes."""

    model: str
    version: int
    content_hash: str
    authors: list[str]
    comment: str
    created_at: datetime
    approved_by: str | None = None
    approved_at: datetime | None = None


_VERSIONS = select(*(table.c[name] for name in Version.__struct_fields__))


def add(
    connection: Connection, document: Document, authors: Iterable[str], comment: str
) -> Version:
    """Store the next version. The caller holds the model's lock."""
    number = newest(connection, document.name) + 1
    version = Version(
        document.name, number, document.content_hash, sorted(set(authors)), comment, now()
    )
    row = {**msgspec.structs.asdict(version), "document": document.canonical_json()}
    connection.execute(insert(table), row)
    return version


def newest(connection: Connection, model: str) -> int:
    """The highest number so far, or 0."""
    return connection.scalar(select(func.max(table.c.version)).where(table.c.model == model)) or 0


def page(connection: Connection, model: str, before: int | None, limit: int) -> list[Version]:
    query = _VERSIONS.where(table.c.model == model).order_by(table.c.version.desc()).limit(limit)
    if before is not None:
        query = query.where(table.c.version < before)
    return [Version(*row) for row in connection.execute(query)]


def approve(connection: Connection, model: str, version: int, approver: str) -> None:
    approval = {"approved_by": approver, "approved_at": now()}
    connection.execute(update(table).where(_is(model, version)).values(approval))


def find(connection: Connection, model: str, version: int) -> Version | None:
    row = connection.execute(_VERSIONS.where(_is(model, version))).first()
    return Version(*row) if row else None


def identical_to(connection: Connection, document: Document) -> list[Version]:
    """The versions with this very content, newest first."""
    query = _VERSIONS.where(
        table.c.model == document.name, table.c.content_hash == document.content_hash
    )
    return [Version(*row) for row in connection.execute(query.order_by(table.c.version.desc()))]


def read_document(connection: Connection, model: str, version: int) -> Document | None:
    text = connection.scalar(select(table.c.document).where(_is(model, version)))
    return None if text is None else parse_document(json.loads(text))


def _is(model: str, version: int) -> ColumnElement[bool]:
    return (table.c.model == model) & (table.c.version == version)
