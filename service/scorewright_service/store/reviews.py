"""What underwriters decided, and the referrals that still wait for them."""

from collections.abc import Collection, Iterable
from datetime import datetime
from heapq import nsmallest
from itertools import chain

import msgspec
from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Index,
    Integer,
    Table,
    Text,
    func,
    insert,
    select,
    update,
)

from scorewright_service.store import decisions
from scorewright_service.store.decision_search import Ids
from scorewright_service.store.decisions import AWAITS_REVIEW, Decision
from scorewright_service.store.fetching import fetch_all, fetch_ids
from scorewright_service.store.schema import UtcTime, metadata

table = Table(
    "reviews",
    metadata,
    Column("decision_id", Text, primary_key=True),
    Column("model", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("original", Text, nullable=False),
    Column("decision", Text, nullable=False),
    Column("reviewer", Text, nullable=False),
    Column("reviewed_at", UtcTime, nullable=False),
    Column("erased", Boolean, nullable=False),
    Column("reason", Text),  # personal text: see `decisions`
    Index(
        "ix_reviews_counted", "model", "version", "decision_id", "original", "decision", "erased"
    ),
)

_log = decisions.table.c


class Review(msgspec.Struct, frozen=True):
    """`original` is the model's decision. `reason` is null once it is erased."""

    decision: str
    original: str
    reason: str | None
    reviewer: str
    reviewed_at: datetime


def is_granted() -> ColumnElement[bool]:
    """Whether a row of the log ended in an approval: the review's, or else the model's."""
    return func.coalesce(_verdict(), _log.decision) == "approve"


def _verdict() -> ColumnElement[str]:
    return select(table.c.decision).where(table.c.decision_id == _log.id).scalar_subquery()


def add(connection: Connection, reviewed: Decision, review: Review) -> None:
    place = {"decision_id": reviewed.id, "model": reviewed.model, "version": reviewed.version}
    connection.execute(insert(table), {**place, **msgspec.structs.asdict(review), "erased": False})
    decisions.mark_reviewed(connection, reviewed.id)


def of_decisions(connection: Connection, ids: Collection[str]) -> dict[str, Review]:
    query = select(table.c.decision_id, *table.c[Review.__struct_fields__])
    rows = fetch_all(connection, query.where(table.c.decision_id.in_(ids)))
    return {row[0]: Review(*row[1:]) for row in rows}


def waiting(connection: Connection, models: Iterable[str], after: str, limit: int) -> list[str]:
    """The ids of the oldest referrals without a review."""
    # Not every reviewed decision is marked: see `decisions.mark_reviewed`.
    oldest = select(_log.id).where(AWAITS_REVIEW, _log.id > after, _verdict().is_(None))
    oldest = oldest.order_by(_log.id).limit(limit)
    queues = (fetch_ids(connection, oldest.where(_log.model == model)) for model in models)
    return nsmallest(limit, chain.from_iterable(queues))


def counts(
    connection: Connection, model: str, version: int, ids: Ids
) -> dict[tuple[str, str], int]:
    """Reviews of decisions that are not erased, by the model's decision and the underwriter's."""
    pair = table.c.original, table.c.decision
    query = select(*pair, func.count()).where(
        table.c.model == model,
        table.c.version == version,
        ids.hold(table.c.decision_id),
        ~table.c.erased,
    )
    return {(row[0], row[1]): row[2] for row in connection.execute(query.group_by(*pair))}


def erase(connection: Connection, ids: Collection[str]) -> None:
    theirs = update(table).where(table.c.decision_id.in_(ids))
    connection.execute(theirs.values(erased=True, reason=None))
