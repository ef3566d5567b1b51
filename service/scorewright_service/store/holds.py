"""Legal holds, which keep decisions from erasure and retention."""

from collections.abc import Collection
from datetime import datetime

import msgspec
from sqlalchemy import Column, Connection, Table, Text, insert, select, update

from scorewright_service.store import decisions
from scorewright_service.store.fetching import fetch_all
from scorewright_service.store.schema import UtcTime, metadata

table = Table(
    "holds",
    metadata,
    Column("id", Text, primary_key=True),
    Column("placed_by", Text, nullable=False),
    Column("placed_at", UtcTime, nullable=False),
    # Releasing a hold sets these to null. The last two are personal text: see `decisions`.
    Column("decision_id", Text),
    Column("reference", Text),
    Column("reason", Text),
)

_IN_FORCE = table.c.reason.is_not(None)


class Hold(msgspec.Struct, frozen=True):
    """On one decision, or on every decision of a reference, later ones too."""

    id: str
    placed_by: str
    placed_at: datetime
    decision_id: str | None
    reference: str | None
    reason: str


def add(connection: Connection, hold: Hold) -> None:
    connection.execute(insert(table), msgspec.structs.asdict(hold))


def page(connection: Connection, after: str, limit: int) -> list[Hold]:
    query = select(table).where(_IN_FORCE, table.c.id > after).order_by(table.c.id)
    return [Hold(*row) for row in connection.execute(query.limit(limit))]


def release(connection: Connection, hold_id: str) -> bool:
    """False if no such hold is in force."""
    released = update(table).where(table.c.id == hold_id, _IN_FORCE)
    released = released.values(decision_id=None, reference=None, reason=None)
    return bool(connection.execute(released).rowcount)


def on_decision(
    connection: Connection, decision_id: str | None, reference: str | None
) -> list[Hold]:
    named = table.c.decision_id.in_([decision_id]) | table.c.reference.in_([reference])
    query = select(table).where(named).order_by(table.c.id)
    return [Hold(*row) for row in connection.execute(query)]


def on_decisions(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    """For each of these decisions that is held, the id of a hold on it."""
    log = decisions.table.c
    query = select(log.id, log.reference).where(log.id.in_(ids))
    references = {row[0]: row[1] for row in fetch_all(connection, query)}
    named = table.c.decision_id.in_(ids) | table.c.reference.in_(set(references.values()) - {None})
    holds = connection.execute(select(table).where(named)).all()
    by_reference = {hold.reference: hold.id for hold in holds if hold.reference}
    held = {id: by_reference[name] for id, name in references.items() if name in by_reference}
    return held | {hold.decision_id: hold.id for hold in holds if hold.decision_id}
