"""What became of the loans: each decision's current outcome, and those that it corrected."""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    Date,
    Double,
    Index,
    Integer,
    Table,
    Text,
    cast,
    delete,
    func,
    insert,
    select,
)

from scorewright_service.store.bulk import insert_rows
from scorewright_service.store.fetching import fetch_all
from scorewright_service.store.lanes import Ids
from scorewright_service.store.schema import UtcTime, metadata

table = Table(
    "outcomes",
    metadata,
    Column("decision_id", Text, primary_key=True),
    # Copied from the decision, so that monitoring reads one narrow index and nothing else.
    Column("model", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("score", Double),
    Column("defaulted", Boolean, nullable=False),
    Column("observed_on", Date, nullable=False),
    Column("recorded_by", Text, nullable=False),
    Column("recorded_at", UtcTime, nullable=False),
    Index("ix_outcomes_counted", "model", "version", "decision_id", "score", "defaulted"),
)

corrected = Table(
    "corrected_outcomes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("decision_id", Text, nullable=False, index=True),
    Column("defaulted", Boolean, nullable=False),
    Column("observed_on", Date, nullable=False),
    Column("recorded_by", Text, nullable=False),
    Column("recorded_at", UtcTime, nullable=False),
)


class Outcome(msgspec.Struct, frozen=True):
    defaulted: bool
    observed_on: date
    recorded_by: str
    recorded_at: datetime


class Loan(NamedTuple):
    """The decision that an outcome belongs to."""

    decision_id: str
    model: str
    version: int
    score: float | None


class Observation(NamedTuple):
    loan: Loan
    defaulted: bool
    observed_on: date


_FIELDS = Outcome.__struct_fields__


def current(connection: Connection, ids: Collection[str]) -> dict[str, Outcome]:
    query = select(table.c.decision_id, *table.c[_FIELDS]).where(table.c.decision_id.in_(ids))
    return {row[0]: Outcome(*row[1:]) for row in fetch_all(connection, query)}


def earlier(connection: Connection, decision_id: str) -> list[Outcome]:
    """The outcomes that were corrected, newest first."""
    query = select(*corrected.c[_FIELDS]).where(corrected.c.decision_id == decision_id)
    return [Outcome(*row) for row in connection.execute(query.order_by(corrected.c.id.desc()))]


def retire(connection: Connection, ids: Collection[str]) -> None:
    """Move current outcomes to the history, to make way for their corrections."""
    if ids:
        names, theirs = ("decision_id", *_FIELDS), table.c.decision_id.in_(ids)
        moved = select(*table.c[names]).where(theirs)
        connection.execute(insert(corrected).from_select(names, moved))
        connection.execute(delete(table).where(theirs))


def add_all(connection: Connection, outcomes: Sequence[tuple[Loan, Outcome]]) -> None:
    rows = [
        (*loan, each.defaulted, each.observed_on.isoformat(), each.recorded_by, each.recorded_at)
        for loan, each in outcomes
    ]
    insert_rows(connection, table, rows)


def erase(connection: Connection, ids: Collection[str]) -> None:
    for each in (table, corrected):
        connection.execute(delete(each).where(each.c.decision_id.in_(ids)))


def by_score(connection: Connection, model: str, version: int, ids: Ids) -> Sequence[Sequence[Any]]:
    """Each score, with its defaults and its loans."""
    query = select(table.c.score, func.sum(cast(table.c.defaulted, Integer)), func.count()).where(
        table.c.model == model, table.c.version == version, ids.hold(table.c.decision_id)
    )
    return fetch_all(connection, query.group_by(table.c.score))
