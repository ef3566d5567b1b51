"""What a challenger would have decided."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Column, Connection, Double, Index, Integer, Table, Text, delete, select

from scorewright_service.store import decisions
from scorewright_service.store.bulk import insert_rows
from scorewright_service.store.schema import metadata

table = Table(
    "shadow_results",
    metadata,
    Column("decision_id", Text, primary_key=True),
    Column("model", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("decision", Text),  # null if the challenger refused the application
    Column("score", Double),
    Index(None, "model", "version", "decision_id"),
    sqlite_with_rowid=False,
)


class ShadowResult(NamedTuple):
    decision_id: str
    model: str
    version: int
    decision: str | None
    score: float | None


def add_all(connection: Connection, results: Sequence[ShadowResult]) -> None:
    """Leave out the decisions that were erased meanwhile, and make an erasure wait for the rest."""
    log = decisions.table.c
    ids = [result.decision_id for result in results]
    query = select(log.id).where(log.id.in_(ids), log.erased_at.is_(None))
    kept = set(connection.scalars(query.with_for_update(read=True)))
    insert_rows(connection, table, [result for result in results if result.decision_id in kept])


def erase(connection: Connection, decision_ids: Collection[str]) -> None:
    """Call this after marking the decisions as erased, in the same transaction."""
    connection.execute(delete(table).where(table.c.decision_id.in_(decision_ids)))
