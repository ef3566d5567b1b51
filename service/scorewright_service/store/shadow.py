"""What a challenger would have decided."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, Double, Index, Integer, Table, Text, delete, select

from scorewright_service.store import decisions, outcomes
from scorewright_service.store.bulk import insert_rows
from scorewright_service.store.lanes import Ids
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
    kept = decisions.lock_unerased(connection, [result.decision_id for result in results])
    insert_rows(connection, table, [result for result in results if result.decision_id in kept])


def beside_decisions(
    connection: Connection, model: str, version: int, ids: Ids, limit: int
) -> Sequence[Any]:
    """The newest, as (id, decision, score, the challenger's decision and score, defaulted)."""
    own, log, outcome = table.c, decisions.table.c, outcomes.table.c
    query = (
        select(log.id, log.decision, log.score, own.decision, own.score, outcome.defaulted)
        .join_from(table, decisions.table, log.id == own.decision_id)
        .outerjoin(outcomes.table, outcomes.of_granted_loan())
        .where(own.model == model, own.version == version, ids.hold(own.decision_id))
    )
    return connection.execute(query.order_by(own.decision_id.desc()).limit(limit)).all()


def erase(connection: Connection, decision_ids: Collection[str]) -> None:
    """Call this after marking the decisions as erased, in the same transaction."""
    connection.execute(delete(table).where(table.c.decision_id.in_(decision_ids)))
