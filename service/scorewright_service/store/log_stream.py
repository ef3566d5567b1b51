"""Logged applications in bulk, each with its outcome if the loan was granted and that is known."""

import sys
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import bindparam, null, select

from scorewright_service.store import decision_search, decisions, outcomes, packing
from scorewright_service.store.database import Database
from scorewright_service.store.decision_search import Filter

# A megabyte or two, and enough to keep the kernels at full speed.
_PIECE_ROWS = 2_000

_log, _outcome = decisions.table.c, outcomes.table.c
_decode = msgspec.json.Decoder(dict[str, Any]).decode


class Logged(NamedTuple):
    id: str
    application: dict[str, Any]
    protected: dict[str, Any] | None
    defaulted: bool | None
    version: int
    suspended: bool
    decision: str
    score: float | None
    model: str
    as_of: date | None = None


def logged_applications(
    database: Database,
    wanted: Filter,
    *,
    limit: int | None = None,
    with_outcome: bool = False,
    with_days: bool = False,
) -> Iterator[list[Logged]]:
    """Pieces of the decisions that are not erased, newest first. `as_of` needs `with_days`."""
    query = (
        select(_log.id, _log.protected, _outcome.defaulted)
        .add_columns(_log.version, _log.suspended, _log.decision, _log.score, _log.model)
        .add_columns(_log.decided_at if with_days else null())
        .add_columns(_log.application, _log.answer if with_days else null(), _log.packed)
        .join(outcomes.table, outcomes.of_granted_loan(), isouter=not with_outcome)
        .where(_log.id.in_(bindparam("ids", expanding=True)))
        .order_by(_log.id.desc())
    )
    left = sys.maxsize if limit is None else limit
    for ids in decision_search.pages(database, wanted, _PIECE_ROWS):
        with database.reading() as connection:
            rows = packing.unpack(connection, connection.execute(query, {"ids": ids}).all())
        piece = [_logged(*row) for row in rows if row[-2] is not None][:left]
        if piece:
            yield piece
        left -= len(piece)
        if not left:
            return


def _logged(id: str, protected: Any, *rest: Any) -> Logged:
    *columns, decided_at, application, answer = rest
    sent = _decode(application), protected and _decode(protected)
    return Logged._make((id, *sent, *columns, decided_at and decisions.day_of(decided_at, answer)))
