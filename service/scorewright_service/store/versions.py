"""Versions of a model. Triggers refuse every change to one, except its first approval."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, TypeAlias

import msgspec
from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Integer,
    Select,
    Table,
    Text,
    func,
    insert,
    select,
    update,
)

from scorewright.document import Document, parse_document
from scorewright_service.errors import Conflict
from scorewright_service.store import approvals, digests, history, models
from scorewright_service.store.approvals import Approval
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
    # The first approval. `approvals` has them all.
    Column("approved_by", Text),
    Column("approved_at", UtcTime),
    # Canonical text, not jsonb, which reorders keys and rewrites numbers.
    Column("document", Text, nullable=False),
)


class Altered(Conflict):
    """A stored version is not what was frozen."""


ClosedAs: TypeAlias = Literal["rejected", "withdrawn"]
_CLOSINGS: dict[str, ClosedAs] = {"version_rejected": "rejected", "version_withdrawn": "withdrawn"}


class Closure(msgspec.Struct, frozen=True):
    """Why a version will never be released."""

    closed_as: ClosedAs
    closed_by: str
    closed_at: datetime
    comment: str


class Version(msgspec.Struct, frozen=True):
    """All of a version but its document, which can run to megabytes.

    `approved_by` and `approved_at` are those of the latest of its `approvals`. It is `stale` if it
    was never active, and that approval compared it with another version than today's active one.
    """

    model: str
    version: int
    content_hash: str
    authors: list[str]
    comment: str
    created_at: datetime
    approved_by: str | None = None
    approved_at: datetime | None = None
    approvals: list[Approval] = []
    was_active: bool = False
    stale: bool = False
    closure: Closure | None = None

    @property
    def needs_approval(self) -> bool:
        return self.stale or not self.approvals


_VERSIONS = select(*table.c["model", "version", "content_hash", "authors", "comment", "created_at"])


def add(
    connection: Connection, document: Document, authors: Iterable[str], comment: str
) -> Version:
    """Store the next version. The caller holds the model's lock."""
    row: dict[str, Any] = {
        "model": document.name,
        "version": newest(connection, document.name) + 1,
        "content_hash": document.content_hash,
        "authors": sorted(set(authors)),
        "comment": comment,
        "created_at": now(),
    }
    connection.execute(insert(table), row | {"document": document.canonical_json()})
    digests.VERSIONS.submit(connection, document.name, row["version"])
    return Version(**row)


def newest(connection: Connection, model: str) -> int:
    """The highest number so far, or 0."""
    return connection.scalar(select(func.max(table.c.version)).where(table.c.model == model)) or 0


def page(connection: Connection, model: str, before: int | None, limit: int) -> list[Version]:
    query = _VERSIONS if before is None else _VERSIONS.where(table.c.version < before)
    return _read(connection, model, query.limit(limit))


def waiting(connection: Connection, model: str) -> list[Version]:
    """Those that were never active, and may yet be. Newest first."""
    found = _read(connection, model, _VERSIONS)
    return [version for version in found if not (version.was_active or version.closure)]


def approve(
    connection: Connection, model: str, version: int, approval: Approval, assessment: str
) -> None:
    first = update(table).where(_is(model, version), table.c.approved_by.is_(None))
    connection.execute(
        first.values(approved_by=approval.approved_by, approved_at=approval.approved_at)
    )
    approvals.add(connection, model, version, approval, assessment)


def find(connection: Connection, model: str, version: int) -> Version | None:
    return next(iter(_read(connection, model, _VERSIONS.where(_is(model, version)))), None)


def identical_to(connection: Connection, model: str, content_hash: str) -> list[Version]:
    """The versions with this very content, newest first."""
    return _read(connection, model, _VERSIONS.where(table.c.content_hash == content_hash))


def read_document(connection: Connection, model: str, version: int) -> Document | None:
    """Raises `Altered` unless the text has the hash that both its row and the history record.

    The stored text is hashed, since a later release may write the same document differently.
    """
    query = select(table.c.document, table.c.content_hash).where(_is(model, version))
    row = connection.execute(query).first()
    if row is None:
        return None
    recorded = {
        entry.details["content_hash"]
        for entry in history.of_model(connection, model, "version_created")
        if entry.details["version"] == version
    }
    actual = hashlib.sha256(row.document.encode()).hexdigest()
    if row.content_hash != actual or recorded != {actual}:
        raise Altered(
            f"version {version} of `{model}` has been altered in the database, and cannot be "
            "used; activate another version, publish the model's file again, or restore a backup"
        )
    return parse_document(json.loads(row.document))


def read_unless_altered(connection: Connection, model: str, version: int) -> Document | None:
    with suppress(Altered):
        return read_document(connection, model, version)
    return None


def _read(connection: Connection, model: str, query: Select[Any]) -> list[Version]:
    query = query.where(table.c.model == model).order_by(table.c.version.desc())
    rows = connection.execute(query).all()
    if not rows:
        return []
    active = connection.scalar(
        select(models.table.c.active_version).where(models.table.c.name == model)
    )
    activations = history.of_model(connection, model, "version_activated")
    ever_active = {entry.details["version"] for entry in activations}
    closures = {
        entry.details["version"]: Closure(
            _CLOSINGS[entry.action], entry.actor, entry.at, entry.details["comment"]
        )
        for entry in history.of_model(connection, model, *_CLOSINGS)
    }
    given = approvals.by_version(connection, model, [row.version for row in rows])
    found = []
    for row in rows:
        own, was_active = given[row.version], row.version in ever_active
        found.append(
            Version(
                **row._asdict(),
                approved_by=own[-1].approved_by if own else None,
                approved_at=own[-1].approved_at if own else None,
                approvals=own,
                was_active=was_active,
                stale=bool(own) and not was_active and own[-1].compared_with != active,
                closure=closures.get(row.version),
            )
        )
    return found


def _is(model: str, version: int) -> ColumnElement[bool]:
    return (table.c.model == model) & (table.c.version == version)
