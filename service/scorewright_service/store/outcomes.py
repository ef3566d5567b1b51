"""What became of the loans: each decision's current outcome, and those that it supersedes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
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
    update,
)

from scorewright_service.store import decisions, digests, reviews, seals
from scorewright_service.store.bulk import insert_rows
from scorewright_service.store.decision_search import Ids
from scorewright_service.store.fetching import fetch_all, fetch_ids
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
    Column("granted", Boolean, nullable=False),  # copied too, and kept up by each review
    Index(
        "ix_outcomes_counted", "model", "version", "decision_id", "score", "defaulted", "granted"
    ),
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


class AtScore(NamedTuple):
    score: float | None
    defaults: int
    loans: int


class ByScore(NamedTuple):
    granted: list[AtScore]
    never_granted: list[AtScore]


_FIELDS = Outcome.__struct_fields__


def of_granted_loan() -> ColumnElement[bool]:
    """Joins a row of the log to its outcome, unless the loan was never granted."""
    return (table.c.decision_id == decisions.table.c.id) & table.c.granted


def current(connection: Connection, ids: Collection[str]) -> dict[str, Outcome]:
    query = select(table.c.decision_id, *table.c[_FIELDS]).where(table.c.decision_id.in_(ids))
    return {row[0]: Outcome(*row[1:]) for row in fetch_all(connection, query)}


def earlier(connection: Connection, ids: Collection[str]) -> defaultdict[str, list[Outcome]]:
    """Each decision's superseded outcomes, the latest observed first."""
    own = corrected.c
    query = select(own.decision_id, *own[_FIELDS]).where(own.decision_id.in_(ids))
    found = defaultdict(list)
    for row in fetch_all(connection, query.order_by(own.observed_on.desc(), own.id.desc())):
        found[row[0]].append(Outcome(*row[1:]))
    return found


def add_earlier(connection: Connection, outcomes: Sequence[tuple[str, Outcome]]) -> None:
    """Outcomes, each after its decision's id, that were superseded when they came."""
    if rows := [{"decision_id": id, **msgspec.structs.asdict(each)} for id, each in outcomes]:
        connection.execute(insert(corrected), rows)
        _submit(connection, [(id, each, ()) for id, each in outcomes])


def retire(connection: Connection, ids: Collection[str]) -> None:
    """Move current outcomes to the history, to make way for their corrections."""
    if ids:
        names, theirs = ("decision_id", *_FIELDS), table.c.decision_id.in_(ids)
        moved = select(*table.c[names]).where(theirs)
        connection.execute(insert(corrected).from_select(names, moved))
        connection.execute(delete(table).where(theirs))


def add_all(connection: Connection, outcomes: Sequence[tuple[Loan, Outcome]]) -> None:
    """Lock their decisions first, so that no review comes in between."""
    log, ids = decisions.table.c, [loan.decision_id for loan, _ in outcomes]
    granted = set(
        fetch_ids(connection, select(log.id).where(log.id.in_(ids), reviews.is_granted()))
    )
    rows = [
        (
            *loan,
            *(each.defaulted, each.observed_on.isoformat(), each.recorded_by, each.recorded_at),
            loan.decision_id in granted,
        )
        for loan, each in outcomes
    ]
    insert_rows(connection, table, rows)
    copied = [
        (id, each, (model, version, None if score is None else score + 0.0))
        for (id, model, version, score), each in outcomes
    ]
    _submit(connection, copied)


def _submit(
    connection: Connection, outcomes: Sequence[tuple[str, Outcome, tuple[object, ...]]]
) -> None:
    """Have them sealed, as `digests.OUTCOMES` would read them back."""
    salts = digests.salts_of(connection, [id for id, *_ in outcomes]) if outcomes else {}
    rows = (
        (id, salts.get(id), int(e.defaulted), e.observed_on, e.recorded_by, e.recorded_at, *copied)
        for id, e, copied in outcomes
    )
    # In the order sent, an entry's place could say whose it is.
    seals.submit(connection, digests.OUTCOME, sorted(digests.outcome_entries(rows)))


def set_granted(connection: Connection, decision_id: str, *, granted: bool) -> None:
    """For a review that comes after the outcome."""
    theirs = update(table).where(table.c.decision_id == decision_id)
    connection.execute(theirs.values(granted=granted))


def erase(connection: Connection, ids: Collection[str]) -> None:
    for each in (table, corrected):
        connection.execute(delete(each).where(each.c.decision_id.in_(ids)))


def by_score(connection: Connection, model: str, version: int, ids: Ids) -> ByScore:
    group = table.c.granted, table.c.score
    query = select(*group, func.sum(cast(table.c.defaulted, Integer)), func.count()).where(
        table.c.model == model, table.c.version == version, ids.hold(table.c.decision_id)
    )
    found = ByScore([], [])
    for is_granted, *counts in fetch_all(connection, query.group_by(*group)):
        (found.granted if is_granted else found.never_granted).append(AtScore(*counts))
    return found
