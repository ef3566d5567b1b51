"""Training jobs. The table is also the queue that all workers share."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, Literal, TypeAlias

import msgspec
from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    insert,
    select,
    update,
)

from scorewright.document import Document
from scorewright_service.store.schema import UtcTime, metadata

State: TypeAlias = Literal["queued", "running", "succeeded", "conflicted", "failed", "cancelled"]
UNFINISHED: tuple[State, ...] = ("queued", "running")

table = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("model", Text, nullable=False),  # it may be the job that creates the model
    Column("state", Text, nullable=False),
    Column("started_by", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("finished_at", UtcTime),
    Column("stage", Text, nullable=False),
    Column("progress", Double, nullable=False),
    # Rises for as long as a worker has the job. A count needs no agreement between clocks.
    Column("beats", Integer, nullable=False),
    Column("message", Text),
    Column("parts", JSON(none_as_null=True)),
    Column("request", JSON, nullable=False),
    Column("summary", JSON(none_as_null=True)),
    Index(None, "model", "id"),
    Index(None, "state"),
)

# Apart from the jobs, so that a heartbeat does not rewrite megabytes.
documents = Table(
    "job_documents",
    metadata,
    Column("job", Text, ForeignKey("jobs.id"), primary_key=True),
    Column("role", Text, primary_key=True),
    Column("document", Text, nullable=False),
)
DocumentRole: TypeAlias = Literal["base", "result"]


class Job(msgspec.Struct, frozen=True):
    """`message` says why a job failed, or why its result is not in the draft.

    If it recommends an option, `parts` has the same message as text and `{name, value}` objects.
    """

    id: str
    model: str
    state: State
    started_by: str
    created_at: datetime
    request: dict[str, Any]
    stage: str
    progress: float = 0.0
    finished_at: datetime | None = None
    message: str | None = None
    parts: list[str | dict[str, Any]] | None = None
    summary: dict[str, Any] | None = None


def add(connection: Connection, job: Job) -> None:
    connection.execute(insert(table), {**msgspec.structs.asdict(job), "beats": 0})


def find(connection: Connection, id: str) -> Job | None:
    row = connection.execute(select(table).where(table.c.id == id)).first()
    return msgspec.convert(row, Job, from_attributes=True) if row else None


def page(connection: Connection, model: str | None, before: str, limit: int) -> list[Job]:
    query = select(table).order_by(table.c.id.desc()).limit(limit)
    if model is not None:
        query = query.where(table.c.model == model)
    if before:
        query = query.where(table.c.id < before)
    return msgspec.convert(list(connection.execute(query)), list[Job], from_attributes=True)


def unfinished(connection: Connection, model: str) -> list[Job]:
    query = select(table).where(table.c.model == model, table.c.state.in_(UNFINISHED))
    rows = connection.execute(query.order_by(table.c.id))
    return msgspec.convert(list(rows), list[Job], from_attributes=True)


def beats_of(connection: Connection, state: State) -> dict[str, int]:
    """The jobs in this state, oldest first, with their counts of heartbeats."""
    query = select(table.c.id, table.c.beats).where(table.c.state == state).order_by(table.c.id)
    return {row.id: row.beats for row in connection.execute(query)}


def advance(connection: Connection, id: str, states: Collection[State], **columns: Any) -> bool:
    """Change a job, unless someone else has taken it out of these states. Counts as a beat."""
    chosen = update(table).where(table.c.id == id, table.c.state.in_(states))
    return bool(connection.execute(chosen.values(beats=table.c.beats + 1, **columns)).rowcount)


def add_document(connection: Connection, id: str, role: DocumentRole, document: Document) -> None:
    row = {"job": id, "role": role, "document": document.canonical_json()}
    connection.execute(insert(documents), row)


def document_text(connection: Connection, id: str, role: DocumentRole) -> str | None:
    query = select(documents.c.document).where(documents.c.job == id, documents.c.role == role)
    found: str | None = connection.scalar(query)
    return found
