"""The decisions that an outcome could belong to."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from scorewright_service.store import decisions, reviews
from scorewright_service.store.fetching import fetch_all
from scorewright_service.store.outcomes import Loan

_log = decisions.table.c


class Candidate(NamedTuple):
    loan: Loan
    reference: str | None
    caller: str
    approved: bool
    erased: bool


def by_id(connection: Connection, ids: Collection[str]) -> list[Candidate]:
    return _candidates(connection, _log.id.in_(ids))


def by_reference(connection: Connection, references: Collection[str]) -> list[Candidate]:
    return _candidates(connection, decisions.has_reference(references)) if references else []


def _candidates(connection: Connection, chosen: ColumnElement[bool]) -> list[Candidate]:
    columns = _log["id", "model", "version", "score", "reference", "caller"]
    query = select(*columns, reviews.is_granted(), _log.erased_at.is_not(None)).where(chosen)
    return [
        Candidate(Loan(*loan), reference, caller, granted, erased)
        for *loan, reference, caller, granted, erased in fetch_all(connection, query)
    ]
