"""What underwriters decided, and the referrals that still wait for them.

A decision's reviews are numbered from 1, and the latest stands. Only an erasure changes a row.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from heapq import nsmallest
from itertools import chain
from typing import Any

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
    exists,
    func,
    insert,
    select,
    update,
)

from scorewright_service.store import decisions, digests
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
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("previous", Text),  # the decision of the review before, which this one supersedes
    Column("offer", Text),  # JSON, and personal too
    Index(
        "ix_reviews_counted",
        *("model", "version", "decision_id", "original", "decision", "previous", "erased"),
    ),
    Index(
        "ix_reviews_searched",
        *("model", "version", "original", "decision", "decision_id", "number", "reviewed_at"),
    ),
)

_log = decisions.table.c
_later = table.alias("later").c

IS_LATEST = ~exists().where(
    _later.decision_id == table.c.decision_id, _later.number > table.c.number
)
# Not every reviewed decision is marked: see `decisions.mark_reviewed`.
UNREVIEWED = ~exists().where(table.c.decision_id == _log.id)


class Review(msgspec.Struct, frozen=True):
    """`original` is the model's decision, and `offer` a counter-offer. An appeal has a `number`
    over 1. `reason` and `offer` are null once they are erased.
    """

    decision: str
    original: str
    reason: str | None
    reviewer: str
    reviewed_at: datetime
    number: int = 1
    offer: dict[str, float] | None = None


def is_granted() -> ColumnElement[bool]:
    """Whether a row of the log ended in an approval: the latest review's, or else the model's."""
    return func.coalesce(latest("decision"), _log.decision) == "approve"


def latest(column: str) -> ColumnElement[Any]:
    """A column of the latest review of a row of the log, or null."""
    its_own = select(table.c[column]).where(table.c.decision_id == _log.id)
    return its_own.order_by(table.c.number.desc()).limit(1).scalar_subquery()


def add(connection: Connection, reviewed: Decision, review: Review, previous: str | None) -> None:
    place = {"decision_id": reviewed.id, "model": reviewed.model, "version": reviewed.version}
    offer = msgspec.json.encode(review.offer).decode() if review.offer else None
    stored = {"offer": offer, "previous": previous, "erased": False}
    connection.execute(insert(table), place | msgspec.structs.asdict(review) | stored)
    digests.REVIEWS.submit(connection, reviewed.id, review.number)
    if previous is None:
        decisions.mark_reviewed(connection, reviewed.id)


def of_decisions(connection: Connection, ids: Collection[str]) -> defaultdict[str, list[Review]]:
    """Each decision's reviews, oldest first."""
    query = select(table.c.decision_id, *table.c[Review.__struct_fields__])
    query = query.where(table.c.decision_id.in_(ids)).order_by(*table.primary_key)
    found = defaultdict(list)
    for id, *fields, offer in fetch_all(connection, query):
        fields.append(offer and msgspec.json.decode(offer))
        found[id].append(Review(*fields))
    return found


def waiting(connection: Connection, models: Iterable[str], after: str, limit: int) -> list[str]:
    """The ids of the oldest referrals without a review."""
    oldest = select(_log.id).where(AWAITS_REVIEW, _log.id > after, UNREVIEWED)
    oldest = oldest.order_by(_log.id).limit(limit)
    queues = (fetch_ids(connection, oldest.where(_log.model == model)) for model in models)
    return nsmallest(limit, chain.from_iterable(queues))


def count_waiting(connection: Connection, model: str) -> int:
    query = select(func.count()).where(_log.model == model, AWAITS_REVIEW, UNREVIEWED)
    return connection.execute(query).scalar_one()


def counts(
    connection: Connection, model: str, version: int, ids: tuple[str, str]
) -> dict[tuple[str, str], int]:
    """Reviewed decisions that are not erased, by the model's decision and the final one."""
    group, (start, stop) = (table.c.original, table.c.decision, table.c.previous), ids
    query = select(*group, func.count()).where(
        table.c.model == model,
        table.c.version == version,
        table.c.decision_id >= start,
        table.c.decision_id < stop,
        ~table.c.erased,
    )
    found: Counter[tuple[str, str]] = Counter()
    for original, decision, previous, count in connection.execute(query.group_by(*group)):
        found[original, decision] += count
        if previous:
            found[original, previous] -= count
    return +found


def erase(connection: Connection, ids: Collection[str]) -> None:
    theirs = update(table).where(table.c.decision_id.in_(ids))
    connection.execute(theirs.values(erased=True, reason=None, offer=None))
